"""Recognising a student who has a sheet, when a later roster gives them other details."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NoReturn

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.model.manifest import Manifest
from exgen.model.students import Student, loosely
from exgen.people.sameness import (
    Names,
    address,
    another_person,
    emails_differ,
    names_clash,
    names_differ,
    same_email,
)
from exgen.phrases import few


def under_issued_ids(
    owners: Iterable[Student], roster: Sequence[Student], warn: Warn
) -> list[Student]:
    """The roster, with each student under the id of their sheet: marks and decisions hang on it."""
    issued = _Issued(owners, roster)
    found: dict[str, Student] = {}
    for student in roster:
        owner = issued.owner(student) or student
        if owner.id in found:
            _refuse(student, owner)
        alias = owner.alias if loosely(student.id) == loosely(owner.id) else student.id
        found[owner.id] = student._replace(id=owner.id, alias=alias)
    if moved := [(s.id, own) for s, own in zip(roster, found, strict=True) if s.id != own]:
        warn(
            f"The roster has other ids for {len(moved)} of the students with a sheet, such as "
            f"{' for '.join(moved[0])}. They keep their sheets, stay listed under the ids that "
            "they had, and may answer under either."
        )
    return list(found.values())


def former_details(old: Manifest, roster: Iterable[Student], same_people: bool) -> list[Student]:
    """Each name and email that an id has had before its present ones.

    An id that changes hands would take its sheet, marks and private comments with it, so that is
    refused, unless the instructor says that these are the `same_people`.
    """
    known = (*old.formerly, *(sheet.owner for sheet in old.sheets), *old.students)
    holders = {student.id: student for student in known if student.name or student.email}
    pairs = [(holders[s.id], s) for s in roster if s.id in holders and holders[s.id][:3] != s[:3]]
    changed = [
        f"{now.id} was {_described(was)} and is now {_described(now)}"
        for was, now in pairs
        if another_person(was, now)
    ]
    if changed and not same_people:
        raise ExgenError(
            f"the roster may give one person's id to another: {few(changed)}. Give a newcomer an "
            "id that nobody has had. If only names or emails have changed, build once with "
            "--same-people."
        )
    return list(dict.fromkeys([*old.formerly, *(was for was, _ in pairs)]))


class FormerDetails:
    """Answers keep the name and email that a student had when they were given."""

    def __init__(self, manifest: Manifest) -> None:
        self._now = {s.id: s for s in (*(s.owner for s in manifest.sheets), *manifest.students)}
        self._names = Names(self._now.values())
        self._former = Names(was for was in manifest.formerly if was.id in self._now)
        taken = {"", *map(address, self._now.values())}
        self._by_email = {address(w): w for w in manifest.formerly if address(w) not in taken}

    def updated(self, who: Student) -> Student:
        """What has since passed to somebody else is left as it is."""
        who = who._replace(id=self._email_now(who.id), email=self._email_now(who.email))
        for was in () if self._names.holders(who.name) else self._former.holders(who.name):
            now = self._now[was.id]
            by_id = who.id and loosely(who.id) in map(loosely, (*now.ids, now.email))
            if by_id or same_email(who, now):
                return who._replace(name=now.name)
        return who

    def _email_now(self, typed: str) -> str:
        was = self._by_email.get(typed.casefold())
        return (was and self._now.get(was.id, was).email) or typed


def _described(student: Student) -> str:
    return " ".join(filter(None, [student.name, student.email and f"<{student.email}>"]))


class _Issued:
    def __init__(self, owners: Iterable[Student], roster: Sequence[Student]) -> None:
        self._listed = {student.id: student for student in roster}
        self._by_id = {owner.id: owner for owner in owners}
        self._names = Names(self._by_id.values())
        self._by_trait: dict[str, list[Student]] = {}
        for owner in self._by_id.values():
            traits = (*map(loosely, owner.ids), address(owner))
            for trait in filter(None, dict.fromkeys(traits)):
                self._by_trait.setdefault(trait, []).append(owner)

    def owner(self, student: Student) -> Student | None:
        """The student as they were when their sheet was issued, if they have one."""
        holder = self._by_id.get(student.id)
        by_email = self._by_trait.get(address(student), [])
        if holder is None:
            known = (self._by_trait.get(loosely(text), []) for text in student.ids)
            by_id = dict.fromkeys(chain.from_iterable(known))
            fits = by_email or [owner for owner in by_id if not _told_apart(student, owner)]
            gone = [owner for owner in fits if owner.id not in self._listed]
            if len(gone) > 1:
                _refuse(student, gone[0])
            if gone:
                return gone[0]
        # Row numbers that serve as ids shift, and a name alone may be a namesake's.
        for owner in by_email or self._names.holders(student.name):
            keeper = self._listed.get(owner.id)
            settled = (keeper and _alike(keeper, owner)) or (holder and _alike(student, holder))
            if _alike(student, owner) and not settled:
                _refuse(student, owner)
        return holder


def _refuse(student: Student, owner: Student) -> NoReturn:
    raise ExgenError(
        f"{student.name or student.email or 'a student'}, who is {student.id} on the roster, may "
        f"be the student whose sheet was issued as {owner.id}. If so, give them that id. If not, "
        f"list {owner.id} as before, for one more build."
    )


def _alike(one: Student, other: Student) -> bool:
    return not (emails_differ(one, other) or names_differ(one.name, other.name))


def _told_apart(one: Student, other: Student) -> bool:
    """Enough to outweigh ids that differ only as a spreadsheet would make them."""
    both_differ = emails_differ(one, other) and names_differ(one.name, other.name)
    return both_differ or names_clash(one.name, other.name)
