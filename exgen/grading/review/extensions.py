"""Students' own deadlines: read from the instructor's table, and kept with the decisions."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.tables import find_column, read_tables
from exgen.grading.review.ownership import same_assignment, same_person
from exgen.grading.review.records import StoredExtension, extensions_file, read_extensions
from exgen.grading.submissions.stamps import Stamp, as_limits, date_order
from exgen.model.deadlines import instant, zone_of
from exgen.model.manifest import Manifest
from exgen.model.students import Student
from exgen.people.columns import Identity
from exgen.people.directory import AmbiguousError, Directory
from exgen.phrases import some

_DEADLINE = ("deadline", "new deadline", "extension", "extended to", "due", "due date", "until")


class Extensions(NamedTuple):
    deadlines: dict[str, datetime]  # those in force, by student id
    stored: list[StoredExtension] | None  # None if there is nothing new to keep

    def files(self) -> Iterator[tuple[str, bytes]]:
        if self.stored is not None:
            yield extensions_file(self.stored)


def kept_extensions(folder: Path, manifest: Manifest) -> dict[str, datetime]:
    """Those that grading into this folder has been given, by student id."""
    return _in_force(read_extensions(folder), manifest)


def extend(
    folder: Path, manifest: Manifest, students: Sequence[Student], path: Path | None, warn: Warn
) -> Extensions:
    """The kept extensions, with those in the table at `path`. An empty deadline withdraws one."""
    stored, deadline = read_extensions(folder), manifest.settings.deadline
    if deadline is None:
        if path:
            raise ExgenError(
                f"{path}: the assignment has no deadline to extend. Add a line such as "
                "deadline = 2027-03-12T17:00:00 to it, and build again."
            )
        return Extensions({}, None)
    given = _read(path, manifest, students, warn) if path else {}
    ids = {student.id for student in given}
    stored = [
        one
        for one in stored
        if not (one.student in ids and same_assignment(one.assignment, manifest))
    ]
    stored += (StoredExtension(manifest.identity, *s[:3], due) for s, due in given.items() if due)
    deadlines, zone = _in_force(stored, manifest), zone_of(manifest.settings)
    if deadlines:
        shown = [f"{student} to {due:%Y-%m-%d %H:%M}" for student, due in deadlines.items()]
        warn(f"Extensions ({len(shown)}): {some(shown)}.")
    if early := [s for s, due in deadlines.items() if instant(due, zone) < instant(deadline, zone)]:
        warn(f"These extensions end before the deadline, which holds instead: {some(early)}.")
    return Extensions(deadlines, stored if path else None)


def _in_force(stored: Sequence[StoredExtension], manifest: Manifest) -> dict[str, datetime]:
    roster = {student.id: student for student in manifest.students}
    return {
        one.student: one.deadline
        for one in stored
        for who in [Student(one.student, one.name, one.email)]
        if same_assignment(one.assignment, manifest)
        and same_person(who, roster.get(who.id, who), manifest)
    }


def _is_header(cells: Sequence[str]) -> bool:
    return Identity(cells).present and find_column(cells, *_DEADLINE) is not None


def _read(
    path: Path, manifest: Manifest, students: Sequence[Student], warn: Warn
) -> dict[Student, datetime | None]:
    tables = list(read_tables([path], _is_header, warn))
    if not tables:
        raise ExgenError(f"{path}: it needs a header with the columns student and deadline.")
    given: dict[Student, datetime | None] = {}
    for table in tables:
        identity, column = Identity.of(table), find_column(table.header, *_DEADLINE)
        order = date_order(row.at(column) for row in table.rows)
        people = list(map(identity.student, table.rows))
        directory = Directory(students, {who.id for who in people}, warn)
        for row, who in zip(table.rows, people, strict=True):
            place = table.place(row)
            due = _deadline(Stamp(row.at(column), order), place) if row.at(column) else None
            try:
                student = directory.find(who)
            except AmbiguousError as error:
                raise ExgenError(f"{place}: {error}. Correct the row.") from None
            if student is None and (manifest.students or not who.id):
                raise ExgenError(
                    f"{place}: no student has the id or email '{who.id or who.email:.60}'. "
                    "Correct it, or remove the row."
                )
            # Without a roster, a student is not known until their work comes.
            if given.setdefault(student := student or who, due) != due:
                raise ExgenError(f"{place}: an earlier row gives {student.id} another deadline.")
    return given


def _deadline(stamp: Stamp, place: str) -> datetime:
    readings = as_limits(stamp)
    if len(readings) != 1:
        fault = "could have the day or the month first" if readings else "is not a date"
        raise ExgenError(f"{place}: '{stamp.text:.40}' {fault}. Write it as in 2027-03-15 17:00.")
    return readings.pop()
