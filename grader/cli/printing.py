"""The command that puts a sheet on paper."""

from pathlib import Path

import click

from grader.cli.common import FOLDER, count, jobs_option, moved_course_option, progress

MOST_SPARES = 1000


@click.command("print")
@click.argument("sheet", type=FOLDER)
@click.option(
    "--spares",
    type=click.IntRange(0, MOST_SPARES),
    help="Unnamed versions, for anybody without a paper.  [default: one for every 20 students, and at least 2]",
)
@moved_course_option
@jobs_option
def print_papers(sheet: Path, spares: int | None, course: Path | None, jobs: int | None) -> None:
    """Write each student's paper, the markers' key, and a blank table for the answers."""
    from grader.course.key import Folder
    from grader.course.sheet import Sheet
    from grader.deliver.printing import Printing
    from grader.parallel import cores

    folder = Folder(sheet)
    with folder.locked():
        opened = Sheet.open(sheet, course)
        for notice in opened.notices:
            click.echo(notice)
        printing = Printing(opened, spares)
        papers = len(list(progress(printing.run(jobs or cores()), len(printing.students), "Printing")))
    if printing.omissions:
        click.echo("These parts are not asked. They do not count, and the others are scaled to the total:")
    for part, times in sorted(printing.omissions.items()):
        some = f", on {count(times, 'paper')}" * (times < papers)
        supplied = " Its result is printed, for the parts that follow." * part.supplied
        click.echo(f"  {part.label} {part.variable} ({part.exercise}{some}), because {part.reason}.{supplied}")
    named, spare = count(papers - len(printing.spares), "paper"), count(len(printing.spares), "spare")
    click.echo(f"Wrote {named} and {spare} in {folder.papers}. Open it in a browser, and print.")
    click.echo(f"The markers' key is {folder.markers_key}. Keep it from students.")
    for table in printing.kept_tables:
        click.echo(f"Kept {table}, which has been edited. To get a blank one, move it away and print again.")
    workbook, table = folder.blank_tables
    click.echo(f"Type the answers into {workbook} or {table.name}, and give that file to `covary grade`.")
