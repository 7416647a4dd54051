"""The marking program as response processing. What the rules are is not known here."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import Any, assert_never

from exgen.exporters.lms.qti21.elements import (
    Element,
    assign,
    equal,
    first_of,
    function,
    larger,
    node,
    number,
    outcome,
    template,
    variable,
    word,
)
from exgen.exporters.lms.qti21.formulas import Compiler, Value, beyond_qti, label_of
from exgen.exporters.lms.qti21.names import FEEDBACK, MAXIMUM, SCORE, SOLUTION, Identifiers, verdict
from exgen.formulas.exact import evaluate
from exgen.formulas.tree import CONDITIONS, Formula, named
from exgen.model.definition import (
    ChoicePart,
    Definition,
    NumberPart,
    Part,
    TextPart,
    TicksPart,
    WorkedPart,
    WrittenPart,
)
from exgen.model.manifest import IssuedProblem
from exgen.model.peers import Peers
from exgen.model.settings import PolicySettings
from exgen.model.variant import Variant, fraction
from exgen.rules.marking import LARGEST, OUTCOMES, SMALLEST, describe
from exgen.rules.program import Among, Cases, Common, Defined, Rule, Worked, most_peers
from graders import Outcome, Window

PEERS_AN_ITEM = 4  # QTI has no loop, so each peer is another copy of every formula
_LARGEST_WHOLE = 10**9  # an engine's ceiling is an integer, which can overflow
_ENDS_INCLUDED = Decimal("1.0000001")  # widens a size by more than floats can err
_EITHER_SIDE = (1 - Decimal("1e-14"), 1 + Decimal("1e-14"))
_NUDGE = 1 + Decimal("1e-12")  # so that the logarithm of a power of ten is not just short
_FALSE = node("baseValue", "false", baseType="boolean")


def item_peers(peers: Peers, variant: Variant) -> Peers:
    """Other peers for each item, so that no answer can be chosen to dodge them."""
    start = zlib.crc32(variant.code.encode())
    return {
        name: [column[(start + at) % len(column)] for at in range(min(PEERS_AN_ITEM, len(column)))]
        for name, column in peers.items()
    }


def _tests(point: list[str], span: list[str], windows: Sequence[Window]) -> str:
    """`point` and `span` are the markup around the one number of a point, and the two of a span."""
    (before, after), (start, middle, end) = point, span
    return "".join(
        [
            f"{before}{low:f}{after}" if low == high else f"{start}{low:f}{middle}{high:f}{end}"
            for low, high in windows
        ]
    )


class Marking:
    """The marking of one exercise in one problem, as trees with slots that `slots` fills."""

    def __init__(
        self,
        definition: Definition,
        problem: IssuedProblem,
        policy: PolicySettings,
        names: Identifiers,
    ) -> None:
        self._definition = definition
        self._problem = problem
        self._names = names
        self._peers = problem.peers.get(definition.name, {})
        self._program = describe(definition, problem, policy)
        self._compiler = Compiler(definition)
        self.rules = self._compiler.rules
        self._variables: dict[str, str] = {}
        self._values: dict[str, Value] = {}
        self._looked_up: dict[str, tuple[str, Formula, int | None]] = {}  # slot, piece and peer
        self._results: dict[int, Value] = {}
        self._tests: dict[str, Callable[[Sequence[Window]], str]] = {}  # by list of windows
        for worked in definition.worked_parts:
            self._read(worked)
        for part in definition.parts:
            match part:
                case NumberPart() | ChoicePart() | TicksPart():
                    self._report(part)
                case TextPart():
                    spelt = node("or", _FALSE, f"{{parts[{part.id}].right}}")
                    self._report_words(part, spelt, Outcome.CORRECT, credit=1)
                case WrittenPart():
                    given = node("not", node("isNull", variable(names.responses[part.id])))
                    self._report_words(part, given, Outcome.REFERRED, credit=0)
                case _:
                    assert_never(part)
        self.rules += self._totals()
        self._numbers = {n: f for n, f in self._program.numbers.items() if n in self._values}

    def carries(self, part_id: str) -> bool:
        return part_id in self._program.carrying

    def declarations(self) -> Iterator[Element]:
        yield outcome(SCORE, default="0")
        yield outcome(MAXIMUM, default=f"{self._problem.points:f}")
        yield outcome(FEEDBACK, "identifier", cardinality="multiple")
        for part in self._definition.parts:
            yield outcome(f"{part.id}-outcome", "identifier", verdict(part.id, Outcome.WRONG))
            yield outcome(f"{part.id}-credit", default="0")
        for name, kind in (self._variables | self._compiler.variables).items():
            yield outcome(name, kind)

    def slots(self, variant: Variant) -> dict[str, Mapping[str, Any]]:
        peers = item_peers(self._peers, variant)
        return {
            "looked_up": {
                slot: self._look_up(piece, variant, peers, peer)
                for slot, piece, peer in self._looked_up.values()
            },
            "known": variant.givens | variant.values,
            "numbers": {name: f"{constant(variant):f}" for name, constant in self._numbers.items()},
            "windows": {
                name: test(self._program.windows[name](variant))
                for name, test in self._tests.items()
            },
            "offered": {key.id: key.options for key in variant.keys},
            "peers": peers,
        }

    def _look_up(self, piece: Formula, variant: Variant, peers: Peers, peer: int | None) -> str:
        known = variant.known(self._definition.function_steps)
        if peer is not None:
            known = {name: fraction(column[peer]) for name, column in peers.items()}
        try:
            return repr(float(evaluate(piece, self._definition.steps, known)))
        except ArithmeticError:  # on a branch that this variant does not take
            return "0"

    # The program's inputs and outputs.

    def _read(self, part: WorkedPart) -> None:
        name = self._names.responses[part.id]
        response, blank = variable(name), node("isNull", variable(name))
        self._values[f"{part.id}-given"] = Value(node("not", blank))
        otherwise = number(0)
        match part:
            case NumberPart() if part.choices:
                cases = [
                    (node("match", response, word(c)), number(f"{{offered[{part.id}][{at}]}}"))
                    for at, c in enumerate(self._names.choices[part.id].values())
                ]
            case NumberPart():
                ordinary = node("lte", function("abs", response), number(LARGEST))
                cases, otherwise = [(ordinary, response)], number(2 * LARGEST)
            case ChoicePart():
                choices = enumerate(self._names.choices[part.id].values())
                cases = [(node("match", response, word(c)), number(at)) for at, c in choices]
            case TicksPart():
                cases, otherwise = [], node("mapResponse", identifier=name)
            case _:
                assert_never(part)
        value = self._first([(blank, number(0)), *cases], otherwise)
        self._values[f"{part.id}-value"] = Value(value, exact=True)
        if isinstance(part, NumberPart):
            unit = self._unit(part, value)
            step = unit if part.choices else self._step(part, value, unit)
            self._values[f"{part.id}-unit"] = Value(unit, exact=True)
            self._values[f"{part.id}-step"] = Value(step, exact=True)

    def _unit(self, part: NumberPart, value: Element) -> Element:
        if not part.figures:
            return number(Decimal(1).scaleb(-part.places))
        size = node("product", larger(function("abs", value), number(SMALLEST)), number(_NUDGE))
        power = node("subtract", function("floor", function("log", size)), number(part.places))
        return self._kept(node("power", number(10), power))

    def _step(self, part: NumberPart, value: Element, unit: Element) -> Element:
        """An engine hands over a float, so zeros typed at the end cannot be counted."""
        places = part.places
        steps, cases = [number(Decimal(1).scaleb(-p)) for p in range(places + 1)], []
        if part.figures:
            steps = [node("product", unit, number(10 ** (places - p))) for p in range(places + 1)]
            value = node("divide", value, steps[0])
        size = self._kept(node("min", function("abs", value), number(_LARGEST_WHOLE)))
        for fewer in range(places):
            below, above = (node("product", size, number(10**fewer * k)) for k in _EITHER_SIDE)
            cases.append((node("lte", function("ceil", below), above), steps[fewer]))
        return self._first(cases, steps[-1])

    def _report(self, part: Part) -> None:
        result, mistake, credit = (
            self._value(f"{part.id}-{name}").expression for name in ("outcome", "mistake", "credit")
        )
        is_mistake = equal(result, number(OUTCOMES.index(Outcome.MISTAKE)))
        verdicts = [
            (node("and", is_mistake, equal(mistake, number(at))), verdict(part.id, "", name))
            for at, name in enumerate(self._program.mistakes[part.id], start=1)
        ]
        verdicts += (
            (equal(result, number(at)), verdict(part.id, name))
            for at, name in enumerate(OUTCOMES)
            if name not in (Outcome.WRONG, Outcome.UNREADABLE, Outcome.MISTAKE)
        )
        self.rules += [
            first_of(*((test, [assign(f"{part.id}-outcome", word(v))]) for test, v in verdicts)),
            assign(f"{part.id}-credit", credit),
        ]

    def _report_words(self, part: Part, test: Element, result: Outcome, credit: int) -> None:
        def told(what: Outcome) -> Element:
            return assign(f"{part.id}-outcome", word(verdict(part.id, what)))

        blank = node("isNull", variable(self._names.responses[part.id]))
        passed = [told(result), assign(f"{part.id}-credit", number(credit))]
        self.rules.append(first_of((blank, [told(Outcome.BLANK)]), (test, passed)))

    def _totals(self) -> list[Element]:
        weights = self._problem.weights[self._definition.name]
        earned = (node("product", number(w), variable(f"{p}-credit")) for p, w in weights.items())
        # As a share first, so that full marks are exactly the problem's points.
        share = node("divide", node("sum", *earned), number(sum(weights.values())))
        verdicts = (variable(f"{part.id}-outcome") for part in self._definition.parts)
        return [
            assign(SCORE, node("product", number(self._problem.points), share)),
            assign(FEEDBACK, node("multiple", *verdicts, word(SOLUTION))),
        ]

    # Its rules. Each is written when it is first needed.

    def _value(self, name: str) -> Value:
        if name not in self._values:
            if name in self._program.numbers:
                self._values[name] = Value(number(f"{{numbers[{name}]}}"), exact=True)
            else:
                self._values[name] = self._rule(self._program.rules[name])
        return self._values[name]

    def _formula(self, formula: Formula) -> Value:
        """A rule compares only sizes, so ties are settled there and its sums need no guard."""
        if formula.op == "name":
            return self._value(formula.value)
        if formula.op == "number":
            return Value(number(formula.value), exact=True)
        values = [self._formula(argument) for argument in formula.args]
        terms = [value.expression for value in values]
        exact = all(value.exact for value in values)
        if formula.op in ("and", "or"):
            flat = (each for term in terms for each in (term if term.tag == formula.op else [term]))
            return Value(node(formula.op, *flat))
        if formula.op in ("lt", "le") and not exact:
            widened = formula.op == "le"
            terms[widened] = node("product", terms[widened], number(_ENDS_INCLUDED))
        own = {str(at): Value(term, exact=True) for at, term in enumerate(terms)}
        result = self._compiler.compile(Formula(formula.op, *map(named, own)), own)
        return Value(result.expression, exact and result.exact)

    def _rule(self, rule: Rule) -> Value:
        match rule:
            case Formula():
                value = self._formula(rule)
                kind = "boolean" if rule.op in CONDITIONS else "float"
                return Value(self._kept(value.expression, kind), value.exact)
            case Cases():
                values = [self._formula(value) for _, value in rule.cases]
                tests = [self._formula(test).expression for test, _ in rule.cases]
                otherwise = self._formula(rule.otherwise)
                cases = zip(tests, (value.expression for value in values), strict=True)
                exact = all(value.exact for value in (*values, otherwise))
                return Value(self._first(list(cases), otherwise.expression), exact)
            case Among():
                return Value(self._among(rule))
            case Worked():
                result = self._result(rule)
                undefined = [(node("isNull", result.expression), number(0))] * result.fallible
                return Value(self._first(undefined, result.expression))
            case Defined():
                return Value(node("not", node("isNull", self._result(rule.worked).expression)))
            case Common():
                return Value(self._common(rule))
        assert_never(rule)

    def _among(self, rule: Among) -> Element:
        """By the ends, not by a tolerance: a typed end and the stated one become the same float."""
        value = self._compiler.stored(self._formula(rule.value).expression)
        ends = (node(tag, value, number("\t")) for tag in ("gte", "lte"))
        self._tests[rule.windows] = partial(
            _tests,
            template(equal(value, number("\t"))).split("\t"),
            template(node("and", *ends)).split("\t"),
        )
        return self._kept(node("or", _FALSE, f"{{windows[{rule.windows}]}}"), "boolean")

    def _result(self, worked: Worked) -> Value:
        if id(worked) not in self._results:
            self._results[id(worked)] = self._worked(worked)
        return self._results[id(worked)]

    def _worked(self, worked: Worked, peer: int | None = None) -> Value:
        names = () if peer is None else self._peers
        givens = {n: Value(number(f"{{peers[{n}][{peer}]}}"), exact=True) for n in names}
        own = {part: self._formula(formula) for part, formula in worked.own.items()}
        for piece in beyond_qti(self._definition, worked.formula, worked.own):
            own[label_of(piece)] = self._as_in_the_key(piece, worked, peer)
        result = self._compiler.compile(worked.formula, {**givens, **own})
        return result._replace(expression=self._compiler.stored(result.expression))

    def _as_in_the_key(self, piece: Formula, worked: Worked, peer: int | None) -> Value:
        """A piece that QTI cannot work out. It is undefined if an answer under it is another."""
        new = (f"n{len(self._looked_up)}", piece, peer)
        slot, *_ = self._looked_up.setdefault(f"{peer} {label_of(piece)}", new)
        value = number(f"{{looked_up[{slot}]}}")
        under = self._definition.reached(piece, [*worked.own, *self._definition.function_steps])
        units = {p: Decimal(1).scaleb(-n) for p, n in self._definition.asked_places.items() if n}
        departures = (
            abs(own - named(f"{part}-key")) > units.get(part, 0)
            for part, own in worked.own.items()
            if part in under
        )
        cases = [(self._formula(departs).expression, node("null")) for departs in departures]
        return Value(self._first(cases, value), fallible=bool(cases))

    def _common(self, rule: Common) -> Element:
        count = min(PEERS_AN_ITEM, len(next(iter(self._peers.values()), ())))
        value, reach = (self._formula(formula).expression for formula in (rule.value, rule.reach))
        hits = [number(0)]
        for at in range(count):
            off = node("subtract", self._worked(rule.worked, at).expression, value)
            hits.append(
                self._first([(node("lte", function("abs", off), reach), number(1))], hits[0])
            )
        return self._kept(node("gt", node("sum", *hits), number(most_peers(count))), "boolean")

    def _kept(self, expression: Element, kind: str = "float") -> Element:
        if not len(expression):
            return expression
        name = self._new_variable(kind)
        self.rules.append(assign(name, expression))
        return variable(name)

    def _first(self, cases: list[tuple[Element, Element]], otherwise: Element) -> Element:
        if not cases:
            return self._kept(otherwise)
        name = self._new_variable("float")
        branches = ((test, [assign(name, value)]) for test, value in cases)
        self.rules.append(first_of(*branches, otherwise=assign(name, otherwise)))
        return variable(name)

    def _new_variable(self, kind: str) -> str:
        name = f"rule-{len(self._variables) + 1}"
        self._variables[name] = kind
        return name
