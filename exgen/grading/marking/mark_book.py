"""The marks of all that a class typed: made ahead on every core, and kept for the next run.

Within one manifest and one release, they rest on nothing but the variant and the typed answers.
Whose work it is, which attempt counts and what a person has decided are settled afresh each time.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from fractions import Fraction
from functools import lru_cache, partial

from exgen.files.output import PRIVATE, Output
from exgen.grading.marking.problem import Markers
from exgen.model.variant import Variant
from exgen.workers import in_order
from graders import Mark, Outcome, Reason

_FILE_NAME = f"{PRIVATE}/mark-book.json"
_DECODER = json.JSONDecoder()
_OUTCOMES = {str(outcome): outcome for outcome in Outcome}
_UNREMARKED = Mark(Outcome.BLANK)[3:]

_Key = tuple[str, ...]  # a variant's code, then the answer to each part
Work = tuple[int, Variant, list[str]]  # the problem's number, and the answer to each part


class MarkBook:
    """`edition` is a digest of the manifest."""

    def __init__(self, output: Output, edition: str, progress: Callable[[str], None]) -> None:
        self.edition, self._output, self._progress = edition, output, progress
        self._recipe = f"{_FILE_NAME} {edition}".encode()
        self._entries: dict[_Key, list[str]] = {}
        self._marks: dict[str, Mark] = {}
        self._texts: dict[int, str] = {}  # by the identity of each of those marks

    def fill(self, marking: Markers, students: Iterable[Iterable[Work]]) -> None:
        kept = self._output.keep("grades", self._recipe)
        known = {tuple(key): marks for _, file in kept for key, marks in json.loads(file)}
        wanted, missing = dict[_Key, Work](), []
        for own in students:
            works = {(work[1].code, *work[2]): work for work in own}
            if new := [key for key in works if not (key in known or key in wanted)]:
                missing.append(new)
            wanted |= works
        items = [[wanted[key] for key in keys] for keys in missing]
        with closing(in_order(partial(_marked, marking), items)) as marked:
            for done, (keys, marks) in enumerate(zip(missing, marked, strict=True), start=1):
                self._progress(f"student {done} of {len(missing)}")
                known.update(zip(keys, marks, strict=True))
        self._entries = {key: known[key] for key in wanted}
        distinct = {text for texts in self._entries.values() for text in texts}
        self._marks = {text: from_text(text) for text in distinct}
        self._texts = {id(mark): text for text, mark in self._marks.items()}
        if missing or list(known) != list(wanted):
            content = json.dumps(list(self._entries.items()), separators=(",", ":")).encode()
            self._output.add("grades", [(_FILE_NAME, content)], self._recipe)

    def marks(self, variant: Variant, responses: Mapping[str, str]) -> list[Mark]:
        """As `Marker.mark`; none for answers that were not foreseen."""
        key = (variant.code, *[responses.get(key.id, "") for key in variant.keys])
        return [self._marks[text] for text in self._entries.get(key, ())]

    def text(self, mark: Mark) -> str:
        return self._texts.get(id(mark)) or as_text(mark)


def _marked(marking: Markers, works: list[Work]) -> list[list[str]]:
    found = []
    for number, variant, typed in works:
        responses = {key.id: text for key, text in zip(variant.keys, typed, strict=True)}
        found.append(list(map(as_text, marking[number, variant.exercise].mark(variant, responses))))
    return found


def as_text(mark: Mark) -> str:
    """All of a mark. Most have only an outcome, a credit and a value."""
    outcome, credit, value, chosen, mistakes, note, reason, expected, way, own = mark
    text = " ".join((outcome, _hex(credit), _hex(value), ""))
    if mark[3:] == _UNREMARKED:
        return text
    earlier = [(part, _hex(typed)) for part, typed in own]
    return text + json.dumps([chosen, mistakes, note, reason, _hex(expected), way, earlier])


def from_text(text: str) -> Mark:
    outcome, credit, value, rest = text.split(" ", 3)
    first = _OUTCOMES[outcome], _fraction(credit), _fraction(value) if value else None
    if not rest:
        return Mark(*first)
    chosen, mistakes, note, reason, expected, way, own = _DECODER.raw_decode(rest)[0]
    followed = _fraction(expected) if expected else None
    earlier = tuple([(part, _fraction(typed)) for part, typed in own])
    return Mark(
        *first, tuple(chosen), tuple(mistakes), note, Reason(reason), followed, way, earlier
    )


def _hex(value: Fraction | None) -> str:
    """Python refuses to write a very long number in decimals."""
    return "" if value is None else "{:x}/{:x}".format(*value.as_integer_ratio())


@lru_cache(maxsize=65_536)
def _fraction(text: str) -> Fraction:
    numerator, denominator = text.split("/")
    return Fraction(int(numerator, 16), int(denominator, 16))
