"""The command that returns grades to a platform."""

from pathlib import Path

import click

from grader.cli.common import FILE, FOLDER
from grader.errors import InputError
from grader.platforms import PLATFORMS

_WITH_GRADEBOOK = [name for name, platform in PLATFORMS.items() if platform.score_heading]


@click.command()
@click.argument("sheet", type=click.Path(exists=True, path_type=Path))
@click.argument("graded", type=FOLDER)
@click.argument("platform", type=click.Choice(_WITH_GRADEBOOK, case_sensitive=False))
@click.option("--gradebook", type=FILE, help="Your own download from the platform, in which to fill one column.")
@click.option("--column", help="The column to fill, if its heading is not the assignment's name or title.")
@click.option("--roster", type=FILE, help="For an Otter zip: the roster that `grade` was given.")
def export(
    sheet: Path, graded: Path, platform: str, gradebook: Path | None, column: str | None, roster: Path | None
) -> None:
    """Write a platform's gradebook file and, if it takes one, its feedback zip in GRADED/export."""
    from grader.course.key import Folder
    from grader.course.roster import read_roster
    from grader.export.feedback_zip import write_feedback_zip
    from grader.export.folder import ExportFolder
    from grader.export.gradebook import write_gradebook
    from grader.integrations.otter.autograder import Autograder
    from grader.results.records import GradedFolder

    if sheet.is_file() != (roster is not None):
        raise InputError(f"{sheet}: an Otter autograder zip needs --roster, and a generated sheet has its own.")
    if roster:
        name = title = Autograder.open(sheet).name
        enrolled = read_roster(roster)
    else:
        key = Folder(sheet).read_key()
        name, title, enrolled = key.assignment.name, key.assignment.heading, key.students
    folder = GradedFolder(graded)
    students = folder.index(name).students
    if roster and not set(students) <= {student.id for student in enrolled}:
        raise InputError(f"{graded}: was not graded with {roster}. Run `covary grade` with this --roster first.")
    if not students:
        raise InputError(f"{graded}: holds no finished grading. Run `covary grade` first.")
    target, exports = PLATFORMS[platform], ExportFolder(graded)
    table, archive = exports.files(target)
    if gradebook and gradebook.resolve() == table.resolve():
        raise InputError(f"{gradebook}: is an earlier export, with earlier scores. Give the platform's own download.")
    exports.clear([target])  # First, so that an export that fails leaves no old file to be taken for the new one.
    notices = [f"Removed {file}, which was out of date." for file in exports.clear_stale(folder.results(students))]
    notices += write_gradebook(
        target,
        folder.results(students),
        enrolled,
        name=name,
        title=title,
        possible=next(folder.results(students)).possible,
        out=table,
        template=gradebook,
        column=column,
    )
    notices += write_feedback_zip(target, folder.results(students), folder.feedback, archive)
    for line in (*notices, *(f"Wrote {file}" for file in (table, archive) if file.exists())):
        click.echo(line)
