"""The embedded engine's PDFs are accessible, also once they are bound together."""

from dataclasses import replace
from io import BytesIO

import pytest
from pypdf import PdfReader
from pypdf.generic import DictionaryObject

from exgen.exporters.paper import pdf
from tests.exporters.documents import LAYOUT, printed, sheet


@pytest.fixture(scope="module")
def readers():
    files = printed(
        pdf,
        replace(LAYOUT, title="Week 1 0 R ((a) 2 0 R) 3 0 R"),
        [sheet(0), sheet(1)],
        pytest.fail,
    )
    return {path: PdfReader(BytesIO(data), strict=True) for path, data in files.items()}


def elements(parent):
    for child in parent.get("/K", []):
        if isinstance(element := child.get_object(), DictionaryObject) and "/S" in element:
            assert element["/P"] == parent
            yield element
            yield from elements(element)


def outline(reader):
    return [(e["/S"], e.get("/Alt")) for e in elements(reader.root_object["/StructTreeRoot"])]


def test_every_file_is_pdf_ua(readers):
    for reader in readers.values():
        assert b"<pdfuaid:part>1<" in reader.root_object["/Metadata"].get_data()
        assert reader.metadata.title.startswith("Week 1 0 R ((a) 2 0 R) 3 0 R")
        assert reader.root_object["/Lang"] == "en"


def test_formulas_are_spoken_with_the_student_s_numbers(readers):
    spoken = [alt for tag, alt in outline(readers["handouts/s1.pdf"]) if tag == "/Formula"]
    assert all(spoken)
    assert "c sub 1 equals 0.601" in spoken


def test_binding_keeps_each_sheet_s_tags(readers):
    bound = readers["handouts/all.pdf"]
    assert outline(bound) == outline(readers["handouts/s0.pdf"]) + outline(
        readers["handouts/s1.pdf"]
    )
    root = bound.root_object["/StructTreeRoot"]
    numbers = root["/ParentTree"]["/Nums"]
    parents = dict(zip(numbers[::2], numbers[1::2], strict=True))
    for page in bound.pages:
        owners = [owner.get_object() for owner in parents[page["/StructParents"]].get_object()]
        assert {owner.raw_get("/Pg").idnum for owner in owners} == {page.indirect_reference.idnum}
    names = root["/IDTree"]["/Names"]
    assert (
        names[::2] == sorted(set(names[::2])) == [cell.get_object()["/ID"] for cell in names[1::2]]
    )
    assert len(names) == 12
