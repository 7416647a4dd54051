"""Which parts of a problem each question of a quiz asks.

Neither Moodle nor Canvas can hold an essay beside other parts, and each question is drawn on its
own. So a written part is a question to itself.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.exporters.compose import Composer, ProblemComposer
from exgen.exporters.lms.questions import Pool, pools
from exgen.files.spreadsheet import points_text
from exgen.model.definition import Part, WrittenPart
from exgen.model.manifest import label


class Slot(NamedTuple):
    pool: Pool
    label: str  # 2, or 2b for a part that is asked apart
    points: str
    parts: dict[str, list[Part]]  # by exercise; dropped ones stay beside their neighbours

    @property
    def title(self) -> str:
        return f"{self.label}. {self.pool.title}"[:250]

    @property
    def has_own_numbers(self) -> bool:
        """Whether a student may get other numbers here than in the rest of the problem."""
        return not self.label.isdigit() and len(self.pool.issued.pool) > 1


class _Share(NamedTuple):
    label: str
    points: str
    marked: tuple[int, ...]  # the positions of its parts that carry points


def slots(pool: Pool, *, separate: bool = False) -> Iterator[Slot]:
    """`separate` asks every part apart."""
    split = {name: _split(composer, separate) for name, composer in pool.composers.items()}
    first, *others = split.values()
    if any(list(other) != list(first) for other in others):
        raise ExgenError(
            f"problem {pool.number}: Moodle and Canvas ask a written part as a question of its "
            "own, so the problem's exercises need theirs in the same places, with the same points. "
            "Make them separate problems, or leave moodle-quiz, moodle and canvas out of --to."
        )
    for share in first:
        yield Slot(pool, share.label, share.points, {n: own[share] for n, own in split.items()})


def quiz_slots(composer: Composer) -> list[Slot]:
    return [slot for pool in pools(composer) for slot in slots(pool)]


def _split(composer: ProblemComposer, separate: bool) -> dict[_Share, list[Part]]:
    parts, worth = composer.definition.parts, list(composer.part_points.values())
    number, by_label = composer.number, dict[str, list[int]]()
    for at, part in enumerate(parts):
        apart = separate or isinstance(part, WrittenPart)
        by_label.setdefault(label(number, at) if apart else str(number), []).append(at)
    points = {name: sum(worth[at] for at in own) for name, own in by_label.items()}
    kept = {name: own for name, own in by_label.items() if points[name]}
    # Rounding the running total keeps the sum: three thirds make 1, not 0.9999.
    totals = accumulate((points[name] for name in kept), initial=Fraction(0))
    spans = pairwise(round(Fraction(total), 4) for total in totals)
    split = {}
    for (name, own), (start, end) in zip(kept.items(), spans, strict=True):
        share = _Share(name, points_text(end - start), tuple(at for at in own if worth[at]))
        whole = share._replace(label=str(number), marked=())
        split[share if len(kept) > 1 else whole] = [parts[at] for at in own]
    return split
