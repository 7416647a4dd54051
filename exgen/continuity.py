"""Recognising a student who has a sheet, when a later roster gives them another id."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.manifest import Manifest
from exgen.students import Student, loosely


def follow_students(
    old: Manifest, roster: Sequence[Student], warn: Warn
) -> tuple[Manifest, list[Student]]:
    """The manifest and the roster, made to agree on the id of everybody who is in both."""
    issued = {sheet.owner.id: sheet.owner for sheet in old.sheets if sheet.kind == "student"}
    _refuse_swapped_ids(issued, roster)
    listed = {student.id for student in roster}
    gone: dict[object, list[Student]] = {}
    for owner in (owner for owner in issued.values() if owner.id not in listed):
        for trait in _traits(owner):
            gone.setdefault(trait, []).append(owner)
    pairs = {
        (student, owner)
        for student in roster
        if student.id not in issued
        for trait in _traits(student)
        for owner in gone.get(trait, ())
        if _same_person(student, owner)
    }
    claims = Counter(person for pair in pairs for person in pair)
    settled: dict[Student, Student] = {}
    for student, owner in sorted(pairs):
        if claims[student] > 1 or claims[owner] > 1:
            raise ExgenError(
                f"{student.id} may be {owner.id}, who has a sheet, but more than one student fits. "
                "Give each student the id that they had, or an email address."
            )
        # An id that has lost its zeros, or is only the email address, is no correction.
        poorer = loosely(student.id) == loosely(owner.id) or student.id == student.email
        settled[student] = settled[owner] = student._replace(id=owner.id) if poorer else student
    if pairs:
        student, owner = min(pairs)
        warn(
            f"The roster has other ids for {len(pairs)} of the students with a sheet, such as "
            f"{student.id} for {owner.id} (now listed as {settled[owner].id}). "
            "They keep their sheets."
        )
    sheets = [replace(sheet, owner=settled.get(sheet.owner, sheet.owner)) for sheet in old.sheets]
    return replace(old, sheets=sheets), [settled.get(student, student) for student in roster]


def _refuse_swapped_ids(issued: dict[str, Student], roster: Sequence[Student]) -> None:
    """Row numbers that serve as ids shift when somebody is added."""
    by_email = {owner.email.casefold(): owner for owner in issued.values() if owner.email}
    by_name = {_name(owner): owner for owner in issued.values() if owner.name}
    for student in (student for student in roster if student.id in issued):
        holder = issued[student.id]
        was = by_email.get(student.email.casefold()) or by_name.get(_name(student))
        if was and _name(was) == _name(student) != _name(holder) and _same_person(student, was):
            raise ExgenError(
                f"{student.name} was issued a sheet as {was.id}, but the roster now gives them "
                f"{student.id}, the id of {holder.name}'s sheet. Give each student the id that "
                "they had."
            )


def _name(student: Student) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", student.name.casefold()))


def _traits(student: Student) -> Iterator[object]:
    yield from filter(None, (loosely(student.id), student.email.casefold(), _name(student)))


def _same_person(one: Student, other: Student) -> bool:
    emails = {student.email.casefold() for student in (one, other)}
    same_name, strangers = _name(one) == _name(other), _name(one).isdisjoint(_name(other))
    strangers &= bool(one.name and other.name)
    if "" not in emails:
        alike = loosely(one.id) == loosely(other.id) and same_name
        return not strangers if len(emails) == 1 else alike
    return not strangers if loosely(one.id) == loosely(other.id) else same_name and bool(one.name)
