"""Whether what was issued still stands after a change, and its keys solved afresh."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from exgen.authoring.working import needs
from exgen.building.planning import Plan, Source
from exgen.formulas.tree import named
from exgen.model.definition import (
    NONE_OF_THESE,
    ChoicePart,
    Definition,
    NumberPart,
    Part,
    TextPart,
    TicksPart,
    WrittenPart,
    options_of,
)
from exgen.model.manifest import IssuedProblem, Manifest
from exgen.model.variant import Draw, Key, Variant
from exgen.phrases import few
from exgen.solver.flaws import find_flaws
from exgen.solver.keys import solve
from exgen.solver.windows import Windows, batch_of, shares


def conflicts(
    old: Manifest, problem: IssuedProblem, variants: Sequence[Variant], plan: Plan
) -> Iterator[str]:
    """The reasons why a problem's issued variants cannot stand under the plan."""
    for name, own in _batches(variants):
        if name not in plan.sources:
            yield f"it was issued as {name}"
            return
        source = plan.sources[name]
        yield from _changed_form(old.exercises[name], source.space.exercise.definition, own)
        yield from _changed_data(old.exercises[name], source, own)
        if plan.problem.request != problem.request:
            yield from _outside_request(source, own)
        yield from _unsolvable(source, own)


def _batches(variants: Sequence[Variant]) -> list[tuple[str, list[Variant]]]:
    """Each is of one exercise, which is named."""
    groups: dict[str, list[Variant]] = {}
    for variant in variants:
        groups.setdefault(variant.exercise, []).append(variant)
    return [(name, own[share]) for name, own in groups.items() for share in shares(own)]


def solve_again(variants: Sequence[Variant], plan: Plan) -> dict[str, Variant]:
    """Each variant by its code, from its stored givens and the exercise as it is now."""
    return {
        variant.code: variant
        for name, own in _batches(variants)
        for variant in solve(plan.sources[name].space.exercise, list(map(Draw.of, own)))
    }


def changed_keys(old: Variant, new: Variant) -> Iterator[tuple[int, Key, Key]]:
    for position, (before, after) in enumerate(zip(old.keys, new.keys, strict=True)):
        if (before.answer, before.low, before.high) != (after.answer, after.low, after.high):
            yield position, before, after


def unfairness(variants: Sequence[Variant], plan: Plan) -> Iterator[str]:
    """What would stop a new draw. Students may have answered these, so they stand."""
    for name, own in _batches(variants):
        exercise = plan.sources[name].space.exercise
        for flaw in find_flaws(Windows(exercise, batch_of(exercise, [v.givens for v in own]))):
            if flaw.unfair and flaw.rows.any():
                codes = [v.code for v, flawed in zip(own, flaw.rows, strict=True) if flawed]
                yield f"{flaw.name} in the issued variants {few(codes)}"


def _changed_form(old: Definition, new: Definition, variants: Sequence[Variant]) -> Iterator[str]:
    if old.givens != new.givens:
        yield f"it was issued with the givens {', '.join(old.givens)}"
    if [(p.id, p.kind) for p in old.parts] != [(p.id, p.kind) for p in new.parts]:
        yield f"it was issued with the parts {', '.join(part.id for part in old.parts)}"
    for story in sorted({variant.story for variant in variants} - set(new.stories or [""])):
        yield f"it was issued with the story '{story}'" if story else "it was issued with no story"
    for position, part in enumerate(new.parts):
        if isinstance(part, NumberPart):
            if any(len(variant.keys[position].options) != part.choices for variant in variants):
                yield f"the options of {part.id} have changed"
        elif now := set(options_of(part)):
            shown = {option for variant in variants for option in variant.keys[position].options}
            if shown - now or (isinstance(part, ChoicePart) and not part.count and shown != now):
                yield f"the options of {part.id} have changed"


def _changed_data(old: Definition, source: Source, variants: Sequence[Variant]) -> Iterator[str]:
    exercise = source.space.exercise
    for name, model in old.samples.items():
        issued = [int(variant.values[model.checksum]) for variant in variants]
        batch = batch_of(exercise, [variant.givens for variant in variants])
        if name not in exercise.samples or batch.values(named(model.checksum)).tolist() != issued:
            yield f"the model of the sample '{name}' has changed, and with it the data"


def _outside_request(source: Source, variants: Sequence[Variant]) -> Iterator[str]:
    for variant in variants:
        for name, grid in source.space.narrowed.items():
            if variant.givens[name] not in grid:
                yield f"it was issued with {name} = {variant.givens[name]}"
        if source.cases and variant.case not in source.cases:
            yield f"it was issued in the case '{variant.case}'"


def _unsolvable(source: Source, variants: Sequence[Variant]) -> Iterator[str]:
    exercise = source.space.exercise
    batch = batch_of(exercise, [variant.givens for variant in variants])
    for requirement in needs(exercise):
        if not batch.holds(requirement.condition).all():
            yield f"issued numbers fail the requirement '{requirement.name}'"
    windows = Windows(exercise, batch)
    for flaw in find_flaws(windows):
        if flaw.fatal and flaw.rows.any():
            yield f"with some issued numbers, {flaw.name}"
    for position, part in enumerate(exercise.definition.parts):
        yield from _unanswerable(part, windows, [v.keys[position].options for v in variants])


def _unanswerable(part: Part, windows: Windows, shown: list[tuple[str, ...]]) -> Iterator[str]:
    """Issued options stay as they are, so a corrected key must still be among them."""
    holds = windows.batch.holds
    not_one = f"the issued options of {part.id} no longer have exactly one that is right"
    match part:
        case TicksPart():
            for row, claims in enumerate(shown):
                if not any(c == NONE_OF_THESE or holds(part.claims[c].true)[row] for c in claims):
                    yield f"an issued list of {part.id} is left with no true claim"
        case ChoicePart() if part.count:
            for row, options in enumerate(shown):
                if sum(holds(part.right[option])[row] for option in options) != 1:
                    yield not_one
        case NumberPart() if part.choices:
            accepted = (r.landings() for r in (windows.result(part), *windows.methods(part)))
            for options, key, *methods in zip(shown, *accepted, strict=True):
                spans = [(float(m.low), float(m.high)) for m in (key, *methods) if m]
                right = [o for o in options if any(low <= float(o) <= high for low, high in spans)]
                if not key or right != [key.answer]:
                    yield not_one
        case NumberPart() | ChoicePart() | TextPart() | WrittenPart():
            pass
        case _:
            assert_never(part)
