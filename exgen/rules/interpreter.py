"""A program run for one attempt at one variant. Only what is asked for is worked out.

The exercise's formulas are worked in fractions. The rules only compare results, in decimals, which
are as exact for typed numbers and far quicker.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, assert_never

from exgen.formulas.exact import evaluate
from exgen.formulas.tree import Formula, as_formula
from exgen.model.definition import Definition
from exgen.model.peers import Peers
from exgen.model.variant import Variant
from exgen.rules.program import Among, Cases, Common, Defined, Program, Rule, Worked, most_peers
from graders import Window

if TYPE_CHECKING:
    from exgen.formulas.batch import Batch

_PYTHON = {
    "add": "({} + {})",
    "sub": "({} - {})",
    "mul": "({} * {})",
    "div": "({} / {})",
    "lt": "({} < {})",
    "le": "({} <= {})",
    "eq": "({} == {})",
    "and": "({} and {})",
    "or": "({} or {})",
    "not": "(not {})",
    "abs": "abs({})",
    "max": "max({}, {})",
    "min": "min({}, {})",
}
_ENDS_INCLUDED = 1 + 1e-9  # widens a reach by more than floats can err


class Attempt(dict[str, Any]):
    """The value of every name. A rule that is among the inputs is taken from there."""

    def __init__(self, rules: "Interpreter", variant: Variant, inputs: Mapping[str, Any]) -> None:
        self._exact: dict[Decimal, Fraction] = {}
        super().__init__(inputs)
        for name, value in inputs.items():
            if type(value) is Fraction:
                self[name] = self.decimal(value)
        self.variant = variant
        self._results: dict[int, Fraction | ArithmeticError] = {}
        self._known = variant.known(rules.definition.function_steps)
        self._rules = rules

    def __missing__(self, name: str) -> Any:
        value = self[name] = self._rules[name](self)
        return value

    def decimal(self, value: Fraction | ArithmeticError) -> Decimal:
        """0 for what is undefined."""
        if isinstance(value, ArithmeticError):
            return Decimal(0)
        numerator, denominator = value.as_integer_ratio()
        decimal = Decimal(numerator) / denominator
        self._exact[decimal] = value
        return decimal

    def result(self, worked: Worked) -> Fraction | ArithmeticError:
        if id(worked) not in self._results:
            steps, known = self._rules.definition.steps, self._known | self.own(worked)
            try:
                self._results[id(worked)] = evaluate(worked.formula, steps, known)
            except ArithmeticError as error:
                self._results[id(worked)] = error.with_traceback(None)
        return self._results[id(worked)]

    def own(self, worked: Worked) -> dict[str, Fraction]:
        own = {}
        for part, formula in worked.own.items():
            value = self._rules[formula](self)
            own[part] = self._exact[value] if value in self._exact else Fraction(value)
        return own


def _among(value: Decimal, windows: Sequence[Window]) -> bool:
    return any(low <= value <= high for low, high in windows)


class Interpreter(dict[str | Formula, Callable[[Attempt], Any]]):
    """For each name or formula, a function of the attempt, compiled when it is first used.

    A rule becomes one Python expression, which is several times quicker than a call for each node.
    Of the exercise, only quoted names enter its source.
    """

    def __init__(self, program: Program, definition: Definition, peers: Peers) -> None:
        self.program, self.definition, self._peers = program, definition, peers
        self._batches: dict[tuple[str, ...], Batch] = {}
        self._scope: dict[str, Any] = {"among": _among, "is_common": self._is_common}

    def __missing__(self, key: str | Formula) -> Callable[[Attempt], Any]:
        if isinstance(key, Formula):
            source = self._source(key)
        elif key in self.program.numbers:
            source = f"{self._held(self.program.numbers[key])}(a.variant)"
        else:
            source = self._source(self.program.rules[key])
        self[key] = eval(f"lambda a: {source}", self._scope)
        return self[key]

    def _source(self, rule: Rule) -> str:
        match rule:
            case Formula(op="name"):
                return f"a[{rule.value!r}]"
            case Formula(op="number"):
                return self._held(rule.value)
            case Formula():
                return _PYTHON[rule.op].format(*map(self._source, rule.args))
            case Cases():
                cases = (f"{self._source(x)} if {self._source(test)}" for test, x in rule.cases)
                return " else ".join([*cases, self._source(rule.otherwise)])
            case Among():
                windows = self._held(self.program.windows[rule.windows])
                return f"among({self._source(rule.value)}, {windows}(a.variant))"
            case Worked():
                return f"a.decimal(a.result({self._held(rule)}))"
            case Defined():
                return f"not isinstance(a.result({self._held(rule.worked)}), ArithmeticError)"
            case Common():
                return f"is_common({self._held(rule)}, a)"
        assert_never(rule)

    def _held(self, value: object) -> str:
        name = f"_{len(self._scope)}"
        self._scope[name] = value
        return name

    def _is_common(self, rule: Common, attempt: Attempt) -> bool:
        if not self._peers:
            return False
        own = {part: as_formula(self[f](attempt)) for part, f in rule.worked.own.items()}
        results = self._batch(own).replacing(own).values(rule.worked.formula)
        value, reach = (float(self[f](attempt)) for f in (rule.value, rule.reach))
        return bool(
            (abs(results - value) <= reach * _ENDS_INCLUDED).sum() > most_peers(len(results))
        )

    def _batch(self, own: Collection[str]) -> "Batch":
        """The peers, less their own values for any part that the student has answered."""
        from exgen.formulas.batch import Batch, Column

        if (kept := tuple(name for name in self._peers if name not in own)) not in self._batches:
            steps = {n: f for n, f in self.definition.steps.items() if n not in self._peers}
            self._batches[kept] = Batch(steps, {n: Column.parse(self._peers[n]) for n in kept})
        return self._batches[kept]
