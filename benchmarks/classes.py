"""A simulated class for the benchmarks, and Covary's commands timed as whole processes."""

import csv
import json
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import psutil

from benchmarks.rivals import command
from grader.course.sheet import Sheet
from grader.demo.classroom import filled, handout
from grader.files import write

sizes_option = click.option(
    "--sizes",
    default="1,30,1000,10000",
    show_default=True,
    callback=lambda context, option, text: [int(size) for size in text.split(",")],
)


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: float  # All its processes together, with shared pages counted once.


def timed(*arguments: str, cwd: Path, env: Mapping[str, str] | None = None, memory: bool = False) -> Timing:
    started, peak = time.perf_counter(), 0
    with psutil.Popen([command("covary"), *arguments], cwd=cwd, env=env, stdout=subprocess.DEVNULL) as process:
        while memory and process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_full_info().pss for p in (process, *process.children(recursive=True))))
            with suppress(psutil.TimeoutExpired):
                process.wait(min(0.5, 0.02 + (time.perf_counter() - started) / 10))  # Sampling takes time too.
        if process.wait():
            raise SystemExit(f"covary {' '.join(arguments)} failed")
    return Timing(time.perf_counter() - started, peak / 2**20)


class SimulatedClass:
    def __init__(self, root: Path, size: int, questions: Sequence[str]) -> None:
        """A question is an exercise's name, which further lines of its table may follow."""
        self.root = root
        self.students = [f"s{number:05}" for number in range(size)]
        tables = ['[[question]]\nexercise = "{}"\n{}'.format(*text.partition("\n")[::2]) for text in questions]
        write(root / "hw1.toml", "\n".join(['name = "hw1"', *tables]))
        people = "".join(f"{student},Simulated {student},{student}@example.edu\n" for student in self.students)
        write(root / "roster.csv", f"id,name,email\n{people}")
        arguments = ("generate", "hw1.toml", "--roster", "roster.csv", "--out", "hw1", "--seed", "benchmark")
        self.generating = timed(*arguments, cwd=root, memory=True)
        self.sheet = Sheet.open(root / "hw1")

    def notebook(self, student: str, sources: Mapping[str, str]) -> dict[str, Any]:
        return filled(handout(self.sheet, student), sources)

    def submission(self, student: str) -> Path:
        return self.root / "submissions" / f"{student}.ipynb"

    def submit(self, student: str, sources: Mapping[str, str]) -> None:
        write(self.submission(student), json.dumps(self.notebook(student, sources), indent=1))

    def grade(self, *options: str, **how: Any) -> Timing:
        return timed("grade", "hw1", "submissions", "--out", "graded", *options, cwd=self.root, **how)

    def grades(self) -> dict[str, dict[str, str]]:
        with (self.root / "graded" / "grades.csv").open(encoding="utf-8", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}
