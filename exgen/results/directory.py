"""Finding a student by what a file calls them."""

import re
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal

from exgen.students import Student

_AS_A_NUMBER = re.compile(r"\d{1,30}([.,]0+)?|\d[.,]\d{1,30}[eE]\+?\d\d?")


class AmbiguousError(Exception):
    """More than one student fits."""


def loosely(student_id: str) -> str:
    """What is left of an id once a spreadsheet, or a student, has had it."""
    if _AS_A_NUMBER.fullmatch(student_id):
        number = Decimal(student_id.replace(",", "."))
        # 1.2E+07 has lost its digits, and must not be taken for 12000000.
        if int(number.as_tuple().exponent) <= 0 and number == int(number):
            return str(int(number))
    return student_id.casefold()


class Directory:
    """`typed_ids` are all the ids in the files, which show whether leading zeros were kept."""

    def __init__(
        self, students: Iterable[Student], typed_ids: Collection[str], warn: Callable[[str], None]
    ) -> None:
        self._typed_ids = typed_ids
        self._warn = warn
        self._by_email: dict[str, Student] = {}
        self._by_id: dict[str, list[Student]] = {}
        for student in students:
            self.add(student)

    def add(self, student: Student) -> Student:
        self._by_id.setdefault(loosely(student.id), []).append(student)
        if student.email:
            self._by_email[student.email.casefold()] = student
        return student

    def find(self, who: Student, hint: Student | None = None) -> Student | None:
        """`hint` is the owner of the sheet code, who decides between ids that fit equally."""
        by_email = self._by_email.get((who.id if "@" in who.id else who.email).casefold())
        fits = self._by_id.get(loosely(who.id), [])
        if by_email and fits and by_email not in fits:
            raise AmbiguousError(
                f"the id is that of {fits[0].id}, but the email is that of {by_email.id}"
            )
        if by_email or not fits:
            return by_email
        if len(fits) > 1:
            return self._settle(who.id, fits, hint)
        if fits[0].id != who.id:
            self._warn(f"The id {who.id} was read as {fits[0].id}, the only student it fits.")
        return fits[0]

    def _settle(self, typed: str, fits: list[Student], hint: Student | None) -> Student:
        exact = next((student for student in fits if student.id == typed), None)
        # 417 may be a damaged 00417, unless 00417 came through whole.
        damaged = [s for s in fits if len(s.id) > len(typed) and s.id not in self._typed_ids]
        if exact and not damaged:
            return exact
        if hint is not None and hint in fits:
            return hint
        raise AmbiguousError(f"the id {typed} fits {' and '.join(student.id for student in fits)}")
