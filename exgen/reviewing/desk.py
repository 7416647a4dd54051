"""A marked class in memory, whose decisions can be changed one student at a time."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.files.output import Output, writing
from exgen.files.spreadsheet import points_text
from exgen.grading.grades import Grades, PartResult, StudentResult
from exgen.grading.handback import is_current
from exgen.grading.marking.mark_book import MarkBook
from exgen.grading.request import Request, read_request
from exgen.grading.review import records
from exgen.grading.review.edits import edit_of
from exgen.grading.review.history import History
from exgen.grading.review.judge import Judge
from exgen.grading.review.missing import refuse_missing
from exgen.grading.review.queue import decision_files, review
from exgen.grading.review.review_file import FILE_NAME
from exgen.grading.review.store import Decision, as_stored
from exgen.grading.review.subjects import Subjects, of_answer
from exgen.grading.run import default_folder, grade, manifest_in, marked_class, read_build
from exgen.phrases import some

WHOLE = ""  # the label of a whole submission
Stamps = list[tuple[int, int, int] | None]


class Place(NamedTuple):
    student: int  # their position in the class
    label: str


class Desk:
    """Callers hold `lock`, and `refresh` before they look. Files may change at any time."""

    def __init__(self, manifest: Path, folder: Path) -> None:
        self.lock = RLock()
        self.path, self.folder = manifest, folder
        self.notes: list[str] = []
        self._marked_at: Stamps = []
        self._decided_at: Stamps = []
        self.file_is_behind = False

    def refresh(self) -> None:
        """Take in what another program has saved."""
        if (self._marked_at, self._decided_at) != (self._marking(), self._deciding()):
            with self._held():
                pass

    def opened(self, student: int) -> StudentResult:
        """Their marks; for somebody who sent nothing, a sheet that awaits its points."""
        return self.judge.papers.opened(self.results[student])

    def part(self, place: Place) -> PartResult | None:
        return next((p for p in self.opened(place.student).parts if p.label == place.label), None)

    def places(self, student: int, label: str) -> list[Place]:
        """Those that a label covers: a part, the whole submission, or a problem such as `2`."""
        if label == WHOLE:
            return [Place(student, WHOLE)]
        parts = self.opened(student).parts
        return [Place(student, p.label) for p in parts if label in (p.label, str(p.number))]

    def decision(self, place: Place) -> Decision:
        """The one in force there, which may be empty."""
        part = self.part(place) if place.label else None
        result = self.opened(place.student) if part else self.results[place.student]
        now = self.judge.subjects.now(result, place.label)
        for row in self.rows[place.student]:
            ours = of_answer(row) == of_answer(now)
            if ours and not self.judge.subjects.foreign(row, result.student):
                return row
        worth = points_text((part or result).max_points)
        return replace(now, max_points=worth, shown=(part and self.judge.lines(part)) or None)

    @contextmanager
    def changing(self) -> Iterator[dict[Place, Decision]]:
        """What is put in the table is marked and saved, all or nothing."""
        changes: dict[Place, Decision] = {}
        with self._held():
            yield changes
            changes = {p: new for p, new in changes.items() if new != self.decision(p)}
            if not changes:
                return
            edits = [edit_of(self.decision(place)) for place in changes]
            judged = self._judged(changes)
            listed = {row.check: row for _, rows in judged.values() for row in rows}
            saved = as_stored(listed.get(new.check, new) for new in changes.values())
            records.add_to_journal(self.folder, len(self.edits), saved, edits)
            self._decided_at[-1] = self._deciding()[-1]
            self.edits += edits
            self.file_is_behind = True
            for student, (result, rows) in judged.items():
                self.results[student], self.rows[student] = result, rows
                self.waiting[student] = _waiting(result)

    def write_file(self) -> None:
        """Bring `review.csv` up to date. A large one takes time, so the lock is let go for it."""
        with self.lock:
            self.refresh()
            if not self.file_is_behind:
                return
            rows = [row for own in (*self.rows, self._rest) for row in own]
            edits, seen = list(self.edits), list(self._decided_at)
        files = decision_files(rows, edits)
        with self.lock, self._held() as output:
            for name, content in files:
                output.add_record(name, content)
            if seen != self._deciding():
                return
            try:
                output.commit([])
                self._decided_at, self.file_is_behind = self._deciding(), False
            finally:  # the store is written even if a spreadsheet has locked the file
                self._decided_at[1:] = self._deciding()[1:]

    @property
    def arguments(self) -> str:
        """What names this folder on a command line."""
        build = self.path.parent if self.path == manifest_in(self.path.parent) else self.path
        apart = self.folder != default_folder(self.path)
        return shlex.join([str(build), *["--graded", str(self.folder)] * apart])

    @property
    def scores_are_current(self) -> bool:
        return self._was_current and is_current(self.folder)

    def grade(self, responses: Sequence[Path] = ()) -> Grades:
        """As `grade` was last run here, or with other `responses`."""
        asked = self._request(responses)
        grades = grade(
            self.path,
            *asked.responses,
            out=self.folder,
            attempt=asked.attempt,
            mark_anyway=asked.mark_anyway,
            as_built=asked.as_built,
            gradebook=asked.gradebook,
            column=asked.column,
            out_of=asked.out_of,
            pdf=asked.pdf,
        )
        self.file_is_behind = False
        return grades

    def _request(self, responses: Sequence[Path] = ()) -> Request:
        asked = read_request(self.folder)
        if asked and asked.gradebook and not asked.gradebook.exists():
            asked = replace(asked, gradebook=None, column=None, out_of=None)
        if responses:
            return replace(asked or Request(), responses=tuple(responses))
        cure = f"Give the responses: exgen review {self.arguments} RESPONSES..."
        if asked is None and (self.folder / records.RUN).exists():
            raise ExgenError(f"{self.folder}: it does not say which files were graded. {cure}")
        asked = asked or Request()
        if gone := [str(path) for path in asked.responses if not path.exists()]:
            raise ExgenError(f"the answers that were graded are not at {some(gone)}. {cure}")
        return asked

    @contextmanager
    def _held(self) -> Iterator[Output]:
        with writing(self.folder, self.notes.append) as output:
            if (stamps := self._marking()) != self._marked_at:
                self._mark(output)
                self._marked_at, self._decided_at = stamps, []
            if (stamps := self._deciding()) != self._decided_at:
                self._decide(output)
                self._decided_at = [stamps[0], *self._deciding()[1:]]
            yield output

    def _mark(self, output: Output) -> None:
        asked, self.notes = self._request(), []
        self.manifest, edition = read_build(self.path)
        book = MarkBook(output, edition, lambda name: None)
        self.marked, _, self.trial, _ = marked_class(
            self.path, self.manifest, self.folder, book, asked, self.notes.append
        )
        self._history = History(self.folder, self.manifest, edition, None, self.trial)
        refuse_missing(self.marked, self._history, asked.responses)
        self.responses, self._was_current = asked.responses, is_current(self.folder, self.path)
        subjects = Subjects(self.manifest, self._history)
        self.judge = Judge(self.marked, subjects)

    def _decide(self, output: Output) -> None:
        reviewed = review(self.marked, self.folder, self._history, self.notes.append)
        self.results, self.edits = list(reviewed.marked.students), reviewed.edits
        self.waiting = list(map(_waiting, self.results))
        self.rows: list[list[Decision]] = [[] for _ in self.results]
        self._rest: list[Decision] = []
        own = {
            result.student.id: rows for result, rows in zip(self.results, self.rows, strict=True)
        }
        for row in reviewed.decisions:
            (own.get(row.student, self._rest) if row.check else self._rest).append(row)
        if reviewed.caught_up:
            # The journal counts on from these edits.
            output.add_record(*records.decisions_file(as_stored(reviewed.decisions), self.edits))
            output.commit([])
            self.file_is_behind = True

    def _judged(
        self, changes: Mapping[Place, Decision]
    ) -> dict[int, tuple[StudentResult, list[Decision]]]:
        by_student: dict[int, dict[str, Decision]] = {}
        for place, new in changes.items():
            by_student.setdefault(place.student, {})[new.check] = new
        judged = {}
        for student, own in by_student.items():
            rows = [row for row in self.rows[student] if row.check not in own]
            made = [row for row in (*rows, *own.values()) if row.filled]
            judged[student] = self.judge.alone(self.marked.students[student], made)
        return judged

    def _marking(self) -> Stamps:
        return _stamps(self.path, self.folder / records.RUN)

    def _deciding(self) -> Stamps:
        return _stamps(*(self.folder / n for n in (FILE_NAME, records.DECISIONS, records.JOURNAL)))


def _waiting(result: StudentResult) -> set[str]:
    parts = result.parts if result.awarded is None and result.state == "submitted" else []
    return {part.label for part in parts if part.awaits_review} | {*[WHOLE] * result.in_doubt}


def _stamps(*paths: Path) -> Stamps:
    found = (path.stat() if path.exists() else None for path in paths)
    return [stat and (stat.st_mtime_ns, stat.st_size, stat.st_ino) for stat in found]
