"""Marking a word or phrase, and passing a written answer on to a person."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from fractions import Fraction
from string import ascii_uppercase
from typing import NamedTuple

from graders.marks import FULL, NO_ANSWER, Mark, Outcome

_LOOK_ALIKES = str.maketrans(dict.fromkeys("−‐‑‒–—", "-") | dict.fromkeys('‘’ʼ´“”„«»"', "'"))
# A space or a hyphen matters only between digits, and a hyphen also as a sign.
_SPACING = re.compile(r"(?<=[^\W\d])-(?=\w)|(?<=\d)-(?=[^\W\d])|(?<!\d) | (?!\d)")
ALIKE = 0.7
SHORTEST_STEM = 4


class TextKey(NamedTuple):
    accepted: tuple[str, ...]
    rejected: tuple[str, ...] = ()  # plainly wrong, however like an accepted one they look


class RubricKey(NamedTuple):
    weights: tuple[Fraction, ...]  # of the lines A, B, C and so on

    @property
    def letters(self) -> str:
        return ascii_uppercase[: len(self.weights)]


def folded(text: str) -> str:
    """What must agree for two texts to be the same answer."""
    plain = " ".join(_lower(text).split())
    quoted = re.fullmatch(r"'(.+)'\.?", plain)
    return _SPACING.sub("", (quoted[1] if quoted else plain).removesuffix(".").removesuffix("。"))


def grade_text(typed: str, key: TextKey) -> Mark:
    answer = folded(typed)
    if answer in map(folded, key.accepted):
        return Mark(Outcome.CORRECT, FULL)
    if NO_ANSWER.fullmatch(typed):
        return Mark(Outcome.BLANK)
    if answer not in map(folded, key.rejected):
        own = _words(typed)
        if any(_is_near(own, _words(right)) for right in key.accepted):
            return Mark(Outcome.REFERRED)
    return Mark(Outcome.WRONG)


def grade_written(typed: str) -> Mark:
    return Mark(Outcome.BLANK if NO_ANSWER.fullmatch(typed) else Outcome.REFERRED)


def grade_by_rubric(letters: str, key: RubricKey) -> Mark | None:
    """The mark for the lines that a person says are met. None if these are not their letters."""
    met = re.sub(r"[\s,;+]", "", letters).upper()
    if not met or len(set(met)) < len(met) or not set(met) <= set(key.letters):
        return None
    credit = sum((key.weights[key.letters.index(line)] for line in met), Fraction(0))
    return Mark(Outcome.REFERRED, credit / sum(key.weights), chosen=tuple(sorted(met)))


def _lower(text: str) -> str:
    shown = "".join(c for c in text.translate(_LOOK_ALIKES) if unicodedata.category(c) != "Cf")
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", shown).casefold())


def _words(text: str) -> list[str]:
    """Without accents or punctuation, unless it has nothing else."""
    bare = "".join(c for c in unicodedata.normalize("NFD", _lower(text)) if not _is_accent(c))
    return re.findall(r"[^\W_]+", bare) or bare.split()


def _is_accent(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def _is_near(own: Sequence[str], right: Sequence[str]) -> bool:
    """It is misspelt, says more or less, or has the words in another order."""
    whole = "".join(right)
    if set(own) <= set(right) or set(right) <= set(own):
        return bool(own)
    shorter, longer = sorted(("".join(own), whole), key=len)
    # A script without spaces says much in two characters.
    if shorter in longer and len(shorter.encode()) >= SHORTEST_STEM:
        return True
    runs = ("".join(own[at : at + len(right)]) for at in range(len(own)))
    return any(_is_misspelling(run, whole) for run in {"".join(own), *runs})


def _is_misspelling(typed: str, right: str) -> bool:
    matcher = SequenceMatcher(None, typed, right, autojunk=False)
    if matcher.real_quick_ratio() < ALIKE:
        return False
    return matcher.ratio() >= ALIKE or sorted(typed) == sorted(right)
