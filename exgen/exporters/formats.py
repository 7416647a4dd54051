"""The formats that a build can write, and the writer of each."""

from collections.abc import Iterable, Iterator
from importlib import import_module

from exgen.aliases import Warn
from exgen.errors import check_known
from exgen.exporters.compose import Composer
from exgen.exporters.document import File
from exgen.model.manifest import Manifest

SHEET_FORMATS = ("pdf", "latex", "html")
BANK_FORMATS = ("moodle-quiz", "moodle", "canvas", "qti21")
FORMATS = (*SHEET_FORMATS, *BANK_FORMATS)
ENGINES = ("typst", "latex")


def chosen_formats(to: str | Iterable[str] | None) -> list[str]:
    if to is None:
        return list(FORMATS)
    names = [name.strip().lower() for name in (to.split(",") if isinstance(to, str) else to)]
    check_known("format", FORMATS, *names)
    return [name for name in FORMATS if name in names]


def export(name: str, engine: str, composer: Composer, warn: Warn) -> Iterator[File]:
    """Each writer is imported only when it is wanted: its libraries are slow to load."""
    if name in BANK_FORMATS:
        module = import_module(f"exgen.exporters.lms.{name.replace('-', '_')}")
        bank: Iterator[File] = module.files(composer, warn)
        return bank
    if name == "html":
        from exgen.exporters.web import sheet

        return sheet.files(composer.layout, composer.sheets(solved=False), warn)
    if name == "pdf" and engine == "typst":
        from exgen.exporters.paper import pdf

        return pdf.files(composer.layout, composer.sheets(solved=True), warn)
    from exgen.exporters.paper import latex

    write = latex.compiled_files if name == "pdf" else latex.files
    return write(composer.layout, composer.sheets(solved=True), warn)


def data_files(manifest: Manifest) -> Iterator[File]:
    attached = (model.attached for d in manifest.exercises.values() for model in d.samples.values())
    if any(attached) or any(problem.data for problem in manifest.problems):
        for sheet in Composer(manifest).sheets(solved=False):
            for data in filter(None, (problem.data for problem in sheet.problems)):
                yield f"handouts/{data.name}", data.content()
