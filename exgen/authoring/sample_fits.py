"""Models fitted to a sample. Each result is a formula, ready to be made a step."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar

from exgen.authoring.sample_book import Groups, as_number
from exgen.errors import ExgenError, check_known
from exgen.formulas.distributions import normal_cdf, t_cdf
from exgen.formulas.operators import exp, sqrt
from exgen.formulas.tree import CONDITIONS, Formula, Operand, as_formula, total
from exgen.samples import fits
from exgen.samples.measures import Work

if TYPE_CHECKING:
    from exgen.authoring.sample_summaries import Summaries

_MOST_TERMS = 20
_ONE = as_formula(1)


class Fit:
    """A term is named as it was written, a dummy as `groups.is_(label)`, and the intercept as 1."""

    _work: ClassVar[Work]

    def __init__(
        self, rows: Summaries, y: Formula, terms: Sequence[Formula], intercept: bool
    ) -> None:
        self._rows, self._book = rows, rows.book
        self._y = self._book.term(y)
        self._intercept = intercept
        self._terms = [_ONE] * intercept + list(self._expanded(terms))
        self._written = [term.as_data() for term in self._terms]
        if not 1 <= len(self._terms) <= _MOST_TERMS:
            raise ExgenError(f"a fit has from 1 to {_MOST_TERMS} coefficients.")
        if len({*self._written, self._y.as_data()}) <= len(self._terms):
            raise ExgenError("give the response first, and then each predictor once.")
        exists = self._result("fit", "")
        self._book.need(f"{exists.value.name} has a unique, finite estimate", exists > 0)

    @property
    def intercept(self) -> Formula:
        return self.coefficient(1)

    def coefficient(self, term: Operand) -> Formula:
        at = self._position(term)
        return self._result("coefficient", self._beta(at), 1 + at)

    def se(self, term: Operand) -> Formula:
        at = self._position(term)
        return self._result("se", rf"\operatorname{{SE}}({self._beta(at)})", *self._errors(at))

    @property
    def df(self) -> Formula:
        """The residual degrees of freedom."""
        return self._book.stepped(self._rows.count() - len(self._terms))

    def _ratio(self, term: Operand) -> Formula:
        return self._book.stepped(self.coefficient(term) / self.se(term))

    def _linear(self, values: Sequence[Formula]) -> Formula:
        pairs = zip(map(self.coefficient, self._terms), values, strict=True)
        return total(b if value is _ONE else b * value for b, value in pairs)

    def _point(self, columns: dict[str, Operand | str]) -> list[Formula]:
        """The value of each term where the columns have these."""
        prefix = f"{self._book.model.name}."
        under = (name for term in self._terms for name in term.names() if "." in name)
        needed = [name.removeprefix(prefix) for name in dict.fromkeys(under)]
        check_known("predictor", needed, *columns)
        if missing := [heading for heading in needed if heading not in columns]:
            raise ExgenError(f"give a value for each predictor, as in {missing[0]}=....")
        point = list(map(as_number, self._terms))
        for heading, value in columns.items():
            own = self._book.cell(heading, value)
            point = [t if t is _ONE else t.substituted(prefix + heading, own) for t in point]
        return point

    def _errors(self, at: int) -> list[int]:
        return [1 + len(self._terms) + at]

    def _result(self, kind: str, symbol: str, *positions: int) -> Formula:
        terms = [self._y, *self._terms]
        return self._rows.statistic(kind, symbol, type(self)._work, terms, positions)

    def _beta(self, at: int) -> str:
        return rf"\hat\beta_{{{at + (not self._intercept)} }}"

    def _position(self, term: Operand) -> int:
        if (written := as_formula(term).as_data()) not in self._written:
            raise ExgenError(
                "the fit has no such term. Write it as the fit does, the intercept as 1, and a "
                'dummy as groups.is_("label"). The first label in the alphabet has no dummy.'
            )
        return self._written.index(written)

    def _expanded(self, terms: Sequence[Formula]) -> Iterator[Formula]:
        baseline = self._intercept
        for term in terms:
            if isinstance(term, Groups):
                if baseline and min(term.labels) != min(term.labels, key=str.casefold):
                    raise ExgenError(
                        "R and Python would take different baselines among "
                        f"{', '.join(term.labels)}. Start every label with a capital letter."
                    )
                kept = sorted(term.labels, key=str.casefold)[baseline:]
                yield from (self._book.term(term.is_(own)) for own in kept)
                baseline = True
            else:
                yield self._book.term(term)


class LeastSquares(Fit):
    """The results are those of R's `lm`."""

    _work = fits.least_squares

    def coefficient(self, term: Operand) -> Formula:
        if not (self._intercept and len(self._terms) == 2):
            return super().coefficient(term)
        # A line can be fitted by hand, so it gets the working and the windows of that.
        rows, x, y = self._rows, self._terms[1], self._y
        if self._position(term):
            return self._book.stepped(rows.products(x, y) / rows.squares(x))
        return self._book.stepped(rows.mean(y) - self.coefficient(x) * rows.mean(x))

    def t(self, term: Operand) -> Formula:
        return self._ratio(term)

    def p(self, term: Operand) -> Formula:
        """Two-sided."""
        return self._book.stepped(2 * (1 - t_cdf(abs(self.t(term)), self.df)))

    @property
    def rss(self) -> Formula:
        return self._result("rss", r"\mathrm{RSS}", 0)

    @property
    def tss(self) -> Formula:
        """About the mean or, with no intercept, about 0."""
        return self._rows.squares(self._y) if self._intercept else self._rows.sum(self._y**2)

    @property
    def sigma(self) -> Formula:
        """The residual standard error."""
        return self._book.stepped(sqrt(self.rss / self.df))

    @property
    def r2(self) -> Formula:
        return self._book.stepped(1 - self.rss / self.tss)

    @property
    def adjusted_r2(self) -> Formula:
        count = self._rows.count()
        total_df = count - 1 if self._intercept else count
        unexplained = 1 - self.r2 if self.r2.op == "name" else self.rss / self.tss
        return self._book.stepped(1 - unexplained * (total_df / self.df))

    @property
    def f(self) -> Formula:
        """For the hypothesis that every coefficient but the intercept is 0."""
        explained = (self.tss - self.rss) / (len(self._terms) - self._intercept)
        return self._book.stepped(explained / (self.rss / self.df))

    @property
    def fitted(self) -> Formula:
        """A value for each row, like a column."""
        return self._book.written(r"\hat{y}", self._linear(self._terms))

    @property
    def residuals(self) -> Formula:
        """A value for each row, like a column."""
        return self._book.written("e", self._y - self.fitted)

    def predict(self, /, **columns: Operand | str) -> Formula:
        """The fitted value at a point, given by column: `predict(hours=x0, diet="A")`."""
        return self._book.stepped(self._linear(self._point(columns)))

    def leverage(self, /, **columns: Operand | str) -> Formula:
        """At a point. The fitted value there has the standard error `sigma * sqrt(leverage)`."""
        terms = [*self._terms, *self._point(columns)]
        return self._rows.statistic("leverage", "h", fits.leverage, terms)


class Logistic(Fit):
    """The results are those of R's `glm` with the binomial family."""

    _work = fits.logistic

    def __init__(
        self, rows: Summaries, y: Formula, terms: Sequence[Formula], intercept: bool
    ) -> None:
        if getattr(y, "op", "") not in CONDITIONS and not rows.book.is_binary(y):
            raise ExgenError(
                "a logistic fit needs a column made by binary(), or a condition such as "
                'groups.is_("Yes").'
            )
        super().__init__(rows, y, terms, intercept)

    def z(self, term: Operand) -> Formula:
        return self._ratio(term)

    def p(self, term: Operand) -> Formula:
        """Two-sided, by Wald's test."""
        return self._book.stepped(2 * (1 - normal_cdf(abs(self.z(term)))))

    @property
    def deviance(self) -> Formula:
        return self._result("deviance", "D", 0)

    @property
    def null_deviance(self) -> Formula:
        """That of the intercept alone."""
        return self._rows.statistic("deviance", "D_0", fits.logistic, [self._y, _ONE])

    @property
    def aic(self) -> Formula:
        return self._book.stepped(self.deviance + 2 * len(self._terms))

    @property
    def fitted(self) -> Formula:
        """A probability for each row, like a column."""
        return self._book.written(r"\hat{p}", _chance(self._linear(self._terms)))

    @property
    def residuals(self) -> Formula:
        """The response less its fitted probability, for each row."""
        return self._book.written("e", self._y - self.fitted)

    def log_odds(self, /, **columns: Operand | str) -> Formula:
        return self._book.stepped(self._linear(self._point(columns)))

    def predict(self, /, **columns: Operand | str) -> Formula:
        """The fitted probability at a point, given by column."""
        return self._book.stepped(_chance(self.log_odds(**columns)))

    def _errors(self, at: int) -> list[int]:
        return [1 + block * len(self._terms) + at for block in (1, 2)]


def _chance(log_odds: Formula) -> Formula:
    return 1 / (1 + exp(-log_odds))
