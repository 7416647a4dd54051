"""Files as spreadsheets and learning management systems write them."""

import csv
import io
import json
import re
import zipfile
from html import unescape
from pathlib import Path

import openpyxl
from lxml import etree
from odf import opendocument
from odf import table as odf_table
from odf.text import P

INTERVAL = Path(__file__).parents[1] / "fixtures" / "interval"
INTERVAL_PROBLEM = f"[[problem]]\nexercise = '{INTERVAL / 'interval.py'}'\n"


def delimited(rows, delimiter=",", encoding="utf-8"):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows(rows)
    return stream.getvalue().encode(encoding)


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def xlsx(**sheets):
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(stream)
    return stream.getvalue()


def ods(rows):
    document, stream = opendocument.OpenDocumentSpreadsheet(), io.BytesIO()
    sheet = odf_table.Table(name="Answers", parent=document.spreadsheet)
    for row in rows:
        element = odf_table.TableRow(parent=sheet)
        for text in row:
            P(text=text, parent=odf_table.TableCell(valuetype="string", parent=element))
    document.write(stream)
    return stream.getvalue()


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def answers_file(sheet, answers, /, **changes):
    fields = {"format": 1, "exgen": "answers", "title": "Homework", "student": sheet.owner.id}
    fields |= {"name": sheet.owner.name, "sheet": sheet.code, "saved": "2027-01-05T10:00:00+00:00"}
    return json.dumps(fields | {"answers": answers} | changes).encode()


def canvas_questions(build):
    """The exported items' texts as a report has them, and their points, by code and only part."""
    questions = {}
    with zipfile.ZipFile(build / "lms" / "canvas.zip") as package:
        for name in filter(lambda name: name.endswith(".xml"), package.namelist()):
            for item in etree.fromstring(package.read(name)).iterfind(".//{*}item"):
                html = item.findtext("{*}presentation/{*}material/{*}mattext")
                text = unescape(re.sub(r"<[^>]*>|\[answer_.\]", "", html))
                points = float(item.getparent().findtext(".//{*}points_per_item"))
                questions[text.rpartition("Variant ")[2].partition(" parts ")[0]] = text, points
    return questions


def canvas_report(questions, attempts):
    """Each attempt is a name, a SIS id, a time, and a cell and points for each question drawn."""
    header = ["name", "id", "sis_id", "section", "section_id", "section_sis_id", "submitted"]
    for number, (text, points) in enumerate(questions.values(), start=101):
        header += [f"{number}: {text}", str(points)]
    rows = [[*header, "n correct", "n incorrect", "score"]]
    for name, sis_id, time, drawn in attempts:
        cells = [str(cell) for shown in questions for cell in drawn.get(shown, ("", ""))]
        score = str(sum(points for _, points in drawn.values()))
        canvas_id = str(9000 + sum(map(ord, name)))
        rows.append([name, canvas_id, sis_id, "A", "7", "", time, *cells, "0", "0", score])
    return rows


def canvas_blanks(answers):
    return ",".join(text.replace(",", "\\,") for text in answers) if any(answers) else ""
