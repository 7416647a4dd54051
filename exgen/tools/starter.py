"""`init` and `new`: an assignment and an exercise from which to start."""

import re
import secrets
from importlib.resources import files
from pathlib import Path

from exgen.aliases import PathName
from exgen.errors import ExgenError

_STARTERS = files("exgen.tools") / "starters"


def init(folder: PathName) -> Path:
    """Write an assignment with a fresh secret seed and a placeholder roster; return the former.

    The assignment is named after the folder, as its build will be. A roster that is already there
    is kept.
    """
    name = Path(folder).resolve().name or "assignment"
    assignment, roster = Path(folder, f"{name}.toml"), Path(folder, "roster.csv")
    text = (_STARTERS / "assignment.toml").read_text(encoding="utf-8")
    _create(assignment, text.replace("SEED", secrets.token_hex(16)))
    if not roster.exists():
        _create(roster, (_STARTERS / roster.name).read_text(encoding="utf-8"))
    return assignment


def new(name: PathName) -> Path:
    """Write a small exercise to edit, and return its file.

    The name `t_test` gives t_test.py, and `anova.one_way` gives anova/one_way.py. It may start
    with a folder.
    """
    from exgen.authoring.bank import built_in_files
    from exgen.authoring.working import NAME

    path = Path(name)
    words = path.name.removesuffix(".py").split(".")
    exercise = re.sub("[- ]", "_", ".".join(words))
    if not all(map(NAME.fullmatch, exercise.split("."))):
        raise ExgenError(
            f"'{name}' cannot name an exercise. Start with a letter, and go on with letters, "
            "digits or _, as in t_test."
        )
    if exercise in built_in_files():
        raise ExgenError(f"'{exercise}' is a built-in exercise. Choose another name.")
    file = path.parent.joinpath(*words[:-1], f"{words[-1]}.py")
    text = (_STARTERS / "exercise.py").read_text(encoding="utf-8")
    _create(file, text.replace('"NAME"', f'"{exercise}"'))
    return file


def _create(path: Path, text: str) -> None:
    if path.exists():
        raise ExgenError(f"{path} is already there, and is left alone. Choose another name.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise ExgenError(f"{path}: it cannot be written: {error.strerror}.") from None
