"""Running a batch, and telling the terminal how it went."""

from contextlib import nullcontext
from textwrap import shorten
from typing import TYPE_CHECKING

import click

from grader.cli.common import count, progress
from grader.pools import part_in

if TYPE_CHECKING:
    from grader.grading.batch import Batch
    from grader.report.tally import Tally


MOST_LISTED = 10


def run_and_summarise(batch: "Batch") -> "Tally":
    from grader.integrations.dask import ClusterRunner
    from grader.people import some_of

    address = batch.options.scheduler
    with ClusterRunner(address, batch.options.setup) if address else nullcontext() as cluster:
        for _ in progress(batch.run(cluster), len(batch.tasks), "Grading"):
            pass
    tally, out = batch.finish(), batch.folder.root
    click.echo(tally.headline)
    failures = [f"{student}: {problem}" for student, problem in tally.failures]
    say_list("Failed through Covary's fault or this machine's (the next grading tries again)", failures)
    hint = f"Not graded (assign files in {batch.plan.stated_file})"
    say_list(hint, [f"{file}: {reason}" for file, reason in batch.collection.unmatched])
    held = [f"{group.reason} ({some_of(group.students, 3)}). {group.remedy}" for group in tally.reasons_held]
    say_list("Held, and not exported", held)
    needed = [f"{package}: needed by {count(number, 'student')}" for package, number in tally.packages.most_common()]
    say_list("Missing packages (install them, or use --python, and grade again)", needed)
    if tally.left_off:
        names = ", ".join(dict.fromkeys(f"{question}_{part_in(part)}" for question, part in tally.left_off))
        click.echo(f"Not counted, since paper or a table cannot carry them: {names}. The rest is scaled to the total.")
    say_what_changed(batch)
    if batch.takes_solutions_out:
        click.echo("The feedback no longer shows solutions. To keep them, grade with --solutions.")
    if tally.flags:
        click.echo("Flags: " + ", ".join(f"{flag} {number}" for flag, number in tally.flags.most_common()))
    click.echo(f"Open {out / 'report.html'}")
    return tally


def say_what_changed(batch: "Batch") -> None:
    """With the marks that no longer apply, and a warning if solutions would reach students who are still at work."""
    say_list("Marked before the work changed (look again, and give a new mark)", batch.outdated_marks())
    changes = [f"{who}: {_score(was)} -> {_score(now)} ({shorten(why, 150)})" for who, was, now, why in batch.changes]
    say_list(f"Scores that changed (all are in {batch.folder.root / 'changes.csv'})", changes)
    say_list("The feedback shows solutions, but these students' time is not up", batch.still_working())


def _score(score: float | None) -> str:
    return "none" if score is None else f"{score:g}"


def say_list(heading: str, lines: list[str]) -> None:
    if lines:
        click.echo(f"{heading}:")
        for line in lines[:MOST_LISTED]:
            # Students name their files, and must not be able to send commands to a terminal or a CI runner.
            click.echo("  - " + "".join(character if character.isprintable() else "?" for character in line))
        if len(lines) > MOST_LISTED:
            click.echo(f"  and {len(lines) - MOST_LISTED} more")
