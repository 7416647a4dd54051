"""`grade`: from a build and files of answers to marks."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from exgen.aliases import PathName, Warn
from exgen.building.origin import check_current
from exgen.errors import ExgenError, unknown
from exgen.files.output import digest_of, writing
from exgen.files.tables import Table
from exgen.garbage import A_CLASS, seldom_collected
from exgen.grading.doubts import Why
from exgen.grading.grades import Grades, Marked
from exgen.grading.handback import after_feedback, handback_file, was_packed
from exgen.grading.marking.attempts import Attempt, mark
from exgen.grading.marking.mark_book import MarkBook
from exgen.grading.matching.matcher import match
from exgen.grading.reports import pages, scores
from exgen.grading.reports.gradebook import FILE_NAME as GRADEBOOK
from exgen.grading.reports.gradebook import fill
from exgen.grading.reports.gradebook_download import read_export
from exgen.grading.request import Request, request_file
from exgen.grading.review.extensions import Extensions, extend
from exgen.grading.review.history import History
from exgen.grading.review.missing import refuse_missing
from exgen.grading.review.queue import decision_files, review
from exgen.grading.review.records import FORMAT, run_file
from exgen.grading.scans.reader import ScanReader
from exgen.grading.submissions.reading import read_submissions
from exgen.grading.submissions.withdrawn import OtherIssues
from exgen.grading.trials import sift
from exgen.model.manifest import FILE_NAME, Manifest, read_manifest
from exgen.workers import meanwhile

ATTEMPTS = ("best", "first", "last")
_MOST_DOUBTS = 20
_MOST_POINTS = 100_000
# With so many parts in a class, its reports repay a fork. Beyond, that copies too much memory.
_WORTH_A_FORK = range(8000, 150_000)


@seldom_collected(A_CLASS)
def grade(
    build: PathName,
    *responses: PathName,
    out: PathName | None = None,
    attempt: Attempt | None = None,
    extensions: PathName | None = None,
    mark_anyway: bool = False,
    as_built: bool = False,
    allow_missing: bool = False,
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
    to give other marks must be built again first, unless `as_built`. Answers that were marked
    before must be given again, unless `allow_missing`. `extensions` is a table of students and
    their deadlines, which later runs keep.
    """
    if attempt is not None and attempt not in ATTEMPTS:
        raise ExgenError(unknown("choice of attempt", attempt, ATTEMPTS))
    if gradebook is None and (column, out_of) != (None, None):
        raise ExgenError("--column and --out-of describe a gradebook. Give --gradebook FILE too.")
    if out_of is not None and not 0.01 <= out_of <= _MOST_POINTS:
        raise ExgenError(f"--out-of is {out_of}. Give a number from 0.01 to {_MOST_POINTS:,}.")
    paths = list(map(Path, responses))
    book_path = None if gradebook is None else Path(gradebook)
    asked = Request(
        FORMAT, tuple(paths), attempt, mark_anyway, as_built, book_path, column, out_of, pdf
    )
    manifest = manifest_in(build)
    folder = default_folder(manifest) if out is None else Path(out)
    (built, edition), notes = read_build(Path(build)), list[str]()
    warn = notes.append
    scale = None if out_of is None else Fraction(str(out_of))

    with writing(folder, warn, progress) as output:
        table = None if extensions is None else Path(extensions)
        book = MarkBook(output, edition, progress)
        marked, extended, trial, export = marked_class(
            manifest, built, folder, book, asked, warn, progress, table
        )
        history = History(folder, built, edition, never_lower, trial)
        if not allow_missing:
            refuse_missing(marked, history, paths)
        reviewed = review(marked, folder, history, warn)
        marked, changes, run = history.compare(reviewed.marked, warn)
        notes += _doubts(marked)
        if changes and not trial and was_packed(manifest.parent):
            warn("The feedback and grades in packed/ are from before these changes. Pack again.")
        grades = Grades(*marked, notes, folder, changes, regraded=history.regraded, trial=trial)

        decisions = [*extended.files(), *decision_files(reviewed.decisions, reviewed.edits)]
        for name, content in decisions:
            output.add_record(name, content)
        outdated = ["grades", "pages"]
        if export:
            content, filled = fill(marked, export, column, scale, warn)
            output.add("gradebook", [(GRADEBOOK, content)])
            grades = replace(grades, gradebook=filled)
            if trial:
                warn(f"{GRADEBOOK} holds simulated marks. Do not import it into a real course.")
        elif output.standing(["gradebook"]):
            outdated += _outdated_gradebook(grades, warn)

        def on_the_class() -> list[tuple[str, bytes]]:
            handback = handback_file(grades, edition, paths, decisions, as_built)
            return [*scores.files(grades), pages.report_file(grades), handback]

        parts = sum(len(result.parts) for result in grades.students)
        with meanwhile(on_the_class, long=parts in _WORTH_A_FORK) as summed_up:
            pages.write_feedback(output, grades, book, pdf=pdf)
            output.add("grades", [*summed_up(), request_file(asked, folder)])
        # Last, so that the run after an interrupted one lists the same changes.
        output.add_record(*run_file(run))
        reviewed.source.check_untouched()
        files = output.commit(outdated)
    return replace(grades, files=files, notes=list(dict.fromkeys(notes)))


def marked_class(
    manifest: Path,
    built: Manifest,
    folder: Path,
    book: MarkBook,
    asked: Request,
    warn: Warn,
    progress: Callable[[str], None] = lambda name: None,
    extensions: Path | None = None,
) -> tuple[Marked, Extensions, bool, Table | None]:
    """The stages before review. With the marks: extensions, whether a trial, and the gradebook."""
    if not asked.as_built:
        check_current(manifest, built)
    export = None if asked.gradebook is None else read_export(asked.gradebook, warn)
    progress("reading the answers")
    issues, scans = OtherIssues(manifest), ScanReader(built, manifest.parent, folder, progress)
    paths = asked.responses
    submissions = read_submissions(paths, built, issues, warn, export, scans) if paths else []
    submissions, trial = sift(submissions, built, warn, asked.mark_anyway)
    matching = match(built, issues, submissions, warn)
    extended = extend(folder, built, list(matching.found), extensions, warn)
    marked = mark(
        built,
        issues,
        matching,
        asked.attempt,
        warn,
        book,
        mark_anyway=asked.mark_anyway,
        extensions=extended.deadlines,
    )
    marked = scans.with_absences_doubted(marked)
    return marked if trial else after_feedback(marked, manifest.parent), extended, trial, export


def read_build(build: Path) -> tuple[Manifest, str]:
    """The manifest, and a digest of the bytes that it was read from."""
    path = manifest_in(build)
    before = _digest(path)
    manifest = read_manifest(build)
    if _digest(path) != before:
        raise ExgenError(f"{path}: a build changed it while it was being read. Run again.")
    return manifest, before


def _digest(path: Path) -> str:
    with suppress(OSError):  # of which reading the manifest complains
        return digest_of(path.read_bytes())
    return ""


def manifest_in(build: PathName) -> Path:
    return Path(build) if Path(build).is_file() else Path(build, FILE_NAME)


def default_folder(manifest: Path) -> Path:
    """Each issue has its own: `manifest-1.json` is graded into `graded-1`."""
    name = manifest.stem.removeprefix("manifest").lstrip("-")
    return manifest.parent / (f"graded-{name}" if name else "graded")


def _outdated_gradebook(grades: Grades, warn: Warn) -> list[str]:
    """An earlier run's file may stay while it is incomplete, but not once it is wrong."""
    wrong = not grades.regraded or any(
        c.before is not None and (c.before, c.max_before) != (c.after, c.max_after)
        for c in grades.changes
        if not c.vanished
    )
    fate = "held earlier marks, so it is removed" if wrong else "is from an earlier run"
    warn(f"{GRADEBOOK} {fate}. Give --gradebook FILE to write it again.")
    return ["gradebook"] if wrong else []


def _doubts(marked: Marked) -> Iterator[str]:
    doubts = []
    for row in marked.unmatched:
        who = row.who.id or row.who.email or row.who.name or "this row"
        doubts.append(f"{row.place}: {who} is not marked: {row.reason}.")
    for result in marked.students:
        if result.in_doubt:
            doubts.append(f"{result.student.id} needs review: {result.doubt}.")
    yield from doubts[:_MOST_DOUBTS]
    if doubts[_MOST_DOUBTS:]:
        yield f"review.csv lists {len(doubts) - _MOST_DOUBTS} more like these."
    parts = (part for result in marked.students for part in result.parts)
    missing = Counter(p.label for p in parts if p.awaits_review and Why.NO_COLUMN.of() in p.doubts)
    for part, count in missing.items():
        yield f"There is no answer column for {part} (students affected: {count})."
