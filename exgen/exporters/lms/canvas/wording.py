"""The HTML of a Canvas question and of its solution."""

import re
from collections.abc import Iterator
from typing import assert_never
from urllib.parse import quote

from exgen.errors import ExgenError
from exgen.exporters.document import Figure, Part, Text
from exgen.exporters.lms.canvas.groups import Asking, Form
from exgen.exporters.lms.questions import (
    OWN_NUMBERS,
    TYPE_A_DECIMAL,
    Question,
    data_html,
    feedback_html,
    with_ruled_tables,
)
from exgen.exporters.markup.html import to_html, with_linked_icons
from exgen.exporters.wording import places_asked

IMAGES = "images/"
LONGEST = 16_000  # Canvas discards a text of over 16,384, counted after it has rewritten the links

_EXACTLY = (
    "Answers are compared as text. Round each number to exactly the {} asked, and "
    "type it as a plain decimal, such as -0.25, with nothing else in the box."
)
_CODE_OR_MATHS = re.compile(r"<code>.*?</code>|\\\(.*?\\\)|\\\[(.*?)\\\]", re.DOTALL)


def html(text: Text, *, inline: bool = False) -> str:
    r"""Display maths goes between `$$`, since `\[` alone does not make Canvas load MathJax."""
    converted = with_linked_icons(to_html(text, inline=inline), IMAGES)
    if "\\[" in converted:
        converted = _CODE_OR_MATHS.sub(lambda m: f"$${m[1]}$$" if m[1] else m[0], converted)
    return with_ruled_tables(converted)


_HTML = feedback_html(html)
solution_html = _HTML.whole


def image_path(figure: Figure) -> str:
    return IMAGES + figure.file_name


def question_html(
    question: Question, asking: Asking, data: str, apart: bool
) -> tuple[str, list[str]]:
    """The text and the names of its blanks. `apart`: other questions ask the other parts."""
    asked = {part.id for part in asking.parts}
    parts = question.problem.parts
    last = max(position for position, part in enumerate(parts) if part.id in asked)
    boxed = asked if asking.form in (Form.BLANKS, Form.DROPDOWNS) else ()
    names = {part.id: f"answer_{part.letter}" for part in parts if part.id in boxed}
    pieces = [_inert("".join(_opening(question, asking, data, apart)))]
    for part in parts[: last + 1]:
        before, after = _part(question, part, asking.form if part.id in asked else None)
        pieces += [_inert(before), f"[{names[part.id]}]" if part.id in names else "", after]
    text = "".join([*pieces, question.code_html([p for p in parts if p.id in asked])])
    if len(text) > LONGEST:
        raise ExgenError(
            f"its text has {len(text):,} characters, and Canvas discards one of more than about "
            f"{LONGEST:,}. Shorten the exercise, or leave canvas out of --to."
        )
    return text, list(names.values())


def _opening(question: Question, asking: Asking, data: str, apart: bool) -> Iterator[str]:
    problem, typed = question.problem, asking.form is Form.BLANKS
    yield from map(html, question.composer.rules(or_more=not typed))
    if apart:
        yield f"<p><em>{OWN_NUMBERS}</em></p>"
    yield _HTML.blocks(problem.statement, image_path)
    if problem.data:
        yield data_html(problem.data.name, quote(data))
    asked = {part.id for part in asking.parts}
    if entered := [part for part in problem.parts if part.id in asked and part.kind == "number"]:
        figures = any(part.figures for part in entered)
        exactly = _EXACTLY.format("places or significant figures" if figures else "decimal places")
        yield f"<p>{exactly if typed else TYPE_A_DECIMAL}</p>"


def _part(question: Question, part: Part, form: Form | None) -> tuple[str, str]:
    """What comes before and after the box."""
    prompt = question.prompt_html(part, html)
    symbol = html(Text(f"${part.symbol}$", {}), inline=True) if part.symbol else ""
    if form is None:
        return question.aside_html(part, html), ""
    if form is Form.NUMERICAL:
        return f"<p>{prompt} Enter {symbol} ({places_asked(part)}).", "</p>"
    if form is Form.DROPDOWNS:
        return f"<p>{prompt}<br/>", "</p>"
    if form is not Form.BLANKS:
        return f"<p>{prompt}", "</p>"
    match part.kind:
        case "number":
            return f"<p>{prompt}<br/>{symbol} = ", f" ({places_asked(part)})</p>"
        case "text" | "written":
            return f"<p>{prompt}<br/>", "</p>"
        case "choice":
            wanted = "the letter of your choice"
        case "ticks":
            wanted = (
                "the letters of all that you choose, in alphabetical order, with commas between "
                "(this box earns marks only if all are right)"
            )
        case _:
            assert_never(part.kind)
    options = "<br/>".join(f"{o.letter}. {html(o.text, inline=True)}" for o in part.options)
    return f'<p>{prompt}</p><p style="margin-left:2em">{options}</p><p>Type {wanted}: ', "</p>"


def _inert(text: str) -> str:
    """The first [name] becomes the box, even the author's own, so a word joiner breaks that up."""
    return text.replace("[answer_", "[\u2060answer_")
