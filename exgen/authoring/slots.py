"""The slots that an author may write in a text."""

import re
from collections.abc import Mapping, Sequence

from exgen.errors import ExgenError, check_known
from exgen.formulas.matrix import Matrix, bracketed
from exgen.formulas.tree import Formula
from exgen.model.definition import GAP, SLOT, Definition
from exgen.model.slot_format import SlotFormat, slot_name

_FORMATTED = re.compile(r"\{\{[?(]?([A-Za-z]\w*):([^{}]*?)\)?\}\}")
_DOLLARS = re.compile(r"(?<!\\)\$+")


def expanded(text: str, lists: Mapping[str, Sequence[str]], matrices: Mapping[str, Matrix]) -> str:
    """With each list and matrix written out. Its format goes to every member."""

    def members(slot: re.Match[str]) -> str:
        name, colon, written = slot[1].partition(":")

        def member(own: str) -> str:
            return "{{" + own + colon + written + "}}"

        def entry(own: Formula) -> str:
            return member(own.value) if own.op == "name" else f"{own.value:f}"

        if name in matrices:
            tex = bracketed(map(entry, row) for row in matrices[name].rows)
            in_maths = len(_DOLLARS.findall(text[: slot.start()])) % 2
            return tex if in_maths else f"${tex}$"
        return ", ".join(map(member, lists[name])) if name in lists else slot[0]

    return SLOT.sub(members, text)


def check_formats(word: str) -> None:
    """For a story's word, whose slots may be defined later."""
    for _, written in _FORMATTED.findall(word):
        SlotFormat.of(written)


def check_slots(text: str, definition: Definition, words: Sequence[str]) -> None:
    words = [*words, *definition.icons]
    known = [*definition.symbols, *words]
    for name, written in _FORMATTED.findall(text):
        if name in words:
            raise ExgenError(f"{{{{{name}}}}} is a word, so it takes no format.")
        if name in known:
            SlotFormat.of(written)
    asked = {part.id for part in definition.parts}
    for name in map(slot_name, GAP.findall(text)):
        if name not in {*asked, *definition.symbols}:
            raise ExgenError(
                f"the gap '{name}' is neither a step with a symbol nor a part. For a choice or "
                "for words, ask the part first, and add this text after it."
            )
    for name in map(slot_name, SLOT.findall(text)):
        if name in definition.steps.keys() - known:
            raise ExgenError(f"the step '{name}' needs a symbol to be shown.")
        check_known("name in a text", known, name)
