"""The formats that a build can write."""

from collections.abc import Iterable

from exgen.errors import check_known

SHEET_FORMATS = ("pdf", "latex", "html")
BANKS = {
    "moodle-quiz": "lms/moodle-quiz.mbz",
    "moodle": "lms/moodle.xml",
    "canvas": "lms/canvas.zip",
    "qti21": "lms/qti21.zip",
}
FORMATS = (*SHEET_FORMATS, *BANKS)
ENGINES = ("typst", "latex")


def chosen_formats(to: str | Iterable[str] | None) -> list[str]:
    if to is None:
        return list(FORMATS)
    names = [name.strip().lower() for name in (to.split(",") if isinstance(to, str) else to)]
    check_known("format", FORMATS, *names)
    return [name for name in FORMATS if name in names]
