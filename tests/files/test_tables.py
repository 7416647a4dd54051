import csv
import datetime
import io
import re
from pathlib import Path

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from exgen.errors import ExgenError
from exgen.files import cells, sources
from exgen.files.sources import File
from exgen.files.tables import Row, find_column, heading, read_tables, tables_in
from tests.files.saving import ods, xlsx, zipped

SAMPLES = Path(__file__).parents[1] / "fixtures"
CLEAN = 'student,name,1a\n00417,José Núñez,"0,5"\n00418,"Example, Ada",\n'
SEMICOLONS = "student;name;1a\n00417;José Núñez;0,5\n00418;Example, Ada;\n"
HEADER = ("student", "name", "1a")
CELLS = [("00417", "José Núñez", "0,5"), ("00418", "Example, Ada", "")]
seeded = settings(derandomize=True, deadline=None, database=None)


def is_header(cells):
    return find_column(cells, "student", "email address") is not None


def read(content, name="answers.csv", warn=pytest.fail):
    data = content.encode() if isinstance(content, str) else content
    return list(tables_in(File(name, data), is_header, warn))


def cells_of(table):
    return [row.cells for row in table.rows]


SAVED_AS = {
    "clean.csv": CLEAN,
    "BOM.CSV": CLEAN.encode("utf-8-sig"),
    "windows.csv": CLEAN.replace("\n", "\r\n"),
    "mac.csv": CLEAN.replace("\n", "\r").replace("é", "e\u0301"),
    "unicode.txt": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "tabs.xls": SEMICOLONS.replace(";", "\t"),
    "semicolons.csv": SEMICOLONS,
    "stated.csv": "sep=|\n" + SEMICOLONS.replace(";", "|"),
    "title.csv": 'Week 1, group A, "spring, 2027\n\n' + SEMICOLONS,
    "title-like-a-heading.csv": "Student,,\n" + CLEAN,
    "gaps.csv": CLEAN.replace("\n", "\n\n,,\n"),
    "spaces.csv": ' student , name,1a\n00417\xa0, José Núñez , "0,5" \n00418, "Example, Ada" ,\n',
    "spare-columns.csv": CLEAN.replace("\n", ",,\n"),
    "short-row.csv": CLEAN.removesuffix(",\n"),
    "pasted.csv": CLEAN.replace("00418", "\ufeffstudent,name,1a\n00418"),
    "workbook.xlsx": xlsx(Answers=[["Week 1"], [], HEADER, *CELLS]),
    "workbook.ods": ods([["Week 1"], HEADER, *CELLS]),
    "list.json": '[{"student": "00417", "name": "José Núñez", "1a": "0,5"},'
    '{"name": "Example, Ada", "student": "00418"}]',
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_every_way_of_saving_gives_the_same_table(name):
    (table,) = read(SAVED_AS[name], name)
    assert (table.header, cells_of(table)) == (HEADER, CELLS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("text", ["Ñ", "François Côté", "Šimek", "0.8² × ½ – 3"])
@pytest.mark.parametrize("repeats", [1, 40])
def test_short_and_repetitive_text_is_decoded(text, encoding, repeats):
    (table,) = read(("student\n" + f"{text}\n" * repeats).encode(encoding))
    assert cells_of(table) == [(text,)] * repeats


@pytest.mark.parametrize("ending", ["", ",,", ";"])
def test_one_column(ending):
    (table,) = read(f"student{ending}\ns1{ending}\n")
    assert cells_of(table) == [("s1",)]


def test_one_column_keeps_its_commas():
    assert cells_of(*read("student\n0,5\n0,25\n")) == [("0,5",), ("0,25",)]


def test_a_spare_comma_on_every_row_is_harmless():
    assert cells_of(*read("student,1a\ns1,0.5,\ns2,,\n")) == [("s1", "0.5"), ("s2", "")]


def test_rows_keep_their_place():
    (text,) = read('Title\n\nstudent,1a,1a\ns1,"two\nlines",3\n\ns2\n')
    assert text.rows == (Row(4, ("s1", "two\nlines", "3")), Row(7, ("s2", "", "")))
    (sheet,) = read(xlsx(A=[[], ["student"], [], ["s1"]]), "a.xlsx")
    (listed,) = read('[{"student": "s1"}]', "a.json")
    assert [table.place(table.rows[0]) for table in (text, sheet, listed)] == [
        "answers.csv, line 4",
        "a.xlsx, sheet 'A', row 4",
        "a.json, item 1",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,1a,1b\ns1,1,2\ns2,0,5,0.3\n", "line 3: it has 4 cells"),
        ("student,1a,1b\ns1,0,5,\n", "line 2: it has 4 cells"),
        ("student,name,1a\ns1,Ada,1\ns2,Example, Bo,\n", "line 3: it has 4 cells"),
        ("student,1a,1b,\ns1,0,5,0.3\n", "line 2: '0.3' lies beyond"),
        ("student;1a\ns1;A;B\n", "line 2: 'B' lies beyond"),
        ('student,1a\ns1,"0.5\ns2,0.3\n', "line 2: a quote"),
        ('student,1a\ns1,"0.5\ns2,"0.3"\n', "line 2: a quote"),
        ('student,1a\ns1,"0.5\ns2,0.4\ns3,0.3"\n', "line 2: a quote"),
        ("student\0", "not readable text"),
    ],
)
def test_what_could_be_misread_is_refused(text, message):
    with pytest.raises(ExgenError, match=f"answers.csv.*{message}"):
        read(text)


def test_spreadsheet_values_read_as_shown():
    shown = {
        417.0: "417",
        0.6000000000000001: "0.6",
        -0.00001: "-0.00001",
        123456789012345: "123456789012345",
        datetime.date(2027, 6, 19): "2027-06-19",
        datetime.datetime(2027, 6, 19, 9, 30): "2027-06-19T09:30:00",
        datetime.time(6, 19): "06:19:00",
        "#DIV/0!": "#DIV/0!",
    }
    (table,) = read(xlsx(A=[["student"], *([value] for value in shown)]), "a.xlsx")
    assert cells_of(table) == [(text,) for text in shown.values()]


def test_every_sheet_is_read_or_reported():
    warnings = []
    workbook = xlsx(A=[HEADER, CELLS[0]], Notes=[["Due Friday"]], B=[HEADER, CELLS[1]])
    assert list(map(cells_of, read(workbook, "a.xlsx", warnings.append))) == [CELLS[:1], CELLS[1:]]
    assert warnings == ["a.xlsx, sheet 'Notes': skipped, as no row has the expected headings."]


def test_json_values_stay_as_typed():
    (table,) = read('[{"student": 417, "a": 0.60, "b": 1E-2, "c": null, "d": ["A", 2]}]', "a.json")
    assert cells_of(table) == [("417", "0.60", "1E-2", "", "A; 2")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[\n{"student": }]', "line 2: this is not valid JSON"),
        ("a.json", '[{"student": 1, "a": 1, "a": 2}]', "item 1: a key is repeated"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.xlsx", SAVED_AS["workbook.xlsx"][:900], "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0 and no more", "cannot be read"),
    ],
    ids=["syntax", "repeated", "deep", "cut short", "not a workbook"],
)
def test_damaged_files_are_named(name, content, message):
    with pytest.raises(ExgenError, match=f"{name}.*{message}"):
        read(content, name)


def test_a_workbook_that_makes_its_reader_panic_is_named():
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    workbook.active["A1"] = -1e20
    workbook.active["A1"].number_format = "yyyy-mm-dd"
    workbook.save(stream)
    with pytest.raises(ExgenError, match=r"a\.xlsx: the workbook cannot be read"):
        read(stream.getvalue(), "a.xlsx")


def test_moodles_two_formats_agree():
    paths = [SAMPLES / "moodle-responses.csv", SAMPLES / "moodle-responses.xlsx"]
    text, workbook = read_tables(paths, is_header, pytest.fail)
    assert text.header == workbook.header
    for name in ("last name", "email address", "response 1"):
        column = find_column(text.header, name)
        assert [row.cells[column] for row in text.rows] == [
            row.cells[column] for row in workbook.rows
        ]
    assert len(text.rows) == 6


def test_folders_and_zips_are_walked_once_and_in_order(tmp_path):
    (tmp_path / "late").mkdir()
    for name in ("late/b.csv", "a.csv", ".hidden.csv", "~$a.xlsx", "scan.pdf"):
        (tmp_path / name).write_text(CLEAN, encoding="utf-8")
    zipped(tmp_path / "c.zip", dict.fromkeys(["./x/d.csv", "__MACOSX/d.csv", "e.docx"], CLEAN))
    warnings = []
    tables = list(read_tables([tmp_path, tmp_path / "a.csv"], is_header, warnings.append))
    assert [Path(table.source).name for table in tables] == ["a.csv", "d.csv", "b.csv"]
    assert [Path(text.split(": skipped")[0]).name for text in warnings] == ["e.docx", "scan.pdf"]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ExgenError, match=r"absent\.csv: .*Check the name"):
        list(read_tables([tmp_path / "absent.csv"], is_header, pytest.fail))


@pytest.mark.parametrize(
    ("module", "limit", "names"),
    [
        (sources, "MAX_FILE_BYTES", ["a.csv", "a.zip"]),
        (sources, "MAX_UNPACKED_BYTES", ["a.zip", "a.xlsx"]),
        (cells, "MAX_ROWS", ["a.csv", "a.xlsx", "a.json"]),
        (cells, "MAX_CELLS", ["a.csv", "a.xlsx", "a.json"]),
    ],
)
def test_limits(tmp_path, monkeypatch, module, limit, names):
    text = "student,1a\n" + "s,1\n" * 300
    (tmp_path / "a.csv").write_bytes(text.encode())
    (tmp_path / "a.json").write_bytes(b"[" + b'{"student": 1},' * 300 + b"{}]")
    (tmp_path / "a.xlsx").write_bytes(xlsx(A=[["student"]] * 300))
    zipped(tmp_path / "a.zip", {"a.csv": text})
    monkeypatch.setattr(module, limit, 200)
    for name in names:
        with pytest.raises(ExgenError, match="the limit of"):
            list(read_tables([tmp_path / name], is_header, pytest.fail))


def test_columns_are_found_by_preference_then_position():
    assert heading(" Student_ID: ") == heading("student id")
    header = ["ID", "E-Mail", "Student ID", "student id"]
    assert find_column(header, "student id", "id") == 2
    assert find_column(header, "email") == 1
    assert find_column(header, "name") is None


@seeded
@given(
    st.lists(st.tuples(*[st.text('01.,;\t"é²').map(str.strip)] * 2), max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_a_csv_writer_saves_reads_back(answers, delimiter, encoding):
    rows, stream = [("s", *pair) for pair in answers], io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([HEADER, *rows])
    assert cells_of(*read(stream.getvalue().encode(encoding))) == rows


@seeded
@given(st.text('01,;\t"\n\r ').map(str.encode) | st.binary())
@example(b"1,0\n")
def test_any_text_gives_whole_rows_or_a_message(body):
    plain = re.fullmatch(rb"([01]+,[01]+\n)+", body)
    try:
        tables = list(read(b"student,1a\n" + body, warn=print))
    except ExgenError:
        assert not plain
        return
    rows = [(row, table) for table in tables for row in table.rows]
    assert all(len(row.cells) == len(table.header) for row, table in rows)
    assert not plain or len(rows) == body.count(b"\n")
