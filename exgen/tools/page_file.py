"""Where a page that stands alone is written: a preview, or one for practice."""

import webbrowser
from pathlib import Path

from exgen.aliases import PathName
from exgen.errors import ExgenError
from exgen.files.output import PRIVATE
from exgen.files.whole import write_whole

_CALLED = {"preview": "a preview", "practice": "a practice page"}


def destination(out: PathName | None, kind: str, stem: str) -> Path:
    """`out` is the file or its folder. `kind` is the class of the page's body."""
    file = Path("output" if out is None else out)
    if file.suffix.lower() not in (".html", ".htm") or file.is_dir():
        file /= f"{stem}-{kind}.html"
    for folder in file.resolve().parents:
        if (folder / PRIVATE).is_dir():
            raise ExgenError(
                f"{file}: {_CALLED[kind]} holds answers, so it does not belong in the build "
                f"{folder}. Name another place with --out."
            )
    if file.is_file() and f'<body class="{kind}">'.encode() not in file.read_bytes():
        raise ExgenError(
            f"{file} is not {_CALLED[kind]}, and is left alone. Name another with --out."
        )
    return file


def write_page(file: Path, page: bytes, *, open: bool) -> None:
    write_whole(file, page)
    if open:
        webbrowser.open(file.resolve().as_uri())


def stem_of(target: Path) -> str:
    """The name of a built-in exercise has a dot, but no suffix."""
    return target.stem if target.suffix.lower() in (".py", ".toml") else target.name
