"""Where printing gets its sheets, and leaves its files."""

from collections.abc import Sequence
from typing import Protocol

from exgen.exporters.document import File, Sheet

KEPT = ".exgen/kept"  # for pieces that only a later build wants


class Shelf(Protocol):
    codes: list[str]  # of the sheets, in the class's order

    def sheet(self, code: str) -> Sheet: ...

    def kept(self, kind: str, codes: Sequence[str]) -> list[File]:
        """What an earlier build made of these sheets, if it still stands."""

    def put(self, files: Sequence[File], kind: str = "", codes: Sequence[str] = ()) -> None:
        """With `codes`, the files depend on those sheets alone, and a later build may keep them."""


class LooseSheets:
    """A shelf in memory, for sheets that belong to no build."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self._sheets = {sheet.code: sheet for sheet in sheets}
        self.codes = list(self._sheets)
        self.files: dict[str, bytes] = {}

    def sheet(self, code: str) -> Sheet:
        return self._sheets[code]

    def kept(self, kind: str, codes: Sequence[str]) -> list[File]:
        return []

    def put(self, files: Sequence[File], kind: str = "", codes: Sequence[str] = ()) -> None:
        self.files.update(files)
