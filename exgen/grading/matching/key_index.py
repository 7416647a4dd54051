"""Whose sheet some numbers were worked on, where chance cannot explain the match."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby
from math import comb, prod
from typing import NamedTuple

from exgen.model.manifest import IssuedSheet, Manifest
from graders import UnreadableError, read_number

# In at most this share of classes may chance alone name somebody, by a cautious estimate.
_FALSE_ALARMS = 0.01
# One misread given, worked through, is the whole key of some other variant of that problem.
_LEAST_CHANCE_IN_A_PROBLEM = 1e-6
FEWEST_NUMBERS = 2  # one may always be luck


class TypedNumber(NamedTuple):
    """A typed number other than 0, which is the answer on many sheets and the easiest guess."""

    problem: int  # from 1
    position: int
    value: float

    @property
    def digits(self) -> str:
        return f"{abs(self.value):e}".partition("e")[0].replace(".", "").rstrip("0")

    @property
    def rarity(self) -> int:
        """Among how many numbers of its size and precision it is one: 46 for 0.4600."""
        return int(self.digits[:4])

    def is_key_of(self, sheet: IssuedSheet) -> bool:
        window = _window(sheet, self.problem, self.position)
        return window is not None and window[0] <= self.value <= window[1]


class Holder(NamedTuple):
    sheet: IssuedSheet
    fitting: int  # how many of the numbers are its key


class KeyIndex:
    """A part's keys are sorted when it is first asked about, which a sound class seldom needs."""

    def __init__(self, manifest: Manifest) -> None:
        self._sheets = manifest.sheets
        self._decimal_mark = manifest.settings.policy.decimal_mark
        self._places = manifest.places()
        self._column = cache(self._sorted_keys)
        # Each student could be taken for each of the others.
        self._most_chance = _FALSE_ALARMS / max(len(self._sheets), 1) ** 2

    def numbers_in(self, answers: Mapping[str, str]) -> list[TypedNumber]:
        numbers = []
        for part, text in answers.items():
            with suppress(UnreadableError, OverflowError):
                if value := float(read_number(text, self._decimal_mark) or 0):
                    numbers.append(TypedNumber(*self._places[part], value))
        return sorted(numbers)

    def holder(
        self, strays: Sequence[TypedNumber], own: Collection[TypedNumber] = ()
    ) -> Holder | None:
        """The one sheet whose key `strays` surely are. `own` are right on the student's sheet."""
        if len(strays) < FEWEST_NUMBERS:
            return None
        # A classmate seldom shares a key, so this spares nearly every student the search.
        against = prod(number.rarity for number in own if number.rarity > 99)
        if prod(number.rarity for number in strays) * self._most_chance < against:
            return None
        holders = {number: self._holders(number) for number in strays}
        counts = Counter(at for found in holders.values() for at in found)
        most = max(counts.values(), default=0)
        if most < FEWEST_NUMBERS:
            return None
        (chance, at), *others = sorted(
            (self._chance(at, holders, own), at) for at, count in counts.items() if count == most
        )
        sure = chance <= self._most_chance and not (others and others[0][0] <= self._most_chance)
        return Holder(self._sheets[at], most) if sure else None

    def best_version(self, numbers: Sequence[TypedNumber]) -> Holder | None:
        """Versions are few, and the student surely had one, so any lead will do."""
        counts = Counter(at for number in numbers for at in self._holders(number)).most_common(2)
        if not counts or (counts[1:] and counts[0][1] == counts[1][1]):
            return None
        return Holder(self._sheets[counts[0][0]], counts[0][1])

    def _chance(
        self, at: int, holders: Mapping[TypedNumber, set[int]], own: Collection[TypedNumber]
    ) -> float:
        """That so many of the numbers would fit a given stranger's sheet, and `own` their own."""
        sheet = self._sheets[at]
        fitting = [number for number, found in holders.items() if at in found]
        chance = float(comb(len(holders), len(fitting)))
        # Problems are drawn independently, but a problem's answers go together.
        for _, group in groupby(fitting, key=lambda number: number.problem):
            numbers = list(group)
            alike = len(set.intersection(*(holders[number] for number in numbers))) - 1
            apart = prod(self._share(number, sheet, holders[number]) for number in numbers)
            chance *= max(apart, alike / len(self._sheets), _LEAST_CHANCE_IN_A_PROBLEM)
        return chance * prod(number.rarity for number in own if not number.is_key_of(sheet))

    def _share(self, number: TypedNumber, sheet: IssuedSheet, holders: set[int]) -> float:
        """Of the keys that it fits: as counted, or as its digits and the window suggest."""
        low, high = _window(sheet, number.problem, number.position) or (0, 0)
        counted = (len(holders) - 1) / len(self._sheets)
        return min(1, max(counted, 1 / number.rarity, (high - low) / abs(number.value)))

    def _holders(self, number: TypedNumber) -> set[int]:
        windows, widest = self._column(number.problem, number.position)
        start = bisect_left(windows, (number.value - 2 * widest,))
        end = bisect_right(windows, (number.value, float("inf")))
        return {at for _, high, at in windows[start:end] if number.value <= high}

    def _sorted_keys(self, *place: int) -> tuple[list[tuple[float, float, int]], float]:
        windows = sorted(self._windows(*place))
        return windows, max((high - low for low, high, _ in windows), default=0)

    def _windows(self, problem: int, position: int) -> Iterator[tuple[float, float, int]]:
        for at, sheet in enumerate(self._sheets):
            if window := _window(sheet, problem, position):
                yield *window, at


def _window(sheet: IssuedSheet, problem: int, position: int) -> tuple[float, float] | None:
    keys = sheet.variants[problem - 1].keys
    if position < len(keys) and keys[position].low:
        return float(keys[position].low), float(keys[position].high)
    return None
