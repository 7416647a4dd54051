"""Pointing at the line of an exercise that an author wrote."""

import inspect
import traceback
from types import FrameType
from typing import NamedTuple

from exgen.errors import ExgenError

BANK_PACKAGE = "exgen_bank_"  # starts the name of every module that is loaded from a bank


class SourceLine(NamedTuple):
    file: str
    number: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.number}"


def authors_line() -> SourceLine:
    """That from which the authoring interface was called."""
    frames = traceback.walk_stack(inspect.currentframe())
    frame, number = next(at for at in frames if not _module(at[0]).startswith("exgen."))
    return SourceLine(frame.f_code.co_filename, number)


def blamed(error: Exception, place: object) -> ExgenError:
    """An error that passed through an author's code, at the last line of theirs, or at `place`."""
    if isinstance(error, SyntaxError) and error.lineno:
        place = SourceLine(str(error.filename), error.lineno)
        return ExgenError(f"SyntaxError: {error.msg}", place)
    for frame, number in traceback.walk_tb(error.__traceback__):
        if _module(frame).startswith(BANK_PACKAGE):
            place = SourceLine(frame.f_code.co_filename, number)
    kind = "" if isinstance(error, ExgenError) else f"{type(error).__name__}: "
    return ExgenError(f"{kind}{error}", place)


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))
