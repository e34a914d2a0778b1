"""The command that puts a sheet on paper."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.common import FOLDER, count, jobs_option, moved_course_option, progress

if TYPE_CHECKING:
    from grader.course.sheet import Sheet

MOST_SPARES = 1000


@click.command("print")
@click.argument("sheet", type=FOLDER)
@click.option(
    "--spares",
    type=click.IntRange(0, MOST_SPARES),
    help="Unnamed versions, for anybody without a paper.  [default: one for every 20 students, and at least 2]",
)
@click.option("--follow-up", "graded", type=FOLDER, metavar="GRADED", help="Print a follow-up to this graded homework.")
@moved_course_option
@jobs_option
def print_papers(sheet: Path, spares: int | None, graded: Path | None, course: Path | None, jobs: int | None) -> None:
    """Write each student's paper, the markers' key, and a blank table for the answers."""
    from grader.course.key import Folder
    from grader.course.sheet import Sheet
    from grader.deliver.printing import Printing
    from grader.parallel import cores

    if graded and spares is not None:
        raise click.UsageError("A follow-up is made from a student's own homework, so it has no spares.")
    folder = Folder(sheet)
    with folder.locked():
        opened = Sheet.open(sheet, course)
        for notice in opened.notices:
            click.echo(notice)
        if graded:
            _print_follow_up(opened, graded, jobs or cores())
            return
        printing = Printing(opened, spares)
        papers = len(list(progress(printing.run(jobs or cores()), len(printing.students), "Printing")))
    if printing.omissions:
        click.echo("These parts are not asked. They do not count, and the others are scaled to the total:")
    for part, times in sorted(printing.omissions.items()):
        some = f", on {count(times, 'paper')}" * (times < papers)
        supplied = " Its result is printed, for the parts that follow." * part.supplied
        click.echo(f"  {part.label} {part.variable} ({part.exercise}{some}), because {part.reason}.{supplied}")
    named, spare = count(papers - len(printing.spares), "paper"), count(len(printing.spares), "spare")
    click.echo(f"Wrote {named} and {spare} in {_to_open(folder.papers, papers)}")
    click.echo(f"The markers' key is {folder.markers_key}. Keep it from students.")
    for table in printing.kept_tables:
        click.echo(f"Kept {table}, which has been edited. To get a blank one, move it away and print again.")
    workbook, table = folder.blank_tables
    click.echo(f"Type the answers into {workbook} or {table.name}, and give that file to `covary grade`.")


def _to_open(first: Path, papers: int) -> str:
    from grader.deliver.paper_files import files_for

    if len(files := files_for(first, papers)) == 1:
        return f"{first}. Open it in a browser, and print."
    return f"{len(files)} files, from {first} to {files[-1].name}. Open each in a browser, and print."


def _print_follow_up(sheet: "Sheet", graded: Path, jobs: int) -> None:
    from grader.people import some_of
    from grader.report.follow_up import FollowUpPrinting
    from grader.results.folder import GradedFolder

    printing, folder = FollowUpPrinting(sheet, GradedFolder(graded)), sheet.folder
    list(progress(printing.run(jobs), len(printing.students), "Printing"))
    for reason, students in printing.without.items():
        click.echo(f"No sheet for {some_of(sorted(students))}: {reason}.")
    sheets = count(len(printing.printed), "sheet")
    click.echo(f"Wrote {sheets} in {_to_open(folder.follow_up_sheets, len(printing.printed))}")
    click.echo("The sheets show right answers to the homework, so hand them out only after everybody's deadline.")
    click.echo(f"The markers' key is {folder.follow_up_key}. Keep it from students.")
    if printing.kept_table:
        click.echo(f"Kept {folder.follow_up_table}, which has been edited.")
    click.echo(f"To have them marked, type the answers into {folder.follow_up_table}, for `covary grade --follow-up`.")
