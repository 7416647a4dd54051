"""The authoring interface."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import reduce
from typing import Any

from exgen.definition import (
    DATA_FILE,
    SLOT,
    ChoicePart,
    Claim,
    DataSet,
    Definition,
    Departure,
    NumberPart,
    Paragraph,
    Part,
    TicksPart,
)
from exgen.errors import ExgenError, unknown
from exgen.formula import Condition, Formula, Operand, as_condition, as_formula, where
from exgen.grid import Grid
from exgen.plot import Axis, Figure, Plot
from exgen.requirement import Case, Requirement, positive_definite
from exgen.special_steps import Choice, Function

Number = int | float | str
Oracle = Callable[..., Mapping[str, float | str]]

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_ROOM_TO_SPARE = 0.002  # the least eigenvalue of a drawn correlation matrix
_MOST_PARTS = 26
_MOST_IN_LIST = 50
_MOST_ACROSS = 10


@dataclass(frozen=True)
class Example:
    givens: dict[str, str]
    answers: dict[str, str]
    place: str


class Exercise:
    """Givens, working, question and solution, in the order in which one would teach them.

    Texts are Markdown with `$maths$`. In them, `{{name}}` stands for a given, a step or a word of
    the story that is already defined.
    """

    def __init__(
        self, name: str, title: str, *, convention: str = "", working_places: int = 6
    ) -> None:
        if not all(_NAME.fullmatch(word) for word in name.split(".")):
            raise ExgenError(f"'{name}' cannot name an exercise. Use words joined by _ and dots.")
        if not 1 <= working_places <= 8:
            raise ExgenError("working_places must be from 1 to 8.")
        self.name = name
        self.definition = Definition(name, title, inspect.cleandoc(convention), working_places)
        self.grids: dict[str, Grid] = {}
        self.lists: dict[str, list[str]] = {}  # the names of each list's givens
        self.limits: list[Requirement] = []
        self.requirements: list[Requirement] = []
        self.case_list: dict[str, Case] = {}
        self.obvious: dict[str, Formula] = {}
        self.examples: list[Example] = []
        self.oracle_function: Oracle | None = None
        self.places: dict[str, str] = {}  # the author's file and line for each name

    def stories(self, stories: Mapping[str, Mapping[str, str]]) -> None:
        """Cover stories by id, each with the same words. One is drawn with each variant."""
        if len({frozenset(words) for words in stories.values()}) != 1:
            raise ExgenError("every story must supply the same words.")
        for word in next(iter(stories.values())):
            self._declare(word)
        self.definition.stories = {name: dict(words) for name, words in stories.items()}

    def given(
        self,
        name: str,
        symbol: str,
        low: Number,
        high: Number,
        step: Number = 1,
        *,
        around: Formula | None = None,
        least: Number | None = None,
    ) -> Formula:
        """A number drawn from low, low + step, ..., high, plus `around` if that is set.

        It prints with the places of `low` or `step`. A whole-number grid stays whole, and no
        value is below `least`, whatever an assignment sets.
        """
        grid = Grid.spanning(*(Decimal(str(number)) for number in (low, high, step)))
        given = self._given(name, symbol, replace(grid, around=around))
        if grid.places == 0 and around is None:
            self._limit(f"{name} is a whole number", Formula("ceil", given) == given)
        if least is not None:
            self._limit(f"{name} is at least {least}", given >= Decimal(str(least)))
        return given

    def given_from(self, name: str, symbol: str, values: Sequence[Number]) -> Formula:
        """A number drawn from a list, such as the confidence levels 0.90, 0.95 and 0.99."""
        return self._given(name, symbol, Grid.listing(*(Decimal(str(v)) for v in values)))

    def given_list(
        self,
        name: str,
        symbol: str,
        size: int,
        low: Number,
        high: Number,
        step: Number = 1,
        *,
        around: Formula | Sequence[Formula] | None = None,
    ) -> list[Formula]:
        """`size` givens called name_1, name_2, ..., for `table` to show and `total` to add up.

        `around` is one centre for all, or one for each.
        """
        centres = around if isinstance(around, Sequence) else [around] * size
        if not 2 <= size <= _MOST_IN_LIST or len(centres) != size:
            raise ExgenError(f"a list holds from 2 to {_MOST_IN_LIST} values, with a centre each.")
        self._declare(name)
        self.lists[name] = [f"{name}_{i}" for i in range(1, size + 1)]
        return [
            self.given(f"{name}_{i}", f"{symbol}_{{{i}}}", low, high, step, around=centre)
            for i, centre in enumerate(centres, start=1)
        ]

    def step(self, name: str, symbol: str, formula: Operand) -> Formula:
        """A named result. With an empty symbol, the working shows its formula in its place."""
        self._declare(name)
        self.definition.steps[name] = self._checked(formula)
        if symbol:
            self.definition.symbols[name] = symbol
        return Formula("name", value=name)

    def call(
        self, name: str, symbol: str, function: Callable[..., float], *arguments: Operand
    ) -> Formula:
        """A step worked out by a Python function. Follow-through does not pass through it."""
        if not (symbol and arguments):
            raise ExgenError("a function step needs a symbol and at least one argument.")
        return self.step(name, symbol, Formula("call", *arguments, value=Function(name, function)))

    def route(self, step: Formula, formula: Formula) -> None:
        """Another way to the same value, which rounds differently. The window covers it."""
        self.definition.routes.setdefault(self._step_name(step), []).append(self._checked(formula))

    def require(self, name: str, condition: Formula) -> None:
        """A condition without which the key would be wrong. It is never waived."""
        self._add(Requirement(name, self._when(condition), "need"))

    def prefer(self, name: str, condition: Formula) -> None:
        """A condition for a good problem, waived where the givens that are set leave no choice."""
        self._add(Requirement(name, self._when(condition), "wish"))

    def correlations(self, *rows: Sequence[Operand], of: Sequence[str] = ()) -> None:
        """Require that real data can have these correlations: the rows below the diagonal.

        `of` names the variables, for `data`. A later call may put another in place of the last.
        """
        if [len(row) for row in rows] != list(range(1, len(rows) + 1)):
            raise ExgenError("give the rows below the diagonal: [r21], [r31, r32], ...")
        matrix = [[self._checked(cell) for cell in row] for row in ([], *rows)]
        if of:
            self._add_variables(of, matrix)
        names = ", ".join(dict.fromkeys(n for row in matrix for c in row for n in c.names()))
        self._limit(
            f"real data can have the correlations {names} (their matrix is positive definite)",
            positive_definite(matrix, 1),
        )
        roomy = f"the correlation matrix of {names} is positive definite with room to spare"
        self._add(Requirement(roomy, positive_definite(matrix, 1 - _ROOM_TO_SPARE), "margin"))

    def data(self, rows: Operand, *, ddof: int, r: str = "", python: str = "") -> None:
        """Allow `data = true`: a CSV file of the variables that `correlations` names.

        Each is centred, with the sum of squares `rows - ddof`. The solution shows the code in `r`
        and `python`, where `{{data_file}}` is the file's name.
        """
        if not self.definition.variables:
            raise ExgenError('name the variables first: ex.correlations(..., of=["x1", "y"]).')
        code = {name: self._text(c, DATA_FILE) for name, c in (("R", r), ("Python", python)) if c}
        self.definition.data = DataSet(self._checked(rows), ddof, code)

    def cases(self, **conditions: Formula) -> None:
        """The behaviours that variants show, drawn equally often unless the assignment says."""
        self._cases(conditions, on_request=False)

    def cases_on_request(self, **conditions: Formula) -> None:
        """Cases drawn only when named. They take precedence where they overlap the others."""
        self._cases(conditions, on_request=True)

    def in_case(self, name: str) -> Formula:
        """The condition that a variant is of this case."""
        case = self.case_list[name]
        special = [] if case.on_request else [c for c in self.case_list.values() if c.on_request]
        return reduce(Formula.__and__, (~other.condition for other in special), case.condition)

    def question(self, text: str, *, when: Condition = True) -> None:
        """Add to the statement of the problem."""
        self.definition.statement.append(Paragraph(self._text(text), (), self._when(when)))

    def table(self, lists: Mapping[str, Sequence[Formula]], *, index: str = "$i$") -> None:
        """Add a table of lists of givens to the statement, each under its heading."""
        sizes = {len(values) for values in lists.values()}
        if len(sizes) != 1 or any(v.op != "name" for values in lists.values() for v in values):
            raise ExgenError("a table shows lists of givens or steps, all of the same length.")
        size = sizes.pop()
        lines = [[index, *map(str, range(1, size + 1))]]
        lines += [[head, *(f"{{{{{v.value}}}}}" for v in values)] for head, values in lists.items()]
        if size > _MOST_ACROSS:
            lines = list(map(list, zip(*lines, strict=True)))
        lines.insert(1, ["---", *["--:"] * (len(lines[0]) - 1)])
        self.question("\n".join(f"| {' | '.join(line)} |" for line in lines))

    def number(
        self,
        step: Formula,
        prompt: str,
        *,
        places: int,
        least: Number | None = None,
        most: Number | None = None,
        obvious: Condition = False,
    ) -> None:
        """Ask for a step. An answer outside `least` and `most` is never carried forward.

        A variant whose answer is 0 or one of its givens is redrawn, except where `obvious` holds.
        """
        name = self._step_name(step)
        if not 0 <= places <= self.definition.working_places:
            raise ExgenError(f"places must be from 0 to {self.definition.working_places}.")
        if name not in self.definition.symbols:
            raise ExgenError(f"the step '{name}' needs a symbol to label its answer box.")
        low, high = (None if bound is None else Decimal(str(bound)) for bound in (least, most))
        self._ask(NumberPart(name, self._text(prompt), places, low, high))
        self.obvious[name] = self._when(obvious)

    def choice(
        self, name: str, prompt: str, *, shuffle: bool = True, **options: tuple[str, Condition]
    ) -> Choice:
        """Ask for one option, each given as its text and the condition under which it is right."""
        if not 2 <= len(options) <= _MOST_PARTS:
            raise ExgenError(f"a choice needs from 2 to {_MOST_PARTS} options.")
        choice = Choice(name, options)
        conditions = {option: self._when(right) for option, (_, right) in options.items()}
        self.step(name, "", choice.rule(**conditions))
        right = reduce(Formula.__add__, (where(each, 1, 0) for each in conditions.values()))
        self.require(f"exactly one option of {name} is right (there is no tie)", right == 1)
        texts = {option: self._text(text) for option, (text, _) in options.items()}
        self._ask(ChoicePart(name, self._text(prompt), texts, shuffle))
        return choice

    def ticks(self, name: str, prompt: str, *, count: int = 6) -> None:
        """Ask which of `count` claims are true. The calls to `claim` that follow fill its pool."""
        if not 2 <= count <= _MOST_PARTS:
            raise ExgenError(f"a tick list shows from 2 to {_MOST_PARTS} claims.")
        self._declare(name)
        self._ask(TicksPart(name, self._text(prompt), count, {}))

    def claim(
        self,
        name: str,
        text: str,
        reason: str,
        *,
        true: Condition,
        when: Condition = True,
        topic: str = "",
        mistake: str = "",
    ) -> None:
        """Add to the tick list's pool. A list shows at most one claim of a topic.

        `mistake` names the misconception of a student who misjudges the claim.
        """
        part = self.definition.parts[-1] if self.definition.parts else None
        if not isinstance(part, TicksPart):
            raise ExgenError("call ex.ticks() before its claims.")
        self._declare(name)
        part.claims[name] = Claim(
            self._text(text),
            self._text(reason),
            self._when(true),
            self._when(when),
            topic or name,
            mistake,
        )

    def explain(self, text: str, *steps: Formula, when: Condition = True) -> None:
        """Add to the solution: the text, then each step in symbols, in numbers, and its result."""
        names = tuple(map(self._step_name, steps))
        if bare := [name for name in names if name not in self.definition.symbols]:
            raise ExgenError(f"the step '{bare[0]}' needs a symbol to be shown.")
        self.definition.solution.append(Paragraph(self._text(text), names, self._when(when)))

    def figure(
        self,
        description: str,
        *,
        x: tuple[str, Operand, Operand],
        y: tuple[str, Operand, Operand],
        when: Condition = True,
    ) -> Figure:
        """Add a figure to the solution. Each axis is its title, its low end and its high end.

        The description is both the caption and the alternative text.
        """
        axes = (Axis(self._text(title), *map(self._checked, ends)) for title, *ends in (x, y))
        plot = Plot(self._text(description), next(axes), next(axes), self._when(when))
        self.definition.figures.append(plot)
        return Figure(plot, self._checked, self._text)

    def mistake(
        self,
        name: str,
        steps: Formula | Sequence[Formula],
        formulas: Operand | Sequence[Operand],
        feedback: str,
        *,
        when: Condition = True,
    ) -> None:
        """What a student gets by using other formulas for one or more steps, and what to say."""
        self.definition.mistakes.append(self._departure(name, steps, formulas, feedback, when))

    def method(
        self,
        name: str,
        steps: Formula | Sequence[Formula],
        formulas: Operand | Sequence[Operand],
        description: str,
        *,
        when: Condition = True,
    ) -> None:
        """Another accepted method, such as a table's rounded quantile, with windows of its own."""
        self.definition.methods.append(self._departure(name, steps, formulas, description, when))

    def example(self, **values: Number | Sequence[Number]) -> None:
        """A worked example from a trusted source: every given, and the answers that it prints."""
        numbers = self.itemized(values)
        parts = [part.id for part in self.definition.parts]
        for name in numbers:
            if name not in self.grids and name not in parts:
                raise ExgenError(unknown("given or part", name, [*self.grids, *parts]))
        if missing := [name for name in self.grids if name not in numbers]:
            raise ExgenError(f"the example must also give {', '.join(missing)}.")
        givens = {name: str(numbers[name]) for name in self.grids}
        answers = {name: str(numbers[name]) for name in parts if name in numbers}
        self.examples.append(Example(givens, answers, _authors_line()))

    def oracle(self, function: Oracle) -> Oracle:
        """Decorate an independent solution, from the givens by name to answers by part."""
        self.oracle_function = function
        self.places["oracle"] = _authors_line()
        return function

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
        if len(set(names)) != len(matrix) or not all(map(_NAME.fullmatch, names)):
            raise ExgenError(f"of= needs {len(matrix)} different one-word names.")
        for name, row in zip(names, matrix, strict=True):
            own = dict(zip(names, row, strict=False))
            before = self.definition.variables.setdefault(name, own)
            if [(n, c.as_data()) for n, c in before.items()] != [
                (n, c.as_data()) for n, c in own.items()
            ]:
                raise ExgenError(f"an earlier call gave '{name}' other correlations.")

    def _given(self, name: str, symbol: str, grid: Grid) -> Formula:
        if grid.around is not None:
            self._checked(grid.around)
        self._declare(name)
        self.grids[name] = grid
        self.definition.givens.append(name)
        self.definition.symbols[name] = symbol
        return Formula("name", value=name)

    def _declare(self, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise ExgenError(f"'{name}' cannot be a name. Use a letter, then letters, digits or _.")
        if name in self.places:
            raise ExgenError(f"'{name}' is already defined at {self.places[name]}.")
        self.places[name] = _authors_line()

    def _limit(self, name: str, condition: Formula) -> None:
        self.limits.append(Requirement(name, condition, "need"))
        self.places[name] = _authors_line()

    def _add(self, requirement: Requirement) -> None:
        self.requirements.append(requirement)
        self.places[requirement.name] = _authors_line()

    def _cases(self, conditions: Mapping[str, Formula], *, on_request: bool) -> None:
        for name, condition in conditions.items():
            self.case_list[name] = Case(self._when(condition), on_request)
            self.places[f"case {name}"] = _authors_line()

    def _ask(self, part: Part) -> None:
        if any(part.id == other.id for other in self.definition.parts):
            raise ExgenError(f"'{part.id}' is already asked for.")
        if len(self.definition.parts) == _MOST_PARTS:
            raise ExgenError(f"an exercise has at most {_MOST_PARTS} parts.")
        self.definition.parts.append(part)

    def _departure(
        self,
        name: str,
        steps: Formula | Sequence[Formula],
        formulas: Operand | Sequence[Operand],
        text: str,
        when: Condition,
    ) -> Departure:
        targets = steps if isinstance(steps, Sequence) else [steps]
        others = formulas if isinstance(formulas, Sequence) else [formulas]
        if not _NAME.fullmatch(name) or len(targets) != len(others):
            raise ExgenError("give a one-word name, and one formula for each step.")
        replacements = {}
        for step, formula in zip(map(self._step_name, targets), others, strict=True):
            replacements[step] = self._checked(formula)
        order = list(self.definition.steps).index
        for step, formula in replacements.items():
            for other in self.definition.reached(formula):
                if other in replacements and order(other) >= order(step):
                    raise ExgenError(f"what replaces '{step}' must not rest on '{other}'.")
        self.places.setdefault(f"mistake {name}", _authors_line())
        return Departure(name, replacements, self._text(text), self._when(when))

    def _step_name(self, step: Formula) -> str:
        if getattr(step, "op", "") != "name" or step.value not in self.definition.steps:
            raise ExgenError("a step is needed here: the result of ex.step() or ex.call().")
        return str(step.value)

    def _checked(self, operand: Operand) -> Formula:
        formula = as_formula(operand)
        for name in formula.names():
            if name not in self.grids and name not in self.definition.steps:
                raise ExgenError(f"'{name}' belongs to another exercise.")
        return formula

    def _when(self, condition: Condition) -> Formula:
        return self._checked(as_condition(condition))

    def _text(self, text: str, *also: str) -> str:
        words = next(iter(self.definition.stories.values()), ())
        known = [*self.definition.symbols, *words, *also]
        for slot in SLOT.findall(text):
            if slot.strip("()") not in known:
                raise ExgenError(unknown("name in a text", slot, known))
        if control := re.search(r"[\a\b\f\v\r\t]", text):
            raise ExgenError(
                f'the text holds the control character {control[0]!r}. Write TeX in r"..." strings.'
            )
        return inspect.cleandoc(text)


def _authors_line() -> str:
    frame = inspect.currentframe()
    while frame is not None and frame.f_globals is globals():
        frame = frame.f_back
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}" if frame else ""
