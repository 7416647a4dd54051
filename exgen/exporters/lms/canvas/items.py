"""One variant as a QTI 1.2 item, in the shapes that Canvas's importers look for."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import starmap
from typing import NamedTuple, assert_never

from lxml import etree

from exgen.exporters.document import Part
from exgen.exporters.lms.canvas.groups import Form, Group
from exgen.exporters.lms.canvas.spellings import exact_keys, letter_spellings, number_spellings
from exgen.exporters.lms.canvas.wording import html, image_path, question_html, solution_html
from exgen.exporters.lms.questions import Question
from exgen.exporters.lms.xml import add, clean
from exgen.exporters.markup.plain import to_plain
from exgen.model.variant import Key

_ONLY_RESPONSE = "response1"
_HTML, _PLAIN = "text/html", "text/plain"
_GAP = "%s"


class _Skeleton(NamedTuple):
    root: etree._Element
    presentation: etree._Element
    processing: etree._Element


def item(group_ident: str, question: Question, group: Group, attachments: Sequence[str]) -> bytes:
    """`attachments` are the paths of any data file, then of the figures."""
    asking = group.asked[question.variant.exercise]
    data = attachments[0] if question.problem.data else ""
    text, blanks = question_html(question, asking, data, apart=group.slot.has_own_numbers)
    ident, title = f"{group_ident}_{question.variant.code}", clean(question.name)
    solution = solution_html(question.solution, map(image_path, question.solution.figures))
    ids = {part.id for part in asking.parts}
    parts = [(part, key) for part, key in question.parts() if part.id in ids]
    if asking.form is Form.BLANKS:
        labels = starmap(_typed_labels, enumerate(_spellings(question, parts)))
        gaps = (ident, escape(title), escape(text, False), *labels, escape(solution, False))
        return (_typed_item(group.slot.points, tuple(blanks)) % gaps).encode()

    new = _skeleton(ident, title, asking.form, group.slot.points, text)
    _add_feedback(new, "general_fb", solution)
    if asking.form is Form.NUMERICAL:
        _add_ranges(new, parts[0][1])
    elif asking.form is Form.ESSAY:
        box = add(new.presentation, "response_str", ident=_ONLY_RESPONSE, rcardinality="Single")
        add(add(box, "render_fib"), "response_label", ident="answer1", rshuffle="No")
    elif asking.form is Form.DROPDOWNS:
        _add_dropdowns(new, blanks, question, parts)
    else:
        _add_choice(new, question, *parts[0], single=asking.form is Form.CHOICE)
    return etree.tostring(new.root, encoding="UTF-8", xml_declaration=False)


def _skeleton(ident: str, title: str, form: Form, points: str, text: str) -> _Skeleton:
    root = etree.Element("item", ident=ident, title=title)
    metadata = add(add(root, "itemmetadata"), "qtimetadata")
    for name, value in (("question_type", form.value), ("points_possible", points)):
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", name)
        add(field, "fieldentry", value)
    presentation, processing = add(root, "presentation"), add(root, "resprocessing")
    _add_material(presentation, text, _HTML)
    outcomes = add(processing, "outcomes")
    add(outcomes, "decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
    return _Skeleton(root, presentation, processing)


def _add_material(parent: etree._Element, text: str, kind: str) -> None:
    add(add(parent, "material"), "mattext", text, texttype=kind)


def _add_feedback(
    new: _Skeleton, ident: str, text: str, response: str = "", label: str = ""
) -> None:
    condition = add(new.processing, "respcondition", **{"continue": "Yes"})
    test = add(condition, "conditionvar")
    if label:
        add(test, "varequal", label, respident=response)
    else:
        add(test, "other")
    add(condition, "displayfeedback", feedbacktype="Response", linkrefid=ident)
    _add_material(add(add(new.root, "itemfeedback", ident=ident), "flow_mat"), text, _HTML)


def _scoring(new: _Skeleton, blanks: int = 0) -> etree._Element:
    """The empty test of a condition that scores the whole item, or one of several blanks."""
    condition = add(new.processing, "respcondition", **{"continue": "Yes" if blanks else "No"})
    test = add(condition, "conditionvar")
    action, score = ("Add", f"{100 / blanks:.2f}") if blanks else ("Set", "100")
    add(condition, "setvar", score, action=action, varname="SCORE")
    return test


def _add_ranges(new: _Skeleton, key: Key) -> None:
    """Canvas gives full marks in any range, whatever its score, so mistakes cannot be listed."""
    response = add(new.presentation, "response_str", ident=_ONLY_RESPONSE, rcardinality="Single")
    add(add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
    for low, high in key.windows:
        test = _scoring(new)
        add(test, "vargte", low, respident=_ONLY_RESPONSE)
        add(test, "varlte", high, respident=_ONLY_RESPONSE)


def _add_choice(new: _Skeleton, question: Question, part: Part, key: Key, *, single: bool) -> None:
    cardinality = "Single" if single else "Multiple"
    response = add(new.presentation, "response_lid", ident=_ONLY_RESPONSE, rcardinality=cardinality)
    texts = [f"{option.letter}. {html(option.text, inline=True)}" for option in part.options]
    labels = _add_options(add(response, "render_choice"), 0, key, texts, _HTML)
    _add_mistakes(new, question, key, _ONLY_RESPONSE, labels)
    if single:
        for option in question.right(key):
            add(_scoring(new), "varequal", labels[option], respident=_ONLY_RESPONSE)
        return
    every = add(_scoring(new), "and")
    for claim, label in labels.items():
        parent = every if claim in key.answer.split() else add(every, "not")
        add(parent, "varequal", label, respident=_ONLY_RESPONSE)


def _add_dropdowns(
    new: _Skeleton, blanks: Sequence[str], question: Question, parts: Sequence[tuple[Part, Key]]
) -> None:
    for position, (blank, (part, key)) in enumerate(zip(blanks, parts, strict=True)):
        texts = [f"{option.letter}. {to_plain(option.text)}" for option in part.options]
        response, choices = _add_blank(new, blank)
        labels = _add_options(choices, position, key, texts, _PLAIN)
        _add_mistakes(new, question, key, response, labels)
        for option in question.right(key):
            add(_scoring(new, len(blanks)), "varequal", labels[option], respident=response)


@lru_cache(maxsize=256)
def _typed_item(points: str, blanks: tuple[str, ...]) -> str:
    """A tree built once, with gaps: a tree for each variant would hold hundreds of elements."""
    new = _skeleton(_GAP, _GAP, Form.BLANKS, points, _GAP)
    _add_feedback(new, "general_fb", _GAP)
    for position, blank in enumerate(blanks):
        response, choices = _add_blank(new, blank)
        choices.text = _GAP
        # Canvas takes every label of a typed blank as right; the condition names only the first.
        add(_scoring(new, len(blanks)), "varequal", _label(position, 0), respident=response)
    return etree.tostring(new.root, encoding="unicode")


def _typed_labels(position: int, spellings: list[str]) -> str:
    return _empty_labels(position, len(spellings)) % tuple(spellings)


@lru_cache(maxsize=1024)
def _empty_labels(position: int, count: int) -> str:
    labels = etree.Element("render_choice")
    for place in range(count):
        _add_material(add(labels, "response_label", ident=_label(position, place)), _GAP, _PLAIN)
    return "".join(etree.tostring(label, encoding="unicode") for label in labels)


def _spellings(question: Question, parts: Sequence[tuple[Part, Key]]) -> Iterator[list[str]]:
    definition = question.composer.definition
    exact = exact_keys(definition, question.variant)
    for part, key in parts:
        match part.kind:
            case "number":
                yield number_spellings(key, definition.numbers[part.id], exact[part.id])
            case "choice":
                letters = (o.letter for o in part.options if o.id in question.right(key))
                yield [typed for letter in letters for typed in letter_spellings([letter])]
            case "ticks":
                right = key.answer.split()
                yield letter_spellings([o.letter for o in part.options if o.id in right])
            case "text":
                yield [escape(clean(text), False) for text in question.accepted(part)]
            case "written":
                raise AssertionError("an essay is a question of its own")
            case _:
                assert_never(part.kind)


def _add_mistakes(
    new: _Skeleton, question: Question, key: Key, response: str, labels: dict[str, str]
) -> None:
    for option, mistake in key.mistake_by_option.items():
        if option in question.right(key):
            continue
        label = labels[option]
        _add_feedback(new, f"{label}_fb", html(question.feedback(mistake)), response, label)


def _add_blank(new: _Skeleton, name: str) -> tuple[str, etree._Element]:
    ident = f"response_{name}"
    response = add(new.presentation, "response_lid", ident=ident)
    add(add(response, "material"), "mattext", name)
    return ident, add(response, "render_choice")


def _add_options(
    choices: etree._Element, position: int, key: Key, texts: Sequence[str], kind: str
) -> dict[str, str]:
    labels = {option: _label(position, place) for place, option in enumerate(key.options)}
    for label, text in zip(labels.values(), texts, strict=True):
        _add_material(add(choices, "response_label", ident=label), text, kind)
    return labels


def _label(position: int, place: int) -> str:
    """Unique in the item, and all digits: only then does Canvas attach feedback to it."""
    return f"{position + 1}{place:05}"
