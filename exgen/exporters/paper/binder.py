"""Bind PDFs from the embedded engine into one, keeping their tags.

Typesetting a class as one document takes 3 MB a student and as long again as the sheets did, and
PDF libraries drop the tags when they merge. So the engine's objects are renumbered and copied.
"""

import re
from collections.abc import Iterable
from functools import reduce
from io import BytesIO
from itertools import accumulate

from exgen.errors import ExgenError

_PAGES, _TAGS, _CATALOG = 1, 2, 3
_OPENING = b"%PDF-1.7\n%\x80\x80\x80\x80\n"
_STREAM, _END = b"\nstream\n", b"\nendobj\n"
# Brackets that pair off stand unescaped in a string.
_PAIR = rb"\((?:[^\\()]++|\\.|%b)*+\)"
_STRING = re.compile(
    b"(%b)" % reduce(lambda inner, _: _PAIR % inner, range(20), b"(?!)"), re.DOTALL
)
_CELL = re.compile(rb"\(U\d+x\d+y\d+\)")  # the id of a table's header cell
_PARENT = re.compile(rb"(/StructParents? )(\d+)")
_REFERENCE = re.compile(rb"\d+ 0 R")
# A search that starts with fixed characters is several times as fast.
_REFERENCE_BACKWARDS = re.compile(rb"(R 0 \d+)")


class TaggedBinder:
    def __init__(self, *, two_sided: bool) -> None:
        """With `two_sided`, each document starts on a fresh leaf."""
        self.documents = 0
        self._two_sided = two_sided
        self._out = BytesIO()
        self._out.write(_OPENING)
        self._offsets = [0] * _CATALOG
        self._pages: list[bytes] = []
        self._tags: list[bytes] = []
        self._parents: list[bytes] = []
        self._cells: list[bytes] = []
        self._images: dict[bytes, int] = {}
        self._catalog = self._info = self._paper = self._roles = b""

    def add(self, pdf: bytes) -> None:
        if self._two_sided and len(self._pages) % 2:
            blank = b"<</Type/Page/Parent %d 0 R/Resources<<>>/MediaBox[%s]>>"
            self._pages.append(b"%d 0 R" % self._append(blank % (_PAGES, self._paper)))
        objects, trailer = read_objects(pdf)
        catalog = _number(b"Root", trailer)
        pages, tags, metadata = (
            _number(key, objects[catalog]) for key in (b"Pages", b"StructTreeRoot", b"Metadata")
        )
        # The first document speaks for all, in everything but its count of pages.
        count = _found(rb"(<xmpTPg:NPages>\d+</xmpTPg:NPages>)", objects[metadata], "page count")
        objects[metadata] = objects[metadata].replace(count, b" " * len(count))
        moved = {pages: _PAGES, tags: _TAGS}
        moved |= self._repeated_images(objects)
        objects = self._renumbered(objects, moved)
        if not self.documents:
            self._catalog, self._info = objects[catalog], objects[_number(b"Info", trailer)]
        leaves = [body for body in objects.values() if body.startswith(b"<</Type/Page/")]
        kids = _REFERENCE.findall(_array(b"Kids", objects[pages]))
        _expect(0 < len(kids) == len(leaves), "flat list of pages")
        self._paper = _array(b"MediaBox", leaves[0])
        self._pages += kids
        self._tags.append(_array(b"K", objects[tags]))
        listed = _array(b"Nums", objects[tags])
        parents = re.findall(rb"\d+ (\d+ 0 R)", listed)
        in_order = b" ".join(b"%d %s" % entry for entry in enumerate(parents))
        _expect(listed == in_order, "/Nums in order")
        self._parents += parents
        if b"/IDTree" in objects[tags]:  # only with a table
            self._cells.append(_array(b"Names", objects[tags]))
        self._roles = _found(rb"(/RoleMap<<.*?>>)", objects[tags], "/RoleMap")
        self._append(*(objects | dict.fromkeys([catalog, *moved], b"null")).values())
        self.documents += 1

    def finish(self) -> bytes:
        pages = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(self._pages), b" ".join(self._pages))
        parents = b" ".join(b"%d %s" % entry for entry in enumerate(self._parents))
        tags = b"<</Type/StructTreeRoot%s/K[%s]/ParentTree<</Nums[%s]>>/IDTree<</Names[%s]>>>>" % (
            self._roles,
            b" ".join(self._tags),
            parents,
            b"".join(self._cells),
        )
        self._offsets[:_CATALOG] = _write(self._out, [pages, tags, self._catalog], _PAGES)
        trailer = b"/Root %d 0 R/Info %d 0 R" % (_CATALOG, self._append(self._info))
        return _ended(self._out, self._offsets, trailer)

    def _repeated_images(self, objects: dict[int, bytes]) -> dict[int, int]:
        """Where the images are that an earlier document brought."""
        repeated = {}
        for number, body in objects.items():
            if body.endswith(b"endstream") and b"/Subtype/Image" in body.partition(_STREAM)[0]:
                head, _, data = body.partition(_STREAM)
                own = number + len(self._offsets)
                if (first := self._images.setdefault(_REFERENCE.sub(b"", head) + data, own)) != own:
                    repeated[number] = first
        return repeated

    def _renumbered(self, objects: dict[int, bytes], moved: dict[int, int]) -> dict[int, bytes]:
        parts = [body.partition(_STREAM) for body in objects.values()]
        pieces = _STRING.split(_END.join([head for head, _, _ in parts]))
        pieces[1::2] = [
            b"(%06d%s" % (self.documents, string[1:]) if _CELL.fullmatch(string) else string
            for string in pieces[1::2]
        ]
        before, parents = len(self._offsets), len(self._parents)
        bare = _PARENT.sub(lambda m: b"%b%d" % (m[1], int(m[2]) + parents), b"()".join(pieces[::2]))
        pieces[::2] = _referring(bare, [moved.get(n, n + before) for n in objects]).split(b"()")
        heads = b"".join(pieces).split(_END)
        _expect(len(heads) == len(parts), "string on one line")
        whole = zip(objects, heads, parts, strict=True)
        return {number: head + gap + data for number, head, (_, gap, data) in whole}

    def _append(self, *objects: bytes) -> int:
        """The number of the last."""
        self._offsets += _write(self._out, objects, len(self._offsets) + 1)
        return len(self._offsets)


def _referring(syntax: bytes, numbers: list[int]) -> bytes:
    """With each reference to object 1, 2, ... replaced by one to these."""
    old, new = (
        (b"%d 0 R," * len(numbers) % tuple(own))[::-1].split(b",")
        for own in (range(1, len(numbers) + 1), numbers)
    )
    pieces = _REFERENCE_BACKWARDS.split(syntax[::-1])
    references = dict(zip(old, new, strict=True))
    _expect(references.keys() >= set(pieces[1::2]), "object for a reference")
    pieces[1::2] = map(references.__getitem__, pieces[1::2])
    return b"".join(pieces)[::-1]


def read_objects(pdf: bytes) -> tuple[dict[int, bytes], bytes]:
    """A PDF's objects by number, and its trailer's entries other than their count."""
    end = int(_found(rb"startxref\s+(\d+)\s+%%EOF", pdf[-64:], "startxref"))
    table, _, trailer = pdf[end:].partition(b"trailer")
    starts = [int(offset) for offset in re.findall(rb"(\d{10}) 00000 n", table)]
    _expect(table.startswith(b"xref\n0 %d\n" % (len(starts) + 1)), "whole table of objects")
    ordered = sorted(starts)
    ends = dict(zip(ordered, [*ordered[1:], end], strict=True))
    objects = {}
    for number, start in enumerate(starts, 1):
        head, whole = b"%d 0 obj" % number, pdf[start : ends[start]].rstrip()
        _expect(whole.startswith(head) and whole.endswith(b"endobj"), "object at its offset")
        objects[number] = whole[len(head) : -len(b"endobj")].strip()
    return objects, _found(rb"<</Size \d+(.*)>>", trailer, "trailer")


def with_objects(objects: Iterable[bytes], trailer: bytes) -> bytes:
    """The reverse of `read_objects`, for objects that are numbered from 1."""
    out = BytesIO()
    out.write(_OPENING)
    return _ended(out, _write(out, objects, 1), trailer)


def _write(out: BytesIO, objects: Iterable[bytes], first: int) -> list[int]:
    """Their offsets."""
    written = [b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(objects, first)]
    offsets = list(accumulate(map(len, written[:-1]), initial=out.tell()))
    out.write(b"".join(written))
    return offsets


def _ended(out: BytesIO, offsets: list[int], trailer: bytes) -> bytes:
    start, size = out.tell(), len(offsets) + 1
    out.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
    out.write(b"%010d 00000 n \n" * len(offsets) % tuple(offsets))
    out.write(b"trailer\n<</Size %d%s>>\nstartxref\n%d\n%%%%EOF\n" % (size, trailer, start))
    return out.getvalue()


def _number(key: bytes, dictionary: bytes) -> int:
    return int(_found(rb"/%s (\d+) 0 R" % key, dictionary, f"/{key.decode()}"))


def _array(key: bytes, dictionary: bytes) -> bytes:
    return _found(rb"/%s\[(.*?)\]" % key, dictionary, f"/{key.decode()}")


def _found(pattern: bytes, content: bytes, what: str) -> bytes:
    found: list[bytes] = re.findall(pattern, content)
    _expect(len(found) == 1, f"single {what}")
    return found[0]


def _expect(holds: bool, what: str) -> None:
    """Another version of the engine must not lose a page or its tags without a word."""
    if not holds:
        raise ExgenError(
            f"The PDFs cannot be bound into one: Typst wrote no {what}. Reinstall exgen, to get "
            "the version of typst that it needs, or build with --engine latex."
        )
