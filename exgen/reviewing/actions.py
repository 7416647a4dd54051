"""What the page may ask of the desk."""

from dataclasses import replace

from pydantic import BaseModel

from exgen.errors import ExgenError
from exgen.files.spreadsheet import points_text
from exgen.grading.grades import total
from exgen.grading.review.records import digest
from exgen.grading.review.review_file import as_read_back
from exgen.grading.review.store import Decision, Rival, disputed
from exgen.reviewing.desk import Desk, Place
from exgen.reviewing.importing import with_points


class Entry(BaseModel):
    """What is typed for one part, problem or submission."""

    student: int
    label: str
    seen: str  # the state that the page showed
    points: str = ""
    reading: str = ""
    comment: str = ""
    max_points: str = ""  # if the points are not out of its worth
    rival: Rival | None = None  # for an undo to bring back


class OvertakenError(ExgenError):
    """The page showed something that has changed since."""


def state(desk: Desk, student: int, label: str) -> str:
    shown = map(desk.decision, desk.places(student, label))
    return digest(*(repr((d.full_check, d.verdict, d.comment, d.rival)) for d in shown))


def decide(desk: Desk, entries: list[Entry]) -> list[Entry]:
    """Returns the entries that undo it."""
    before: dict[Place, Decision] = {}
    with desk.changing() as changes:
        for entry in entries:
            known = entry.student in range(len(desk.results))
            if not known or state(desk, entry.student, entry.label) != entry.seen:
                raise OvertakenError("this was changed in another tab or in review.csv")
            places = desk.places(entry.student, entry.label)
            before |= {place: desk.decision(place) for place in places}
            changes |= {place: _decided(desk, before[place], entry, places) for place in places}
    return [_entry(desk, place, old) for place, old in before.items()]


def _decided(desk: Desk, old: Decision, entry: Entry, places: list[Place]) -> Decision:
    student, label = places[0]
    points, reading, comment = as_read_back(
        entry.points, " ".join(entry.reading.split()), entry.comment
    )
    new = replace(old, others=old.notes, place="")
    parts = [part for place in places if (part := desk.part(place))]
    worth = total(each.max_points for each in parts) if label else desk.results[student].max_points
    if entry.label != label:  # a whole problem, whose comment goes on its first part
        new = replace(new, comment=comment) if old.part == label else new
        return with_points(new, points, worth) if points else replace(new, others=old.others)
    most = entry.max_points or points_text(worth)
    new = replace(new, points=points, reading=reading, comment=comment, max_points=most)
    return disputed(new, entry.rival, entry.rival.source) if entry.rival else new


def _entry(desk: Desk, place: Place, decision: Decision) -> Entry:
    return Entry(
        student=place.student,
        label=place.label,
        seen=state(desk, *place),
        points=decision.points,
        reading=decision.reading,
        comment=decision.comment,
        max_points=decision.max_points,
        rival=decision.rival,
    )
