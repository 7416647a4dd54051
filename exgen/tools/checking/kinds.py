"""What the checks need to know of each kind of part."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from random import Random
from typing import Any, NamedTuple, assert_never

import numpy as np

from exgen.errors import ExgenError, check_known
from exgen.formulas.batch import Batch, Floats, decimal_places
from exgen.formulas.tree import Formula, named
from exgen.model.definition import (
    ChoicePart,
    Claim,
    NumberPart,
    Part,
    TextPart,
    TicksPart,
    WrittenPart,
)
from exgen.model.variant import Key
from exgen.rules.constants import slipped_powers
from exgen.tools.checking.report import Guess
from graders.words import folded

_HALF_A_UNIT = 0.5 + 1e-6  # so that an oracle may round to the places asked
_OFTEN_FOR_A_NUMBER = 0.4


class Difference(NamedTuple):
    name: str  # of the part or the claim
    ours: str
    theirs: str


class Slip(NamedTuple):
    kind: str
    typed: str
    value: Fraction  # as formulas know it


class Kind(ABC):
    """The defaults suit a part that is one step, and has nothing else to check."""

    part: Part

    @property
    def claims(self) -> Mapping[str, Claim]:
        return {}

    @property
    def steps(self) -> list[Formula]:
        """The steps that are the part's answer."""
        return [named(self.part.id)]

    def leeway(self, key: Key) -> float:
        """How far two keys can differ, and one answer still suit both."""
        return 0

    @abstractmethod
    def against_oracle(self, batch: Batch, row: int, key: Key, stated: Any) -> Iterator[Difference]:
        """Raises ExgenError if what is stated is no answer to such a part."""

    def against_example(self, batch: Batch, key: Key, stated: Any) -> Iterator[Difference]:
        return self.against_oracle(batch, 0, key, stated)

    def best_guess(self, keys: Sequence[Key], weights: Floats) -> Guess | None:
        """The answer that is most often right, if there is such a thing."""
        return None

    def is_often(self, guess: Guess) -> bool:
        return False

    def slips(self, key: Key, chance: Random) -> Iterator[Slip]:
        """An honest slip of each kind that the answer allows."""
        return iter(())

    def typed(self, value: Fraction) -> str:
        """What a student answers whose working gives this value."""
        return ""


def kind_of(part: Part) -> Kind:
    match part:
        case NumberPart():
            return NumberKind(part)
        case ChoicePart():
            return ChoiceKind(part)
        case TicksPart():
            return TicksKind(part)
        case TextPart() | WrittenPart():
            return WordsKind(part)
        case _:
            assert_never(part)


@dataclass
class NumberKind(Kind):
    part: NumberPart

    def leeway(self, key: Key) -> float:
        places = self.part.places_for(float(key.answer))
        return float(key.high) - float(key.low) + 0.999 * 10.0**-places

    def against_oracle(self, batch: Batch, row: int, key: Key, stated: Any) -> Iterator[Difference]:
        name = self.part.id
        if not isinstance(stated, Real | Decimal) or not math.isfinite(stated):
            raise ExgenError(f"{name} must be a number, not {stated}")
        value = batch.values(batch.steps[name])[row]
        places = self.part.places_for(float(key.answer))
        if abs(value - float(stated)) * 10**places > _HALF_A_UNIT:
            shown = max(places + 2, 0)
            yield Difference(name, f"{value:.{shown}f}", f"{float(stated):.{shown}f}")

    def against_example(self, batch: Batch, key: Key, stated: Any) -> Iterator[Difference]:
        """It agrees if it would get full marks, or is the key at the places that it prints."""
        text, most = str(stated), max(8, decimal_places(key.answer))
        rounded, _ = batch.rounded(batch.steps[self.part.id], min(decimal_places(text), most))
        if not is_right(key, text) and Decimal(text) != Decimal(rounded.texts()[0]):
            yield Difference(self.part.id, key.answer, text)

    def best_guess(self, keys: Sequence[Key], weights: Floats) -> Guess:
        """The key that most windows hold."""
        answers = sorted(dict.fromkeys(key.answer for key in keys), key=float)
        values = np.array(answers, dtype=float)
        spans = [(row, *map(float, span)) for row, key in enumerate(keys) for span in key.spans]
        rows, low, high = map(np.array, zip(*spans, strict=True))
        changes = np.zeros(len(values) + 1)
        np.add.at(changes, values.searchsorted(low), weights[rows])
        np.add.at(changes, values.searchsorted(high, "right"), -weights[rows])
        return _likeliest(answers, changes.cumsum()[:-1])

    def is_often(self, guess: Guess) -> bool:
        return guess.share > _OFTEN_FOR_A_NUMBER

    def slips(self, key: Key, chance: Random) -> Iterator[Slip]:
        if key.options:
            option = chance.choice([option for option in key.options if option != key.answer])
            yield Slip("wrong option", option, Fraction(option))
            return
        for kind, number in _miscalculated(self.part, key, chance).items():
            typed = self.typed(Fraction(number))
            low, high = (
                Decimal(typed) if b is None else b for b in (self.part.least, self.part.most)
            )
            if low <= Decimal(typed) <= high and not is_right(key, typed):
                yield Slip(kind, typed, Fraction(typed))

    def typed(self, value: Fraction) -> str:
        return self.part.written(value)


@dataclass
class ChoiceKind(Kind):
    part: ChoicePart

    def against_oracle(self, batch: Batch, row: int, key: Key, stated: Any) -> Iterator[Difference]:
        check_known(f"option of {self.part.id}", self.part.options, str(stated))
        # Of a pool's right options, the oracle may name any.
        right = self.part.right.get(str(stated))
        if stated != key.answer and not (right is not None and batch.holds(right)[row]):
            yield Difference(self.part.id, key.answer, stated)

    def best_guess(self, keys: Sequence[Key], weights: Floats) -> Guess:
        answers = list(dict.fromkeys(key.answer for key in keys))
        right = np.array(answers)[:, None] == [key.answer for key in keys]
        return _likeliest(answers, (right * weights).sum(axis=1))

    def is_often(self, guess: Guess) -> bool:
        """Over half way from pure chance to certainty."""
        return guess.share > (1 + 1 / len(self.part.options)) / 2

    def slips(self, key: Key, chance: Random) -> Iterator[Slip]:
        wrong = set(key.options) - {key.answer}
        at, option = chance.choice([o for o in enumerate(self.part.options) if o[1] in wrong])
        yield Slip("wrong option", option, Fraction(at))

    def typed(self, value: Fraction) -> str:
        return dict(enumerate(self.part.options)).get(int(value), "")


@dataclass
class TicksKind(Kind):
    part: TicksPart

    @property
    def claims(self) -> Mapping[str, Claim]:
        return self.part.claims

    @property
    def steps(self) -> list[Formula]:
        return []

    def against_oracle(self, batch: Batch, row: int, key: Key, stated: Any) -> Iterator[Difference]:
        if not isinstance(stated, Mapping):
            raise ExgenError(f"{self.part.id} must map claims to True or False")
        for name, true in stated.items():
            check_known("claim", self.claims, name)
            claim = self.claims[name]
            ours = batch.values(claim.true)[row] == 1
            if ours != bool(true) and batch.values(claim.when)[row] == 1:
                yield Difference(name, str(ours).lower(), str(bool(true)).lower())


@dataclass
class WordsKind(Kind):
    """Its key rests on no formula."""

    part: TextPart | WrittenPart

    @property
    def steps(self) -> list[Formula]:
        return []

    def against_oracle(self, batch: Batch, row: int, key: Key, stated: Any) -> Iterator[Difference]:
        if isinstance(self.part, WrittenPart):
            raise ExgenError(f"{self.part.id} is written, and so has no key. Leave it out")
        if folded(str(stated)) not in map(folded, (key.answer, *self.part.accept)):
            yield Difference(self.part.id, key.answer, stated)


def is_right(key: Key, number: str) -> bool:
    return any(Decimal(low) <= Decimal(number) <= Decimal(high) for low, high in key.windows)


def _likeliest(answers: Sequence[str], shares: Floats) -> Guess:
    shares = shares.round(9)
    return Guess(answers[int(shares.argmax())], float(shares.max()))


def _miscalculated(part: NumberPart, key: Key, chance: Random) -> dict[str, Decimal]:
    right, text, side = Decimal(key.answer), key.answer, chance.choice((-1, 1))
    slips = {
        "sign": -right,
        "power of ten": right.scaleb(side if side in slipped_powers(part, right) else 1),
        "near miss": right * (1 + side * Decimal(chance.uniform(0.002, 0.03))),
        "other arithmetic": right * Decimal(chance.uniform(1.1, 2)) ** side,
    }
    pairs = [text[at : at + 2] for at in range(len(text) - 1)]
    if places := [at for at, pair in enumerate(pairs) if pair.isdigit() and pair[0] != pair[1]]:
        at = chance.choice(places)
        slips["swapped digits"] = Decimal(text[:at] + pairs[at][::-1] + text[at + 2 :])
    if key.mistakes:
        slips["named mistake"] = Decimal(chance.choice(key.mistakes).answer)
    return slips
