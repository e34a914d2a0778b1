"""Extensions that were given at the desk. Each marker has a table of them, so that Git merges theirs."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from grader.course.late import Late, in_its_zone
from grader.tables import has_headings, read_table
from grader.times import read_time

HEADER = ("student", "until")


def with_granted(late: Late, files: Iterable[Path]) -> Late:
    """Where a student has several, the latest counts."""
    extensions = dict(late.extensions)
    for student, until in (row for file in files for row in _read(file)):
        until = in_its_zone(until, late.zone)
        extensions[student] = max(until, extensions.get(student, until))
    return replace(late, extensions=extensions)


def _read(file: Path) -> Iterator[tuple[str, datetime]]:
    table = read_table(file, has_headings(*([name] for name in HEADER)), f"the columns {','.join(HEADER)}")
    student, until = map(table.column, HEADER)
    for row in table.rows:
        try:
            yield row.get(student).casefold(), read_time(row.get(until))
        except ValueError as error:
            raise table.error(row, str(error)) from error
