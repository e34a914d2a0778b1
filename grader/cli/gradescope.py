"""The command that exports a sheet to Gradescope."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.common import FILE, FOLDER, NEW_FILE, count, moved_course_option
from grader.cli.opening import open_sheet

if TYPE_CHECKING:
    from grader.integrations.gradescope.settings import Visibility


@click.command()
@click.argument("sheet", type=FOLDER)
@click.option("--out", type=NEW_FILE, default="autograder.zip", show_default=True)
@click.option(
    "--visibility",
    type=click.Choice(["after_published", "after_due_date", "visible"]),
    default="after_published",
    show_default=True,
    help="When students see scores and verdicts. If at once, resubmitting finds the right choices.",
)
@click.option("--no-solutions", is_flag=True, help="Leave out the worked solutions, which show after publishing.")
@click.option(
    "--container-mb", type=click.IntRange(512), default=768, show_default=True, help="The memory set on Gradescope."
)
@click.option("--requirements", type=FILE, help="More packages for the notebooks, in pip's format.")
@moved_course_option
def gradescope(
    sheet: Path,
    out: Path,
    visibility: "Visibility",
    no_solutions: bool,
    container_mb: int,
    requirements: Path | None,
    course: Path | None,
) -> None:
    """Write one Gradescope autograder zip for everyone on SHEET."""
    from grader.integrations.gradescope.export import write_autograder
    from grader.integrations.gradescope.settings import FORMAT, Settings

    opened = open_sheet(sheet, course)
    solutions = not no_solutions and visibility == "after_published"
    if not (solutions or no_solutions):
        click.echo(
            "Worked solutions are left out, since Gradescope shows no total while they are hidden. "
            "To add them after the deadline, export without --visibility and regrade.",
            err=True,
        )
    for notice in write_autograder(opened, out, Settings(FORMAT, visibility, solutions, container_mb), requirements):
        click.echo(notice, err=True)
    click.echo(
        f"Wrote {out} for {count(len(opened.key.students), 'student')}. It holds the key: keep it private.\n"
        f"On Gradescope, set the autograder's points to {opened.total:g}."
    )
