"""Pointing at the line of an exercise that an author wrote."""

import inspect
import re
import traceback
from pathlib import Path
from types import FrameType

from exgen.errors import ExgenError

BANK_PACKAGE = "exgen_bank_"  # starts the name of every module that is loaded from a bank


def authors_line() -> str:
    """The file and line from which the authoring interface was called."""
    frames = traceback.walk_stack(inspect.currentframe())
    return next(_place(*at) for at in frames if not _module(at[0]).startswith("exgen."))


def blamed(error: Exception, otherwise: str) -> ExgenError:
    """An error that passed through an author's code, at the last line of theirs that it passed."""
    frames = traceback.walk_tb(error.__traceback__)
    places = [_place(*at) for at in frames if _module(at[0]).startswith(BANK_PACKAGE)]
    if isinstance(error, SyntaxError) and error.lineno:
        return ExgenError(f"{error.filename}, line {error.lineno}: SyntaxError: {error.msg}")
    kind = "" if isinstance(error, ExgenError) else f"{type(error).__name__}: "
    return ExgenError(f"{[otherwise, *places][-1]}: {kind}{error}")


def located_cause(error: ExgenError) -> tuple[str, str]:
    """The file and line with which an error starts, and the rest of it."""
    match = re.fullmatch(r"(?s)(.*?\.\w+(?:, line \d+)?): (.*)", str(error))
    return (match[1], match[2]) if match else ("", str(error))


def file_of(place: str) -> Path:
    return Path(place.rpartition(", line ")[0])


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _place(frame: FrameType, line: int) -> str:
    return f"{frame.f_code.co_filename}, line {line}"
