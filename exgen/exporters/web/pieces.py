"""The pieces of a problem as HTML with MathML. Each is also a filter in the templates.

They are functions because a class has tens of thousands, and a template's macro is slow to call.
"""

from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import assert_never

from markupsafe import Markup

from exgen.exporters.document import Part, Problem, ShownAnswer, Solution, Text
from exgen.exporters.solution_html import SolutionHtml
from exgen.exporters.svg import data_url
from exgen.exporters.web.flow import to_blocks, to_inline
from exgen.exporters.wording import box_label, heading_of, new_rules, places_of, signed
from exgen.phrases import counted

_SOLUTION = SolutionHtml(
    block=to_blocks,
    inline=to_inline,
    reason=to_blocks,
    figure_tags='<figure><img src="{source}" alt="{words}" width="{width}">'
    "<figcaption>{caption}</figcaption></figure>",
    answer_tags='<div class="answer"><span class="faint">Answer</span> <div class="prose">'
    "{text}{accepted}{reasons}</div></div>",
    accepted=lambda span: f' <span class="faint accepted">Accepted: {signed(span)}</span>',
    gap="\n",
)


def _points(points: str, worth: str) -> str:
    return f'<span class="points">{escape(points or counted(worth, "point"))}</span>'


def blocks(texts: Iterable[Text]) -> Markup:
    return Markup("\n".join(map(to_blocks, texts)))


def inline(text: Text) -> Markup:
    return Markup(to_inline(text))


def rules(problems: Iterable[Problem]) -> tuple[Markup, ...]:
    """For each problem, the rules that come into force there."""
    return _rules(tuple((p.number, tuple(map(to_blocks, p.rules))) for p in problems))


@lru_cache(maxsize=256)
def _rules(stated: tuple[tuple[int, tuple[str, ...]], ...]) -> tuple[Markup, ...]:
    box = '<div class="rules"><p class="faint">{}</p>{}</div>'
    return tuple(
        Markup("".join(box.format(run, "".join(texts)) for run, texts in new_rules(stated, at)))
        for at in range(len(stated))
    )


def statement(problem: Problem, points: str = "") -> Markup:
    """With the heading and the data. `points` are words in place of what the problem is worth."""
    body, download = _SOLUTION.blocks(problem.statement, data_url), ""
    if problem.data:
        name = escape(problem.data.name)
        url = f"data:text/csv;base64,{b64encode(problem.data.content()).decode()}"
        download = f'<p><a class="button" download="{name}" href="{url}">Download {name}</a></p>'
    return Markup(
        f"<header><h2>{escape(heading_of(problem))}</h2>{_points(points, problem.points)}"
        f'</header><div class="prose">{body}</div>{download}'
    )


def question(part: Part, points: str = "", element_id: str = "") -> Markup:
    """A part's first line. It belongs in a `<div class="part">`, with what follows it."""
    named = f' id="{escape(element_id)}"' if element_id else ""
    return Markup(
        f'<div class="question"{named}><span>({part.letter})</span> <div class="prose">'
        f"{to_inline(part.prompt)}</div> {_points(points, part.points)}</div>"
    )


def entry(part: Part) -> Markup:
    """Where a student answers. Its question has the id `ask-` and the part's label."""
    label = part.label
    match part.kind:
        case "number":
            return Markup(
                f'<label class="entry"><span class="symbol">{to_inline(box_label(part))}</span>\n'
                f'<input type="text" name="{label}" autocorrect="off" enterkeyhint="next" '
                f'aria-labelledby="ask-{label}" aria-describedby="places-{label} hint-{label}" '
                f'data-places="{part.places}">\n'
                f'<span class="faint" id="places-{label}">{places_of(part)}</span></label>'
                f'<p class="hint" id="hint-{label}" aria-live="polite"></p>'
            )
        case "choice":
            clear = Markup('<button class="unchoose" type="button">Clear choice</button>')
            return _boxes(part, "radiogroup", "radio") + clear
        case "ticks":
            return _boxes(part, "group", "checkbox")
        case "text":
            return Markup(
                f'<input class="phrase" type="text" name="{label}" autocorrect="off" dir="auto" '
                f'enterkeyhint="next" aria-labelledby="ask-{label}">'
            )
        case "written":
            return Markup(
                f'<textarea name="{label}" rows="{part.lines}" dir="auto" spellcheck="true" '
                f'autocapitalize="sentences" aria-labelledby="ask-{label}"></textarea>'
            )
        case _:
            assert_never(part.kind)


def _boxes(part: Part, role: str, box: str) -> Markup:
    lines = "".join(
        f'<label class="option"><input type="{box}" name="{part.label}" value="{o.letter}">'
        f'<b>{o.letter}.</b> <span class="prose">{to_inline(o.text)}</span></label>\n'
        for o in part.options
    )
    return Markup(f'<div role="{role}" aria-labelledby="ask-{part.label}">\n{lines}</div>')


def options(part: Part) -> Markup:
    line = '<div class="option"><b>{}.</b> <div class="prose">{}</div></div>'
    return Markup("".join([line.format(o.letter, to_inline(o.text)) for o in part.options]))


def answer(key: ShownAnswer) -> Markup:
    return Markup(_SOLUTION.answer(key))


def working(solution: Solution) -> Markup:
    body = _SOLUTION.working(solution, map(data_url, solution.figures))
    return Markup(body and f'<div class="working prose"><h3>Worked solution</h3>{body}</div>')


def solved(problem: Problem) -> Markup:
    """A whole problem with its answers and working."""
    assert problem.solution is not None
    parts = "".join(
        f'<div class="part">{question(part)}{options(part)}{answer(key)}</div>'
        for part, key in zip(problem.parts, problem.solution.answers, strict=True)
    )
    ending = working(problem.solution)
    return Markup(f'<section class="problem">{statement(problem)}{parts}{ending}</section>')
