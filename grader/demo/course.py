"""The demo's course: a sheet, and the notebooks of a simulated class."""

import json
import random
import shutil
from pathlib import Path

from grader.course.roster import read_roster
from grader.course.sheet import Sheet
from grader.deliver.generate import Generation
from grader.demo.classroom import answer_cells, filled, handout
from grader.errors import InputError
from grader.files import write
from grader.tables import write_csv
from grader.templating import render

STUDENTS = 24
_MARKER = ".covary-demo"
_FOLDERS = ("hw1", "submissions", "graded")


def prepare(out: Path) -> tuple[Sheet, Path, str]:
    """Returns the sheet, the folder of submissions, and a student whose feedback is worth a look."""
    if out.exists() and any(out.iterdir()) and not (out / _MARKER).exists():
        raise InputError(f"{out}: already has files that are not the demo's. Choose another folder with --out.")
    for folder in _FOLDERS:
        shutil.rmtree(out / folder, ignore_errors=True)
    write(out / _MARKER, "`covary demo` may replace what is in this folder.\n")
    write(out / "hw1.toml", render("course/hw1.toml"))
    ids = [f"s{number:02}" for number in range(1, STUDENTS + 1)]
    write_csv(out / "roster.csv", ["id", "name"], ((id, f"Simulated student {id[1:]}") for id in ids))
    generation = Generation(out / "hw1.toml", read_roster(out / "roster.csv"), out / "hw1", seed="demo")
    list(generation.run())
    sheet, submissions = generation.sheet, out / "submissions"
    _simulate(sheet, ids, submissions)
    return sheet, submissions, ids[0]


def _simulate(sheet: Sheet, ids: list[str], submissions: Path) -> None:
    chance = random.Random(4)
    work = {
        student: answer_cells(sheet, student, chance, slip_rate=rate, rounding=chance.random() < 0.5)
        for student, rate in zip(ids, [1.0, *(chance.choice([0, 0.3, 0.6, 0.9]) for _ in ids[1:])], strict=True)
    }
    hurried, tired, stuck, typo, crashing, copier, blank, garbled, absent = ids[-9:]
    for student, share in ((hurried, 0.5), (tired, 0.75), (stuck, 0.6)):
        work[student] = dict(list(work[student].items())[: int(share * len(work[student]))])
    last = list(work[typo])[-2]
    work[typo][last] = work[typo][last].replace("= ", "= nunpy.round(", 1) + ", 4)"
    work[crashing][next(iter(work[crashing]))] += "\nimport os\nos._exit(1)"
    work[copier], work[blank] = work[ids[1]], {}
    del work[absent]
    for student, sources in work.items():
        notebook = json.dumps(filled(handout(sheet, student), sources), indent=1)
        write(submissions / student / "hw1.ipynb", notebook[:900] if student == garbled else notebook)
