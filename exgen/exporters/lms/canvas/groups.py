"""Which parts each question of the quiz asks, and in which of Canvas's forms."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple, assert_never

from exgen.exporters.compose import Composer
from exgen.exporters.lms.canvas.spellings import WIDEST, too_wide
from exgen.exporters.lms.questions import Pool, pools
from exgen.exporters.lms.slots import Slot, slots
from exgen.model.definition import (
    ChoicePart,
    Definition,
    NumberPart,
    Part,
    TextPart,
    TicksPart,
    WrittenPart,
)

NUMERICAL_PLACES = 4  # Canvas rounds what a student types into a numerical question to these


class Form(StrEnum):
    NUMERICAL = "numerical_question"
    CHOICE = "multiple_choice_question"
    TICKS = "multiple_answers_question"
    DROPDOWNS = "multiple_dropdowns_question"
    ESSAY = "essay_question"
    BLANKS = "fill_in_multiple_blanks_question"


class Asking(NamedTuple):
    """What a group asks of one exercise."""

    form: Form
    parts: tuple[Part, ...]


class Group(NamedTuple):
    slot: Slot
    asked: dict[str, Asking]  # by exercise


def groups(composer: Composer) -> Iterator[Group]:
    separate = composer.manifest.settings.canvas == "separate"
    for pool in pools(composer):
        # Groups draw on their own, so they cannot agree on one of several exercises.
        for slot in slots(pool, separate=separate and len(pool.composers) == 1):
            asked = {
                name: _asking(
                    [part for part in parts if pool.issued.weights[name][part.id]],
                    pool.composers[name].definition,
                )
                for name, parts in slot.parts.items()
            }
            yield Group(slot, asked)


def _has_several_parts(pool: Pool) -> bool:
    return any(sum(map(bool, weights.values())) > 1 for weights in pool.issued.weights.values())


def _asking(parts: Sequence[Part], definition: Definition) -> Asking:
    forms = list(map(_form_alone, parts))
    options = (text for p in parts if isinstance(p, ChoicePart) for text in p.options.values())
    # A drop-down list shows only plain text.
    listed = set(forms) <= {Form.CHOICE} and not any(map(definition.icons_in, options))
    together = Form.DROPDOWNS if listed else Form.BLANKS
    return Asking(forms[0] if len(forms) == 1 else together, tuple(parts))


def _form_alone(part: Part) -> Form:
    match part:
        case NumberPart() if part.choices:
            return Form.CHOICE
        case NumberPart():
            return Form.BLANKS if part.figures or part.places > NUMERICAL_PLACES else Form.NUMERICAL
        case ChoicePart():
            return Form.CHOICE
        case TicksPart():
            # Canvas's own rule pays for ticking everything where most claims are true.
            return Form.BLANKS if part.mostly_true else Form.TICKS
        case TextPart():
            return Form.BLANKS
        case WrittenPart():
            return Form.ESSAY
        case _:
            assert_never(part)


def departures(composer: Composer) -> Iterator[str]:
    """Where this quiz cannot do what the assignment asks for."""
    separate = composer.manifest.settings.canvas == "separate"
    for group in groups(composer):
        problem, issued = f"Problem {group.slot.pool.number}", group.slot.pool.issued
        if separate and len(group.asked) > 1 and _has_several_parts(group.slot.pool):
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
            numbers = (part for part in parts if isinstance(part, NumberPart))
            typed = {p.id: p for p in numbers if form is Form.BLANKS and not p.choices}
            keys = (key for v in issued.pool if v.exercise == name for key in v.keys)
            for part in sorted({k.id for k in keys if k.id in typed and too_wide(k, typed[k.id])}):
                yield (
                    f"{problem}: the window of {part} is too wide to list, so Canvas accepts only "
                    f"the {WIDEST} values on either side of the key. exgen grade accepts them all."
                )
