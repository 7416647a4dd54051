"""What the rules need to know of an exercise's formulas, whatever the variant."""

from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from random import Random

from exgen.formulas.exact import evaluate
from exgen.formulas.tree import CONDITIONS, Formula
from exgen.model.definition import Definition
from exgen.samples.unseen import unseen_givens

Way = tuple[int, Formula, tuple[str, ...]]

# Formulas of these alone that agree at some arbitrary points agree everywhere.
_ALGEBRAIC = ("number", "add", "sub", "neg", "mul", "div", "pow", "sqrt")
_POINTS = 24


def distinct_ways(definition: Definition, part: str) -> list[Way]:
    """Less those that only rearrange an earlier one: they matter to rounding alone."""
    kept: list[Way] = []
    for route, formula, uses in definition.carried_ways(part):
        if not any(u == uses and _rearranges(definition, formula, f, uses) for _, f, u in kept):
            kept.append((route, formula, uses))
    return kept


def _rearranges(
    definition: Definition, later: Formula, earlier: Formula, uses: Collection[str]
) -> bool:
    """Whether the earlier formula has the later one's value wherever that has one."""
    unknowns = sorted({n for f in (later, earlier) for n in _unknowns(definition, f, uses)})
    if "" in unknowns:
        return False

    def value(formula: Formula, point: Mapping[str, Fraction]) -> Fraction | None:
        try:
            return evaluate(formula, definition.steps, point)
        except ArithmeticError:
            return None

    chance, agreed = Random(0), 0
    for _ in range(_POINTS):
        point = {n: Fraction((chance.random() - 0.5) * 10 ** chance.random()) for n in unknowns}
        if (found := value(later, point)) is not None:
            other = value(earlier, point)
            if other is None or abs(other - found) * 10**30 > abs(found):
                return False
            agreed += 1
    return agreed >= _POINTS // 4


def _unknowns(definition: Definition, formula: Formula, uses: Collection[str]) -> Iterator[str]:
    """The earlier answers, and the names that rest on none. "" stands for any other operator."""
    if formula.op != "name":
        if formula.op not in _ALGEBRAIC:
            yield ""
        for argument in formula.args:
            yield from _unknowns(definition, argument, uses)
    elif formula.value in uses or set(uses).isdisjoint(definition.reached(formula, uses)):
        yield formula.value
    else:
        yield from _unknowns(definition, definition.steps[formula.value], uses)


def givens(definition: Definition, formula: Formula, uses: Collection[str]) -> set[str]:
    """The numbers in the question that a formula uses beside the earlier answers."""
    shown = {*definition.givens, *definition.printed_steps} - unseen_givens(definition) - {*uses}
    return shown.intersection(definition.reached(formula, [*uses, *definition.printed_steps]))


def divides(definition: Definition, formula: Formula, uses: Collection[str]) -> bool:
    """Whether an earlier answer is part of a quotient, which one like the rest would cancel."""
    if set(uses).isdisjoint(definition.reached(formula, [*uses, *definition.function_steps])):
        return False
    if formula.op == "name":
        name = formula.value
        return name not in uses and divides(definition, definition.steps[name], uses)
    return formula.op == "div" or any(divides(definition, each, uses) for each in formula.args)


def scales(definition: Definition, formula: Formula, uses: Collection[str]) -> Iterator[Formula]:
    """The pieces that multiply a whole formula and use no earlier answer."""
    if set(uses).isdisjoint(definition.reached(formula, [*uses, *definition.function_steps])):
        yield from pieces(definition, formula, uses)
    elif formula.op == "name" and formula.value not in uses:
        yield from scales(definition, definition.steps[formula.value], uses)
    elif formula.op in ("mul", "div", "neg", "abs", "where"):
        for argument in formula.args[: 1 if formula.op == "div" else None]:
            yield from scales(definition, argument, uses)


def cancellable(definition: Definition, formula: Formula, uses: Collection[str]) -> set[str]:
    """The names that multiply a whole formula in which an earlier answer is part of a quotient."""
    found = scales(definition, formula, uses) if divides(definition, formula, uses) else ()
    return {name for piece in found for name in factors(definition, piece, uses)}


def pieces(
    definition: Definition, formula: Formula, uses: Collection[str], without: Collection[str] = ()
) -> Iterator[Formula]:
    """The largest pieces that are free of some earlier answers, or of all, and their factors."""
    under = definition.reached(formula, [*uses, *definition.function_steps])
    if formula.op in CONDITIONS or not under:
        return
    free = set(without or uses).isdisjoint(under)
    if free:
        yield formula
    if free and formula.op not in ("mul", "div"):
        return
    if formula.op != "name":
        for argument in formula.args:
            yield from pieces(definition, argument, uses, without)
    elif formula.value not in uses:
        yield from pieces(definition, definition.steps[formula.value], uses, without)


def factors(definition: Definition, formula: Formula, uses: Collection[str]) -> Iterator[str]:
    """The names that a formula only multiplies or divides on their way into a sum."""
    if formula.op == "name" and formula.value not in uses and formula.value in definition.steps:
        yield from factors(definition, definition.steps[formula.value], uses)
    if formula.op in ("mul", "div"):
        yield from (argument.value for argument in formula.args if argument.op == "name")
    if formula.op in ("add", "sub", "neg", "abs", "where", "mul", "div"):
        for argument in formula.args:
            yield from factors(definition, argument, uses)
