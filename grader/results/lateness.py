"""The penalty for handing in late."""

import math
from datetime import datetime, timedelta

from msgspec import Struct

from grader.course.late import Late
from grader.results.result import Result


class HandIn(Struct, omit_defaults=True):
    """When and how a submission came, as its download says."""

    file: str
    submitted: datetime | None = None
    late: bool | None = None  # Where the platform says this much, and gives no time.
    flags: list[str] = []
    platform: dict[str, str] = {}  # What the platform needs to take feedback back.


def apply_lateness(result: Result, late: Late, submitted: datetime | None, marked_late: bool | None) -> None:
    """`marked_late` is the platform's own verdict. It counts only when the time is unknown."""
    if result.status == "absent":
        return
    extension = late.extensions.get(result.student.casefold())
    if submitted is not None:
        if days := _days_late(submitted, extension or late.due, late):
            _penalise(result, late, days, f"Handed in {days} {'day' if days == 1 else 'days'} late")
    elif marked_late is None:
        result.flags.append("time_unknown")
    elif marked_late:
        result.flags.append("late_time_unknown")
        # One day is the least that "late" can mean, unless an extension or the grace might cover it.
        if extension is None and not late.grace_minutes:
            _penalise(result, late, 1, "Marked late by the platform, and counted as one day")


def _days_late(submitted: datetime, due: datetime, late: Late) -> int:
    """Days begun, by the wall clock, so that a change to winter time does not begin another."""
    submitted = submitted.replace(second=0, microsecond=0)  # 23:59:30 meets a deadline of 23:59.
    grace = timedelta(minutes=late.grace_minutes)
    if submitted.timestamp() - due.timestamp() <= grace.total_seconds():
        return 0
    handed_in, deadline = (moment.astimezone(late.zone).replace(tzinfo=None) for moment in (submitted, due))
    return max(1, math.ceil((handed_in - deadline - grace) / timedelta(days=1)))


def _penalise(result: Result, late: Late, days: int, note: str) -> None:
    result.flags.append("late")
    if result.status == "graded" and result.override is None:
        percent = min(days * late.percent_per_day, late.max_percent)
        earned = result.stretch * sum(part.score for part in result.parts)
        result.penalty = min(round(result.possible * percent / 100, 4), earned)
        if result.penalty:
            note += f": {result.penalty:g} of {result.possible:g} points taken off"
    result.notes.append(f"{note}.")
