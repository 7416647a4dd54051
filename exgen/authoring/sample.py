"""A sample as an author states it: its columns, their noise, and how students get them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate, count

from exgen.authoring.grid import MOST_PLACES
from exgen.authoring.sample_book import Book, Groups, first_that_holds
from exgen.authoring.sample_summaries import Summaries
from exgen.authoring.wording import Wording
from exgen.authoring.working import NAME, Number
from exgen.errors import ExgenError
from exgen.formulas.batch import decimal_places
from exgen.formulas.operators import exp
from exgen.formulas.tree import Formula, Operand, as_decimal, as_formula, named, total, where
from exgen.model.definition import DATA_FILE
from exgen.model.sample import MOST_PRINTED, SampleModel, Variable

_MOST_COLUMNS, _MOST_PRINTED_COLUMNS = 20, 8
_LABEL = re.compile(r"[^\W\d_](?:[\w -]*\w)?")
# R or pandas reads these as missing values, numbers or truth values.
_MISREAD = re.compile("NA|NaN|nan|None|NULL|null|(?i:inf|infinity|true|false)")
_RESERVED_IN_R = ("if", "else", "repeat", "while", "function", "for", "in", "next", "break")


class Sample(Summaries):
    """Raw data. Each call for noise, such as `normal`, makes a fresh value for every row."""

    def __init__(self, exercise: Wording, model: SampleModel) -> None:
        super().__init__(Book(exercise, model))
        self.row = named(f"{model.name}.#")  # counted from 1
        self._model = model
        self._exercise = exercise
        self._noises = count(1)

    def normal(self, mean: Operand = 0, sd: Operand = 1) -> Formula:
        return mean + _positive("sd", sd) * self._noise("normal")

    def uniform(self, low: Operand = 0, high: Operand = 1) -> Formula:
        return low + (as_formula(high) - low) * self._noise("uniform")

    def exponential(self, mean: Operand = 1) -> Formula:
        return _positive("mean", mean) * self._noise("exponential")

    def skewed(self, mean: Operand = 0, sd: Operand = 1, skewness: Operand = 1.5) -> Formula:
        """Close to a shifted gamma, for a skewness from -2 to 2. At 0 it is normal."""
        k, z = as_formula(skewness) / 6, self._noise("normal")
        if k.args[0].op == "number" and abs(k.args[0].value) > 2:
            raise ExgenError("skewness is from -2 to 2. For more, use exp() of a normal().")
        # Wilson and Hilferty's ((1 + ku)³ - 1) / 3k, multiplied out and held at the gamma's end.
        u = z - k
        u = where(k * u < -1, -1 / k, u)
        return mean + _positive("sd", sd) * u * (1 + k * u * (1 + k * u / 3))

    def chance(self, probability: Operand) -> Formula:
        """A condition that holds in each row with this probability."""
        return self._noise("uniform") < _probability(probability)

    def column(
        self,
        name: str,
        symbol: str,
        formula: Operand,
        *,
        places: int,
        least: Number | None = None,
        most: Number | None = None,
    ) -> Formula:
        """A formula of noise, givens and earlier columns, rounded and held within the bounds.

        From here on the column has the values as they are written.
        """
        if not (isinstance(places, int) and 0 <= places <= MOST_PLACES):
            raise ExgenError(f"places must be from 0 to {MOST_PLACES}.")
        low, high = bounds = [None if end is None else as_decimal(end) for end in (least, most)]
        if any(decimal_places(end.normalize()) > places for end in filter(None, bounds)):
            raise ExgenError(f"write least and most with at most the column's {places} places.")
        if low is not None and high is not None and low >= high:
            raise ExgenError("least must be below most.")
        return named(self._add(name, symbol, Variable(as_formula(formula), places, low, high, ())))

    def binary(
        self,
        name: str,
        symbol: str,
        probability: Operand | None = None,
        *,
        log_odds: Operand | None = None,
    ) -> Formula:
        """A column of 1 and 0."""
        if probability is None and log_odds is not None:
            probability = 1 / (1 + exp(-as_formula(log_odds)))
        elif probability is None or log_odds is not None:
            raise ExgenError("give either a probability or log_odds=.")
        return self.column(name, symbol, self.chance(probability), places=0, least=0, most=1)

    def groups(
        self,
        name: str,
        labels: Sequence[str],
        *,
        sizes: Sequence[Operand] | None = None,
        chances: Sequence[Operand] | None = None,
    ) -> Groups:
        """A column of labels: in runs of equal or stated sizes, or at random by their chances."""
        _check_labels(labels)
        stated = [each for each in (sizes, chances) if each is not None]
        if len(stated) > 1 or any(len(each) != len(labels) for each in stated):
            raise ExgenError("give either sizes= or chances=, with a value for each label.")
        if chances is not None:
            ends = list(accumulate(_positive("a chance", each, zero=True) for each in chances))
            place = self._noise("uniform") * ends[-1]
        elif sizes is not None:
            ends, place = list(accumulate(map(self.book.scalar, sizes))), self.row
            complete = total(sizes) == self._model.rows
            self.book.need(f"the sizes of the groups {name} add up to the rows", complete)
        else:
            ends = [self._model.rows * (at + 1) for at in range(len(labels))]
            place = self.row * len(labels)
        position = first_that_holds([place <= end for end in ends], range(len(labels)))
        return Groups(self._add(name, "g", Variable(position, 0, None, None, (*labels,))), labels)

    def table(self) -> None:
        """Print the data at this place in the question."""
        if len(self._model.columns) > _MOST_PRINTED_COLUMNS:
            raise ExgenError(f"a table has at most {_MOST_PRINTED_COLUMNS} columns. Use attach().")
        name = f"{self._model.name} has at most {MOST_PRINTED} rows to print (or use attach())"
        self.book.need(name, self._model.rows <= MOST_PRINTED)
        self._show()
        self._model.printed = True

    def attach(self, *, r: str = "", python: str = "") -> None:
        """Ship the data as a CSV file, which the question names at this place.

        The solution shows the code in `r` and `python`, where `{{data_file}}` is the file's name.
        """
        if any(model.attached for model in self._exercise.definition.samples.values()):
            raise ExgenError("an exercise has one file. Put all in one sample, with groups().")
        self._show()
        self._model.attached = True
        code = (("R", r), ("Python", python))
        self._model.code = {name: self._exercise._text(c, DATA_FILE) for name, c in code if c}

    def _noise(self, law: str) -> Formula:
        return named(f"{self._model.name}.{law}.{next(self._noises)}")

    def _add(self, heading: str, symbol: str, variable: Variable) -> str:
        if not NAME.fullmatch(heading) or _MISREAD.fullmatch(heading) or heading in _RESERVED_IN_R:
            raise ExgenError(
                f"'{heading}' cannot head a column. Use a letter, then letters, digits or _, "
                "and no word that R reserves."
            )
        if heading in self._model.columns:
            raise ExgenError(f"the sample already has a column '{heading}'.")
        if len(self._model.columns) == _MOST_COLUMNS:
            raise ExgenError(f"a sample has at most {_MOST_COLUMNS} columns.")
        return self.book.add(heading, symbol, variable)

    def _show(self) -> None:
        if not (self._model.printed or self._model.attached):
            self._exercise.question("{{" + self.book.close().value + "}}")


def _positive(what: str, operand: Operand, zero: bool = False) -> Formula:
    formula = as_formula(operand)
    if formula.op == "number" and (formula.value < 0 or not (formula.value or zero)):
        raise ExgenError(f"{what} must be {'at least' if zero else 'above'} 0, not {operand}.")
    return formula


def _probability(operand: Operand) -> Formula:
    formula = as_formula(operand)
    if formula.op == "number" and not 0 <= formula.value <= 1:
        raise ExgenError(f"a probability is from 0 to 1, not {operand}.")
    return formula


def _check_labels(labels: Sequence[str]) -> None:
    if isinstance(labels, str) or not 2 <= len(labels) == len(set(labels)) <= _MOST_COLUMNS:
        raise ExgenError(f'give from 2 to {_MOST_COLUMNS} different labels, such as ["A", "B"].')
    for label in labels:
        if not (isinstance(label, str) and _LABEL.fullmatch(label)) or _MISREAD.fullmatch(label):
            raise ExgenError(
                f"software may misread the label {label!r}. Start with a letter, go on with "
                "letters, digits, spaces, - or _, and avoid NA, None, Inf, True and False."
            )
