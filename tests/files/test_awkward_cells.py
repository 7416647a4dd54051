import io
import re
import zipfile
from fractions import Fraction

import openpyxl
import pytest
import python_calamine
from openpyxl.styles import Font

from exgen.errors import ExgenError
from exgen.files.workbooks import UNCALCULATED
from graders import UnreadableError, read_number
from tests.files.saving import ods, xlsx
from tests.files.test_tables import cells_of, read

ROWS = [["student", "1a", "1b"], ["s1", "HERE", "0.5"]]
XLSX_CELL, ODS_CELL = (
    r'<c r="B2".*?</c>',
    r"<table:table-cell[^>]*><text:p>HERE.*?</table:table-cell>",
)


def edited(workbook, pattern, new):
    stream, found = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(stream, "w") as archive:
        for name in old.namelist():
            content, count = re.subn(pattern.encode(), new.encode(), old.read(name))
            archive.writestr(name, content)
            found += count
    assert found == 1
    return stream.getvalue()


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ('<c r="B2"><f>C2*2</f><v/></c>', UNCALCULATED),
        ('<c r="B2" s="0" t="n"><f>C2*2</f><v></v></c>', UNCALCULATED),
        ('<c r="B2" t="str"><f>C2*2</f></c>', UNCALCULATED),
        ('<c r="B2"><f t="shared" si="0"/></c>', UNCALCULATED),
        ('<c r="B2"><f>C2*2</f><v>1</v></c>', "1"),
        ('<c r="B2" t="str"><f>""</f><v></v></c>', ""),
        ('<table:table-cell table:formula="of:=[.C2]*2"/>', UNCALCULATED),
        ('<table:table-cell table:formula="=1" office:value-type="float" office:value="1"/>', "1"),
    ],
)
def test_a_formula_with_no_stored_value_is_not_a_blank(cell, expected):
    saved = (xlsx(A=ROWS), XLSX_CELL) if cell.startswith("<c") else (ods(ROWS), ODS_CELL)
    notes = []
    (table,) = read(edited(*saved, cell), "a.xlsx", notes.append)
    assert cells_of(table) == [("s1", expected, "0.5")]
    assert len(notes) == (expected == UNCALCULATED)


def with_last_cell(**properties):
    workbook, stream = openpyxl.load_workbook(io.BytesIO(xlsx(A=ROWS))), io.BytesIO()
    for name, value in properties.items():
        setattr(workbook["A"]["Z1048576"], name, value)
    workbook.save(stream)
    return stream.getvalue()


def test_a_stray_cell_is_refused_before_memory_is_set_aside(monkeypatch):
    far = (
        '<table:table-row table:number-rows-repeated="1048573"><table:table-cell/>'
        '</table:table-row><table:table-row><table:table-cell office:value-type="float" '
        'office:value="1"/></table:table-row></table:table>'
    )
    monkeypatch.setattr(python_calamine, "CalamineWorkbook", None)
    for workbook in (with_last_cell(value="x"), edited(ods(ROWS), "</table:table>", far)):
        with pytest.raises(ExgenError, match=r"row 1048576: .*Delete stray cells"):
            read(workbook, "a.xlsx")


def test_a_far_cell_that_is_only_formatted_does_no_harm():
    assert cells_of(*read(with_last_cell(font=Font(bold=True)), "a.xlsx")) == [tuple(ROWS[1])]


def test_an_overlong_cell_is_only_that_answers_trouble():
    (table,) = read(f"student,1a\ns1,{'7' * 140_000}\ns2,0.5\n")
    assert cells_of(table) == [("s1", "7" * 140_000), ("s2", "0.5")]


@pytest.mark.parametrize(
    ("typed", "value"),
    [("12 345.678 9", "12345.6789"), ("−0,316\u202f227\u202f8", "-0.3162278"), ("1.250 0", "1.25")],
)
def test_decimal_places_may_be_spaced_in_threes(typed, value):
    assert read_number(typed) == Fraction(value)


@pytest.mark.parametrize(
    "typed", ["0.12 15", "0.125 0.5", "0.125 1234", "0.1250 5", "0.125 1/2", UNCALCULATED]
)
def test_what_is_not_one_number_stays_unreadable(typed):
    with pytest.raises(UnreadableError):
        read_number(typed)
