"""Convert a source once, then only fill in each variant's numbers.

While a source is converted, each slot is one private-use character, which every parser and writer
passes on as it would a letter.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import repeat

from exgen.errors import ExgenError
from exgen.exporters.document import SLOT, Text
from exgen.exporters.markup.formatted import spelled_out

_TYPESET, _AS_TYPED, _MOST = 0xF0000, 0xF8000, 0x8000
MARK = "[\U000f0000-\U000fffff]"
_RESERVED = re.compile("[\0-\b\v\f\x0e-\x1f\U000f0000-\U0010ffff]")


def as_typed(marked: str) -> str:
    """Have these slots keep the hyphen of a negative number, as code and TeX need."""
    return re.sub(MARK, lambda mark: chr(ord(mark[0]) % _MOST + _AS_TYPED), marked)


def converter(convert: Callable[[str], str], minus: str = "−") -> Callable[[Text], str]:
    """Turn a conversion of marked sources into a cached conversion of texts."""

    @lru_cache(maxsize=4096)
    def template(source: str) -> tuple[str, list[str], list[str]]:
        names = list(dict.fromkeys(SLOT.findall(source)))
        try:
            if reserved := _RESERVED.search(source):
                raise ExgenError(
                    f"the character U+{ord(reserved[0]):04X} cannot be printed. "
                    "In Python, write TeX in a raw string: r'...'"
                )
            converted = convert(SLOT.sub(lambda m: chr(_TYPESET + names.index(m[1])), source))
        except ExgenError as error:
            message = re.sub(MARK, lambda m: "{{" + names[ord(m[0]) % _MOST] + "}}", str(error))
            raise ExgenError(f"{_place(source)}: {message}") from None
        marks = list(map(ord, re.findall(MARK, converted)))
        pattern = re.sub(MARK, "%s", converted.replace("%", "%%")) if marks else converted
        signs = [minus if mark < _AS_TYPED else "-" for mark in marks]
        return pattern, [names[mark % _MOST] for mark in marks], signs

    def fill(text: Text) -> str:
        source, values = spelled_out(text) if _has_formats(text.source) else text
        pattern, names, signs = template(source)
        if not names:
            return pattern
        try:
            numbers = tuple(map(values.__getitem__, names))
        except KeyError as error:
            raise ExgenError(
                f"{_place(source)}: no number is called {error}. "
                "If the doubled braces are TeX, put a space between them."
            ) from None
        if "-" in "".join(numbers):
            numbers = tuple(map(str.replace, numbers, repeat("-"), signs))
        return pattern % numbers

    return fill


@lru_cache(maxsize=4096)
def _has_formats(source: str) -> bool:
    return any(":" in slot for slot in SLOT.findall(source))


def _place(source: str) -> str:
    words = " ".join(source.split())
    return f'In the text "{words[:70]}{"…" * (len(words) > 70)}"'
