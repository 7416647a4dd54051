"""Moodle's Responses report: a row an attempt, and a question's blanks in one cell."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Literal

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.spreadsheet import as_typed, read_points
from exgen.files.tables import Row, Table, find_column, heading
from exgen.grading.submissions.lms import AskedQuestion, Pools, Response, by_label
from exgen.grading.submissions.stamps import Stamp, date_order
from exgen.grading.submissions.submission import Submission
from exgen.people.columns import Identity

# Headings follow the site's language. Position alone would not tell a student's response from
# the column of right answers.
_RESPONSE = re.compile(
    r"(?:response|antwort|reponse|respuesta|resposta|risposta|antwoord|svar|vastaus)(\d\w*)"
)
_GRADE = re.compile(r"[^\W\d]+ ?/ ?(\d{1,9}(?:[.,](\d{1,9}))?)")
_FIRST_BLANK = re.compile(r"([^\W\d]{1,12})\s*1\s*:")
_OUT_OF = re.compile(r"\D+/ ?\d+[.,]\d+")
_FIRST_QUESTION = re.compile(r"\D+ 1")
_NOTHING = ("", "-")
_IN_ENGLISH = "download it again with Moodle set to English (in your user menu, under Language)"


def is_header(cells: Sequence[str]) -> bool:
    if find_column(cells, "right answer 1") is not None:
        return True
    return bool(_response_columns(cells)) or _has_the_layout(cells)


def recognises(table: Table) -> bool:
    """A table of an instructor's own may have a column headed Response 1 too."""
    header, columns = table.header, _response_columns(table.header)
    if not columns and find_column(header, "right answer 1") is None:
        cells = (cell for row in table.rows for cell in row.cells)
        return _has_the_layout(header) and any(map(_FIRST_BLANK.match, cells))
    cells = (row.cells[at] for row in table.rows for at in columns)
    return any(map(_GRADE.fullmatch, header)) or any(map(_FIRST_BLANK.match, cells))


def read_report(table: Table, pools: Pools, warn: Warn) -> Iterator[Submission]:
    report = _ReportLayout(table)
    texts = dict.fromkeys(row.cells[text] for row in table.rows for text, _ in report.pairs)
    pools.check(table.source, [text for text in texts if text not in _NOTHING], warn)
    if unread := report.unread_time(table.rows):
        warn(
            f"{table.source}: times such as '{unread:.40}' cannot be read, so they do not show "
            f"which attempt was first or last. For that, {_IN_ENGLISH}."
        )
    for row in table.rows:
        place, who, state = table.place(row), report.identity.student(row), report.state(row)
        if state != "finished":
            yield Submission(place, who, {}, state=state)
            continue
        responses = [
            Response(question, row.cells[at], _blanks(question, row.cells[at]))
            for text, at in report.pairs
            if (question := pools.question(row.cells[text]))
        ]
        answers, codes, doubts = pools.sort(responses)
        # The report has one mark for the whole quiz, other questions included.
        comparable = len(responses) == len(report.pairs) and "" not in doubts
        yield Submission(
            place,
            who,
            answers,
            stamp=report.stamp(row),
            state=state,
            variants=codes,
            doubts=doubts,
            lms_share=report.share(row) if comparable else None,
            lms_rounding=report.rounding,
        )


class _ReportLayout:
    """Where things are in one report."""

    def __init__(self, table: Table) -> None:
        header = table.header
        self.pairs = _pairs(table)
        self.identity = Identity.of(table)
        if not self.identity.present:
            raise ExgenError(
                f"{table.source}: no column gives an ID number, username or email address. If its "
                f"headings are in another language, {_IN_ENGLISH}. Otherwise ask Moodle's "
                "administrator to show one of them in reports, under 'Show user identity'."
            )
        self._grade: int | None = None
        self._out_of = self.rounding = Fraction(0)
        for at, text in enumerate(header):
            if (found := _GRADE.fullmatch(text)) and (out_of := read_points(found[1])):
                self._grade, self._out_of = at, out_of
                # Half of the last place shown, and a little for the five places Moodle keeps.
                self.rounding = Fraction(51, 100 * 10 ** len(found[2] or "")) / out_of
        self._status = find_column(header, "status", "state")
        self._completed = find_column(header, "completed")
        if self._completed is None and self._grade is not None and self._grade > 2:
            self._completed = self._grade - 2
        self._order = date_order(row.at(self._completed) for row in table.rows)

    def state(self, row: Row) -> Literal["finished", "unfinished", "absent"]:
        status = heading(row.at(self._status))
        if status in ("finished", "submitted") or row.at(self._grade) not in _NOTHING:
            return "finished"
        cells = (row.cells[at] for pair in self.pairs for at in pair)
        if not status and all(cell in _NOTHING for cell in cells):
            return "absent"
        # Without a grade column, only the time says that an attempt has ended.
        ended = self._grade is None and row.at(self._completed) not in _NOTHING
        return "finished" if ended and status != "inprogress" else "unfinished"

    def stamp(self, row: Row) -> Stamp:
        return Stamp(row.at(self._completed), self._order)

    def unread_time(self, rows: Sequence[Row]) -> str:
        """One that cannot be read, of a student with several attempts."""
        finished = [row for row in rows if self.state(row) == "finished"]
        attempts = Counter(map(self.identity.student, finished))
        stamps = (self.stamp(row) for row in finished if attempts[self.identity.student(row)] > 1)
        return next((stamp.text for stamp in stamps if not stamp.sort_key()), "")

    def share(self, row: Row) -> Fraction | None:
        mark = read_points(row.at(self._grade))
        return None if mark is None else mark / self._out_of


def _has_the_layout(header: Sequence[str]) -> bool:
    """In any language, the questions follow a heading like Grade/10.00."""
    return any(
        _OUT_OF.fullmatch(text) and _FIRST_QUESTION.fullmatch(after)
        for text, after in pairwise(header)
    )


def _response_columns(header: Sequence[str]) -> list[int]:
    return [at for at, text in enumerate(header) if _RESPONSE.fullmatch(heading(text))]


def _pairs(table: Table) -> list[tuple[int, int]]:
    """The column of each question's text, and that of its response."""
    numbers = [re.sub(r"^\D*", "", heading(text)) for text in table.header]
    responses, pairs = _response_columns(table.header), []
    for at in responses:
        beside = at - 1 if at and numbers[at - 1] == numbers[at] else None
        named = find_column(table.header, f"question {numbers[at]}")
        if (text := beside if named is None else named) is not None:
            pairs.append((text, at))
    if not responses and find_column(table.header, "question 1", "right answer 1") is None:
        raise ExgenError(
            f"{table.source}: this looks like a Moodle report, but its headings are in a language "
            f"that exgen does not know. In Results > Responses, {_IN_ENGLISH}."
        )
    if not pairs or len(pairs) < len(responses):
        box = "question text" if responses else "response"
        raise ExgenError(
            f"{table.source}: this Moodle report leaves out the {box}, so it cannot be marked. In "
            f"Results > Responses, tick '{box}' under Display options, press Show report, and "
            "download it again."
        )
    return pairs


def _blanks(question: AskedQuestion, cell: str) -> dict[str, str] | None:
    """Split `part 1: 0.5; part 2: ; part 3: B. Yes`, unless a student typed such a label too."""
    if cell in _NOTHING:
        return {}
    if question.is_essay:
        return by_label(question, [as_typed(cell)])
    first = _FIRST_BLANK.match(cell)
    if not first:
        return None
    pieces = re.split(rf";\s*{first[1]}\s*(\d+)\s*:", cell[first.end() :])
    in_turn = all(number == str(turn) for turn, number in enumerate(pieces[1::2], start=2))
    return by_label(question, pieces[::2]) if in_turn else None
