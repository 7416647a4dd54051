"""Everything that was issued, frozen: all that grading needs, with no bank code."""

import hashlib
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from pydantic_core import from_json

from exgen.errors import ExgenError
from exgen.files.recipes import digest_of
from exgen.formulas.tree import allow_deep_formulas
from exgen.model import format1
from exgen.model.definition import Definition
from exgen.model.issued import IssuedProblem as IssuedProblem
from exgen.model.issued import IssuedSheet as IssuedSheet
from exgen.model.issued import SheetKind as SheetKind
from exgen.model.issued import label as label
from exgen.model.peers import FEWEST_PEERS, peers_of
from exgen.model.settings import Settings
from exgen.model.students import Student
from exgen.model.variant import Variant

FORMAT = 2
FILE_NAME = "manifest.json"
_APART = ("source", "students", "formerly", "files")  # no sheet or bank shows these
_UNREADABLE = (ValueError, TypeError, ArithmeticError, LookupError, AttributeError, RecursionError)


@dataclass
class Manifest:
    seed_check: str
    identity: str  # of the assignment; it lasts through every later build with the same seed
    source: str  # the assignment file, relative to the build's folder; empty if unknown
    settings: Settings
    students: list[Student]
    exercises: dict[str, Definition]
    problems: list[IssuedProblem]
    # Names and emails that students had in earlier builds. Their decisions may be under these.
    formerly: list[Student] = field(default_factory=list, kw_only=True)
    # A digest of each file of the instructor's own exercises, by its path from the assignment.
    files: dict[str, str] = field(default_factory=dict, kw_only=True)
    sheets: list[IssuedSheet]

    def __post_init__(self) -> None:
        if not self.identity:  # decisions are bound to it, so this can never change
            first = [self.seed_check, self.settings.title, [p.id for p in self.problems]]
            self.identity = hashlib.sha256(json.dumps(first).encode()).hexdigest()[:16]

    def places(self) -> dict[str, tuple[int, int]]:
        """Every part label that some sheet may have, with its problem's number and its position."""
        return {
            label(number, position): (number, position)
            for number, problem in enumerate(self.problems, start=1)
            for position in range(max(map(len, problem.weights.values())))
        }

    def labels(self) -> list[str]:
        return list(self.places())

    @property
    def points(self) -> Decimal:
        return sum((problem.points for problem in self.problems), Decimal(0))

    def variants(self) -> Iterator[Variant]:
        """Every variant, on a sheet or in a pool."""
        return chain(*(s.variants for s in self.sheets), *(p.pool for p in self.problems))

    def with_peers(self, place: int) -> IssuedProblem:
        """A problem. If it was stored with no peers, its pool serves, and its sheets if need be."""
        problem, peers = self.problems[place], {}
        for name in problem.weights.keys() - problem.peers.keys():
            found = [variant for variant in problem.pool if variant.exercise == name]
            if len(found) < FEWEST_PEERS:
                found += sorted((s.variants[place] for s in self.sheets), key=lambda v: v.code)
            peers[name] = peers_of(self.exercises[name], found)
        return replace(problem, peers=problem.peers | dict(sorted(peers.items())))

    def codes(self) -> set[str]:
        return {variant.code for variant in self.variants()}

    def shared(self) -> "Manifest":
        """Only what the first line of `to_bytes` holds."""
        return replace(self, sheets=[], **{name: type(getattr(self, name))() for name in _APART})

    def to_bytes(self) -> bytes:
        """JSON with a line for all that sheets and banks share, one for the rest, and one a sheet.

        So a large class is read in little memory. Every field is written, so that no meaning
        rests on a default.
        """
        dump = _schema(Manifest).dump_json
        content = BytesIO()  # joining would hold a large class twice
        content.write(b'{"format":%d,%b' % (FORMAT, dump(self, exclude={*_APART, "sheets"})[1:-1]))
        content.write(b',\n%b,"sheets":[' % dump(self, include={*_APART})[1:-1])
        for place, sheet in enumerate(self.sheets):
            content.write((b",\n" if place else b"\n") + _schema(IssuedSheet).dump_json(sheet))
        content.write(b"\n]}\n")
        return content.getvalue()


class Line(NamedTuple):
    """A line of a manifest that this release wrote, left on disk until it is wanted."""

    path: Path
    start: int
    digest: str

    def sheet(self) -> IssuedSheet:
        with self.path.open("rb") as file:
            file.seek(self.start)
            return _sheet(file.readline(), FORMAT)


def lines_of(path: Path) -> tuple[Line, list[Line]]:
    """The shared line, and each sheet's."""
    lines, start = [], 0
    with path.open("rb") as file:
        for line in file:
            lines.append(Line(path, start, digest_of(line.rstrip(b",\n"))))
            start += len(line)
    return lines[0], lines[2:-1]


@cache
def _schema(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def read_manifest(build: Path) -> Manifest:
    """`build` is a build's folder, or a manifest itself."""
    path = build if build.suffix == ".json" and not build.is_dir() else build / FILE_NAME
    if not path.is_file():
        raise ExgenError(
            f"{path.parent}: there is no {path.name} here. Name the folder of a build."
        )
    try:
        with path.open("rb") as lines:
            stated = refuse_newer(path, lines.read(100), FORMAT)
            lines.seek(0)
            return _parsed(lines, stated)
    except OSError as error:
        raise ExgenError(f"{path}: it cannot be read: {error.strerror}.") from None
    except _UNREADABLE:
        raise ExgenError(f"{path}: it is damaged. Restore it from a backup.") from None


def read_back(path: Path) -> None:
    """Check that a manifest opens. No second copy of the class is kept."""
    try:
        with path.open("rb") as lines:
            _parsed(lines, FORMAT, most_sheets=1)
    except _UNREADABLE as error:
        raise ExgenError(
            f"exgen could not read back the manifest that it made, so nothing is written: {error}"
        ) from error


def has_seed(path: Path, seed_check: str) -> bool:
    """Told from a manifest's opening, so that other builds need not be read whole."""
    with path.open("rb") as file:
        return seed_check.encode() in file.read(100)


def refuse_newer(path: Path, opening: bytes, newest: int) -> int:
    """The format that a file's opening states, or 0."""
    found = re.search(rb'"format":\s*(\d{1,9})', opening)
    if (stated := int(found[1]) if found else 0) > newest:
        raise ExgenError(f"{path}: it was written by a newer release of exgen. Upgrade exgen.")
    return stated


def _parsed(lines: Iterable[bytes], stated: int, most_sheets: int | None = None) -> Manifest:
    allow_deep_formulas()
    rest, sheets = [], deque[IssuedSheet](maxlen=most_sheets)
    for line in lines:
        if line.startswith(b'{"kind":'):
            sheets.append(_sheet(line, stated))
        else:
            rest.append(line)
    # Format 1 nests formulas deeper than pydantic's own parser goes.
    manifest: Manifest = (
        _schema(Manifest).validate_python(format1.manifest(json.loads(b"".join(rest))))
        if stated == 1
        else _schema(Manifest).validate_json(b"".join(rest))
    )
    manifest.sheets += sheets
    if not (stated and _is_whole(manifest)):
        raise ValueError("its variants do not fit its problems.")
    return manifest


def _sheet(line: bytes, stated: int) -> IssuedSheet:
    line, schema = line.rstrip(b",\r\n"), _schema(IssuedSheet)
    sheet: IssuedSheet = (
        schema.validate_python(format1.sheet(from_json(line)))
        if stated == 1
        else schema.validate_json(line)
    )
    return sheet


def _is_whole(manifest: Manifest) -> bool:
    """Whether each variant has the parts of an exercise that its problem can hold."""
    parts = {name: [part.id for part in d.parts] for name, d in manifest.exercises.items()}
    for place, problem in enumerate(manifest.problems):
        if any(list(weights) != parts[name] for name, weights in problem.weights.items()):
            return False
        for variant in (*problem.pool, *(sheet.variants[place] for sheet in manifest.sheets)):
            if [key.id for key in variant.keys] != list(problem.weights[variant.exercise]):
                return False
    return True
