"""What a sheet says above a problem: its convention, and how to round and to tick."""

from typing import assert_never

from exgen.exporters.document import Text
from exgen.exporters.samples import conventions
from exgen.formulas.intervals import significant_digits
from exgen.model import definition as model
from exgen.model.definition import (
    ChoicePart,
    Definition,
    NumberPart,
    TextPart,
    TicksPart,
    WrittenPart,
)

_ROUNDING = (
    "**Rounding.** Keep at least {} decimal places in intermediate results, and at least {} "
    "significant digits. You may reuse your answers to earlier parts. Give each answer to the "
    "{} asked{}."
)
_TABLES = (
    "**Tables.** You may use software, or printed tables for the normal distribution and for "
    "critical values. Take the nearest entry, or interpolate. Where a table lacks your degrees of "
    "freedom, take the next fewer."
)
_TICKS = "**Tick lists.** Each false statement that you tick cancels a true one, down to no marks."
_STATED_TICKS = (
    "**Tick lists.** Each false statement that you tick cancels a true one, down to no marks. "
    "Where fewer are false than true, it cancels more: ticking all the false ones leaves nothing."
)


def stated_rules(definition: Definition, *, or_more: bool) -> tuple[Text, ...]:
    """Without `or_more`, no more digits may be given than are asked."""
    parts = sorted(definition.parts, key=lambda part: part.kind)
    tables = _TABLES if definition.accepts_tables else ""
    stated = [definition.convention, tables, *conventions(definition)]
    rules = dict.fromkeys([*stated, *(_rule(definition, part, or_more) for part in parts)])
    return tuple(Text(rule, {}) for rule in rules if rule)


def _rule(definition: Definition, part: model.Part, or_more: bool) -> str:
    match part:
        case NumberPart() if _read_off(definition, part.id):
            return ""  # the figure states its own tolerance
        case NumberPart():
            places = definition.working_places
            figures = any(number.figures for number in definition.numbers.values())
            asked = "places or significant figures" if figures else "decimal places"
            return _ROUNDING.format(
                places, significant_digits(places), asked, ", or to more" * or_more
            )
        case ChoicePart() | TextPart() | WrittenPart():
            return ""
        case TicksPart():
            return _STATED_TICKS if part.mostly_true else _TICKS
        case _:
            assert_never(part)


def _read_off(definition: Definition, step: str) -> bool:
    """Whether it is a reading or a sum or difference of them, which leaves nothing to round."""
    if step in definition.readings:
        return True
    formula = definition.steps.get(step)
    return (
        formula is not None
        and formula.op in ("add", "sub")
        and all(term.op == "name" and _read_off(definition, term.value) for term in formula.args)
    )
