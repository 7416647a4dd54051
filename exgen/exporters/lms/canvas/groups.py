"""Which parts each question of the quiz asks, and in which of Canvas's forms."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import NamedTuple, assert_never

from exgen.exporters.compose import Composer
from exgen.exporters.lms.canvas.spellings import WIDEST, too_wide
from exgen.exporters.lms.questions import Pool, pools
from exgen.files.spreadsheet import points_text
from exgen.model.definition import ChoicePart, NumberPart, Part, TicksPart
from exgen.model.manifest import label

NUMERICAL_PLACES = 4  # Canvas rounds what a student types into a numerical question to these


class Form(StrEnum):
    NUMERICAL = "numerical_question"
    CHOICE = "multiple_choice_question"
    TICKS = "multiple_answers_question"
    DROPDOWNS = "multiple_dropdowns_question"
    BLANKS = "fill_in_multiple_blanks_question"


class Asking(NamedTuple):
    """What a group asks of one exercise."""

    form: Form
    parts: tuple[Part, ...]


class Group(NamedTuple):
    pool: Pool
    label: str  # 2, or 2b for one part of a problem
    points: str
    asked: dict[str, Asking]  # by exercise

    @property
    def title(self) -> str:
        return f"{self.label}. {self.pool.title}"[:250]


def groups(composer: Composer) -> Iterator[Group]:
    separate = composer.manifest.settings.canvas == "separate"
    for pool in pools(composer):
        marked = {
            name: [p for p in each.definition.parts if pool.issued.weights[name][p.id]]
            for name, each in pool.composers.items()
        }
        # Groups draw on their own, so they cannot agree on one of several exercises.
        if separate and len(marked) == 1 and _has_several_parts(pool):
            yield from _a_group_a_part(pool)
        else:
            asked = {name: _asking(parts) for name, parts in marked.items()}
            yield Group(pool, str(pool.number), points_text(Fraction(pool.points)), asked)


def _has_several_parts(pool: Pool) -> bool:
    return any(sum(map(bool, weights.values())) > 1 for weights in pool.issued.weights.values())


def _a_group_a_part(pool: Pool) -> Iterator[Group]:
    ((name, composer),) = pool.composers.items()
    # Rounding the running total keeps the sum: three thirds make 1, not 0.9999.
    totals = accumulate(composer.part_points.values(), initial=Fraction(0))
    spans = pairwise(round(total, 4) for total in totals)
    for position, (part, span) in enumerate(zip(composer.definition.parts, spans, strict=True)):
        if composer.part_points[part.id]:
            points = points_text(span[1] - span[0])
            yield Group(pool, label(pool.number, position), points, {name: _asking([part])})


def _asking(parts: Sequence[Part]) -> Asking:
    forms = list(map(_form_alone, parts))
    together = Form.DROPDOWNS if set(forms) <= {Form.CHOICE} else Form.BLANKS
    return Asking(forms[0] if len(forms) == 1 else together, tuple(parts))


def _form_alone(part: Part) -> Form:
    match part:
        case NumberPart():
            return Form.NUMERICAL if part.places <= NUMERICAL_PLACES else Form.BLANKS
        case ChoicePart():
            return Form.CHOICE
        case TicksPart():
            return Form.TICKS
        case _:
            assert_never(part)


def departures(composer: Composer) -> Iterator[str]:
    """Where this quiz cannot do what the assignment asks for."""
    separate = composer.manifest.settings.canvas == "separate"
    for group in groups(composer):
        problem, issued = f"Problem {group.pool.number}", group.pool.issued
        if separate and len(group.asked) > 1 and _has_several_parts(group.pool):
            yield (
                f"{problem} stays one question in Canvas: separate questions would not all draw "
                "the same one of its exercises."
            )
        for name, (form, parts) in group.asked.items():
            if len({issued.weights[name][part.id] for part in parts}) > 1:
                yield (
                    f"{problem}: Canvas gives every blank the same weight. exgen grade applies "
                    "your weights to its Student Analysis file."
                )
            typed = {part.id for part in parts if part.kind == "number" and form is Form.BLANKS}
            keys = (key for v in issued.pool if v.exercise == name for key in v.keys)
            for part in sorted({key.id for key in keys if key.id in typed and too_wide(key)}):
                yield (
                    f"{problem}: the window of {part} is too wide to list, so Canvas accepts only "
                    f"the {WIDEST} values on either side of the key. exgen grade accepts them all."
                )
