"""A formatted value as source, so that each writer sets its comma, its bound or its exponent."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from exgen.exporters.document import SLOT, Text
from exgen.model.definition import with_bounds

_COMMA, _EXPONENT, _PERCENT = "\ue000", "\ue001", "\ue002"  # which differ between prose and maths
_NUMBER = re.compile(r"(-?[\d.]+)")
_TINY = "0." + "0" * 12, "-0." + "0" * 12
_SHAPE = str.maketrans({",": _COMMA, "e": _EXPONENT, "%": _PERCENT})
IN_PROSE = str.maketrans({_COMMA: ",", _EXPONENT: "e", _PERCENT: "%"})
IN_MATHS = str.maketrans({_COMMA: "{,}", _EXPONENT: r"\times 10^", _PERCENT: r"\%"})


def with_exponents(sources: Sequence[str], values: Mapping[str, str]) -> Iterator[Text]:
    """Written out in full, a tiny p-value would run off the page."""
    for name in [name for name, value in values.items() if value.startswith(_TINY)]:
        slot, value = f"{name}:.3e", Decimal(values[name])
        places = min(3, len(value.as_tuple().digits) - 1)  # no more than were kept
        values = {**values, slot: f"{value:.{places}e}" if value else "0"}
        unraised = re.compile(rf"\{{\{{{name}\}}\}}(?!\^)")
        sources = [unraised.sub("{{" + slot + "}}", source) for source in sources]
    return (Text(source, values) for source in sources)


def spelled_out(text: Text) -> Text:
    """With slots for plain numbers alone. Values of one shape still share a source."""
    numbers: dict[str, str] = {}

    def piece(number: str) -> str:
        name = f"_{len(numbers)}"
        numbers[name] = number
        return "{{" + name + "}}"

    def spelled(slot: re.Match[str]) -> str:
        if ":" not in slot[1]:
            return slot[0]
        value = text.values.get(slot[1])
        if value is None:
            return "{{" + slot[1].replace(":", "_") + "}}"  # for the converter to complain of
        if ":+" in slot[1]:
            value = re.sub(r"(?<!e)-", "−", value)  # an operator, and spaced as one
        pieces = enumerate(_NUMBER.split(value))
        return "".join(piece(p) if at % 2 else p.translate(_SHAPE) for at, p in pieces)

    source = SLOT.sub(spelled, with_bounds(*text))
    return Text(source, {**text.values, **numbers})
