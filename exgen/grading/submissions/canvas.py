"""Canvas's Student Analysis file: a row an attempt, and two columns a question that was drawn."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.spreadsheet import read_points
from exgen.files.tables import Table, as_written, find_column
from exgen.grading.submissions.lms import AskedQuestion, Pools, Response, by_label
from exgen.grading.submissions.stamps import Stamp, date_order
from exgen.grading.submissions.submission import Submission
from exgen.people.columns import Identity

_QUESTION = re.compile(r"\d+:\s")
_PROMPT = re.compile(r"(?<![\w\\])\(([a-z])\) ")
_AFTER_SKIPPED = re.compile(r"You do not enter this answer here\.\s*\(([a-z])\) ")
_BETWEEN_BLANKS = re.compile(r"(?<!\\),")
_ROUNDING = Fraction(1, 200)  # of a point, for each question


def is_header(cells: Sequence[str]) -> bool:
    return bool(_question_columns(cells)) or _from_new_quizzes(cells)


def recognises(table: Table) -> bool:
    return is_header(table.header)


def read_report(table: Table, pools: Pools, warn: Warn) -> Iterator[Submission]:
    header = table.header
    if _from_new_quizzes(header):
        raise ExgenError(
            f"{table.source}: this is the report of a New Quiz, which exgen cannot mark, since "
            "Canvas does not document how it writes several blanks. Canvas's own marks stand, and "
            "you can adjust them in SpeedGrader. For exgen's marks next time, import canvas.zip "
            "as a Classic Quiz, or hand out the HTML sheets."
        )
    columns = _question_columns(header)
    identity = Identity(header[: columns[0]])
    if not identity.present:
        raise ExgenError(
            f"{table.source}: no column is headed id or sis_id. Download the report again with "
            "Canvas set to English; that of an anonymous survey cannot be marked."
        )
    pools.check(table.source, [header[at] for at in columns], warn)
    asked = {at: _as_asked(q, header[at]) for at in columns if (q := pools.question(header[at]))}
    worth = {at: read_points(header[at + 1]) or Fraction(0) for at in asked}
    submitted = find_column(header[: columns[0]], "submitted")
    order = date_order(row.at(submitted) for row in table.rows)
    for row in table.rows:
        if identity.is_canvas_extra(row):
            warn(f"{table.place(row)}: Canvas's test student is not marked.")
            continue
        # A question left blank still has its 0 points; one that was not drawn has nothing.
        drawn = [at for at in asked if row.cells[at] or row.cells[at + 1]]
        responses = [
            _response(asked[at], as_written(row.cells[at], pools.decimal_mark)) for at in drawn
        ]
        answers, codes, doubts = pools.sort(responses)
        earned = [read_points(row.cells[at + 1]) for at in drawn]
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


def _from_new_quizzes(header: Sequence[str]) -> bool:
    return all(find_column(header, name) is not None for name in ("ItemID", "ItemType"))


def _question_columns(header: Sequence[str]) -> list[int]:
    """A question's id and text head its responses, and its points head the points earned."""
    return [
        at
        for at, text in enumerate(header[:-1])
        if _QUESTION.match(text) and read_points(header[at + 1]) is not None
    ]


def _as_asked(question: AskedQuestion, text: str) -> AskedQuestion:
    """A quiz exported by 0.1.0 lists no parts, but its wording shows which had a blank.

    Those that carry points now cannot tell, since `drop` may have changed since the import.
    """
    if question.listed:
        return question
    shown = set(_PROMPT.findall(text))
    last = max((part for part in question.labels if part[-1] in shown), default=None)
    skipped = {chr(ord(following) - 1) for following in _AFTER_SKIPPED.findall(text)}
    asked = (p for p in question.labels if p[-1] not in skipped and (last is None or p <= last))
    return question._replace(labels=tuple(asked))


def _response(question: AskedQuestion, cell: str) -> Response:
    if question.is_essay:
        return Response(question, cell, by_label(question, [cell]))
    # A question with one part is a native one, whose commas separate ticks or mark decimals.
    pieces = _BETWEEN_BLANKS.split(cell) if len(question.labels) > 1 else [cell]
    blanks = [piece.replace("\\,", ",") for piece in pieces]
    return Response(question, cell, by_label(question, blanks) if cell else {})
