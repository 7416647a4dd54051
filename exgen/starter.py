"""`init`: a folder from which to start."""

import secrets
from importlib.resources import files
from os import PathLike
from pathlib import Path

from exgen.errors import ExgenError

_STARTERS = files("exgen") / "starters"


def init(folder: str | PathLike[str]) -> Path:
    """Write an assignment with a fresh secret seed and a placeholder roster; return the former.

    A roster that is already there is kept.
    """
    assignment, roster = Path(folder, "assignment.toml"), Path(folder, "roster.csv")
    text = (_STARTERS / assignment.name).read_text(encoding="utf-8")
    _create(assignment, text.replace("SEED", secrets.token_hex(16)))
    if not roster.exists():
        _create(roster, (_STARTERS / roster.name).read_text(encoding="utf-8"))
    return assignment


def _create(path: Path, text: str) -> None:
    if path.exists():
        raise ExgenError(f"{path} is already there, and is left alone. Choose another name.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise ExgenError(f"{path}: it cannot be written: {error.strerror}.") from None
