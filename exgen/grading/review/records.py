"""What one run of `grade` leaves for the next, in `.exgen/`.

These schemas are frozen and have no defaults. To change one, raise FORMAT and add an upgrade.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from exgen.errors import ExgenError
from exgen.files.output import PRIVATE
from exgen.grading.grades import PartResult
from exgen.model.manifest import refuse_newer

FORMAT = 2
T = TypeVar("T")
Json = dict[str, Any]


class Trace(NamedTuple):
    """Enough of a marked part to explain a later change. Numbers are exact fractions."""

    label: str
    variant: str
    answer: str  # a digest
    key: str  # a digest of the right answer and its window
    outcome: str
    credit: str  # empty while a scan's reading awaits review, and so earns nothing
    max_points: str
    awarded: str  # the instructor's share of the points, if any
    reading: str  # a digest of the instructor's, if any
    right: str  # the right number; empty for options, and UNKNOWN from format 1


UNKNOWN = "?"
_Packed = Annotated[str, Field(pattern=f"^(([^,;]*,){{{len(Trace._fields) - 1}}}[^,;]*(;|$))*$")]


@dataclass(frozen=True, slots=True)
class Standing:
    """A student's marks when they last had any. Shares are of `max_points`."""

    name: str
    email: str
    points: Fraction
    max_points: Fraction
    problems: int
    build: str
    policy: str
    rules: int  # the edition of the marking rules
    parts: _Packed  # traces; empty where the instructor gave a total without any answers
    sources: tuple[str, ...]  # the files that held the answers, where known
    typed: str  # a digest of the answers, whoever's they are
    awarded: Fraction | None  # a share
    in_doubt: bool
    days_late: int
    penalty: Fraction  # the share that lateness costs, before the floor at 0
    waived: bool  # or the instructor gave the days
    secured: Fraction | None  # the share that --never-lower keeps
    secured_before: Fraction | None  # the same before this build, for the same answers
    missing: bool  # the last run's files did not have these answers
    shown: bool  # the last run gave them a total


@dataclass(frozen=True)
class Run:
    format: int
    assignment: str
    problems: list[str]
    students: dict[str, Standing]
    never_lower: bool
    trial: bool  # of simulated answers


@dataclass(frozen=True)
class StoredDecision:
    check: str
    assignment: str  # empty for that of the last run
    student: str
    name: str
    email: str
    part: str
    response: str
    reason: str
    max_points: str
    points: str
    reading: str
    comment: str
    others: dict[str, str]


Verdict = tuple[str, str]  # points and reading


@dataclass(frozen=True)
class Edit:
    """What a decision was before it was changed outside `review.csv`. See `edits`."""

    check: str
    verdict: Verdict
    comment: str
    declined: Verdict | None  # the other side of a disagreement


@dataclass(frozen=True)
class _Decisions:
    format: int
    entries: list[StoredDecision]
    edits: list[Edit] = field(default_factory=list)


@dataclass(frozen=True)
class _JournalLine:
    """One action in the review page. It is in the main record once that has more edits."""

    edition: int  # how many edits came before it
    entries: list[StoredDecision]
    edits: list[Edit]


@dataclass(frozen=True)
class StoredExtension:
    assignment: str
    student: str
    name: str
    email: str
    deadline: datetime


@dataclass(frozen=True)
class _KeptExtensions:
    format: int
    entries: list[StoredExtension]


_EXTENSIONS = f"{PRIVATE}/extensions.json"
RUN, DECISIONS = f"{PRIVATE}/marks.json", f"{PRIVATE}/decisions.json"
JOURNAL = f"{PRIVATE}/journal.jsonl"


def read_run(folder: Path) -> Run | None:
    return read_record(folder / RUN, Run, _run_from_1, "earlier marks are forgotten")


def run_file(run: Run) -> tuple[str, bytes]:
    return RUN, to_bytes(run)


def read_decisions(folder: Path) -> tuple[list[StoredDecision], list[Edit]]:
    loss = "only review.csv holds your decisions"
    record = read_record(folder / DECISIONS, _Decisions, _decisions_from_1, loss)
    entries, edits = (record.entries, record.edits) if record else ([], [])
    newer: dict[str, StoredDecision] = {}
    for line in _journal(folder):
        if line.edition >= len(edits):
            newer |= {entry.check.partition("-")[0]: entry for entry in line.entries}
            edits += line.edits
    kept = [newer.pop(entry.check.partition("-")[0], entry) for entry in entries]
    return [*kept, *newer.values()], edits


def decisions_file(decisions: list[StoredDecision], edits: list[Edit]) -> tuple[str, bytes]:
    return DECISIONS, to_bytes(_Decisions(FORMAT, decisions, edits))


def add_to_journal(
    folder: Path, edition: int, decisions: list[StoredDecision], edits: list[Edit]
) -> None:
    """This takes the same time in a class of any size. The caller holds the folder."""
    with (folder / JOURNAL).open("ab") as file:
        file.write(b"\n" + to_bytes(_JournalLine(edition, decisions, edits)))
        file.flush()
        os.fsync(file.fileno())


def _journal(folder: Path) -> Iterator[_JournalLine]:
    path = folder / JOURNAL
    for line in filter(None, path.read_bytes().splitlines() if path.exists() else ()):
        # A line that a crash cut short was never reported as saved.
        with suppress(ValidationError):
            yield _adapter(_JournalLine).validate_json(line)


def read_extensions(folder: Path) -> list[StoredExtension]:
    record = read_record(folder / _EXTENSIONS, _KeptExtensions, dict, "give --extensions again")
    return record.entries if record else []


def extensions_file(extensions: list[StoredExtension]) -> tuple[str, bytes]:
    return _EXTENSIONS, to_bytes(_KeptExtensions(FORMAT, extensions))


def name_in_format_1(seed_check: str, problems: list[str]) -> str:
    """All that it kept of an assignment. Problems added later only make this longer."""
    return "".join(f"{word}\n" for word in (seed_check, *problems))


def digest(*texts: str) -> str:
    """Stored decisions depend on this, so it can never change."""
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:10]


def answer_digest(part: PartResult) -> str:
    """What was asked and what was answered. This can never change either."""
    return digest(part.variant.code, " ".join(part.response.split()))


def _run_from_1(old: Json) -> Json:
    unstated = {"awarded": None, "secured": None, "secured_before": None}
    unstated_too = {"in_doubt": False, "missing": False, "shown": True}
    added: Json = {"email": "", "rules": 1, "sources": [], "typed": ""}
    added |= {"days_late": 0, "penalty": "0", "waived": False}
    students = {}
    for student, own in old["students"].items():
        traces = (f"{trace},,{UNKNOWN}" for trace in own.get("parts", "").split(";") if trace)
        students[student] = unstated | unstated_too | added | own | {"parts": ";".join(traces)}
    assignment = name_in_format_1(old["seed_check"], old["problems"])
    return {"never_lower": False, "trial": False, **old} | {
        "assignment": assignment,
        "students": students,
    }


def _decisions_from_1(old: Json) -> Json:
    unstated = ("name", "part", "response", "reason", "max_points", "points", "comment", "check")
    blank = dict.fromkeys([*unstated, "assignment", "email", "reading"], "")
    return {"entries": [{**blank, "others": {}, **entry} for entry in old["entries"]]}


def read_record(path: Path, kind: type[T], from_1: Callable[[Json], Json], loss: str) -> T | None:
    """`loss` says what deleting a damaged file would cost."""
    if not path.exists():
        return None
    content = path.read_bytes()
    try:
        if refuse_newer(path, content[:100], FORMAT) == 1:
            return TypeAdapter(kind).validate_python(
                from_1(json.loads(content)) | {"format": FORMAT}
            )
        return TypeAdapter(kind).validate_json(content)
    except (ValueError, TypeError, ArithmeticError, LookupError, AttributeError):
        raise ExgenError(
            f"{path}: it is damaged. Restore it from a backup, or delete it; then {loss}."
        ) from None


def to_bytes(record: object) -> bytes:
    kind: type = type(record)
    return _adapter(kind).dump_json(record) + b"\n"


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
