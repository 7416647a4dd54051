"""Decisions that were made elsewhere: in a table of points, or in a copy of the folder."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.spreadsheet import points_text, read_points
from exgen.files.tables import Row, Table, read_tables
from exgen.grading.grades import PartResult, total
from exgen.grading.review.edits import Edits
from exgen.grading.review.queue import gathered
from exgen.grading.review.review_file import FILE_NAME, ReviewFile
from exgen.grading.review.store import Decision, disputed, joined
from exgen.grading.review.subjects import of_answer
from exgen.grading.submissions.responses import part_label
from exgen.people.columns import Identity
from exgen.people.directory import AmbiguousError, Directory
from exgen.phrases import some
from exgen.reviewing.desk import Desk, Place

# `2`, `Problem 2`, and Gradescope's `2: Title (4.0 pts)` and `2.1: Title (2.0 pts)`.
_QUESTION = re.compile(
    r"(?:(?:q|question|problem)\s*)?0*(\d{1,3})(?:\.(\d\d?))?\s*(?:[:(]|$)", re.I
)
_WORTH = re.compile(r"\((\d{1,9}(?:[.,]\d{1,9})?) ?(?:pts?|points?)\)$", re.IGNORECASE)


class _PointsColumn(NamedTuple):
    at: int
    label: str  # of a part, or the number of a problem
    worth: Fraction | None


class _Intake:
    """A decision fills a gap, or agrees, or becomes a disagreement. It never replaces one."""

    def __init__(self, desk: Desk, changes: dict[Place, Decision], source: str) -> None:
        self._desk, self._changes, self._source = desk, changes, source
        self._edits = Edits(desk.edits)
        self._counts = Counter[str]()

    def offer(self, place: Place, theirs: Decision, contested: bool = False) -> None:
        """With `contested`, it differs from a mark that nobody doubted."""
        ours = self._desk.decision(place)
        known = self._edits.passed_over(replace(theirs, check=ours.check))
        comment = ours.comment if self._edits.had_comment(theirs) else theirs.comment
        new = replace(ours, comment=joined(ours.comment, comment), place=theirs.place)
        new = replace(new, others=theirs.notes | ours.others)
        if not any(theirs.verdict) or known or _meaning(theirs) == _meaning(ours):
            self._counts["known already"] += 1
        elif contested or any(ours.verdict) or ours.rival:
            if ours.rival and ours.rival.verdict != theirs.verdict:
                self._counts["left out until an earlier disagreement is settled"] += 1
            else:
                new = disputed(new, theirs, self._source)
                self._counts["disagreements, which await review"] += 1
        else:
            given = {f: getattr(theirs, f) for f in ("points", "reading", "max_points", "shown")}
            new = replace(new, **given)
            self._counts["taken"] += 1
        if replace(new, place=ours.place) != ours:
            self._changes[place] = new

    def summary(self) -> str:
        counts = "; ".join(f"{what}: {count}" for what, count in self._counts.items())
        return f"Decisions from {self._source} ({counts or 'none'})."


def merge_copy(desk: Desk, copy: Path, warn: Warn) -> None:
    """`copy` is a graded folder, or the build that holds one."""
    folder = next((f for f in (copy / desk.folder.name, copy) if (f / FILE_NAME).is_file()), None)
    if folder is None:
        raise ExgenError(f"{copy}: it has no {FILE_NAME}. Give the copy's graded folder.")
    with desk.changing() as changes:
        intake, strays = _Intake(desk, changes, str(copy)), []
        positions = {result.student.id: at for at, result in enumerate(desk.results)}
        for theirs in gathered(desk.marked, ReviewFile(folder), desk.judge, warn)[0]:
            at = positions.get(theirs.student)
            place = None if at is None else Place(at, theirs.part)
            if place and _is_about(desk, place, theirs):
                intake.offer(place, theirs)
            else:
                strays.append(f"{theirs.student} {theirs.part}".strip())
    warn(intake.summary())
    if strays:
        warn(f"Not merged, as they are about other answers than yours: {some(strays)}.")


def _is_about(desk: Desk, place: Place, theirs: Decision) -> bool:
    return (
        place in desk.places(*place)
        and of_answer(theirs) == of_answer(desk.decision(place))
        and not desk.judge.subjects.foreign(theirs, desk.results[place.student].student)
    )


def take_points(desk: Desk, path: Path, warn: Warn) -> None:
    with desk.changing() as changes:
        labels = desk.manifest.labels()

        def is_header(cells: Sequence[str]) -> bool:
            return Identity(cells).present and any(_label(cell, labels) for cell in cells)

        tables = list(read_tables([path], is_header, warn))
        if not tables:
            raise ExgenError(
                f"{path}: no points were found. It needs a column headed student or email, and "
                "one for each part or problem, headed like 1a, 2 or '2: Title (4.0 pts)'."
            )
        intake, given = _Intake(desk, changes, path.name), set[Place]()
        for table in tables:
            columns = list(_columns(table, labels))
            warn(f"{table.source}: points for {', '.join(column.label for column in columns)}.")
            for student, row in _rows(desk, table, columns, warn):
                for column in (column for column in columns if row.at(column.at)):
                    places = desk.places(student, column.label)
                    if given.intersection(places):
                        raise ExgenError(
                            f"{table.place(row)}: this student's points for {column.label} are "
                            "given twice. Remove one row or column."
                        )
                    given.update(places)
                    _offer_points(desk, intake, places, table.place(row), row, column)
    warn(intake.summary())


def _offer_points(
    desk: Desk, intake: _Intake, places: list[Place], where: str, row: Row, column: _PointsColumn
) -> None:
    parts = [part for place in places if (part := desk.part(place))]
    worth, typed = total(part.max_points for part in parts), row.at(column.at)
    most, points = points_text(worth, 2), read_points(typed)
    if not parts:
        raise ExgenError(f"{where}: this student has no {column.label}. Empty that cell.")
    # Another system may number its questions differently, and only their worth shows it.
    if column.worth is not None and points_text(column.worth, 2) != most:
        raise ExgenError(
            f"{where}: the column for {column.label} is out of {points_text(column.worth)}, but "
            f"{column.label} is worth {most}. Head it with the problem or part that it is for, or "
            "change the assignment's points."
        )
    if points is None or not 0 <= points <= max(worth, Fraction(most)):
        raise ExgenError(
            f"{where}: the points for {column.label} are '{typed:.20}'. Give a number from 0 to "
            f"{most}, or empty the cell."
        )
    same = points_text(total(part.points for part in parts), 2) == points_text(points, 2)
    if same and not any(part.awaits_review for part in parts):
        return
    for place, part in zip(places, parts, strict=True):
        shared = with_points(desk.decision(place), points_text(points), worth)
        intake.offer(place, replace(shared, reading="", place=where), _is_marked(part))


def with_points(decision: Decision, points: str, worth: Fraction) -> Decision:
    """Each part of a problem takes the problem's share, so their sum is exact."""
    return replace(decision, points=points, max_points=points_text(worth))


def _is_marked(part: PartResult) -> bool:
    return bool(part.response and part.max_points) and not part.awaits_review


def _label(heading: str, labels: Sequence[str]) -> str | None:
    if found := _QUESTION.match(heading):
        return found[1] + (ascii_lowercase[int(found[2]) - 1 :][:1] or "?" if found[2] else "")
    return part_label(heading, labels)


def _columns(table: Table, labels: Sequence[str]) -> Iterator[_PointsColumn]:
    for at, heading in enumerate(table.header):
        if label := _label(heading, labels):
            if label not in labels and f"{label}a" not in labels:
                raise ExgenError(
                    f"{table.source}: '{heading:.60}' is no part or problem of this assignment, "
                    f"which has {labels[0]} to {labels[-1]}. Rename the column, or remove it."
                )
            worth = _WORTH.search(heading)
            yield _PointsColumn(at, label, read_points(worth[1]) if worth else None)


def _rows(
    desk: Desk, table: Table, columns: Sequence[_PointsColumn], warn: Warn
) -> Iterator[tuple[int, Row]]:
    identity = Identity.of(table)
    positions = {result.student: at for at, result in enumerate(desk.results)}
    directory = Directory(positions, {identity.student(row).id for row in table.rows}, warn)
    left_out: dict[str, list[str]] = {}
    for row in table.rows:
        if not any(row.at(column.at) for column in columns):
            continue
        who = identity.student(row)
        try:
            student, why = directory.find(who), "no student has this id or email"
        except AmbiguousError as error:
            student, why = None, str(error)
        if student and desk.opened(positions[student]).parts:
            yield positions[student], row
        else:
            why = "their sheet is not known, so give them a total" if student else why
            left_out.setdefault(why, []).append(who.id or who.email or table.place(row))
    for why, people in left_out.items():
        warn(f"{table.source}: left out, as {why} ({len(people)}): {some(people)}.")


def _meaning(decision: Decision) -> tuple[object, str]:
    """`1` and `1.0` agree, as do `a c` and `C,A`."""
    points, most = read_points(decision.points), read_points(decision.max_points)
    words = sorted(re.findall(r"\d+|\w", decision.points.lower()))
    return (words if points is None else round(points / (most or 1), 3)), decision.reading
