"""Canvas's Student Analysis file: a row an attempt, and two columns a question that was drawn."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.tables import Table, as_written, find_column
from exgen.grading.submissions.lms import Pools, Question, Response, by_label, read_mark
from exgen.grading.submissions.stamps import Stamp, date_order
from exgen.grading.submissions.submission import Submission
from exgen.people.columns import Identity

_QUESTION = re.compile(r"\d+:\s")
_NAMED_BLANK = re.compile(r"\[answer_([a-z])\]")
_BETWEEN_BLANKS = re.compile(r"(?<!\\),")
_ROUNDING = Fraction(1, 200)  # of a point, for each question


def is_header(cells: Sequence[str]) -> bool:
    return bool(_question_columns(cells))


def recognises(table: Table) -> bool:
    return is_header(table.header)


def read_report(table: Table, pools: Pools, warn: Warn) -> Iterator[Submission]:
    header = table.header
    columns = _question_columns(header)
    identity = Identity(header[: columns[0]])
    if not identity.present:
        raise ExgenError(
            f"{table.source}: no column is headed id or sis_id. Download the report again with "
            "Canvas set to English; that of an anonymous survey cannot be marked."
        )
    pools.check(table.source, [header[at] for at in columns], warn)
    asked = {at: question for at in columns if (question := pools.question(header[at]))}
    worth = {at: read_mark(header[at + 1]) or Fraction(0) for at in asked}
    submitted = find_column(header[: columns[0]], "submitted")
    order = date_order(row.at(submitted) for row in table.rows)
    for row in table.rows:
        if identity.is_canvas_extra(row):
            warn(f"{table.place(row)}: Canvas's test student is not marked.")
            continue
        # A question left blank still has its 0 points; one that was not drawn has nothing.
        drawn = [at for at in asked if row.cells[at] or row.cells[at + 1]]
        responses = [
            _response(asked[at], header[at], as_written(row.cells[at], pools.decimal_mark))
            for at in drawn
        ]
        answers, codes, doubts = pools.sort(responses)
        earned = [read_mark(row.cells[at + 1]) for at in drawn]
        out_of = sum(worth[at] for at in drawn)
        comparable = out_of and None not in earned and "" not in doubts
        yield Submission(
            table.place(row),
            identity.student(row),
            answers,
            stamp=Stamp(row.at(submitted), order),
            state="finished",
            canvas_id=identity.canvas_id(row),
            variants=codes,
            doubts=doubts,
            lms_share=sum(filter(None, earned), Fraction(0)) / out_of if comparable else None,
            lms_rounding=_ROUNDING * len(drawn) / (out_of or 1),
        )


def _question_columns(header: Sequence[str]) -> list[int]:
    """A question's id and text head its responses, and its points head the points earned."""
    return [
        at
        for at, text in enumerate(header[:-1])
        if _QUESTION.match(text) and read_mark(header[at + 1]) is not None
    ]


def _response(question: Question, text: str, cell: str) -> Response:
    # Where the heading still names the blanks, it says which parts had one.
    named = _NAMED_BLANK.findall(text)
    laid_out = question._replace(labels=tuple(p for p in question.labels if p[-1] in named))
    # A question with one part is a native one, whose commas separate ticks or mark decimals.
    pieces = _BETWEEN_BLANKS.split(cell) if len(question.labels) > 1 else [cell]
    blanks = [piece.replace("\\,", ",") for piece in pieces]
    return Response(
        question, cell, by_label(laid_out if named else question, blanks) if cell else {}
    )
