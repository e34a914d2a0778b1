"""The instructor's own table `file,student,submitted`, which outranks what the download says."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from grader.course.roster import not_on_roster
from grader.errors import InputError
from grader.intake.identity import Directory
from grader.intake.layouts import Item
from grader.tables import has_headings, read_table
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
    if path is None or not path.exists():
        return []
    table = read_table(path, has_headings(_FILE + _STUDENT), "the columns file,student,submitted")
    columns = [table.column(*names) for names in (_FILE, _STUDENT, _SUBMITTED)]
    if columns.count(None) > 1:
        raise InputError(f"{path}: needs at least two of the columns file,student,submitted.")
    statements: dict[tuple[str, str], Statement] = {}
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
        file = file.replace("\\", "/").removeprefix("./").strip("/")
        statement = Statement(f"{path}, line {row.line}", file, student, submitted)
        earlier = statements.setdefault((file, "" if file else student), statement)
        if earlier[1:] != statement[1:]:
            raise table.error(row, f"says something else of {file or student!r} than {earlier.where}.")
    return [statement for statement in statements.values() if statement.student or statement.submitted]


def files_meant(statements: Sequence[Statement], items: Sequence[Item]) -> dict[str, list[Item]]:
    """For each stated file or folder, its files. A path may leave out the folders above it."""
    places: dict[str, defaultdict[str, list[Item]]] = {s.file: defaultdict(list) for s in statements if s.file}
    for item in items if places else ():
        parts = item.entry.name.split("/")[:50]
        for end in range(1, len(parts) + 1):
            for start in range(end):
                if (path := "/".join(parts[start:end])) in places:
                    places[path]["/".join(parts[:end])].append(item)
    meant = {}
    for where, file, _, _ in statements:
        found = places.get(file, defaultdict(list))
        if file not in found and len(found) > 1:
            first, second, *_ = found
            raise InputError(f"{where}: {file!r} fits both {first!r} and {second!r}. Give the whole path.")
        meant[file] = found.get(file) or next(iter(found.values()), [])
    return meant
