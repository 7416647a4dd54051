"""Each student's own files, and who is left without any."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

from exgen.errors import ExgenError
from exgen.exporters.compose import Composer
from exgen.exporters.lms.package import Deflated, deflated, zipped
from exgen.files.output import Written
from exgen.model.manifest import IssuedSheet, Manifest
from exgen.model.students import Student
from exgen.phrases import some
from exgen.workers import on_threads


class Parcel(NamedTuple):
    student: Student
    stem: str
    files: dict[str, str]  # the name in `source` of each, by the name that the student sees
    source: Written
    share: Fraction | None = None  # of full marks

    def content(self, file: str) -> bytes:
        return self.source.read(self.files[file])


class Packing(NamedTuple):
    """What a format makes of some parcels."""

    files: Iterable[tuple[str, bytes]]  # read as they are written, for a class may be large
    reached: list[Student]


def zip_of(members: Iterable[tuple[str, Parcel, str]]) -> bytes:
    """Each member is its name in the zip, a parcel, and one of that parcel's files."""

    def compressed(name: str, parcel: Parcel, file: str) -> tuple[str, Deflated]:
        return name, deflated(parcel.content(file))

    return zipped(on_threads(partial(compressed, *member) for member in members))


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
