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


def graded_plan(sheet: Path, graded: Path, roster: Path | None, course: Path | None) -> "GradingPlan":
    """For a command that works on the results of an earlier grading."""
    from grader.grading.sheet_plan import SheetPlan

    if sheet.is_file() != (roster is not None):
        raise InputError(f"{sheet}: an Otter autograder zip needs --roster, and a generated sheet has its own.")
    return _graded_otter_plan(sheet, roster, graded) if roster else SheetPlan.of(open_sheet(sheet, course))


def _graded_otter_plan(archive: Path, roster: Path, graded: Path) -> "GradingPlan":
    from grader.course.roster import read_roster
    from grader.integrations.otter.autograder import Autograder
    from grader.integrations.otter.plan import OtterPlan
    from grader.results.folder import GradedFolder

    autograder, students = Autograder.open(archive), read_roster(roster)
    index = GradedFolder(graded).index(autograder.name)
    if not set(index.students) <= {student.id for student in students}:
        raise InputError(f"{graded}: was not graded with {roster}. Run `covary grade` with this --roster first.")
    return OtterPlan.as_graded(autograder, students, index)
