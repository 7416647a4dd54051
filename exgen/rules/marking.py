"""The rules of docs/marking.md, written as a program.

Each part is marked against its key, and then from the student's own earlier answers by each way
to it. Every way gives a `Reason`, and the highest stands.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cached_property, partial

from exgen.formulas.operators import maximum, minimum
from exgen.formulas.tree import Formula, as_formula, named, total
from exgen.model.definition import ChoicePart, Definition, NumberPart, Part, TicksPart
from exgen.model.manifest import IssuedProblem
from exgen.model.settings import PolicySettings
from exgen.rules import constants, shapes
from exgen.rules.constants import ALMOST, NEAR
from exgen.rules.program import (
    NEVER,
    Common,
    Defined,
    Program,
    Rule,
    Worked,
    every,
    first,
    no,
    some,
)
from graders import Outcome, Reason, Window

OUTCOMES = list(Outcome)  # `<part>-outcome` is a place in this list
LARGEST = 10**20  # no answer beyond it is carried, so that an engine with floats meets no infinity
SMALLEST = Decimal("1e-40")  # stands in for 0, which has no significant figures

# An ill-conditioned earlier answer must not make any later one right. So a carried answer strays
# by no more than the larger of these: units of the last place, and a share of the expected value.
_WIDEST_CARRY, _WIDEST_CARRY_SHARE = 10, Decimal("0.01")
_NEGLIGIBLE = Decimal("0.01")  # of the key: an invented answer this small is as convenient as 0
_PLAIN, _SWAMPING = Decimal("0.1"), 50  # shares of the key
_HALF, _FEW = Decimal("0.5"), 5  # units of the last place
_POWERS = [Window(p * (1 - ALMOST), p * (1 + ALMOST)) for p in map(Decimal, ("0.1", "1", "10"))]

_Finder = Callable[[Definition, Formula, tuple[str, ...]], Iterator[Formula]]


def describe(
    definition: Definition,
    problem: IssuedProblem,
    policy: PolicySettings,
    *,
    as_typed: bool = False,
) -> Program:
    """`as_typed` is for a reader of text, which removes a float's error and sees final zeros."""
    program, answers = Program(), dict[str, _AnswerRules]()
    for part in definition.worked_parts:
        answers[part.id] = _AnswerRules(program, definition, part, answers, as_typed)
    for answer in answers.values():
        answer.conclude(problem, policy)
    return program


class _AnswerRules:
    """What the rules say of the answer to one part. Each rule is defined when it is first used."""

    def __init__(
        self,
        program: Program,
        definition: Definition,
        part: Part,
        answers: dict[str, _AnswerRules],
        as_typed: bool,
    ) -> None:
        self.program, self.definition, self.part, self.answers = program, definition, part, answers
        self.earlier = list(answers.values())
        self.given, self.value, self.step = (
            named(f"{part.id}-{name}") for name in ("given", "value", "step")
        )
        self.key = program.number(f"{part.id}-key", partial(constants.right_value, part))
        self.ways = [_Way(self, *way) for way in shapes.distinct_ways(definition, part.id)]

        # Against the key.
        accepted = program.among(
            f"{part.id}-is", self.value, partial(constants.accepted, definition, part, not as_typed)
        )
        self.right = self.define("right", every(self.given, accepted))
        ids = list(dict.fromkeys(mistake.id for mistake in definition.own_mistakes(part.id)))
        program.mistakes[part.id] = ids
        lands = (
            program.among(
                f"{part.id}-by-{m}", self.value, partial(constants.mistaken, part, m, not as_typed)
            )
            for m in ids
        )
        made = ((landed, number) for number, landed in enumerate(lands, start=1))
        spared = some(no(self.given), self.right)
        self.mistake = self.define("mistake", first((spared, 0), *made, otherwise=0))
        self.mistaken = self.mistake > 0
        self.rounded = self.short = NEVER
        if isinstance(part, NumberPart) and part.places:
            self.rounded = self.define("rounded", self.rounds(self.key))
            fair = program.among(f"{part.id}-fair", self.value, partial(constants.imprecise, part))
            if as_typed:
                digits = partial(constants.imprecise_digits, part)
                typed = program.among(f"{part.id}-digits", self.value / self.step, digits)
                fair = every(fair, typed)
            self.short = self.define("short", every(fair, self.rounded))

    @cached_property
    def unit(self) -> Formula:
        """The worth of the last place asked. To significant figures, it is the answer's own."""
        assert isinstance(self.part, NumberPart)
        if self.part.figures:
            return named(f"{self.part.id}-unit")
        return as_formula(Decimal(1).scaleb(-self.part.places))

    def units(self, count: Decimal | int) -> Formula:
        unit = self.unit
        return as_formula(count * unit.value) if unit.op == "number" else count * unit

    def define(self, name: str, rule: Rule) -> Formula:
        return self.program.define(f"{self.part.id}-{name}", rule)

    def rounds(self, target: Formula) -> Formula:
        """Whether the answer is the target to fewer places than asked, rounded once or twice."""
        assert isinstance(self.part, NumberPart)
        if not self.part.places:
            return NEVER
        near = abs(self.value - target) * 2 <= self.step + self.unit
        return every(self.step > self.unit, self.value != 0, near)

    @cached_property
    def telling(self) -> Formula:
        """Whether a short answer has two digits, and is no rounding of a given or a mistake."""
        assert isinstance(self.part, NumberPart)
        rivals = partial(constants.rivals, self.definition, self.part)
        rivalled = self.program.among(f"{self.part.id}-rivalled", self.value, rivals)
        return self.define("telling", every(abs(self.value) >= 10 * self.step, no(rivalled)))

    @cached_property
    def ready(self) -> Formula:
        return self._ready_made("ready", Decimal(0), shapes.pieces)

    @cached_property
    def almost_ready(self) -> Formula:
        """Near a piece that scales the formula. Any other piece is near by chance."""
        return self._ready_made("scaled", ALMOST, shapes.scales)

    @cached_property
    def power_of_ten(self) -> Formula:
        """Such a factor only moves a point, and such a quotient of repeating its numerator."""
        return self.program.among(f"{self.part.id}-power", abs(self.value), lambda _: _POWERS)

    def _ready_made(self, name: str, share: Decimal, find: _Finder) -> Formula:
        """Whether the answer is a piece of a formula that needs no earlier number."""
        assert isinstance(self.part, NumberPart)
        pieces = {
            piece.as_data(): piece
            for _, formula, uses in self.definition.carried_ways(self.part.id)
            if not self.definition.asked_places.keys().isdisjoint(uses)
            for piece in find(self.definition, formula, uses)
        }
        if not pieces:
            return NEVER
        sizes = partial(constants.ready_made, self.definition, self.part, [*pieces.values()], share)
        return self.program.among(f"{self.part.id}-{name}", abs(self.value), sizes)

    def made(self, mistake: str) -> Formula:
        ids = self.program.mistakes[self.part.id]
        return self.mistake == ids.index(mistake) + 1 if mistake in ids else NEVER

    def other_error(self, source: _AnswerRules) -> Formula:
        """Whether an earlier answer is off for another cause than this one's named mistake."""
        ids = self.program.mistakes[self.part.id]
        same = some(*(every(self.made(m), source.made(m)) for m in ids))
        if same is NEVER:
            return no(source.right)
        other = some(source.carried, no(some(source.right, same)))
        return self.define(f"after-{source.part.id}", other)

    def conclude(self, problem: IssuedProblem, policy: PolicySettings) -> None:
        """Define the outputs. Those of earlier parts must be there."""
        weights = problem.weights[self.definition.name]
        slips = dict.fromkeys(mistake.id for mistake in self.definition.mistakes if mistake.slip)
        charged = [earlier for earlier in self.earlier if weights[earlier.part.id]]
        again = some(*(every(self.made(s), some(*(e.made(s) for e in charged))) for s in slips))
        if self.ways or again is not NEVER:
            self.program.carrying.add(self.part.id)
        own = first(
            (again, Reason.REPEATED),
            (every(self.rounded, no(self.short), no(self.mistaken)), Reason.ROUNDED),
            otherwise=Reason.NONE,
        )
        reasons = [way.reason() for way in self.ways]
        best = maximum(self.define("own-reason", own), *reasons)
        reason = self.define("reason", first((self.right, Reason.NONE), otherwise=best))
        routes = ((r == reason, way.route) for r, way in zip(reasons, self.ways, strict=True))
        self.define("way", first(*routes, otherwise=-1))

        self.carried = self.define("carried", reason >= Reason.REPEATED)
        partly = self.value > 0 if isinstance(self.part, TicksPart) else NEVER
        diagnosed, shortened = self.mistaken, NEVER
        if isinstance(self.part, NumberPart):
            shortened = reason == Reason.SHORT
        elif self.ways:
            # A conclusion that follows from the student's numbers shows no misconception.
            diagnosed = every(self.mistaken, reason < Reason.UNFOUNDED)
        results = {
            Outcome.BLANK: no(self.given),
            Outcome.CORRECT: self.right,
            Outcome.CARRIED: self.carried,
            Outcome.MISTAKE: diagnosed,
            Outcome.IMPRECISE: some(self.short, shortened),
            Outcome.PARTIAL: partly,
        }
        places = ((test, OUTCOMES.index(result)) for result, test in results.items())
        outcome = self.define("outcome", first(*places, otherwise=OUTCOMES.index(Outcome.WRONG)))
        self.wrong = outcome == OUTCOMES.index(Outcome.WRONG)

        ids = self.program.mistakes[self.part.id]
        credits = ((self.made(m), problem.mistakes[m]) for m in ids if m in problem.mistakes)
        unaided = first(
            (self.right, 1),
            *credits,
            (every(self.short, no(self.mistaken)), policy.imprecise),
            (partly, self.value / self.key),
            otherwise=0,
        )
        aided = first(
            (self.carried, policy.carried),
            (shortened, min(policy.carried, policy.imprecise)),
            otherwise=0,
        )
        # Following through never costs a student the credit that the answer has without it.
        self.define("credit", maximum(self.define("unaided", unaided), self.define("aided", aided)))

    # As the source of a later answer.

    @cached_property
    def invented(self) -> Formula:
        """A wrong number that is no slip of sign, power of ten or digit."""
        if not isinstance(self.part, NumberPart):
            return NEVER
        slips = partial(constants.slips, self.part)
        slipped = self.program.among(f"{self.part.id}-slipped", self.value, slips)
        return self.define("invented", every(self.wrong, no(slipped)))

    @cached_property
    def unexplained(self) -> Formula:
        """Nor is it a near miss."""
        if not isinstance(self.part, NumberPart):
            return NEVER
        far = abs(self.value - self.key) > NEAR * abs(self.key)
        return self.define("unexplained", every(self.invented, far))

    @cached_property
    def plain(self) -> Formula:
        """An unexplained number that swamps or hides the rest of a product, or moves its point."""
        size = abs(self.value)
        extreme = some(size <= _PLAIN * abs(self.key), size >= _SWAMPING * abs(self.key))
        like = some(extreme, abs(size - 1) <= _PLAIN, self.power_of_ten)
        return self.define("plain", every(self.unexplained, like))

    @cached_property
    def usable(self) -> Formula:
        """Not missing, a convenient 0 or impossible."""
        part, value = self.part, self.value
        if not isinstance(part, NumberPart):
            return self.given
        least = -LARGEST if part.least is None else part.least
        most = LARGEST if part.most is None else part.most
        negligible = every(self.invented, abs(value) <= _NEGLIGIBLE * abs(self.key))
        sensible = every(some(value != 0, self.carried), value >= least, value <= most)
        return self.define("usable", some(self.right, every(self.given, sensible, no(negligible))))

    @cached_property
    def earned(self) -> Formula:
        """Worked from the student's own sheet. A guess hits a mistaken count, or one digit."""
        assert isinstance(self.part, NumberPart)
        two_digits = abs(self.value) >= 10 * self.step if self.part.places else NEVER
        erred = every(self.mistaken, self.usable, two_digits)
        return self.define("earned", every(some(self.right, self.carried, erred), self.value != 0))

    @cached_property
    def own(self) -> Formula:
        return self.define("own", first((self.usable, self.value), otherwise=self.key))

    @cached_property
    def departs(self) -> Formula:
        """Whether later parts go on with something other than the key, rounded or cut."""
        far = NEVER
        if isinstance(self.part, NumberPart):
            far = abs(self.value - self.key) > self.unit
        return self.define("departs", every(self.usable, some(no(self.right), far)))


class _Way:
    """One formula for a part, worked from the student's earlier answers."""

    def __init__(self, answer: _AnswerRules, route: int, formula: Formula, uses: tuple[str, ...]):
        self.route, self._answer, self._formula, self._uses = route, answer, formula, uses
        self._name = f"{answer.part.id}-{route}"
        self._sources = [answer.answers[use] for use in uses]
        self._numbers = [s for s in self._sources if isinstance(s.part, NumberPart)]

    def _define(self, name: str, rule: Rule) -> Formula:
        return self._answer.define(f"{self.route}-{name}", rule)

    @cached_property
    def _worked(self) -> Worked:
        return Worked(self._formula, {source.part.id: source.own for source in self._sources})

    @cached_property
    def _expected(self) -> Formula:
        return self._define("expected", self._worked)

    @cached_property
    def _defined(self) -> Formula:
        return self._define("defined", Defined(self._worked))

    @cached_property
    def _leads(self) -> Formula:
        leads = partial(constants.leads, self._answer.part, self.route)
        return self._answer.program.number(f"{self._name}-leads", leads) > 0

    def reason(self) -> Formula:
        part = self._answer.part
        reason = self._number() if isinstance(part, NumberPart) else self._conclusion()
        return self._define("reason", reason)

    def _conclusion(self) -> Rule:
        answer = self._answer
        copies = (every(s.departs, s.invented, self._copied(s, 0)) for s in self._numbers)
        return first(
            (no(every(*(source.usable for source in self._sources), self._defined)), Reason.NONE),
            (some(no(answer.given), answer.value != self._expected), Reason.MISSED),
            # Two made-up numbers must not buy the verdict.
            (some(*(s.unexplained for s in self._numbers), *copies), Reason.UNFOUNDED),
            otherwise=Reason.CARRIED,
        )

    def _number(self) -> Rule:
        answer, value, fits = self._answer, self._answer.value, self._fits
        live = self._define("live", every(some(*(s.departs for s in self._sources)), self._leads))
        unusable = some(*(every(source.given, no(source.usable)) for source in self._numbers))
        picked = some(*(s.departs for s in self._sources if isinstance(s.part, ChoicePart)))
        errors = (every(s.departs, answer.other_error(s)) for s in self._numbers)
        erred = some(picked, *errors)
        # A named mistake is named, unless it is just where another of the student's errors leads.
        follows = every(live, self._matches, some(no(answer.mistaken), every(erred, fits)))
        follows = self._define("follows", follows)

        nil = minimum(answer.units(_WIDEST_CARRY), _NEGLIGIBLE * abs(answer.key))
        zero = self._define("zero", some(self._expected == 0, abs(value) <= nil))
        # A peer counts against an answer only if the answer would fit it as closely.
        reaches = (self._exact, answer.units(_HALF)), (fits, self._slack)
        reach = self._define("reach", first(*reaches, otherwise=answer.step / 2))
        # Two digits could be estimated from a number that was made up for the purpose.
        three_digits = abs(value) >= 100 * answer.step
        return first(
            (no(some(live, every(unusable, self._leads))), Reason.NONE),
            (every(live, no(self._defined)), Reason.UNDEFINED),
            (every(no(follows), unusable), Reason.UNUSABLE),
            (no(follows), Reason.MISSED),
            (self._convenient(zero), Reason.CONVENIENT),
            (every(picked, zero, no(some(*self._fitted_beside()))), Reason.LONE_ZERO),
            (self._common(reach), Reason.COMMON),
            (fits, Reason.CARRIED),
            (every(answer.telling, some(no(self._unexplained), three_digits)), Reason.SHORT),
            otherwise=Reason.ROUNDED,
        )

    @cached_property
    def _unexplained(self) -> Formula:
        return some(*(every(source.unexplained, source.departs) for source in self._numbers))

    def _copied(self, source: _AnswerRules, shift: int) -> Formula:
        """Whether a number is a copy of a given of this formula, which it may cancel."""
        assert isinstance(source.part, NumberPart)
        definition = self._answer.definition
        if not (names := shapes.givens(definition, self._formula, self._uses)):
            return NEVER
        loose = shapes.cancellable(definition, self._formula, self._uses) if shift else set()
        sizes = partial(constants.copies, source.part, names, shift, loose)
        name = f"{self._name}-copied{shift}-{source.part.id}"
        return self._answer.program.among(name, abs(source.value), sizes)

    @cached_property
    def _slack(self) -> Formula:
        part, program = self._answer.part, self._answer.program
        assert isinstance(part, NumberPart)
        slack = program.number(f"{part.id}-rounding", partial(constants.own_rounding, part))
        slack *= self._answer.unit
        for source in self._numbers:
            assert isinstance(source.part, NumberPart)
            name = source.part.id
            kept = program.number(f"{name}-unwritten", partial(constants.unwritten, source.part))
            moved = Worked(
                self._formula, {**self._worked.own, name: source.own + kept * source.unit}
            )
            slack += self._sway(name, moved)
        widest = maximum(
            self._answer.units(_WIDEST_CARRY), _WIDEST_CARRY_SHARE * abs(self._expected)
        )
        return self._define("slack", total([minimum(slack, widest), *self._misreadings()]))

    def _misreadings(self) -> Iterator[Formula]:
        """How far each value that is read off a figure, and not asked, may move the result."""
        definition, program = self._answer.definition, self._answer.program
        for name in definition.reached(self._formula, stop_at=self._uses):
            if name in definition.readings and name not in self._uses:
                sways = []
                for end, side in (("low", -1), ("high", 1)):
                    read = partial(constants.misread, definition, name, side)
                    own = {**self._worked.own, name: program.number(f"{name}-read-{end}", read)}
                    sways.append(self._sway(f"{name}-{end}", Worked(self._formula, own)))
                yield maximum(*sways)

    def _sway(self, name: str, moved: Worked) -> Formula:
        sway = abs(self._define(f"moved-{name}", moved) - self._expected)
        defined = self._define(f"movable-{name}", Defined(moved))
        return self._define(f"sway-{name}", first((defined, sway), otherwise=0))

    @cached_property
    def _off(self) -> Formula:
        return self._define("off", abs(self._answer.value - self._expected))

    @cached_property
    def _exact(self) -> Formula:
        return self._off <= self._answer.units(_HALF)

    @cached_property
    def _fits(self) -> Formula:
        # The slack is never under half a unit, and is slow to work out.
        return self._define("fits", some(self._exact, self._off <= self._slack))

    @cached_property
    def _matches(self) -> Formula:
        """It fits, or is rounded too far. An undefined result counts as 0 here."""
        near = some(self._fits, self._answer.rounds(self._expected))
        return self._define("matches", every(self._answer.given, near))

    def _convenient(self, zero: Formula) -> Formula:
        """An earlier number took the work out: a copy, plain, or leaving a ready-made result."""
        if not self._numbers:
            return NEVER
        answer, definition = self._answer, self._answer.definition
        almost = answer.almost_ready
        if shapes.divides(definition, self._formula, self._uses):
            almost = some(almost, answer.power_of_ten)
        factors = set(shapes.factors(definition, self._formula, self._uses))
        # Solving a1 = b1 + rho * b2 for b2 takes no work once b1 is given as a1.
        cancelled = abs(self._expected) <= self._slack if self.route else NEVER

        def takes(source: _AnswerRules) -> Formula:
            # A percentage is copied as a share too, but a near miss of 0.44 is no copy of 44.
            loosely = some(self._copied(source, 2), almost, *self._idle(source))
            return some(
                every(source.invented, some(self._copied(source, 0), zero, answer.ready)),
                every(source.unexplained, loosely),
                source.plain if source.part.id in factors else NEVER,
                every(source.mistaken, cancelled),
            )

        return some(*(every(s.departs, takes(s)) for s in self._numbers))

    def _idle(self, source: _AnswerRules) -> Iterator[Formula]:
        """Whether the answer is a piece that the other earlier numbers make without this one."""
        definition, name = self._answer.definition, source.part.id
        others = {other.part.id for other in self._numbers} - {name}
        found = shapes.pieces(definition, self._formula, self._uses, [name])
        for at, piece in enumerate({piece.as_data(): piece for piece in found}.values()):
            if others.intersection(definition.reached(piece, self._uses)):
                size = abs(self._define(f"piece{at}-{name}", Worked(piece, self._worked.own)))
                yield (
                    abs(abs(self._answer.value) - size) <= ALMOST * size + self._answer.units(_FEW)
                )

    def _fitted_beside(self) -> Iterator[Formula]:
        """For each other number that these choices alone decide: is it right, and not 0?"""
        for other in self._answer.answers.values():
            if other is not self._answer and isinstance(other.part, NumberPart):
                for way in other.ways:
                    if not way._numbers and set(way._uses) <= set(self._uses):
                        yield way._fitted

    @cached_property
    def _fitted(self) -> Formula:
        answer = self._answer
        right = some(self._fits, every(self._matches, answer.telling))
        nonzero = every(self._expected != 0, answer.value != 0)
        return self._define("fitted", every(self._leads, right, nonzero))

    def _common(self, reach: Formula) -> Formula:
        """Whether anyone could have typed these numbers."""
        if not self._numbers:
            return NEVER
        common = self._define("common", Common(self._worked, self._answer.value, reach))
        return every(self._unexplained, no(some(*(s.earned for s in self._numbers))), common)
