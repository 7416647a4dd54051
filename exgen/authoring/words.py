"""What an author or an instructor gives for an answer in words, checked."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from exgen.errors import ExgenError

Rubric = Sequence[str | Sequence[object]] | Mapping[str, object]

MOST_LINES = 40  # of room on paper
_MOST_IN_RUBRIC = 26
_LONGEST_ANSWER = 200


def weighted_lines(rubric: Rubric) -> list[tuple[str, Decimal]]:
    if not (isinstance(rubric, list | tuple | Mapping) and 1 <= len(rubric) <= _MOST_IN_RUBRIC):
        raise ExgenError(
            f'give the rubric as a list of 1 to {_MOST_IN_RUBRIC} lines: ["Names the bound."].'
        )
    lines = []
    for line in rubric.items() if isinstance(rubric, Mapping) else rubric:
        match (line, 1) if isinstance(line, str) else line:
            case (str(text), int() | float() | Decimal() as weight) if (
                text.strip() and weight is not True and 0 < float(weight) <= 1000
            ):
                lines.append((text, Decimal(str(weight))))
            case _:
                raise ExgenError(
                    f"line {len(lines) + 1} of the rubric must be a text, or a text with a weight "
                    'above 0 and up to 1000: ["Names the bound.", 2].'
                )
    return lines


def short_answers(keyword: str, answers: Sequence[str], fewest: int) -> tuple[str, ...]:
    listed = [answers] if isinstance(answers, str) else answers
    if not (
        isinstance(listed, list | tuple)
        and len(listed) >= fewest
        and all(
            isinstance(text, str) and 0 < len(text.strip()) <= _LONGEST_ANSWER for text in listed
        )
    ):
        raise ExgenError(
            f'{keyword}= takes a list of texts, such as ["ridge"], each of 1 to {_LONGEST_ANSWER} '
            "characters. Ask for a number with ex.number(), and for prose with ex.written()."
        )
    for text in listed:
        if text.count("$") > 1 or "\\" in text:
            raise ExgenError(f"{keyword}= takes what a student would type, so no TeX: {text}")
    return tuple(dict.fromkeys(" ".join(text.split()) for text in listed))
