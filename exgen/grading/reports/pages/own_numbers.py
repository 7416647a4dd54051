"""A part worked again from a student's own earlier answers."""

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from functools import cache

from exgen.exporters.document import Text
from exgen.formulas.exact import evaluate
from exgen.formulas.notation import working_line
from exgen.formulas.rounding import magnitude, rounded_text
from exgen.formulas.tree import Formula
from exgen.model.definition import Definition
from exgen.model.variant import Variant, fraction
from graders import Mark

_FEWEST_FIGURES = 3


def decimal_text(value: Fraction, least: int, most: int) -> tuple[str, bool]:
    """A number at the fewest places from `least` to `most` that hold it, and whether they do."""
    places = next((p for p in range(least, most) if not 10**p % value.denominator), most)
    return rounded_text(value, places), not 10**places % value.denominator


def own_text(definition: Definition, name: str, value: Fraction) -> tuple[str, bool]:
    """A student's earlier answer or a step from it, with its digits however small it is."""
    asked, most = definition.numbers.get(name), definition.working_places
    least = max(asked.places_for(value), 0) if asked else 0
    if magnitude(value) <= -most:
        most = _FEWEST_FIGURES - 1 - magnitude(value)
    return decimal_text(value, least, max(least, most))


class OwnNumbers:
    """One formula for a part, written out with whichever earlier answers a student gave."""

    def __init__(self, definition: Definition, part: str, formula: Formula, uses: tuple[str, ...]):
        self._part = part
        self._numbers = definition.numbers
        self._definition = replace(definition, steps=definition.steps | {part: formula})
        steps, stops = self._definition.steps, [*uses, *definition.function_steps]
        under = definition.reached(formula, stops)
        self._fixed = [n for n in under if n not in uses and (n not in steps or n in stops)]
        worked = [*(n for n in steps if n in under and n not in stops), part]
        self._shown = {
            name: set(definition.reached(steps[name], stops))
            for name in worked
            if name in definition.symbols and part in self._numbers
        }
        nodes = (node for name in worked for node in steps[name].nodes() if self._shown)
        self._conditions = {n.args[0].as_data(): n.args[0] for n in nodes if n.op == "where"}
        self._line = cache(self._write)

    def lines(self, variant: Variant, mark: Mark, sources: Collection[str]) -> tuple[Text, ...]:
        """The working that leads to the mark's expected value. `sources` are the student's own."""
        steps = self._definition.steps
        printed = variant.givens | variant.values
        known = {name: fraction(printed[name]) for name in self._fixed} | dict(mark.own)
        shown = [name for name, under in self._shown.items() if not under.isdisjoint(sources)]
        assert mark.expected is not None
        known[self._part] = mark.expected
        for name in (name for name in shown if name != self._part):
            known[name] = evaluate(steps[name], steps, known)
        rounded = set(variant.rounded.split()).difference(sources, shown)
        for name in (*sources, *shown):
            asked, value = self._numbers.get(name), known[name]
            if asked and name == self._part:
                printed[name] = asked.written(value)
                exact = Fraction(printed[name]) == value
            else:
                printed[name], exact = own_text(self._definition, name, value)
            if not exact:
                rounded.add(name)
        values = replace(variant, values=printed).slots()
        taken = tuple(bool(evaluate(test, steps, known)) for test in self._conditions.values())
        return tuple(Text(self._line(name, taken, frozenset(rounded)), values) for name in shown)

    def _write(self, step: str, taken: tuple[bool, ...], rounded: frozenset[str]) -> str:
        branches = dict(zip(self._conditions, taken, strict=True))
        return working_line(self._definition, step, branches, set(rounded))
