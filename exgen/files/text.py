"""Bytes to text, for every file that users save."""

import re
from contextlib import suppress

from chardet import detect

from exgen.aliases import Warn
from exgen.errors import ExgenError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# These agree on digits and dashes, so a wrong guess changes no number. KOI8 makes √3 of –3.
_WINDOWS = ("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1257")


def decode(data: bytes, name: str, warn: Warn) -> str:
    # The whole file, since its only unusual character may be on the last line.
    found = detect(data, max_bytes=len(data) + 1, include_encodings=_UNICODE + _WINDOWS)
    # It names none for ASCII with many control characters, which a student may paste.
    encoding, text = found["encoding"] or "utf-8", None
    with suppress(UnicodeError):
        text = data.decode(encoding)
    if text is None or "\0" in text:
        raise ExgenError("this is not readable text. Save it again as UTF-8.", name)
    if not (text.isascii() or encoding.lower().startswith("utf")):
        warn(
            f"{name}: it is not UTF-8, so it was read as {encoding}, which is a guess. If "
            f"'{_most_accented(text):.60}' is not what it says, save it as UTF-8 (in a "
            "spreadsheet, CSV UTF-8) and run again."
        )
    return text


def _most_accented(text: str) -> str:
    """The cell in which a wrong guess shows best."""
    cells = (cell.strip() for cell in re.split(r'[,;"\t\r\n]', text) if not cell.isascii())
    return max(cells, key=lambda cell: sum(not char.isascii() for char in cell[:60]))
