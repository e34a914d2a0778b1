"""Grading assignments that were made for Otter."""

import json
import shutil
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.otter_lab import QUESTIONS, Lab, otter_scores
from grader.errors import InputError
from grader.files import write
from grader.integrations.otter.autograder import Autograder
from grader.ipynb import cell_of, notebook_file
from grader.results.finding import PartResult
from grader.results.holds import describe
from grader.results.result import Result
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


def assert_equal_to_otters(root, archive, students, *options):
    """Otter is given each `<student>/lab.ipynb`, and runs beside Covary since it mostly waits."""
    with ThreadPoolExecutor() as pool:
        runs = {
            s: pool.submit(otter_scores, archive, root / "submissions" / s / "lab.ipynb", root / "otter" / s)
            for s in students
        }
        grades, scores = grade(root, archive, *options)
    for student, run in runs.items():
        total, questions = run.result()
        assert scores[student] == pytest.approx(questions, abs=1e-4)
        assert float(grades[student]["score"]) == pytest.approx(total, abs=1e-4)
    return grades, scores


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """With doctests, and two questions for a person."""
    return Lab(tmp_path_factory.mktemp("lab"), generate={"points_possible": 23}, manual=True)


@pytest.mark.parametrize("ok_format", [True, False], ids=["doctests", "exceptions"])
def test_scores_equal_otters(tmp_path, ok_format, request):
    lab = request.getfixturevalue("lab") if ok_format else Lab(tmp_path / "lab", ok_format)
    work = {"quirky": quirky(lab)} | ({} if ok_format else {"slips": json.dumps(lab.notebook(SLIPS))})
    for student, text in work.items():
        write(tmp_path / "submissions" / student / "lab.ipynb", text)
    write(tmp_path / "submissions" / "renamed.ipynb", work["quirky"])
    grades, scores = assert_equal_to_otters(tmp_path, lab.autograder, work, "--manual-points", "0")
    assert {row["flags"] for row in grades.values()} == {""}
    assert scores["quirky"] == scores["renamed"] == {"q1": 1.5, "q2": 2, "q3": 4, "q4": 0, "q5": 1.5}
    assert "1e-07" not in feedback(tmp_path, "quirky")  # Only hidden cases have this.
    assert "by_region = shops.groupby" in feedback(tmp_path, "quirky").partition("failed with IndentationError")[0]


def test_manual_questions_wait_for_their_points_and_then_for_a_person(tmp_path, lab):
    archive = shutil.copy(lab.autograder, tmp_path)
    text = json.dumps(lab.notebook({})).replace("_Type your answer here, replacing this text._", "It falls.", 1)
    for student in ("s1", "s2"):
        write(tmp_path / "submissions" / f"{student}.ipynb", text.replace("Why?", "Why? <script>"))
    for student, gone in {"first": "Why?", "all": "QUESTION -->"}.items():
        notebook = json.loads(text)
        notebook["cells"] = [cell for cell in notebook["cells"] if gone not in "".join(cell["source"])]
        write(tmp_path / "submissions" / f"{student}.ipynb", json.dumps(notebook))
    for too_few in ((), ("--manual-points", "2")):
        grades, _ = grade(tmp_path, archive, *too_few)
        assert ["held" in row["flags"] for row in grades.values()] == [True] * 4
        assert "--manual-points 2,3" in (tmp_path / "graded" / "report.html").read_text(encoding="utf-8")

    write(tmp_path / "lab-marks.csv", "student,question,part,score\ns1,manual1,,1.5\ns1,manual2,,3\n")
    grades, _ = grade(tmp_path, archive, "--manual-points", "2,3")
    assert [float(grades["s1"][column]) for column in ("score", "possible")] == [27.5, 28]
    assert {s: row["flags"] for s, row in grades.items()} == {"s1": ""} | dict.fromkeys(
        ("s2", "first", "all"), "pending"
    )
    assert "It falls." in feedback(tmp_path, "s2")
    assert [feedback(tmp_path, student).count("was not found") for student in ("s2", "first", "all")] == [0, 1, 2]
    page = (tmp_path / "graded" / "written" / "manual1.html").read_text(encoding="utf-8")
    assert "Why? &lt;script&gt;" in page and "It falls." in page
    assert "such as 2,1.5,3" in covary("grade", archive, "submissions", "--manual-points", "-1", cwd=tmp_path, expect=2)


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


def submit(root, student, *sources, assignment="lab", error=None):
    """`error` is what the saved notebook shows of the first source: "" for a clean run."""
    cells = [cell_of("code", f"cell-{n}", source) for n, source in enumerate(("number = 7\nf = lambda: 1", *sources))]
    if error is not None:
        outputs = [{"output_type": "error", "ename": error, "evalue": "", "traceback": []}] if error else []
        cells[1] |= {"execution_count": 2, "outputs": outputs}
    write(root / "submissions" / student / "lab.ipynb", notebook_file(cells, otter={"assignment_name": assignment}))


# Each is a cell or several, and then what a test that runs straight after them finds true under Otter.
KERNEL = {
    "numbering": ("", "1 +", "here = len(In)", "here == 9 and '1 +' in In[here - 2] and _i8 == In[8]"),
    "history": ("total = sum([1, 2])", "_i.splitlines()[2:] == ['total = sum([1, 2])'] and 'sum(' in In[-2]"),
    "no_more_history": ("pass", "not any('def ' in text for text in In) and sys.path"),
    "result": ("6 * 7", "kept = _", "kept != 42 == Out[len(In) - 3]"),
    "captured": (
        "%%capture shown\ndisplay(pd.DataFrame({'a': [1]}))\nprint('said')\n5",
        "'<table' in shown.outputs[0].data['text/html'] and shown.stdout == 'said\\n' and len(shown.outputs) == 2",
    ),
    "captured_plot": (
        "from IPython.utils.capture import capture_output\nwith capture_output() as shown:\n plt.plot([1]); plt.show()",
        "'image/png' in shown.outputs[0].data",
    ),
    "quiet": ("from IPython.display import clear_output", "clear_output() is display({'text/plain': '1'}, raw=True)"),
    "drawn": (
        "figure, axes = plt.subplots(layout='constrained')\naxes.plot([0, 5e6]);",
        "axes.yaxis.get_offset_text().get_text() == '1e6' and axes.get_position().x1 > 0.95",
    ),
    "limits": ("axes = plt.gca()\naxes.plot([0, 9], [0, 1])\naxes.axis('equal');", "axes.get_ylim()[1] > 2"),
    "closed": (
        "plt.plot([1]); plt.show(); during = plt.get_fignums(); plt.plot([1])",
        "during == plt.get_fignums() == []",
    ),
    "kept_open": ("plt.switch_backend('agg')", "plt.plot([1]); plt.show()", "len(plt.gca().lines) == 1"),
    "inline_again": ("%matplotlib inline\nplt.figure()", "not plt.get_fignums()"),
}


def test_tests_see_what_they_would_in_a_kernel(tmp_path):
    sources = ["import otter, pandas as pd, matplotlib.pyplot as plt\ngrader = otter.Notebook()"]
    tests = {"tests/last.py": doctest_file("last", ">>> _i.endswith('# The end') and 'Checker' in In[-1]\nTrue")}
    for name, (*cells, claim) in KERNEL.items():
        sources += [*cells, f"grader.check({name!r});"]
        tests[f"tests/{name}.py"] = doctest_file(name, f">>> bool({claim})\nTrue")
    submit(tmp_path, "s1", *sources, "# The end")
    _, scores = assert_equal_to_otters(tmp_path, autograder(tmp_path, tests, seed=1), ["s1"])
    assert [name for name, score in scores["s1"].items() if not score] == []


@needs_sandbox
def test_marks_that_may_not_be_the_students_loss_hold_the_score(tmp_path):
    wrong, check = "f = lambda: 2", "import otter\notter.Notebook().check('alpha')"
    # The cells, what the saved notebook shows of the first, and the hold.
    cases = {
        "package": (["import stargazer_x", wrong], None, ("package", "stargazer_x")),
        "hidden": (["try:\n    import stargazer_x\nexcept ImportError:\n    " + wrong], "", ("package", "stargazer_x")),
        "in_test": (["def f():\n    import stargazer_x"], "", ("package", "stargazer_x")),
        "file": (["open('wages.csv')", wrong], "", ("file", "wages.csv")),
        "colab": (["from google.colab import drive", wrong], "", ("own_path", "")),
        "drive": (["open('/content/drive/MyDrive/n.txt')", wrong], None, ("own_path", "")),
        "ran": (["{}['a']", wrong], "", ("ran_for_student", "KeyError")),
        "theirs": (["{}['a']", wrong], "KeyError", None),
        "too_late": ([f"{wrong}\n{check}", "import stargazer_x"], "", None),
        "harmless": (["import stargazer_x"], "", None),
        "download": (["import pandas\nf = lambda: len(pandas.read_csv('http://x.invalid/n.txt').columns)"], "", None),
    }
    for student, (sources, error, _) in cases.items():
        submit(tmp_path, student, *sources, error=error)
    test = {
        "name": "delta",
        "suites": [{"cases": [{"code": ">>> 1\n1", "points": 2}, {"code": ">>> 1\n2", "points": 0}]}],
    }
    archive = autograder(
        tmp_path, TESTS | {"tests/delta.py": f"OK_FORMAT = True\ntest = {test!r}"}, seed=7, seed_variable="seed"
    )
    grades, scores = grade(tmp_path, archive)
    assert {s for s, row in grades.items() if "held" in row["flags"]} == {s for s, case in cases.items() if case[2]}
    report = (tmp_path / "graded" / "report.html").read_text(encoding="utf-8")
    for hold, students in Counter(case[2] for case in cases.values() if case[2]).items():
        assert describe(*hold, students) in report
    assert scores["download"]["alpha"] == 1
    assert {row["status"] for row in rows(tmp_path / "graded" / "parts.csv") if row["question"] == "delta"} == {
        "correct"
    }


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
    parts = [PartResult("q1", "tests", "wrong", earned, 4), PartResult("manual1", "text", "wrong", 1, 5, written=True)]
    assert Result("graded", 15, parts, student="s1", scale=2.5, pass_share=0.75).score == total + 1
