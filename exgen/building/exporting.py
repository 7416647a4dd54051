"""Writing each format of a manifest, except for the files that an earlier build made already."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module

from exgen.aliases import Warn
from exgen.exporters.compose import Composer, Sheets
from exgen.exporters.document import File, Layout, Sheet
from exgen.exporters.formats import BANKS
from exgen.files.output import Output, digest_of
from exgen.model import printed
from exgen.model.manifest import IssuedSheet, Manifest, sheet_line

_SheetWriter = Callable[[Layout, Sheet], Iterable[File]]


class Exporter:
    """A writer is handed nothing but what is in its recipe, so no recipe can leave anything out.

    Each is imported only when it is wanted: its libraries are slow to load.
    """

    def __init__(self, manifest: Manifest, preamble: str, output: Output, warn: Warn) -> None:
        shared = replace(manifest, source="", students=[], formerly=[], files={}, sheets=[])
        self._composer, self._output, self._warn = Composer(shared, preamble), output, warn
        self._shared = digest_of(shared.to_bytes() + preamble.encode())
        self._sheets = [sheet for sheet in manifest.sheets if sheet.current]

    def write(self, name: str, engine: str) -> None:
        if name in BANKS:
            self._bank(name)
        elif name == "html":
            from exgen.exporters.web import sheet

            self._each_sheet(name, sheet.files, solved=False)
        elif name == "latex":
            from exgen.exporters.paper import latex

            self._each_sheet(name, latex.files, solved=True)
        else:
            self._pdf(engine)

    def write_data(self) -> None:
        manifest = self._composer.manifest
        samples = (model for own in manifest.exercises.values() for model in own.samples.values())
        if any(model.attached for model in samples) or any(p.data for p in manifest.problems):
            self._each_sheet("data", _data_files, solved=False)

    def _recipe(self, name: str, sheet: IssuedSheet | None = None) -> bytes:
        return f"{name} {self._shared} {digest_of(sheet_line(sheet)) if sheet else ''}".encode()

    def _bank(self, name: str) -> None:
        writer = import_module(f"exgen.exporters.lms.{name.replace('-', '_')}")
        for note in writer.departures(self._composer) if hasattr(writer, "departures") else ():
            self._warn(note)
        if not self._output.keep(name, recipe := self._recipe(name)):
            self._output.add(name, [(BANKS[name], writer.content(self._composer))], recipe)

    def _each_sheet(self, name: str, write: _SheetWriter, *, solved: bool) -> None:
        work = partial(_written, write, self._composer, solved)
        self._output.make(name, work, self._sheets, partial(self._recipe, name))

    def _pdf(self, engine: str) -> None:
        sheets: Sequence[Sheet] = Sheets(self._composer.sheet, self._sheets)
        if engine == "typst":
            from exgen.exporters.paper.pdf import files
        else:
            from exgen.exporters.paper.latex import compiled_files as files
        for file in files(self._composer.layout, sheets, self._warn):
            if file[0].startswith(printed.FOLDER):
                self._output.add_record(*file)
            else:
                self._output.add("pdf", [file])


def _written(
    write: _SheetWriter, composer: Composer, solved: bool, sheet: IssuedSheet
) -> Iterable[File]:
    return write(composer.layout, composer.sheet(sheet, solved=solved))


def _data_files(layout: Layout, sheet: Sheet) -> Iterator[File]:
    for data in filter(None, (problem.data for problem in sheet.problems)):
        yield f"handouts/{data.name}", data.content()
