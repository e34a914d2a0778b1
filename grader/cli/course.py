"""Commands for setting an assignment and handing it out."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.common import FILE, FOLDER, NEW_FOLDER, count, jobs_option, progress

if TYPE_CHECKING:
    from grader.course.sheet import Sheet


@click.command()
@click.argument("assignment", type=FILE)
@click.option("--roster", type=FILE, required=True, help="The class: id,name, or a platform's own export.")
@click.option("--out", type=NEW_FOLDER, required=True, help="The folder for the handouts and the key.")
@click.option("--seed", help="Text that decides every draw.  [default: a random secret]")
@click.option("--redraw", multiple=True, metavar="ID", help="Give this student new numbers. May be repeated.")
@click.option("--drop", multiple=True, metavar="ID", help="Take this student out of the class. May be repeated.")
@click.option("--readmit", multiple=True, metavar="ID", help="Undo --drop, with the same numbers. May be repeated.")
@jobs_option
def generate(
    assignment: Path, roster: Path, out: Path, seed: str | None, jobs: int | None, **changes: tuple[str, ...]
) -> None:
    """Write a handout and a worked solution for each student, and the key.

    Run it again to add students. Variants that were issued stay as they are.
    """
    from grader.course.key import Folder
    from grader.course.roster import read_roster
    from grader.deliver.enrolment import Changes
    from grader.deliver.generate import Generation
    from grader.files import write
    from grader.parallel import cores

    folder = Folder(out)
    with folder.locked():
        generation = Generation(assignment, read_roster(roster), out, seed, Changes(**changes))
        for notice in generation.notices:
            click.echo(notice)
        bundles = [file for file in (folder.pickup_page, folder.moodle_handouts) if file.exists()]
        for file in bundles if generation.todo or any(changes.values()) else ():
            write(file, b"")  # If this run is cut short, it serves nothing stale, and the next run rebuilds it.
            folder.remove_further_pickup_pages()
        written = len(list(progress(generation.run(jobs or cores()), len(generation.todo), "Generating")))
        kept = len(generation.sheet.key.students) - written
        click.echo(f"Wrote {count(written, 'handout')} in {folder.handouts}{f', and kept {kept}' * bool(kept)}.")
        for file in bundles:
            if not file.stat().st_size:
                _rebuild(generation.sheet, file)
    click.echo(f"Keep {folder.private} from students: it holds the key and the solutions.")


def _rebuild(sheet: "Sheet", file: Path) -> None:
    if file == sheet.folder.pickup_page:
        _write_pickup_pages(sheet)
    elif sheet.folder.handout_worksheet.exists():
        _write_moodle_zip(sheet, sheet.folder.handout_worksheet)
    else:
        file.unlink()
        click.echo(f"Removed {file}, which was out of date. Make it again with `covary handout --moodle`.")
        return
    click.echo(f"Rebuilt {file}. Post it again, in place of the old one.")


def _write_pickup_pages(sheet: "Sheet") -> None:
    from grader.deliver.pickup import write_pickup_pages

    first, *further = write_pickup_pages(sheet)
    if further:
        click.echo(
            f"One page cannot hold this class. Post {further[0].name} to {further[-1].name} with {first.name}, "
            "which tells each student which of them to open."
        )


def _write_moodle_zip(sheet: "Sheet", worksheet: Path) -> None:
    from grader.course.roster import read_worksheet
    from grader.platforms.moodle import write_handouts

    folder = sheet.folder
    for notice in write_handouts(
        folder.handouts, sheet.key.students, read_worksheet(worksheet), folder.moodle_handouts
    ):
        click.echo(notice)


@click.command()
@click.argument("sheet", type=FOLDER)
@click.option("--moodle", type=FILE, metavar="WORKSHEET", help="Write Moodle's per-student file zip instead.")
def handout(sheet: Path, moodle: Path | None) -> None:
    """Write one page to post, where each student types their id and gets their own notebook."""
    from grader.course.key import Folder
    from grader.course.sheet import Sheet
    from grader.files import write

    folder = Folder(sheet)
    with folder.locked():
        opened = Sheet.open(sheet)
        for student in opened.key.students:
            opened.student_key(student.id)  # Refuses a redraw that was cut short, whose old handout is still there.
        if moodle:
            _write_moodle_zip(opened, moodle)
            write(folder.handout_worksheet, moodle.read_bytes())
            click.echo(f"Wrote {folder.moodle_handouts}")
        else:
            _write_pickup_pages(opened)
            click.echo(f"Wrote {folder.pickup_page}")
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
