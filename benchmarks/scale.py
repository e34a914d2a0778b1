"""Every command, timed as a whole process at several sizes of class, on the core sheet and on a week of real data."""

import json
import random
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click

from benchmarks.classes import SimulatedClass, Timing, sizes_option, timed
from benchmarks.worked import CORE, WORKED
from grader import parallel
from grader.demo.classroom import answer_cells
from grader.files import write
from grader.tables import write_csv

REAL_DATA = ["multiple-regression", "omitted-variable", "f-test"]  # The ready term's eighth week.
SLIPPING = 4  # Every fourth student types rounded numbers, with a slip in most questions. That costs marking most.
WORKSHEET = ["Identifier", "Full name", "ID number", "Grade", "Maximum Grade"]
ONCE = [
    "--help",
    "list",
    "doctor",
    "init course",
    "new own-exercise",
    "preview elasticity",
    "practice elasticity --out page.html",
    "quiz course/hw1.toml moodle --variants 20 --out quiz.xml",
    "quiz course/hw1.toml canvas --variants 20 --out quiz.zip",
    "audit elasticity",
    "audit multiple-regression",
    "demo",
]


def _solved_in_code(group: SimulatedClass, student: str) -> dict[str, str]:
    """The worked solution's code, with each step that is not asked in the next answer's cell."""
    sources, waiting = {}, []
    for cell in json.loads(group.sheet.solution(student).read_bytes())["cells"]:
        if "-code-" in cell["id"]:
            waiting.append("".join(cell["source"]))
        elif "_" in cell["id"] and "-" not in cell["id"] and cell["cell_type"] == "code":
            sources[cell["id"]], waiting = "\n".join([*waiting, "".join(cell["source"])]), []
    return sources


def _typed(answer: Any) -> str:
    entries = answer.values() if isinstance(answer, dict) else answer if isinstance(answer, list) else None
    return str(answer) if entries is None else "; ".join(map(_typed, entries))


def _typed_row(group: SimulatedClass, student: str) -> dict[str, str]:
    parts = [part for question in group.sheet.questions(student) for part in question.parts.values()]
    typed = {part.variable: _typed(part.variant.right_answer(part.name)) for part in parts if not part.written}
    return {"id": student} | typed


def _write_typed_answers(group: SimulatedClass) -> None:
    rows = list(parallel.each(partial(_typed_row, group), group.students, parallel.cores(), chunk=16))
    write_csv(group.root / "answers.csv", list(rows[0]), (list(row.values()) for row in rows))


def _hand_in(group: SimulatedClass, real_data: bool, number: int) -> None:
    student = group.students[number]
    if (number + 1) % SLIPPING:
        group.submit(student, _solved_in_code(group, student) if real_data else WORKED)
    else:
        group.submit(student, answer_cells(group.sheet, student, random.Random(number), slip_rate=0.8, rounding=True))


def _commands(group: SimulatedClass, real_data: bool) -> Iterator[tuple[str, Timing]]:
    def run(words: str) -> Timing:
        return timed(*words.split(), cwd=group.root, memory=True)

    list(parallel.each(partial(_hand_in, group, real_data), range(len(group.students)), parallel.cores(), chunk=16))
    yield "`generate`", group.generating
    yield "`handout`", run("handout hw1")
    participants = ([f"Participant {n}", f"Simulated {s}", s, "", "30.00"] for n, s in enumerate(group.students, 1))
    write_csv(group.root / "worksheet.csv", WORKSHEET, participants)
    yield "`handout --moodle`", run("handout hw1 --moodle worksheet.csv")
    yield "`gradescope`", run("gradescope hw1")
    yield "`grade`", group.grade(memory=True)
    if {row["status"] for row in group.grades().values()} != {"graded"}:
        raise SystemExit("A notebook was not graded, so the time means nothing.")
    write(group.sheet.folder.marks, f"student,question,part,score,comment\n{group.students[0]},,,1,Changed\n")
    yield "`grade` after one mark", group.grade(memory=True)
    yield "`grade --solutions` after that", group.grade("--solutions", memory=True)
    yield "`export`", run("export hw1 graded brightspace")
    yield "`term`", run("term graded --out term")
    _write_typed_answers(group)
    yield "`grade` a table", run("grade hw1 answers.csv --out typed")
    yield "`print --follow-up`", run("print hw1 --follow-up graded")
    yield "`print`", run("print hw1")
    with (group.root / "roster.csv").open("a") as roster:
        roster.write("late,Simulated Joiner,late@example.edu\n")
    yield "`generate` for one who joins", run("generate hw1.toml --roster roster.csv --out hw1")


def _table(sizes: list[int], real_data: bool) -> None:
    columns: list[dict[str, Timing]] = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            group = SimulatedClass(Path(folder), size, REAL_DATA if real_data else CORE)
            columns.append({})
            for command, timing in _commands(group, real_data):
                columns[-1][command] = timing
                click.echo(f"{size} {command} {timing}", err=True)
    heading = "Real data" if real_data else "Core sheet"
    headings = [*(f"{size:,}" for size in sizes), *(f"MB at {size:,}" for size in sizes[-2:])]
    click.echo(f"| {heading} | {' | '.join(headings)} |\n|---|{'--:|' * len(headings)}")
    for command in columns[0]:
        seconds = (f"{column[command].seconds:.1f}" for column in columns)
        peaks = (f"{column[command].peak_mb:.0f}" for column in columns[-2:])
        click.echo(f"| {command} | {' | '.join([*seconds, *peaks])} |")


@click.command(help=__doc__)
@click.argument("tables", nargs=-1, type=click.Choice(["core", "real-data", "once"]))
@sizes_option
def main(tables: tuple[str, ...], sizes: list[int]) -> None:
    for table in tables or ("core", "real-data", "once"):
        if table != "once":
            _table(sizes, table == "real-data")
            continue
        click.echo("| Command | Seconds |\n|---|--:|")
        with tempfile.TemporaryDirectory() as folder:
            for words in ONCE:
                click.echo(f"| `covary {words}` | {timed(*words.split(), cwd=Path(folder)).seconds:.2f} |")


if __name__ == "__main__":
    main()
