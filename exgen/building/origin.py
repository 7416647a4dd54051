"""The assignment file that a build came from, and whether the two still agree."""

import os
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path, PurePath
from typing import NamedTuple

from exgen.authoring.parts import weighted_lines
from exgen.building.assignment import Assignment, ProblemRequest, read_assignment
from exgen.building.exercise_files import edited
from exgen.building.scheme import check_policy, issued_problem
from exgen.building.seeds import fingerprint
from exgen.building.written import PREFIX
from exgen.errors import ExgenError, located
from exgen.model.definition import Definition, WrittenPart
from exgen.model.manifest import FILE_NAME, IssuedProblem, Manifest


def source_of(assignment: Path, folder: Path) -> str:
    """The way from a build's folder to its assignment, which moving both together keeps."""
    try:
        return PurePath(os.path.relpath(assignment.resolve(), folder.resolve())).as_posix()
    except ValueError:  # they are on two drives
        return ""


def other_owner(folder: Path, manifest: Manifest, path: Path) -> Path | None:
    """The build's assignment, if that is still there and is not the file at `path`."""
    owners = _assignments(folder, manifest)
    return owners[0] if owners and not any(map(path.samefile, owners)) else None


def check_owner(folder: Path, old: Manifest, path: Path, title: str, chosen: bool) -> None:
    """A build is another file's while that file is there, unless folder and title are `chosen`."""
    intended = chosen and title == old.settings.title
    if not intended and (owner := other_owner(folder, old, path)):
        raise ExgenError(
            f"{folder} holds “{old.settings.title}”, built from {_shown(owner)}. Give {path} "
            "a name of its own, or another folder with --out. If it replaces that file, remove "
            "that file first."
        )


def check_current(path: Path, manifest: Manifest) -> None:
    """Refuse the manifest at `path` if its assignment has been edited to give other marks."""
    owners = _assignments(path.parent, manifest) if path.name == FILE_NAME else []
    edits = [_edit(owner, manifest) for owner in owners]
    if edits and all(edits):
        raise ExgenError(
            f"{_shown(owners[0])} has changed since {path.parent} was built: {edits[0]} Build "
            "again, so that the change counts, or give --as-built to grade without it."
        )


def _assignments(folder: Path, manifest: Manifest) -> list[Path]:
    """The files that are likeliest to be the build's assignment. None, if it is gone."""
    folder = folder.resolve()
    recorded = folder / manifest.source
    if manifest.source and any(_likeness(recorded, manifest)):
        return [recorded]
    same_seed = {f: own.title for f in _nearby(folder) if (own := _likeness(f, manifest)).seed}
    retitled = [f for f in same_seed if f.stem == folder.name and not manifest.source]
    return [file for file, same_title in same_seed.items() if same_title] or retitled


def _nearby(folder: Path) -> Iterator[Path]:
    """Where to look for an assignment that has moved, or that format 1 does not name."""
    for parent in (folder, *folder.parents[:2]):
        yield from sorted(parent.glob("*.toml"))
    if folder.parent.name == "output":
        for pattern in ("*/*.toml", "*/*/*.toml"):
            yield from (f for f in sorted(folder.parents[1].glob(pattern)) if f.stem == folder.name)


class _Likeness(NamedTuple):
    seed: bool
    title: bool


def _likeness(file: Path, manifest: Manifest) -> _Likeness:
    """What a file shares with the build. One that does not parse may share the seed."""
    if not os.access(file, os.R_OK):
        return _Likeness(False, False)
    try:
        assignment = read_assignment(file)
    except ExgenError:
        return _Likeness(True, False)
    same_seed = fingerprint(assignment.seed) == manifest.seed_check
    return _Likeness(same_seed, assignment.title == manifest.settings.title)


def _edit(file: Path, manifest: Manifest) -> str:
    """A sentence on the first edit that may bear on marks, if there is one."""
    for name in edited(manifest.files, file.parent):
        return f"its exercise file {name} has been edited."
    try:
        return next(_edits(read_assignment(file), manifest), "")
    except ExgenError as error:
        return error.cause if error.place == str(file) else str(error)


def _edits(assignment: Assignment, manifest: Manifest) -> Iterator[str]:
    """The manifest's own definitions stand in for the exercises, whose code is never run."""
    requests, problems = assignment.problem, manifest.problems
    if len(requests) != len(problems):
        yield f"the number of problems is {len(requests)}, not {len(problems)}."
    for number, (request, built) in enumerate(zip(requests, problems, strict=True), start=1):
        if not _is_same_problem(request, built):
            yield f"problem {number} is another problem."
        with located(f"problem {number}"):
            definitions = [manifest.exercises[name] for name in built.weights]
            asked = issued_problem(built.id, request, definitions, assignment.policy)
            if not request.exercise and _has_another_rubric(request, definitions[0]):
                yield f"problem {number} has another rubric."
        if any(asked.part_points(name) != built.part_points(name) for name in built.weights):
            yield f"problem {number} has other points, weights or dropped parts."
        if _credits(asked, manifest) != _credits(built, manifest):
            yield f"problem {number} gives other credit for mistakes."
        if asked.data != built.data:  # which decides whether software's results are accepted
            yield f"problem {number} has another value of 'data'."
    for name in ("deadline", "timezone"):
        if getattr(assignment, name) != getattr(manifest.settings, name):
            yield f"it has another {name}."
    check_policy(assignment.policy, manifest.exercises.values())
    for name, value in assignment.policy:
        if name != "mistakes" and value != getattr(manifest.settings.policy, name):
            yield f"[policy] has another value of '{name}'."


def _is_same_problem(request: ProblemRequest, built: IssuedProblem) -> bool:
    same_id = request.id == built.id if request.id else "#" in built.id
    if not request.exercise:
        return same_id and all(name.startswith(PREFIX) for name in built.weights)
    # Format 1 does not say which file held an exercise, so there any file may be the one.
    known = zip(request.names, built.weights, built.named or request.names, strict=False)
    same = (name == own or (name.endswith(".py") and name == file) for name, own, file in known)
    return same_id and len(request.names) == len(built.weights) and all(same)


def _has_another_rubric(request: ProblemRequest, built: Definition) -> bool:
    """Its letters would earn other points. A line that is only reworded does not count."""
    asked = [] if request.rubric is None else weighted_lines(request.rubric)
    lines = (line for p in built.parts if isinstance(p, WrittenPart) for line in p.rubric)
    return [weight for _, weight in asked] != [line.weight for line in lines]


def _credits(problem: IssuedProblem, manifest: Manifest) -> dict[str, Fraction]:
    own = (mistake for name in problem.weights for mistake in manifest.exercises[name].feedback)
    return {mistake: Fraction(problem.mistakes.get(mistake, 0)) for mistake in own}


def _shown(file: Path) -> str:
    return source_of(file, Path()) or str(file)
