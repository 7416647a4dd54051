"""A table for a mail merge. exgen sends nothing."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from exgen.files.spreadsheet import csv_bytes
from exgen.model.students import Student
from exgen.packing.parcels import LeftOut, Packing, Parcel
from exgen.people.columns import EMAIL
from exgen.people.sameness import address


def table(
    what: str,
    parcels: Sequence[Parcel],
    students: Sequence[Student],
    folder: Path,
    left_out: LeftOut,
) -> Packing:
    """The attachments are copies, which a later build or grading cannot change under the table."""
    holders = Counter(map(address, students))
    rows, reached = [], []
    for parcel in parcels:
        student = parcel.student
        if not EMAIL.fullmatch(student.email):
            left_out.add("they have no email address", student.id)
        elif holders[address(student)] > 1:
            left_out.add("their email address is somebody else's too", student.id)
        else:
            paths = [str(folder / f"mail-{what}" / file) for file in parcel.files]
            rows.append([student.email, student.name, student.id, *paths])
            reached.append(parcel)
    width = max(map(len, rows), default=0)
    header = ["email", "name", "student", *(f"attachment{n}" for n in range(1, width - 2))]
    padded = ([*row, *[""] * (width - len(row))] for row in rows)
    copies = ((f"mail-{what}/{file}", own.content(file)) for own in reached for file in own.files)
    files = chain(copies, [(f"mail-{what}.csv", csv_bytes(header, padded))])
    return Packing(files, [parcel.student for parcel in reached])
