"""Whose each page of a copy or a version is: by the id written on it, or by `ids.csv`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.spreadsheet import as_typed, csv_bytes
from exgen.files.tables import find_column, read_tables
from exgen.files.whole import write_whole
from exgen.grading import scanned
from exgen.grading.scans.seen import BoxReading, Seen
from exgen.model.printed import PrintedPage
from exgen.model.students import Student
from exgen.people.directory import AmbiguousError, Directory

FILE_NAME = "ids.csv"
NOBODY = "none"


class IdBox(NamedTuple):
    place: str
    seen: Seen
    printed: PrintedPage
    is_copy: bool  # and not a version, which many students share

    @property
    def reading(self) -> BoxReading:
        return self.seen.boxes[""]


class _IdRow(NamedTuple):
    page: str
    picture: str
    reading: str
    student: str  # the instructor's to fill in
    check: str
    matched: str


class _Bundle(NamedTuple):
    """Pages that are one person's. A person has only one bundle in each slot."""

    slot: int
    boxes: list[IdBox]

    @property
    def checks(self) -> list[str]:
        return [f"k{box.seen.digest}" for box in self.boxes]

    @property
    def answers(self) -> tuple[str, ...]:
        return tuple(r.text for box in self.boxes for r in box.seen.boxes.values())


def owners(
    boxes: Sequence[IdBox], roster: Sequence[Student], folder: Path, warn: Warn
) -> dict[str, Student | None]:
    """By each page's digest, where that is settled. None is for a page to be left out."""
    if not boxes:
        return {}
    path, bundles = folder / FILE_NAME, list(_bundles(boxes))
    earlier = {row.check: row for row in _read(path, warn) if row.student}
    typed = [next((earlier[c].student for c in b.checks if c in earlier), "") for b in bundles]
    directory = Directory(roster, (), lambda note: None)
    given = [_found(directory, text, path) for text in typed]
    by_id = {own.casefold(): student for student in roster for own in student.ids}
    guessed = [
        student if text else _named(bundle, by_id)
        for bundle, text, student in zip(bundles, typed, given, strict=True)
    ]
    claims: dict[tuple[int, Student | None], set[tuple[str, ...]]] = {}
    for bundle, student in zip(bundles, guessed, strict=True):
        claims.setdefault((bundle.slot, student), set()).add(bundle.answers)

    def is_certain(bundle: _Bundle, student: Student) -> bool:
        """One misread digit can give a classmate's id, so theirs must be on another page."""
        read = {box.reading.text.casefold() for box in bundle.boxes if box.reading.sure}
        own = {text for text in read if by_id.get(text) == student}
        near = {other for text in own for known, other in by_id.items() if _is_near(text, known)}
        alone = len(claims[bundle.slot, student]) == 1
        return bool(own) and alone and all((bundle.slot, other) in claims for other in near)

    found: dict[str, Student | None] = {}
    rows = []
    for bundle, text, student in zip(bundles, typed, guessed, strict=True):
        settled = bool(text or (student and is_certain(bundle, student)))
        if settled:
            found |= {box.seen.digest: student for box in bundle.boxes}
        box = max(bundle.boxes, key=lambda box: len(box.reading.text))
        picture = f"{scanned.FOLDER}/{box.seen.picture('')}"
        matched = (student.id if student else NOBODY) * settled
        rows.append(
            _IdRow(box.place, picture, box.reading.text, text, f"k{box.seen.digest}", matched)
        )
        for check in bundle.checks:
            earlier.pop(check, None)
    _write(path, [*sorted(rows, key=lambda row: bool(row.matched)), *earlier.values()])
    return found


def _bundles(boxes: Sequence[IdBox]) -> Iterator[_Bundle]:
    """A copy's pages go together, unless one came twice: it may have been photocopied."""
    counts = Counter((box.printed.sheet, box.printed.number) for box in boxes)
    repeated = {sheet for (sheet, _), count in counts.items() if count > 1}
    copies: dict[str, list[IdBox]] = {}
    for box in boxes:
        if box.is_copy and box.printed.sheet not in repeated:
            copies.setdefault(box.printed.sheet, []).append(box)
        else:
            yield _Bundle(0 if box.is_copy else box.printed.number, [box])
    yield from (_Bundle(0, own) for own in copies.values())


def _named(bundle: _Bundle, by_id: dict[str, Student]) -> Student | None:
    named = {by_id.get(box.reading.text.casefold()) for box in bundle.boxes} - {None}
    return named.pop() if len(named) == 1 else None


def _is_near(one: str, other: str) -> bool:
    """Whether they differ by at most one character, changed, added or left out."""
    if len(one) == len(other):
        return sum(map(str.__ne__, one, other)) < 2
    short, long = sorted((one, other), key=len)
    return any(long[:at] + long[at + 1 :] == short for at in range(len(long)))


def _found(directory: Directory, typed: str, path: Path) -> Student | None:
    if typed.casefold() in ("", NOBODY):
        return None
    with suppress(AmbiguousError):
        return directory.find(Student(typed)) or Student(typed)
    raise ExgenError(f"{path}: '{typed:.40}' fits more than one student. Give the id in full.")


def _read(path: Path, warn: Warn) -> Iterator[_IdRow]:
    def is_header(cells: Sequence[str]) -> bool:
        return None not in (find_column(cells, "student"), find_column(cells, "check"))

    tables = list(read_tables([path], is_header, warn)) if path.exists() else None
    if tables == []:
        raise ExgenError(f"{path}: it needs its columns student and check. Restore or delete it.")
    for table in tables or ():
        columns = [find_column(table.header, name) for name in _IdRow._fields]
        yield from (_IdRow(*(as_typed(row.at(at)) for at in columns)) for row in table.rows)


def _write(path: Path, rows: Sequence[_IdRow]) -> None:
    """At once, since grading cannot go on until some page has an owner."""
    content = csv_bytes(_IdRow._fields, rows)
    if not path.exists() or path.read_bytes() != content:
        write_whole(path, content)
