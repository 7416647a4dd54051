"""The mathematical half of the authoring interface: givens, steps, requirements and cases."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple, TypeVar

from exgen.authoring.facts import Facts, Level
from exgen.authoring.grid import Grid
from exgen.authoring.requirement import Case, Requirement, positive_definite
from exgen.authoring.source_lines import SourceLine, authors_line
from exgen.authoring.special_steps import Function
from exgen.authoring.table_readings import table_methods
from exgen.errors import ExgenError, check_known
from exgen.formulas.matrix import Matrix
from exgen.formulas.tree import (
    DEEPEST,
    Condition,
    Formula,
    Operand,
    allow_deep_formulas,
    as_condition,
    as_decimal,
    as_formula,
    as_quantity,
    named,
)
from exgen.model.definition import TABLE, Definition
from exgen.model.sample import samples_in

Number = int | float | str
W = TypeVar("W", bound="Working")

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_ROOM_TO_SPARE = 0.002  # the least eigenvalue of a drawn correlation matrix
_MOST_IN_LIST = 50
# What Python makes of \bar, \theta, \nu and the like outside a raw string.
_ESCAPED = re.compile(r"[\a\b\f\v\r\t]|\n(?=(?:u|eq?|otin|abla)(?![a-z.]))")


class EscapeError(ExgenError):
    def __init__(self, character: str, raw: str = 'r"..." strings') -> None:
        super().__init__(f"the text holds the control character {character!r}. Write TeX in {raw}.")
        self.character = character


class Route(NamedTuple):
    step: str
    formula: Formula
    when: Formula
    place: SourceLine


class Working:
    """What is drawn and what follows from it. `Exercise` adds the words."""

    def __init__(self, definition: Definition) -> None:
        allow_deep_formulas()
        self.definition = definition
        self.grids: dict[str, Grid] = {}
        self.lists: dict[str, list[str]] = {}  # the names of each list's givens
        self.matrices: dict[str, Matrix] = {}
        self.limits: list[Requirement] = []
        self.requirements: list[Requirement] = []
        self.case_list: dict[str, Case] = {}
        self.facts = Facts()
        self.route_list: list[Route] = []
        self.correlated: set[str] = set()  # the names that `correlations` has seen
        self.software_errors: dict[str, Formula] = {}
        self.software_needs: list[Requirement] = []
        self.offers_software = False
        self.place = authors_line()
        self.places: dict[str, SourceLine] = {}  # by name
        self._depths: dict[str, int] = {}  # of each step

    def about(
        self,
        summary: str = "",
        *,
        topic: str = "",
        order: int = 0,
        level: Level | None = None,
        minutes: int | None = None,
        assumes: str = "",
        cases: Mapping[str, str] | None = None,
    ) -> None:
        """Describe the exercise to instructors, in plain text. Students see none of it.

        `order` is its place within the topic, `minutes` an estimate of a student's time, and
        `cases` says what each case means.
        """
        self.facts = Facts(summary, topic, order, level, minutes, assumes, cases or {})
        self.places["the description"] = authors_line()

    def given(
        self,
        name: str,
        symbol: str,
        low: Number,
        high: Number,
        step: Number = 1,
        *,
        around: Operand | None = None,
        least: Number | None = None,
    ) -> Formula:
        """A number drawn from low, low + step, ..., high, plus `around` if that is set.

        It prints with the places of `low` or `step`. A whole-number grid stays whole, and no
        value is below `least`, whatever an assignment sets.
        """
        grid = Grid.spanning(*map(as_decimal, (low, high, step)))
        if grid.fixed and as_decimal(low) != as_decimal(high):
            raise ExgenError(f"a step of {step} from {low} passes {high}. Give a smaller step.")
        centre = None if around is None else self._checked(around)
        if centre is not None and not centre.names():
            raise ExgenError("around= needs a given or a step. Add a number to low and high.")
        given = self._given(name, symbol, replace(grid, around=centre))
        if grid.places == 0 and around is None:
            self._limit(f"{name} is a whole number", Formula("ceil", given) == given)
        if least is not None:
            self._limit(f"{name} is at least {least}", given >= as_decimal(least))
        return given

    def given_from(self, name: str, symbol: str, values: Sequence[Number]) -> Formula:
        """A number drawn from a list, such as the confidence levels 0.90, 0.95 and 0.99."""
        if isinstance(values, str) or not len(values):
            raise ExgenError('give the values in a list, such as ["0.90", "0.95"].')
        return self._given(name, symbol, Grid.listing(*map(as_decimal, values)))

    def given_list(
        self,
        name: str,
        symbol: str,
        size: int,
        low: Number,
        high: Number,
        step: Number = 1,
        *,
        around: Operand | Sequence[Operand] | None = None,
        least: Number | None = None,
    ) -> list[Formula]:
        """`size` givens called name_1, name_2, ..., for `table` to show and `total` to add up.

        `around` is one centre for all, or one for each.
        """
        centres = around if isinstance(around, Sequence) else [around] * size
        if not 2 <= size <= _MOST_IN_LIST or len(centres) != size:
            raise ExgenError(f"a list holds from 2 to {_MOST_IN_LIST} values, with a centre each.")
        self._declare(name)
        self.lists[name] = [f"{name}_{i}" for i in range(1, size + 1)]
        stem = f"{{{symbol} }}" if "_" in symbol else symbol  # TeX allows one subscript
        return [
            self.given(
                f"{name}_{i}", f"{stem}_{{{i}}}", low, high, step, around=centre, least=least
            )
            for i, centre in enumerate(centres, start=1)
        ]

    def step(self, name: str, symbol: str, formula: Operand) -> Formula:
        """A named result. With an empty symbol, the working shows its formula in its place."""
        checked = as_quantity(self._checked(formula))
        self._declare(name)
        if symbol and checked.op == "rounded":
            checked = Formula("printed", *checked.args)
        self.definition.steps[name] = checked
        self._depths[name] = self._depth(checked)
        if symbol:
            self.definition.symbols[name] = _bare(symbol)
        self._read_tables()
        return named(name)

    def accept_tables(self) -> None:
        """Accept what printed tables give: normal areas, and critical values of z, t, χ² and F."""
        self.places[TABLE] = authors_line()
        self._read_tables()

    def _read_tables(self) -> None:
        if TABLE in self.places:
            own = [method for method in self.definition.methods if method.id != TABLE]
            self.definition.methods = own + table_methods(self.definition.steps)

    def call(
        self, name: str, symbol: str, function: Callable[..., float], *arguments: Operand
    ) -> Formula:
        """A step worked out by a Python function. Follow-through does not pass through it."""
        if not (symbol and callable(function) and arguments):
            raise ExgenError(
                "a function step needs a symbol, a function and at least one argument: "
                'ex.call("ways", "N", math.comb, n, k).'
            )
        called = Function(name, function, authors_line())
        return self.step(name, symbol, Formula("call", *arguments, value=called))

    def route(self, step: Formula, formula: Formula, *, when: Condition = True) -> None:
        """Another way to the same value, which rounds differently. The window covers it.

        `when` tells `check` where the route leads to the step, if it does not do so everywhere.
        """
        name, way = self._step_name(step), as_quantity(self._checked(formula))
        self.definition.routes.setdefault(name, []).append(way)
        self.route_list.append(Route(name, way, self._when(when), authors_line()))

    def require(self, name: str, condition: Formula) -> None:
        """A condition without which the key would be wrong. It is never waived."""
        self._add(Requirement(name, self._when(condition), "need"))

    def prefer(self, name: str, condition: Formula) -> None:
        """A condition for a good problem, waived where the givens that are set leave no choice."""
        self._add(Requirement(name, self._when(condition), "wish"))

    def software(self, *steps: Formula, error: Operand = 0, needs: Condition = True) -> None:
        """Allow for a program that stops early, on sheets with `data = true` alone.

        Its results for the steps may be off by `error`. Draws keep to `needs`, a condition
        without which it could reach another conclusion.
        """
        self.software_errors |= dict.fromkeys(map(self._step_name, steps), self._checked(error))
        if needs is not True:
            name = "software reaches the same conclusion"
            self.software_needs.append(Requirement(name, self._when(needs), "margin"))

    def correlations(self, *rows: Sequence[Operand], of: Sequence[str] = ()) -> None:
        """Require that real data can have these correlations: the rows below the diagonal.

        `of` names the variables, for `data`. A later call may put another in place of the last.
        """
        if [len(row) for row in rows] != list(range(1, len(rows) + 1)):
            raise ExgenError("give the rows below the diagonal: [r21], [r31, r32], ...")
        matrix = [[self._checked(cell) for cell in row] for row in ([], *rows)]
        if of:
            self._add_variables(of, matrix)
        used = dict.fromkeys(name for row in matrix for cell in row for name in cell.names())
        self.correlated.update(used)
        names = ", ".join(used)
        self._limit(
            f"real data can have the correlations {names} (their matrix is positive definite)",
            positive_definite(matrix, 1),
        )
        roomy = f"the correlation matrix of {names} is positive definite with room to spare"
        self._add(Requirement(roomy, positive_definite(matrix, 1 - _ROOM_TO_SPARE), "margin"))

    def cases(self, **conditions: Formula) -> None:
        """The behaviours that variants show, drawn equally often unless the assignment says."""
        self._cases(conditions, on_request=False)

    def cases_on_request(self, **conditions: Formula) -> None:
        """Cases drawn only when named. They take precedence where they overlap the others."""
        self._cases(conditions, on_request=True)

    def in_case(self, name: str) -> Formula:
        """The condition that a variant is of this case."""
        check_known("case", self.case_list, name)
        case = self.case_list[name]
        special = [] if case.on_request else [c for c in self.case_list.values() if c.on_request]
        return reduce(Formula.__and__, (~other.condition for other in special), case.condition)

    def itemized(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The settings, with that of a list given to each of its members."""
        itemized = {}
        for name, setting in settings.items():
            members = self.lists.get(name)
            if members is None:
                itemized[name] = setting
            elif not isinstance(setting, list | tuple):
                itemized |= dict.fromkeys(members, setting)
            elif len(setting) == len(members):
                itemized |= dict(zip(members, setting, strict=True))
            else:
                raise ExgenError(f"{name} holds {len(members)} values, not {len(setting)}.")
        return itemized

    def _add_variables(self, names: Sequence[str], matrix: list[list[Formula]]) -> None:
        if len(set(names)) != len(matrix) or not all(map(NAME.fullmatch, names)):
            raise ExgenError(f"of= needs {len(matrix)} different one-word names.")
        for name, row in zip(names, matrix, strict=True):
            own = dict(zip(names, row, strict=False))
            before = self.definition.variables.setdefault(name, own)
            if [(n, c.as_data()) for n, c in before.items()] != [
                (n, c.as_data()) for n, c in own.items()
            ]:
                raise ExgenError(f"an earlier call gave '{name}' other correlations.")

    def _given(self, name: str, symbol: str, grid: Grid) -> Formula:
        if not symbol:
            raise ExgenError(f"the given '{name}' needs a symbol.")
        self._declare(name)
        self.grids[name] = grid
        self.definition.givens.append(name)
        self.definition.symbols[name] = _bare(symbol)
        return named(name)

    def _declare(self, name: str) -> None:
        if not NAME.fullmatch(name):
            raise ExgenError(f"'{name}' cannot be a name. Use a letter, then letters, digits or _.")
        if name in self.places:
            raise ExgenError(f"'{name}' is already defined at {self.places[name]}.")
        self.places[name] = authors_line()

    def _limit(self, name: str, condition: Formula) -> None:
        self.limits.append(Requirement(name, condition, "need"))
        self.places[name] = authors_line()

    def _add(self, requirement: Requirement) -> None:
        self.requirements.append(requirement)
        self.places[requirement.name] = authors_line()

    def _cases(self, conditions: Mapping[str, Formula], *, on_request: bool) -> None:
        for name, condition in conditions.items():
            if name in self.case_list:
                raise ExgenError(f"the case '{name}' is already defined.")
            self.case_list[name] = Case(self._when(condition), on_request)
            self.places[f"case {name}"] = authors_line()

    def _step_name(self, step: Formula) -> str:
        if isinstance(step, Matrix):
            raise ExgenError("one step is needed here, not a matrix. Take an entry: A[0, 1].")
        if getattr(step, "op", "") != "name" or step.value not in self.definition.steps:
            raise ExgenError("a step is needed here: the result of ex.step() or ex.call().")
        return str(step.value)

    def _checked(self, operand: Operand) -> Formula:
        formula = as_formula(operand)
        if self._depth(formula) > DEEPEST:
            raise ExgenError(
                f"a formula is limited to {DEEPEST:,} operations one inside another, with those of "
                "its steps. Each term of a sum counts as one, so add up partial sums."
            )
        for sample in samples_in(formula):
            raise ExgenError(
                f"this has a value for each row of {sample}, and one number is needed here. "
                f"Take a statistic of it, such as {sample}.mean(...)."
            )
        for name in formula.names():
            if name not in self.grids and name not in self.definition.steps:
                raise ExgenError(f"'{name}' belongs to another exercise.")
        return formula

    def _depth(self, formula: Formula) -> int:
        deepest, depth, level = 0, 0, {id(formula): formula}
        while level:
            below = (self._depths.get(f.value, -1) + 1 for f in level.values() if f.op == "name")
            deepest = max(deepest, depth + max(below, default=0))
            depth, level = depth + 1, {id(arg): arg for f in level.values() for arg in f.args}
        return deepest

    def _when(self, condition: Condition) -> Formula:
        return self._checked(as_condition(condition))


def needs(working: Working) -> list[Requirement]:
    """The requirements that are never waived."""
    return [r for r in (*working.limits, *working.requirements) if r.kind == "need"]


def offering_software(working: W) -> W:
    """The exercise as it is set with a data file."""
    offering = copy(working)
    offering.offers_software = True
    offering.requirements = [*working.requirements, *working.software_needs]
    return offering


def gathered(working: Working, givens: Mapping[str, Any], *, rows: bool = True) -> dict[str, Any]:
    """The givens, with the members of each list or matrix put together under its name."""
    gathered = dict(givens)
    for name, members in working.lists.items():
        gathered[name] = [gathered.pop(member) for member in members]
    for name, matrix in working.matrices.items():
        if any(entry.value in givens for entry in matrix):
            table = [[givens.get(entry.value, 0) for entry in row] for row in matrix.rows]
            nested = rows and 1 not in matrix.shape
            gathered[name] = table if nested else [value for row in table for value in row]
            for entry in matrix:
                gathered.pop(entry.value, None)
    return gathered


def intact(text: str) -> str:
    """The text, unless Python has read some of its TeX as escapes."""
    if not isinstance(text, str):
        raise ExgenError("a text in quotes is needed here. Check the order of the arguments.")
    if control := _ESCAPED.search(text):
        raise EscapeError(control[0])
    return text


def _bare(symbol: str) -> str:
    if "$" in intact(symbol):
        raise ExgenError(f"a symbol is already maths, so write {symbol} without its dollars.")
    return symbol
