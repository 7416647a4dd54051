"""Sheets, solutions and the key as tagged PDF, on the embedded Typst engine."""

from collections.abc import Sequence

from pydantic_core import to_json
from typst import TypstError

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.exporters.document import Drawing, Layer, Layout, Part, Picture, Sheet, Text
from exgen.exporters.markup import typst
from exgen.exporters.markup.maths.typst import string
from exgen.exporters.markup.scripts import code_points, font_advice, runs
from exgen.exporters.paper.binder import TaggedBinder
from exgen.exporters.paper.corner_codes import with_codes
from exgen.exporters.paper.run import print_class
from exgen.exporters.paper.shelf import Shelf
from exgen.exporters.paper.typesetter import Typesetter
from exgen.exporters.paper.typst_engine import beyond_embedded, compile_pdf, missing
from exgen.exporters.svg import alternative_text, data_url, to_svg
from exgen.exporters.wording import box_label, places_of, title_of
from exgen.model import printed

_ANCHORS = {"start": "left", "middle": "center", "end": "right"}
_PAPERS = {"a4": "a4", "letter": "us-letter"}


def write(layout: Layout, shelf: Shelf, warn: Warn) -> None:
    """Each student's sheet and solution, `handouts/all.pdf` and `key.pdf`."""
    engine = _Scannable(layout)
    shelf.put([printed.record(print_class(engine, shelf, warn))])
    engine.advise_fonts(warn)


class Typst(Typesetter):
    batch = 2  # Typst forgets what it has not used in ten documents
    remembers = True

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.lacking: set[str] = set()
        language, _, region = layout.language.partition("-")
        paper = _PAPERS[layout.paper]
        self._settings = f'"{paper}", {string(language)}, {string(region) if region else "none"}'

    def call(self, command: str, *arguments: str) -> str:
        return f"#{command}[{']['.join(arguments)}];" if arguments else f"#{command}();"

    def around(self, command: str, *arguments: str) -> str:
        if command == "together":
            return self.call(command, "#let (statement, question) = chained;" + arguments[0])
        return self.call(command, *arguments)

    def text(self, text: Text) -> str:
        return typst.to_typst(text)

    def drawing(self, figure: Drawing) -> str:
        """The labels are set as text, which Typst does faster than it reads them from SVG."""
        picture = to_svg(figure._replace(layers=(Layer(figure.shapes, ()),))).decode()
        labels = "".join(
            f'#caption({x:.1f}pt, {y:.1f}pt, {_ANCHORS[anchor]}, "{colour}")[{self.text(text)}];'
            for text, (x, y), anchor, colour in figure.labels
        )
        return f"#drawing({string(picture)}, {string(alternative_text(figure))})[{labels}];"

    def picture(self, figure: Picture) -> str:
        svg = typst.wrapped_image(data_url(figure), figure.width, figure.height)
        return f"#drawing({svg}, {string(alternative_text(figure))})[];"

    def escape(self, text: str) -> str:
        return typst.escape(text)

    def student(self, name: str, student: str) -> str:
        if lacking := missing(name):
            self.lacking.update(lacking)
            return self.escape(student)
        return self.call("student", self.escape(name), self.escape(student))

    def typeset(self, bodies: Sequence[str], kind: str) -> list[bytes]:
        title = title_of(self.layout, kind)
        head = (
            f'#import "page.typ": *\n#show: setup.with({string(title)}, {self._settings})\n'
            f"#let workspace = room.with({self.layout.work_space:f}cm)\n"
            f"#let together = fitted.with({self.layout.work_space:f}cm)\n"
        )
        try:
            return [compile_pdf(head, self._printable(body)) for body in bodies]
        except TypstError as error:
            raise ExgenError(f"'{title}' cannot be typeset: {error.message}") from error

    def binder(self, *, two_sided: bool) -> TaggedBinder:
        return TaggedBinder(two_sided=two_sided)

    def is_repeatable(self, text: str) -> bool:
        return not beyond_embedded(text)

    def advise_fonts(self, warn: Warn) -> None:
        for font in sorted({script.fonts[0] for c in self.lacking for script, _ in runs(c)}):
            warn(font_advice(font))

    def _printable(self, body: str) -> str:
        for character in missing(body):
            self.lacking.add(character)
            body = body.replace(character, code_points(character))
        return body


class _Scannable(Typst):
    """Its handouts have corner codes, and may have an answer page and a box for the id."""

    def handout(self, sheet: Sheet) -> str:
        return "#set page(header: idbox);" * (not sheet.student) + super().handout(sheet)

    def finished(self, sheet: Sheet, pdf: bytes) -> tuple[bytes, bytes]:
        coded, pages = with_codes(sheet, pdf)
        return coded, to_json(pages)

    def answer_page(self, sheet: Sheet) -> str:
        if not self.layout.answer_page:
            return ""
        parts = (part for problem in sheet.problems for part in problem.parts)
        return self.around("answerpage", "".join(map(self._compact, parts)))

    def beside_question(self, part: Part) -> str:
        if not self.layout.answer_page:
            return self.field(part)
        symbol = self.text(box_label(part)) if part.symbol else ""
        places = self.plain(f", to {places_of(part)}") if part.kind == "number" else ""
        return self.options(part, "listed") + self.call("elsewhere", symbol, part.label, places)

    def _compact(self, part: Part) -> str:
        if part.options:
            shape = "choicemark" if part.kind == "choice" else "tickmark"
            marks = (self.call("lettered", o.letter, self.call(shape)) for o in part.options)
            return self.call("halfline", part.label, " ".join(marks))
        if part.kind == "number":
            return self.call("halfline", part.label, self.call("numberframe", places_of(part)))
        return self.call("wholeline", part.label, self.field(part))
