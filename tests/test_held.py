"""What may be the machine's fault is never exported as the student's, and what is the student's is."""

import errno
import html
import os
import signal
import threading

import psutil
import pytest

from grader.limits import Limits
from grader.run.job import Job, RunnerError
from grader.run.local import LocalRunner
from grader.run.setup import Setup
from tests.course import Course, code_cell, needs_sandbox

pytestmark = needs_sandbox

SLOPE = "q1_elasticity = np.polyfit(np.log(d.price), np.log(d.quantity), 1)[0]"
ADDRESS = "http://127.0.0.1:9/course/scale.csv"  # The sandbox refuses it before any connection is made.


def saved(notebook, **errors):
    """As after Run All, with an error in each cell that is named."""
    for count, cell in enumerate((cell for cell in notebook["cells"] if cell["cell_type"] == "code"), 1):
        name, _, value = errors.get(cell.get("id"), "").partition(": ")
        cell["outputs"] = [{"output_type": "error", "ename": name, "evalue": value, "traceback": []}] * bool(name)
        cell["execution_count"] = count
    return notebook


def outcomes(grades):
    return {student: (row["score"], "held" in row["flags"].split()) for student, row in grades.items()}


def test_lines_that_worked_for_the_student_cost_nothing(tmp_path):
    lines = {
        "chdir": "from google.colab import drive\ndrive.mount('/content/drive')\nimport os\n"
        "os.chdir('/content/drive/MyDrive/stats')",
        "saving": "q1_data.to_csv('/content/drive/MyDrive/stats/out.csv')\nq1_data.to_csv(r'C:\\Users\\me\\out.csv')",
        "mkdir": "!mkdir figs\nq1_data.plot().figure.savefig('figs/plot.png')",
        "backend": "import matplotlib\nmatplotlib.use('TkAgg')\nq1_data.plot()",
        "user": "import getpass\ngetpass.getuser()",
    }
    course = Course(tmp_path, ["elasticity"], [*lines, "package"]).generate()
    for student, code in (lines | {"package": "import stargazer"}).items():
        course.submit(student, course.notebook(student, q1_elasticity=f"{code}\nd = q1_data\n{SLOPE}"))
    grades = {student: (row["score"], row["flags"]) for student, row in course.grade().items()}
    assert grades == dict.fromkeys(lines, ("5", "")) | {"package": ("5", "missing_package")}


def test_a_held_score_waits_until_its_cause_is_gone(tmp_path):
    uses = {
        "package1": "import stargazer\nd = stargazer.same(q1_data)",
        "package2": "from stargazer import same\nd = same(q1_data)",
        "path": "d = q1_data * pd.read_csv('/content/drive/MyDrive/Scale.csv').k[0]",
        "address": f"d = q1_data * pd.read_csv('{ADDRESS}').k[0]",
        "requests": f"import requests\nd = q1_data * int(requests.get('{ADDRESS}').text[-1])",
        "slow": "import time\nd = time.sleep(0.8) or q1_data",
    }
    course = Course(tmp_path, ["elasticity"], [*uses, "sound"], "[limits]\ncell_seconds = 0.4").generate()
    for student, code in (uses | {"sound": "d = q1_data"}).items():
        course.submit(student, course.notebook(student, q1_elasticity=f"{code}\n{SLOPE}"))
    assert outcomes(course.grade()) == dict.fromkeys(uses, ("4", True)) | {"sound": ("5", False)}
    report = html.unescape((course.graded / "report.html").read_text())
    for reason in ("2 need stargazer", "1 needs the file Scale.csv", f"2 need {ADDRESS}", "1 passed cell_seconds"):
        assert reason in course.output
        assert reason in report
    assert "Mean 100.0%" in course.output
    assert "4 / 5</p>" not in course.feedback("slow").partition("<h2>")[0]
    assert course.exported() == {"sound": 5}

    (tmp_path / "packages").mkdir()
    (tmp_path / "packages" / "stargazer.py").write_text("same = lambda table: table")
    with_package = os.environ | {"PYTHONPATH": str(tmp_path / "packages")}
    assert outcomes(course.grade(env=with_package))["package1"] == ("5", False)

    (tmp_path / "scale.csv").write_text("k\n1")
    text = (tmp_path / "hw1.toml").read_text().replace("0.4", "5")
    (tmp_path / "hw1.toml").write_text(f'files = {{ "{ADDRESS}" = "scale.csv" }}\n{text}')
    course.grade(env=with_package)
    assert course.exported() == dict.fromkeys([*uses, "sound"], 5)


def test_whose_failure_it_is(tmp_path):
    typo, absent = f"d = q1_data['prise']\n{SLOPE}", f"import stargazer as d\n{SLOPE}"
    cases = {
        "typo_unsaved": (typo, None, ("4", False)),
        "typo_seen": (typo, "KeyError: 'prise'", ("4", False)),
        "ran_for_them": (f"d = q1_data.append(q1_data)\n{SLOPE}", "", ("4", True)),
        "absent_for_them_too": (absent, "ModuleNotFoundError: No module named 'stargazer'", ("4", False)),
        "never_reached": (f"1 / 0\nd = q1_data\n{SLOPE}", "ZeroDivisionError: division by zero", ("4", False)),
        "reached": (f"q1_data.append(1)\nd = q1_data\n{SLOPE}", "", ("5", False)),
        "got_further": (f"import stargazer\nd = q1_data\n{SLOPE}\n1 / 0", "ZeroDivisionError: x", ("5", False)),
        "wrong_anyway": ("import stargazer\nq1_elasticity = 12.5", "", ("4", False)),
        "typed": ("q1_elasticity = float(input())", None, ("4", True)),
        "newer_syntax": ("q1_elasticity = t'{1}' ?? 1", "", ("4", True)),
        "only_printed_with_it": (
            "print(q1_data.to_markdown(x=__import__('absent')))\nq1_elasticity = q1_data.price[0]",
            "",
            ("4", False),
        ),
        "searching": ("import glob\nfor f in glob.glob('*.csv'): q1_elasticity = 1", None, ("4", True)),
        "crashed": (f"import os\nd = os.abort()\n{SLOPE}", None, ("4", True)),
    }
    course = Course(tmp_path, ["elasticity"], cases).generate()
    for student, (code, error, _) in cases.items():
        notebook = course.notebook(student, q1_elasticity=code)
        course.submit(student, notebook if error is None else saved(notebook, q1_elasticity=error))
    assert outcomes(course.grade()) == {student: outcome for student, (_, _, outcome) in cases.items()}
    assert "In question 1, the line `d = q1_data['prise']` failed with KeyError" in html.unescape(
        course.feedback("typo_seen").partition("<code>q1_elasticity</code>")[2]
    )

    marks = ["typed,q1,elasticity,1,", "crashed,,,release,", "ran_for_them,,,4.5,", "newer_syntax,q1,alpha,1,"]
    course.sheet.folder.marks.write_text("\n".join(["student,question,part,score,comment", *marks]))
    course.grade()
    scores = course.exported()
    assert [scores.get(mark.partition(",")[0]) for mark in marks] == [5, 4, 4.5, None]


def test_a_supplied_file_or_a_new_run_does_not_silently_replace_the_students_own_answer(tmp_path):
    course = Course(tmp_path, ["elasticity"], ["own_file", "widget", "typed"], 'files = ["mine.csv"]').generate()
    (tmp_path / "mine.csv").write_text("price,quantity\n1,1\n2,9\n")
    course.submit(
        "own_file", course.notebook("own_file", q1_elasticity=f"d = pd.read_csv('/content/mine.csv')\n{SLOPE}")
    )
    for student, code in {
        "widget": "q1_elasticity = 0.5\nq1_elasticity",
        "typed": "print(1)\nq1_elasticity = 0.5",
    }.items():
        notebook = saved(course.notebook(student, q1_elasticity=code))
        shown = {"text/plain": f"np.float64({course.sheet.variants(student)[0].value('elasticity')})"}
        cell = next(cell for cell in notebook["cells"] if cell["id"] == "q1_elasticity")
        cell["outputs"] = [{"output_type": "execute_result", "data": shown}]
        course.submit(student, notebook)
    assert outcomes(course.grade()) == {"own_file": ("4", True), "widget": ("4", True), "typed": ("4", False)}
    assert "1 is off with the supplied mine.csv" in course.output


def test_an_answer_that_is_not_in_its_variable_is_pointed_out(tmp_path):
    ways = {
        "printed": ("print({value})", "only printed"),
        "bare": ("{value}", "stands alone on its line"),
        "misspelt": ("{name}x = {value}", "but the answer's name is q1_"),
        "no_underscore": ("{joined} = {value}", "but the answer's name is q1_"),
        "markdown": ("It is {value}.", "in a Markdown cell"),
    }
    course = Course(tmp_path, ["elasticity"], [*ways, *(f"{way}1" for way in ways), "placeholder"]).generate()
    for way, (form, _) in ways.items():
        for student, most in ((way, 5), (f"{way}1", 1)):
            typed = [(name, code.partition(" = ")[2]) for name, code in course.answers(student).items()][:most]
            cells = {name: form.format(name=name, joined=name.replace("_", ""), value=value) for name, value in typed}
            notebook = course.notebook(student, **cells)
            for cell in notebook["cells"]:
                cell["cell_type"] = "markdown" if way == "markdown" and cell["id"] in cells else cell["cell_type"]
            course.submit(student, notebook)
    notebook = course.notebook("placeholder", q1_elasticity="rows = ...\nq1_elasticity = rows + 1")
    course.submit("placeholder", notebook | {"cells": [*notebook["cells"], code_cell("rows = 3")]})
    grades = course.grade()
    for way, (_, hint) in ways.items():
        assert (outcomes(grades)[way], outcomes(grades)[f"{way}1"]) == (("0", True), ("4", False))
        assert hint in html.unescape(course.feedback(f"{way}1"))
    assert grades["placeholder"]["flags"] == ""
    assert "rows, which is still `...`" in course.feedback("placeholder")


def test_a_notebook_that_is_killed_from_outside_has_failed_and_is_tried_again(tmp_path):
    def kill_sleepers(until):
        while not until.wait(0.02):
            for process in psutil.Process().children(recursive=True):
                try:
                    if os.path.exists(os.path.join(process.cwd(), "kill-me")):
                        process.send_signal(signal.SIGKILL)
                except psutil.Error:
                    continue

    code = "import time\nopen('kill-me', 'w').close()\ntime.sleep(0.7)\nd = q1_data"
    course = Course(tmp_path, ["elasticity"], ["s1", "own"]).generate()
    course.submit("s1", course.notebook("s1", q1_elasticity=f"{code}\n{SLOPE}"))
    course.submit("own", course.notebook("own", q1_demand="import os\nos.kill(os.getpid(), 9)"))
    killer = threading.Thread(target=kill_sleepers, args=(done := threading.Event(),))
    killer.start()
    try:
        grades = course.grade(expect=1)
    finally:
        done.set()
        killer.join()
    assert [(row["status"], row["score"]) for row in grades.values()] == [("failed", ""), ("graded", "4")]
    assert "from outside" in course.output
    assert course.grade()["s1"]["score"] == "5"


@pytest.mark.parametrize(
    "code",
    [
        f"raise OSError({errno.ENOSPC}, 'Full')",
        f"try: raise OSError({errno.ENOSPC}, 'Full')\nexcept OSError: pass",
        "import sqlite3\nraise sqlite3.OperationalError('database or disk is full')",
    ],
)
def test_a_full_disk_is_the_machines_fault(code):
    with LocalRunner(Setup()) as runner:
        with pytest.raises(RunnerError, match="no room"):
            runner.run(Job({1: code}, [], limits=Limits(), goes_on=True))
        assert runner.run(Job({1: "a = 1"}, ["a"])).answers == {"a": 1}


def test_supplied_files_are_checked_before_grading(tmp_path):
    course = Course(tmp_path, ["elasticity"]).generate()
    text = (tmp_path / "hw1.toml").read_text()
    for listed, message in (('["gone.csv"]', "gone.csv is not a file"), (f'["{ADDRESS}"]', "save a copy")):
        (tmp_path / "hw1.toml").write_text(f"files = {listed}\n{text}")
        course.grade(expect=2)
        assert message in course.output
