"""`init` and `new`: an assignment and an exercise from which to start."""

import re
import secrets
from importlib.resources import files
from pathlib import Path

from exgen.aliases import PathName
from exgen.errors import ExgenError, unknown
from exgen.files.whole import write_whole

_STARTERS = files("exgen.tools") / "starters"
_KEEP_SECRET = (
    "# Whoever has the seed can work out every key. Keep it secret, and leave it as it is."
)
_EITHER_CASE = re.compile(r'^cases = \[("\w+")\] +# or (.*)', re.MULTILINE)


def init(folder: PathName, *, example: str | None = None) -> Path:
    """Write an assignment with a fresh secret seed and a placeholder roster; return the former.

    The assignment is named after the folder, as its build will be. A roster that is already there
    is kept. `example` names one that ships with exgen, to start from. With "term", each of the
    term's is written under its own name, and the first is returned.
    """
    name = Path(folder).resolve().name or "assignment"
    if example is None:
        texts = {name: (_STARTERS / "assignment.toml").read_text(encoding="utf-8")}
    else:
        texts = _examples(example, name)
    assignments = {Path(folder, f"{stem}.toml"): text for stem, text in texts.items()}
    for assignment in assignments:
        _check_free(assignment)
    for assignment, text in assignments.items():
        write_whole(assignment, _own_copy(text).encode())
    if not (roster := Path(folder, "roster.csv")).exists():
        write_whole(roster, (_STARTERS / roster.name).read_bytes())
    return next(iter(assignments))


def _examples(example: str, name: str) -> dict[str, str]:
    """Their texts, by the names that the copies get."""
    from exgen.building.seeds import EXAMPLES

    if example == "term":
        chosen = {stem: file for stem, file in EXAMPLES.items() if stem.startswith("week")}
    elif example in EXAMPLES:
        chosen = {name: EXAMPLES[example]}
    else:
        raise ExgenError(unknown("example", example, ["term", *EXAMPLES]))
    return {stem: file.read_text(encoding="utf-8") for stem, file in chosen.items()}


def _own_copy(text: str) -> str:
    """With secrets of its own. An exam's cases are drawn too, as a case can tell an answer."""

    def drawn(line: re.Match[str]) -> str:
        cases = [line[1], *line[2].split(", ")]
        chosen = cases.pop(secrets.randbelow(len(cases)))
        return f"cases = [{chosen}]   # or {', '.join(cases)}"

    seed = f'{_KEEP_SECRET}\nseed = "{secrets.token_hex(16)}"'
    text = re.sub(r"(?m)^seed = .*", seed, text)
    text = re.sub(r"(?m)^#   exgen build banks/.*\n", "", text)
    return _EITHER_CASE.sub(drawn, text.replace('"class.csv"', '"roster.csv"'))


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
    _check_free(file)
    write_whole(file, text.replace('"NAME"', f'"{exercise}"').encode())
    return file


def _check_free(path: Path) -> None:
    if path.exists():
        raise ExgenError(f"{path} is already there, and is left alone. Choose another name.")
