"""`build`: from an assignment and a roster to a folder of sheets, banks and keys."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from exgen.aliases import PathName
from exgen.building import staleness
from exgen.building.assignment import Assignment, read_assignment, read_text
from exgen.building.exercise_files import digest, own_files
from exgen.building.exporting import Exporter
from exgen.building.issuing import issue
from exgen.building.origin import check_owner, source_of
from exgen.building.planning import plan
from exgen.building.practised import read_practised
from exgen.building.seeds import check_secret, fingerprint
from exgen.errors import ExgenError, check_known, located
from exgen.exporters import key_csv
from exgen.exporters.compose import Composer
from exgen.exporters.document import File
from exgen.exporters.formats import BANKS, ENGINES, FORMATS, SHEET_FORMATS, chosen_formats
from exgen.files.output import writing
from exgen.garbage import seldom_collected
from exgen.model.manifest import FILE_NAME, Manifest, has_seed, read_back, read_manifest
from exgen.model.students import Student
from exgen.people.continuity import former_details
from exgen.workers import meanwhile

_WORTH_A_COPY = range(500_000, 20_000_000)  # bytes of manifest; beyond, it costs too much memory


@dataclass(frozen=True)
class Build:
    """What a build wrote, and what the instructor should know about it."""

    folder: Path
    manifest: Manifest
    files: list[Path]
    notes: list[str]


@seldom_collected()
def build(
    assignment: PathName,
    *,
    roster: PathName | None = None,
    to: str | Iterable[str] | None = None,
    engine: str = "typst",
    out: PathName | None = None,
    reissue: bool = False,
    same_people: bool = False,
    progress: Callable[[str], None] = lambda name: None,
) -> Build:
    """Issue a variant to each student and write the formats in `to`, by default all of them.

    Building again into the same folder keeps what was issued. `same_people` confirms that a new
    name or email under an id is not a new person. `progress` hears each file's name.
    """
    path, notes = Path(assignment), list[str]()
    folder = Path("output", path.stem) if out is None else Path(out)
    formats = chosen_formats(to)
    check_known("engine", ENGINES, engine)
    request = read_assignment(path, notes.append)
    if roster is None and request.roster:
        roster = path.parent / request.roster
    students = _students(roster, request, notes)
    preamble = read_text(path.parent / request.preamble, notes.append) if request.preamble else ""
    with located(path):
        plans = plan(request, path.parent)
    # A written question is in no file of Python.
    coded = (each for each, asked in zip(plans, request.problem, strict=True) if asked.exercise)
    exercises = (source.space.exercise for each in coded for source in each.sources.values())
    digests = {source_of(file, path.parent): digest(file) for file in own_files(exercises)}

    practised = read_practised(path)

    with writing(folder, notes.append, progress) as output:
        old = read_manifest(folder) if (folder / FILE_NAME).exists() else None
        if old and roster is None:
            students = old.students
        if old:
            check_owner(folder, old, path, request.title, chosen=out is not None)
        with located(path):
            issued = old is not None and old.seed_check == fingerprint(request.seed)
            check_secret(request.seed, path, issued, notes.append)
            source = source_of(path, folder)
            manifest, reissued = issue(
                request,
                plans,
                students,
                old,
                source=source,
                practised=practised,
                reissue=reissue,
                warn=notes.append,
            )
            manifest.files = digests
            if old and issued:
                manifest.formerly = former_details(old, manifest.students, same_people)
            if old is None or old.settings.title != manifest.settings.title:
                _check_neighbours(folder, manifest, notes, refuse=out is None)
        if not manifest.sheets:
            formats = _without_sheets(formats, path, asked=to is not None, notes=notes)
        if reissued:
            names = (f"manifest-{number}.json" for number in count(1))
            kept = next(name for name in names if not (folder / name).exists())
            output.add_record(kept, (folder / FILE_NAME).read_bytes())
            notes.append(f"The earlier manifest is kept as {kept}, to grade withdrawn sheets.")
        stored = output.add_record(FILE_NAME, manifest.to_bytes())
        others = output.standing(set(FORMATS) - set(formats))
        outdated = [*formats, *(_outdated(old, manifest, others, notes) if old else others)]
        packed = output.standing(staleness.PACKS["sheets"].values())
        if packed and old and staleness.of_sheets(old, manifest) != "current":
            notes.append("The sheets in packed/ were out of date, and are removed. Pack again.")
            outdated += packed
        outdated += ["data"] * any(name in SHEET_FORMATS for name in formats)
        with meanwhile(
            partial(_tables, manifest, stored), long=stored.stat().st_size in _WORTH_A_COPY
        ) as tables:
            Exporter(manifest, stored, preamble, output, notes.append).write(formats, engine)
            if set(formats) & set(BANKS):
                from exgen.exporters.lms import steps

                standing = others - set(outdated)
                output.add("steps", steps.files(Composer(manifest), folder, formats, standing))
            output.add("tables", tables())
        files = output.commit(outdated)

    if left := [sheet.owner.id for sheet in manifest.sheets if not sheet.current]:
        notes.append(f"No longer in the class, but their numbers are kept: {', '.join(left)}.")
    return Build(folder, manifest, files, list(dict.fromkeys(notes)))


def _tables(manifest: Manifest, stored: Path) -> list[File]:
    """Made only once the manifest is known to open, so nothing is committed without that."""
    read_back(stored)
    return list(key_csv.files(manifest))


def _students(roster: PathName | None, request: Assignment, notes: list[str]) -> list[Student]:
    if roster is None:
        return []
    from exgen.people.roster import read_roster

    return read_roster(Path(roster), notes.append, request.roster_columns)


def _without_sheets(formats: Sequence[str], path: Path, asked: bool, notes: list[str]) -> list[str]:
    cure = 'Add roster = "FILE" or copies = 30 to the assignment for sheets.'
    banks = [name for name in formats if name not in SHEET_FORMATS]
    if banks != formats and asked:
        raise ExgenError(f"{path}: there is nobody to make sheets for. {cure}")
    if banks != formats:
        notes.append(f"Only LMS banks were written. {cure}")
    return banks


def _outdated(old: Manifest, new: Manifest, others: set[str], notes: list[str]) -> Iterator[str]:
    """The groups of files that this build does not write, and that would now mislead."""
    for formats, companion, judge, lack in (
        (SHEET_FORMATS, "data", staleness.of_sheets, "are for the class as it was"),
        (BANKS, "steps", staleness.of_banks, "have the smaller pool"),
    ):
        left = [name for name in formats if name in others]
        state = judge(old, new) if left else "current"
        if state != "current":
            fate = "were out of date, and are removed" if state == "wrong" else lack
            notes.append(f"The {', '.join(left)} files {fate}. Build with --to {','.join(left)}.")
        if state == "wrong":
            yield from (*left, companion)


def _check_neighbours(folder: Path, manifest: Manifest, notes: list[str], refuse: bool) -> None:
    """A copy of an assignment that keeps its seed sets problems whose solutions may be out."""
    for path in sorted(folder.parent.glob(f"*/{FILE_NAME}")):
        with suppress(OSError):
            if not has_seed(path, manifest.seed_check) or path.parent.samefile(folder):
                continue
            other = read_manifest(path)
            if other.settings.title == manifest.settings.title:
                if refuse:
                    notes.append(
                        f"This assignment is also built in {path.parent}. If you handed that out, "
                        "its numbers and your decisions are there, and not here: go on with it, "
                        f'by building with --out "{path.parent}".'
                    )
            elif other.codes() & manifest.codes():
                complaint = (
                    f"“{other.settings.title}” in {path.parent} has the same seed, so students "
                    "would get problems that they had there. Give this assignment another seed, "
                    "or build into that folder if it is the same assignment."
                )
                if refuse:
                    raise ExgenError(complaint)
                notes.append(complaint)
