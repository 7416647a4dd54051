"""Moodle XML: a category a problem, and a cloze question a variant."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from lxml import etree

from exgen.exporters.compose import Composer
from exgen.exporters.document import File, Part, Text
from exgen.exporters.lms.questions import (
    IMPRECISE,
    TYPE_A_DECIMAL,
    Question,
    places_asked,
    pools,
)
from exgen.exporters.lms.xml import add, clean, serialized
from exgen.exporters.markup.html import to_html
from exgen.variant import Key

# Moodle decodes entities once more inside a blank, after it has split the blank at these.
_IN_BLANK = str.maketrans({"&": "&amp;"} | {mark: f"&#{ord(mark)};" for mark in "{}~#\\"})
_LOOKS_LIKE_BLANK = re.compile(r"\{(?=\d*:|#)")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")  # some sites' databases refuse these


def files(composer: Composer) -> Iterator[File]:
    settings = composer.manifest.settings
    quiz = etree.Element("quiz")
    for pool in pools(composer):
        names = (settings.title, category_name(pool.number, pool.title))
        path = "/".join(["$course$/top", *map(_category_level, names)])
        add(add(add(quiz, "question", type="category"), "category"), "text", path)
        for question in pool.questions:
            element = add(quiz, "question", type="cloze")
            add(add(element, "name"), "text", _plain_name(question.name))
            _add_html(element, "questiontext", _text(question, settings.policy.imprecise))
            _add_html(element, "generalfeedback", question.solution_html(to_html))
            add(element, "idnumber", question.variant.code)
            element.tail = "\n"
    yield "lms/moodle.xml", serialized(quiz)


def category_name(number: int, title: str) -> str:
    return f"{number}. {title}"[:250]


def _plain_name(name: str) -> str:
    """Moodle strips from a name whatever looks like a tag."""
    return _ASTRAL.sub("", clean(name)).replace("<", "＜").replace(">", "＞")


def _category_level(name: str) -> str:
    level = _plain_name(name).replace("/", "//")
    return f" {level} " if "/" in (level[:1], level[-1:]) else level


def _add_html(question: etree._Element, tag: str, html: str) -> None:
    if not html.isascii():
        html = _ASTRAL.sub(lambda found: f"&#{ord(found[0])};", html)
    add(add(question, tag, format="html"), "text").text = etree.CDATA(html)


def _text(question: Question, imprecise: Decimal) -> str:
    html = [_inert(question.opening_html(to_html))]
    if any(part.kind == "number" for part in question.problem.parts):
        html.append(f"<p>{TYPE_A_DECIMAL}</p>")
    for part, key in question.parts():
        prompt, weight = _inert(question.prompt_html(part, to_html)), question.weight(part)
        if part.kind == "number":
            symbol = _inert(to_html(Text(f"${part.symbol} =$", {}), inline=True))
            blank = f"{{{weight}:NUMERICAL:{'~'.join(_numbers(question, key, imprecise))}}}"
            html.append(f"<p>{prompt}<br/>{symbol} {blank} ({places_asked(part)})</p>")
        else:
            kind = "MULTICHOICE_V" if part.kind == "choice" else "MULTIRESPONSE"
            blank = f"{{{weight}:{kind}:{'~'.join(_options(question, part, key))}}}"
            html.append(f"<p>{prompt}</p><div>{blank}</div>")
    return "".join([*html, question.code_html()])


def _numbers(question: Question, key: Key, imprecise: Decimal) -> Iterator[str]:
    """The first alternative that fits decides, and the very first is shown as the right answer."""
    yield f"={key.answer}:0"
    for window in key.windows:
        if window != (key.answer, key.answer):
            yield f"={_about(*window)}"
    for mistake in key.mistakes:
        about = _about(mistake.low, mistake.high)
        yield f"{_percent(question.credit(mistake.id))}{about}{_feedback(question, mistake.id)}"
    for value in key.imprecise:
        yield f"{_percent(imprecise)}{value}:0#{IMPRECISE}"


def _options(question: Question, part: Part, key: Key) -> Iterator[str]:
    """Each option states its score, so that a text starting with = or % is not read as one."""
    mistakes = {mistake.answer: mistake.id for mistake in reversed(key.mistakes)}
    for option in part.options:
        text = _in_blank(f"{option.letter}. {to_html(option.text, inline=True)}")
        if option.id in key.answer.split():
            yield f"={text}"
        elif mistake := mistakes.get(option.id):
            yield f"{_percent(question.credit(mistake))}{text}{_feedback(question, mistake)}"
        else:
            yield f"%0%{text}"


def _about(low: str, high: str) -> str:
    least, most = Decimal(low), Decimal(high)
    return f"{(least + most) / 2:f}:{(most - least) / 2:f}"


def _percent(credit: Decimal) -> str:
    return f"%{(credit * 100).normalize():f}%"


def _feedback(question: Question, mistake: str) -> str:
    return f"#{_in_blank(to_html(question.feedback(mistake), inline=True))}"


@lru_cache(maxsize=1024)
def _in_blank(html: str) -> str:
    # Moodle drops one backslash before } and #, even after decoding.
    return re.sub(r"\\(?=[}#])", r"\\\\", html).translate(_IN_BLANK)


def _inert(html: str) -> str:
    return _LOOKS_LIKE_BLANK.sub("&#123;", html)
