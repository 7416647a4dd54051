"""Writing and opening the page."""

import webbrowser
from pathlib import Path

from exgen.aliases import PathName
from exgen.authoring.bank import Bank
from exgen.building.assignment import read_assignment
from exgen.errors import ExgenError
from exgen.exporters.document import Layout
from exgen.exporters.web.rendering import render
from exgen.files.output import PRIVATE
from exgen.tools.contents import ESTIMATES
from exgen.tools.previewing import catalogue, sections

_HERE = "exgen.tools.previewing"
_MARK = b'<body class="preview">'


def preview(
    target: PathName | None = None,
    *,
    out: PathName | None = None,
    open: bool = True,
    seed: str = "",
    roster: PathName | None = None,
) -> Path:
    """Write a page that shows an exercise or an assignment, open it, and return its file.

    With no target it is the catalogue, to which a folder adds its exercises. The default file is
    output/NAME-preview.html. Another `seed` shows other variants. The numbers of the assignment's
    pools and class, or of the class in `roster`, are left out where others exist.
    """
    path = None if target is None else Path(target)
    where = Path("output" if out is None else out)
    if path is None or path.is_dir():
        file = _destination(where, "catalogue-preview.html")
        topics = catalogue.topics(path, str(seed))
        layout = Layout("The exercises", "exgen")
        page = render("catalogue.html", _HERE, layout=layout, topics=topics, estimates=ESTIMATES)
    else:
        name = path.stem if path.suffix.lower() in (".py", ".toml") else path.name
        file = _destination(where, f"{name}-preview.html")
        page = _page(path, str(seed), None if roster is None else Path(roster))
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(page)
    except OSError as error:
        raise ExgenError(f"{file}: it cannot be written: {error.strerror}.") from None
    if open:
        webbrowser.open(file.resolve().as_uri())
    return file


def _page(path: Path, seed: str, roster: Path | None) -> bytes:
    if path.suffix.lower() == ".toml":
        assignment = read_assignment(path)
        layout = Layout(assignment.title, assignment.course, language=assignment.language)
        shown = list(sections.of_assignment(assignment, path, roster, seed))
    else:
        exercise = Bank().find(str(path))
        layout = Layout(exercise.definition.title, exercise.name)
        shown = [sections.of_exercise(exercise, seed)]
    try:
        return render("preview.html", _HERE, layout=layout, sections=shown)
    except ExgenError as error:
        raise ExgenError(f"{path}: {error} `exgen check` names the line.") from None


def _destination(out: Path, name: str) -> Path:
    file = out if out.suffix.lower() in (".html", ".htm") and not out.is_dir() else out / name
    for folder in file.resolve().parents:
        if (folder / PRIVATE).is_dir():
            raise ExgenError(
                f"{file}: a preview holds answers, so it does not belong in the build {folder}. "
                "Name another place with --out."
            )
    if file.is_file() and _MARK not in file.read_bytes():
        raise ExgenError(f"{file} is not a preview, and is left alone. Name another with --out.")
    return file
