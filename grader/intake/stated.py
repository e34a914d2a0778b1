"""The instructor's own table `file,student,submitted`, which outranks what a download says."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from grader.course.roster import not_on_roster
from grader.errors import InputError
from grader.intake.items import Item, counting
from grader.names import safe_name
from grader.people import Directory, Match
from grader.platforms.base import Sender
from grader.tables import has_headings, read_table, tables_like
from grader.times import read_time

NOBODY = "-"  # As the student: leave this file out.
_FILE = ("file", "file name")
_STUDENT = ("student", "student id", "id")
_SUBMITTED = ("submitted", "submitted at", "time")


class Statement(NamedTuple):
    where: str
    file: str
    student: str
    submitted: datetime | None


def read_stated(path: Path | None, directory: Directory) -> list[Statement]:
    statements: dict[tuple[str, str], Statement] = {}
    for table in tables_like(path) if path else ():
        for statement in _statements(table, directory):
            where, file, student, _ = statement
            earlier = statements.setdefault((file, "" if file else student), statement)
            if earlier[1:] != statement[1:]:
                raise InputError(f"{where}: says something else of {file or student!r} than {earlier.where}.")
    return list(statements.values())


def apply_stated(statements: Sequence[Statement], items: Sequence[Item]) -> tuple[list[Item], list[Statement]]:
    """The files as the instructor assigns and dates them, and the statements that fit no file."""
    meant = _files_meant([statement for statement in statements if statement.file], items)
    senders: defaultdict[str, set[str]] = defaultdict(set)
    owners: dict[Item, str] = {}
    for statement in sorted(meant, key=lambda statement: -len(meant[statement])):  # Folders first.
        for item in meant[statement]:
            if statement.submitted:
                item.origin, item.dated = item.origin._replace(time=statement.submitted), True
            if statement.student:
                item.stated, owners[item] = True, statement.student
                senders[item.sender.key] |= {statement.student} - {NOBODY}
    assigned = []
    for item in items:
        student = owners.get(item)
        if student is None and len(senders.get(item.sender.key, ())) == 1 and not item.sender.match.by_id:
            (student,) = senders[item.sender.key]  # The sender's other files go the same way.
        if student == NOBODY:
            continue
        if student is not None:
            # Feedback must not go back through a classmate's account.
            address = item.origin.address if student in (item.sender.match.students or [student]) else {}
            sender = Sender(f"stated {student}", Match((safe_name(student),), by_id=True))
            item.origin = item.origin._replace(sender=sender, address=address)
        assigned.append(item)
    return assigned, [statement for statement, files in meant.items() if not files]


def _statements(path: Path, directory: Directory) -> Iterator[Statement]:
    table = read_table(path, has_headings(_FILE + _STUDENT), "the columns file,student,submitted")
    columns = [table.column(*names) for names in (_FILE, _STUDENT, _SUBMITTED)]
    if columns.count(None) > 1:
        raise InputError(f"{path}: needs at least two of the columns file,student,submitted.")
    for row in table.rows:
        file, student, time = map(row.get, columns)
        if directory.students and student not in ("", NOBODY):
            if not (found := directory.having(student, "id")):
                raise table.error(row, not_on_roster(student, directory.students))
            student = found[0]
        if time and not file and not student:
            raise table.error(row, "a time needs a file or a student.")
        try:
            submitted = read_time(time) if time else None
        except ValueError as error:
            raise table.error(row, str(error)) from error
        if student or submitted:
            file = file.replace("\\", "/").removeprefix("./").strip("/")
            yield Statement(f"{path}, line {row.line}", file, student, submitted)


class _Place(NamedTuple):
    """A file or folder that a stated path fits."""

    inside: bool  # Whether the path fits without the source's own name.
    name: str  # Within the source.
    whole: str  # With the source's path.


def _files_meant(statements: Sequence[Statement], items: Sequence[Item]) -> dict[Statement, list[Item]]:
    """For each stated file or folder, its files. A path may leave out the folders above it."""
    fits: dict[str, defaultdict[_Place, list[Item]]] = {statement.file: defaultdict(list) for statement in statements}
    last_parts = {file.rpartition("/")[2] for file in fits}
    for item in items if fits else ():
        parts = item.kept.place.split("/")
        top = len(parts) - item.entry.name.count("/") - 1
        for end in (end for end in range(max(top, 1), len(parts) + 1) if parts[end - 1] in last_parts):
            for start in range(end):
                if (path := "/".join(parts[start:end])) in fits:
                    fits[path][_Place(start >= top, "/".join(parts[top:end]), "/".join(parts[:end]))].append(item)
    return {statement: _one_meaning(statement, fits[statement.file]) for statement in statements}


def _one_meaning(statement: Statement, fits: dict[_Place, list[Item]]) -> list[Item]:
    places = [place for place, items in fits.items() if counting(items)]
    places = [p for p in places if p.name == statement.file] or [p for p in places if p.inside] or places
    contents = {place: {item.entry.checksum for item in counting(fits[place])} for place in places}
    fullest = max(places, key=lambda place: len(contents[place]), default=None)
    # A platform's name stands for one account in any download. Other names come again on other people's files.
    about_account = statement.student not in ("", NOBODY) and not statement.submitted
    for place in places:
        assert fullest
        same_account = about_account and place.name == fullest.name and all(item.from_platform for item in fits[place])
        a_copy = contents[place] <= contents[fullest]
        same_source = fits[place][0].kept.source == fits[fullest][0].kept.source
        if place != fullest and (same_source or not (a_copy or same_account)):
            first, second = (each.name if same_source else each.whole for each in (fullest, place))
            raise InputError(
                f"{statement.where}: {statement.file!r} fits both {first!r} and {second!r}. Give the whole path."
            )
    return [item for place in places for item in fits[place]]
