"""What must be seen in a workbook's XML, because the library that reads it does not tell."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping

UNCALCULATED = "#UNCALCULATED!"

# A sheet that says it is small needs no search; one that says it is large may only be formatted.
_XLSX_SMALL = re.compile(rb'dimension ref="\w+:(?:[A-Z]{1,2}\d{1,4}|[A-Z]\d{5})"')
_XLSX_FILLED = re.compile(rb'<(?:\w+:)?c [^>]{0,99}?\br="([A-Z]{1,3})(\d{1,9})"[^>/]{0,99}><[^/]')
# A formula whose result is an empty text has t="str", and is a true blank.
_XLSX_UNCALCULATED = re.compile(
    rb'<(\w+:|)c(?![^>]{0,99}t="str"[^>]{0,99}><\1f\b[^<]*+(?:</\1f>)?<\1v\b)'
    rb'(?: [^>]{0,99}?\b(r="\w+"))?(?: [^>]{0,99})?>'
    rb"<\1f\b[^<]*+(?:</\1f>)?(?:<\1v ?/>|<\1v></\1v>)?</\1c>"
)
_XLSX_ERROR = rb'<\1c \2 t="inlineStr"><\1is><\1t>%s</\1t></\1is></\1c>' % UNCALCULATED.encode()
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[ />])([^<>]*)")
_ODS_REPEATS = re.compile(rb'-repeated="(\d{1,9})"')
_ODS_UNCALCULATED = re.compile(
    rb"(<table:table-cell (?![^<>]*office:value-type)(?=[^<>]*table:formula=)[^<>]*)/>"
)
_ODS_ERROR = rb'\1 office:value-type="string" office:string-value="%s"/>' % UNCALCULATED.encode()


def extents(members: Mapping[str, bytes]) -> Iterator[tuple[int, int]]:
    """The rows and columns that each sheet fills. The library sets memory aside for them all."""
    for name, xml in members.items():
        if name == "content.xml":
            yield from _ods_extents(xml)
        elif not _XLSX_SMALL.search(xml, endpos=2000) and (filled := _XLSX_FILLED.findall(xml)):
            letters = max({column for column, _ in filled}, key=lambda text: (len(text), text))
            columns = sum((code - 64) * 26**at for at, code in enumerate(reversed(letters)))
            yield int(filled[-1][1]), columns


def _ods_extents(xml: bytes) -> Iterator[tuple[int, int]]:
    row = column = rows = columns = 0
    for tag, attributes in (found.groups() for found in _ODS_TAG.finditer(xml)):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
        if tag == b"table":
            yield rows, columns
            row = rows = columns = 0
        elif tag == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"office:value-type" in attributes:
                rows, columns = row, max(columns, column)
    yield rows, columns


def with_uncalculated_shown(members: Mapping[str, bytes]) -> bytes | None:
    """The workbook with an error in each formula that has no stored value; None if none lacks one.

    The library reads such a cell as empty, which would be marked as a blank answer.
    """
    shown = dict(members)
    for name, xml in members.items():
        if b"table:formula=" in xml:
            shown[name] = _ODS_UNCALCULATED.sub(_ODS_ERROR, xml)
        elif b"<f" in xml or b":f" in xml:
            shown[name] = _XLSX_UNCALCULATED.sub(_XLSX_ERROR, xml)
    if shown == members:
        return None
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in shown.items():
            archive.writestr(name, content)
    return stream.getvalue()
