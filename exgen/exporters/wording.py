"""What paper and screen say alike."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from exgen.exporters.document import Layout, Part, Problem, ShownAnswer, Text
from exgen.exporters.markup.plain import to_plain
from exgen.phrases import counted

_MINUS = re.compile(r"(?<!\w)-(?=[\d.])")
_GAPS = re.compile(r"[\s\0-\x1f\x7f-\x9f\u200b\ud800-\udfff\ufeff]+")


def one_line(text: str) -> str:
    """Plain text without the line ends and control characters that a spreadsheet may hold."""
    return _GAPS.sub(" ", text).strip()


def paragraphs(text: str) -> list[str]:
    """A blank line starts a paragraph of plain text."""
    return list(filter(None, map(one_line, re.split(r"\n\s*\n", text))))


def title_of(layout: Layout, kind: str = "") -> str:
    return one_line(": ".join(filter(None, (layout.title, kind)))) or "Assignment"


def heading_of(problem: Problem) -> str:
    return ". ".join(filter(None, (f"Problem {problem.number}", problem.title)))


def places_of(part: Part) -> str:
    if part.figures:
        return f"{part.figures} significant figures"
    return counted(part.places, "decimal place") if part.places else "whole number"


def places_asked(part: Part) -> str:
    return places_of(part) if part.places or part.figures else "a whole number"


def box_label(part: Part) -> Text:
    return Text(f"${part.symbol.strip()} =$" if part.symbol else "", {})


def signed(numbers: str) -> str:
    return _MINUS.sub("−", numbers) if "-" in numbers else numbers


def marking_guide(answer: ShownAnswer) -> list[str]:
    """A written part's rubric and model answer, as plain text."""
    return [*map(to_plain, answer.reasons), f"Answer: {to_plain(answer.text)}"]


def new_rules(
    problems: Sequence[tuple[int, Sequence[str]]], at: int
) -> Iterator[tuple[str, list[str]]]:
    """The rules that come into force at a problem, under the run of problems that they govern.

    Each of `problems` is a problem's number and its rules.
    """
    numbers, rules = zip(*problems, strict=True)

    def last(rule: str) -> int:
        return next((n for n in range(at, len(rules)) if rule not in rules[n]), len(rules)) - 1

    new = [rule for rule in rules[at] if not at or rule not in rules[at - 1]]
    for end, group in groupby(sorted(new, key=last, reverse=True), last):
        run = f"problems {numbers[at]}–{numbers[end]}" if end > at else f"problem {numbers[at]}"
        yield f"For {run}", list(group)
