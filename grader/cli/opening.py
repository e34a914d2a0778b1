"""Opening what SHEET names: a generated folder, or an Otter autograder zip."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.errors import InputError

if TYPE_CHECKING:
    from grader.course.sheet import Sheet
    from grader.grading.batch import Options
    from grader.grading.plan import GradingPlan


def open_sheet(folder: Path, course: Path | None) -> "Sheet":
    from grader.course.sheet import Sheet

    sheet = Sheet.open(folder, course)
    for notice in sheet.notices:
        click.echo(notice, err=True)
    return sheet


def otter_plan(
    archive: Path,
    roster: Path | None,
    cell_seconds: float | None,
    memory_mb: int | None,
    manual_points: tuple[float, ...],
    options: "Options",
) -> "GradingPlan":
    from grader.course.roster import read_roster
    from grader.integrations.otter.autograder import Autograder
    from grader.integrations.otter.manual import ManualQuestions
    from grader.integrations.otter.plan import OtterPlan
    from grader.limits import Limits

    usual = Limits()
    limits = Limits(cell_seconds or usual.cell_seconds, memory_mb=memory_mb or usual.memory_mb)
    autograder, students = Autograder.open(archive), read_roster(roster) if roster else None
    return OtterPlan.of(autograder, students, limits, options, ManualQuestions(manual_points))


def graded_otter_plan(archive: Path, roster: Path, graded: Path) -> "GradingPlan":
    from grader.course.roster import read_roster
    from grader.integrations.otter.autograder import Autograder
    from grader.integrations.otter.plan import OtterPlan
    from grader.results.folder import GradedFolder

    autograder, students = Autograder.open(archive), read_roster(roster)
    index = GradedFolder(graded).index(autograder.name)
    if not set(index.students) <= {student.id for student in students}:
        raise InputError(f"{graded}: was not graded with {roster}. Run `covary grade` with this --roster first.")
    return OtterPlan.as_graded(autograder, students, index)
