"""Commands for setting an assignment and handing it out."""

from pathlib import Path

import click

from grader.cli.common import FILE, FOLDER, NEW_FOLDER, count, jobs_option, progress


@click.command()
@click.argument("assignment", type=FILE)
@click.option("--roster", type=FILE, required=True, help="The class: id,name, or a platform's own export.")
@click.option("--out", type=NEW_FOLDER, required=True, help="The folder for the handouts and the key.")
@click.option("--seed", help="Text that decides every draw.  [default: a random secret]")
@click.option("--redraw", multiple=True, metavar="ID", help="Give this student new numbers. May be repeated.")
@jobs_option
def generate(
    assignment: Path, roster: Path, out: Path, seed: str | None, redraw: tuple[str, ...], jobs: int | None
) -> None:
    """Write a handout and a worked solution for each student, and the key.

    Run it again to add students. Variants that were issued stay as they are.
    """
    from grader.course.roster import read_roster
    from grader.deliver.generate import Generation
    from grader.parallel import cores

    generation = Generation(assignment, read_roster(roster), out, seed, redraw)
    written = len(list(progress(generation.run(jobs or cores()), len(generation.todo), "Generating")))
    kept = len(generation.sheet.key.students) - written
    folder = generation.sheet.folder
    click.echo(f"Wrote {count(written, 'handout')} in {folder.handouts}{f', and kept {kept}' * bool(kept)}.")
    click.echo(f"Keep {folder.private} from students: it holds the key and the solutions.")


@click.command()
@click.argument("sheet", type=FOLDER)
@click.option("--moodle", type=FILE, metavar="WORKSHEET", help="Write Moodle's per-student file zip instead.")
def handout(sheet: Path, moodle: Path | None) -> None:
    """Write one page to post, where each student types their id and gets their own notebook."""
    from grader.course.sheet import Sheet
    from grader.deliver.pickup import write_pickup_page
    from grader.platforms.moodle_handouts import write_moodle_handouts

    opened = Sheet.open(sheet)
    out = sheet / ("moodle-handouts.zip" if moodle else "pickup.html")
    if moodle:
        for notice in write_moodle_handouts(opened.folder.handouts, opened.key.students, moodle, out):
            click.echo(notice)
    else:
        write_pickup_page(opened, out)
    click.echo(f"Wrote {out}")
    if not moodle:
        click.echo("Post it where only the class can see it: whoever knows a student's id can fetch their handout.")


@click.command()
@click.argument("folder", type=NEW_FOLDER, default=".")
@click.option(
    "--source", help="Where CI installs Covary from: a git URL or a wheel.  [default: where this one is from]"
)
def init(folder: Path, source: str | None) -> None:
    """Lay out a private course repository, with pipelines that grade on every push."""
    from grader.course.scaffold import lay_out

    for line in lay_out(folder, source):
        click.echo(line)
