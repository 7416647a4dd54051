"""What an LMS says of when its uploads came: Moodle in its worksheet, others in their names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import mode

from exgen.grading.submissions.stamps import Stamp, date_order
from exgen.grading.submissions.submission import Receipt, Submission
from exgen.grading.submissions.uploads import receipt_in, upload_of
from exgen.people.worksheet import Worksheet, participant

_DATE_AND_TIME = re.compile(r"\d{4}.*\d:\d\d")


def with_receipts(
    submissions: Sequence[Submission], worksheets: Sequence[tuple[str, Worksheet]]
) -> Iterator[Submission]:
    """`worksheets` come with the names of their files."""
    receipts: dict[str, Receipt] = {}
    for source, worksheet in worksheets:
        for number, receipt in _receipts(worksheet, source):
            earlier = receipts.get(number, receipt)
            stamps = tuple(dict.fromkeys(earlier.stamps + receipt.stamps))
            extended = earlier.extended or receipt.extended
            receipts[number] = receipt._replace(stamps=stamps, extended=extended)
    # Moodle keeps one time, which is that of only the last of two downloads that differ.
    uploads: dict[str, dict[str, list[dict[str, str]]]] = {}
    for one in submissions:
        if one.uploader and one.uploader.number in receipts:
            boxes = uploads.setdefault(one.uploader.number, {})
            boxes.setdefault(upload_of(one.source)[0], []).append(one.answers)
    people = Counter(table for table, _ in {(s.table, s.who) for s in submissions if s.uploader})
    for one in submissions:
        if one.uploader and (named := receipt_in(one.source)):
            # A class's form may be named like an upload, as hw_3_2027_form.csv is.
            stamps = (one.stamp,) if one.table and people[one.table] > 1 else ()
            one = replace(one, receipt=named._replace(stamps=named.stamps or stamps))
        elif one.uploader and one.uploader.number in receipts:
            first, *others = uploads[one.uploader.number].values()
            replaced = any(other != first for other in others)
            one = replace(one, receipt=receipts[one.uploader.number]._replace(replaced=replaced))
        elif one.uploader and worksheets:
            one = replace(one, receipt=Receipt(source=worksheets[-1][0]))
        yield one


def _receipts(worksheet: Worksheet, source: str) -> Iterator[tuple[str, Receipt]]:
    rows, column = worksheet.table.rows, worksheet.submitted
    order = date_order(row.at(column) for row in rows)
    # An extension puts a date in the status, and an override one in a column of its own.
    dates = [tuple(filter(_DATE_AND_TIME.search, row.cells[: worksheet.grade])) for row in rows]
    usual = mode(dates) if all(dates) else ()
    for row, own in zip(rows, dates, strict=True):
        if (text := row.at(column)).strip("'-"):
            yield participant(row), Receipt((Stamp(text, order),), source, extended=own != usual)
