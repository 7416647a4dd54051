"""The binder refuses a PDF that is not laid out as it expects."""

import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from exgen.errors import ExgenError
from exgen.exporters.paper import pdf
from exgen.exporters.paper.binder import TaggedBinder
from tests.exporters.documents import EVERY_SYMBOL, LAYOUT, NOTATION, sheet_of
from tests.exporters.test_pdf_tags import outline


@pytest.fixture(scope="module")
def handout():
    engine = pdf.Typst(LAYOUT)
    (content,) = engine.typeset([engine.handout(sheet_of(*NOTATION))], "")
    TaggedBinder(two_sided=True).add(content)
    return content


# Each change keeps the length, so that the offsets still hold.
@pytest.mark.parametrize(
    ("pattern", "changed", "lack"),
    [
        (rb"startxref", b"startxxxx", "startxref"),
        (rb"00000 n", b"00000 f", "whole table"),
        (rb"\n2 0 obj", b"\n9 0 obj", "object at its offset"),
        (rb"/StructTreeRoot ", b"/StructTreeXxxx ", "/StructTreeRoot"),
        (rb"/Kids\[", b"/Xxxx[", "/Kids"),
        (rb"<</Type/Page/", b"<</Type/Xxxx/", "list of pages"),
        (rb"/MediaBox", b"/XxxxxBox", "/MediaBox"),
        (rb"/Nums\[", b"/Kids[", "/Nums"),
        (rb"/Nums\[0", b"/Nums[7", "/Nums in order"),
        (rb"/Names\[", b"/Xxxxx[", "/Names"),
        (rb"/RoleMap", b"/XxxxMap", "/RoleMap"),
        (rb"<xmpTPg:NPages", b"<xmpTPg:Xxxxxx", "page count"),
        (rb"/Parent \d", b"/Parent 0", "object for a reference"),
    ],
)
def test_what_is_missing_is_named(handout, pattern, changed, lack):
    with pytest.raises(ExgenError, match=lack):
        TaggedBinder(two_sided=True).add(re.sub(pattern, changed, handout))


def test_each_reference_is_renumbered_whatever_stands_before_it():
    engine, binder = pdf.Typst(LAYOUT), TaggedBinder(two_sided=False)
    (content,) = engine.typeset([engine.handout(sheet_of(*NOTATION, EVERY_SYMBOL))], "")
    assert all(re.search(rb"%b\d+ 0 R" % before, content) for before in (b">", rb"\)", rb"\["))
    binder.add(content)
    binder.add(content)
    alone, bound = (outline(PdfReader(BytesIO(own))) for own in (content, binder.finish()))
    assert bound == alone * 2
