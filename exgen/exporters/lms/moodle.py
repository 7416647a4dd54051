"""Moodle XML: a category a problem, and a cloze question a variant; essays have their own."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from html import escape
from io import BytesIO
from typing import NamedTuple, assert_never
from urllib.parse import quote

from lxml import etree

from exgen.exporters.compose import Composer
from exgen.exporters.document import Figure, Part, Solution
from exgen.exporters.lms.questions import (
    IMPRECISE,
    OWN_NUMBERS,
    TYPE_A_DECIMAL,
    Question,
    data_html,
    each_written,
    feedback_html,
    with_ruled_tables,
)
from exgen.exporters.lms.slots import Slot, quiz_slots
from exgen.exporters.lms.xml import add, clean
from exgen.exporters.markup.html import to_html
from exgen.exporters.markup.plain import to_plain
from exgen.exporters.svg import as_file
from exgen.exporters.wording import box_label, places_asked
from exgen.model.settings import Settings
from exgen.model.variant import Key, Variant

# Moodle decodes entities once more inside a blank, after it has split the blank at these.
_IN_BLANK = str.maketrans({"&": "&amp;"} | {mark: f"&#{ord(mark)};" for mark in "{}~#\\"})
_LOOKS_LIKE_BLANK = re.compile(r"\{(?=\d*:|#)")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")  # some sites' databases refuse these
_HEAVIEST = 99_000  # a question's mark is the sum of its weights, stored in five whole digits
# Moodle makes a box as wide as its longest answer, which would give away a 0 or a sign.
_BOX_WIDTH = "%0%-98765432109"
_TEXT_WIDTH = "%0%" + "_" * 40
_FIGURES_WIDTH = "876543210987"  # more room, where the size of the answer sets its length
_SOLUTION = feedback_html(to_html)


class Html(NamedTuple):
    html: str
    attached: Mapping[str, bytes]


class Essay(NamedTuple):
    points: str
    options: Mapping[str, str]
    rubric: Html


class BankQuestion(NamedTuple):
    """What moodle.xml and the ready quiz both hold. Unless it is an essay, its text has blanks."""

    name: str
    code: str
    text: Html
    solution: Html
    essay: Essay | None


def content(composer: Composer) -> bytes:
    settings, asked, buffer = composer.manifest.settings, quiz_slots(composer), BytesIO()

    def write(at: int, variant: Variant) -> bytes:
        return _line(_element(bank_question(asked[at], variant, settings)))

    buffer.write(b"<?xml version='1.0' encoding='UTF-8'?>\n<quiz>")
    for slot, lines in zip(asked, each_written(write, [s.pool for s in asked]), strict=True):
        buffer.write(_line(_category(settings.title, slot)))
        buffer.writelines(lines)
    buffer.write(b"</quiz>")
    return buffer.getvalue()


def _line(element: etree._Element) -> bytes:
    return b"\n" + etree.tostring(element, encoding="UTF-8", xml_declaration=False)


def category_name(slot: Slot) -> str:
    return plain_name(slot.title)


def _category(assignment: str, slot: Slot) -> etree._Element:
    element = etree.Element("question", type="category")
    levels = map(_category_level, (assignment, category_name(slot)))
    # With no context such as $course$ in front, it goes into the bank that the teacher has open.
    add(add(element, "category"), "text", "/".join(["top", *levels]))
    return element


def bank_question(slot: Slot, variant: Variant, settings: Settings) -> BankQuestion:
    question = slot.pool.question(variant)
    ids = {part.id for part in slot.parts[question.variant.exercise]}
    asked = [part for part in question.problem.parts if part.id in ids]
    name = question.name if slot.label.isdigit() else f"{question.name} ({asked[0].letter})"
    data = question.problem.data
    attached = {data.name: data.content()} if data else {}
    attached |= map(as_file, question.problem.figures)
    text = _text(question, slot, asked, settings.policy.imprecise)
    figures = question.solution.figures
    solution = _SOLUTION.whole(question.solution, map(_source, figures))
    return BankQuestion(
        plain_name(name),
        question.variant.code,
        Html(stored_html(text), attached),
        Html(stored_html(solution), dict(map(as_file, figures))),
        _essay(question, slot, asked[0]) if asked[0].kind == "written" else None,
    )


def _essay(question: Question, slot: Slot, part: Part) -> Essay:
    options = {
        # The report keeps plain text whole, but would lose an editor's pictures and formulas.
        "responseformat": "plain",
        "responserequired": "1",
        "responsefieldlines": str(max(part.lines, 5)),
        "attachments": "0",
    }
    answers = question.solution.answers[: question.problem.parts.index(part) + 1]
    rubric = stored_html(_SOLUTION.whole(Solution((), answers), ()))
    return Essay(slot.points, options, Html(rubric, {}))


def _element(question: BankQuestion) -> etree._Element:
    element = etree.Element("question", type="essay" if question.essay else "cloze")
    add(add(element, "name"), "text", question.name)
    _add_html(element, "questiontext", question.text)
    _add_html(element, "generalfeedback", question.solution)
    add(element, "idnumber", question.code)
    if essay := question.essay:
        for tag, value in {"defaultgrade": essay.points, **essay.options}.items():
            add(element, tag, value)
        _add_html(element, "graderinfo", essay.rubric)
    return element


def _address(name: str) -> str:
    return f"@@PLUGINFILE@@/{quote(name)}"


def _source(figure: Figure) -> str:
    return _address(figure.file_name)


def plain_name(name: str) -> str:
    """Moodle strips from a name whatever looks like a tag."""
    return _ASTRAL.sub("", clean(name)).replace("<", "＜").replace(">", "＞")


def _category_level(name: str) -> str:
    level = plain_name(name).replace("/", "//")
    return f" {level} " if "/" in (level[:1], level[-1:]) else level


def stored_html(html: str) -> str:
    if len(html.encode("utf-16-le")) > 2 * len(html):  # far quicker than searching
        html = _ASTRAL.sub(lambda found: f"&#{ord(found[0])};", html)
    return with_ruled_tables(html)


def _add_html(question: etree._Element, tag: str, text: Html) -> None:
    element = add(question, tag, format="html")
    add(element, "text").text = etree.CDATA(text.html)
    for name, content in text.attached.items():
        add(element, "file", b64encode(content).decode(), name=name, path="/", encoding="base64")


def _text(question: Question, slot: Slot, asked: list[Part], imprecise: Decimal) -> str:
    html = [f"<p><em>{OWN_NUMBERS}</em></p>"] * slot.has_own_numbers
    html.append(_inert(question.opening_html(_SOLUTION, _source)))
    if data := question.problem.data:
        html.append(data_html(data.name, _address(data.name)))
    if any(part.kind == "number" for part in asked):
        html.append(f"<p>{TYPE_A_DECIMAL}</p>")
    for (part, key), weight in zip(question.parts(), _weights(question), strict=True):
        if part in asked:
            prompt = _inert(question.prompt_html(part, to_html))
            prompt += "" if weight else " <em>This part is not marked.</em>"
            html.append(_asked(question, part, key, prompt, weight, imprecise))
        elif part.letter < asked[-1].letter:
            html.append(_inert(question.aside_html(part, to_html)))
    whole = len(asked) == len(question.problem.parts)
    return "".join([*html, question.code_html(() if whole else asked)])


def _asked(
    question: Question, part: Part, key: Key, prompt: str, weight: int, imprecise: Decimal
) -> str:
    match part.kind:
        case "number":
            blank = f"{{{weight}:NUMERICAL:{'~'.join(_numbers(question, part, key, imprecise))}}}"
            label = _inert(to_html(box_label(part), inline=True))
            return f"<p>{prompt}<br/>{label} {blank} ({places_asked(part)})</p>"
        case "text":
            answers = (f"={_as_pattern(text)}" for text in question.accepted(part))
            return f"<p>{prompt}<br/>{{{weight}:SHORTANSWER:{'~'.join(answers)}~{_TEXT_WIDTH}}}</p>"
        case "written":
            return f"<p>{prompt}</p>"
        case "choice":
            kind = "MULTICHOICE_V"
        case "ticks":
            kind = "MULTIRESPONSE"
        case _:
            assert_never(part.kind)
    blank = f"{{{weight}:{kind}:{'~'.join(_options(question, part, key))}}}"
    return f'<p>{prompt}</p><div style="margin-bottom:1em">{blank}</div>'


def _weights(question: Question) -> list[int]:
    weights = [question.weight(part) for part in question.problem.parts]
    total = sum(weights)
    if total <= _HEAVIEST:
        return weights
    return [-(-weight * _HEAVIEST // total) for weight in weights]


def _numbers(question: Question, part: Part, key: Key, imprecise: Decimal) -> Iterator[str]:
    """The first alternative that fits decides, and the very first is shown as the right answer."""
    yield f"={key.answer}:0"
    for window in key.windows:
        if window != (key.answer, key.answer):
            yield f"={_about(*window)}"
    for mistake in key.mistakes:
        about = _about(mistake.low, mistake.high)
        feedback = _in_pop_up(to_plain(question.feedback(mistake.id)))
        yield f"{_percent(question.credit(mistake.id))}{about}#{feedback}"
    for value in key.imprecise:
        yield f"{_percent(imprecise)}{value}:0#{IMPRECISE}"
    yield _BOX_WIDTH + _FIGURES_WIDTH * bool(part.figures)


def _options(question: Question, part: Part, key: Key) -> Iterator[str]:
    """Where false claims state no score, Moodle makes a wrong tick cancel a right one."""
    mistakes, right, cost = key.mistake_by_option, question.right(key), question.tick_cost(key)
    for option in part.options:
        text = _in_blank(f"{option.letter}. {to_html(option.text, inline=True)}")
        if option.id in right:
            yield f"={text}"
        elif mistake := mistakes.get(option.id):
            feedback = _in_blank(to_html(question.feedback(mistake), inline=True))
            yield f"{_percent(question.credit(mistake))}{text}#{feedback}"
        elif cost > 1:
            # Rounded up, so that ticking everything leaves nothing.
            yield _percent(Decimal(-cost * 10**7 // len(right)).scaleb(-7)) + text
        else:
            yield text


@lru_cache(maxsize=4096)
def _about(low: str, high: str) -> str:
    if low == high:
        return f"{low}:0"
    least, most = Decimal(low), Decimal(high)
    return f"{(least + most) / 2:f}:{(most - least) / 2:f}"


def _percent(credit: Decimal) -> str:
    return f"%{(credit * 100).normalize():f}%"


@lru_cache(maxsize=1024)
def _in_blank(html: str) -> str:
    # Moodle drops one backslash before } and #, even after decoding.
    return re.sub(r"\\(?=[}#])", r"\\\\", html).translate(_IN_BLANK)


def _as_pattern(text: str) -> str:
    """A bare * would match anything."""
    return _in_blank(clean(text).replace("*", r"\*")).replace("<", "&lt;").replace(">", "&gt;")


@lru_cache(maxsize=1024)
def _in_pop_up(plain: str) -> str:
    """A number's feedback is plain text, since Moodle typesets no maths in its pop-up."""
    return _in_blank(escape(plain, quote=False))


def _inert(html: str) -> str:
    return _LOOKS_LIKE_BLANK.sub("&#123;", html)
