"""Steps that are more than arithmetic: a Python function, and a choice between options."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache

from exgen.authoring.source_lines import SourceLine, blamed
from exgen.errors import ExgenError, check_known
from exgen.formulas.tree import Condition, Formula, as_condition, as_formula, where


class Function:
    """A plain Python function as a step. Outside its domain, the step is undefined."""

    def __init__(self, name: str, function: Callable[..., float], place: SourceLine) -> None:
        self.name = name
        self._place = place
        self._function = lru_cache(maxsize=100_000)(function)

    def __getstate__(self) -> dict[str, str]:
        """It goes to a worker as it goes into a manifest, by name: variants hold its value."""
        return {"name": self.name}

    def __call__(self, *arguments: float) -> float:
        whole = (int(value) if value.is_integer() else value for value in arguments)
        try:
            # Twelve digits, so that the last bits of a library's result never reach a manifest.
            return float(f"{float(self._function(*whole)):.12g}")
        except (ArithmeticError, ValueError):
            return math.nan
        except Exception as error:
            raise blamed(error, self._place) from error


class Choice(Formula):
    """A choice part, for use in later formulas and in mistakes."""

    __slots__ = ("options", "sampled")

    def __init__(self, name: str, options: Iterable[str], *, sampled: bool) -> None:
        super().__init__("name", value=name)
        self.options = list(options)
        self.sampled = sampled

    def is_(self, option: str) -> Formula:
        """The condition that this option is the answer, or in follow-through the student's."""
        if self.sampled:
            raise ExgenError(
                f"nothing can rest on '{self.value}', as its options are sampled. Use the "
                "option's own condition here, or leave out show=."
            )
        return self == self._position(option)

    def rule(self, **conditions: Condition) -> Formula:
        """The first option whose condition holds: a mistaken way to choose."""
        chosen = as_formula(-1)
        for option, condition in reversed(conditions.items()):
            chosen = where(as_condition(condition), self._position(option), chosen)
        return chosen

    def _position(self, option: str) -> int:
        check_known("option", self.options, option)
        return self.options.index(option)
