"""What an answer keeps of the paper that it was read from."""

from pathlib import Path
from typing import NamedTuple

FOLDER = "scans"  # of the pictures, inside the graded folder


class Scanned(NamedTuple):
    """The machine's reading is the response itself."""

    picture: Path  # a PNG of the box
    page: Path  # a JPEG of its whole page, upright
    sure: bool = True  # false for a correction, a faint mark, or two scans that differ

    @property
    def name(self) -> str:
        """The picture's path from the graded folder."""
        return f"{FOLDER}/{self.picture.name}"
