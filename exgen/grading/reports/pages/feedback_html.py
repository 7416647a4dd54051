"""A student's feedback as a web page.

Its problems are written here and not in the template, which would copy each piece several times.
"""

from collections.abc import Iterator, Sequence

from markupsafe import escape

from exgen.exporters.document import File, Layout
from exgen.exporters.web import pieces
from exgen.exporters.web.rendering import render
from exgen.exporters.wording import paragraphs
from exgen.grading.reports.pages.feedback import Feedback, PartFeedback, ProblemFeedback

_YOURS = '<span class="faint">Your answer</span>'


def page(layout: Layout, feedback: Feedback) -> File:
    body = "".join([_comment(feedback.comment), *_problems(feedback.problems)])
    content = render("feedback.html", __package__, layout=layout, feedback=feedback, body=body)
    return f"feedback/{feedback.stem}.html", content


def _problems(marked: Sequence[ProblemFeedback]) -> Iterator[str]:
    rules = pieces.rules([each.problem for each in marked])
    for new, (problem, points, parts, notice) in zip(rules, marked, strict=True):
        yield from (new, '\n<section class="problem">\n', pieces.statement(problem, points), "\n")
        for part in parts:
            yield from _part(part)
        if problem.solution:
            yield pieces.working(problem.solution)
        else:
            yield f'<p class="notice open">{escape(notice)}</p>'
        yield "</section>\n"


def _part(marked: PartFeedback) -> list[str]:
    """Its tone, its verdict and the address of its box are exgen's own words."""
    part, typed, tone, verdict, points, diagnosis, remark, comment, answer, box = marked
    typed = typed and str(escape(typed))
    quote = typed and (_YOURS if part.lines else f'{_YOURS} <bdi class="typed">{typed}</bdi>')
    return [
        f'<div class="part" id="part-{part.label}">\n',
        pieces.question(part, points),
        "\n",
        pieces.options(part) if part.options else "",
        f'<div class="notice marked {tone}">\n'
        f'<p class="verdict"><span>{quote}</span> <b>{verdict}</b></p>\n',
        box and f'<p><img src="{box}" alt="Your answer, as it was scanned" style="zoom: 0.6"></p>',
        f'<p class="essay">{typed}</p>' if part.lines and typed else "",
        f'<div class="prose">{pieces.blocks(diagnosis)}</div>' if diagnosis else "",
        remark and f"<p>{escape(remark)}</p>",
        comment and _comment(comment),
        "</div>\n",
        pieces.answer(answer) if answer else "",
        "</div>\n",
    ]


def _comment(text: str) -> str:
    said = "".join(f'<p dir="auto">{escape(paragraph)}</p>' for paragraph in paragraphs(text))
    return (
        text and f'<div class="comment"><p class="faint">From your instructor</p>\n{said}</div>\n'
    )
