"""Notebooks graded a second: Covary, nbgrader, Otter and the bare limit, on the same cells and every core."""

import json
import os
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import click

from benchmarks.classes import SimulatedClass
from benchmarks.rivals import Nbgrader, Notebook, Otter, own_cells, run
from benchmarks.worked import CORE, WITH_STATSMODELS, WORKED
from grader.files import write
from grader.parallel import cores

RUNS = 3  # Of Covary, whose single run is short enough for noise to matter.

# The rivals get one light test a question, which is less marking than Covary does.
TESTS = {
    "q1": "assert np.isclose(q1_r, np.corrcoef(q1_data['x'], q1_data['y'])[0, 1], atol=1e-4)",
    "q2": "assert np.allclose(q2_residuals, q2_data['y'] - q2_a - q2_b * q2_data['x'])",
    "q3": "assert np.isclose(q3_b_new_both, np.polyfit(q3_data['x'] * q3_x_factor, q3_data['y'] * q3_y_factor, 1)[0])",
    "q4": "assert np.isclose(q4_elasticity, np.polyfit(np.log(q4_data['price']), np.log(q4_data['quantity']), 1)[0])",
}

# A fork and `exec` for each notebook: no sandbox, no marking and no output.
BARE = """
import gc, json, os, sys
import numpy, pandas
def execute(cells):
    names = {}
    for cell in cells:
        exec(cell, names)
        if "plt" in names:
            names["plt"].close("all")
notebooks = json.load(open(sys.argv[1]))
execute(notebooks[0])
gc.freeze()
for cells in notebooks:
    if os.fork() == 0:
        execute(cells)
        os._exit(0)
    assert os.wait()[1] == 0
open(sys.argv[1] + ".done", "w")
"""


def _notebook(group: SimulatedClass, student: str) -> Notebook:
    notebook: Notebook = json.loads(group.submission(student).read_bytes())
    return notebook


def _seconds(work: Callable[[int], object], processes: int) -> float:
    started = time.perf_counter()
    with ThreadPoolExecutor(processes) as pool:
        list(pool.map(work, range(processes)))
    return time.perf_counter() - started


def _require_full_marks(tool: str, scores: Iterable[float | None], full: float, spared: float = 0.01) -> None:
    """A rival may lose the odd notebook, which still counts towards its speed."""
    counts = Counter(scores)
    if short := counts.total() - counts[full]:
        click.echo(f"{tool} did not give full marks to {short}. Notebooks by score: {dict(counts)}", err=True)
    if short > spared * counts.total():
        raise SystemExit(f"So the time of {tool} means nothing.")


def _nbgrader(group: SimulatedClass, students: list[str]) -> float:
    """It grades one notebook at a time, so each core gets its own course folder and a share of the class."""
    processes = min(cores(), len(students))
    courses = [Nbgrader(group.root / f"nbgrader{n}", list(WORKED), TESTS) for n in range(processes)]
    shares = [(courses[n % processes], student) for n, student in enumerate(students)]
    for course, student in shares:
        course.submit(student, {"hw1.ipynb": json.dumps(course.notebook(_notebook(group, student))).encode()})
    seconds = _seconds(lambda n: courses[n].grade(), processes)
    _require_full_marks("nbgrader", (course.score(student) for course, student in shares), len(TESTS))
    return seconds


def _otter(group: SimulatedClass, students: list[str]) -> float:
    otter = Otter(group.root / "otter", TESTS)
    for student in students:
        otter.submit(student, {"hw1.ipynb": json.dumps(otter.notebook(_notebook(group, student))).encode()})
    seconds = _seconds(lambda n: [otter.grade(student) for student in students[n :: cores()]], cores())
    _require_full_marks("Otter", map(otter.score, students), len(TESTS))
    return seconds


def _bare(group: SimulatedClass, students: list[str]) -> float:
    processes = min(cores(), len(students))
    for n in range(processes):
        notebooks = [own_cells(_notebook(group, student)) for student in students[n::processes]]
        code = [["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"] for cells in notebooks]
        write(group.root / f"bare{n}.json", json.dumps(code))
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}
    seconds = _seconds(lambda n: run([sys.executable, "-c", BARE, f"bare{n}.json"], group.root, env=env), processes)
    if len(list(group.root.glob("bare*.done"))) != processes:
        raise SystemExit("A notebook failed under bare `exec`.")
    return seconds


@click.command(help=__doc__)
@click.option("--notebooks", default=1000, show_default=True)
@click.option("--statsmodels", is_flag=True, help="Notebooks that fit two models, print a summary and draw two plots.")
@click.option("--nbgrader", "for_nbgrader", type=int, help="Give nbgrader only this many.  [default: all]")
@click.option("--otter", "for_otter", default=100, show_default=True, help="Give Otter only this many.")
def main(notebooks: int, statsmodels: bool, for_nbgrader: int | None, for_otter: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        group = SimulatedClass(Path(folder), notebooks, CORE)
        for student in group.students:
            group.submit(student, WITH_STATSMODELS if statsmodels else WORKED)
        runs = []
        for _ in range(RUNS):
            shutil.rmtree(group.root / "graded", ignore_errors=True)
            runs.append(group.grade().seconds)
        times = {"Covary": (notebooks, median(runs))}
        _require_full_marks("Covary", (float(row["score"]) for row in group.grades().values()), len(WORKED), 0)
        others = (
            ("bare `fork` and `exec`", _bare, None),
            ("nbgrader", _nbgrader, for_nbgrader),
            ("Otter", _otter, for_otter),
        )
        for tool, measure, most in others:
            if students := group.students[:most]:
                times[tool] = (len(students), measure(group, students))
    rates = {tool: number / seconds for tool, (number, seconds) in times.items()}
    click.echo("| Tool | Notebooks | Seconds | A second | Times nbgrader |\n|---|--:|--:|--:|--:|")
    for tool, (number, seconds) in times.items():
        ratio = f"{rates[tool] / rates['nbgrader']:.1f}" if "nbgrader" in rates else ""
        click.echo(f"| {tool} | {number} | {seconds:.2f} | {rates[tool]:.2f} | {ratio} |")


if __name__ == "__main__":
    main()
