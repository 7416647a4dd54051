"""What `grade` tells `pack` about a run, and what `pack` tells later runs.

`Handback` is made afresh by each run. `Packed` cannot be made again, so its schema is frozen.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path, PurePosixPath

from exgen.building.origin import source_of
from exgen.files.output import PRIVATE, digest_of
from exgen.files.sources import read_files
from exgen.grading.doubts import Why
from exgen.grading.grades import Grades, Marked, Status, StudentResult
from exgen.grading.marking.problem import doubted
from exgen.grading.reports.pages.feedback import stems
from exgen.grading.review.ownership import same_assignment, same_person
from exgen.grading.review.records import FORMAT, digest, read_record, to_bytes
from exgen.model.definition import WrittenPart
from exgen.model.manifest import Manifest
from exgen.model.students import Student

HANDBACK, _PACKED = f"{PRIVATE}/handback.json", f"{PRIVATE}/packed.json"
_NEWCOMER = ""  # in place of an id: anybody who joins the class afterwards


@dataclass(frozen=True, slots=True)
class Recipient:
    student: Student
    stem: str
    status: Status
    share: Fraction | None  # of full marks
    awaited: bool  # they have handed nothing in, and have no total
    shared: bool  # others may be set the same problems: a version, or a quiz's variants
    worded: bool  # their feedback has a rubric or a model answer, which serves the whole class
    doubted: bool  # even if the instructor has settled it
    answers: str  # a digest
    uploads: tuple[str, ...]  # the names of the files that held them
    canvas_id: str


@dataclass(frozen=True)
class Handback:
    format: int
    trial: bool
    as_built: bool
    # Digests of what the marks rest on. Responses are by their path from the graded folder.
    manifest: str
    decisions: dict[str, str]
    responses: dict[str, str]
    students: list[Recipient]


@dataclass(frozen=True, slots=True)
class _Told:
    name: str
    email: str
    answers: str  # a digest of those that they had handed in by then


@dataclass(frozen=True)
class _HandedBack:
    format: int
    assignments: dict[str, dict[str, _Told]]  # by identity, then by the student's id


def handback_file(
    grades: Grades,
    edition: str,
    responses: Sequence[Path],
    decisions: Iterable[tuple[str, bytes]],
    as_built: bool,
) -> tuple[str, bytes]:
    own = {v.code for s in grades.manifest.sheets if not s.version for v in s.variants}
    written = {
        (name, part.id)
        for name, definition in grades.manifest.exercises.items()
        for part in definition.parts
        if isinstance(part, WrittenPart)
    }
    students = [
        Recipient(
            student=result.student,
            stem=stem,
            status=result.status,
            share=None if result.points is None else result.points / result.max_points,
            awaited=result.state != "submitted" and result.points is None,
            shared=any(part.variant.code not in own for part in result.parts),
            worded=any(
                (p.variant.exercise, p.variant.keys[p.position].id) in written for p in result.parts
            ),
            doubted=bool(result.doubts),
            answers=_answers(result),
            uploads=tuple(map(base_name, result.sources)),
            canvas_id=result.canvas_id,
        )
        for result, stem in zip(grades.students, stems(grades), strict=True)
    ]
    record = Handback(
        FORMAT,
        grades.trial,
        as_built,
        edition,
        {name: digest_of(content) for name, content in decisions},
        {source_of(path, grades.folder): responses_digest(path) for path in responses},
        students,
    )
    return HANDBACK, to_bytes(record)


def changed_since(run: Handback, folder: Path, manifest: Path | None) -> Iterator[Path]:
    """Of what the marks rest on; with no `manifest`, of the decisions alone, which is quick.

    Responses may have been tidied away, but what is still there must be what was marked.
    """
    rested_on = {folder / name: known for name, known in run.decisions.items()}
    for path, known in (({manifest: run.manifest} if manifest else {}) | rested_on).items():
        if not path.is_file() or digest_of(path.read_bytes()) != known:
            yield path
    for name, known in run.responses.items() if manifest else ():
        path = (folder / name).resolve()
        if name and path.exists() and responses_digest(path) != known:
            yield path


def is_current(folder: Path, manifest: Path | None = None) -> bool:
    run = read_record(folder / HANDBACK, Handback, dict, "grade again")
    return run is not None and not any(changed_since(run, folder, manifest))


def responses_digest(path: Path) -> str:
    return digest(*(digest_of(file.data) for file in read_files([path])))


def base_name(file: str) -> str:
    return PurePosixPath(file.replace("\\", "/")).name


def packed_file(
    build: Path, manifest: Manifest, students: Sequence[Recipient], reached: Collection[str]
) -> tuple[str, bytes]:
    """A student's first feedback is the one that counts. A shared solution can reach anybody."""
    assignments = _read_packed(build)
    known = assignments.setdefault(manifest.identity, {})
    told = [each for each in students if each.student.id in reached]
    if any(each.shared or each.worded for each in told):
        told, known[_NEWCOMER] = list(students), _Told("", "", "")
    for each in told:
        if not _told(known, each.student, manifest):
            known[each.student.id] = _Told(each.student.name, each.student.email, each.answers)
    return _PACKED, to_bytes(_HandedBack(FORMAT, assignments))


def after_feedback(marked: Marked, build: Path) -> Marked:
    """Send to review whatever has arrived or changed since its student's feedback was packed."""
    packed = _read_packed(build).items()
    known = next((own for name, own in packed if same_assignment(name, marked.manifest)), {})

    def checked(result: StudentResult) -> StudentResult:
        told = _told(known, result.student, marked.manifest) or known.get(_NEWCOMER)
        new = told and result.state == "submitted" and told.answers != _answers(result)
        return doubted(result, Why.AFTER_FEEDBACK.of()) if new else result

    return marked._replace(students=list(map(checked, marked.students)))


def was_packed(build: Path) -> bool:
    return (build / _PACKED).exists()


def _told(known: dict[str, _Told], student: Student, manifest: Manifest) -> _Told | None:
    told = known.get(student.id)
    theirs = told and same_person(Student(student.id, told.name, told.email), student, manifest)
    return told if theirs else None


def _answers(result: StudentResult) -> str:
    """Stored, so this can never change."""
    return digest(*(" ".join([p.label, *p.response.split()]) for p in result.parts if p.response))


def _read_packed(build: Path) -> dict[str, dict[str, _Told]]:
    loss = "work that arrives after its feedback is not noticed"
    record = read_record(build / _PACKED, _HandedBack, dict, loss)
    return record.assignments if record else {}
