"""All that stands between a class and its export."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from grader.desk.classroom import Classroom
from grader.results import holds
from grader.results.flags import FLAGS, WORTH_A_LOOK
from grader.results.result import Result
from grader.results.store import sibling
from grader.tables import has_headings, read_table, tables_like

REVIEWED = ("student", "flag")


@dataclass
class Todo:
    held: list[tuple[Result, list[tuple[str, str]]]] = field(default_factory=list)  # With each reason and remedy.
    unreadable: list[Result] = field(default_factory=list)
    failed: list[Result] = field(default_factory=list)
    absent: list[Result] = field(default_factory=list)
    late: list[Result] = field(default_factory=list)
    flagged: list[tuple[Result, str, str]] = field(default_factory=list)  # With the flag and its meaning.
    final: int = 0


def todo_of(room: Classroom, reviewed: set[tuple[str, str]]) -> Todo:
    todo = Todo()
    for result in sorted(map(room.result, room.students), key=lambda result: result.name.casefold()):
        todo.final += not result.withheld
        if result.status != "graded":
            getattr(todo, result.status).append(result)
        elif result.holds:
            todo.held.append((result, list(reasons_held(result))))
        if result.penalty and (result.student, "late") not in reviewed:
            todo.late.append(result)
        looks = (flag for flag in WORTH_A_LOOK if flag in result.flags and (result.student, flag) not in reviewed)
        todo.flagged += [(result, flag, FLAGS[flag]) for flag in looks if result.override is None]
    return todo


def reasons_held(result: Result) -> Iterator[tuple[str, str]]:
    for hold in result.holds:
        reason = holds.describe(hold.cause, hold.subject, 1).removeprefix("1 ")
        parts = f" ({', '.join(hold.parts[:5])}{', ...' * (len(hold.parts) > 5)})" if hold.parts else ""
        yield f"{reason[0].upper()}{reason[1:]}{parts}.", holds.remedy(hold.cause)


def reviewed_in(marks_file: Path) -> set[tuple[str, str]]:
    """The flags at which a person has looked, and seen nothing to do."""
    found = set()
    for file in tables_like(sibling(marks_file, "reviewed")):
        table = read_table(file, has_headings(REVIEWED), f"the columns {','.join(REVIEWED)}")
        student, flag = map(table.column, REVIEWED)
        found |= {(row.get(student), row.get(flag)) for row in table.rows}
    return found
