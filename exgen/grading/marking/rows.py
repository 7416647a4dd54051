"""One student's rows and answers files, each of which may hold all the parts or only some."""

from collections.abc import Iterator, Mapping, Sequence

from exgen.grading.doubts import Doubt, Why
from exgen.grading.marking.problem import Answer
from exgen.grading.matching.matched import Matched

RowsByPart = Mapping[str, Sequence[Matched]]


def by_part(rows: Sequence[Matched]) -> RowsByPart:
    found: dict[str, list[Matched]] = {}
    for matched in rows:
        for part in matched.submission.answers:
            found.setdefault(part, []).append(matched)
    return found


def at_one_end(parts: RowsByPart, first: bool) -> RowsByPart:
    """Each part's earliest or latest row; several, if the times leave it open."""

    def standing(rows: Sequence[Matched]) -> Sequence[Matched]:
        stamps = (matched.submission.stamp for matched in rows)
        if first:
            earliest = min(stamps, key=lambda stamp: (not stamp.sort_key(), stamp.sort_key()))
            return [m for m in rows if not earliest.before(m.submission.stamp)]
        latest = max(stamps, key=lambda stamp: stamp.sort_key())
        return [m for m in rows if not m.submission.stamp.before(latest)]

    return {part: standing(rows) if len(rows) > 1 else rows for part, rows in parts.items()}


def as_attempts(parts: RowsByPart) -> list[RowsByPart]:
    """Each part's first answer, then its second, and so on. One that was not sent again stands."""
    ordered = {
        part: sorted(rows, key=lambda matched: matched.submission.stamp.sort_key())
        for part, rows in parts.items()
    }
    return [
        {part: rows[: turn + 1][-1:] for part, rows in ordered.items()}
        for turn in range(max(map(len, ordered.values()), default=1))
    ]


def answer_in(rows: Sequence[Matched], part: str, end: str) -> Answer:
    """`end` is the attempt that was wanted, in case the rows differ."""
    if len(rows) == 1:
        return Answer(rows[0].submission.answers[part], scan=rows[0].submission.scans.get(part))
    places: dict[str, str] = {}
    for matched in rows:
        places.setdefault(matched.submission.answers[part], matched.submission.place)
    scans = [matched.submission.scans.get(part) for matched in rows]
    scan = next(filter(None, scans), None)
    if len(places) == 1:
        # What a person has typed confirms a reading, but an empty cell confirms nothing.
        text = next(iter(places))
        return Answer(text, scan=None if text and None in scans else scan)
    doubt = Why.REPEATED.of(told=Why.UNDATED.of(end=end), places=tuple(places.values()))
    return Answer(" | ".join(text or "(blank)" for text in places), (doubt,), scan)


def doubts_of(used: Sequence[Matched], filled: Sequence[Matched]) -> Iterator[Doubt]:
    """Why the rows that count may not be this student's work on one sheet."""
    yield from dict.fromkeys(doubt for matched in used for doubt in matched.doubts)
    if any(matched.sheet is not used[0].sheet for matched in used):
        yield Why.SEVERAL_CODES.of()
    uploaders = dict.fromkeys(filter(None, (matched.submission.uploader for matched in filled)))
    if len({uploader.number for uploader in uploaders}) > 1:
        yield Why.SEVERAL_UPLOADERS.of(names=tuple(uploader.name for uploader in uploaders))
