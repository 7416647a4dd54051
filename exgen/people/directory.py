"""Finding a student by what a file calls them."""

from collections.abc import Collection, Iterable
from functools import cached_property

from exgen.aliases import Warn
from exgen.model.students import Student, loosely
from exgen.people.sameness import Names, names_agree, names_clash, strangers


class AmbiguousError(Exception):
    """More than one student fits."""


class Directory:
    """`typed_ids` are all the ids in the files, which show whether leading zeros were kept.

    Canvas's own numbers are not among them.
    """

    def __init__(self, students: Iterable[Student], typed_ids: Collection[str], warn: Warn) -> None:
        self._listed = list(students)
        self._typed_ids = typed_ids
        self._by_email: dict[str, Student] = {}
        self._by_id: dict[str, list[Student]] = {}
        self._warn = warn
        for student in self._listed:
            self.add(student)

    def add(self, student: Student) -> Student:
        for known_as in set(map(loosely, student.ids)):
            self._by_id.setdefault(known_as, []).append(student)
        if student.email:
            self._by_email.setdefault(student.email.casefold(), student)
        return student

    def with_id(self, typed: str) -> list[Student]:
        """The students whose id this is, or may be once a spreadsheet has had it."""
        return self._by_id.get(loosely(typed), [])

    def find(
        self, who: Student, hint: Student | None = None, canvas_id: str = ""
    ) -> Student | None:
        """`hint` is the owner of the sheet code, who decides between ids that fit equally."""
        by_email = self._by_email.get(who.email.casefold())
        by_address = self._by_email.get(who.id.casefold())
        fits = self.with_id(who.id)
        if canvas_id and who.id == canvas_id:
            fits = [s for s in fits if s.id == canvas_id and self._is_canvas_user(who, s)]
        # 101 is not 0101 when the name is a stranger's.
        fits = [
            s
            for s in fits
            if who.id in s.ids or s in (hint, by_email) or not names_clash(who.name, s.name)
        ] or ([by_address] if by_address else [])
        if by_email and fits and by_email not in fits:
            raise AmbiguousError(
                f"the id is that of {fits[0].id}, but the email is that of {by_email.id}"
            )
        if by_email or not fits:
            return by_email
        student = fits[0] if len(fits) == 1 else self._settle(who.id, fits, hint)
        # One mistyped digit gives a neighbour's id, and only the name shows it.
        if student != hint and (other := self.other_named(who.name, student)):
            raise AmbiguousError(f"the id is that of {student.id}, but the name is {other.id}'s")
        if student != hint and strangers(who, student):
            return None
        if who.id not in student.ids and student != by_address:
            self._warn(f"The id {who.id} was read as {student.id}, the only student it fits.")
        return student

    def named(self, name: str) -> list[Student]:
        """The students of the roster with this name, whichever of its words comes first."""
        return self._names.holders(name) if name else []

    def other_named(self, name: str, student: Student) -> Student | None:
        """Somebody else whose name this is, if it is not this student's."""
        namesakes = [] if name == student.name else self.named(name)
        return namesakes[0] if namesakes and student not in namesakes else None

    def _is_canvas_user(self, who: Student, student: Student) -> bool:
        """A class may be listed by Canvas's numbers, but one may as well equal a SIS id."""
        if who.name and student.name:
            return names_agree(who.name, student.name)
        return not self._listed_by_typed_ids

    @cached_property
    def _listed_by_typed_ids(self) -> bool:
        return any(map(self.with_id, self._typed_ids))

    @cached_property
    def _names(self) -> Names:
        return Names(self._listed)

    def _settle(self, typed: str, fits: list[Student], hint: Student | None) -> Student:
        exact = next((student for student in fits if student.id == typed), None)
        # 417 may be a damaged 00417, unless 00417 came through whole.
        damaged = [s for s in fits if len(s.id) > len(typed) and s.id not in self._typed_ids]
        if exact and not damaged:
            return exact
        if hint is not None and hint in fits:
            return hint
        raise AmbiguousError(f"the id {typed} fits {' and '.join(student.id for student in fits)}")
