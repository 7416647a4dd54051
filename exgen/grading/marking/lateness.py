"""How late each submission is, by the clock of an LMS or a form and never by the student's."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from functools import cached_property
from statistics import median

from exgen.grading.doubts import Doubt, Why
from exgen.grading.grades import Lateness
from exgen.grading.matching.matched import Matching
from exgen.grading.submissions.stamps import EITHER_ORDER, Stamp, instants
from exgen.grading.submissions.submission import Receipt, Submission
from exgen.model.deadlines import days_late, instant, last_arrival, zone_of
from exgen.model.settings import Settings
from exgen.model.students import Student

_FEWEST_TIMES = 5
_NEAR = timedelta(days=10)  # to swap day and month moves a date by 27 days or more
_ANOTHER_CALENDAR = 100  # years; 2027 is 2570 in Thailand


class Clock:
    """`extensions` are by student id."""

    def __init__(
        self, settings: Settings, extensions: Mapping[str, datetime], matching: Matching
    ) -> None:
        self._settings = settings
        self._zone = zone_of(settings)
        self._extensions = extensions
        self._matching = matching

    def lateness(self, student: Student, submission: Submission) -> Lateness | None:
        """None if nothing says when it came. Of several readings, it takes the kindest."""
        deadline, receipt = self._settings.deadline, _receipt(submission)
        if deadline is None or receipt is None:
            return None
        if receipt.flagged:
            return Lateness(doubts=(Why.FLAGGED_LATE.of(),))
        stamps = [self._in_order(stamp, submission.table) for stamp in receipt.stamps]
        times = [time for stamp in stamps for time in instants(stamp, self._zone)]
        if not times or abs(times[0].year - deadline.year) > _ANOTHER_CALENDAR:
            return _untimed(receipt)
        own = [deadline, self._extensions.get(student.id, deadline)]
        due = max(own, key=lambda time: instant(time, self._zone))
        kindest, harshest = (self._at(end(times), due) for end in (min, max))
        if harshest == (0, False):
            return Lateness()
        days, closed = kindest
        when, doubts = " or ".join(stamp.text for stamp in stamps), list[Doubt]()
        if kindest != harshest and not closed:
            doubts.append(Why.UNCLEAR_TIME.of(when=when))
        elif closed:
            why = Why.AFTER_THE_END if self._settings.policy.late else Why.ONLY_LATE
            doubts.append(why.of(when=when))
        if receipt.extended and student.id not in self._extensions:
            doubts.append(Why.EXTENDED_IN_LMS.of())
        if receipt.replaced:
            doubts.append(Why.REPLACED_UPLOAD.of())
        return Lateness(
            days, share_lost(self._settings, days), when, closed, tuple(doubts), receipt.source
        )

    def _at(self, time: datetime, due: datetime) -> tuple[int, bool]:
        """The days begun, and whether late work was no longer taken."""
        days, late = days_late(self._settings, due, time), self._settings.policy.late
        if late is None:
            return days, days > 0
        end = late.until and last_arrival(self._settings, [due])
        return days, bool(end and time > instant(end, self._zone))

    def _in_order(self, stamp: Stamp, table: str) -> Stamp:
        settled = stamp.day_first == EITHER_ORDER and self._orders.get(table)
        return stamp._replace(day_first=settled) if settled else stamp

    @cached_property
    def _orders(self) -> dict[str, tuple[bool, bool]]:
        """A class hands in near its deadline, which shows whether a table puts the day first."""
        texts: dict[str, set[str]] = {}
        for sent in self._matching.found.values():
            for submission, _, _ in sent:
                if submission.table and submission.stamp.day_first == EITHER_ORDER:
                    texts.setdefault(submission.table, set()).add(submission.stamp.text)
        orders = {}
        for table, own in texts.items():
            near = [order for order in EITHER_ORDER if self._is_near(own, day_first=order)]
            if len(near) == 1:
                orders[table] = (near[0], near[0])
        return orders

    def _is_near(self, texts: Iterable[str], day_first: bool) -> bool:
        assert self._settings.deadline
        deadline = instant(self._settings.deadline, UTC)
        read = (instants(Stamp(text, (day_first, day_first)), self._zone) for text in texts)
        gaps = [abs(min(times) - deadline).total_seconds() for times in read if times]
        return len(gaps) >= _FEWEST_TIMES and median(gaps) < _NEAR.total_seconds()


def share_lost(settings: Settings, days: int) -> Fraction:
    late = settings.policy.late
    return min(Fraction(late.per_day) * days, Fraction(1)) if late else Fraction(0)


def _untimed(receipt: Receipt) -> Lateness | None:
    """A source that has no time is no doubt. One that should have told it is."""
    dated = (stamp.text for stamp in receipt.stamps if any(map(str.isdigit, stamp.text)))
    if when := next(dated, ""):
        return Lateness(doubts=(Why.UNREAD_TIME.of(when=when),), source=receipt.source)
    if receipt.source:
        return Lateness(doubts=(Why.NO_RECEIPT.of(),), source=receipt.source)
    return None


def _receipt(submission: Submission) -> Receipt | None:
    """A time inside a file that a student handed in is the student's own word."""
    if submission.uploader or not submission.table:
        return submission.receipt
    return Receipt((submission.stamp,))
