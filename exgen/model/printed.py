"""Where the boxes are on each page that was ever printed from a build's folder.

Each build adds a record and none is removed, so that a rebuild breaks no sheet already printed.
Lengths are in points, from the page's top left corner.
"""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from exgen.errors import ExgenError
from exgen.model.manifest import refuse_newer

FOLDER = ".exgen/printed"
PREFIX = "EX"  # a corner's code is this, the page's token and the corner's number
TOKEN_LENGTH = 13
_FORMAT = 1

Rectangle = tuple[float, float, float, float]  # left, top, right, bottom
Kind = Literal["number", "choice", "ticks", "text", "written", "id"]


class Field(NamedTuple):
    label: str  # empty for the student's id
    kind: Kind
    frames: tuple[Rectangle, ...]  # a box, each option's box, or each line to write on
    first: int = 0  # how many of its frames are on earlier pages


class PrintedPage(NamedTuple):
    sheet: str
    number: int
    size: tuple[float, float]
    corners: tuple[Rectangle, ...]  # of the codes
    fields: tuple[Field, ...]


Printing = Mapping[str, PrintedPage]
"""One sheet's pages, by their tokens."""


class _Printings(BaseModel, defer_build=True):
    sheets: list[dict[str, PrintedPage]]


def record(printings: Iterable[bytes]) -> tuple[str, bytes]:
    """Each printing is in JSON already."""
    content = b'{"format":%d,"sheets":[%b]}' % (_FORMAT, b",".join(sorted(printings)))
    return f"{FOLDER}/{hashlib.sha256(content).hexdigest()[:16]}.json", content


def read_printings(build: Path) -> dict[str, Printing]:
    """For each page's token, all the pages that were printed with it."""
    found: dict[str, Printing] = {}
    for path in sorted((build / FOLDER).glob("*.json")):
        content = path.read_bytes()
        refuse_newer(path, content[:100], _FORMAT)
        try:
            sheets = _Printings.model_validate_json(content).sheets
        except ValidationError:
            raise ExgenError(f"{path}: it is damaged. Restore it from a backup.") from None
        found |= {token: printing for printing in sheets for token in printing}
    return found
