"""The statistics of a sample, or of some of its rows, as formulas."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from exgen.authoring.sample_book import Book, Groups, as_number
from exgen.authoring.sample_fits import LeastSquares, Logistic
from exgen.errors import ExgenError, unknown
from exgen.formulas.operators import sqrt
from exgen.formulas.tree import Formula, Operand, as_condition, as_formula, named
from exgen.samples import summaries
from exgen.samples.measures import Work


class Summaries:
    """Each takes a column, or any formula of columns. A condition counts as 1 or 0.

    Once a statistic is made a step, later ones are written in terms of that step, and so they
    follow through from a student's answer to it.
    """

    def __init__(self, book: Book, among: Formula | None = None, label: str = "") -> None:
        self.book = book
        self._among = among
        self._label = label
        self._below = f"_{{{label} }}" if label else ""

    def where(self, condition: Formula, label: str = "") -> Summaries:
        """The rows that meet a condition. `label` is TeX, for the subscripts of the working."""
        condition = self.book.term(as_condition(condition))
        label = ",".join(filter(None, (self._label, label or self.book.subscript(condition))))
        among = condition if self._among is None else self._among & condition
        return Summaries(self.book, among, label)

    def by(self, groups: Groups) -> list[Summaries]:
        """The rows of each group, in the order of its labels."""
        if not isinstance(groups, Groups):
            raise ExgenError("by() needs a column made by groups(). For a condition, use where().")
        return [self.where(groups.is_(label)) for label in groups.labels]

    def count(self, condition: Formula | None = None) -> Formula:
        """The number of rows, or of those that meet a condition."""
        if condition is not None:
            return self.where(condition).count()
        if self._among is None:
            return self.book.model.rows
        return self.statistic("count", f"n{self._below}", summaries.total, [as_formula(1)])

    def sum(self, x: Formula) -> Formula:
        return self._of("sum", rf"\sum{self._below} {self._summand(x)}", summaries.total, x)

    def mean(self, x: Formula) -> Formula:
        return self.book.stepped(self._at_least(1).sum(x) / self.count())

    def squares(self, x: Formula) -> Formula:
        """The sum of the squared deviations from the mean."""
        return self._at_least(1)._centred("squares", f"{self._deviation(x)}^2", x, x)

    def products(self, x: Formula, y: Formula) -> Formula:
        """The sum of the products of the deviations from the means."""
        tex = self._deviation(x) + self._deviation(y)
        return self._at_least(1)._centred("products", tex, x, y)

    def variance(self, x: Formula, *, ddof: int = 1) -> Formula:
        """With the divisor n - ddof."""
        return self._spread(x, ddof, root=False)

    def sd(self, x: Formula, *, ddof: int = 1) -> Formula:
        """With the divisor n - ddof."""
        return self._spread(x, ddof, root=True)

    def covariance(self, x: Formula, y: Formula, *, ddof: int = 1) -> Formula:
        return self.book.stepped(self.products(x, y) / self._divisor(ddof))

    def correlation(self, x: Formula, y: Formula) -> Formula:
        return self.book.stepped(self.products(x, y) / sqrt(self.squares(x) * self.squares(y)))

    def quantile(self, x: Formula, p: Operand, *, rule: int | str = 7) -> Formula:
        """`rule` is R's type 1, 2, 6 or 7, "hinges" or "halves". The sheet states it."""
        if rule not in summaries.RULES:
            raise ExgenError(unknown("rule", str(rule), map(str, summaries.RULES)))
        chance = self.book.scalar(p)
        if chance.op == "number" and not 0 <= chance.value <= 1:
            raise ExgenError(f"p must be from 0 to 1, not {p}. The upper quartile is at 0.75.")
        if isinstance(rule, str) and chance.value not in (0.25, 0.5, 0.75):
            raise ExgenError(f"the rule '{rule}' gives quartiles only: p is 0.25, 0.5 or 0.75.")
        symbol = f"Q_{{{self.book.tex(chance)} }}"
        found = self._order(f"quantile_{rule}", symbol, x, chance, rule)
        self.book.model.conventions.setdefault(found.value, summaries.RULES[rule].words)
        return found

    def median(self, x: Formula) -> Formula:
        return self._order("median", r"\operatorname{median}", x, 0.5)

    def minimum(self, x: Formula) -> Formula:
        return self._order("minimum", r"\min", x, 0)

    def maximum(self, x: Formula) -> Formula:
        return self._order("maximum", r"\max", x, 1)

    def value(self, x: Formula, row: Operand) -> Formula:
        """The value in one row, counted from 1."""
        at, found = self.book.scalar(row), as_number(self.book.term(x))
        # The formula is kept, so that a residual follows from the student's own coefficients.
        for name in (name for name in x.names() if "." in name):
            symbol = f"{{{self.book.tex(named(name))} }}_{{{self.book.tex(at)} }}"
            cell = self.statistic("value", symbol, summaries.in_row, [named(name), at])
            found = found.substituted(name, cell)
        return found

    def least_squares(self, y: Formula, *terms: Formula, intercept: bool = True) -> LeastSquares:
        """A term is a column, a formula of columns, or groups, which give their dummies."""
        return LeastSquares(self, y, terms, intercept)

    def logistic(self, y: Formula, *terms: Formula, intercept: bool = True) -> Logistic:
        """The maximum-likelihood fit, with no penalty, of a column of 0 and 1 or a condition."""
        return Logistic(self, y, terms, intercept)

    def statistic(
        self,
        kind: str,
        symbol: str,
        work: Work,
        terms: Sequence[Formula],
        positions: Sequence[int] = (0,),
    ) -> Formula:
        self.book.close()
        return self.book.statistic(
            kind, symbol, self.book.measure(work, terms, self._among), positions
        )

    def _of(self, kind: str, symbol: str, work: Work, *terms: Formula) -> Formula:
        return self.statistic(kind, symbol, work, list(map(self.book.term, terms)))

    def _centred(self, kind: str, tex: str, x: Formula, y: Formula) -> Formula:
        return self._of(kind, rf"\sum{self._below} {tex}", summaries.centred_products, x, y)

    def _order(self, kind: str, name: str, x: Formula, p: Operand, rule: int | str = 7) -> Formula:
        given = rf" \mid {self._label}" if self._label else ""
        symbol = f"{name}({self.book.tex(x)}{given})"
        work = partial(summaries.quantile, summaries.RULES[rule])
        return self._at_least(1).statistic(kind, symbol, work, [self.book.term(x), as_formula(p)])

    def _summand(self, x: Formula) -> str:
        tex = self.book.tex(x)
        spelt_out = " + " in tex or " - " in tex  # a residual has a symbol of its own
        return f"({tex})" if x.op in ("add", "sub") and spelt_out else tex

    def _deviation(self, x: Formula) -> str:
        tex = self.book.tex(x)
        return rf"({self._summand(x)} - \{'bar' if x.op == 'name' else 'overline'}{{{tex} }})"

    def _spread(self, x: Formula, ddof: int, root: bool) -> Formula:
        def spread(squares: Formula) -> Formula:
            variance = self.book.stepped(squares / self._divisor(ddof))
            return sqrt(variance) if root else variance

        found, mean = self.book.stepped(spread(self.squares(x))), self.mean(x)
        if mean.op == "name":  # by hand, deviations are taken from one's own, rounded mean
            off = mean - self.sum(x) / self.count()
            self.book.routes[found] = spread(self.squares(x) + self.count() * off**2)
        return found

    def _divisor(self, ddof: int) -> Formula:
        if ddof not in (0, 1):
            raise ExgenError("ddof is 1 for the divisor n - 1, or 0 for n.")
        count = self._at_least(1 + ddof).count()
        return count - ddof if ddof else count

    def _at_least(self, rows: int) -> Summaries:
        """Chance can leave a group nearly empty, which is no fault of the author's."""
        if self._among is not None:
            self.book.need(f"{self.count().value} is at least {rows}", self.count() >= rows)
        return self
