"""A Moodle Assignment: zips of feedback files, which carry sheets too, and its worksheet."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.sources import read_files
from exgen.files.spreadsheet import csv_bytes
from exgen.files.tables import Row, find_column
from exgen.grading.reports.gradebook import scored
from exgen.grading.reports.gradebook_download import OVERWRITE, WorksheetExport
from exgen.model.students import Student
from exgen.packing.parcels import LeftOut, Packing, Parcel, zip_of
from exgen.people.directory import AmbiguousError, Directory
from exgen.people.sameness import names_clash, same_email
from exgen.people.worksheet import participant, worksheets_in
from exgen.phrases import some

_GRADES = "moodle-grades.csv"
_GROUP_HEADINGS = ("group", "groupe", "Gruppe", "grupo", "gruppo", "groep", "grupa", "grupp")


class MoodleAssignment:
    """`students` are the whole class, so that one who is held back is not taken for another."""

    def __init__(
        self, worksheet: Path, students: Sequence[Student], left_out: LeftOut, warn: Warn
    ) -> None:
        found = [sheet for file in read_files([worksheet]) for sheet in worksheets_in(file, warn)]
        if len(found) != 1:
            raise ExgenError(
                f"{worksheet}: this is not one grading worksheet. In the Assignment's settings, "
                "tick “Offline grading worksheet”; then download it from the submissions page."
            )
        self._worksheet, self._export = found[0], WorksheetExport(found[0])
        self._left_out, self._warn = left_out, warn
        table = self._export.table
        if find_column(table.header, *_GROUP_HEADINGS) is not None:
            raise ExgenError(
                f"{table.source}: this Assignment has group submission, where Moodle would give "
                "one student's files to a group. Use one that students submit to alone."
            )
        self._rows = self._matched(students)

    def sheets(self, parcels: Sequence[Parcel]) -> Packing:
        return self._zip("moodle-sheets.zip", self._addressed(parcels))

    def feedback(self, parcels: Sequence[Parcel], handed_out: bool) -> Packing:
        """`handed_out` says that sheets were packed, whose upload dates every grade."""
        export, addressed = self._export, self._addressed(parcels)
        at, lists = export.find(""), dict[str, list[str]]()
        most = self._worksheet.maximum or 0
        (header,) = export.top(at, export.table.header[at], "")
        lines = [
            scored(export, row, at, parcel.share * most, parcel.student, lists)
            for row, parcel in addressed
            if parcel.share is not None
        ]
        notes = [f"{what} ({len(names)}): {some(names)}." for what, names in lists.items()]
        notes += export.advice()
        if handed_out and all(row.cells[self._worksheet.graded] == "-" for row, _ in addressed):
            notes.append(
                "The worksheet seems older than the upload of the sheets, so Moodle will skip its "
                f"rows. Download it afresh and pack again. {OVERWRITE}"
            )
        for note in notes:
            self._warn(f"{_GRADES}: {note}")
        files, reached = self._zip("moodle-feedback.zip", addressed)
        return Packing([(_GRADES, csv_bytes(header, lines)), *files], reached)

    def _zip(self, name: str, addressed: Sequence[tuple[Row, Parcel]]) -> Packing:
        """Moodle reads only the number, but skips a folder with an underscore before it."""
        members = (
            (
                f"{own.stem.replace('_', '-')}_{participant(row)}_assignsubmission_file/{file}",
                own,
                file,
            )
            for row, own in addressed
            for file in own.files
        )
        return Packing([(name, zip_of(members))], [parcel.student for _, parcel in addressed])

    def _addressed(self, parcels: Sequence[Parcel]) -> list[tuple[Row, Parcel]]:
        addressed = []
        for parcel in parcels:
            if row := self._rows.get(parcel.student):
                addressed.append((row, parcel))
            else:
                self._left_out.add("no row of the worksheet is clearly theirs", parcel.student.id)
        return addressed

    def _matched(self, students: Sequence[Student]) -> dict[Student, Row]:
        """One row to one student, or neither is used."""
        table = self._export.table
        people = list(map(self._export.identity.student, table.rows))
        if not any(who.id or who.email for who in people):
            raise ExgenError(
                f"{table.source}: it has no email address or ID number, and a name is not enough. "
                "Turn off anonymous submissions, or have the site show you one of the two."
            )
        directory = Directory(students, {who.id for who in people}, self._warn)
        found = []
        for row, who in zip(table.rows, people, strict=True):
            shown = who.email or who.id or who.name
            try:
                if student := _certain(directory, who):
                    found.append((student, row))
                else:
                    self._left_out.add("they are in the worksheet, but not in this class", shown)
            except AmbiguousError as error:
                self._left_out.add("it is unclear whose row it is", f"{shown}: {error}")
        fitted = Counter(student for student, _ in found)
        numbers = Counter(map(participant, table.rows))
        return {s: row for s, row in found if fitted[s] == numbers[participant(row)] == 1}


def _certain(directory: Directory, who: Student) -> Student | None:
    """An id or an email finds the student. A name can only cast doubt."""
    student = directory.find(who)
    if student and (other := directory.other_named(who.name, student)):
        raise AmbiguousError(f"the email is that of {student.id}, but the name is {other.id}'s")
    if student and not same_email(who, student) and names_clash(who.name, student.name):
        raise AmbiguousError(f"the id is that of {student.id}, but the name is not")
    return student
