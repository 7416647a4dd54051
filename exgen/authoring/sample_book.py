"""What an exercise records of a sample: its columns, and a function step for each statistic."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from exgen.authoring.wording import Wording
from exgen.errors import ExgenError, check_known
from exgen.formulas.notation import in_symbols
from exgen.formulas.tree import (
    CONDITIONS,
    Data,
    Formula,
    Operand,
    as_decimal,
    as_formula,
    named,
    where,
)
from exgen.model.sample import SampleModel, Variable, samples_in
from exgen.samples.measures import Measure, Measures, Statistic, Work
from exgen.samples.rows import checksum

_RELATIONS = {"lt": "<", "le": r"\le", "eq": "=", "and": ",", "or": r"\text{ or }"}


class Groups(Formula):
    """A column of labels."""

    __slots__ = ("labels",)

    def __init__(self, name: str, labels: Sequence[str]) -> None:
        super().__init__("name", value=name)
        self.labels = tuple(labels)

    def is_(self, label: str) -> Formula:
        """The condition that a row is in this group. In arithmetic it is the dummy, 1 or 0."""
        return self == _position(label, self.labels)

    def pick(self, *values: Operand) -> Formula:
        """For each row, the value of its own group: one for each label, in order."""
        if len(values) != len(self.labels):
            raise ExgenError(f"give a value for each group: {', '.join(self.labels)}.")
        return first_that_holds([self.is_(label) for label in self.labels], values)


class Book:
    def __init__(self, exercise: Wording, model: SampleModel) -> None:
        self.model = model
        self.routes: dict[Formula, Formula] = {}  # for statistics that may become steps
        self._exercise = exercise
        self._definition = exercise.definition
        self._symbols = {f"{model.name}.#": "i"}
        self._written: dict[Data, str] = {}
        self._measures = Measures(model, exercise.definition.steps)
        self._measured: dict[tuple[object, ...], Measure] = {}
        self._statistics: dict[tuple[object, ...], Formula] = {}

    def add(self, heading: str, symbol: str, variable: Variable) -> str:
        """Returns the column's name in formulas."""
        if self._measured:
            raise ExgenError(f"add every column before {self.model.name} is summarised or shown.")
        if not isinstance(symbol, str) or not symbol or "$" in symbol:
            raise ExgenError(f"the column '{heading}' needs a symbol: TeX, with no dollars.")
        self.check_drawn(self._own(variable.formula))
        name = f"{self.model.name}.{heading}"
        self.model.columns[heading], self._symbols[name] = variable, symbol
        return name

    def check_drawn(self, formula: Formula) -> None:
        """The data are written again from the manifest, which holds no function's exact value."""
        for name in self._definition.reached(formula):
            if name in self._definition.steps and self._definition.steps[name].op == "call":
                raise ExgenError(
                    f"a sample cannot rest on '{name}', which comes from ex.call() or from data. "
                    "Write it with givens and exgen's own functions."
                )

    def close(self) -> Formula:
        """The step that stands for the data. From here on, no column can be added."""
        model = self.model
        if not model.columns:
            raise ExgenError(f"the sample '{model.name}' needs a column first.")
        if not self._measured:
            columns = [named(f"{model.name}.{heading}") for heading in model.columns]
            measure = self.measure(lambda *own: [checksum(model, *own)], columns, None)
            self._function_step(model.checksum, r"\text{data}", measure, [0])
            self._exercise.places[model.checksum] = self._exercise.places[model.name]
        return named(model.checksum)

    def statistic(
        self, kind: str, symbol: str, measure: Measure, positions: Sequence[int]
    ) -> Formula:
        """A step, whose value each variant keeps. With no symbol it serves requirements only."""
        if (measure, *positions) not in self._statistics:
            stem = "_".join([self.model.name, kind, *self._headings(measure.terms[:1])[:1]])
            names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
            name = next(name for name in names if name not in self._exercise.places)
            found = self._function_step(name, symbol, measure, positions)
            self._statistics[measure, *positions] = found
        return self.stepped(self._statistics[measure, *positions])

    def stepped(self, formula: Formula) -> Formula:
        """The step that the author has made of a statistic, or else the statistic."""
        written, definition = formula.as_data(), self._definition
        alike = (n for n, s in definition.steps.items() if s.op == formula.op)
        for name in (name for name in alike if name in definition.symbols):
            step = definition.steps[name]
            if step.as_data() == written and self.model.seed in definition.reached(step):
                return named(name)
        return formula

    def need(self, name: str, condition: Formula) -> None:
        if name not in self._exercise.places:
            self._exercise._limit(name, condition)

    def term(self, operand: Operand) -> Formula:
        """Something of which a statistic can be taken."""
        if isinstance(operand, Groups):
            raise ExgenError("groups hold no numbers. Use by(groups), or groups.is_() for one.")
        return self.per_row(operand)

    def per_row(self, operand: Operand) -> Formula:
        formula = self._own(operand)
        if not samples_in(formula):
            raise ExgenError(f"a column of {self.model.name}, or a formula of one, is needed here.")
        if any(name.count(".") > 1 for name in formula.names()):
            raise ExgenError("students cannot see this noise. Make it part of a column.")
        return formula

    def scalar(self, operand: Operand) -> Formula:
        return self._exercise._checked(operand)

    def cell(self, heading: str, value: Operand | str) -> Formula:
        """A value that a column might hold."""
        labels = self.model.columns[heading].labels
        if labels and not isinstance(value, Formula):
            return as_formula(_position(str(value), labels))
        return self.scalar(as_decimal(value) if isinstance(value, str) else value)

    def is_binary(self, column: Formula) -> bool:
        own = self.term(column).op == "name" and self.model.columns.get(self._headings([column])[0])
        return bool(own and own.places == own.least == 0 and own.most == 1)

    def written(self, symbol: str, formula: Formula) -> Formula:
        """The formula, which the symbols of its statistics will abbreviate."""
        self._written[formula.as_data()] = symbol
        return formula

    def tex(self, operand: Operand) -> str:
        """For the symbol of a statistic."""
        formula = self._own(operand)
        if samples_in(formula):
            self.per_row(formula)
        if formula.as_data() in self._written:
            return self._written[formula.as_data()]
        if formula.op in CONDITIONS:
            return f"[{self.subscript(formula)}]"
        return in_symbols(self._definition, formula, self._symbols) or "u"

    def subscript(self, condition: Formula) -> str:
        first, *others = condition.args
        if isinstance(first, Groups) and condition.op == "eq" and others[0].op == "number":
            return r"\text{" + first.labels[int(others[0].value)].replace("_", " ") + "}"
        if condition.op == "not":
            return rf"\text{{not }} {self.subscript(first)}"
        write = self.subscript if condition.op in ("and", "or") else self.tex
        return f"{write(first)} {_RELATIONS[condition.op]} {write(others[0])}"

    def _headings(self, terms: Sequence[Formula]) -> list[str]:
        names = (name.partition(".")[2] for term in terms for name in term.names() if "." in name)
        return [name.replace("#", "row") for name in names]

    def _own(self, operand: Operand) -> Formula:
        if isinstance(operand, str):
            raise ExgenError(f"'{operand}' is a text. Pass what column() returned, with no quotes.")
        formula = as_formula(operand)
        for other in samples_in(formula) - {self.model.name}:
            raise ExgenError(
                f"this belongs to the sample '{other}', not to '{self.model.name}'. "
                "Columns that go together belong in one sample."
            )
        for name in formula.names():
            if "." not in name:
                self.scalar(named(name))
        return formula

    def measure(self, work: Work, terms: Sequence[Formula], among: Formula | None) -> Measure:
        model, formulas = self.model, [*terms, *([] if among is None else [among])]
        written = (getattr(work, "args", work), among is None, *(f.as_data() for f in formulas))
        if written not in self._measured:
            formulas += [model.rows, named(model.seed)]
            formulas += (variable.formula for variable in model.columns.values())
            reached = {name for formula in formulas for name in self._definition.reached(formula)}
            givens = [name for name in self._definition.givens if name in reached]
            self._measured[written] = Measure(work, terms, among, givens)
            self._measures.listed.append(self._measured[written])
        return self._measured[written]

    def _function_step(
        self, name: str, symbol: str, measure: Measure, positions: Sequence[int]
    ) -> Formula:
        function = Statistic(name, self._measures, measure, positions)
        call = Formula("call", *map(named, measure.givens), value=function)
        if symbol:
            return self._exercise.step(name, symbol, call)
        self._exercise._declare(name)
        return call


def first_that_holds(conditions: Sequence[Formula], values: Sequence[Operand]) -> Formula:
    """The value of the first condition that holds, or else the last value."""
    chosen = as_formula(values[-1])
    for condition, value in reversed(list(zip(conditions[:-1], values, strict=False))):
        chosen = where(condition, value, chosen)
    return chosen


def as_number(term: Formula) -> Formula:
    """With each condition as 1 or 0, which the working can show."""
    if term.op in CONDITIONS:
        return where(term, 1, 0)
    if term.op == "where" or not (term.args and samples_in(term)):
        return term
    return Formula(term.op, *map(as_number, term.args), value=term.value)


def _position(label: str, labels: Sequence[str]) -> int:
    check_known("group", labels, label)
    return labels.index(label)
