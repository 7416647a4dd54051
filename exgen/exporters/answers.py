"""A part's key in words, for solutions and for marking by hand."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import starmap
from string import ascii_uppercase
from typing import assert_never

from exgen.exporters.document import Part, ShownAnswer, Text
from exgen.files.spreadsheet import points_text
from exgen.model import definition as model
from exgen.model.definition import (
    ChoicePart,
    Definition,
    NumberPart,
    TextPart,
    TicksPart,
    WrittenPart,
)
from exgen.model.variant import Key
from exgen.phrases import counted

_MARKUP = re.compile(r"[!-/:-@\[-`{-~]")


def shown_answer(
    definition: Definition,
    asked: Part,
    part: model.Part,
    key: Key,
    points: Fraction,
    story: str,
    values: dict[str, str],
) -> ShownAnswer:
    answer = partial(ShownAnswer, asked.label, asked.letter)
    right = [option for option in asked.options if option.id in key.answer.split()]
    letters = ", ".join([option.letter for option in right])
    match part:
        case NumberPart() if part.choices:
            source = f"**{letters}.** ${definition.symbols[part.id]} = {{{{answer}}}}$"
            return answer(letters, "", Text(source, {"answer": key.answer}))
        case NumberPart():
            windows = ", or ".join(starmap(_span, key.spans))
            text = Text(f"${asked.symbol} = {{{{answer}}}}$", {"answer": key.answer})
            others = tuple(_other_answers(definition, key, story, values)) if key.methods else ()
            return answer(key.answer, "" if windows == key.answer else windows, text, others)
        case ChoicePart():
            reasons = (
                Text(
                    f"**{option.letter} is {'right' if option in right else 'wrong'}** "
                    f"({option.text.source.removesuffix('.')}). "
                    + definition.told(part.reasons[option.id], story),
                    values,
                )
                for option in asked.options
                if part.reasons.get(option.id)
            )
            text = Text(f"**{letters}.** {right[0].text.source}", values)
            return answer(letters, "", text, tuple(reasons))
        case TicksPart():
            reasons = (
                Text(
                    f"**{option.letter} is {'true' if option in right else 'false'}.** "
                    + definition.told(part.claims[option.id].reason, story),
                    values,
                )
                for option in asked.options
            )
            return answer(letters, "", Text(f"**{letters}**", values), tuple(reasons))
        case TextPart():
            every = "; ".join(definition.told(text, story) for text in part.accept)
            accepted = "" if every == key.answer else every
            return answer(key.answer, accepted, Text(_MARKUP.sub(r"\\\g<0>", key.answer), {}))
        case WrittenPart():
            example = definition.told(part.answer, story) or "Marked by your instructor."
            rubric = tuple(
                Text(definition.told(line, story), values) for line in _rubric(part, points)
            )
            return answer("written", "", Text(example, values), rubric)
        case _:
            assert_never(part)


def _rubric(part: WrittenPart, points: Fraction) -> Iterator[str]:
    each = points / Fraction(sum(line.weight for line in part.rubric) or 1)
    for letter, line in zip(ascii_uppercase, part.rubric, strict=False):
        worth = counted(points_text(each * Fraction(line.weight), 2), "point")
        yield f"**Rubric {letter}** ({worth}). {line.text}"


def _other_answers(
    definition: Definition, key: Key, story: str, values: dict[str, str]
) -> Iterator[Text]:
    about = {m.id: definition.told(m.text, story) for m in definition.methods}
    for name, text in about.items():
        answers = {m.answer for m in key.methods if m.id == name} - {key.answer}
        if others := sorted(answers, key=Decimal):
            slots = {f"_answer{n}": answer for n, answer in enumerate(others)}
            shown = " or ".join(f"{{{{{slot}}}}}" for slot in slots)
            yield Text(f"Also accepted: {shown}. {text}", values | slots)


def _span(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"
