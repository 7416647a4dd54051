"""What each page shows, and the order of the queue."""

from base64 import b64encode
from collections import Counter
from mimetypes import guess_type
from pathlib import Path
from typing import Any, Literal, NamedTuple

from exgen.exporters.compose import Composer
from exgen.exporters.document import Problem
from exgen.files.spreadsheet import points_text
from exgen.grading.doubts import Doubt, Why
from exgen.grading.grades import PartResult, StudentResult, total
from exgen.grading.reports.pages.diagnosis import Diagnoser, sentence
from exgen.grading.reports.pages.feedback import VERDICTS
from exgen.grading.review.judge import has_mark
from exgen.reviewing.actions import state
from exgen.reviewing.desk import WHOLE, Desk, Place
from graders import Outcome

# Where a saved decision leads: through the queue, through one part for all, or back to a student.
Walk = Literal["queue", "all", "student"]

_MOST_COMMENTS = 9
# In place of words that tell how to fill in the file.
_ON_THE_PAGE = {
    Why.SCANNED: "a machine read this, and needs you to confirm or correct it",
    Why.SCANNED_UNCLEAR: "a machine could not read this; type what it says, or - for nothing",
    Why.SCANNED_WORDS: "it is handwritten",
    Why.DISPUTED: "two decisions disagree, and neither counts until you choose",
}


class Badge(NamedTuple):
    tone: str
    verdict: str
    points: str


def queue(desk: Desk) -> list[Place]:
    """Whatever awaits a person, by part. Whose work it is comes before what it is worth."""
    order = _order(desk)
    places = (Place(at, label) for at, labels in enumerate(desk.waiting) for label in labels)
    return sorted(places, key=lambda place: order[place.label])


def neighbour(desk: Desk, place: Place, walk: Walk, step: int = 1) -> Place | None:
    """The next or the previous. The queue goes round, so that nothing skipped is left behind."""
    if walk == "all":
        beyond = range(place.student + step, len(desk.results) if step > 0 else -1, step)
        return next((Place(at, place.label) for at in beyond if desk.places(at, place.label)), None)
    order = _order(desk)
    if walk == "student":
        own = [WHOLE, *(part.label for part in desk.opened(place.student).parts)]
        at = own.index(place.label) + step if place.label in own else -1
        return Place(place.student, own[at]) if at in range(len(own)) else None
    here = step * order.get(place.label, 0), step * place.student
    ranked = (
        ((rank := (step * order[label], step * at)) <= here, rank, at, label)
        for at, labels in enumerate(desk.waiting)
        for label in labels
        if at != place.student or label != place.label
    )
    return Place(*nearest[2:]) if (nearest := min(ranked, default=None)) else None


def _order(desk: Desk) -> dict[str, int]:
    return {label: at for at, label in enumerate([WHOLE, *desk.manifest.labels()])}


def item(desk: Desk, composer: Composer, place: Place) -> dict[str, Any]:
    places = desk.places(*place)
    result = desk.opened(place.student) if place.label else desk.results[place.student]
    parts = [part for own in places if (part := desk.part(own))]
    part = parts[0] if parts and parts[0].label == place.label else None
    decision = desk.decision(places[0])
    problem = solved(composer, parts[0]) if parts else None
    used = Counter(
        row.comment
        for rows in desk.rows
        for row in rows
        if row.part == decision.part and row.comment
    )
    doubts = part.doubts if part else () if parts else result.doubts
    shown = {
        "result": result,
        "parts": parts,
        "part": part,
        "decision": decision,
        "problem": problem,
        "seen": state(desk, *place),
        "worth": points_text(total(p.max_points for p in parts) if parts else result.max_points),
        "doubts": [_worded(doubt) for doubt in doubts],
        "comments": [text for text, _ in used.most_common(_MOST_COMMENTS)],
        "unapplied": [
            r for r in desk.rows[place.student] if r.part == place.label and r != decision
        ],
    }
    if part is None or problem is None:
        return shown
    own = [other for other in result.parts if other.variant is part.variant]
    diagnoser = Diagnoser(composer.problems[part.number - 1][part.variant.exercise])
    marks = {other.key.id: other.mark for other in own}
    written = desk.judge.rubric(part) is not None
    return shown | {
        "siblings": {other.position: other for other in own},
        "written": written,
        "diagnosis": () if written else tuple(diagnoser.explain(part, problem.parts, marks)),
        "may_stand": has_mark(part) and not written,
        "confirmable": bool(part.scan) and not written and _is_legible(part),
    }


def _is_legible(part: PartResult) -> bool:
    return has_mark(part) and part.mark.outcome is not Outcome.UNREADABLE


def _worded(doubt: Doubt) -> str:
    return sentence(_ON_THE_PAGE.get(doubt.kind) or str(doubt))


def solved(composer: Composer, part: PartResult) -> Problem:
    own = composer.problems[part.number - 1][part.variant.exercise]
    return own.problem(part.variant)._replace(data=None)


def standing(part: PartResult) -> Badge:
    points, most = part.points, points_text(part.max_points, 2)
    if part.awaits_review:
        return Badge("open", "Awaits review", f"? of {most}")
    tone = "good" if points >= part.max_points else "fair" if points else "poor"
    verdict = VERDICTS[part.mark.outcome] if part.awarded is None else "Your points"
    return Badge(tone, verdict, f"{points_text(points, 2)} of {most}")


def score(result: StudentResult) -> str:
    if result.points is None:
        return result.state
    return f"{points_text(result.points, 2)} of {points_text(result.max_points, 2)}"


def picture(path: Path) -> str:
    """As a data address; empty if the file has gone."""
    if not path.is_file():
        return ""
    return f"data:{guess_type(path)[0]};base64,{b64encode(path.read_bytes()).decode()}"
