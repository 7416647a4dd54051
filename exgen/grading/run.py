"""`grade`: from a build and files of answers to marks."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path

from exgen.aliases import PathName, Warn
from exgen.building.origin import check_current
from exgen.errors import ExgenError, unknown
from exgen.files.output import reported, writing
from exgen.garbage import seldom_collected
from exgen.grading.doubts import Why
from exgen.grading.grades import Grades, Marked
from exgen.grading.marking.attempts import Attempt, mark
from exgen.grading.matching.matcher import match
from exgen.grading.reports import pages, tables
from exgen.grading.reports.gradebook import FILE_NAME as GRADEBOOK
from exgen.grading.reports.gradebook import fill
from exgen.grading.reports.gradebook_download import read_export
from exgen.grading.review.history import SIMULATED, History
from exgen.grading.review.queue import Review
from exgen.grading.submissions.reading import read_submissions
from exgen.grading.submissions.withdrawn import OtherIssues
from exgen.model.manifest import FILE_NAME, Manifest, read_manifest

ATTEMPTS = ("best", "first", "last")
_MOST_DOUBTS = 20
_MOST_POINTS = 100_000


@seldom_collected()
def grade(
    build: PathName,
    *responses: PathName,
    out: PathName | None = None,
    attempt: Attempt | None = None,
    mark_anyway: bool = False,
    as_built: bool = False,
    gradebook: PathName | None = None,
    column: str | None = None,
    out_of: float | None = None,
    never_lower: bool | None = None,
    pdf: bool = False,
    progress: Callable[[str], None] = lambda name: None,
) -> Grades:
    """Mark the answers in some files, folders or zips against the manifest in `build`.

    `build` is a build's folder, or a manifest in it, such as that of a withdrawn issue.
    Decisions in the folder's `review.csv` are applied. `gradebook` is an LMS's export to fill in,
    under `column` and scaled to `out_of`. `never_lower` stays as it was last set, until it is
    given again. `progress` hears the name of each stage and file. An assignment that was edited
    to give other marks must be built again first, unless `as_built`.
    """
    if attempt is not None and attempt not in ATTEMPTS:
        raise ExgenError(unknown("choice of attempt", attempt, ATTEMPTS))
    if gradebook is None and (column, out_of) != (None, None):
        raise ExgenError("--column and --out-of describe a gradebook. Give --gradebook FILE too.")
    if out_of is not None and not 0.01 <= out_of <= _MOST_POINTS:
        raise ExgenError(f"--out-of is {out_of}. Give a number from 0.01 to {_MOST_POINTS:,}.")
    paths = list(map(Path, responses))
    manifest = Path(build) if Path(build).is_file() else Path(build, FILE_NAME)
    folder = _default_folder(manifest) if out is None else Path(out)
    grades = Grades(read_manifest(Path(build)), [], [], [], folder)
    if not as_built:
        check_current(manifest, grades.manifest)
    export = None if gradebook is None else read_export(Path(gradebook), grades.notes.append)

    with writing(folder, grades.notes.append) as output:
        trial = [path.name for path in paths] == [SIMULATED]
        history = History(grades, manifest, never_lower=never_lower, trial=trial)
        issues, warn = OtherIssues(manifest), grades.notes.append
        _, grades.students, grades.unmatched = _marked(
            grades.manifest, issues, paths, attempt, mark_anyway, warn, progress
        )
        review = Review(grades, history)
        review.apply()
        history.compare()
        _note_doubts(grades)
        for name, content in review.files():
            output.add_record(name, content)
        outdated = ["grades", "pages"]
        if export:
            scale = None if out_of is None else Fraction(str(out_of))
            output.add("gradebook", [(GRADEBOOK, fill(grades, export, column, scale))])
        elif output.standing(["gradebook"]):
            outdated += _outdated_gradebook(grades)
        grades.notes[:] = dict.fromkeys(grades.notes)
        output.add("grades", tables.files(grades))
        output.add("pages", reported(pages.files(grades, pdf=pdf), progress))
        # Last, so that the run after an interrupted one lists the same changes.
        output.add_record(*history.file())
        review.check_untouched()
        grades.files = output.commit(outdated)
    grades.notes[:] = dict.fromkeys(grades.notes)
    return grades


def _default_folder(manifest: Path) -> Path:
    """Each issue has its own: `manifest-1.json` is graded into `graded-1`."""
    name = manifest.stem.removeprefix("manifest").lstrip("-")
    return manifest.parent / (f"graded-{name}" if name else "graded")


def _marked(
    manifest: Manifest,
    issues: OtherIssues,
    paths: Sequence[Path],
    attempt: Attempt | None,
    mark_anyway: bool,
    warn: Warn,
    progress: Callable[[str], None],
) -> Marked:
    progress("reading the answers")
    submissions = read_submissions(paths, manifest, issues, warn)
    matching = match(manifest, issues, submissions, warn)
    return mark(manifest, issues, matching, attempt, warn, progress, mark_anyway=mark_anyway)


def _outdated_gradebook(grades: Grades) -> list[str]:
    """An earlier run's file may stay while it is incomplete, but not once it is wrong."""
    wrong = not grades.regraded or any(
        c.before is not None and (c.before, c.max_before) != (c.after, c.max_after)
        for c in grades.changes
        if not c.vanished
    )
    fate = "held earlier marks, so it is removed" if wrong else "is from an earlier run"
    grades.notes.append(f"{GRADEBOOK} {fate}. Give --gradebook FILE to write it again.")
    return ["gradebook"] if wrong else []


def _note_doubts(grades: Grades) -> None:
    doubts = []
    for row in grades.unmatched:
        who = row.who.id or row.who.email or row.who.name or "this row"
        doubts.append(f"{row.place}: {who} is not marked: {row.reason}.")
    for result in grades.students:
        if result.in_doubt:
            doubts.append(f"{result.student.id} needs review: {result.doubt}.")
    grades.notes += doubts[:_MOST_DOUBTS]
    if doubts[_MOST_DOUBTS:]:
        grades.notes.append(f"review.csv lists {len(doubts) - _MOST_DOUBTS} more like these.")
    parts = (part for result in grades.students for part in result.parts)
    missing = Counter(p.label for p in parts if p.awaits_review and Why.NO_COLUMN.of() in p.doubts)
    for part, count in missing.items():
        grades.notes.append(f"There is no answer column for {part} (students affected: {count}).")
