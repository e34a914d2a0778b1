"""The command that writes a quiz for a learning platform."""

from pathlib import Path

import click

from grader.cli.common import FILE, NEW_FILE, count, jobs_option, progress
from grader.errors import InputError
from grader.platforms.quizzes import NAMES

MOST_VARIANTS = 500


@click.command()
@click.argument("assignment", type=FILE)
@click.argument("platform", type=click.Choice(NAMES, case_sensitive=False))
@click.option(
    "--variants", type=click.IntRange(1, MOST_VARIANTS), default=20, show_default=True, help="Of each question."
)
@click.option("--out", type=NEW_FILE, required=True, help="The file to import.")
@click.option("--seed", help="Text that decides every draw.  [default: a random secret]")
@jobs_option
def quiz(assignment: Path, platform: str, variants: int, out: Path, seed: str | None, jobs: int | None) -> None:
    """Write variants of each question as a quiz that the platform marks itself."""
    from grader.deliver.quiz import Quiz, format_of
    from grader.parallel import cores

    suffix = format_of(platform).suffix
    if out.suffix.lower() != suffix:
        raise InputError(f"{out}: the name of a quiz for {platform.title()} must end in {suffix}.")
    planned = Quiz(assignment, platform, variants, seed)
    for notice in planned.notices:
        click.echo(notice)
    planned.write(out, progress(planned.items(jobs or cores()), len(planned.orders), "Drawing"))
    total = round(sum(points for _, points, _ in planned.groups), 2)
    click.echo(
        f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB). Each student gets {count(len(planned.groups), 'question')} "
        f"of its {len(planned.orders)}, for {total:g} point{'s' * (total != 1)}."
    )
    click.echo(f"{planned.format.next_steps} Keep the file from students: it holds the answers.")
