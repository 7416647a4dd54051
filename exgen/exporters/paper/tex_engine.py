"""Run the user's XeLaTeX on a batch of sheets, and cut its PDF into one for each."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.generic import NameObject, TextStringObject

from exgen.errors import ExgenError

_SECONDS_A_RUN = 300
_SOURCE = "sheets.tex"
# The fixed date makes the output reproducible; the long lines keep TeX's messages whole.
_ENVIRONMENT = {"SOURCE_DATE_EPOCH": "0", "max_print_line": "10000"}
_PROMPTS = re.compile(r"Type |See the|! Emergency| \.\.\.")


class PageBinder:
    def __init__(self, title: str, language: str, *, two_sided: bool = False) -> None:
        self._two_sided = two_sided
        self._writer = PdfWriter()
        self._writer.add_metadata({"/Title": title})
        self._writer.root_object[NameObject("/Lang")] = TextStringObject(language)

    def add(self, pdf: bytes) -> None:
        self.add_pages(PdfReader(BytesIO(pdf)).pages)

    def add_pages(self, pages: Iterable[PageObject]) -> None:
        if self._two_sided and len(self._writer.pages) % 2:
            self._writer.add_blank_page()
        for page in pages:
            self._writer.add_page(page)

    def finish(self) -> bytes:
        if self._two_sided:  # the sheets of a batch each brought the same fonts
            self._writer.compress_identical_objects()
        self._writer.write(out := BytesIO())
        return out.getvalue()


def typeset(
    source: str, title: str, language: str, images: dict[str, bytes]
) -> tuple[list[bytes], set[str]]:
    """A PDF for each sheet in the source, and the fonts that were wanted but not found."""
    with TemporaryDirectory(prefix="exgen-") as name:
        folder = Path(name)
        for file, content in {_SOURCE: source.encode(), **images}.items():
            (folder / file).write_bytes(content)
        _run(folder, "-no-pdf")  # counts each sheet's pages
        log = _run(folder)
        pages = PdfReader(BytesIO((folder / _SOURCE).with_suffix(".pdf").read_bytes())).pages
    if lost := re.search(r"^Missing character: (.*)!", log, re.MULTILINE):
        raise ExgenError(f"LaTeX would leave out a character. {lost[1]}. Write it as a command.")
    ends = [int(end) for end in re.findall(r"^exgen: pages so far: (\d+)", log, re.MULTILINE)]
    pdfs = []
    for start, end in zip([0, *ends], ends, strict=False):
        binder = PageBinder(title, language)
        binder.add_pages(pages[start:end])
        pdfs.append(binder.finish())
    return pdfs, set(re.findall(r"^exgen: missing font: (.*)", log, re.MULTILINE))


def _run(folder: Path, *options: str) -> str:
    if not (program := shutil.which("xelatex")):
        raise ExgenError(
            "--engine latex needs xelatex, which is not on the PATH. Install TeX Live, MacTeX or "
            "MiKTeX, or leave out --engine: the default engine needs no TeX."
        )
    safety = ["-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error"]
    try:
        run = subprocess.run(
            [program, *safety, *options, _SOURCE],
            cwd=folder,
            env=os.environ | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS_A_RUN,
        )
    except subprocess.TimeoutExpired:
        raise ExgenError(
            f"xelatex did not finish in {_SECONDS_A_RUN} seconds. Look for a loop in the preamble."
        ) from None
    if run.returncode:
        raise ExgenError(_failure(run.stdout))
    return run.stdout


def _failure(log: str) -> str:
    """TeX's own words, from the error to the line where it stopped."""
    # After a missing file, TeX has already read on to the next line, which is not at fault.
    error = re.search(r"^! .* not found\.|^! (?:.*\n)+?l\.\d+ .*\n.*", log, re.MULTILINE)
    lines = error[0].splitlines() if error else log.splitlines()[-8:]
    said = [line.strip() for line in lines if line.strip() and not _PROMPTS.match(line)]
    return (
        "xelatex failed:\n  " + "\n  ".join(said) + "\n"
        "Correct the preamble or the exercise, or install the package that TeX names."
    )
