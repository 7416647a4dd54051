"""The one environment in which every page is written. It escapes whatever is not marked safe.

A page's template extends `base.html`, and sets problems with the filters from `pieces`.
"""

from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from exgen.exporters import wording
from exgen.exporters.web import pieces
from exgen.phrases import counted

_HERE = "exgen.exporters.web"


@cache
def environment(package: str = _HERE) -> Environment:
    """Finds templates in the `templates` folder of `package`, then in the shared one."""
    pages = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(_HERE)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.filters.update(
        blocks=pieces.blocks,
        inline=pieces.inline,
        rules=pieces.rules,
        statement=pieces.statement,
        question=pieces.question,
        entry=pieces.entry,
        options=pieces.options,
        answer=pieces.answer,
        working=pieces.working,
        solved=pieces.solved,
        signed=wording.signed,
        one_line=wording.one_line,
        paragraphs=wording.paragraphs,
        title_of=wording.title_of,
        counted=counted,
    )
    return pages


def render(template: str, package: str = _HERE, /, **context: Any) -> bytes:
    return environment(package).get_template(template).render(context).encode()
