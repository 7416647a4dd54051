"""A step as a line of TeX: in symbols, then in numbers, then its result."""

import re
from collections.abc import Mapping
from copy import copy
from typing import NamedTuple, Protocol

from exgen.formulas.operator_record import ATOM, POWER, PRODUCT, SUM, Piece
from exgen.formulas.operators import OPERATORS
from exgen.formulas.tree import CONDITIONS, Data, Formula, reached

_MOST_TERMS = 25
_WRITTEN_OUT = 4  # the most terms of a sum over a list that are all shown
_ONE_LINE = 62  # about as many characters as fit across a page, or a phone held sideways

UNLESS_EXACT = r"\approx{}"
"""Printed as = where no value between it and the next one is rounded."""


class Steps(Protocol):
    """What notation needs of an exercise."""

    steps: dict[str, Formula]
    symbols: dict[str, str]

    @property
    def function_steps(self) -> list[str]: ...

    @property
    def readings(self) -> Mapping[str, Formula]: ...


class _TexWriter(NamedTuple):
    definition: Steps
    branches: Mapping[Data, bool]
    in_numbers: bool
    leading: bool = True  # otherwise a number follows an operator, and is bracketed if negative
    slashed: bool = False

    def holds(self, condition: Formula) -> bool:
        return self.branches[condition.as_data()]

    def write(self, node: Formula) -> Piece:
        match node.op:
            case "number":
                return Piece(f"{node.value:f}", SUM if node.value < 0 else ATOM)
            case "name":
                return self._name(node.value)
            case "add" if terms := self._over_a_list(node):
                *shown, last = (self.later(term).at_least(PRODUCT) for term in terms)
                kept = shown[: 1 if terms[0].args else 2]
                return Piece(" + ".join([*kept, r"\cdots", last]), SUM)
        notation = OPERATORS[node.op].notation
        assert notation, "a condition is never a step, and so is never written"
        return notation(self, *node.args)

    def enclosed(self, node: Formula) -> str:
        return self._replace(leading=True).write(node).tex

    def small(self, node: Formula) -> str:
        return self._replace(slashed=True).enclosed(node)

    def later(self, node: Formula) -> Piece:
        return self._replace(leading=False).write(node)

    def _over_a_list(self, node: Formula) -> list[Formula]:
        """The terms of a long sum, if they only count through a list, or are too many to read."""
        terms: list[Formula] = []
        while node.op == "add":
            node, term = node.args
            terms.insert(0, term)
        terms.insert(0, node)
        if len(terms) > _MOST_TERMS:
            return terms
        shapes = {self._shape(term).replace(f"_{i}'", "_'") for i, term in enumerate(terms, 1)}
        return terms if len(terms) > _WRITTEN_OUT and len(shapes) == 1 else []

    def _shape(self, node: Formula) -> str:
        for name in node.names():
            if name not in self.definition.symbols:
                return self._shape(node.substituted(name, self.definition.steps[name]))
        return repr(node.as_data())

    def _name(self, name: str) -> Piece:
        symbol = self.definition.symbols.get(name)
        if symbol is None:
            return self.write(self.definition.steps[name])
        if self.in_numbers:
            return Piece(f"{{{{{name}}}}}" if self.leading else f"{{{{({name})}}}}", ATOM)
        if symbol.startswith(r"\sum"):
            return Piece(symbol, PRODUCT)
        return symbol_piece(symbol)


def symbol_piece(symbol: str) -> Piece:
    outside = re.sub(r"\{[^{}]*\}|\([^()]*\)", "", symbol)
    if re.search("[-+/]", outside):
        return Piece(symbol, SUM)
    return Piece(symbol, POWER if re.search(r"['^]", outside) else ATOM)


def in_symbols(definition: Steps, formula: Formula, more: Mapping[str, str]) -> str:
    """With `more` symbols than the exercise's own. It is empty if a condition decides the form."""
    steps = copy(definition)
    steps.symbols = {**definition.symbols, **more}
    unnamed = set(reached(formula, steps.steps, steps.symbols)) & steps.steps.keys()
    written = [formula, *(steps.steps[name] for name in unnamed - steps.symbols.keys())]
    if any(node.op in CONDITIONS for each in written for node in each.nodes()):
        return ""
    return _TexWriter(steps, {}, in_numbers=False).small(formula)


def working_line(
    definition: Steps, step: str, branches: Mapping[Data, bool], rounded: set[str]
) -> str:
    """Display maths with slots. `rounded` names the steps whose printed values are not exact."""
    formula, result = definition.steps[step], f"{{{{{step}}}}}"
    stages = []
    if step not in (*definition.function_steps, *definition.readings):
        symbols, numbers = (
            _TexWriter(definition, branches, in_numbers).write(formula).tex
            for in_numbers in (False, True)
        )
        inexact = _inexact(numbers, rounded)
        same = len({re.sub("[{} ]", "", tex) for tex in (symbols, definition.symbols[step])}) == 1
        if not (same or re.fullmatch(r"[-\d.]+", symbols)):
            stages.append(f"= {symbols}")
        if not re.fullmatch(r"[-\d.]+|\{\{\w+\}\}", numbers) and numbers != symbols:
            stages.append(rf"\approx {numbers}" if inexact else f"= {numbers}")
    stages.append(rf"\approx {result}" if step in rounded else f"= {result}")
    symbol = definition.symbols[step]
    if _width(" ".join([symbol, *stages])) <= _ONE_LINE or len(stages) < 3:
        return f"$${symbol} {' '.join(stages)}$$"
    if _width(" ".join([symbol, *stages[1:]])) <= _ONE_LINE:
        stages[1:] = [" ".join(stages[1:])]
    rows = r" \\ &".join(stages)
    return rf"$$\begin{{aligned}} {symbol} &{rows} \end{{aligned}}$$"


def written(definition: Steps, formula: Formula, in_numbers: bool) -> Piece:
    """A formula that is the same in every variant: it has no `where`."""
    return _TexWriter(definition, {}, in_numbers).write(formula)


def with_relations(text: str, rounded: set[str]) -> str:
    first, *stages = text.split(UNLESS_EXACT)
    return first + "".join((r"\approx" if _inexact(s, rounded) else "=") + s for s in stages)


def _inexact(tex: str, rounded: set[str]) -> bool:
    return any(name in rounded for name in re.findall(r"\{\{\(?(\w+)", tex))


def _width(tex: str) -> int:
    tex = re.sub(r"\{\{[\w()]+\}\}", "0.000", tex)
    return len(re.sub(r"[{}_^ ]", "", re.sub(r"\\[A-Za-z]+", "x", tex)))
