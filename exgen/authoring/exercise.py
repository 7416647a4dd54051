"""The whole authoring interface. Its solution, mistakes and witnesses are added here."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from exgen.authoring.figures import Figures
from exgen.authoring.matrices import Matrices
from exgen.authoring.parts import Parts
from exgen.authoring.printout import Printouts
from exgen.authoring.source_lines import SourceLine, authors_line
from exgen.authoring.working import NAME, Number, intact
from exgen.errors import ExgenError, check_known
from exgen.formulas.batch import decimal_places
from exgen.formulas.matrix import Matrix
from exgen.formulas.tree import Condition, Formula, Operand, as_decimal, as_quantity
from exgen.model.definition import (
    DATA_FILE,
    SLOT,
    DataSet,
    Definition,
    Departure,
    NumberPart,
    Paragraph,
    Part,
)

Oracle = Callable[..., Mapping[str, float | str | Mapping[str, bool]]]
_Values = Sequence[Number]
# A number; a list or a matrix; a tick list's claims, or a sample's columns.
Stated = Number | _Values | Sequence[_Values] | Mapping[str, bool | _Values]


@dataclass(frozen=True)
class Example:
    givens: dict[str, str]
    answers: dict[str, str | Mapping[str, bool]]
    place: SourceLine


class Exercise(Matrices, Printouts, Parts, Figures):
    """Givens, working, question and solution, in the order in which one would teach them.

    Texts are Markdown with `$maths$`. In them, `{{name}}` stands for a given, a step or a word of
    the story that is already defined.
    """

    def __init__(
        self, name: str, title: str, *, convention: str = "", working_places: int = 6
    ) -> None:
        if not all(NAME.fullmatch(word) for word in name.split(".")):
            raise ExgenError(f"'{name}' cannot name an exercise. Use words joined by _ and dots.")
        if not 1 <= working_places <= 8:
            raise ExgenError("working_places must be from 1 to 8.")
        if SLOT.search(convention):
            raise ExgenError(
                "the convention is shared between problems, so it cannot show a {{value}}."
            )
        super().__init__(Definition(name, title, inspect.cleandoc(convention), working_places))
        self.name = name
        self.examples: list[Example] = []
        self.oracle_function: Oracle | None = None
        self.departures: dict[Departure, SourceLine] = {}
        self._text(convention)

    def data(self, rows: Operand, *, ddof: int, r: str = "", python: str = "") -> None:
        """Allow `data = true`: a CSV file of the variables that `correlations` names.

        Each is centred, with the sum of squares `rows - ddof`. The solution shows the code in `r`
        and `python`, where `{{data_file}}` is the file's name.
        """
        if not self.definition.variables:
            raise ExgenError('name the variables first: ex.correlations(..., of=["x1", "y"]).')
        code = {name: self._text(c, DATA_FILE) for name, c in (("R", r), ("Python", python)) if c}
        self.places[DATA_FILE] = authors_line()
        self.definition.data = DataSet(self._checked(rows), ddof, code)

    def explain(self, text: str, *steps: Formula | Matrix, when: Condition = True) -> None:
        """Add to the solution: the text, then each step in symbols, in numbers, and its result."""
        for words, worked in self._passages(intact(text), steps):
            names = tuple(map(self._step_name, worked))
            if bare := [name for name in names if name not in self.definition.symbols]:
                raise ExgenError(f"the step '{bare[0]}' needs a symbol to be shown.")
            self.definition.solution.append(Paragraph(self._text(words), names, self._when(when)))

    def mistake(
        self,
        name: str,
        steps: Formula | Sequence[Formula] | Matrix,
        formulas: Operand | Sequence[Operand] | Matrix,
        feedback: str,
        *,
        when: Condition = True,
        slip: bool = False,
    ) -> None:
        """What a student gets by using other formulas for one or more steps, and what to say.

        A `slip` leaves the method whole, and costs once however many parts of a problem repeat it.
        """
        if any(other.id == name and other.slip != slip for other in self.definition.mistakes):
            raise ExgenError(f"'{name}' must be a slip everywhere or nowhere.")
        mistake = self._departure(name, steps, formulas, feedback, when, slip=slip)
        self.definition.mistakes.append(mistake)

    def method(
        self,
        name: str,
        steps: Formula | Sequence[Formula] | Matrix,
        formulas: Operand | Sequence[Operand] | Matrix,
        description: str,
        *,
        when: Condition = True,
    ) -> None:
        """Another accepted method, such as a continuity correction, with windows of its own."""
        self.definition.methods.append(self._departure(name, steps, formulas, description, when))

    def example(self, **values: Stated) -> None:
        """A worked example from a trusted source: every given, and the answers that it prints.

        A tick list's answer maps claims to True or False.
        """
        stated = self._with_stated_data(self.itemized(values))
        parts = {part.id: part for part in self.definition.parts}
        check_known("given or part", [*self.grids, *parts], *stated)
        if missing := [name for name in self.grids if name not in stated]:
            raise ExgenError(f"the example must also give {', '.join(missing)}.")
        givens = {name: f"{as_decimal(stated[name]):f}" for name in self.grids}
        answers = {name: _answer(parts[name], stated[name]) for name in parts if name in stated}
        self.examples.append(Example(givens, answers, authors_line()))

    def oracle(self, function: Oracle) -> Oracle:
        """Decorate an independent solution, from the givens by name to answers by part."""
        self.oracle_function = function
        self.places["the oracle"] = authors_line()
        return function

    def _departure(
        self,
        name: str,
        steps: Formula | Sequence[Formula] | Matrix,
        formulas: Operand | Sequence[Operand] | Matrix,
        text: str,
        when: Condition,
        *,
        slip: bool = False,
    ) -> Departure:
        if isinstance(steps, Matrix) or isinstance(formulas, Matrix):
            steps, formulas = self._entries(steps, formulas)
        targets = steps if isinstance(steps, Sequence) else [steps]
        others = formulas if isinstance(formulas, Sequence) else [formulas]
        if not NAME.fullmatch(name) or len(targets) != len(others):
            raise ExgenError("give a one-word name, and one formula for each step.")
        replacements = {}
        for step, formula in zip(map(self._step_name, targets), others, strict=True):
            # The step's own name stands for its right value, as in t -> -t.
            right = self.definition.steps[step]
            replacements[step] = as_quantity(self._checked(formula)).substituted(step, right)
        order = list(self.definition.steps).index
        for step, formula in replacements.items():
            for other in self.definition.reached(formula):
                if other in replacements and order(other) >= order(step):
                    raise ExgenError(f"what replaces '{step}' must not rest on '{other}'.")
        departure = Departure(name, replacements, self._text(text), self._when(when), slip)
        self.departures[departure] = authors_line()
        return departure


def _answer(part: Part, stated: Any) -> str | Mapping[str, bool]:
    if isinstance(stated, Mapping):
        return stated
    if not isinstance(part, NumberPart):
        return str(stated)
    number = as_decimal(stated)
    # Python drops the zeros of 0.60, so only a string can say that a source printed fewer places.
    least = 0 if isinstance(stated, str) else part.places_for(number)
    places = max(decimal_places(number), least)
    return f"{number:.{places}f}"
