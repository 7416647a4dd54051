"""A part worked again from a student's own earlier answers."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from exgen.exporters.document import Text
from exgen.formulas.exact import evaluate
from exgen.formulas.notation import working_line
from exgen.formulas.rounding import rounded_text
from exgen.formulas.tree import Formula
from exgen.model.definition import Definition
from exgen.model.variant import Variant, fraction


class Reworked(NamedTuple):
    sources: tuple[str, ...]  # the student's answers that it rests on, by part id
    value: Fraction  # for a choice, the option's place
    lines: tuple[Text, ...]


def decimal_text(value: Fraction, least: int, most: int) -> tuple[str, bool]:
    """A number at the fewest places from `least` to `most` that hold it, and whether they do."""
    top, bottom = value.as_integer_ratio()
    places = next((p for p in range(least, most) if not top * 10**p % bottom), most)
    return rounded_text(value, places), not top * 10**places % bottom


class _Way:
    """One formula for a part, written out with whichever earlier answers a student gave."""

    def __init__(self, definition: Definition, part: str, formula: Formula, uses: tuple[str, ...]):
        self.uses = uses
        self._part = part
        self._places = definition.asked_places
        self._definition = replace(definition, steps=definition.steps | {part: formula})
        steps, stops = self._definition.steps, [*uses, *definition.function_steps]
        under = definition.reached(formula, stops)
        self._fixed = [n for n in under if n not in uses and (n not in steps or n in stops)]
        worked = [*(n for n in steps if n in under and n not in stops), part]
        self._shown = {
            name: set(definition.reached(steps[name], stops))
            for name in worked
            if name in definition.symbols and part in self._places
        }
        nodes = (node for name in worked for node in steps[name].nodes() if self._shown)
        self._conditions = {n.args[0].as_data(): n.args[0] for n in nodes if n.op == "where"}
        self._line = cache(self._write)

    def rework(self, variant: Variant, own: Mapping[str, Fraction]) -> Reworked:
        steps, most = self._definition.steps, self._definition.working_places
        sources = tuple(part for part in self.uses if part in own)
        printed = variant.givens | variant.values
        known = {name: fraction(printed[name]) for name in self._fixed}
        known |= {
            part: own[part] if part in own else self._key(variant, part) for part in self.uses
        }
        shown = [name for name, under in self._shown.items() if not under.isdisjoint(sources)]
        for name in dict.fromkeys([*shown, self._part]):
            known[name] = evaluate(steps[name], steps, known)
        rounded = set(variant.rounded.split()).difference(sources, shown)
        for name in (*sources, *shown):
            least = self._places.get(name, 0)
            printed[name], exact = decimal_text(
                known[name], least, least if name == self._part else most
            )
            if not exact:
                rounded.add(name)
        values = replace(variant, values=printed).slots()
        taken = tuple(bool(evaluate(test, steps, known)) for test in self._conditions.values())
        lines = (Text(self._line(name, taken, frozenset(rounded)), values) for name in shown)
        return Reworked(sources, known[self._part], tuple(lines))

    def _key(self, variant: Variant, part_id: str) -> Fraction:
        if part_id in self._places:
            return fraction(variant.values[part_id])
        steps, known = self._definition.steps, variant.known(self._definition.function_steps)
        return evaluate(steps[part_id], steps, known)

    def _write(self, step: str, taken: tuple[bool, ...], rounded: frozenset[str]) -> str:
        branches = dict(zip(self._conditions, taken, strict=True))
        return working_line(self._definition, step, branches, set(rounded))


class OwnNumbers:
    def __init__(self, definition: Definition) -> None:
        self._ways = [
            {
                route: _Way(definition, part.id, formula, uses)
                for route, formula, uses in definition.carried_ways(part.id)
            }
            for part in definition.parts
        ]

    def reworked(
        self, variant: Variant, position: int, own: Mapping[str, Fraction]
    ) -> Iterator[Reworked]:
        """Each way to a part that uses one of `own` and is defined. The key fills in the rest."""
        for route, way in self._ways[position].items():
            if route not in variant.keys[position].detours and not own.keys().isdisjoint(way.uses):
                with suppress(ArithmeticError):
                    yield way.rework(variant, own)
