"""A step as a line of TeX: in symbols, then in numbers, then its result."""

import re
from collections.abc import Mapping
from typing import NamedTuple, Protocol

from exgen.formulas.tree import Data, Formula

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_FUNCTIONS = {"max": r"\max", "min": r"\min", "sign": r"\operatorname{sign}"}
_WRITTEN_OUT = 4  # the most terms of a sum over a list that are all shown
_ONE_LINE = 62  # about as many characters as fit across a page, or a phone held sideways


class Steps(Protocol):
    """What notation needs of an exercise."""

    steps: dict[str, Formula]
    symbols: dict[str, str]

    @property
    def function_steps(self) -> list[str]: ...


class _Piece(NamedTuple):
    tex: str
    binding: int

    def at_least(self, binding: int) -> str:
        return self.tex if self.binding >= binding else _bracketed(self.tex)


def _bracketed(tex: str, opening: str = "(", closing: str = ")") -> str:
    if r"\frac" in tex or r"\sqrt" in tex:
        return rf"\left{opening} {tex}\right{closing}"
    return f"{opening}{' ' if opening[-1].isalpha() else ''}{tex}{closing}"


class _Writer(NamedTuple):
    definition: Steps
    branches: Mapping[Data, bool]
    in_numbers: bool

    def write(self, node: Formula, *, leading: bool = True) -> _Piece:
        """A number that is not `leading` follows an operator, and is bracketed if negative."""
        first, *others = node.args or (node,)
        match node.op:
            case "number":
                return _Piece(f"{node.value:f}", _SUM if node.value < 0 else _ATOM)
            case "name":
                return self._name(node.value, leading)
            case "where":
                taken = others[0 if self.branches[first.as_data()] else 1]
                return self.write(taken, leading=leading)
            case "add" if terms := self._over_a_list(node):
                *shown, last = (self._later(term).at_least(_PRODUCT) for term in terms)
                kept = shown[: 1 if terms[0].args else 2]
                return _Piece(" + ".join([*kept, r"\cdots", last]), _SUM)
            case "add" | "sub":
                left, right = self.write(first, leading=leading), self._later(others[0])
                if node.op == "add" and not right.tex.startswith("-"):
                    return _Piece(f"{left.tex} + {right.tex}", _SUM)
                sign = "+" if node.op == "add" else "-"
                return _Piece(f"{left.tex} {sign} {right.at_least(_PRODUCT)}", _SUM)
            case "mul":
                factor = self._later(first).at_least(_PRODUCT)
                other = self._later(others[0]).at_least(_PRODUCT)
                crossed = self.in_numbers or re.match(r"\d|\\frac", other)
                return _Piece(factor + (r" \times " if crossed else r"\,") + other, _PRODUCT)
            case "div":
                above, below = map(self._storey, node.args)
                return _Piece(rf"\frac{{{above} }}{{{below} }}", _POWER)
            case "pow":
                return _Piece(f"{self._later(first).at_least(_ATOM)}^{{{others[0].value}}}", _POWER)
            case "neg":
                return _Piece(f"-{self._later(first).at_least(_PRODUCT)}", _SUM)
            case "sqrt":
                return _Piece(rf"\sqrt{{{self.write(first).tex} }}", _POWER)
            case "abs":
                return _Piece(_bracketed(self.write(first).tex, r"\lvert", r"\rvert "), _ATOM)
            case "ceil":
                return _Piece(_bracketed(self.write(first).tex, r"\lceil", r"\rceil "), _ATOM)
        arguments = r",\ ".join(self.write(arg).tex for arg in node.args)
        return _Piece(_FUNCTIONS[node.op] + _bracketed(arguments), _POWER)

    def _storey(self, node: Formula) -> str:
        """A numerator or a denominator. A simple quotient in it is slashed, to stay legible."""
        if node.op == "div":
            above, below = map(self._later, node.args)
            if r"\frac" not in above.tex + below.tex:
                return f"{above.at_least(_PRODUCT)}/{below.at_least(_POWER)}"
        return self.write(node).tex

    def _over_a_list(self, node: Formula) -> list[Formula]:
        """The terms of a long sum, if they differ only in counting through a list."""
        terms: list[Formula] = []
        while node.op == "add":
            node, term = node.args
            terms.insert(0, term)
        terms.insert(0, node)
        shapes = {self._shape(term).replace(f"_{i}'", "_'") for i, term in enumerate(terms, 1)}
        return terms if len(terms) > _WRITTEN_OUT and len(shapes) == 1 else []

    def _shape(self, node: Formula) -> str:
        for name in node.names():
            if name not in self.definition.symbols:
                return self._shape(node.substituted(name, self.definition.steps[name]))
        return repr(node.as_data())

    def _later(self, node: Formula) -> _Piece:
        return self.write(node, leading=False)

    def _name(self, name: str, leading: bool) -> _Piece:
        symbol = self.definition.symbols.get(name)
        if symbol is None:
            return self.write(self.definition.steps[name], leading=leading)
        if self.in_numbers:
            return _Piece(f"{{{{{name}}}}}" if leading else f"{{{{({name})}}}}", _ATOM)
        outside = re.sub(r"\{[^{}]*\}|\([^()]*\)", "", symbol)
        if re.search("[-+/]", outside):
            return _Piece(symbol, _SUM)
        return _Piece(symbol, _POWER if re.search(r"['^]", outside) else _ATOM)


def working_line(
    definition: Steps, step: str, branches: Mapping[Data, bool], rounded: set[str]
) -> str:
    """Display maths with slots. `rounded` names the steps whose printed values are not exact."""
    formula, result = definition.steps[step], f"{{{{{step}}}}}"
    stages = []
    if step not in definition.function_steps:
        symbols, numbers = (
            _Writer(definition, branches, in_numbers).write(formula).tex
            for in_numbers in (False, True)
        )
        inexact = any(name in rounded for name in re.findall(r"\{\{\(?(\w+)", numbers))
        if not re.fullmatch(r"[-\d.]+", symbols):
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


def _width(tex: str) -> int:
    tex = re.sub(r"\{\{[\w()]+\}\}", "0.000", tex)
    return len(re.sub(r"[{}_^ ]", "", re.sub(r"\\[A-Za-z]+", "x", tex)))
