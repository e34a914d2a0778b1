"""Grading assignments that were made for Otter."""

import json
import zipfile

import pytest

from benchmarks.otter_lab import QUESTIONS, Lab, otter_scores
from grader.errors import InputError
from grader.files import write
from grader.integrations.otter.autograder import Autograder
from grader.ipynb import cell_of, notebook_file
from grader.results.result import PartResult, Result
from tests.course import SANDBOX_IF_ANY, covary, needs_sandbox, rows

SLIPS = {name: question.slip for name, question in QUESTIONS.items()}


def grade(root, autograder, *options):
    """Returns the rows of grades.csv, and each student's scores by question."""
    covary("grade", autograder, "submissions", "--out", "graded", "-j1", *SANDBOX_IF_ANY, *options, cwd=root)
    scores = {}
    for row in rows(root / "graded" / "parts.csv"):
        scores.setdefault(row["student"], {})[row["question"]] = float(row["score"])
    return {row["student"]: row for row in rows(root / "graded" / "grades.csv")}, scores


def feedback(root, student):
    return (root / "graded" / "feedback" / f"{student}.html").read_text(encoding="utf-8")


def quirky(lab):
    """Each question's score turns on one of Otter's habits."""
    notebook = lab.notebook({"q1": SLIPS["q1"], "q3": SLIPS["q3"], "q4": "  " + QUESTIONS["q4"].right})
    cells = [cell for cell in notebook["cells"] if "".join(cell["source"]) != 'grader.check("q2")']
    added = [
        (QUESTIONS["q1"].right, {}),  # Too late for its check.
        (QUESTIONS["q3"].right, {"otter": {"tests": ["q3"]}}),  # The last result wins.
        ("slope = resample = None", {}),
        ("standardise = None", {"tags": ["otter_ignore"]}),  # q2 is only checked at the end.
        ("standardise = None", {"tags": ["skip-execution"]}),
    ]
    cells += [cell_of("code", f"own-{n}", code) | {"metadata": metadata} for n, (code, metadata) in enumerate(added)]
    return json.dumps(notebook | {"cells": cells})


@pytest.mark.parametrize("ok_format", [True, False], ids=["doctests", "exceptions"])
def test_scores_equal_otters(tmp_path, ok_format):
    lab = Lab(tmp_path / "lab", ok_format, {} if ok_format else {"points_possible": 20})
    work = {"quirky/lab.ipynb": quirky(lab)}
    work |= {"renamed.ipynb": quirky(lab)} if ok_format else {"slips/lab.ipynb": json.dumps(lab.notebook(SLIPS))}
    for name, text in work.items():
        write(tmp_path / "submissions" / name, text)
    grades, scores = grade(tmp_path, lab.autograder)
    for name in work:
        student = name.partition("/")[0].removesuffix(".ipynb")
        total, questions = otter_scores(lab.autograder, tmp_path / "submissions" / name, tmp_path / "otter" / student)
        assert scores[student] == pytest.approx(questions, abs=1e-4)
        assert float(grades[student]["score"]) == pytest.approx(total, abs=1e-4)
        assert grades[student]["flags"] == ("checks_not_in_place" if student == "renamed" else "")
        assert "1e-07" not in feedback(tmp_path, student)  # Only hidden cases have this.
    assert scores["quirky"] == {"q1": 1.5, "q2": 2, "q3": 4, "q4": 0, "q5": 1.5}
    assert "failed with" in feedback(tmp_path, "quirky")
    assert "unexpected indent (line 1)" in feedback(tmp_path, "quirky")


def doctest_file(name, *cases):
    test = {"name": name, "points": 1, "suites": [{"cases": [{"code": case} for case in cases]}]}
    return f"OK_FORMAT = True\ntest = {test!r}\n"


TESTS = {
    "tests/alpha.py": doctest_file("alpha", ">>> f() + 1000\n1001"),
    "tests/beta.py": doctest_file("beta", ">>> from helper import given\n>>> given == open('data/n.txt').read()\nTrue"),
    "tests/gamma.py": doctest_file("gamma", ">>> number == seed\nTrue"),
    "files/helper.py": "given = 'ours'",
    "files/data/n.txt": "ours",
}


def autograder(root, files=TESTS, **config):
    with zipfile.ZipFile(root / "autograder.zip", "w") as archive:
        for name, text in {"otter_config.json": json.dumps(config), **files}.items():
            archive.writestr(name, text)
    return root / "autograder.zip"


def submit(root, student, *sources, assignment="lab"):
    cells = [cell_of("code", f"cell-{n}", source) for n, source in enumerate(("number = 7\nf = lambda: 1", *sources))]
    write(root / "submissions" / student / "lab.ipynb", notebook_file(cells, otter={"assignment_name": assignment}))


@needs_sandbox
def test_mishaps_cost_one_question_and_are_flagged(tmp_path):
    check = "import otter\notter.Notebook().check('alpha')"
    differing = {
        "hangs": (2, "def f():\n    while True: pass", check),
        "crashes": (2, "import ctypes\nf = lambda: ctypes.string_at(0)", check),
        "command": (3, "!echo hello"),
        "swallows": (3, f"try:\n    open({str(tmp_path / 'autograder.zip')!r})\nexcept OSError:\n    pass"),
        "spawns": (2, "import subprocess\nf = lambda: subprocess.call(['true']) + 1"),
        "exits": (3, "exit()"),
        "shadows": (2, "open = 3.5"),
        "folder": (3,),
    }
    for student, (_, *sources) in differing.items():
        submit(tmp_path, student, *sources)
    write(tmp_path / "submissions" / "folder" / "data" / "n.txt", "theirs")
    submit(tmp_path, "overwrites", "f = lambda: 2")
    write(tmp_path / "submissions" / "overwrites" / "helper.py", "given = 'theirs'")
    write(tmp_path / "submissions" / "overwrites" / "tests" / "alpha.py", doctest_file("alpha", ">>> 1\n1"))
    submit(tmp_path, "other", assignment="lab2")
    students = [*differing, "overwrites", "other", "away"]
    write(tmp_path / "roster.csv", "id,name\n" + "".join(f"{student},Student {student}\n" for student in students))
    write(tmp_path / "lab-marks.csv", "student,question,part,score,comment\ncrashes,alpha,,0.5,\n")
    archive = autograder(tmp_path, assignment_name="lab", seed=7, seed_variable="seed")

    grades, scores = grade(tmp_path, archive, "--roster", "roster.csv", "--cell-seconds", "0.5", "--solutions")
    expected = {student: case[0] for student, case in differing.items()} | {"crashes": 2.5}
    assert {student: float(grades[student]["score"]) for student in differing} == expected
    assert {student for student, row in grades.items() if "may_differ_from_otter" in row["flags"]} == set(differing)
    assert scores["overwrites"] == {"alpha": 0, "beta": 1, "gamma": 1}
    assert "f() + 1000" in feedback(tmp_path, "overwrites")
    assert (grades["other"]["status"], grades["away"]["status"]) == ("unreadable", "absent")
    covary("export", archive, "graded", "brightspace", "--roster", "roster.csv", cwd=tmp_path)
    assert "crashes,2.5" in (tmp_path / "graded" / "export" / "brightspace.csv").read_text(encoding="utf-8")


def test_a_test_that_cannot_be_loaded_stops_the_grading(tmp_path):
    submit(tmp_path, "s1")
    archive = autograder(tmp_path, TESTS | {"tests/broken.py": "import no_such_package"})
    said = covary("grade", archive, "submissions", *SANDBOX_IF_ANY, cwd=tmp_path, expect=2)
    assert "tests/broken.py" in said and "no_such_package" in said


@pytest.mark.parametrize(
    ("files", "config", "named"),
    [
        (TESTS, {"plugins": ["some.Plugin"]}, "plugins"),
        (TESTS, {"grade_from_log": True}, "grade_from_log"),
        (TESTS, {"lang": "r"}, "language R"),
        (TESTS, {"seed": "abc"}, "seed"),
        ({}, {}, "no tests"),
        (TESTS | {"files/../../x": ""}, {}, "leaves the zip"),
        (TESTS | {"files/lab.ipynb": ""}, {}, "files/lab.ipynb"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(tmp_path, files, config, named):
    with pytest.raises(InputError, match=named):
        Autograder.open(autograder(tmp_path, files, **config))


def test_a_file_that_is_no_zip_is_refused(tmp_path):
    write(tmp_path / "hw1.toml", "name = 'hw1'")
    with pytest.raises(InputError, match="covary generate"):
        Autograder.open(tmp_path / "hw1.toml")


@pytest.mark.parametrize(("earned", "total"), [(2.9, 0), (3, 10), (4, 10)])
def test_a_threshold_makes_it_pass_or_fail(earned, total):
    parts = [PartResult("q1", "tests", "wrong", earned, 4)]
    assert Result("s1", "", "graded", 10, parts, scale=2.5, pass_share=0.75).score == total
