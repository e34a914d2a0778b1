"""The command that joins several assignments' results."""

from pathlib import Path

import click

from grader.cli.common import FOLDER, NEW_FOLDER, count


@click.command()
@click.argument("graded", type=FOLDER, nargs=-1, required=True)
@click.option("--out", type=NEW_FOLDER, default="term", show_default=True, help="Where term.csv and term.html go.")
def term(graded: tuple[Path, ...], out: Path) -> None:
    """Join several results folders: totals, missing work, and the slips that recur.

    Each is as its last grading left it. A student has a total once none of their scores waits.
    """
    from grader.report.term import write_term
    from grader.results.term import Term

    joined = Term(graded)
    write_term(joined, out)
    for notice in joined.notices:
        click.echo(notice, err=True)
    waiting = sum(person.total is None for person in joined.people)
    missing = sum(person.missing > 0 for person in joined.people)
    click.echo(
        f"{count(len(joined.people), 'student')}, {count(len(joined.columns), 'assignment')}. "
        f"No final total yet: {waiting}. With missing work: {missing}."
    )
    click.echo(f"Wrote {out / 'term.csv'}. Open {out / 'term.html'}")
