"""Response processing that marks as `graders` does, guard for guard.

Each part is first marked against its key, then from the student's own earlier answers. It leaves
`<part>-outcome` and `<part>-credit`, and for later parts `<part>-own` and `<part>-departs`.
"""

from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any

from exgen.exporters.lms.qti21.elements import (
    Branch,
    Element,
    all_of,
    any_of,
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
from exgen.exporters.lms.qti21.formulas import Compiler, Value
from exgen.exporters.lms.qti21.names import FEEDBACK, MAXIMUM, SCORE, SOLUTION, Names, verdict
from exgen.formulas.tree import Formula
from exgen.model.definition import ChoicePart, Definition, NumberPart, Part, TicksPart
from exgen.model.manifest import IssuedProblem
from exgen.model.settings import PolicySettings
from exgen.model.variant import Key, Variant
from graders import NumberKey, Outcome, Window
from graders.follow_through import NEGLIGIBLE, WIDEST_CARRY, WIDEST_CARRY_SHARE, own_rounding

_LARGEST = 10**20  # keeps infinity, on which an engine may crash, out of the formulas
_ENDS_INCLUDED = Decimal("1.000001")  # widens a computed tolerance by more than floats can err


class Marking:
    """The marking of one exercise in one problem, as trees with slots that `slots` fills."""

    def __init__(
        self, definition: Definition, problem: IssuedProblem, policy: PolicySettings, names: Names
    ) -> None:
        self._definition = definition
        self._problem = problem
        self._policy = policy
        self._names = names
        self._parts = {part.id: part for part in definition.parts}
        self._ways = {part: list(definition.carried_ways(part)) for part in self._parts}
        self._sources = {use for ways in self._ways.values() for *_, uses in ways for use in uses}
        self._against_key: dict[tuple[Any, ...], Callable[..., str]] = {}
        self._variables: dict[str, str] = {}
        self.rules = [rule for part in definition.parts for rule in self._part_rules(part)]
        self.rules += self._totals()

    def carries(self, part_id: str) -> bool:
        return bool(self._ways[part_id])

    def declarations(self) -> Iterator[Element]:
        yield outcome(SCORE, default="0")
        yield outcome(MAXIMUM, default=f"{self._problem.points:f}")
        yield outcome(FEEDBACK, "identifier", cardinality="multiple")
        for part in self._parts:
            yield outcome(f"{part}-outcome", "identifier", verdict(part, Outcome.WRONG))
            yield outcome(f"{part}-credit", default="0")
        yield from (outcome(name, kind) for name, kind in self._variables.items())

    def slots(self, variant: Variant) -> dict[str, Mapping[str, Any]]:
        known = variant.givens | variant.values
        marks, rounding, leads = {}, {}, {}
        for part, key in zip(self._definition.parts, variant.keys, strict=True):
            marks[part.id] = self._marks(part, key)
            if isinstance(part, ChoicePart):
                known[part.id] = str(list(part.options).index(key.answer))
            elif isinstance(part, NumberPart) and (ways := self._ways[part.id]):
                rounding[part.id] = _own_rounding(Decimal(key.high) - Decimal(key.low), part.places)
                leads[part.id] = {at: "false" if at in key.detours else "true" for at, *_ in ways}
        return {"known": known, "marks": marks, "rounding": rounding, "leads": leads}

    def _part_rules(self, part: Part) -> Iterator[Element]:
        yield node("responseCondition", f"{{marks[{part.id}]}}")
        if isinstance(part, ChoicePart) and (self._ways[part.id] or part.id in self._sources):
            yield from self._own_choice(part)
        if self._ways[part.id]:
            yield from self._follow_through(part)
        if isinstance(part, NumberPart) and part.id in self._sources:
            yield from self._own_number(part)

    def _totals(self) -> list[Element]:
        weights = self._problem.weights[self._definition.name]
        earned = (node("product", number(w), variable(f"{p}-credit")) for p, w in weights.items())
        # As a share first, so that full marks are exactly the problem's points.
        share = node("divide", node("sum", *earned), number(sum(weights.values())))
        verdicts = (variable(f"{part}-outcome") for part in self._parts)
        return [
            assign(SCORE, node("product", number(self._problem.points), share)),
            assign(FEEDBACK, node("multiple", *verdicts, word(SOLUTION))),
        ]

    # Against the key.

    def _marks(self, part: Part, key: Key) -> str:
        """The branches of a condition. Keys of one shape share a template."""
        windows = key.windows
        shape = (part.id, len(windows), len(key.imprecise), *(m.id for m in key.mistakes))
        if shape not in self._against_key:
            blank = node("isNull", self._response(part)), self._award(part, Outcome.BLANK)
            self._against_key[shape] = template(*first_of(blank, *self._branches(part, key))).format
        choices = self._names.choices.get(part.id)
        chosen = [choices[m.answer] for m in key.mistakes] if choices else ()
        return self._against_key[shape](key=key, windows=windows, chosen=chosen)

    def _branches(self, part: Part, key: Key) -> Iterator[Branch]:
        response, right = self._response(part), node("correct", identifier=self._name(part))
        if isinstance(part, NumberPart):
            windows = (f"windows[{at}]" for at in range(len(key.windows)))
            correct = any_of(*(_within(response, f"{w}[0]", f"{w}[1]") for w in windows))
        else:
            correct = node("match", response, right)
        yield correct, self._award(part, Outcome.CORRECT, Decimal(1))
        for at, mistake in enumerate(key.mistakes):
            made = (
                _within(response, f"key.mistakes[{at}].low", f"key.mistakes[{at}].high")
                if isinstance(part, NumberPart)
                else node("match", response, word(f"{{chosen[{at}]}}"))
            )
            credit = self._problem.mistakes.get(mistake.id, Decimal(0))
            yield made, self._award(part, Outcome.MISTAKE, credit, mistake.id)
        if key.imprecise:
            values = (number(f"{{key.imprecise[{at}]}}") for at in range(len(key.imprecise)))
            short = any_of(*(equal(response, value) for value in values))
            yield short, self._award(part, Outcome.IMPRECISE, self._policy.imprecise)
        if isinstance(part, TicksPart):
            net = node("mapResponse", identifier=self._name(part))  # right ticks less wrong ones
            share = assign(f"{part.id}-credit", node("divide", net, node("containerSize", right)))
            yield node("gt", net, number(0)), [*self._award(part, Outcome.PARTIAL), share]

    def _award(
        self, part: Part, result: Outcome, credit: Decimal = Decimal(0), mistake: str = ""
    ) -> list[Element]:
        rules = [assign(f"{part.id}-outcome", word(verdict(part.id, result, mistake)))]
        return [*rules, assign(f"{part.id}-credit", number(credit))] if credit else rules

    # What later parts go on with: the student's answer where it is usable, and else the key.

    def _own_number(self, part: NumberPart) -> Iterator[Element]:
        response, true = self._response(part), number(f"{{known[{part.id}]}}")
        self._variables |= {f"{part.id}-own": "float", f"{part.id}-departs": "boolean"}
        tolerance = f"{_unit(part) * _ENDS_INCLUDED:f}"
        near = node("equal", response, true, toleranceMode="absolute", tolerance=tolerance)
        departs = node("not", node("and", _is(part, Outcome.CORRECT), near))
        yield assign(f"{part.id}-departs", node("baseValue", "false", baseType="boolean"))
        taken = [assign(f"{part.id}-own", response), assign(f"{part.id}-departs", departs)]
        yield first_of((self._usable(part), taken), otherwise=assign(f"{part.id}-own", true))

    def _own_choice(self, part: ChoicePart) -> Iterator[Element]:
        own = f"{part.id}-own"
        self._variables[own] = "float"
        places = (
            (node("match", self._response(part), word(choice)), [assign(own, number(place))])
            for place, choice in enumerate(self._names.choices[part.id].values())
        )
        yield first_of(*places, otherwise=assign(own, number(f"{{known[{part.id}]}}")))

    def _usable(self, part: Part) -> Element:
        """Not missing, a convenient 0 or impossible."""
        response = self._response(part)
        if not isinstance(part, NumberPart):
            return node("not", node("isNull", response))
        bounds = (
            ("gte", -_LARGEST if part.least is None else part.least),
            ("lte", _LARGEST if part.most is None else part.most),
        )
        possible = (node(tag, response, number(at)) for tag, at in bounds)
        tiny = node("lte", function("abs", response), _negligible(part))
        convenient = any_of(equal(response, number(0)), all_of(_is(part, Outcome.WRONG), tiny))
        plausible = all_of(node("not", convenient), *possible)
        return node("or", _is(part, Outcome.CORRECT), plausible)

    def _departs(self, part: Part) -> Element:
        if isinstance(part, NumberPart):
            return variable(f"{part.id}-departs")
        return node("not", _is(part, Outcome.CORRECT, Outcome.BLANK))

    # From the student's own earlier answers.

    def _follow_through(self, part: Part) -> Iterator[Element]:
        compiler = Compiler(self._definition)
        follows = []
        for position, formula, uses in self._ways[part.id]:
            sources = [self._parts[use] for use in uses]
            if isinstance(part, NumberPart):
                leads = node("baseValue", f"{{leads[{part.id}][{position}]}}", baseType="boolean")
                follows.append(all_of(leads, *self._carry_number(compiler, part, formula, sources)))
            else:
                follows.append(all_of(*self._carry_choice(compiler, part, formula, sources)))
        unearned = (
            _is(part, Outcome.WRONG, Outcome.IMPRECISE)
            if isinstance(part, NumberPart)
            else self._departs(part)
        )
        credit = f"{part.id}-credit"
        better = assign(credit, larger(variable(credit), number(self._policy.carried)))
        carried = [*self._award(part, Outcome.CARRIED), better]
        self._variables |= compiler.variables
        by_any_way = first_of(*((way, carried) for way in follows))
        yield first_of((unearned, [*compiler.rules, by_any_way]))

    def _carry_number(
        self, compiler: Compiler, part: NumberPart, formula: Formula, sources: list[Part]
    ) -> Iterator[Element]:
        own = _own(sources)
        expected = compiler.stored(compiler.compile(formula, own).expression)
        slack = [number(f"{{rounding[{part.id}]}}")]
        for source in (source for source in sources if isinstance(source, NumberPart)):
            moved = node("sum", own[source.id].expression, number(_unit(source)))
            swayed = compiler.compile(formula, own | {source.id: Value(moved)})
            sway = _distance(swayed.expression, expected)
            slack.append(compiler.or_zero(sway) if swayed.fallible else sway)
        share = node("product", number(str(float(WIDEST_CARRY_SHARE))), function("abs", expected))
        widest = larger(number(WIDEST_CARRY * _unit(part)), share)
        allowed = node("product", number(_ENDS_INCLUDED), node("min", node("sum", *slack), widest))
        guessed = (node("and", self._departs(s), _is(s, Outcome.WRONG)) for s in sources)

        yield any_of(*map(self._departs, sources))
        yield node("lte", _distance(self._response(part), expected), allowed)
        nil = node("min", number(WIDEST_CARRY * _unit(part)), _negligible(part))
        tiny = node("lte", function("abs", self._response(part)), nil)
        yield node("not", node("and", any_of(equal(expected, number(0)), tiny), any_of(*guessed)))

    def _carry_choice(
        self, compiler: Compiler, part: Part, formula: Formula, sources: list[Part]
    ) -> Iterator[Element]:
        yield from map(self._usable, sources)
        yield from (node("not", _is(s, Outcome.WRONG)) for s in sources if s.kind == "number")
        yield equal(compiler.compile(formula, _own(sources)).expression, variable(f"{part.id}-own"))

    def _name(self, part: Part) -> str:
        return self._names.responses[part.id]

    def _response(self, part: Part) -> Element:
        return variable(self._name(part))


def _is(part: Part, *results: Outcome) -> Element:
    found = variable(f"{part.id}-outcome")
    return any_of(*(node("match", found, word(verdict(part.id, result))) for result in results))


def _own(sources: list[Part]) -> dict[str, Value]:
    return {source.id: Value(variable(f"{source.id}-own"), exact=True) for source in sources}


def _within(response: Element, low: str, high: str) -> Element:
    """By its ends, not by a tolerance: a typed end and the stated one become the same float."""
    ends = (("gte", low), ("lte", high))
    return node("and", *(node(tag, response, number(f"{{{end}}}")) for tag, end in ends))


def _negligible(part: NumberPart) -> Element:
    share = number(str(float(NEGLIGIBLE) * (1 + 1e-12)))  # the end is included
    return node("product", share, function("abs", number(f"{{known[{part.id}]}}")))


def _distance(first: Element, second: Element) -> Element:
    return function("abs", node("subtract", first, second))


def _unit(part: NumberPart) -> Decimal:
    return Decimal(1).scaleb(-part.places)


@lru_cache(maxsize=1024)
def _own_rounding(width: Decimal, places: int) -> str:
    slack = own_rounding(NumberKey(Decimal(0), places, (Window(Decimal(0), width),)))
    return f"{Decimal(slack.numerator) / slack.denominator:f}"
