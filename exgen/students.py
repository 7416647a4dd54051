"""Who a sheet is for."""

import hashlib
import re
import unicodedata
from typing import NamedTuple

# Windows reserves the device names with any ending; all.pdf and index.html are exgen's own.
_RESERVED = re.compile(r"(all|index|con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*\.yours\d*", re.I)
_SAFE = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,62}(?<!\.)")


class Student(NamedTuple):
    """A member of the class. The id alone decides which variants are theirs."""

    id: str
    name: str = ""
    email: str = ""


def file_stem(student_id: str, used: set[str]) -> str:
    """A name that is safe on any system and, whatever the letter case, not yet in `used`."""
    stem = student_id
    while not _SAFE.fullmatch(stem) or _RESERVED.fullmatch(stem) or stem.casefold() in used:
        plain = unicodedata.normalize("NFKD", student_id).encode("ascii", "ignore").decode()
        words = "-".join(re.findall("[A-Za-z0-9]+", plain))[:40] or "student"
        stem = f"{words}-{hashlib.sha256(stem.encode()).hexdigest()[:6]}"
    used.add(stem.casefold())
    return stem
