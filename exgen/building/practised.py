"""The numbers that an assignment's practice pages have shown, in a file beside the assignment."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from exgen.errors import ExgenError
from exgen.files.whole import write_whole
from exgen.generator.dealing import Numbers, numbers
from exgen.model.manifest import refuse_newer
from exgen.model.variant import Variant


class _Record(BaseModel, defer_build=True):
    format: Literal[1]
    exercises: dict[str, list[Numbers]]


def _file_of(assignment: Path) -> Path:
    return assignment.with_suffix(".practice.json")


def read_practised(assignment: Path) -> dict[str, set[Numbers]]:
    """By exercise. A record that has lost its assignment counts too: this may be it, renamed."""
    practised: dict[str, set[Numbers]] = {}
    for file in assignment.parent.glob("*.practice.json"):
        if file == _file_of(assignment) or not file.with_suffix("").with_suffix(".toml").exists():
            for name, own in _read(file).exercises.items():
                practised.setdefault(name, set()).update(own)
    return practised


def _read(file: Path) -> _Record:
    try:
        content = file.read_bytes()
        refuse_newer(file, content[:100], 1)
        return _Record.model_validate_json(content)
    except (OSError, ValidationError):
        raise ExgenError(
            f"{file}: this record of a practice page's numbers cannot be read. Restore it; or "
            "remove it, and run `exgen practice` again."
        ) from None


def record_practised(assignment: Path, variants: Iterable[Variant]) -> None:
    """Earlier pages stay on record, since students may have kept them."""
    practised, file = read_practised(assignment), _file_of(assignment)
    for variant in variants:
        if variant.givens:
            practised.setdefault(variant.exercise, set()).add(numbers(variant.givens))
    record = _Record(format=1, exercises={name: sorted(own) for name, own in practised.items()})
    write_whole(file, record.model_dump_json().encode())
