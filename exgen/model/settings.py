"""The part of an assignment that a manifest keeps: how it looks and how it is marked."""

from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


def _as_text(value: Any) -> Any:
    """TOML reads an unquoted 2027 or 2027-01-15 as a number or a date."""
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    is_number = isinstance(value, int | Decimal) and not isinstance(value, bool)
    return str(value) if is_number or isinstance(value, date) else value


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


Words = Annotated[str, BeforeValidator(_as_text), Field(max_length=5000)]
Line = Annotated[str, BeforeValidator(_as_text), Field(max_length=200)]
Credit = Annotated[Decimal, Field(ge=0, le=1, decimal_places=4)]


class Section(BaseModel):
    """A table of the assignment file. A misspelt key is refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class PolicySettings(Section):
    carried: Credit = Decimal(1)
    imprecise: Credit = Decimal("0.5")
    mistakes: dict[str, Credit] = {}
    decimal_mark: Literal[".", ","] | None = None


class Settings(Section):
    title: Annotated[Line, Field(min_length=1)]
    course: Line = ""
    due: Line = ""
    instructions: Words = ""
    language: Annotated[str, Field(pattern=r"^[a-z]{2,3}(-[A-Z]{2})?$")] = "en"
    paper: Annotated[Literal["a4", "letter"], BeforeValidator(_lower)] = "a4"
    work_space: Annotated[float, Field(ge=0, le=20)] = 0
    figures: bool = True
    attempts: Annotated[int, Field(ge=1, le=100)] = 1
    time_limit: Annotated[int, Field(ge=1, le=10_000)] | None = None  # minutes
    canvas: Annotated[Literal["blanks", "separate"], BeforeValidator(_lower)] = "blanks"
    policy: PolicySettings = Field(default_factory=PolicySettings)
