"""Options that print the same. A draw that has them is thrown away, but an issued one stands."""

import re
from decimal import Decimal
from functools import lru_cache

from exgen.model.definition import SLOT, ChoicePart, Definition, filled
from exgen.model.variant import Key, Variant

NUMERAL = r"(?:0|[1-9]\d*)(?:\.\d+)?"  # a leading zero stands alone, since 011 is not 11
_NUMBER = re.compile(NUMERAL)
_UNPRINTED = re.compile(r"[\s$]")


def right_options(definition: Definition, variant: Variant, key: Key) -> list[str]:
    """The options that earn marks: those keyed, and any that a student cannot tell from them."""
    part = next(part for part in definition.parts if part.id == key.id)
    if not isinstance(part, ChoicePart) or not _may_clash(definition, part, variant.story):
        return key.answer.split()
    values = variant.slots()

    def printed(option: str) -> str:
        text = filled(definition.told(part.options[option], variant.story), values)
        text = _NUMBER.sub(lambda number: f"<{Decimal(number[0]).normalize():f}>", text)
        return _UNPRINTED.sub("", text.replace("−", "-"))

    twins = (option for option in key.options if printed(option) == printed(key.answer))
    return list(dict.fromkeys([key.answer, *twins]))


@lru_cache(maxsize=1024)
def _may_clash(definition: Definition, part: ChoicePart, story: str) -> bool:
    """Whether two options differ only in their numbers."""
    texts = (SLOT.sub("", definition.told(text, story)) for text in part.options.values())
    return len({re.sub(r"[\s$\d.()−-]", "", text) for text in texts}) < len(part.options)
