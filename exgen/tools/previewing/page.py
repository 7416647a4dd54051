"""Writing and opening the page."""

from pathlib import Path

from exgen.aliases import PathName
from exgen.authoring.bank import Bank
from exgen.building.assignment import read_assignment
from exgen.errors import ExgenError
from exgen.exporters.document import Layout
from exgen.exporters.web.rendering import render
from exgen.tools.contents import ESTIMATES
from exgen.tools.page_file import destination, stem_of, write_page
from exgen.tools.previewing import catalogue, sections

_HERE = "exgen.tools.previewing"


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
    if path is None or path.is_dir():
        file = destination(out, "preview", "catalogue")
        topics = catalogue.topics(path, str(seed))
        layout = Layout("The exercises", "exgen")
        page = render("catalogue.html", _HERE, layout=layout, topics=topics, estimates=ESTIMATES)
    else:
        file = destination(out, "preview", stem_of(path))
        page = _page(path, str(seed), None if roster is None else Path(roster))
    write_page(file, page, open=open)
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
