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
from exgen.model.manifest import FILE_NAME, Manifest, has_seed, read_manifest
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
    built = list(_builds(path, assignment.seed, folders))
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


def _builds(assignment: Path, seed: str, named: Iterable[PathName]) -> Iterator[Manifest]:
    """Those named, any with the same seed up to two deep from here or the file, and the default."""
    found = {Path(folder).resolve(): Path(folder) for folder in named}
    for start in (Path(), assignment.parent):
        for file in (*start.glob(f"*/{FILE_NAME}"), *start.glob(f"*/*/{FILE_NAME}")):
            with suppress(OSError):
                if has_seed(file, fingerprint(seed)):
                    found[file.parent.resolve()] = file.parent
    yield from map(read_manifest, found.values())
    default = Path("output", assignment.stem)
    if default.resolve() not in found and (default / FILE_NAME).is_file():
        manifest = read_manifest(default)
        if not other_owner(default, manifest, assignment):
            yield manifest


def _ignore(note: str) -> None:
    """A build will say it."""
