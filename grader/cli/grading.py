"""The command that grades."""

import os
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

import click

from grader.cli.common import FILE, NEW_FOLDER, count, jobs_option, moved_course_option
from grader.cli.opening import open_sheet, otter_plan
from grader.cli.summary import run_and_summarise, say_list
from grader.errors import InputError


def _points(context: click.Context, option: click.Parameter, text: str | None) -> tuple[float, ...]:
    entries = [] if text is None else text.split(",")
    if not all(re.fullmatch(r"\s*(\d{1,6}(\.\d*)?|\.\d+)\s*", entry) for entry in entries):
        raise click.BadParameter(f"{text!r} is not the points of each question, such as 2,1.5,3.")
    return tuple(map(float, entries))


@click.command()
@click.argument("sheet", type=click.Path(exists=True, path_type=Path))
@click.argument("submissions", type=click.Path(exists=True, path_type=Path), required=False)
@click.option("--out", type=NEW_FOLDER, default="graded", show_default=True, help="The folder for the results.")
@click.option("--fresh", is_flag=True, help="Forget the submissions that the results folder holds. Marks are kept.")
@click.option("--solutions", is_flag=True, help="Put right answers and worked solutions in the feedback.")
@click.option("--threshold", type=click.FloatRange(0, 100), metavar="PERCENT", help="Exit with 1 below this score.")
@click.option("--follow-up", is_flag=True, help="SUBMISSIONS is the table of a follow-up. No score changes.")
@click.option("--worksheet", type=FILE, help="Moodle's grading worksheet, which has identities and times.")
@click.option("--python", metavar="PATH", help="Run notebooks in this Python, such as the course's environment.")
@click.option("--rerun", is_flag=True, help="Run every notebook, also those that have not changed.")
@click.option("--scheduler", metavar="ADDRESS", help="Run notebooks on this Dask cluster.")
@click.option("--no-sandbox", is_flag=True, help="Let student code do all that you can do on this machine.")
@click.option("--roster", type=FILE, help="For an Otter zip: the class.  [default: the files name the students]")
@click.option("--cell-seconds", type=click.FloatRange(0.1, 86_400), help="For an Otter zip.  [default: 30]")
@click.option("--memory-mb", type=click.IntRange(64, 1_000_000), help="For an Otter zip.  [default: 2048]")
@click.option(
    "--manual-points",
    metavar="2,3",
    callback=_points,
    help="For an Otter zip: the points of each manual question, or 0 if they are marked elsewhere.",
)
@moved_course_option
@jobs_option
def grade(
    sheet: Path,
    submissions: Path | None,
    out: Path,
    fresh: bool,
    solutions: bool,
    threshold: float | None,
    follow_up: bool,
    worksheet: Path | None,
    python: str | None,
    rerun: bool,
    scheduler: str | None,
    no_sandbox: bool,
    roster: Path | None,
    cell_seconds: float | None,
    memory_mb: int | None,
    manual_points: tuple[float, ...],
    course: Path | None,
    jobs: int | None,
) -> None:
    """Grade SUBMISSIONS (a folder, a zip, a notebook or a table) against SHEET, and add them to the results.

    SHEET is the folder that `generate` wrote, or an Otter autograder zip. Without SUBMISSIONS, those
    that were given before are graded again.
    """
    from grader.grading.batch import Options, grading
    from grader.grading.sheet_plan import SheetPlan
    from grader.run.setup import Setup

    if follow_up:
        if fresh or not (submissions and submissions.is_file() and sheet.is_dir()):
            raise click.UsageError("--follow-up takes a sheet's folder and one table of answers, and no --fresh.")
        _grade_follow_up(sheet, submissions, out, course)
        return
    if python and not scheduler:
        # Not resolved: a virtual environment is found by the link's own place.
        if not (found := shutil.which(python)):
            raise InputError(f"{python}: not a program. Name the environment's python, such as .venv/bin/python.")
        python = os.path.abspath(found)
    if (
        scheduler
    ):  # Students are then marked in threads, and an exercise's code in one changes the working folder of all.
        sheet, submissions, out = sheet.absolute(), submissions and submissions.absolute(), out.absolute()
        course = course and course.absolute()
    setup = Setup(python or sys.executable, sandbox=not no_sandbox)
    options = Options(setup, solutions, rerun, jobs, scheduler, worksheet, fresh)
    if sheet.is_file():
        plan = otter_plan(sheet, roster, cell_seconds, memory_mb, manual_points, options)
    elif roster or cell_seconds or memory_mb or manual_points:
        raise InputError(
            f"{sheet}: has its own roster, and its limits are in the assignment file. "
            "--roster, --cell-seconds, --memory-mb and --manual-points are for an Otter autograder zip."
        )
    else:
        plan = SheetPlan.of(open_sheet(sheet, course))
    with grading(plan, submissions, out, options) as batch:
        tally = run_and_summarise(batch)
        passed = threshold is None or _meets(threshold, batch.percents())
    if tally.failures or not passed:
        raise SystemExit(1)


def _grade_follow_up(sheet: Path, table: Path, out: Path, course: Path | None) -> None:
    from grader.grading.follow_up import FollowUpGrading
    from grader.results.folder import GradedFolder

    grading = FollowUpGrading(open_sheet(sheet, course), table, GradedFolder(out))
    results = grading.run()
    statuses = Counter(result.status for result in results)
    click.echo(", ".join(f"{number} {status}" for status, number in statuses.most_common()) + ".")
    say_list("Not graded", grading.refused)
    say_list(
        "Held (correct the table, and grade it again)", [f"{r.student}: {r.problem}" for r in results if r.problem]
    )
    click.echo(f"Wrote {grading.file}. The homework's scores are as they were.")


def _meets(threshold: float, percents: list[float | None]) -> bool:
    below = sum(percent is None or percent < threshold for percent in percents)
    if below or not percents:
        what = count(below, "submission") if below else "nothing was graded"
        click.echo(f"Below the threshold of {threshold:g}%: {what}.")
    return bool(percents) and not below
