"""The command that shows Covary at work on a simulated class."""

from pathlib import Path

import click

from grader.cli.common import NEW_FOLDER, count
from grader.cli.summary import run_and_summarise


@click.command()
@click.option("--out", type=NEW_FOLDER, default="covary-demo", show_default=True)
def demo(out: Path) -> None:
    """Generate a sheet, simulate a class, and grade it."""
    from grader.demo.course import prepare
    from grader.grading.batch import Options, grading
    from grader.grading.sheet_plan import SheetPlan
    from grader.run.machine_check import try_sandbox
    from grader.run.setup import Setup

    sheet, submissions, example = prepare(out)
    click.echo(
        f"Generated {count(len(sheet.key.students), 'handout')} in {sheet.folder.handouts}, and simulated a class."
    )
    if problem := try_sandbox(Setup()):
        click.echo(
            f"Running the demo's own notebooks unconfined, because {problem}.\n"
            "`covary grade` will refuse to run students' notebooks this way. `covary doctor` lists the ways forward."
        )
    options = Options(Setup(sandbox=not problem), solutions=True)
    with grading(SheetPlan.of(sheet), submissions, out / "graded", options) as batch:
        tally = run_and_summarise(batch)
    click.echo(f"A student's feedback: {batch.folder.page(example)}")
    if tally.failures:
        raise SystemExit(1)
