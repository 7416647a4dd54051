"""The page of import steps that goes with a build's LMS banks."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.exporters.compose import Composer
from exgen.exporters.document import File
from exgen.exporters.formats import BANKS
from exgen.exporters.lms.guides import (
    GuideRow,
    canvas_differences,
    canvas_rows,
    moodle_differences,
    moodle_rows,
    problem_rows,
)
from exgen.exporters.lms.moodle_quiz import closing_time
from exgen.exporters.web.rendering import render
from exgen.files import sources
from exgen.files.spreadsheet import points_text
from exgen.generator.streams import CODE_PATTERN
from exgen.model.deadlines import last_arrival
from exgen.model.manifest import Manifest

_SHOWN_CODE = re.compile(f"Variant ({CODE_PATTERN})".encode())


class _Guide(NamedTuple):
    system: str
    headings: tuple[str, str, str]
    rows: list[GuideRow]
    differences: list[str]
    steps: Sequence[str] = ()  # those that are not in its template
    behind: bool = False  # its bank holds only some of the pool

    @property
    def total(self) -> GuideRow:
        points = sum((row.points for row in self.rows), Fraction(0))
        return GuideRow("Total", sum(row.questions for row in self.rows), points)


def files(
    composer: Composer, folder: Path, written: Collection[str], kept: Collection[str]
) -> Iterator[File]:
    """For the formats `written` by this build, and those `kept` in `folder` from an earlier one."""
    guides, manifest = {}, composer.manifest
    for name, bank in BANKS.items():
        if name in written:
            guides[name] = _guide(name, composer)
        elif name in kept:
            with suppress(ExgenError):  # Nothing can be said of a damaged file.
                held = _as_held(manifest, folder / bank)
                guides[name] = _guide(name, Composer(held))._replace(behind=held != manifest)
    context = {"settings": manifest.settings, "guides": guides, "points_text": points_text}
    context["closes"] = closing_time(manifest.settings) and last_arrival(manifest.settings)
    yield "lms/import-steps.html", render("import-steps.html", "exgen.exporters.lms", **context)


def _as_held(manifest: Manifest, bank: Path) -> Manifest:
    """With only the variants that the bank holds: the pool may have grown since it was written."""
    file = sources.File(str(bank), bank.read_bytes())
    members = sources.unpacked(file).values() if file.suffix != ".xml" else [file.data]
    codes = {code.decode() for content in members for code in _SHOWN_CODE.findall(content)}
    problems = [replace(p, pool=[v for v in p.pool if v.code in codes]) for p in manifest.problems]
    return replace(manifest, problems=problems)


def _guide(name: str, composer: Composer) -> _Guide:
    if name in ("moodle-quiz", "moodle"):
        headings = ("Category", "Questions", "Maximum mark")
        return _Guide(
            "Moodle" if name == "moodle-quiz" else "Moodle, from the bank",
            headings,
            moodle_rows(composer),
            moodle_differences(composer),
        )
    if name == "canvas":
        headings = ("Group", "Questions", "Points")
        return _Guide("Canvas", headings, canvas_rows(composer), canvas_differences(composer))
    from exgen.exporters.lms import qti21

    steps, differences = qti21.steps(composer)
    headings = ("Section", "Items", "Points")
    return _Guide("QTI 2.1", headings, problem_rows(composer), differences, steps)
