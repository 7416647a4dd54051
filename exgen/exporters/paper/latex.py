"""Sheets and solutions as LaTeX sources, and as PDFs made from them by the user's TeX."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib import resources

from pylatex import Document, NoEscape, Package

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.exporters.document import Drawing, File, Layout, Picture, Sheet, Text
from exgen.exporters.markup import latex
from exgen.exporters.markup.scripts import font_advice
from exgen.exporters.paper.picture import to_picture
from exgen.exporters.paper.run import print_class
from exgen.exporters.paper.shelf import Shelf
from exgen.exporters.paper.typesetter import Binder, Typesetter
from exgen.exporters.svg import data_url
from exgen.exporters.wording import title_of
from exgen.model.icon import DATA_URL, icon_content, icon_name

_BODY = "% the body"
_INLINE = ("student", "blanks")


def files(layout: Layout, sheet: Sheet) -> Iterator[File]:
    """A student's sheet and solution, each as a source that needs only the images beside it."""
    engine = _LatexPress(layout)
    for kind, body in (("sheets", engine.handout(sheet)), ("solutions", engine.solution(sheet))):
        yield f"latex/{kind}/{sheet.stem}.tex", engine.source(body).encode()
        yield from ((f"latex/{kind}/{name}", own) for name, own in engine.images(body).items())


def write(layout: Layout, shelf: Shelf, warn: Warn) -> None:
    """The files of `pdf.write`, typeset by XeLaTeX."""
    if layout.answer_page:
        raise ExgenError(
            "--engine latex cannot print an answer page, or any sheet that can be scanned. "
            "Leave out --engine latex, or remove answer_page from the assignment."
        )
    engine = _LatexPress(layout)
    print_class(engine, shelf, warn)
    for font in sorted(engine.lacking):
        warn(font_advice(font))


class _LatexPress(Typesetter):
    batch = 100

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.lacking: set[str] = set()
        self._images: dict[str, str] = {}  # their data URLs, by file name
        self._head, _, self._tail = _document(layout).rpartition(_BODY)

    def call(self, command: str, *arguments: str) -> str:
        return rf"\exgen{command}{{{'}{'.join(arguments)}}}" + "%\n" * (command not in _INLINE)

    def around(self, command: str, *arguments: str) -> str:
        *heads, body = arguments
        opening = rf"\begin{{exgen{command}}}" + "".join(f"{{{head}}}" for head in heads)
        return f"{opening}%\n{body}\\end{{exgen{command}}}\n"

    def text(self, text: Text) -> str:
        self._keep_icons(text)
        return latex.to_latex(text)

    def drawing(self, figure: Drawing) -> str:
        for label in figure.labels:
            self._keep_icons(label.text)
        return to_picture(figure)

    def _keep_icons(self, text: Text) -> None:
        for url in DATA_URL.findall(text.source):
            self._images[icon_name(url)] = url

    def picture(self, figure: Picture) -> str:
        self._images[figure.file_name] = data_url(figure)
        size = f"width={figure.width}bp,height={figure.height}bp"
        return rf"\includegraphics[{size}]{{{figure.file_name}}}"

    def images(self, source: str) -> dict[str, bytes]:
        """The files that a composed source needs beside it."""
        kept = self._images.copy()
        return {name: icon_content(url) for name, url in kept.items() if name in source}

    def escape(self, text: str) -> str:
        return latex.escape(text)

    def student(self, name: str, student: str) -> str:
        return self.call("student", self.escape(name), self.escape(student))

    def source(self, body: str) -> str:
        return f"% !TeX program = xelatex\n{self._head}{body}{self._tail}\n"

    def typeset(self, bodies: Sequence[str], kind: str) -> list[bytes]:
        from exgen.exporters.paper import tex_engine

        title = title_of(self.layout, kind)
        source = self.source("".join(bodies))
        pdfs, lacking = tex_engine.typeset(source, title, self.layout.language, self.images(source))
        self.lacking.update(lacking)
        return pdfs

    def binder(self, *, two_sided: bool) -> Binder:
        from exgen.exporters.paper import tex_engine

        title = title_of(self.layout, "" if two_sided else "Key")
        return tex_engine.PageBinder(title, self.layout.language, two_sided=two_sided)


@lru_cache(maxsize=1)
def _document(layout: Layout) -> str:
    document = Document(
        document_options=["11pt", f"{layout.paper}paper"],
        fontenc=None,
        inputenc=None,
        textcomp=False,
        page_numbers=None,
    )
    document.packages.update([Package("amsmath"), Package("amssymb")])
    template = resources.files("exgen.exporters.paper").joinpath("page.tex").read_text("utf-8")
    room = rf"\newcommand\exgenroom{{{layout.work_space:g}cm}}"
    # The instructor's preamble comes first, so that it may load any package with its own options.
    document.preamble.extend(map(NoEscape, (layout.preamble + "\n", room, template)))
    document.append(NoEscape(_BODY))
    return str(document.dumps())
