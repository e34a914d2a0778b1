"""The flags at which a person has looked, and seen nothing to do. That changes no score."""

from collections.abc import Callable
from pathlib import Path

from grader.results.finding import Finding
from grader.results.flags import WORTH_A_LOOK
from grader.results.marker_files import put_row, sibling
from grader.results.marks import work_code
from grader.results.result import Result
from grader.tables import has_headings, read_table, tables_like

HEADER = ("student", "flag", "work")

Reviewed = set[tuple[str, str]]  # Students and flags.


def add_reviewed(marks_file: Path, marker: str, student: str, flag: str, finding: Finding) -> None:
    put_row(sibling(marks_file, "reviewed", marker), HEADER, (student, flag, _work(finding)))


def read_reviewed(marks_file: Path, finding_of: Callable[[str], Finding | None]) -> Reviewed:
    """A row lapses when the student hands in other work, unless it names none."""
    found = set()
    for file in tables_like(sibling(marks_file, "reviewed")):
        table = read_table(file, has_headings(HEADER), f"the columns {','.join(HEADER)}")
        columns = [table.column(name) for name in HEADER]
        for student, flag, work in (map(row.get, columns) for row in table.rows):
            if (finding := finding_of(student)) and work in ("", _work(finding)):
                found.add((student, flag))
    return found


def flags_to_look_at(result: Result, reviewed: Reviewed) -> list[str]:
    """A total that a person has set needs no other look."""
    flags = result.flags if result.override is None else ()
    return [flag for flag in WORTH_A_LOOK if flag in flags and (result.student, flag) not in reviewed]


def _work(finding: Finding) -> str:
    return work_code(finding, ("", ""))
