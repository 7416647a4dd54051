"""Who a sheet is for."""

import hashlib
import re
import unicodedata
from decimal import Decimal
from typing import Literal, NamedTuple

# Windows reserves the device names with any ending; all.pdf and index.html are exgen's own.
_RESERVED = re.compile(r"(all|index|con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*\.yours\d*", re.I)
_AS_A_NUMBER = re.compile(r"\d{1,30}([.,]00?)?|\d[.,]\d{1,30}[eE]\+?\d\d?")
_SAFE = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,62}(?<!\.)")

Role = Literal["id", "name", "first_name", "last_name", "email"]  # of a roster's column


class Student(NamedTuple):
    """A member of the class. The id alone decides which variants are theirs."""

    id: str
    name: str = ""
    email: str = ""
    alias: str = ""  # the id that a later roster gave them
    other_ids: tuple[str, ...] = ()  # from the roster's other id columns, such as a username

    @property
    def ids(self) -> tuple[str, ...]:
        """Each id that they may answer under."""
        return (self.id, *filter(None, [self.alias]), *self.other_ids)


def loosely(student_id: str) -> str:
    """What is left of an id once a spreadsheet, or a student, has had it."""
    if _AS_A_NUMBER.fullmatch(student_id):
        number = Decimal(student_id.replace(",", "."))
        # 1.2E+07 has lost its digits, and must not be taken for 12000000.
        if int(number.as_tuple().exponent) <= 0 and number == int(number):
            return str(int(number))
    return student_id.casefold()


def file_stem(student_id: str, used: set[str]) -> str:
    """A name that is safe on any system and, whatever the letter case, not yet in `used`."""
    stem = student_id
    while not _SAFE.fullmatch(stem) or _RESERVED.fullmatch(stem) or stem.casefold() in used:
        plain = unicodedata.normalize("NFKD", student_id).encode("ascii", "ignore").decode()
        words = "-".join(re.findall("[A-Za-z0-9]+", plain))[:40] or "student"
        stem = f"{words}-{hashlib.sha256(stem.encode()).hexdigest()[:6]}"
    used.add(stem.casefold())
    return stem
