"""The whole pool of each tick list, of which a variant shows only a few."""

from collections.abc import Sequence
from typing import NamedTuple

from exgen.authoring.exercise import Exercise
from exgen.exporters.compose import as_told
from exgen.exporters.document import Text
from exgen.model.definition import Claim, TicksPart
from exgen.model.variant import Variant
from exgen.solver.windows import batch_of


class Judged(NamedTuple):
    """A claim, as the first variant that can show it would."""

    name: str
    topic: str
    text: Text
    reason: Text
    true: bool
    share: float | None  # in which it is true, of the variants that can show it, if any can
    mistake: str


def claim_pools(exercise: Exercise, variants: Sequence[Variant]) -> dict[int, list[Judged]]:
    definition = exercise.definition
    lists = {at: part for at, part in enumerate(definition.parts) if isinstance(part, TicksPart)}
    if not (lists and variants):
        return {}
    batch = batch_of(exercise, [variant.givens for variant in variants])

    def judged(name: str, claim: Claim) -> Judged:
        possible, true = batch.holds(claim.when), batch.holds(claim.true)
        row = int(possible.argmax())
        text, reason = (as_told(definition, variants[row], s) for s in (claim.text, claim.reason))
        share = float(true[possible].mean()) if possible.any() else None
        return Judged(name, claim.topic, text, reason, bool(true[row]), share, claim.mistake)

    return {at: [judged(*claim) for claim in part.claims.items()] for at, part in lists.items()}
