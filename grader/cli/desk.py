"""The command that opens the desk."""

import getpass
import re
import webbrowser
from functools import partial
from pathlib import Path

import click

from grader.cli.common import FILE, FOLDER, moved_course_option
from grader.cli.opening import graded_plan
from grader.errors import InputError


@click.command()
@click.argument("sheet", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.argument("graded", type=FOLDER)
@click.argument("grade_options", nargs=-1, type=click.UNPROCESSED, metavar="[-- GRADE OPTIONS]")
@click.option("--marker", metavar="NAME", help="Whose marks file to write.  [default: your user name]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--roster", type=FILE, help="For an Otter zip: the roster that `grade` was given.")
@moved_course_option
def desk(
    sheet: Path,
    graded: Path,
    grade_options: tuple[str, ...],
    marker: str | None,
    no_browser: bool,
    roster: Path | None,
    course: Path | None,
) -> None:
    """Mark, settle and return the class in GRADED, in your browser.

    Options after `--`, such as `-- --python .venv/bin/python`, go to `covary grade` when you grade again.
    """
    from grader.desk.classroom import Watched
    from grader.desk.commands import Commands
    from grader.desk.server import serving
    from grader.results.folder import GradedFolder

    name = re.sub(r"[^\w.]+", "-", marker or getpass.getuser()).strip("-.").lower()[:50]
    if not name:
        raise InputError(f"{marker!r} cannot be part of a file's name. Give --marker some letters.")
    # Absolute, since the working folder changes while an exercise's code runs.
    graded, roster, course = graded.absolute(), roster and roster.absolute(), course and course.absolute()

    open_plan = partial(graded_plan, sheet, graded, roster, course)
    for_both = [f"--{option}={value}" for option, value in (("roster", roster), ("course", course)) if value]
    commands = Commands(sheet, graded, for_both, grade_options, Path.cwd())
    with serving(Watched(open_plan, GradedFolder(graded)), name, commands) as (address, serve):
        click.echo(f"The desk is at {address}\nYou mark as {name}. Everything is saved as you go. Ctrl-C closes it.")
        if not no_browser:
            webbrowser.open(address)
        serve()
