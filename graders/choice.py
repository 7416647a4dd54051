"""Marking a choice or a tick list, answered by letter, id or text."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from fractions import Fraction
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from graders.marks import DEFAULT_POLICY, FULL, NO_ANSWER, NOTHING, Mark, Outcome, Policy

# Signs and decimal points tell options apart; other punctuation and spacing do not.
_MEANINGFUL = re.compile(r"[^\W_]|[<>=≤≥≠+]|-(?=\s*\.?\d)|(?<![^\W\d])\.(?=\d)")
_MOST_CHARACTERS = 20_000
# How an LMS reports an option, and a list of them.
_LETTERED = re.compile(r"([A-Z])\. (.{1,1000})", re.DOTALL)
_BETWEEN_LETTERED = re.compile(r"[;,] ?(?=[A-Z]\. )")
_ALIKE = 0.8


class Option(NamedTuple):
    id: str
    letter: str
    texts: tuple[str, ...]  # as it appears on paper and in each kind of report


class ChoiceKey(NamedTuple):
    options: tuple[Option, ...]
    answer: str
    mistakes: Mapping[str, str]  # by the option to which each leads
    twins: Sequence[str] = ()  # the answer, and any option that prints the same


class TickKey(NamedTuple):
    options: tuple[Option, ...]
    true: frozenset[str]
    mistakes: Mapping[str, str]  # by the false claim that each makes a student tick
    cost: Fraction = FULL  # how many right ticks a wrong one cancels
    none: str = ""  # the option that says that no other is true


@lru_cache(maxsize=4096)
def squashed(text: str) -> str:
    """What must agree for two texts to name the same option."""
    plain = unicodedata.normalize("NFKC", text[:_MOST_CHARACTERS]).casefold().replace("−", "-")
    return "".join(_MEANINGFUL.findall(plain))


def grade_choice(typed: str, key: ChoiceKey, policy: Policy = DEFAULT_POLICY) -> Mark:
    if NO_ANSWER.fullmatch(typed):
        return Mark(Outcome.BLANK)
    meant = _meant(typed, key.options)
    if len(meant) != 1 and not (meant and all(key.options[i].id in key.twins for i in meant)):
        return _unreadable("fits more than one option" if meant else "is not one of the options")
    option = key.options[meant[0]].id
    mark = Mark(Outcome.WRONG, value=Fraction(meant[0]), chosen=(option,))
    if option == key.answer or option in key.twins:
        return mark._replace(outcome=Outcome.CORRECT, credit=FULL)
    if mistake := key.mistakes.get(option):
        credit = policy.for_mistake(mistake)
        return mark._replace(outcome=Outcome.MISTAKE, credit=credit, mistakes=(mistake,))
    return mark


def grade_ticks(typed: str, key: TickKey) -> Mark:
    """With k true claims, a right tick earns 1/k and a wrong one loses cost/k, down to nothing."""
    if squashed(typed) == "none":
        typed = key.none
    if NO_ANSWER.fullmatch(typed):
        return Mark(Outcome.BLANK)
    ticked = _ticked(typed, key.options)
    if not ticked:
        return _unreadable("is not a list of the claims' letters")
    wrong = [claim for claim in ticked if claim not in key.true]
    credit = max(NOTHING, (len(ticked) - (1 + key.cost) * len(wrong)) / len(key.true))
    mistakes = tuple(dict.fromkeys(filter(None, map(key.mistakes.get, wrong))))
    unearned = Outcome.MISTAKE if mistakes else Outcome.WRONG
    outcome = Outcome.CORRECT if credit == FULL else Outcome.PARTIAL if credit else unearned
    return Mark(outcome, credit, chosen=ticked, mistakes=mistakes)


def as_answered(ids: str, shown: Sequence[str]) -> str:
    """Ids, with spaces between, as they must be typed: as letters, if they could pass for some.

    `shown` are the ids of all the options, in the order printed. Numbers go by letter too.
    """
    lettered = (_is_letters(squashed(name).removeprefix("option"), len(shown)) for name in shown)
    if all(name.isidentifier() for name in shown) and not any(lettered):
        return ids
    return " ".join(sorted(ascii_uppercase[shown.index(name)] for name in ids.split()))


@lru_cache(maxsize=4096)
def _is_letters(word: str, printed: int) -> bool:
    """Letters run together must be in order, so that "bad" is not read as A, B and D."""
    return bool(word) and list(word) == sorted(set(word) & set(ascii_lowercase[:printed]))


def _unreadable(reason: str) -> Mark:
    return Mark(Outcome.UNREADABLE, note=f"the answer {reason}")


def _meant(typed: str, options: Sequence[Option]) -> list[int]:
    """A printed letter comes first, since it is all that a student sees of an option's name."""
    answer = squashed(typed)
    letter = answer.removeprefix("option").upper()
    return (
        [i for i, option in enumerate(options) if option.letter == letter]
        or [i for i, option in enumerate(options) if option.id == typed.strip()]
        or [i for i, option in enumerate(options) if answer and answer in _spellings(option)]
        or _reworded(typed, tuple(options))
    )


@lru_cache(maxsize=4096)
def _reworded(typed: str, options: tuple[Option, ...]) -> list[int]:
    """`B. text` is still B once B's wording has been corrected, if no other option is closer."""
    found = _LETTERED.fullmatch(typed.strip())
    if not found:
        return []
    likeness = [
        max(
            SequenceMatcher(None, squashed(found[2]), squashed(text), False).ratio() for text in own
        )
        for own in (option.texts or ("",) for option in options)
    ]
    closest = [i for i, ratio in enumerate(likeness) if ratio == max(*likeness, _ALIKE)]
    return closest if [options[i].letter for i in closest] == [found[1]] else []


@lru_cache(maxsize=4096)
def _spellings(option: Option) -> set[str]:
    openings = (re.split(r"[,;:] ", text)[0] for text in option.texts)
    names = {squashed(name) for name in (option.id, *option.texts, *openings)}
    letter = option.letter.casefold()
    return {*names, *(letter + name for name in names)}


def _listed(typed: str, options: Sequence[Option]) -> set[str]:
    """The claims in `A. text; C. text`; none unless each is clear."""
    pieces = _BETWEEN_LETTERED.split(typed)
    if len(pieces) > len(options) or not _LETTERED.match(typed):
        return set()
    meant = [_meant(piece, options) for piece in pieces]
    return {options[i].id for (i,) in meant} if all(len(one) == 1 for one in meant) else set()


def _ticked(typed: str, options: Sequence[Option]) -> tuple[str, ...]:
    """The claims ticked, in the key's order; none if any of the answer is left unexplained."""
    by_name = {o.id.casefold(): o.id for o in options}
    by_name |= {o.letter.casefold(): o.id for o in options}
    words = [word for word in re.findall(r"\w+", typed.casefold()) if word != "and"]
    if len(words) == 1 and _is_letters(words[0], len(options)):
        words = list(words[0])
    if all(word in by_name for word in words) and not re.search(r"\w\s*[-–]\s*\w", typed):
        found, rest = {by_name[word] for word in words}, ""
    elif listed := _listed(typed, options):
        found, rest = listed, ""
    else:
        found, rest = set(), squashed(typed)
        texts = {(squashed(text), o.id, o.letter.casefold()) for o in options for text in o.texts}
        texts |= {(letter + text, claim, letter) for text, claim, letter in texts}
        while fits := [entry for entry in texts if entry[0] and rest.startswith(entry[0])]:
            text, claim, _ = max(fits, key=lambda entry: (len(entry[0]), entry))
            found.add(claim)
            rest = rest.removeprefix(text)
    return () if rest else tuple(option.id for option in options if option.id in found)
