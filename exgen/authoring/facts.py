"""What the catalogue says of an exercise. No build holds it, so it may be reworded freely."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from exgen.errors import ExgenError, unknown

Level = Literal["introductory", "intermediate", "advanced"]

# In teaching order. Any other topic comes after these.
TOPICS = {
    "inference": "Probability and inference",
    "regression": "Linear regression",
    "selection": "Choosing a model",
    "stepwise": "Stepwise selection",
    "ridge": "Ridge and the elastic net",
    "lasso": "The lasso",
    "resampling": "Resampling",
    "classification": "Classification",
    "unsupervised": "Unsupervised learning",
}


@dataclass
class Facts:
    summary: str = ""
    topic: str = ""
    order: int = 0
    level: Level | None = None
    minutes: int | None = None
    assumes: str = ""
    cases: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.level is not None and self.level not in get_args(Level):
            raise ExgenError(unknown("level", str(self.level), get_args(Level)))
        if self.minutes is not None and (type(self.minutes) is not int or self.minutes < 1):
            raise ExgenError("minutes must be a whole number, 1 or more.")
        if type(self.order) is not int:
            raise ExgenError("order must be a whole number.")
        if not isinstance(self.cases, Mapping):
            raise ExgenError('write cases={"name": "What it means."}.')
        self.cases = {name: _line(f"case {name}", text) for name, text in self.cases.items()}
        for name in ("summary", "topic", "assumes"):
            setattr(self, name, _line(name, getattr(self, name)))


def _line(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise ExgenError(f"{name} must be one text, in quotes.")
    return " ".join(text.split())
