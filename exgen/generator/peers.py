"""Variants that stand for a whole class, to tell which answers anyone could have typed."""

from collections.abc import Mapping, Sequence

from exgen.generator.dealing import Generator, apportion, numbers
from exgen.generator.space import Space
from exgen.model.peers import FEWEST_PEERS, MOST_PEERS, Peers, has_use_for_peers, peers_of
from exgen.model.variant import Variant


def draw_peers(space: Space, cases: Mapping[str, int], pool: Sequence[Variant] = ()) -> Peers:
    """The pool, with more variants if it is small. Who is in the class makes no difference."""
    definition, found = space.exercise.definition, list(pool)
    if len(found) < FEWEST_PEERS and has_use_for_peers(definition):
        generator = Generator(space, cases, "peers", "", lambda note: None)
        taken = {numbers(variant.givens) for variant in pool}
        for case, count in apportion(MOST_PEERS - len(pool), generator.weights).items():
            found += generator.surveyed(case, count, taken) if count else ()
    return peers_of(definition, found)
