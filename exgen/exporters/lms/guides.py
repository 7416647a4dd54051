"""In plain words: what this build will hold in Moodle or Canvas, and how each will mark it."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from exgen.exporters.compose import Composer
from exgen.exporters.lms.canvas.groups import NUMERICAL_PLACES, Form, departures, groups
from exgen.exporters.lms.moodle import category_name
from exgen.exporters.lms.questions import pools
from exgen.exporters.lms.slots import Slot, quiz_slots
from exgen.files.spreadsheet import points_text
from exgen.model.definition import Definition, Part
from exgen.model.manifest import IssuedProblem, label
from exgen.phrases import listed

_IN_REVIEW = "or in review.csv, after exgen grade. Neither sees the other's marks."
_IN_MOODLE = f"Do so in Results > Manual grading, which shows the rubric, {_IN_REVIEW}"
_IN_CANVAS = f"Do so in SpeedGrader, with the rubric in the question's comment, {_IN_REVIEW}"


class GuideRow(NamedTuple):
    name: str
    questions: int
    points: Fraction


class MarkedPart(NamedTuple):
    label: str
    part: Part
    definition: Definition
    issued: IssuedProblem


class _Asked(NamedTuple):
    """A marked part, and how Canvas asks it."""

    label: str
    part: Part
    form: Form
    carried: bool  # the same question asks an answer that this one follows from


def problem_rows(composer: Composer) -> list[GuideRow]:
    return [
        GuideRow(f"{p.number}. {p.title}", len(p.issued.pool), Fraction(p.points))
        for p in pools(composer)
    ]


def moodle_rows(composer: Composer) -> list[GuideRow]:
    return [
        GuideRow(category_name(slot), len(slot.pool.issued.pool), Fraction(slot.points))
        for slot in quiz_slots(composer)
    ]


def canvas_rows(composer: Composer) -> list[GuideRow]:
    return [
        GuideRow(g.slot.title, len(g.slot.pool.issued.pool), Fraction(g.slot.points))
        for g in groups(composer)
    ]


def moodle_differences(composer: Composer) -> list[str]:
    carried = [
        each.label for each in marked_parts(composer) if _sources(each.definition, each.part)
    ]
    numbers = any(each.part.kind == "number" for each in marked_parts(composer))
    return _differences(
        _follow_through(composer, "Moodle", carried),
        numbers
        and "Moodle reads plain decimals only, as each question says. It takes 6/19 for 6, and on "
        "an English site it marks a decimal comma or a percentage wrong. exgen reads all of these.",
        *word_differences(composer, "Moodle", _IN_MOODLE),
        _own_numbers(quiz_slots(composer), "Moodle"),
    )


def canvas_differences(composer: Composer) -> list[str]:
    asked = list(_canvas_parts(composer))
    numbers = [each for each in asked if each.part.kind == "number"]
    typed = _listed(each.label for each in numbers if each.form is Form.BLANKS)
    numerical = _listed(each.label for each in numbers if each.form is Form.NUMERICAL)
    ticks = _listed(a.label for a in asked if a.part.kind == "ticks" and a.form is Form.BLANKS)
    lettered = _listed(a.label for a in asked if a.part.kind == "choice" and a.form is Form.BLANKS)
    imprecise = composer.manifest.settings.policy.imprecise
    credited = _listed(
        mistake.id
        for each in marked_parts(composer)
        for mistake in each.definition.mistakes
        if each.issued.mistakes.get(mistake.id)
    )
    return _differences(
        _follow_through(composer, "Canvas", [each.label for each in asked if each.carried]),
        typed
        and f"Canvas compares the answers to {typed} as text. It accepts each value of the window "
        "at the places asked, the key to three more places and its fraction, with a point or a "
        "comma and with or without spare zeros. exgen accepts any number in the window.",
        numerical
        and f"For {numerical}, Canvas takes plain decimals only, and rounds them to "
        f"{NUMERICAL_PLACES} places before marking. On an English site it reads 0,5 as 5.",
        bool(numbers and imprecise)
        and "A right answer with too few decimal places earns nothing in Canvas. exgen gives it "
        f"{points_text(Fraction(imprecise * 100))}% of the part's points.",
        lettered
        and f"For {lettered}, Canvas accepts only the option's letter, as the question says. exgen "
        "also reads its text.",
        credited and f"Canvas gives no part credit for the mistakes {credited}.",
        ticks
        and f"The tick list of {ticks} is typed as letters, and Canvas marks it all or nothing. "
        "exgen gives part credit.",
        *word_differences(composer, "Canvas", _IN_CANVAS),
        _own_numbers((group.slot for group in groups(composer)), "Canvas"),
        bool(numbers)
        and "Canvas cannot give feedback on a particular wrong number. exgen's feedback does.",
        *departures(composer),
    )


def word_differences(composer: Composer, system: str, by_hand: str) -> Iterator[str]:
    """`by_hand` says how a written answer is marked there."""
    texts, written = (
        _listed(each.label for each in marked_parts(composer) if each.part.kind == kind)
        for kind in ("text", "written")
    )
    if texts:
        yield (
            f"For {texts}, {system} takes the accepted answers in any case, with a space, a hyphen "
            "or nothing between the words. It marks a misspelling or a full stop wrong. exgen "
            "forgives spacing and Unicode forms, and sends a near miss to review."
        )
    if written:
        yield f"A person must mark {written}. {by_hand}"


def _own_numbers(asked: Iterable[Slot], system: str) -> str:
    apart = _listed(slot.label for slot in asked if slot.has_own_numbers)
    return apart and (
        f"Each of {apart} is drawn with numbers of its own, so no error is carried forward "
        f"to it from another question, by {system} or by exgen."
    )


def _differences(*found: str | bool) -> list[str]:
    return list(dict.fromkeys(text for text in found if isinstance(text, str) and text)) or [
        "None: the marks are the same."
    ]


def _follow_through(composer: Composer, system: str, labels: list[str]) -> str:
    if not (labels and composer.manifest.settings.policy.carried):
        return ""
    return (
        f"{system} carries no error forward: right work on a wrong earlier answer is marked wrong "
        f"in {_listed(labels)}. exgen credits it."
    )


def marked_parts(composer: Composer) -> Iterator[MarkedPart]:
    for pool in pools(composer):
        for each in pool.composers.values():
            for position, part in enumerate(each.definition.parts):
                if each.part_points[part.id]:
                    yield MarkedPart(
                        label(pool.number, position), part, each.definition, pool.issued
                    )


def _canvas_parts(composer: Composer) -> Iterator[_Asked]:
    for group in groups(composer):
        for name, (form, parts) in group.asked.items():
            definition = group.slot.pool.composers[name].definition
            for part in parts:
                own_label = label(group.slot.pool.number, definition.parts.index(part))
                carried = not _sources(definition, part).isdisjoint(other.id for other in parts)
                yield _Asked(own_label, part, form, carried)


def _sources(definition: Definition, part: Part) -> set[str]:
    return {source for _, _, uses in definition.carried_ways(part.id) for source in uses}


def _listed(names: Iterable[str]) -> str:
    return listed(dict.fromkeys(names))
