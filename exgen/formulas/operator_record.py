"""All that exgen must know of an operator, and what its record may call on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from exgen.formulas.intervals import Interval
from exgen.formulas.tree import Formula

if TYPE_CHECKING:
    from exgen.formulas.batch import Floats

SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly a piece of TeX binds

# What an argument stands for. An exponent is a plain whole number, as places are.
Kind = Literal["number", "condition", "exponent", "places", "probability", "df", "count"]
Jumps = Literal["never", "at zero", "at whole numbers", "at halves", "at a tie"]


class Bound(NamedTuple):
    """An operator has a value only where `relation(its argument, limit)` holds."""

    argument: int
    relation: Callable[[Any, int], Any]
    limit: int
    otherwise: str  # completes "this leads to ..."


@dataclass(frozen=True, kw_only=True)
class Operator:
    """Each function takes one value for each argument. A condition's value is 1 or 0."""

    takes: tuple[Kind, ...]
    domain: tuple[Bound, ...]
    # `exact` and `batch` get their arguments on the true side of each jump and bound.
    # For a tie they get the gap between the two sides, and 0.
    jumps: Jumps
    exact: Callable[..., Fraction]  # right to 70 digits, where no fraction is exact
    batch: Callable[..., Floats]  # NaN stands for undefined
    interval: Callable[..., Interval]  # holds every result for arguments within theirs
    calculated: bool  # a student rounds its result to the working places
    places: Callable[..., Floats | float]  # the most it can have, from the batch and its formulas
    notation: Callable[..., Piece] | None  # from a Writer and its formulas; None for a condition
    qti: Callable[..., object] | None  # from a Qti and its terms; None if QTI cannot work it out
    # `exact` in JavaScript, on tools/practising/templates/fractions.js. A long one is made on call.
    script: str | Callable[[], str]
    lazy: bool = False  # its first argument guards the others, so `exact` gets functions to call


class Piece(NamedTuple):
    tex: str
    binding: int

    def at_least(self, binding: int) -> str:
        return self.tex if self.binding >= binding else bracketed(self.tex)


def bracketed(tex: str, opening: str = "(", closing: str = ")") -> str:
    if r"\frac" in tex or r"\sqrt" in tex:
        return rf"\left{opening} {tex}\right{closing}"
    return f"{opening}{' ' if opening[-1].isalpha() else ''}{tex}{closing}"


class Writer(Protocol):
    """Writes an operator's arguments, in symbols or in numbers."""

    @property
    def in_numbers(self) -> bool: ...

    @property
    def slashed(self) -> bool: ...

    def holds(self, condition: Formula) -> bool: ...

    def write(self, node: Formula) -> Piece:
        """At the operator's own place, with nothing before it."""

    def enclosed(self, node: Formula) -> str:
        """Between brackets or under a root."""

    def small(self, node: Formula) -> str:
        """In a subscript or an exponent, where a quotient is slashed."""

    def later(self, node: Formula) -> Piece:
        """Next to an operator's sign, where a negative number needs brackets."""


class Qti(Protocol):
    """Builds QTI's expressions from terms, which only it can read."""

    def number(self, text: str) -> Any: ...

    def element(self, tag: str, *terms: Any) -> Any: ...

    def function(self, name: str, term: Any) -> Any:
        """One of QTI's `mathOperator`s."""

    def negated(self, term: Any) -> Any: ...

    def larger(self, first: Any, second: Any) -> Any: ...

    def kept(self, term: Any) -> Any:
        """For use more than once."""

    def error_in(self, term: Any) -> Any:
        """The most that floats may have moved it."""

    def only_if(self, condition: Any, term: Any) -> Any:
        """Otherwise it is undefined, and is not worked out."""

    def either(self, condition: Any, then: Any, otherwise: Any) -> Any: ...

    def sum(self, tag: str, first: Any, second: Any) -> Any:
        """0 where the terms cancel to within the error of floats."""

    def comparison(self, tag: str, first: Any, second: Any) -> Any: ...

    def joined(self, tag: str, first: Any, second: Any) -> Any:
        """Two conditions, of which the first may guard the second."""
