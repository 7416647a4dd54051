"""The part of an assignment that a manifest keeps: how it looks and how it is marked."""

from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from difflib import get_close_matches
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
)

END_OF_DAY = time(23, 59, 59)


def _as_text(value: Any) -> Any:
    """TOML reads an unquoted 2027 or 2027-01-15 as a number or a date."""
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    is_number = isinstance(value, int | Decimal) and not isinstance(value, bool)
    return str(value) if is_number or isinstance(value, date) else value


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _as_moment(value: Any) -> datetime:
    """Only the year first is taken, as 3/4/2027 is two different days."""
    if isinstance(value, str):
        text = value.strip()
        with suppress(ValueError):
            value = (datetime if ":" in text else date).fromisoformat(text)
    if not isinstance(value, date) or not 2000 <= value.year < 3000:
        raise ValueError("write a date and a time, as in 2027-03-12T17:00:00")
    return value if isinstance(value, datetime) else datetime.combine(value, END_OF_DAY)


def _known_zone(name: str) -> str:
    if not (name := name.strip()):
        return name
    with suppress(LookupError, ValueError, OSError):
        return ZoneInfo(name).key
    near = get_close_matches(name.title(), sorted(available_timezones()), 1, 0.5)
    raise ValueError(f'name a zone by its city, as in "{(near or ["Europe/Dublin"])[0]}"')


Moment = Annotated[datetime, BeforeValidator(_as_moment)]
Words = Annotated[str, BeforeValidator(_as_text), Field(max_length=5000)]
Line = Annotated[str, BeforeValidator(_as_text), Field(max_length=200)]
Credit = Annotated[Decimal, Field(ge=0, le=1, decimal_places=4)]


class TomlTable(BaseModel):
    """A table of the assignment file. A misspelt key is refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class LatePolicy(TomlTable):
    per_day: Credit = Decimal(0)  # of the maximum, for each day begun
    grace_minutes: Annotated[int, Field(ge=0, le=100_000)] = 0
    until: Moment | None = None


class PolicySettings(TomlTable):
    carried: Credit = Decimal(1)
    imprecise: Credit = Decimal("0.5")
    mistakes: dict[str, Credit] = {}
    decimal_mark: Literal[".", ","] | None = None
    late: LatePolicy | None = None


class Settings(TomlTable):
    title: Annotated[Line, Field(min_length=1)]
    course: Line = ""
    deadline: Moment | None = None
    timezone: Annotated[Line, AfterValidator(_known_zone)] = ""
    due: Line = Field("", validate_default=True)
    instructions: Words = ""
    language: Annotated[str, Field(pattern=r"^[a-z]{2,3}(-[A-Z]{2})?$")] = "en"
    paper: Annotated[Literal["a4", "letter"], BeforeValidator(_lower)] = "a4"
    work_space: Annotated[float, Field(ge=0, le=20)] = 0
    answer_page: bool = False
    figures: bool = True
    attempts: Annotated[int, Field(ge=1, le=100)] = 1
    time_limit: Annotated[int, Field(ge=1, le=10_000)] | None = None  # minutes
    canvas: Annotated[Literal["blanks", "separate"], BeforeValidator(_lower)] = "blanks"
    policy: PolicySettings = Field(default_factory=PolicySettings)

    @field_validator("due")
    @classmethod
    def _or_the_deadline(cls, due: str, known: ValidationInfo) -> str:
        deadline, zone = known.data.get("deadline"), known.data.get("timezone")
        if deadline and deadline.tzinfo and zone:
            deadline = deadline.astimezone(ZoneInfo(zone))
        return due or _as_text(deadline) or ""
