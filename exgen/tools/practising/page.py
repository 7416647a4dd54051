"""Writing and opening the page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from exgen.aliases import PathName, Warn
from exgen.building.assignment import MOST_PROBLEMS, Assignment, ProblemRequest, read_assignment
from exgen.building.foresight import issued_numbers
from exgen.building.planning import plan
from exgen.building.practised import record_practised
from exgen.errors import ExgenError, located
from exgen.exporters.document import Layout
from exgen.exporters.web.rendering import render
from exgen.garbage import seldom_collected
from exgen.tools.page_file import destination, stem_of, write_page
from exgen.tools.practising import dealing, marking
from exgen.tools.practising.topic import PACKAGE, Topic

MOST_VARIANTS = 500


@dataclass(frozen=True)
class Practice:
    """The page that was written, and what the instructor should know about it."""

    file: Path
    notes: list[str]


@seldom_collected()
def practice(
    *targets: PathName,
    out: PathName | None = None,
    open: bool = True,
    count: int = 50,
    roster: PathName | None = None,
    build: PathName | Iterable[PathName] = (),
    same_questions: bool = False,
) -> Practice:
    """Write one offline page on which to practise an assignment, or some exercises.

    An assignment's page has none of the numbers of its sheets and pools, for its class or that in
    `roster`, nor those built in the folders `build`. Later builds avoid the page's numbers.
    """
    paths, notes = list(map(Path, targets)), list[str]()
    folders = [build] if isinstance(build, str | PathLike) else list(build)
    is_assignment = any(path.suffix.lower() == ".toml" for path in paths)
    if not 1 <= len(paths) <= (1 if is_assignment else MOST_PROBLEMS):
        raise ExgenError(f"name one assignment, or from 1 to {MOST_PROBLEMS} exercises.")
    if not 1 <= count <= MOST_VARIANTS:
        raise ExgenError(f"the count of variants must be from 1 to {MOST_VARIANTS}.")
    if not is_assignment and (roster or folders):
        raise ExgenError("--roster and --build are for an assignment. Name its file.")
    path = paths[0]
    file = destination(out, "practice", stem_of(path) if len(paths) == 1 else "exercises")
    if is_assignment:
        assignment = read_assignment(path, notes.append)
        with located(path):
            plans = plan(assignment, path.parent)
        issued = issued_numbers(assignment, path, plans, roster, folders)
        with located(path):
            topics = [
                *dealing.topics(assignment, plans, count, issued, same_questions, notes.append)
            ]
        if not topics:
            raise ExgenError(f"{path}: nothing is left to practise. {notes[-1]}")
    else:
        assignment, topics = exercise_topics(list(map(str, targets)), count, notes.append)
    page = page_of(assignment, topics)
    if is_assignment:
        record_practised(path, (variant for topic in topics for variant in topic.variants))
    write_page(file, page, open=open)
    return Practice(file, list(dict.fromkeys(notes)))


def exercise_topics(names: Sequence[str], count: int, warn: Warn) -> tuple[Assignment, list[Topic]]:
    """Exercises outside any assignment, which have no numbers to avoid."""
    problems = [ProblemRequest(exercise=[name]) for name in dict.fromkeys(names)]
    assignment = Assignment(title="Exercises", due="", seed="practice", problem=problems)
    plans = plan(assignment, Path())
    return assignment, list(dealing.topics(assignment, plans, count, {}, True, warn))


def page_of(assignment: Assignment, topics: Sequence[Topic]) -> bytes:
    return render(
        "practice.html",
        PACKAGE,
        layout=Layout(assignment.title, assignment.course, language=assignment.language),
        contents=[topic.entry(f"{assignment.course}\n{assignment.title}") for topic in topics],
        topics=[topic.packed() for topic in topics],
        marking=marking.CONSTANTS,
        operators=marking.operators({name for topic in topics for name in topic.operators}),
    )
