"""Marking a problem's parts in order, so that an error is penalised once."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from graders.choice import ChoiceKey, TickKey, grade_choice, grade_ticks
from graders.marks import DEFAULT_POLICY, Mark, Outcome, Policy
from graders.number import NumberKey, grade_number

Key = NumberKey | ChoiceKey | TickKey

# An ill-conditioned earlier answer must not make any later one right. So a carried answer strays
# by no more than the larger of these: units of the last place, and a share of the expected value.
WIDEST_CARRY = 10
WIDEST_CARRY_SHARE = Fraction(1, 100)
NEGLIGIBLE = Fraction(1, 100)  # of the key: an unexplained answer this small is as convenient as 0


class Rework(NamedTuple):
    """One way to a part's answer from earlier answers; for a choice, to the option's place.

    `compute` raises ArithmeticError where that is undefined, saying what it leads to.
    """

    uses: tuple[str, ...]
    compute: Callable[[Mapping[str, Fraction]], Fraction]


def grade_problem(
    responses: Mapping[str, str],
    keys: Mapping[str, Key],
    reworks: Callable[[str], Sequence[Rework]],
    policy: Policy = DEFAULT_POLICY,
) -> dict[str, Mark]:
    marks: dict[str, Mark] = {}
    for part, key in keys.items():
        typed = responses.get(part, "")
        if isinstance(key, TickKey):
            mark = grade_ticks(typed, key)
        elif isinstance(key, ChoiceKey):
            mark = grade_choice(typed, key, policy)
            if mark.outcome in (Outcome.WRONG, Outcome.MISTAKE):
                mark = _carry_choice(mark, reworks(part), marks, keys, policy)
        else:
            mark = grade_number(typed, key, policy)
            if mark.outcome in (Outcome.WRONG, Outcome.IMPRECISE):
                mark = _carry_number(mark, key, reworks(part), marks, keys, policy)
        marks[part] = mark
    return marks


def own_rounding(key: NumberKey) -> Fraction:
    """How far honest rounding within a part can move its answer."""
    low, high = key.windows[0]
    return max(key.unit, Fraction(high - low) / 2) + key.unit / 10


def true_value(key: Key) -> Fraction:
    if isinstance(key, NumberKey):
        return Fraction(key.value)
    assert isinstance(key, ChoiceKey), "no formula rests on a tick list"
    return Fraction([option.id for option in key.options].index(key.answer))


def _usable(mark: Mark, key: Key) -> Fraction | None:
    """The student's answer, unless it is missing, a convenient 0 or impossible."""
    if mark.value is None or not isinstance(key, NumberKey) or mark.outcome is Outcome.CORRECT:
        return mark.value
    if mark.outcome is Outcome.WRONG and abs(mark.value) <= NEGLIGIBLE * abs(true_value(key)):
        return None
    return mark.value if mark.value and key.possible(mark.value) else None


def _departs(mark: Mark, key: Key) -> bool:
    """Whether the answer is something other than the key, rounded or cut."""
    value = _usable(mark, key)
    if value is None:
        return False
    far = isinstance(key, NumberKey) and abs(value - true_value(key)) > key.unit
    return far or mark.outcome is not Outcome.CORRECT


def _carried(mark: Mark, sources: Sequence[str], policy: Policy) -> Mark:
    # Following through never costs a student the credit that the answer has without it.
    credit = max(policy.carried, mark.credit)
    return Mark(Outcome.CARRIED, credit, mark.value, mark.chosen, carried_from=tuple(sources))


def _carry_number(
    mark: Mark,
    key: NumberKey,
    reworks: Sequence[Rework],
    marks: Mapping[str, Mark],
    keys: Mapping[str, Key],
    policy: Policy,
) -> Mark:
    assert mark.value is not None
    note = ""
    for uses, compute in reworks:
        usable = {part: _usable(marks[part], keys[part]) for part in uses}
        own = {p: true_value(keys[p]) if value is None else value for p, value in usable.items()}
        if any(value is None and marks[part].value is not None for part, value in usable.items()):
            note = "an earlier answer near 0, or an impossible one, is not carried forward"
        sources = [part for part in uses if _departs(marks[part], keys[part])]
        if not sources:
            continue
        try:
            expected = compute(own)
        except ArithmeticError as error:
            note = f"the earlier answer leads to {error}, so it cannot be carried forward"
            continue
        slack = own_rounding(key) + sum(_sway(compute, own, expected, p, keys[p]) for p in uses)
        slack = min(slack, max(WIDEST_CARRY * key.unit, WIDEST_CARRY_SHARE * abs(expected)))
        # Two equal guesses, or "none is active", would earn a 0 without any work.
        nil = min(WIDEST_CARRY * key.unit, NEGLIGIBLE * abs(true_value(key)))
        guessed = any(marks[part].outcome is Outcome.WRONG for part in sources)
        free = guessed and (not expected or abs(mark.value) <= nil)
        if abs(mark.value - expected) <= slack and not free:
            return _carried(mark, sources, policy)
    return mark._replace(note=note)


def _sway(
    compute: Callable[[Mapping[str, Fraction]], Fraction],
    own: Mapping[str, Fraction],
    expected: Fraction,
    part: str,
    key: Key,
) -> Fraction:
    """What it changes if the student went on with more digits than they wrote down."""
    if not isinstance(key, NumberKey):
        return Fraction(0)
    try:
        return abs(compute({**own, part: own[part] + key.unit}) - expected)
    except ArithmeticError:
        return Fraction(0)


def _carry_choice(
    mark: Mark,
    reworks: Sequence[Rework],
    marks: Mapping[str, Mark],
    keys: Mapping[str, Key],
    policy: Policy,
) -> Mark:
    for uses, compute in reworks:
        own = {p: value for p in uses if (value := _usable(marks[p], keys[p])) is not None}
        numbers = [marks[part] for part in uses if isinstance(keys[part], NumberKey)]
        # Two made-up numbers must not buy the verdict.
        if len(own) < len(uses) or any(number.outcome is Outcome.WRONG for number in numbers):
            continue
        try:
            if compute(own) == mark.value:
                return _carried(mark, uses, policy)
        except ArithmeticError:
            continue
    return mark
