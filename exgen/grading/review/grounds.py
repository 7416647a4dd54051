"""What a row of `review.csv` showed when it was filled in: the doubts, or the lines of a rubric.

An `ok` or a letter means nothing without them, so a digest of each ends the row's check.
"""

from collections.abc import Iterable, Sequence
from string import ascii_uppercase

from exgen.grading.doubts import Doubts, Why
from exgen.grading.grades import StudentResult
from exgen.grading.review.records import digest

Grounds = tuple[str, ...]


def of_texts(texts: Iterable[str]) -> Grounds:
    return tuple(digest(" ".join(text.split()))[:4] for text in texts)


def of_doubts(doubts: Doubts) -> Grounds:
    """By kind, since their facts change when a file is renamed."""
    return of_texts(sorted({doubt.kind.name for doubt in doubts}))


def unseen(result: StudentResult, shown: Grounds | None) -> bool:
    """Whether a doubt is new. A row with no grounds, as in format 1, was never about time."""
    if shown is None:
        return bool(result.late.doubts) or Why.AFTER_FEEDBACK.of() in result.doubts
    return not set(of_doubts(result.doubts)) <= set(shown)


def relettered(met: Sequence[str], shown: Grounds, now: Grounds) -> str:
    """The letters that those lines have today; none if the rubric is no longer the same one.

    Lines may have moved, and one may have been reworded.
    """
    gone, new = set(shown) - set(now), set(now) - set(shown)
    if not len(set(shown)) == len(shown) == len(set(now)) == len(now) or len(gone) > 1:
        return ""
    reworded = dict(zip(gone, new, strict=True))
    lines = (line for line, letter in zip(shown, ascii_uppercase, strict=False) if letter in met)
    return " ".join(sorted(ascii_uppercase[now.index(reworded.get(one, one))] for one in lines))
