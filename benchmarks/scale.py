"""Every command, timed as a whole process at several sizes of class and on heavier notebooks."""

import random
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from benchmarks.classes import SimulatedClass, timed
from benchmarks.worked import CORE, WITH_STATSMODELS, WORKED
from grader.course import bank
from grader.demo.classroom import typed_answers

COLUMNS = ["`generate`", "`handout`", "`grade`", "`grade` again", "`export`", "Peak MB, `generate`", "Peak MB, `grade`"]


def _row(label: str, size: int, questions: Sequence[str], sources: Mapping[str, str] | None, *options: str) -> None:
    """Without `sources`, answers are typed numbers with a slip in half of the questions, which costs marking most."""
    with tempfile.TemporaryDirectory() as folder:
        group, chance = SimulatedClass(Path(folder), size, questions), random.Random(0)
        for student in group.students:
            group.submit(student, sources or typed_answers(group.sheet, student, chance, slip_rate=0.5, rounding=True))
        handout = timed("handout", "hw1", cwd=group.root)
        first, again = group.grade(*options, memory=True), group.grade(*options)
        export = timed("export", "hw1", "graded", "brightspace", cwd=group.root)
    seconds = [f"{timing.seconds:.2f}" for timing in (group.generating, handout, first, again, export)]
    click.echo(f"| {label} | {size} | {' | '.join(seconds)} | {group.generating.peak_mb:.0f} | {first.peak_mb:.0f} |")


@click.command(help=__doc__)
@click.option("--sizes", default="1,30,1000,10000", show_default=True)
@click.option("--heavy", default=200, show_default=True, help="The size of class for the heavier notebooks.")
def main(sizes: str, heavy: int) -> None:
    click.echo(f"| Notebooks | Students | {' | '.join(COLUMNS)} |\n|---|{'--:|' * (len(COLUMNS) + 1)}")
    for size in sizes.split(","):
        _row("Four exercises, in pandas", int(size), CORE, WORKED)
    _row("Typed numbers, with slips", heavy, CORE, None)
    _row("With `--solutions`", heavy, CORE, WORKED, "--solutions")
    _row("With statsmodels", heavy, CORE, WITH_STATSMODELS)
    _row("Every exercise, with slips", heavy, list(bank.catalogue()), None)
    click.echo("\n| Command | Seconds |\n|---|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for words in ("--help", "list", "doctor", "preview elasticity", "practice elasticity", "demo", "audit"):
            click.echo(f"| `covary {words}` | {timed(*words.split(), cwd=Path(folder)).seconds:.2f} |")


if __name__ == "__main__":
    main()
