"""Each student's own files, and who is left without any."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.exporters.compose import Composer
from exgen.files.output import Written
from exgen.model.manifest import IssuedSheet, Manifest
from exgen.model.students import Student
from exgen.phrases import some


class Parcel(NamedTuple):
    student: Student
    stem: str
    files: dict[str, str]  # the name in `source` of each, by the name that the student sees
    source: Written
    share: Fraction | None = None  # of full marks

    def contents(self) -> Iterator[tuple[str, bytes]]:
        return ((shown, self.source.read(name)) for shown, name in self.files.items())


class Packing(NamedTuple):
    """What a format makes of some parcels."""

    files: list[tuple[str, bytes]]
    reached: list[Student]


@dataclass
class LeftOut:
    """Who gets nothing, by the reason."""

    lists: dict[str, list[str]] = field(default_factory=dict)

    def add(self, why: str, who: str) -> None:
        self.lists.setdefault(why, []).append(who)

    def notes(self) -> Iterator[str]:
        for why, names in self.lists.items():
            yield f"Left out, as {why} ({len(names)}): {some(names)}."


def named_sheets(folder: Path, manifest: Manifest) -> list[IssuedSheet]:
    if sheets := [s for s in manifest.sheets if s.current and s.kind == "student"]:
        return sheets
    raise ExgenError(
        f"{folder}: no sheet here is a named student's. Build with a roster, and without "
        "copies or versions."
    )


def sheet_parcels(folder: Path, manifest: Manifest) -> list[Parcel]:
    """The HTML sheet, the PDF and the data files, as far as they were built."""
    source, composer = Written(folder, "Build again."), Composer(manifest)
    has_data = any(name.startswith("handouts/") and name.endswith(".csv") for name in source.names)
    parcels = []
    for sheet in named_sheets(folder, manifest):
        problems = composer.sheet(sheet, solved=False).problems if has_data else ()
        pages = (f"{sheet.stem}.{ending}" for ending in ("html", "pdf"))
        names = [name for name in pages if f"handouts/{name}" in source.names]
        if not names:
            raise ExgenError(
                f"{folder}: {sheet.owner.id} has no sheet in handouts/. Build with --to html,pdf."
            )
        names += (problem.data.name for problem in problems if problem.data)
        parcels.append(Parcel(sheet.owner, sheet.stem, {n: f"handouts/{n}" for n in names}, source))
    return parcels
