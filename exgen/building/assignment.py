"""Reading an assignment file."""

import re
import tomllib
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from exgen.aliases import Warn
from exgen.errors import ExgenError, unknown
from exgen.files.text import decode
from exgen.model.deadlines import instant, zone_of
from exgen.model.settings import (
    Credit,
    LatePolicy,
    Line,
    PolicySettings,
    Settings,
    TomlTable,
    Words,
)
from exgen.model.students import Role

MOST_COPIES = 50_000
MOST_IN_POOL = 10_000
MOST_PROBLEMS = 100
_MOST_BYTES = 1_000_000
_OF_WRITTEN = ("text", "rubric", "answer", "lines")
_OF_EXERCISES = ("cases", "set", "weights", "drop", "data", "mistakes")


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _weighted(value: Any) -> Any:
    value = _listed(value)
    return dict.fromkeys(map(str, value), 1) if isinstance(value, list) else value


Names = Annotated[list[str], BeforeValidator(_listed)]
Weight = Annotated[Decimal, Field(ge=0, le=1000, decimal_places=4)]


class ProblemRequest(TomlTable):
    exercise: Annotated[Names, Field(min_length=1)] = []  # several: each student gets one of them
    id: Line = ""
    cases: Annotated[dict[str, Weight], BeforeValidator(_weighted), Field(min_length=1)] = {}
    set: dict[str, Any] = {}
    points: Annotated[Decimal, Field(gt=0, le=1000, decimal_places=4)] | None = None
    weights: dict[str, Weight] = {}
    drop: Names = []
    data: bool = False
    mistakes: dict[str, Credit] = {}
    title: Line = ""
    # A written question, in place of an exercise.
    text: Words = ""
    rubric: Any = None
    answer: Words = ""
    lines: int = 6

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if not (self.exercise or self.text.strip()):
            raise ValueError(
                'the key \'exercise\' is missing. Add a line exercise = "...", or text = "..." '
                "for a written question."
            )
        foreign = _OF_WRITTEN if self.exercise else _OF_EXERCISES
        if key := next((key for key in foreign if key in self.model_fields_set), None):
            owner = "a written question" if self.exercise else "an exercise"
            raise ValueError(
                f"'{key}' belongs to {owner}, which this problem is not. Remove it, or start "
                "another problem with a line [[problem]]."
            )
        return self

    @property
    def names(self) -> list[str]:
        """Each exercise's name, or its file's without the folder."""
        return [Path(name.strip()).name for name in dict.fromkeys(self.exercise)]


class Assignment(Settings):
    seed: Annotated[Words, Field(min_length=1)]
    roster: str = ""
    roster_columns: dict[Role, Annotated[Names, Field(min_length=1)]] = {}
    copies: Annotated[int, Field(ge=0, le=MOST_COPIES)] = 0
    versions: Annotated[int, Field(ge=0, le=26)] = 0
    pool: Annotated[int, Field(ge=1, le=MOST_IN_POOL)] = 50
    banks: Names = []
    preamble: str = ""
    problem: Annotated[list[ProblemRequest], Field(min_length=1, max_length=MOST_PROBLEMS)]

    @model_validator(mode="after")
    def _late_follows_a_deadline(self) -> Self:
        late, zone = self.policy.late, zone_of(self)
        if late is None:
            return self
        if self.deadline is None:
            raise ValueError(
                "[policy]: 'late' needs a deadline. Add a line deadline = 2027-03-12T17:00:00, "
                "with your date, above the first line in brackets."
            )
        if late.until and instant(late.until, zone) < instant(self.deadline, zone):
            raise ValueError("[policy]: 'until' is before the deadline. Move it, or remove it.")
        return self

    def settings(self) -> Settings:
        return Settings.model_construct(**{n: getattr(self, n) for n in Settings.model_fields})


def read_assignment(path: Path, warn: Warn = lambda note: None) -> Assignment:
    text = re.sub(r"\r\n?", "\n", read_text(path, warn))
    try:
        # Decimal keeps the places that were typed: 0.90 prints as 0.90.
        content = tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(at[1]) - 1] if at else text.rstrip().rpartition("\n")[2]
        # What was pasted from a web page may hold a space that only looks ordinary.
        shown = re.sub(r"[^\S \t]|\u200b", "<a special space: type it again>", line[:200])
        raise ExgenError(
            f"this is not valid TOML: {error}, in `{shown}`. Put text in straight quotes "
            "(single ones if it holds a backslash), and write numbers like 0.5.",
            path,
        ) from None
    try:
        return Assignment.model_validate(content)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing; the misspelling is the cause.
        first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        raise ExgenError(_explain(first), path) from None


def read_text(path: Path, warn: Warn) -> str:
    if not path.is_file():
        raise ExgenError("there is no such file.", path)
    if path.stat().st_size > _MOST_BYTES:
        raise ExgenError("it is larger than the limit of 1 MB. Is it the right file?", path)
    return decode(path.read_bytes(), str(path), warn)


def _explain(error: ErrorDetails) -> str:
    location = list(error["loc"])
    place, table = "", Assignment.model_fields
    if location[:1] == ["problem"] and len(location) > 1:
        place, table = f"problem {int(location[1]) + 1}: ", ProblemRequest.model_fields
        location = location[2:]
    elif location[:2] == ["policy", "late"] and len(location) > 2:
        place, table, location = "[policy] late: ", LatePolicy.model_fields, location[2:]
    elif location[:1] == ["policy"] and len(location) > 1:
        place, table, location = "[policy]: ", PolicySettings.model_fields, location[1:]
    key = ".".join(map(str, location))
    if error["type"] == "extra_forbidden":
        return place + _misplaced(key, table)
    advice = str(error["ctx"]["error"]) if error["type"] == "value_error" else error["msg"]
    if error["type"] == "value_error" and not key:
        return place + advice
    if key == "late":
        return f"{place}write 'late' as in late = {{ per_day = 0.10, grace_minutes = 15 }}."
    if key == "problem" and error["type"] != "too_long":
        return 'each problem needs a line [[problem]], then a line exercise = "NAME".'
    if error["type"] == "missing":
        return f"{place}the key '{key}' is missing. Add a line {key} = \"...\"."
    if error["type"] in ("too_short", "string_too_short"):
        return f"{place}'{key}' is empty."
    return f"{place}{key} = {str(error['input'])[:60]!r}: {advice}."


def _misplaced(key: str, table: Mapping[str, object]) -> str:
    if key in Assignment.model_fields:
        return f"'{key}' belongs to the whole assignment. Move it above the first line in brackets."
    if key in PolicySettings.model_fields and key not in table:
        return f"'{key}' belongs under a line [policy]."
    if key in LatePolicy.model_fields:
        return f"'{key}' belongs in late = {{ ... }}, under a line [policy]."
    return unknown("key", key, table)
