"""What paper and screen say alike."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from exgen.exporters.document import Layout, Part, Problem, Text


def one_line(text: str) -> str:
    """Plain text without the line ends and control characters that a spreadsheet may hold."""
    return re.sub(r"[\s\0-\x1f\x7f-\x9f\u200b\ufeff]+", " ", text).strip()


def paragraphs(text: str) -> list[str]:
    """A blank line starts a paragraph of plain text."""
    return list(filter(None, map(one_line, re.split(r"\n\s*\n", text))))


def title_of(layout: Layout, kind: str = "") -> str:
    return one_line(": ".join(filter(None, (layout.title, kind)))) or "Assignment"


def heading_of(problem: Problem) -> str:
    return ". ".join(filter(None, (f"Problem {problem.number}", problem.title)))


def counted(number: int | str, noun: str) -> str:
    return f"{number} {noun}{'s' * (str(number) != '1')}"


def places_of(part: Part) -> str:
    return counted(part.places, "decimal place") if part.places else "whole number"


def box_label(part: Part) -> Text:
    return Text(f"${part.symbol.strip()} =$" if part.symbol else "", {})


def new_rules(problems: Sequence[Problem], at: int) -> Iterator[tuple[str, list[Text]]]:
    """The rules that come into force at a problem, under the run of problems that they govern."""

    def last(rule: Text) -> int:
        ends = (n for n in range(at, len(problems)) if rule not in problems[n].rules)
        return next(ends, len(problems)) - 1

    new = [rule for rule in problems[at].rules if not at or rule not in problems[at - 1].rules]
    first = problems[at].number
    for end, rules in groupby(sorted(new, key=last, reverse=True), last):
        run = f"problems {first}–{problems[end].number}" if end > at else f"problem {first}"
        yield f"For {run}", list(rules)
