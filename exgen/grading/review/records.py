"""What one run of `grade` leaves for the next, in versioned JSON."""

import hashlib
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from exgen.errors import ExgenError
from exgen.grading.grades import PartResult
from exgen.model.manifest import refuse_newer

FORMAT = 1
T = TypeVar("T")


def read_record(path: Path, kind: type[T], loss: str) -> T | None:
    """`loss` says what deleting a damaged file would cost."""
    if not path.exists():
        return None
    content = path.read_bytes()
    refuse_newer(path, content[:100], FORMAT)
    try:
        return TypeAdapter(kind).validate_json(content)
    except (ValueError, TypeError, ArithmeticError):
        raise ExgenError(
            f"{path}: it is damaged. Restore it from a backup, or delete it; then {loss}."
        ) from None


def record_bytes(record: object) -> bytes:
    return TypeAdapter(type(record)).dump_json(record, exclude_defaults=True) + b"\n"


def digest(*texts: str) -> str:
    """Stored decisions depend on this, so it can never change."""
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:10]


def answer_digest(part: PartResult) -> str:
    """What was asked and what was answered. This can never change either."""
    return digest(part.variant.code, " ".join(part.response.split()))
