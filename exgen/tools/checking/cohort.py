"""The real marking, over the mix of cases that is drawn by default."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle, islice
from string import ascii_uppercase

import numpy as np

from exgen.authoring.exercise import Exercise
from exgen.exporters.compose import ProblemComposer
from exgen.formulas.batch import Batch, Floats
from exgen.grading.marking.marker import Marker
from exgen.model.definition import NumberPart
from exgen.model.peers import FEWEST_PEERS, peers_of
from exgen.model.settings import PolicySettings
from exgen.model.variant import Key, Variant


class Cohort:
    """Variants, known by their rows, to be answered as a class would."""

    def __init__(self, exercise: Exercise, variants: Sequence[Variant], batch: Batch) -> None:
        self.definition = definition = exercise.definition
        self.variants = variants
        self.batch = batch
        self.numbers = [part for part in definition.parts if isinstance(part, NumberPart)]
        self.obvious = {part: batch.holds(when) for part, when in exercise.obvious.items()}
        self.positions = {part.id: at for at, part in enumerate(definition.parts)}
        rare = {name for name, case in exercise.case_list.items() if case.on_request}
        cases: dict[str, list[int]] = {}
        for row, variant in enumerate(variants):
            if variant.case not in rare:
                cases.setdefault(variant.case, []).append(row)
        self.everyone = _in_turn(list(cases.values()))
        # Answers are chosen on one half and measured on the other, so that luck does not count.
        self.seen = _in_turn([rows[::2] for rows in cases.values()])
        self.unseen = _in_turn([rows[1::2] or rows for rows in cases.values()])
        peers = peers_of(definition, (variants[row] for row in self.everyone[:FEWEST_PEERS]))
        problem = replace(ProblemComposer.alone(definition).issued, peers={definition.name: peers})
        self._marker = Marker(definition, problem, PolicySettings())

    def keys(self, part: str) -> list[Key]:
        return [variant.keys[self.positions[part]] for variant in self.variants]

    def weights(self, rows: Sequence[int]) -> Floats:
        """The share of these rows that each variant has."""
        return np.bincount(rows, minlength=len(self.variants)) / len(rows)

    def credits(self, row: int, typed: Mapping[str, str]) -> dict[str, float]:
        """What each number part earns under the default policy. An option is given by its id."""
        variant = self.variants[row]
        letters = {
            key.id: ascii_uppercase[key.options.index(typed[key.id])]
            for key in variant.keys
            if typed.get(key.id) in key.options
        }
        marks = self._marker.mark(variant, {**typed, **letters})
        return {part.id: float(marks[self.positions[part.id]].credit) for part in self.numbers}


def _in_turn(cases: Sequence[Sequence[int]]) -> list[int]:
    """A row of each case in turn, so that any stretch has the cases equally often."""
    longest = max(map(len, cases), default=0)
    return [row for turn in islice(zip(*map(cycle, cases)), longest) for row in turn]  # noqa: B905
