"""All that stands between a class and its export."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.desk.classroom import Classroom
from grader.results import holds
from grader.results.flags import FLAGS
from grader.results.result import Result
from grader.results.reviewed import Reviewed, flags_to_look_at


@dataclass
class Todo:
    held: list[tuple[Result, list[tuple[str, str]]]] = field(default_factory=list)  # With each reason and remedy.
    unreadable: list[Result] = field(default_factory=list)
    failed: list[Result] = field(default_factory=list)
    absent: list[Result] = field(default_factory=list)
    late: list[Result] = field(default_factory=list)
    flagged: list[tuple[Result, str, str]] = field(default_factory=list)  # With the flag and its meaning.
    final: int = 0


def todo_of(room: Classroom, reviewed: Reviewed) -> Todo:
    todo = Todo()
    for result in sorted(map(room.result, room.students), key=lambda result: result.name.casefold()):
        todo.final += not result.withheld
        if result.status != "graded":
            getattr(todo, result.status).append(result)
        elif result.holds:
            todo.held.append((result, list(reasons_held(result))))
        if result.penalty and (result.student, "late") not in reviewed:
            todo.late.append(result)
        todo.flagged += [(result, flag, FLAGS[flag]) for flag in flags_to_look_at(result, reviewed)]
    return todo


def reasons_held(result: Result) -> Iterator[tuple[str, str]]:
    for hold in result.holds:
        reason = holds.describe(hold.cause, hold.subject, 1).removeprefix("1 ")
        parts = f" ({', '.join(hold.parts[:5])}{', ...' * (len(hold.parts) > 5)})" if hold.parts else ""
        yield f"{reason[0].upper()}{reason[1:]}{parts}.", holds.remedy(hold.cause)
