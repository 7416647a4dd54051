"""The one environment in which every page is written. It escapes whatever is not marked safe.

A page's template extends `base.html`, and sets problems with the macros of `problem.html`.
"""

from base64 import b64encode
from functools import cache
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from exgen.exporters import wording
from exgen.exporters.document import Text
from exgen.exporters.markup.html import to_mathml_html
from exgen.exporters.markup.plain import to_plain
from exgen.exporters.svg import to_svg

_HERE = "exgen.exporters.web"


def blocks(*texts: Text) -> Markup:
    return Markup("\n".join(map(to_mathml_html, texts)))


def inline(text: Text) -> Markup:
    return Markup(to_mathml_html(text, inline=True))


def data_url(content: bytes, media_type: str) -> Markup:
    return Markup(f"data:{media_type};base64,{b64encode(content).decode()}")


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
        block=blocks,
        blocks=lambda texts: blocks(*texts),
        inline=inline,
        plain=to_plain,
        svg=to_svg,
        data_url=data_url,
        signed=lambda numbers: numbers.replace("-", "−"),
        one_line=wording.one_line,
        paragraphs=wording.paragraphs,
        title_of=wording.title_of,
        heading=wording.heading_of,
        counted=wording.counted,
        places=wording.places_of,
        box_label=wording.box_label,
        new_rules=wording.new_rules,
    )
    return pages


def render(template: str, package: str = _HERE, /, **context: Any) -> bytes:
    # A file of answers can hold half a surrogate pair, which UTF-8 cannot.
    return environment(package).get_template(template).render(context).encode(errors="replace")
