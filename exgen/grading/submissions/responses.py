"""Tables of answers: a row a student, or a row an answer."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.tables import Table, as_written, find_column, heading
from exgen.grading.submissions.stamps import Stamp, date_order
from exgen.grading.submissions.submission import Submission
from exgen.people.columns import Identity

_PREFIX = r"(?:(?:q|question|problem|part|answer|response)[\s._]*)?\(?0*(\d{1,3})"
# "1 a" and "1. a" are labels only on their own: "1. A sample of ..." is not part 1a.
_LABEL = re.compile(_PREFIX + r"(?:(?:[._-]?|\s*\()([a-z])(?![^\W_])|[.\s]+([a-z])\W*$)")
_WHOLE_PROBLEM = re.compile(_PREFIX + r"(?:$|[).:]\s|[).:]$)")
_QUIZ_EXTRA = re.compile(r"\[(score|feedback)\]$")

_SHEET = ("sheet", "code", "version")
# A form's own wording: "What is the sheet code at the top of your page?"
_ASKS_FOR_SHEET = re.compile(r"(?!points|feedback)\D{0,40}sheetcode(?!.*(score|feedback)$).*")
_TIME = ("timestamp", "completion time", "submitted", "submitted at", "submission time", "time")
_TIME_ELSEWHERE = ("date", "zeitstempel", "horodateur", "marca temporal", "carimbo de data/hora")
_EDIT_PLACES = (5, 7)
_DATE_AND_TIME = re.compile(r"\d+[/.-]\s?\d+[/.-]\s?\d+\D.*\d[:.]\d\d|[45]\d{4}[.,]\d+$")
_PART = ("part", "question", "label", "item")
_ANSWER = ("response", "answer", "value")


def part_label(text: str, labels: Sequence[str]) -> str | None:
    """The part that a heading such as `1a`, `Q1(a)` or `1a) Your answer` names."""
    text = unicodedata.normalize("NFKC", text).strip().casefold()
    if _QUIZ_EXTRA.search(text):
        return None
    if found := _LABEL.match(text):
        return found[1] + (found[2] or found[3])
    found = _WHOLE_PROBLEM.match(text)
    alone = found and f"{found[1]}a" in labels and f"{found[1]}b" not in labels
    return f"{found[1]}a" if found and alone else None


def is_header(cells: Sequence[str], labels: Sequence[str]) -> bool:
    if _is_long(cells) and find_column(cells, "outcome", "low", "reason") is None:
        return True
    named = Identity(cells).present or _sheet_column(cells) is not None
    parts = {part_label(cell, labels) for cell in cells} - {None}
    # Under headings in another language, the rows may yet show a column of emails.
    return bool(parts) and (named or parts >= set(labels))


def read_responses(
    table: Table, labels: Sequence[str], decimal_mark: str | None, warn: Warn
) -> Iterator[Submission]:
    header = table.header
    identity = Identity.of(table)
    sheet, time = _sheet_column(header), find_column(header, *_TIME, *_TIME_ELSEWHERE)
    if time is None and identity.from_forms:
        time = 2  # when the form was completed
    edited = _edit_column(table, labels) if identity.from_forms else None
    if not identity.present and sheet is None:
        raise ExgenError(f"{table.source}: add a column headed student, email or sheet.")
    order = date_order(row.at(at) for at in (time, edited) for row in table.rows)
    columns = _wide_columns(table, labels, warn)
    part, answer = find_column(header, *_PART), find_column(header, *_ANSWER)
    if not (columns or _is_long(header)):
        raise ExgenError(
            f"{table.source}: no column is headed {labels[0]} to {labels[-1]}. "
            "Are these the answers to another assignment?"
        )
    named = {text: part_label(text, labels) for text in {row.at(part) for row in table.rows}}
    for row in table.rows:
        if columns:
            answers = {
                label: as_written(row.cells[at], decimal_mark) for label, at in columns.items()
            }
        elif (label := named[row.at(part)]) and label in labels:
            answers = {label: as_written(row.at(answer), decimal_mark)}
        elif row.at(part) or row.at(answer):
            raise ExgenError(
                f"{table.place(row)}: '{row.at(part):.40}' is not a part of this assignment, "
                f"which has {labels[0]} to {labels[-1]}. Correct it, or remove the row."
            )
        else:
            answers = {}
        who = identity.student(row)
        stamp = Stamp(row.at(edited) or row.at(time), order)
        yield Submission(table.place(row), who, answers, row.at(sheet), stamp, long=not columns)


def _edit_column(table: Table, labels: Sequence[str]) -> int | None:
    """Microsoft Forms' time of the last edit follows the name, or a quiz's points and feedback."""
    if (named := find_column(table.header, "last modified time")) is not None:
        return named
    for at in _EDIT_PLACES:
        if at < len(table.header) and part_label(table.header[at], labels) is None:
            filled = [row.cells[at] for row in table.rows if row.cells[at]]
            if filled and all(map(_DATE_AND_TIME.match, filled)):
                return at
    return None


def _sheet_column(header: Sequence[str]) -> int | None:
    asked = (at for at, text in enumerate(header) if _ASKS_FOR_SHEET.fullmatch(heading(text)))
    return next(asked, find_column(header, *_SHEET))


def _is_long(header: Sequence[str]) -> bool:
    return None not in (find_column(header, *_PART), find_column(header, *_ANSWER))


def _wide_columns(table: Table, labels: Sequence[str], warn: Warn) -> dict[str, int]:
    columns: dict[str, int] = {}
    for at, text in enumerate(table.header):
        label = part_label(text, labels)
        if label is None:
            continue
        if label in columns:
            raise ExgenError(
                f"{table.source}: both '{table.header[columns[label]]:.40}' and '{text:.40}' are "
                f"headed as part {label}. Rename the column that does not hold the answers."
            )
        if label in labels:
            columns[label] = at
        else:
            warn(f"{table.source}: the column '{text:.40}' is no part of this assignment.")
    return columns
