"""Doubts that show only once a class is matched: two people under one id, or on one copy."""

from collections.abc import Collection, Sequence

from exgen.grading.grades import Matched
from exgen.model.students import Student, loosely
from exgen.people.sameness import address, several_names
from exgen.phrases import both, few


def flag_several_people(found: dict[Student, list[Matched]], roster: Collection[Student]) -> None:
    """One person's row must not pass for another's later or better attempt."""
    for student, sent in found.items():
        # A classmate's file, handed in by mistake, has a doubt of its own.
        rows = [m for m in sent if not (m.submission.fault or (m.submission.uploader and m.doubt))]
        if len(rows) > 1 and _several_people(rows, student in roster):
            people = {_described(m): m.submission.place for m in reversed(rows)}
            listed = few([f"{person} ({place})" for person, place in reversed(people.items())])
            doubt = f"these rows may be different people's: {listed}; correct or remove the others"
            sent[:] = [m._replace(doubt=both(doubt, m.doubt)) for m in sent]


def flag_shared_copies(found: dict[Student, list[Matched]]) -> None:
    users: dict[str, dict[str, None]] = {}
    for student, sent in found.items():
        for submission, sheet, _ in sent:
            if sheet and sheet.kind == "copy" and any(submission.answers.values()):
                users.setdefault(sheet.code, {})[student.id] = None
    for student, sent in found.items():
        for position, (submission, sheet, doubt) in enumerate(sent):
            if sheet and len(ids := users.get(sheet.code, {})) > 1 and student.id in ids:
                shared = f"several students gave the sheet code {sheet.code}: {few(ids)}"
                sent[position] = Matched(submission, sheet, doubt or shared)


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
