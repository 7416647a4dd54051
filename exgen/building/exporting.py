"""Writing each format of a manifest, except for the files that an earlier build made already."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

from exgen.aliases import Warn
from exgen.exporters.compose import Composer
from exgen.exporters.document import File, Layout, Sheet
from exgen.exporters.formats import BANKS
from exgen.files.output import Output, digest_of
from exgen.model import printed
from exgen.model.manifest import Line, Manifest, lines_of

_SheetWriter = Callable[[Layout, Sheet], Iterable[File]]
_PRINTERS = {"typst": "pdf", "latex": "latex"}


class Exporter:
    """A writer is handed nothing but what is in its recipe, so no recipe can leave anything out.

    A sheet is read back from its line, since a forked worker that touched the class in memory
    would copy it. Each writer is imported only when it is wanted: its libraries are slow to load.
    """

    def __init__(
        self, manifest: Manifest, stored: Path, preamble: str, output: Output, warn: Warn
    ) -> None:
        """`stored` is the manifest's file."""
        self._composer = Composer(manifest.shared(), preamble)
        self._output, self._warn = output, warn
        shared, lines = lines_of(stored)
        self._shared = shared.digest + digest_of(preamble.encode())
        sheets = zip(manifest.sheets, lines, strict=True)
        self._lines = {sheet.code: line for sheet, line in sheets if sheet.current}

    def write(self, formats: Sequence[str], engine: str) -> None:
        for name in formats:
            self._format(name, engine)
        if set(formats) - set(BANKS):
            self._data()

    def _format(self, name: str, engine: str) -> None:
        if name in BANKS:
            self._bank(name)
        elif name == "html":
            from exgen.exporters.web import sheet

            self._each_sheet(name, sheet.files, solved=False)
        elif name == "latex":
            from exgen.exporters.paper import latex

            self._each_sheet(name, latex.files, solved=True)
        else:
            writer = import_module(f"exgen.exporters.paper.{_PRINTERS[engine]}")
            recipe = partial(self._recipe, engine)
            shelf = _BuildShelf(self._composer, self._lines, self._output, recipe)
            writer.write(self._composer.layout, shelf, self._warn)

    def _data(self) -> None:
        manifest = self._composer.manifest
        samples = (model for own in manifest.exercises.values() for model in own.samples.values())
        if any(model.attached for model in samples) or any(p.data for p in manifest.problems):
            self._each_sheet("data", _data_files, solved=False)

    def _recipe(self, writer: str, *lines: Line, kind: str = "") -> bytes:
        return " ".join([self._shared, writer, kind, *(line.digest for line in lines)]).encode()

    def _bank(self, name: str) -> None:
        writer = import_module(f"exgen.exporters.lms.{name.replace('-', '_')}")
        for note in writer.departures(self._composer) if hasattr(writer, "departures") else ():
            self._warn(note)
        if not self._output.keep(name, recipe := self._recipe(name)):
            self._output.add(name, [(BANKS[name], writer.content(self._composer))], recipe)

    def _each_sheet(self, name: str, write: _SheetWriter, *, solved: bool) -> None:
        work = partial(_written, write, self._composer, solved)
        self._output.make(name, work, list(self._lines.values()), partial(self._recipe, name))


class _BuildShelf:
    def __init__(
        self,
        composer: Composer,
        lines: dict[str, Line],
        output: Output,
        recipe: Callable[..., bytes],
    ) -> None:
        self._composer, self._lines, self._output, self._of_lines = composer, lines, output, recipe
        self.codes = list(lines)

    def sheet(self, code: str) -> Sheet:
        return self._composer.sheet(self._lines[code].sheet())

    def kept(self, kind: str, codes: Sequence[str]) -> list[File]:
        return self._output.keep("pdf", self._recipe(kind, codes))

    def put(self, files: Sequence[File], kind: str = "", codes: Sequence[str] = ()) -> None:
        if files[0][0].startswith(printed.FOLDER):
            self._output.add_record(*files[0])
        else:
            self._output.add("pdf", files, self._recipe(kind, codes) if codes else b"")

    def _recipe(self, kind: str, codes: Sequence[str]) -> bytes:
        return self._of_lines(*(self._lines[code] for code in codes), kind=kind)


def _written(write: _SheetWriter, composer: Composer, solved: bool, line: Line) -> Iterable[File]:
    return write(composer.layout, composer.sheet(line.sheet(), solved=solved))


def _data_files(layout: Layout, sheet: Sheet) -> Iterator[File]:
    for data in filter(None, (problem.data for problem in sheet.problems)):
        yield f"handouts/{data.name}", data.content()
