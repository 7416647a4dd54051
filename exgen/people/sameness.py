"""Whether the details in two places are those of one person."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import combinations

from exgen.files.tables import heading
from exgen.model.students import Student

_NEARLY = 0.85  # a slip in a long word, but not Maria for Mario


def words_of(name: str) -> list[str]:
    return list(filter(None, map(heading, name.replace("-", " ").replace(",", " ").split())))


def address(who: Student) -> str:
    """A form may put `anonymous` for the email."""
    return who.email.casefold() if "@" in who.email else ""


def emails_differ(one: Student, other: Student) -> bool:
    return bool(address(one) and address(other)) and address(one) != address(other)


def names_agree(one: str, other: str) -> bool:
    """The longer name has each word of the shorter. A missing name agrees with any."""
    return all(_words_found(one, other))


def names_clash(one: str, other: str) -> bool:
    """There are two names, with no word in common."""
    found = _words_found(one, other)
    return bool(found) and not any(found)


def several_names(names: Iterable[str]) -> bool:
    return not all(names_agree(*pair) for pair in combinations(names, 2))


def _words_found(one: str, other: str) -> list[bool]:
    if one == other:
        return []
    shorter, longer = sorted(map(words_of, (one, other)), key=len)
    # Chinese names, and those in Canvas's file names, have no spaces.
    if len(shorter) == 1 and shorter[0] in ("".join(longer), "".join(longer[-1:] + longer[:-1])):
        return [True]
    return [any(_alike(word, candidate) for candidate in longer) for word in shorter]


def _alike(one: str, other: str) -> bool:
    if one == other or not (one + other).isalpha():
        return one == other
    shortened = one.startswith(other) or other.startswith(one)
    return shortened or SequenceMatcher(None, one[:40], other[:40]).ratio() >= _NEARLY
