"""Writing systems, and the fonts that usually hold them."""

from collections.abc import Iterator
from typing import NamedTuple

_CJK = ("Noto Serif CJK SC", "Noto Sans CJK SC", "Microsoft YaHei", "Songti SC", "Malgun Gothic")
_FONTS = {
    **dict.fromkeys(("Latn", "Cyrl", "Grek"), ("Noto Serif",)),
    **dict.fromkeys(("Hani", "Hira", "Kana", "Hang", "Bopo"), _CJK),
    "Arab": ("Noto Naskh Arabic",),
    "Zyyy": ("Noto Sans Symbols2", "Noto Sans Math", "Noto Serif", *_CJK),
}
_WIDE_COVERAGE = ("Times New Roman", "DejaVu Sans", "Nirmala UI", "Arial Unicode MS")
_SHARED = ("Zyyy", "Zinh", "Zzzz")


class Script(NamedTuple):
    name: str
    tag: str  # in OpenType
    right_to_left: bool
    fonts: tuple[str, ...]  # the best first


def runs(text: str) -> Iterator[tuple[Script, str]]:
    """Split text where its script changes. Spaces and accents stay with the letters before."""
    from fontTools import unicodedata

    start, current = 0, "Zyyy"
    for at, character in enumerate(text):
        code = unicodedata.script(character)
        if code not in _SHARED and code != current:
            if at:
                yield _script(current), text[start:at]
            start, current = at, code
    yield _script(current), text[start:]


def code_points(text: str) -> str:
    """What is printed in place of characters that no font has."""
    return " ".join(f"U+{ord(character):04X}" for character in text if character != " ")


def _script(code: str) -> Script:
    from fontTools import unicodedata

    name = unicodedata.script_name(code)
    return Script(
        name,
        unicodedata.ot_tags_from_script(code)[0],
        unicodedata.script_horizontal_direction(code, "LTR") == "RTL",
        (*_FONTS.get(code, (f"Noto Sans {name}",)), *_WIDE_COVERAGE),
    )


def font_advice(font: str) -> str:
    return (
        f"No installed font has some characters. Install the font {font} and build again. "
        "Until then, the id stands for such a name, and a code like U+674E for other text."
    )
