"""Simulated attempts at a variant, with the marks that exgen gives them."""

from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from string import ascii_uppercase
from typing import NamedTuple

from exgen.formulas.exact import evaluate
from exgen.grading.marking.marker import Marker
from graders import Mark


class Attempt(NamedTuple):
    """`responses` are by part id: a decimal, an option's id, or claims' ids with spaces."""

    kind: str  # right, blank, edge, outside, mistake, imprecise, carried, option or ticks
    responses: dict[str, str]
    marks: list[Mark]
    part_points: list[Fraction]
    unaided: list[Mark]  # with no follow-through

    @property
    def points(self):
        return sum(m.credit * p for m, p in zip(self.marks, self.part_points, strict=True))


def markers(manifest, problem):
    """The markers of one problem of a build, by exercise."""
    policy = manifest.settings.policy
    return {name: Marker(manifest.exercises[name], problem, policy) for name in problem.weights}


def letters(key, response):
    """The letters under which a variant shows the options that a response names."""
    return sorted(ascii_uppercase[key.options.index(option)] for option in response.split())


def reworks(definition, variant, part):
    """Each way to a part from earlier answers: their ids, and a function of their values."""
    known = variant.known(definition.function_steps)
    detours = next(key.detours for key in variant.keys if key.id == part)
    return [
        (uses, lambda own, formula=formula: evaluate(formula, definition.steps, known | own))
        for route, formula, uses in definition.carried_ways(part)
        if route not in detours
    ]


def attempts(marker, variant):
    """All right, all blank, then each departure in one part, alone and followed through."""
    right = {key.id: key.answer for key in variant.keys}
    tried = [("right", right), ("blank", dict.fromkeys(right, ""))]
    for part, key in zip(marker.definition.parts, variant.keys, strict=True):
        for kind, response in _departures(part, key):
            tried.append((kind, right | {key.id: response}))
            if kind == "mistake" and part.kind == "number":
                carried = _followed_through(marker, variant, tried[-1][1], key.id)
                if carried != tried[-1][1]:
                    tried.append(("carried", carried))
    return [
        Attempt(
            kind,
            responses,
            marker.mark(variant, responses),
            marker.points,
            marker.against_key(variant, responses),
        )
        for kind, responses in tried
    ]


def _departures(part, key):
    yield "blank", ""
    if key.options and part.kind != "ticks":
        yield from (("option", option) for option in key.options if option != key.answer)
    elif part.kind == "ticks":
        for size in range(1, len(key.options) + 1):
            yield from (("ticks", " ".join(ticked)) for ticked in combinations(key.options, size))
    else:
        unit = part.unit_for(Decimal(key.answer))
        for low, high in key.windows:
            yield from (("edge", edge) for edge in dict.fromkeys([low, high]))
            for step in (unit, unit / 100):
                # With no zeros at the end, which exgen counts as places and an LMS does not see.
                yield "outside", f"{(Decimal(low) - step).normalize():f}"
                yield "outside", f"{(Decimal(high) + step).normalize():f}"
        for mistake in key.mistakes:
            yield from (("mistake", value) for value in dict.fromkeys(mistake[1:]))
        yield from (("imprecise", value) for value in key.imprecise)


def _followed_through(marker, variant, responses, slip):
    """Each part after the slip, worked rightly from the answers before it."""
    responses, own, after = dict(responses), {}, False
    for part, key in zip(marker.definition.parts, variant.keys, strict=True):
        if part.kind == "ticks":
            continue
        shown = [option for option in getattr(part, "options", ()) if option in key.options]
        for _, compute in reworks(marker.definition, variant, part.id)[:1] if after else ():
            try:
                value = compute(own)
            except ArithmeticError:
                continue
            if shown:
                responses[part.id] = shown[int(value)]
            else:
                places = part.places_for(value)
                units = round(value * Fraction(10) ** places)
                responses[part.id] = f"{Decimal(units).scaleb(-places):f}"
        response = responses[part.id]
        own[part.id] = Fraction(shown.index(response) if shown else response)
        after = after or part.id == slip
    return responses
