"""From dealt givens to variants: each one's code, story, order of options and keys."""

from collections.abc import Sequence

from exgen.aliases import Warn
from exgen.formulas.tree import named
from exgen.generator import streams
from exgen.generator.options import shown_options
from exgen.generator.space import Space
from exgen.model.variant import Draw, Variant
from exgen.solver.flaws import find_flaws
from exgen.solver.keys import Solver
from exgen.solver.windows import Windows, batch_of, shares

Givens = dict[str, str]
Dealt = dict[tuple[str, ...], Givens]
"""By the labels of each taker's random stream."""


def finish(
    space: Space, dealt: Dealt, codes: set[str], warn: Warn, told: Sequence[Sequence[str]] = ()
) -> list[Variant]:
    """New codes join `codes`. `told` has the stories that are on each taker's sheet already."""
    rows, variants = list(dealt.items()), []
    for share in shares(rows):
        variants += _finished(space, dict(rows[share]), codes, warn, told[share])
    return variants


def _finished(
    space: Space, dealt: Dealt, codes: set[str], warn: Warn, told: Sequence[Sequence[str]]
) -> list[Variant]:
    exercise, definition = space.exercise, space.exercise.definition
    batch = batch_of(exercise, list(dealt.values()))
    story_sets = [(batch.holds(when), names) for when, names in exercise.story_sets]
    data = [batch.values(named(model.checksum)) for model in definition.samples.values()]
    windows, draws = Windows(exercise, batch), []
    shown = {part.id: list(shown_options(part, windows, list(dealt))) for part in definition.parts}
    for row, (labels, givens) in enumerate(dealt.items()):
        options = {name: own[row] for name, own in shown.items() if own[row]}
        # A reissued variant that would be answered differently must get another code.
        asked = [" ".join((part.id, *options.get(part.id, ()))) for part in definition.parts]
        asked += [f"{checksums[row]:.0f}" for checksums in data]
        code = streams.new_code(codes, *labels, *givens.values(), *asked)
        stories = next((names for suits, names in story_sets if suits[row]), [""])
        draws.append(
            Draw(code, givens, _story(stories, told[row] if told else (), labels), options)
        )
    for flaw in find_flaws(windows) if space.fixed else ():
        if flaw.rows.any():
            warn(f"with these givens, {flaw.name}.")
    return Solver(windows).variants(draws)


def _story(stories: Sequence[str], told: Sequence[str], labels: tuple[str, ...]) -> str:
    """One of those that the sheet has told least, since the same study's numbers would clash."""
    fewest = min(map(told.count, stories))
    fresh = {story: 1 for story in stories if told.count(story) == fewest}
    return streams.pick(fresh, *labels, "story")
