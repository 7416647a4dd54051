"""A problem's peers: a sample of its variants, frozen with it so that marks never drift."""

from collections.abc import Iterable
from decimal import Decimal

from exgen.model.definition import Definition
from exgen.model.variant import Variant

Peers = dict[str, list[str]]
"""A column for each given, and for each step that only a function can work out."""

FEWEST_PEERS, MOST_PEERS = 50, 100
_DIGITS = 14


def has_use_for_peers(definition: Definition) -> bool:
    """Whether some number follows through from another."""
    numbers = definition.asked_places.keys()
    ways = (way for part in numbers for way in definition.carried_ways(part))
    return any(not numbers.isdisjoint(uses) for _, _, uses in ways)


def peers_of(definition: Definition, variants: Iterable[Variant]) -> Peers:
    distinct = {tuple(v.givens.values()): v for v in variants if v.exercise == definition.name}
    kept = list(distinct.values())[:MOST_PEERS]
    if not (kept and has_use_for_peers(definition)):
        return {}
    peers = {name: [variant.givens[name] for variant in kept] for name in definition.givens}
    for name in definition.function_steps:
        values = [Decimal(variant.values[name]) for variant in kept]
        # A column is held as whole multiples of one last place.
        places = max(0, _DIGITS - 1 - max(map(abs, values)).adjusted())
        peers[name] = [f"{value:.{places}f}" for value in values]
    return peers
