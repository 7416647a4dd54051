"""`pack`: from a build, or its graded folder, to the files to upload."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from exgen.aliases import PathName, Warn
from exgen.building.staleness import PACKS
from exgen.errors import ExgenError, check_known
from exgen.files.output import Output, writing
from exgen.files.spreadsheet import csv_bytes
from exgen.garbage import seldom_collected
from exgen.grading.handback import packed_file
from exgen.model.manifest import FILE_NAME, Manifest, read_manifest
from exgen.model.students import Student
from exgen.packing import canvas, mail, moodle
from exgen.packing.feedback import Graded
from exgen.packing.parcels import LeftOut, Packing, named_sheets, sheet_parcels

_DOWNLOADS = {"moodle": "grading worksheet", "canvas": "zip of submissions"}


@dataclass(frozen=True)
class Packed:
    folder: Path
    files: list[Path]
    students: list[Student]  # who get something
    left_out: dict[str, list[str]]  # the others, by the reason
    notes: list[str]


@seldom_collected()
def pack(
    build: PathName,
    what: str,
    *,
    for_: str,
    from_: PathName | None = None,
    now: bool = False,
    graded: PathName | None = None,
    progress: Callable[[str], None] = lambda name: None,
) -> Packed:
    """Pack the "sheets" or the "feedback" of a build into its `packed` folder.

    `for_` is "moodle", "canvas", "page" or "mail", and `from_` is Moodle's grading worksheet or
    Canvas's zip of submissions. `now` packs feedback though work may still arrive. `graded` is
    the folder that `grade` wrote, if not the usual one.
    """
    _check_request(what, for_, from_, for_feedback=now or graded is not None)
    folder, notes = Path(build), list[str]()
    marks = folder / "graded" if graded is None else Path(graded)
    if not (folder / FILE_NAME).is_file():
        raise ExgenError(f"{folder}: there is no {FILE_NAME} here. Name the folder of a build.")
    if what == "feedback" and not (marks / "scores.csv").is_file():
        raise ExgenError(f"{marks}: nothing has been graded here. Run `exgen grade` first.")

    with ExitStack() as locks:
        output = locks.enter_context(writing(folder, notes.append))
        job = _Job(folder, read_manifest(folder), for_, Path(from_ or ""), LeftOut(), notes.append)
        if what == "sheets":
            files, reached = job.sheets(output, progress)
        else:
            if not marks.samefile(folder):
                locks.enter_context(writing(marks, notes.append))
            files, reached = job.feedback(marks, now, output)
        notes += job.left_out.notes()
        if not reached:
            raise ExgenError("\n".join(["There is nobody to pack for.", *notes]))
        if rows := [(who, why) for why, own in job.left_out.lists.items() for who in own]:
            listed = f"left-out-{for_}-{what}.csv", csv_bytes(("student", "reason"), rows)
            files = chain(files, [listed])
        group = PACKS[what][for_]
        output.add(group, ((f"packed/{name}", content) for name, content in files))
        written = output.commit([group])
    return Packed(folder / "packed", written, reached, job.left_out.lists, notes)


def _check_request(what: str, target: str, download: PathName | None, for_feedback: bool) -> None:
    check_known("thing to pack", PACKS, what)
    if target not in PACKS[what]:
        raise ExgenError(f"{what} can be packed for {', '.join(PACKS[what])}, not '{target}'.")
    if download is None and target in _DOWNLOADS:
        raise ExgenError(f"Give the Assignment's {_DOWNLOADS[target]} with --from.")
    if download is not None and target not in _DOWNLOADS:
        raise ExgenError(f"--for {target} needs no download. Leave --from out.")
    if for_feedback and what != "feedback":
        raise ExgenError("--now and --graded are for feedback.")


@dataclass(frozen=True)
class _Job:
    folder: Path
    manifest: Manifest
    target: str
    download: Path
    left_out: LeftOut
    warn: Warn

    def sheets(self, output: Output, progress: Callable[[str], None]) -> Packing:
        if self.target == "page":
            from exgen.packing.class_page import Keys, page

            sheets = named_sheets(self.folder, self.manifest)
            keys = Keys(self.folder)
            packing = page(self.manifest, sheets, keys, self.left_out, progress)
            output.add("page keys", [keys.file()])
            return packing
        parcels = sheet_parcels(self.folder, self.manifest)
        students = [parcel.student for parcel in parcels]
        if self.target == "mail":
            return mail.table("sheets", parcels, students, self._packed, self.left_out)
        return moodle.MoodleAssignment(self.download, students, self.left_out, self.warn).sheets(
            parcels
        )

    def feedback(self, marks: Path, now: bool, output: Output) -> Packing:
        graded = Graded(self.folder, self.manifest, marks)
        parcels = graded.parcels(now, self.left_out)
        students = [each.student for each in graded.students]
        if self.target == "mail":
            packing = mail.table("feedback", parcels, students, self._packed, self.left_out)
        elif self.target == "canvas":
            packing = canvas.feedback(
                parcels, graded.students, self.download, self.left_out, self.warn
            )
        else:
            assignment = moodle.MoodleAssignment(self.download, students, self.left_out, self.warn)
            handed_out = bool(output.standing([PACKS["sheets"]["moodle"]]))
            packing = assignment.feedback(parcels, handed_out)
        reached = {student.id for student in packing.reached}
        # First, so that no feedback is ever there without its record.
        output.add_record(*packed_file(self.folder, self.manifest, graded.students, reached))
        return packing

    @property
    def _packed(self) -> Path:
        return self.folder.resolve() / "packed"
