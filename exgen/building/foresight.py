"""The numbers that an assignment has issued, or would issue if it were built."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from exgen.aliases import PathName
from exgen.building.assignment import Assignment
from exgen.building.issuing import issue
from exgen.building.origin import other_owner
from exgen.building.planning import Plan
from exgen.building.practised import read_practised
from exgen.building.seeds import fingerprint
from exgen.errors import located
from exgen.generator.dealing import Numbers, numbers
from exgen.model.manifest import FILE_NAME, has_seed, read_manifest
from exgen.people.roster import read_roster


def issued_numbers(
    assignment: Assignment,
    path: Path,
    plans: Sequence[Plan],
    roster: PathName | None,
    folders: Iterable[PathName] = (),
) -> Mapping[str, set[Numbers]]:
    """By exercise. `folders` are builds, beside those that are found near by."""
    if roster is None and assignment.roster:
        roster = path.parent / assignment.roster
    students = read_roster(Path(roster), _ignore, assignment.roster_columns) if roster else []
    found = (*map(Path, folders), *_builds(path, assignment.seed))
    built = list(map(read_manifest, {folder.resolve(): folder for folder in found}.values()))
    practised = read_practised(path)
    with located(path):
        coming = [
            issue(
                assignment, plans, students, old, practised=practised, reissue=True, warn=_ignore
            ).manifest
            for old in (None, *built)
        ]
    taken = defaultdict(set)
    for manifest in (*built, *coming):
        for variant in manifest.variants():
            taken[variant.exercise].add(numbers(variant.givens))
    return taken


def _builds(assignment: Path, seed: str) -> Iterator[Path]:
    """The default folder, and any with the same seed up to two deep, from here or from the file."""
    default = Path("output", assignment.stem)
    if (default / FILE_NAME).is_file() and not other_owner(
        default, read_manifest(default), assignment
    ):
        yield default
    for start in (Path(), assignment.parent):
        for file in (*start.glob(f"*/{FILE_NAME}"), *start.glob(f"*/*/{FILE_NAME}")):
            with suppress(OSError):
                if has_seed(file, fingerprint(seed)):
                    yield file.parent


def _ignore(note: str) -> None:
    """A build will say it."""
