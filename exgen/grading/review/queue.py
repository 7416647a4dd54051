"""The review stage: applying what a person has decided, and listing what still needs one."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.grading.doubts import worded
from exgen.grading.grades import Marked
from exgen.grading.review import records
from exgen.grading.review.edits import Edits
from exgen.grading.review.history import History
from exgen.grading.review.judge import Judge
from exgen.grading.review.review_file import FILE_NAME, ReviewFile, one_line, rows_bytes
from exgen.grading.review.row_matcher import RowMatcher
from exgen.grading.review.store import Decision, as_stored, read_store
from exgen.grading.review.subjects import Subjects, Unapplied
from exgen.phrases import some

_MOST_ERRORS = 10


class Reviewed(NamedTuple):
    marked: Marked  # with the instructor's readings, points and comments
    decisions: list[Decision]  # those made, and those still to be made
    edits: list[records.Edit]
    source: ReviewFile
    caught_up: bool  # the file was an older copy


def decision_files(
    decisions: Sequence[Decision], edits: list[records.Edit]
) -> list[tuple[str, bytes]]:
    """The store goes first: an older one would bring a withdrawn decision back."""
    return [
        records.decisions_file(as_stored(decisions), edits),
        (records.JOURNAL, b""),
        (FILE_NAME, rows_bytes(decisions, len(edits))),
    ]


def gathered(
    marked: Marked, source: ReviewFile, judge: Judge, warn: Warn
) -> tuple[list[Decision], RowMatcher, Edits]:
    """The decisions in the file and in the store beside it."""
    stored, edits = read_store(source.path.parent)
    own: dict[str, list[Decision]] = {}
    for decision in stored:
        own.setdefault(decision.student, []).append(decision)
    seen = [judge.papers.as_decided(r, own.get(r.student.id, ())) for r in marked.students]
    log = Edits(edits)
    rows = RowMatcher(marked._replace(students=seen), stored, judge.subjects, log)
    return rows.gather(source.rows(warn), warn), rows, log


def review(marked: Marked, folder: Path, history: History, warn: Warn) -> Reviewed:
    source, subjects = ReviewFile(folder), Subjects(marked.manifest, history)
    judge = Judge(marked, subjects)
    made, rows, edits = gathered(marked, source, judge, warn)
    by_student: dict[str, list[Decision]] = {}
    for decision in made:
        clear = decision.check or rows.student(decision.student, decision.name)
        by_student.setdefault(decision.student if clear else "", []).append(decision)

    students = [judge.decided(r, by_student.pop(r.student.id, [])) for r in marked.students]
    for decisions in by_student.values():
        for decision in decisions:
            judge.keep(decision, Unapplied.NOBODY)
    if judge.errors:
        errors = [f"{error.place or source.path}: {error.cause}" for error in judge.errors]
        more = ["There are more."] * (len(judge.errors) > _MOST_ERRORS)
        closing = "Correct the file and run again; nothing has been changed."
        raise ExgenError("\n".join([*errors[:_MOST_ERRORS], *more, closing]))
    for why, places in judge.unapplied.items():
        warn(f"Kept in {FILE_NAME} but not applied, as {why.value}: {some(places)}.")
    for cause, places in judge.undone.items():
        warn(f"Back in review, as {cause}: {some(places)}.")
    decisions = [*judge.listed, *_unmatched(marked, rows)]
    return Reviewed(marked._replace(students=students), decisions, edits.listed, source, edits.used)


def _unmatched(marked: Marked, rows: RowMatcher) -> Iterator[Decision]:
    for place, who, answers, doubts in marked.unmatched:
        typed = who.id or who.email
        # Points typed in this row must not go to somebody whom the id merely resembles.
        student = "" if rows.student(typed) else typed
        name = " ".join(text for text in who[:3] if text and text != student)
        why = f"not marked: {worded(doubts)}. Correct {place}"
        yield Decision(one_line(student), one_line(name), "", one_line(answers), one_line(why))
