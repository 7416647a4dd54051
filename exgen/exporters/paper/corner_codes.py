"""Make a typeset sheet scannable: find its boxes, and print a code in each corner of each page.

The boxes are read from the PDF's own drawing commands, where `page.typ` gives them a line of a
width that nothing else has. Asking Typst would typeset each sheet a second time.
"""

import hashlib
import re
import zlib
from base64 import b32encode
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

import zxingcpp

from exgen.errors import ExgenError
from exgen.exporters.document import Sheet
from exgen.exporters.paper.binder import read_objects, with_objects
from exgen.model.printed import PREFIX, TOKEN_LENGTH, Field, Kind, PrintedPage, Rectangle

_MILLIMETRE = 72 / 25.4
_MODULES = 21  # across the smallest QR code
_QUIET = 4  # modules of white around it
_MODULE = 1.56
_EDGE = 7.5 * _MILLIMETRE  # which printers cannot reach
_LINE_HEIGHT = 8.5 * _MILLIMETRE
_FRAME = re.compile(rb" 0\.[46]031 w (?:\S+ M )?([^SQ]*)S")
_ORIGIN = b"q 1 0 0 -1 "
_CONTENTS = re.compile(rb"/Contents (\d+) 0 R")
_NUMBER = re.compile(rb"-?[\d.]+")
_INK = re.compile(rb"\0+")


def with_codes(sheet: Sheet, pdf: bytes) -> tuple[bytes, dict[str, PrintedPage]]:
    objects, trailer = read_objects(pdf)
    (tree,) = (body for body in objects.values() if body.startswith(b"<</Type/Pages"))
    leaves = [int(number) for number in re.findall(rb"(\d+) 0 R", tree)]
    paper = re.findall(rb"/MediaBox\[0 0 (\S+) ([\d.]+)", objects[leaves[0]])[0]
    width, height = map(float, paper)
    streams = [int(_CONTENTS.findall(objects[leaf])[0]) for leaf in leaves]
    drawn = [zlib.decompress(objects[n].partition(b"\nstream\n")[2]) for n in streams]
    fields = _fields(sheet, [list(_frames(commands, height)) for commands in drawn])
    corners, pages = _corners(width, height), {}
    # From the whole sheet, so that no other assignment or printing has the same tokens.
    seed = hashlib.sha256(pdf).digest()
    for number, (leaf, own) in enumerate(zip(leaves, fields, strict=True), 1):
        token = b32encode(hashlib.sha256(b"%d%b" % (number, seed)).digest()).decode()[:TOKEN_LENGTH]
        pages[token] = PrintedPage(sheet.code, number, (width, height), corners, own)
        codes = (_code(f"{PREFIX}{token}{at}", box, height) for at, box in enumerate(corners))
        packed = zlib.compress(b"\n/Artifact BMC\n%bEMC" % b"".join(codes), 1)
        head = b"<</Length %d/Filter/FlateDecode>>" % len(packed)
        added = len(objects) + 1
        objects[added] = b"%b\nstream\n%b\nendstream" % (head, packed)
        objects[leaf] = _CONTENTS.sub(rb"/Contents[\1 0 R %d 0 R]" % added, objects[leaf])
    return with_objects(objects.values(), trailer), pages


def _frames(commands: bytes, height: float) -> Iterator[Rectangle]:
    for frame in _FRAME.finditer(commands):
        origin = commands.rindex(_ORIGIN, 0, frame.start()) + len(_ORIGIN)
        x, y, _ = commands[origin : frame.start()].split(maxsplit=2)
        numbers = list(map(float, _NUMBER.findall(frame[1])))
        xs, ys = (
            [float(x) + n for n in numbers[::2]],
            [height - float(y) + n for n in numbers[1::2]],
        )
        top = min(ys) - _LINE_HEIGHT * (min(ys) == max(ys))
        yield round(min(xs), 1), round(top, 1), round(max(xs), 1), round(max(ys), 1)


def _fields(sheet: Sheet, pages: Sequence[list[Rectangle]]) -> list[tuple[Field, ...]]:
    """Frames are drawn in the order of the parts, after the id's."""
    asked: list[tuple[str, Kind, int]] = [
        (part.label, part.kind, at)
        for problem in sheet.problems
        for part in problem.parts
        for at in range(len(part.options) or part.lines or 1)
    ]
    with_id = len(pages) * (not sheet.student)
    if len(asked) + with_id != sum(map(len, pages)):
        raise ExgenError(
            f"The boxes of sheet {sheet.code} cannot be found in its PDF. Reinstall exgen, to get "
            "the version of typst that it needs, or build with --engine latex."
        )
    waiting, found = iter(asked), []
    for frames in pages:
        fields = [] if sheet.student else [Field("", "id", (frames.pop(0),))]
        placed = zip(frames, waiting, strict=False)
        for (label, kind), group in groupby(placed, key=lambda each: each[1][:2]):
            own, places = zip(*group, strict=True)
            fields.append(Field(label, kind, own, places[0][2]))
        found.append(tuple(fields))
    return found


@cache
def _corners(width: float, height: float) -> tuple[Rectangle, ...]:
    side = _MODULES * _MODULE
    return tuple(
        (round(x, 1), round(y, 1), round(round(x, 1) + side, 2), round(round(y, 1) + side, 2))
        for y in (_EDGE, height - _EDGE - side)
        for x in (_EDGE, width - _EDGE - side)
    )


def _code(text: str, place: Rectangle, height: float) -> bytes:
    code = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="Q")
    cells = bytes(memoryview(code.to_image()))  # type: ignore[arg-type]
    bars = map(_bar, map(re.Match.span, _INK.finditer(cells)))
    scale = b"%g 0 0 %g %g %g cm" % (_MODULE, -_MODULE, place[0], height - place[1])
    return b"q 0 g %b\n%bf Q\n" % (scale, b"".join(bars))


@cache
def _bar(span: tuple[int, int]) -> bytes:
    """The white around a code keeps each run of black cells within one row."""
    start, end = span
    y, x = divmod(start, _MODULES + 2 * _QUIET)
    return b"%d %d %d 1 re\n" % (x - _QUIET, y - _QUIET, end - start)
