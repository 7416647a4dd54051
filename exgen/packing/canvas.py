"""A zip for Canvas's "Re-upload submissions", which adds each file to a comment on an upload."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.sources import read_files
from exgen.files.tables import heading
from exgen.grading.handback import Recipient, base_name
from exgen.packing.parcels import LeftOut, Packing, Parcel, zip_of
from exgen.people.directory import Directory
from exgen.people.sameness import words_of

_UPLOAD = re.compile(r"([^_]*)_(?:LATE_|late_)?([0-9]+)_([0-9]+)_")


class _Upload(NamedTuple):
    name: str  # its words run together
    user: str
    attachment: str


def feedback(
    parcels: Sequence[Parcel],
    students: Sequence[Recipient],
    submissions: Path,
    left_out: LeftOut,
    warn: Warn,
) -> Packing:
    names = (base_name(file.name) for file in read_files([submissions]))
    uploads = {name: _Upload(*found.groups()) for name in names if (found := _UPLOAD.match(name))}
    if not uploads:
        raise ExgenError(
            f"{submissions}: no file in it is named as Canvas names a student's upload. "
            "Give the zip from the Assignment's “Download Submissions”."
        )
    own = _owners(students, uploads, warn)
    members, reached = [], []
    for parcel in parcels:
        if upload := own.get(parcel.student.id):
            file = list(parcel.files)[-1]  # one file is one comment: the PDF, if any
            name = f"feedback_{upload.user}_{upload.attachment}_marked.{file.rpartition('.')[2]}"
            members.append((name, parcel, file))
            reached.append(parcel.student)
        else:
            left_out.add("no upload in the zip is clearly theirs", parcel.student.id)
    return Packing([("canvas-feedback.zip", zip_of(members))], reached)


def _owners(
    students: Sequence[Recipient], uploads: dict[str, _Upload], warn: Warn
) -> dict[str, _Upload]:
    """By student id: the upload that was marked as theirs, or one under their Canvas id."""
    directory = Directory((each.student for each in students), (), warn)
    by_user = {upload.user: upload for upload in uploads.values()}
    claims: dict[str, list[_Upload]] = {}
    for each in students:
        student = each.student
        marked = [uploads[name] for name in each.uploads if name in uploads]
        # A SIS id may equal a stranger's Canvas id, so it counts only beside the student's name.
        listed = [by_user[known] for known in student.ids if known in by_user]
        named = [upload for upload in listed if student in directory.named(upload.name)]
        claims[student.id] = [*(marked or named), *filter(None, [by_user.get(each.canvas_id)])]
    claimants = Counter(user for own in claims.values() for user in {u.user for u in own})
    owners = {}
    for each in students:
        student, own = each.student, claims[each.student.id]
        if len({upload.user for upload in own}) != 1 or claimants[own[0].user] > 1:
            continue
        # The file that was marked as theirs may have been handed in by a classmate.
        theirs = _spells(own[0].name, student.name) if student.name else not each.doubted
        if theirs and not directory.other_named(own[0].name, student):
            owners[student.id] = max(own, key=lambda upload: int(upload.attachment))
    return owners


def _spells(run_together: str, name: str) -> bool:
    """Canvas may drop the letters that are not ASCII, and either side may lack a middle name."""
    given, words = heading(run_together), words_of(name)
    plain = [word.encode("ascii", "ignore").decode() for word in words]
    found = sum(
        (short or word) in given or word in given for word, short in zip(words, plain, strict=True)
    )
    return found >= min(2, len(words)) or given == "".join(plain)
