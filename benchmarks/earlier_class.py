"""Makes a COURSE for `benchmarks.replay`: a simulated class that an earlier COMMIT issued and graded on its bank.

A third of the students answer rightly, a third make slips, a sixth spoil answers, and a sixth copy a classmate.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from grader.course.sheet import Sheet
from grader.demo.classroom import answer_cells, filled, handout
from grader.files import write

STUDENTS = [f"s{number:03}" for number in range(120)]
SPOILT = 0.2  # The share of a spoiler's decimal numbers that are off, by between a thousandth and half.


def _answers(sheet: Sheet, number: int) -> dict[str, str]:
    chance, habit = random.Random(number), ("right", "right", "slips", "slips", "spoils", "copies")[number % 6]
    source = STUDENTS[number - 5 if habit == "copies" else number]
    cells = answer_cells(sheet, source, chance, slip_rate=float(habit == "slips"), rounding=chance.random() < 0.5)

    def spoilt(found: re.Match[str]) -> str:
        error = chance.choice((-1, 1)) * 10 ** chance.uniform(-3, -0.3)
        return f"{float(found[0]) * (1 + error):.4f}" if chance.random() < SPOILT else found[0]

    return {cell: re.sub(r"\d+\.\d+", spoilt, code) for cell, code in cells.items()} if habit == "spoils" else cells


@click.command(help=__doc__)
@click.argument("commit")
@click.argument("course", type=click.Path(path_type=Path))
def main(commit: str, course: Path) -> None:
    with tempfile.TemporaryDirectory() as release:
        subprocess.run(["tar", "-x", "-C", release], input=subprocess.check_output(["git", "archive", commit]))

        def covary(words: str) -> None:
            command = [sys.executable, "-m", "grader", *words.split()]
            subprocess.run(command, cwd=course, env=os.environ | {"PYTHONPATH": release}, check=True)

        names = sorted(file.stem.replace("_", "-") for file in Path(release, "exercises").glob("[a-z]*.py"))
        write(course / "hw1.toml", 'name = "hw1"\n' + "".join(f'[[question]]\nexercise = "{n}"\n' for n in names))
        write(course / "roster.csv", "\n".join(["id", *STUDENTS]))
        covary("generate hw1.toml --roster roster.csv --out hw1 --seed replay")
        sheet = Sheet.open(course / "hw1")
        for number, student in enumerate(STUDENTS):
            notebook = filled(handout(sheet, student), _answers(sheet, number))
            write(course / "submissions" / f"{student}.ipynb", json.dumps(notebook))
        covary("grade hw1 submissions --out graded")


if __name__ == "__main__":
    main()
