"""Bringing the key's class up to date: newcomers, students who left or came back, and redraws."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.course.key import Key
from grader.course.roster import Student
from grader.errors import InputError
from grader.people import ID_FIELDS, some_of
from grader.tables import fold


@dataclass(frozen=True)
class Changes:
    """The ids given to each option of `generate`."""

    redraw: Sequence[str] = ()
    drop: Sequence[str] = ()
    readmit: Sequence[str] = ()


NO_CHANGES = Changes()


def enrol(key: Key, roster: Sequence[Student], changes: Changes, out: Path) -> list[str]:
    """Returns notices. Nobody goes for being off the roster, since what was issued to them may still come back."""
    everyone = {student.id: student for student in key.everyone}
    dropped = {student.id for student in key.dropped}
    _refuse(out, set(changes.redraw) - everyone.keys(), "redraw {!r}, who has no variant here")
    _refuse(out, set(changes.readmit) - everyone.keys(), "readmit {!r}, who was never enrolled here")
    _refuse(out, set(changes.readmit) & set(changes.drop), "both drop and readmit {!r}")
    issued_as = _issued_ids(key.everyone, roster, out)
    for student in roster:
        issued = issued_as.get(student.id)
        everyone[issued or student.id] = _updated(everyone[issued], student) if issued else student
    _refuse(out, set(changes.drop) - everyone.keys(), "drop {!r}, who is not enrolled here")
    dropped = (dropped - set(changes.readmit)) | set(changes.drop)
    _refuse(out, set(changes.redraw) & dropped, "redraw {!r}, who is dropped")
    if dropped >= everyone.keys():
        raise InputError(f"{out}: that would leave no students.")
    key.students = [student for student in everyone.values() if student.id not in dropped]
    key.dropped = [student for student in everyone.values() if student.id in dropped]
    key.redraws = key.redraws | {student: key.redraws.get(student, 0) + 1 for student in changes.redraw}

    listed = {issued_as.get(student.id, student.id) for student in roster}
    notices = {
        "Already enrolled under another id, which they keep": [f"{new} is {old}" for new, old in issued_as.items()],
        "Dropped": sorted(set(changes.drop)),
        "On the roster, but still dropped (--readmit ID undoes that)": sorted(listed & dropped - set(changes.drop)),
        "Not on the roster, but still enrolled (--drop ID removes one)": sorted(everyone.keys() - listed - dropped),
    }
    return [f"{what}: {some_of(who)}." for what, who in notices.items() if who]


def _refuse(out: Path, students: Iterable[str], what: str) -> None:
    for student in sorted(students):
        raise InputError(f"{out}: cannot {what.format(student)}.")


def _issued_ids(known: Sequence[Student], roster: Sequence[Student], out: Path) -> dict[str, str]:
    """The issued id of each student whom the roster gives another: without its zeros, say, or from another export."""
    spellings = {student.id.casefold(): student.id for student in known}
    listed = {student.id.casefold() for student in roster}
    unlisted: defaultdict[tuple[bool, str], set[Student]] = defaultdict(set)
    for student in known:
        for identifier in _identifiers(student) if student.id.casefold() not in listed else ():
            unlisted[identifier].add(student)
    issued_as: dict[str, str] = {}
    taken: set[str] = set()
    for student in roster:
        if (spelt := spellings.get(student.id.casefold(), student.id)) != student.id:
            raise InputError(f"{out}: the roster's id {student.id!r} was issued as {spelt!r}. Spell it the same.")
        fits = {old for identifier in _identifiers(student) for old in unlisted.get(identifier, ())}
        if student.id.casefold() in spellings or not fits:
            continue
        old = min(fits, key=lambda fit: fit.id)
        if len(fits) > 1 or old.id in taken or not _may_be_named_alike(old, student):
            raise InputError(
                f"{out}: is the roster's {student.id!r} ({student.name}) the student who was enrolled as "
                f"{old.id!r} ({old.name})? If so, give them that id; if not, list both. "
                "A spreadsheet keeps an id's zeros only in a column that is formatted as text."
            )
        issued_as[student.id] = old.id
        taken.add(old.id)
    return issued_as


def _identifiers(student: Student) -> set[tuple[bool, str]]:
    """Canvas's own numbers are kept apart, since they can equal somebody's student number."""
    values = {field: getattr(student, field) for field in ("id", *ID_FIELDS)}
    return {(field == "platform_id", _bare(value)) for field, value in values.items() if fold(value)}


def _bare(identifier: str) -> str:
    """What is left of an id once a spreadsheet has taken it for a number."""
    number = re.fullmatch(r"0*(\d+)(?:\.0)?", identifier)
    return number[1] if number else identifier.casefold()


def _may_be_named_alike(old: Student, new: Student) -> bool:
    words = [set(map(fold, re.split(r"[\s,-]+", student.name))) - {""} for student in (old, new)]
    return old.name == old.id or new.name == new.id or not words[0].isdisjoint(words[1])


def _updated(old: Student, new: Student) -> Student:
    """The new details, except where they are missing or have lost their zeros."""
    kept = {"id": old.id, "name": old.name if new.name == new.id else new.name}
    for field in ID_FIELDS:
        before, now = getattr(old, field), getattr(new, field)
        if not now or _bare(before) == _bare(now):
            kept[field] = before
    return msgspec.structs.replace(new, **kept)
