"""The names that drop boxes give to what is handed in: whose it is, and sometimes when it came."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from exgen.files.tables import Table
from exgen.grading.submissions.stamps import Stamp
from exgen.grading.submissions.submission import Receipt, Submission, Uploader
from exgen.people.columns import Identity
from exgen.people.worksheet import Worksheet, participant

# Ada Example_12_assignsubmission_file/s1-answers.json, or with _ for / when there are no folders.
_MOODLE_UPLOAD = re.compile(r"(?P<name>[^_]+)_(?P<number>\d+)_assignsubmission_")
# exampleada_LATE_12_345_s1-answers.json, or exampleada_12_text.html for text typed into Canvas.
_CANVAS_UPLOAD = re.compile(
    r"(?P<name>[^_]+)_(?P<late>LATE_|late_)?(?P<number>\d+)_(?:\d+_|(?:text|link)\.html$)"
)
# Homework_aexample_attempt_2027-03-14-09-05-00_s1-answers.json. The title may hold _ too.
_BLACKBOARD_UPLOAD = re.compile(
    r"(?P<number>[^_].*?_(?P<name>[^_]+))_attempt_"
    r"(?P<day>\d{4}-\d\d-\d\d)-(?P<hour>\d\d)-(?P<minute>\d\d)-(?P<rest>\d\d)(?:_|\.txt$)"
)
# 12-345 - Ada Example - Mar 14, 2027 905 AM - s1-answers.json, or that as a folder.
_BRIGHTSPACE_UPLOAD = re.compile(
    r"(?P<number>\d+-\d+) - (?P<name>.+?) - "
    r"(?P<day>[^-]+ \d{4}),? (?P<hour>\d\d?)(?P<minute>\d\d)(?P<rest> [AP]M|)(?: - |$)"
)


def upload_of(name: str) -> tuple[str, Uploader | None]:
    """The drop box that a file's name puts it in, and who handed it in there."""
    box, found = _named(name)
    if found is None:
        return box, None
    # Where Blackboard's title ends and the username begins, only the roster can tell.
    words = found["number"].split("_") if found.re is _BLACKBOARD_UPLOAD else []
    usernames = tuple("_".join(words[at:]) for at in range(1, len(words)))
    return box, Uploader(found["name"], found["number"], usernames)


def with_accounts(
    submissions: Iterable[Submission], worksheets: Iterable[Worksheet], gradebook: Table | None
) -> Iterator[Submission]:
    """Moodle's worksheet and Canvas's gradebook say whose an uploader's number is."""
    known = {}
    for worksheet in worksheets:
        identity = Identity.of(worksheet.table)
        for row in worksheet.table.rows:
            known[_MOODLE_UPLOAD, participant(row)] = identity.student(row)
    if gradebook:
        identity = Identity.of(gradebook)
        for row in gradebook.rows:
            known[_CANVAS_UPLOAD, identity.canvas_id(row)] = identity.student(row)
    for one in submissions:
        # A class's table may merely be named like an upload.
        found = None if one.table else _named(one.source or one.place)[1]
        if found and one.uploader and (who := known.get((found.re, one.uploader.number))):
            own = tuple(text for text in (who.email, who.id) if text not in ("", found["number"]))
            one = replace(one, uploader=one.uploader._replace(known_as=own))
        yield one


def receipt_in(name: str) -> Receipt | None:
    """What the LMS says in a file's name of when it came. Moodle says nothing."""
    found = _named(name)[1]
    if found is None or found.re is _MOODLE_UPLOAD:
        return None
    if found.re is _CANVAS_UPLOAD:
        return Receipt(flagged=bool(found["late"]))
    colon = ":" * found["rest"].isdigit()
    return Receipt(
        (Stamp(f"{found['day']} {found['hour']}:{found['minute']}{colon}{found['rest']}"),)
    )


def is_cover_note(name: str) -> bool:
    """Blackboard writes one for each attempt."""
    found = _named(name)[1]
    return bool(found and found.re is _BLACKBOARD_UPLOAD and found[0].endswith(".txt"))


def _named(name: str) -> tuple[str, re.Match[str] | None]:
    """Forms are tried in an order that lets no student gain time by what they call a file."""
    steps = re.split(r"[/\\]", name)
    for depth, step in enumerate(steps):
        canvas = _CANVAS_UPLOAD.match(step) if depth == len(steps) - 1 else None
        found = _BRIGHTSPACE_UPLOAD.match(step) or _MOODLE_UPLOAD.match(step)
        if not (canvas and canvas["late"]):
            found = found or _BLACKBOARD_UPLOAD.match(step)
        if found := found or canvas:
            return "/".join(steps[:depth]), found
    return "", None
