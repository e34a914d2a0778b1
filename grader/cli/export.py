"""The command that returns grades to a platform."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.common import FILE, FOLDER, moved_course_option
from grader.cli.opening import graded_plan
from grader.cli.summary import say_what_changed
from grader.errors import InputError
from grader.platforms import PLATFORMS, WITH_GRADEBOOK

if TYPE_CHECKING:
    from grader.results.ledger import Ledger


def _still_flagged(ledger: "Ledger") -> list[str]:
    from grader.people import some_of
    from grader.results.flags import FLAGS, WORTH_A_LOOK
    from grader.results.reviewed import flags_to_look_at

    reviewed, exported = ledger.reviewed(), (result for result in ledger.results() if not result.withheld)
    flagged = [(flag, result.student) for result in exported for flag in flags_to_look_at(result, reviewed)]
    groups = {flag: [student for each, student in flagged if each == flag] for flag in WORTH_A_LOOK}
    return [f"Exported, but worth a look: {some_of(who)}. {FLAGS[flag]}" for flag, who in groups.items() if who]


@click.command()
@click.argument("sheet", type=click.Path(exists=True, path_type=Path))
@click.argument("graded", type=FOLDER)
@click.argument("platform", type=click.Choice(WITH_GRADEBOOK, case_sensitive=False))
@click.option("--gradebook", type=FILE, help="Your own download from the platform, in which to fill one column.")
@click.option("--column", help="The column to fill, if its heading is not the assignment's name or title.")
@click.option("--roster", type=FILE, help="For an Otter zip: the roster that `grade` was given.")
@moved_course_option
def export(
    sheet: Path,
    graded: Path,
    platform: str,
    gradebook: Path | None,
    column: str | None,
    roster: Path | None,
    course: Path | None,
) -> None:
    """Write a platform's gradebook file and, if it takes one, its feedback zip in GRADED/export.

    The scores follow the points, marks and late policy as they are now.
    """
    from grader.export.feedback_zip import write_feedback_zip
    from grader.export.folder import ExportFolder
    from grader.export.gradebook import write_gradebook
    from grader.grading.batch import current_results

    target, exports = PLATFORMS[platform], ExportFolder(graded)
    table, archive = exports.files(target)
    if gradebook and gradebook.resolve() == table.resolve():
        raise InputError(f"{gradebook}: is an earlier export, with earlier scores. Give the platform's own download.")
    exports.clear([target])  # First, so that an export that fails leaves no old file to be taken for the new one.
    plan = graded_plan(sheet, graded, roster, course)
    with current_results(plan, graded) as batch:
        say_what_changed(batch)
        results = batch.ledger.results
        notices = [f"Removed {file}, which was out of date." for file in exports.clear_stale(results())]
        notices += _still_flagged(batch.ledger)
        notices += write_gradebook(
            target,
            results(),
            plan.students,
            name=plan.name,
            title=plan.title,
            possible=batch.ledger.rules.total,
            out=table,
            template=gradebook,
            column=column,
        )
        notices += write_feedback_zip(target, results(), batch.folder.feedback, archive)
    for line in (*notices, *(f"Wrote {file}" for file in (table, archive) if file.exists())):
        click.echo(line)
