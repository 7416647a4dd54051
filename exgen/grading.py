"""`grade`: from a build and files of answers to marks."""

from collections import Counter
from os import PathLike
from pathlib import Path

from exgen.errors import ExgenError, unknown
from exgen.manifest import read_manifest
from exgen.output import writing
from exgen.results import tables
from exgen.results.attempts import NO_COLUMN, Attempt, Examiner
from exgen.results.matching import match
from exgen.results.model import Grades
from exgen.submissions.reading import read_submissions

PathName = str | PathLike[str]

ATTEMPTS = ("best", "first", "last")


def grade(
    build: PathName,
    *responses: PathName,
    out: PathName | None = None,
    attempt: Attempt = "best",
) -> Grades:
    """Mark the answers in some files, folders or zips against the manifest in `build`."""
    if attempt not in ATTEMPTS:
        raise ExgenError(unknown("choice of attempt", attempt, ATTEMPTS))
    notes: list[str] = []
    manifest = read_manifest(Path(build))
    submissions = read_submissions(list(map(Path, responses)), manifest, notes.append)
    found, unmatched = match(manifest, submissions, notes.append)
    answered = {part for submission in submissions for part in submission.answers}
    examiner = Examiner(manifest, answered, attempt, notes.append)
    students = [examiner.result(student, sent) for student, sent in found.items()]
    folder = Path(build, "graded") if out is None else Path(out)
    grades = Grades(manifest, students, unmatched, notes, folder)
    _note_doubts(grades)

    with writing(folder, notes.append) as output:
        output.add("grades", tables.files(grades))
        grades.files = output.commit(outdated=["grades"])
    grades.notes = list(dict.fromkeys(notes))
    return grades


def _note_doubts(grades: Grades) -> None:
    for row in grades.unmatched:
        who = row.who.id or row.who.email or row.who.name or "this row"
        grades.notes.append(f"{row.place}: {who} is not marked: {row.reason}.")
    for result in grades.students:
        if result.in_doubt:
            grades.notes.append(f"{result.student.id} needs review: {result.doubt}.")
    missing = Counter(p.label for r in grades.students for p in r.parts if p.doubt == NO_COLUMN)
    for part, count in missing.items():
        grades.notes.append(f"There is no answer column for {part} (students affected: {count}).")
