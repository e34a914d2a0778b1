"""An unchanged Otter assignment graded by `covary grade` and by `otter run`, as whole processes on every core."""

import csv
import json
import math
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from benchmarks.classes import timed
from benchmarks.otter_lab import QUESTIONS, Lab, otter_scores
from grader.files import write
from grader.parallel import cores

SLIP_RATE = 0.25


def _column(file: Path, *keys: str) -> dict[tuple[str, ...], float]:
    with file.open(encoding="utf-8", newline="") as table:
        return {tuple(row[key] for key in keys): float(row["score"] or "nan") for row in csv.DictReader(table)}


@click.command(help=__doc__)
@click.option("--notebooks", type=click.IntRange(1), default=200, show_default=True)
@click.option("--otter", "for_otter", type=click.IntRange(1), help="Give Otter only this many.  [default: all]")
@click.option("--exception-format", is_flag=True, help="Build the tests in this format, and not as doctests.")
def main(notebooks: int, for_otter: int | None, exception_format: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root, chance = Path(folder), random.Random(0)
        lab = Lab(root / "lab", ok_format=not exception_format)
        files = {f"s{number:05}": root / "submissions" / f"s{number:05}" / "lab.ipynb" for number in range(notebooks)}
        for file in files.values():
            slips = {name: question.slip for name, question in QUESTIONS.items() if chance.random() < SLIP_RATE}
            write(file, json.dumps(lab.notebook(slips), indent=1))

        covary_seconds = timed("grade", str(lab.autograder), "submissions", "--out", "graded", cwd=root).seconds
        compared, started = list(files)[:for_otter], time.perf_counter()
        with ThreadPoolExecutor(cores()) as pool:
            by_otter = list(pool.map(lambda s: otter_scores(lab.autograder, files[s], root / "otter" / s), compared))
        otter_seconds = time.perf_counter() - started

        ours = _column(root / "graded" / "parts.csv", "student", "question")
        ours |= _column(root / "graded" / "grades.csv", "student")
    theirs: dict[tuple[str, ...], float] = {}
    for student, (total, questions) in zip(compared, by_otter, strict=True):
        theirs |= {(student,): total} | {(student, name): score for name, score in questions.items()}
    for key in sorted(key for key in ours | theirs if key[0] in compared):
        if not math.isclose(ours.get(key, math.nan), theirs.get(key, math.nan), abs_tol=1e-4):
            raise SystemExit(f"{' '.join(key)}: Covary gave {ours.get(key)}, and Otter {theirs.get(key)}.")

    click.echo("| Tool | Notebooks | Seconds | A second | Times Otter |\n|---|--:|--:|--:|--:|")
    for tool, number, seconds in (
        ("`covary grade`", notebooks, covary_seconds),
        ("`otter run`", len(compared), otter_seconds),
    ):
        rate = number / seconds
        click.echo(f"| {tool} | {number} | {seconds:.2f} | {rate:.2f} | {rate * otter_seconds / len(compared):.1f} |")
    click.echo(f"\nOn {cores()} cores. All {len(theirs)} scores that both gave, of questions and in total, are equal.")


if __name__ == "__main__":
    main()
