"""The files of an instructor's own exercises, so that an edit is noticed without running them."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from exgen.authoring.bank import BUILT_IN
from exgen.authoring.exercise import Exercise


def own_files(exercises: Iterable[Exercise]) -> list[Path]:
    """Those that the exercises are written in, and the helpers beside them."""
    written = {Path(place.file) for exercise in exercises for place in exercise.places.values()}
    own = {f for f in written if f.is_file() and not f.resolve().is_relative_to(BUILT_IN.resolve())}
    return sorted(own.union(*(file.parent.glob("_*.py") for file in own)))


def digest(file: Path) -> str:
    """It is the same with any line ends, which a copy to another system may change."""
    return hashlib.sha256(b"\n".join(file.read_bytes().splitlines())).hexdigest()[:16]


def edited(digests: Mapping[str, str], folder: Path) -> Iterator[str]:
    """A file that is gone is no edit: the manifest serves without it."""
    for name, built in digests.items():
        if (file := folder / name).is_file() and digest(file) != built:
            yield name
