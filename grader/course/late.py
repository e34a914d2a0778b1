"""The assignment file's `[late]` table."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, tzinfo
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

import msgspec
from msgspec import Meta, Struct

from grader.errors import InputError
from grader.tables import fold
from grader.times import read_time

Percent = Annotated[float, Meta(ge=0, le=100)]


class Late(Struct, forbid_unknown_fields=True, omit_defaults=True):
    due: datetime
    timezone: str = ""  # Empty if `due` states its own offset.
    percent_per_day: Percent = 0.0  # Of the possible points, for each day begun.
    grace_minutes: Annotated[float, Meta(ge=0, le=1_000_000)] = 0.0
    max_percent: Percent = 100.0
    extensions: dict[str, datetime] = {}  # Due dates by student id, case-folded.

    @property
    def zone(self) -> tzinfo:
        return ZoneInfo(self.timezone) if self.timezone else self.due.tzinfo or UTC

    def check_students(self, students: Iterable[str], where: str) -> None:
        """A mistyped id would cost a student their extension."""
        if unknown := sorted(self.extensions.keys() - set(map(str.casefold, students))):
            raise InputError(f"{where}: an extension names {unknown[0]!r}, which is not an id on the roster.")


def read_late(table: dict[str, Any], where: str) -> Late:
    """`where` names the file and the table, for messages."""
    if not isinstance(table, dict) or "due" not in table:
        raise InputError(f'{where}: needs a due date, such as due = "2026-03-14 23:59".')
    extensions = table.get("extensions", {})
    if not isinstance(extensions, dict):
        raise InputError(f'{where}: extensions need a line for each student, such as s1 = "2026-03-21".')
    settings = {
        **table,
        "due": _moment(table["due"], f"{where}: due"),
        "extensions": {who: _moment(day, f"{where}: the extension of {who}") for who, day in extensions.items()},
    }
    try:
        late = msgspec.convert(settings, Late, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{where}: {error}. Its keys are {', '.join(Late.__struct_fields__)}.") from error
    if late.timezone:
        late.timezone = _zone_name(late.timezone, where)
    elif late.due.tzinfo is None:
        raise InputError(f'{where}: needs a time zone, such as timezone = "America/Chicago".')
    zone = late.zone
    late.due = in_its_zone(late.due, zone)
    late.extensions = {who.strip().casefold(): in_its_zone(day, zone) for who, day in late.extensions.items()}
    if len(late.extensions) < len(extensions):
        raise InputError(f"{where}: a student has two extensions, under ids that differ in letter case.")
    return late


def _moment(value: object, where: str) -> datetime:
    if isinstance(value, datetime):
        return value
    if isinstance(value, dict):
        raise InputError(f"{where}: put quotation marks around an id that holds a dot.")
    if not isinstance(value, date | str):
        raise InputError(f'{where}: {value} is not a date. Write it like "2026-03-14 23:59".')
    try:
        return read_time(str(value))
    except ValueError as error:
        raise InputError(f"{where}: {error}") from error


def _zone_name(typed: str, where: str) -> str:
    # "EST" is a zone too, but one without the summer time that its users have.
    names = [name for name in available_timezones() if "/" in name or name == "UTC"]
    for name in sorted(names, key=lambda name: name != typed):
        if name == typed or (fold(name) == fold(typed) and not name.startswith("Etc/")):
            return name
    raise InputError(f'{where}: timezone {typed!r} is not a name like "America/Chicago" or "UTC".')


def in_its_zone(moment: datetime, zone: tzinfo) -> datetime:
    """With a plain offset, just as it comes back from the key."""
    return datetime.fromisoformat(moment.replace(tzinfo=moment.tzinfo or zone).isoformat())
