"""Whether a variant's options can be told apart, and its tick lists can be filled."""

import re
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

import numpy as np

from exgen.formulas.batch import Batch, Flags, Floats
from exgen.model.definition import SLOT, TicksPart
from exgen.model.slot_format import slot_name
from exgen.model.twins import NUMERAL
from exgen.solver.formatted import as_read
from exgen.solver.windows import Windows

_NUMBER = re.compile(rf"([-−]?)(?:{SLOT.pattern}|({NUMERAL}))")


def twins(windows: Windows, texts: Mapping[str, str]) -> Iterator[tuple[str, str, Flags]]:
    """Each two texts with the same words, and where they also print the same numbers."""
    numeric = windows.definition.symbols

    def is_number(match: re.Match[str]) -> bool:
        return bool(match[3]) or slot_name(match[2]) in numeric

    def numbers(text: str) -> Iterator[Floats | float]:
        for match in filter(is_number, _NUMBER.finditer(text)):
            size = float(match[3]) if match[3] else as_read(windows, match[2])
            yield -size if match[1] else size

    words = {
        name: re.sub(r"[\s$]", "", _NUMBER.sub(lambda m: "\0" if is_number(m) else m[0], text))
        for name, text in texts.items()
    }
    for first, second in combinations(texts, 2):
        if words[first] == words[second]:
            same = np.ones(windows.batch.size, dtype=bool)
            for one, other in zip(numbers(texts[first]), numbers(texts[second]), strict=True):
                same &= one == other
            yield first, second, same


def true_counts(part: TicksPart) -> range:
    """Unless it is stated, never more true claims than false ones."""
    if part.true:
        return range(part.true[0], part.true[1] + 1)
    most = part.count // 2
    return range(most, max(most - 2, 0), -1)


def can_fill(topics: Mapping[str, tuple[Any, Any]], true: int, false: int) -> Any:
    """From whether each topic has a true claim and a false one, for one variant or a batch."""
    return (
        (sum(has_true for has_true, _ in topics.values()) >= true)
        & (sum(has_false for _, has_false in topics.values()) >= false)
        & (sum(has_true | has_false for has_true, has_false in topics.values()) >= true + false)
    )


def topics_on_offer(part: TicksPart, batch: Batch) -> dict[str, tuple[Flags, Flags]]:
    """Where each topic has a true claim, and where a false one."""
    nowhere = np.zeros(batch.size, dtype=bool)
    topics: dict[str, tuple[Flags, Flags]] = {}
    for claim in part.claims.values():
        applies, true = batch.holds(claim.when), batch.holds(claim.true)
        has_true, has_false = topics.get(claim.topic, (nowhere, nowhere))
        topics[claim.topic] = (has_true | applies & true, has_false | applies & ~true)
    return topics
