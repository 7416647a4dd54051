"""The small file that an HTML sheet saves."""

import re

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.cells import json_text, read_json
from exgen.files.sources import MEGABYTE, File
from exgen.grading.submissions.stamps import Stamp
from exgen.grading.submissions.submission import Submission, Uploader
from exgen.grading.submissions.withdrawn import OtherIssues
from exgen.model.manifest import Manifest
from exgen.model.students import Student

FORMAT = 1
MAX_BYTES = MEGABYTE

_OWN_NAME = re.compile(r"-answers[^.]{0,60}\.json(?:\.txt)?$", re.IGNORECASE)
_OWN_MARK = re.compile(r'"exgen"\s*:\s*"answers"')


def is_answers_file(file: File) -> bool:
    """It is known by its content, since students rename files; or, if damaged, by its name."""
    try:
        small = file.suffix in (".json", ".txt") and len(file.data) <= MAX_BYTES
        start = (file.text(lambda _: None) if small else file.data[:100].decode("latin-1")).lstrip()
    except ExgenError:
        start = ""
    named = _OWN_NAME.search(file.name)
    return bool(named or _OWN_MARK.search(start)) and not start.startswith("[")


class AnswersReader:
    def __init__(self, manifest: Manifest, issues: OtherIssues, warn: Warn) -> None:
        self._issues = issues
        self._warn = warn
        self._labels = manifest.labels()
        self._codes = {sheet.code for sheet in manifest.sheets}
        self._owners = {s.stem: s.owner for s in manifest.sheets if s.kind == "student"}

    def read(self, file: File, uploader: Uploader | None) -> Submission:
        """A file that cannot be marked comes back with its fault, and never stops the class."""
        try:
            fields = _fields(file, self._warn)
        except ExgenError as error:
            reason = error.cause.rstrip(".")
            return Submission(file.name, self._named_in(file), {}, uploader=uploader, fault=reason)
        student, name, sheet, saved, title = (
            json_text(fields.get(key)).strip()
            for key in ("student", "name", "sheet", "saved", "title")
        )
        who = Student(student, name)
        if sheet not in self._codes:
            where = self._issues.place(sheet) or "is not in this build"
            fault = f"it answers sheet {sheet:.20} of '{title:.80}', which {where}"
            return Submission(file.name, who, {}, uploader=uploader, fault=fault)
        answers = dict.fromkeys(self._labels, "")
        for part, value in fields["answers"]:
            if part in answers:
                answers[part] = json_text(value).strip()
            else:
                self._warn(f"{file.name}: {json_text(part):.40} is no part of this assignment.")
        return Submission(file.name, who, answers, sheet, Stamp(saved), uploader=uploader)

    def _named_in(self, file: File) -> Student:
        """The owner of the sheet whose stem is in the file's name, after any prefix of an LMS."""
        name = _OWN_NAME.sub("", re.split(r"[/\\]", file.name)[-1])
        endings = (name[found.end() :] for found in re.finditer("^|_", name))
        return next(filter(None, map(self._owners.get, endings)), Student(""))


def _fields(file: File, warn: Warn) -> dict[str, tuple[tuple[str, object], ...]]:
    if file.fault:
        raise ExgenError(file.fault)
    if len(file.data) > MAX_BYTES:
        raise ExgenError(f"it is past the limit of {MAX_BYTES // MEGABYTE} MB for an answers file")
    try:
        content = read_json(file, warn)
    except ExgenError:
        content = None
    fields = dict(content) if isinstance(content, tuple) else {}
    stated = json_text(fields.get("format"))
    if fields.get("exgen") == "answers" and re.fullmatch(r"[2-9]|[1-9]\d+", stated):
        raise ExgenError(f"it has format {stated:.9}, from a newer release of exgen. Upgrade exgen")
    answers = fields.get("answers")
    whole = isinstance(answers, tuple) and len(dict(answers)) == len(answers)
    if not (whole and fields.get("exgen") == "answers" and stated == str(FORMAT)):
        raise ExgenError("it is damaged, or was not saved by a sheet. Ask for the file again")
    return fields
