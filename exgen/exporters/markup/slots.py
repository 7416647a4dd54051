"""Convert a source once, then only fill in each variant's numbers.

While a source is converted, each slot is one private-use character, which every parser and writer
passes on as it would a letter.
"""

import re
from collections.abc import Callable
from functools import lru_cache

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
    def template(source: str) -> tuple[list[str], list[tuple[str, str]]]:
        """Its pieces, of which every second is a slot; and each slot's name and minus sign."""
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
        pieces = re.split(f"({MARK})", converted)
        marks = map(ord, pieces[1::2])
        return pieces, [(names[m % _MOST], minus if m < _AS_TYPED else "-") for m in marks]

    def fill(text: Text) -> str:
        source, values = spelled_out(text) if _has_formats(text.source) else text
        pieces, slots = template(source)
        if not slots:
            return pieces[0]
        pieces = pieces.copy()
        try:
            pieces[1::2] = [values[name].replace("-", sign) for name, sign in slots]
        except KeyError as error:
            raise ExgenError(
                f"{_place(source)}: no number is called {error}. "
                "If the doubled braces are TeX, put a space between them."
            ) from None
        return "".join(pieces)

    return fill


@lru_cache(maxsize=4096)
def _has_formats(source: str) -> bool:
    return any(":" in slot for slot in SLOT.findall(source))


def _place(source: str) -> str:
    words = " ".join(source.split())
    return f'In the text "{words[:70]}{"…" * (len(words) > 70)}"'
