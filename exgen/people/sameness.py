"""The one rule for whether the details in two places are those of one person."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain, combinations

from exgen.files.tables import heading
from exgen.model.students import Student

_NEARLY = 0.85  # a slip in a long word, but not Maria for Mario
_MOST_WORDS = 12


def words_of(name: str) -> list[str]:
    return list(filter(None, map(heading, name.replace("-", " ").replace(",", " ").split())))


@lru_cache(maxsize=65_536)
def spellings(name: str) -> frozenset[str]:
    """Names are the same if they share one: case, accents, spaces and word order do not count."""
    words = words_of(name)
    turns = [words[at:] + words[:at] for at in range(min(len(words), _MOST_WORDS))]
    return frozenset(filter(None, map("".join, [*turns, sorted(words)])))


class Names:
    """Finds the students who have a name, in a class of any size."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._holders: dict[str, list[Student]] = {}
        for student in students:
            for spelling in spellings(student.name):
                self._holders.setdefault(spelling, []).append(student)

    def holders(self, name: str) -> list[Student]:
        found = (self._holders.get(spelling, ()) for spelling in sorted(spellings(name)))
        return list(dict.fromkeys(chain.from_iterable(found)))


def address(who: Student) -> str:
    """A form may put `anonymous` for the email."""
    return who.email.casefold() if "@" in who.email else ""


def emails_differ(one: Student, other: Student) -> bool:
    return bool(address(one) and address(other)) and address(one) != address(other)


def same_email(one: Student, other: Student) -> bool:
    return bool(address(one)) and address(one) == address(other)


def strangers(one: Student, other: Student) -> bool:
    """Enough to outweigh an id that is the same."""
    return emails_differ(one, other) and names_clash(one.name, other.name)


def only_id_agrees(who: Student, student: Student) -> bool:
    """There is no name to compare, and an email that is not even a private one of theirs."""
    if not emails_differ(who, student) or (who.name and student.name):
        return False
    given, known = (heading(address(one).partition("@")[0]) for one in (who, student))
    words = [known, *words_of(student.name), *map(heading, student.ids)]
    return given != known and not any(word in given for word in words if len(word) > 2)


def another_person(one: Student, other: Student) -> bool:
    """Whether an id has changed hands. An email or a name that stays shows that it has not."""
    if same_email(one, other):
        return False
    if one.name and other.name:
        return not names_agree(one.name, other.name)
    return emails_differ(one, other)


def names_differ(one: str, other: str) -> bool:
    """There are two names, and they are not the same."""
    return bool(one and other) and one != other and spellings(one).isdisjoint(spellings(other))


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
    if not names_differ(one, other):
        return []
    shorter, longer = sorted(map(words_of, (one, other)), key=len)
    return [any(_alike(word, candidate) for candidate in longer) for word in shorter]


def _alike(one: str, other: str) -> bool:
    if one == other or not (one + other).isalpha():
        return one == other
    shortened = one.startswith(other) or other.startswith(one)
    return shortened or SequenceMatcher(None, one[:40], other[:40]).ratio() >= _NEARLY
