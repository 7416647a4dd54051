"""The bank's index as a page of Markdown."""

import re
from collections.abc import Iterable

from exgen.phrases import counted
from exgen.tools.contents import ESTIMATES, Listing, by_topic

_OPENING = """\
# The exercises

<!-- Written by: exgen list --markdown > docs/exercises.md -->

The bank has {count}, listed here in teaching order. {estimates}

| To see | Run |
| --- | --- |
| A solved sample of each, with search and a `[[problem]]` block to copy | `exgen preview` |
| What an exercise assumes, what its cases mean, and its givens, parts and mistakes | `exgen list NAME`, or `exgen list TOPIC` |
| Every case solved, and the spread of the answers | `exgen preview NAME` |

For homeworks and exams that are already put together, see [Choosing problems](choosing.md). To add an
exercise of your own, start with the [tutorial](tutorial.md)."""  # noqa: E501


def index_page(entries: list[Listing]) -> str:
    blocks = [_OPENING.format(count=counted(len(entries), "exercise"), estimates=ESTIMATES)]
    for _, heading, own in by_topic(entries):
        header = ("Exercise", "The student", "Level", "Minutes", "Cases")
        lines = (header, ("---", "---", "---", "--:", "---"), *map(_row, own))
        blocks += [f"## {heading}", "\n".join(f"| {' | '.join(line)} |" for line in lines)]
    return "\n\n".join(blocks) + "\n"


def _row(entry: Listing) -> Iterable[str]:
    facts = entry.facts
    summary = re.sub(r"[\\`*_<\[|$]", r"\\\g<0>", facts.summary or entry.title)
    cases = ", ".join(f"`{name}`" for name in facts.cases)
    return f"`{entry.name}`", summary, facts.level or "", str(facts.minutes or ""), cases
