"""The assignment's clock: when work is due, how late a time is, and when the last may arrive."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from exgen.model.settings import Settings

_DAY = timedelta(days=1)


def zone_of(settings: Settings) -> tzinfo | None:
    """None where times are compared as written."""
    if settings.timezone:
        return ZoneInfo(settings.timezone)
    return settings.deadline.tzinfo if settings.deadline else None


def last_arrival(settings: Settings, extensions: Iterable[datetime] = ()) -> datetime | None:
    """The latest of the deadline, `until` and some extensions, with the grace. None if no deadline.

    If the assignment has no zone, neither has this, and `timestamp()` takes the computer's.
    """
    if settings.deadline is None:
        return None
    late, zone = settings.policy.late, zone_of(settings)
    ends = filter(None, [settings.deadline, late.until if late else None, *extensions])
    last = max(instant(end, zone) for end in ends) + _grace(settings)
    return last.astimezone(zone) if zone else last.replace(tzinfo=None)


def days_late(settings: Settings, due: datetime, arrival: datetime) -> int:
    """The days begun by an instant. Each ends at the hour that was due, though clocks change."""
    zone = zone_of(settings)
    due, arrival = instant(due, zone), arrival - _grace(settings)
    if arrival <= due:
        return 0
    start, end = (time.astimezone(zone or UTC).replace(tzinfo=None) for time in (due, arrival))
    return max(1, -((start - end) // _DAY))


def instant(time: datetime, zone: tzinfo | None) -> datetime:
    """A limit, in UTC. In the hour that clocks repeat or skip, it is the later reading."""
    if time.tzinfo and zone:
        return time.astimezone(UTC)
    return max(time.replace(tzinfo=zone or UTC, fold=fold).astimezone(UTC) for fold in (0, 1))


def _grace(settings: Settings) -> timedelta:
    return timedelta(minutes=settings.policy.late.grace_minutes if settings.policy.late else 0)
