"""What a preview shows of each exercise: where it can, variants that nobody is issued."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from exgen.authoring.exercise import Exercise
from exgen.building.assignment import Assignment
from exgen.building.foresight import issued_numbers
from exgen.building.planning import plan
from exgen.errors import located
from exgen.exporters.compose import ProblemComposer
from exgen.exporters.document import Part, Problem
from exgen.generator.dealing import Generator, Numbers, numbers
from exgen.generator.request import narrow
from exgen.generator.space import Space
from exgen.model.variant import Variant
from exgen.tools.previewing.charts import Landed, Spread, results, spreads
from exgen.tools.previewing.claims import Judged, claim_pools

_SURVEYED = 600
_SHOWN = 2  # of each case


class Shown(NamedTuple):
    variant: Variant
    problem: Problem
    results: list[tuple[Part, list[Landed]]]
    issued: bool


class Section(NamedTuple):
    exercise: Exercise
    number: int  # of the problem; 0 outside an assignment
    shares: dict[str, float]  # by case; 0 for one that is drawn only on request
    surveyed: int
    spreads: list[Spread]
    shown: list[Shown]
    pools: dict[int, list[Judged]]  # by the position of the tick list
    notes: list[str]
    title: str


def of_exercise(exercise: Exercise, seed: str) -> Section:
    composer = ProblemComposer.alone(exercise.definition)
    rare = [name for name, case in exercise.case_list.items() if case.on_request]
    return _section(composer, narrow(exercise, {}), {}, seed, rare=rare)._replace(number=0)


def of_assignment(
    assignment: Assignment, path: Path, roster: Path | None, seed: str
) -> Iterator[Section]:
    with located(path):
        plans = plan(assignment, path.parent)
    taken = issued_numbers(assignment, path, plans, roster)
    for problem, sources, number, _ in plans:
        for name, (space, cases) in sources.items():
            definition = space.exercise.definition
            composer = ProblemComposer(number, problem, definition, figures=assignment.figures)
            with located(f"{path}: problem {number}"):
                yield _section(composer, space, cases, seed, avoided=taken[name])


def _section(
    composer: ProblemComposer,
    space: Space,
    cases: Mapping[str, int],
    seed: str,
    *,
    rare: Collection[str] = (),
    avoided: Collection[Numbers] = (),
) -> Section:
    notes: list[str] = []
    labels = (seed, f"preview {composer.number}")
    generator = Generator(space, cases, *labels, notes.append)
    total = sum(generator.weights.values())
    shares = {case: weight / total for case, weight in generator.weights.items()}
    counts = {case: max(round(_SURVEYED * share), _SHOWN) for case, share in shares.items()}
    drawn = [
        generator.surveyed(case, count, avoided) or generator.surveyed(case, count)
        for case, count in counts.items()
    ]
    # A case that runs short must not tilt the spread.
    room = min(
        (len(own) / s for own, s in zip(drawn, shares.values(), strict=True) if own), default=0
    )
    mix = [
        variant
        for own, share in zip(drawn, shares.values(), strict=True)
        for variant in own[: round(room * share)]
    ]
    for case in rare:
        drawn.append(Generator(space, {case: 1}, *labels, notes.append).surveyed(case, _SHOWN))
    shown = [_shown(composer, variant, avoided) for own in drawn for variant in own[:_SHOWN]]
    if "" in shares:  # fixed givens, which may fall in any case
        shares = {variant.case: 1 for variant in mix}
    charts = list(spreads(composer.definition, mix, list(shares))) if len(mix) > 1 else []
    if any(one.issued for one in shown):
        notes.append(
            "the givens allow no variant beyond those of the sheets and the pool, so the ones "
            "marked “issued” have students' numbers. Keep this page from the class."
        )
    pools = claim_pools(space.exercise, [variant for own in drawn for variant in own])
    shares |= dict.fromkeys(rare, 0)
    notes = list(dict.fromkeys(notes))
    number, title = composer.number, composer.title
    return Section(space.exercise, number, shares, len(mix), charts, shown, pools, notes, title)


def _shown(composer: ProblemComposer, variant: Variant, issued: Collection[Numbers]) -> Shown:
    problem = composer.problem(variant)
    landings = [
        (part, results(composer.definition, variant, key))
        for part, key in zip(problem.parts, variant.keys, strict=True)
        if key.low or key.mistakes
    ]
    return Shown(
        variant, problem, landings, bool(variant.givens) and numbers(variant.givens) in issued
    )
