"""Telling what was typed in a copy of `review.csv` from what that copy merely had not heard of.

Each decision made outside the file adds an edit, which holds what it replaced. A row's check ends
with the number of edits when it was written, so the first later edit shows what the row then held.
"""

from collections.abc import Sequence
from dataclasses import replace

from exgen.grading.review.records import Edit
from exgen.grading.review.store import Decision, disputed, joined


def edit_of(before: Decision) -> Edit:
    declined = before.rival.verdict if before.rival else None
    return Edit(before.check, before.verdict, before.comment, declined)


class Edits:
    def __init__(self, edits: Sequence[Edit]) -> None:
        self.listed = list(edits)
        self.used = False  # a row was older than one of them
        self._numbers: dict[str, list[int]] = {}
        for number, edit in enumerate(edits):
            self._numbers.setdefault(edit.check, []).append(number)

    def first_missed(self, check: str, edition: int | None) -> int | None:
        if edition is None:
            return None
        return next((n for n in self._numbers.get(check, ()) if n >= edition), None)

    def passed_over(self, decision: Decision) -> bool:
        """Whether the instructor has had these points and this reading, and chosen otherwise."""
        return any(decision.verdict in (e.verdict, e.declined) for e in self._of(decision))

    def had_comment(self, decision: Decision) -> bool:
        return any(decision.comment == edit.comment for edit in self._of(decision))

    def _of(self, decision: Decision) -> list[Edit]:
        return [self.listed[number] for number in self._numbers.get(decision.check, ())]

    def caught_up(self, row: Decision, stored: Decision | None, edition: int | None) -> Decision:
        """The row with what has been decided elsewhere since it was written."""
        number = self.first_missed(row.check, edition)
        if number is None:
            return row
        base, self.used = self.listed[number], True
        # The same copy may be saved again, and then only its newer changes are news.
        self.listed[number] = replace(base, verdict=row.verdict, comment=row.comment)
        now = stored or replace(row, points="", reading="", comment="")
        comment = joined(now.comment, row.comment)
        if base.comment in (row.comment, now.comment):
            comment = now.comment if row.comment == base.comment else row.comment
        others = now.others | row.notes
        if row.verdict in (base.verdict, now.verdict):
            return replace(now, comment=comment, others=others, place=row.place)
        if now.verdict == base.verdict or not any(now.verdict):
            return replace(row, comment=comment, others=others)
        now = replace(now, comment=comment, others=others)
        if not any(row.verdict):
            return now
        self.listed.append(edit_of(now))
        return disputed(now, row, "an earlier copy of review.csv")
