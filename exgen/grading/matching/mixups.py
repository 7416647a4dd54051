"""Doubts that show only once a class is matched: two people under one id, or on one copy."""

from collections.abc import Collection, Mapping, Sequence

from exgen.grading.doubts import Why
from exgen.grading.matching.matched import Matched
from exgen.model.students import Student, loosely
from exgen.people.sameness import address, several_names


def with_mixups(
    found: Mapping[Student, Sequence[Matched]], roster: Collection[Student]
) -> dict[Student, list[Matched]]:
    users: dict[str, dict[str, None]] = {}
    for student, sent in found.items():
        for submission, sheet, _ in sent:
            if sheet and sheet.kind == "copy" and any(submission.answers.values()):
                users.setdefault(sheet.code, {})[student.id] = None

    def on_shared_copy(student: Student, matched: Matched) -> Matched:
        code = matched.sheet.code if matched.sheet else ""
        if matched.doubts or len(ids := users.get(code, {})) < 2 or student.id not in ids:
            return matched
        return matched._replace(doubts=(Why.SHARED_CODE.of(code=code, students=tuple(ids)),))

    return {
        student: [on_shared_copy(student, m) for m in _told_apart(sent, student in roster)]
        for student, sent in found.items()
    }


def _told_apart(sent: Sequence[Matched], listed: bool) -> Sequence[Matched]:
    """One person's row must not pass for another's later or better attempt."""
    # A classmate's file, handed in by mistake, has a doubt of its own.
    rows = [m for m in sent if not (m.submission.fault or (m.submission.uploader and m.doubts))]
    if len(rows) < 2 or not _several_people(rows, listed):
        return sent
    people = {_described(m): m.submission.place for m in reversed(rows)}
    shown = tuple(f"{person} ({place})" for person, place in reversed(people.items()))
    return [m._replace(doubts=(Why.SEVERAL_PEOPLE.of(rows=shown), *m.doubts)) for m in sent]


def _several_people(rows: Sequence[Matched], listed: bool) -> bool:
    people = {matched.submission.who for matched in rows}
    marks = [{m.submission.canvas_id for m in rows}, set(map(address, people))]
    if not listed:
        typed = {m.submission.who.id for m in rows if m.sheet and not m.submission.uploader}
        marks.append({loosely(text) for text in typed if "@" not in text})
    if not any(who.id or address(who) for who in people):
        marks.append({m.sheet.code for m in rows if m.sheet})  # namesakes, on unnamed sheets
    differ = any(len(values - {""}) > 1 for values in marks)
    return differ or several_names({who.name for who in people})


def _described(matched: Matched) -> str:
    who, canvas_id = matched.submission.who, matched.submission.canvas_id
    details = [who.name, address(who), f"Canvas id {canvas_id}" if canvas_id else who.id]
    return " ".join(filter(None, [*details, matched.submission.sheet]))[:120]
