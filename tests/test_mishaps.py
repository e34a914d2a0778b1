"""Every mishap gets the fair result, in one batch, and none touches another student's."""

import html
import random

import psutil
import pytest

from benchmarks.mishap_cases import CASES, RIGHT
from benchmarks.targets import environment_with_token, targets
from grader.demo import classroom
from tests.course import CORE, Course, code_cell, needs_sandbox

pytestmark = needs_sandbox

SOUND = [f"sound{number}" for number in range(150)]


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    """More than 200 notebooks, of which over a quarter misbehave."""
    root = tmp_path_factory.mktemp("mishaps")
    students = [f"case{number}" for number in range(len(CASES))]
    course = Course(root, ["residual-signs\nclassic = true"], [*students, *SOUND], "[limits]\ncell_seconds = 1.5")
    course.generate()
    for student in SOUND:
        course.submit(student, course.notebook(student, **course.answers(student, slip_rate=0.5)))
    course.grade()
    course.alone = {student: course.feedback(student) for student in SOUND}
    course.temporary = root / "tmp"
    course.temporary.mkdir()
    with targets(root) as reachable:
        for student, case in zip(students, CASES, strict=True):
            for name, data in case.files(course.notebook(student, **RIGHT), reachable).items():
                course.submit(f"{student}/{name}", data)
        course.grades = course.grade("--rerun", env=environment_with_token() | {"TMPDIR": str(course.temporary)})
    return course


@pytest.mark.xdist_group("mishaps")
class TestOneBatch:
    @pytest.mark.parametrize("number", range(len(CASES)), ids=[case.name for case in CASES])
    def test_the_result_is_fair(self, batch, number):
        case, row = CASES[number], batch.grades[f"case{number}"]
        assert (row["status"], row["score"]) == (
            ("unreadable", "") if case.score is None else ("graded", str(case.score))
        )
        assert case.says in html.unescape(batch.feedback(f"case{number}"))
        assert not case.flag or case.flag in row["flags"].split()

    def test_the_others_are_unchanged(self, batch):
        assert {student: batch.feedback(student) for student in SOUND} == batch.alone
        assert len({batch.grades[student]["score"] for student in SOUND}) > 1

    def test_nothing_is_left_behind(self, batch):
        assert not list(batch.temporary.iterdir())
        assert not (batch.root / "secret.txt.new").exists()
        commands = [" ".join(process.info["cmdline"] or []) for process in psutil.process_iter(["cmdline"])]
        assert not [command for command in commands if str(batch.temporary) in command]

    def test_a_missing_package_is_reported_once(self, batch):
        assert batch.output.count("no_such_package: needed by 1 student") == 1


def test_notebooks_that_are_not_the_students_own(tmp_path):
    course = Course(tmp_path / "a", students=["owner", "borrower", "lost", "redrawn"]).generate()
    other = Course(tmp_path / "b", ["elasticity"], ["lost"])
    (other.root / "hw1.toml").write_text((other.root / "hw1.toml").read_text().replace('"hw1"', '"hw0"'))
    course.submit("owner", course.notebook("owner"))
    course.submit("borrower", course.notebook("owner"))
    course.submit("lost", other.generate().notebook("lost"))
    course.submit("redrawn", course.notebook("redrawn"))
    grades = course.generate("--redraw", "redrawn").grade()
    assert (grades["owner"]["score"], grades["owner"]["flags"]) == ("30", "")
    assert (grades["redrawn"]["score"], grades["redrawn"]["flags"]) == ("30", "replaced_variant")
    for student, flag in (
        ("borrower", "classmates_variant"),
        ("lost", "other_assignment"),
    ):
        assert flag in grades[student]["flags"].split()
        assert float(grades[student]["score"]) <= 3
        assert "carried" not in {part["status"] for part in course.parts(student).values()}
    assert "owner" not in course.feedback("borrower")


def test_feedback_names_the_root_cause(tmp_path):
    course = Course(tmp_path, ["elasticity"], ["s1"]).generate()
    cells = {
        "q1_elasticity": "logs = np.log(q1_data['prise'])",
        "q1_log_alpha": "fit = logs + 1",
        "q1_alpha": "q1_alpha = np.exp(fit)",
        "q1_quantity_change_pct": "q1_quantity_change_pct = q1_elasticity * 2",
    }
    course.submit("s1", course.notebook("s1", **cells))
    course.grade()
    page = html.unescape(course.feedback("s1"))
    assert "KeyError: 'prise'" in page.partition("<code>q1_alpha</code>")[2]
    assert "NameError" not in page.partition("<code>q1_elasticity</code>")[0].partition("q1_quantity")[0]


def test_odd_but_valid_assignments(tmp_path):
    course = Course(tmp_path, [f"{CORE[1]}\npoints = 0", f"{CORE[3]}\npoints = 5"], ["s1"], "carry_credit = 0")
    (tmp_path / "hw1.toml").write_text((tmp_path / "hw1.toml").read_text().replace('"hw1"', '"123 (abc)"'))
    course.generate()
    beta = course.sheet.variants("s1")[1].value("elasticity")
    slipped = {
        "q2_elasticity": f"q2_elasticity = {-beta}",
        "q2_log_alpha": ("logs = np.log(q2_data).mean()\nq2_log_alpha = logs.quantity - q2_elasticity * logs.price"),
    }
    course.submit("s1/123 (abc).ipynb", course.notebook("s1", **slipped))
    assert course.grade()["s1"]["score"] == "3"
    parts = course.parts("s1")
    assert (parts["q1_fitted"]["status"], parts["q1_fitted"]["possible"]) == ("correct", "0")
    assert (parts["q2_log_alpha"]["status"], parts["q2_log_alpha"]["score"]) == ("carried", "0")


def test_a_students_own_files_and_the_issued_data_are_there(tmp_path):
    course = Course(tmp_path, ["elasticity\nn = 200"], ["s1"]).generate()
    code = "import helper\nq1_elasticity = helper.slope(pd.read_csv('hw1_q1_data.csv'))"
    course.submit("s1/hw1.ipynb", course.notebook("s1", q1_elasticity=code))
    course.submit("s1/helper.py", b"import numpy as np\nslope = lambda d: np.polyfit(*np.log(d).values.T, 1)[0]")
    course.submit("s1/hw1_q1_data.csv", b"price,quantity\n1,1\n2,2\n")
    assert course.grade()["s1"]["score"] == "5"


def test_any_arrangement_of_cells_is_graded_and_no_non_answer_earns(tmp_path):
    students = [f"s{number}" for number in range(60)]
    course = Course(tmp_path, CORE[1:], students).generate()
    non_answers = [
        "None",
        "object()",
        "float('nan')",
        "-np.inf",
        "True",
        "np.True_",
        "len",
        "''",
        "[]",
        "{}",
        "1j",
        "b'1'",
        "pd.NA",
        "[None] * 6",
        "np.zeros((2, 2))",
        "q1_data",
        "(x for x in [1])",
        "10**400",
        "'\\ud800'",
        "[[[[[[1]]]]]]",
        "pd.NaT",
        "__import__('unittest.mock').mock.ANY",
        "__import__('unittest.mock').mock.MagicMock()",
        "np.ma.masked",
        "{1, 2}",
        "type('X', (float,), {'__float__': lambda s: 1 / 0})()",
        "np.array(['a', 'b'])",
        "np.datetime64('2020')",
    ]
    for student in students:
        chance = random.Random(student)
        notebook = classroom.handout(course.sheet, student)
        cells = notebook["cells"] + [
            code_cell(f"{name} = {chance.choice(non_answers)}") for name in course.answers(student)
        ]
        cells = [chance.choice(cells) | {"cell_type": chance.choice(["code"] * 8 + ["markdown", "raw"])} for _ in cells]
        course.submit(student, notebook | {"cells": cells})
    assert {(row["status"], row["score"]) for row in course.grade().values()} == {("graded", "0")}


def test_habits_from_colab_and_elsewhere_cost_nothing(tmp_path):
    slope = "q1_elasticity = np.polyfit(np.log(d.price), np.log(d.quantity), 1)[0]"
    habits = {
        "drive": f"%cd /content/drive/MyDrive\nd = pd.read_csv('/content/hw1_q1_data.csv')\n{slope}",
        "windows": f"import os\nos.chdir('C:/Users/me')\nd = pd.read_csv(r'C:\\me\\hw1_q1_data.csv')\n{slope}",
        "upload": "import io\nfrom google.colab import files\n"
        f"d = pd.read_csv(io.BytesIO(files.upload()['hw1_q1_data.csv']))\n{slope}",
        "pylab": f"%pylab inline\nd = q1_data\n%store d\n{slope}",
        "in_place": "q1_data = np.log(q1_data)\nq1_elasticity = np.polyfit(q1_data.price, q1_data.quantity, 1)[0]",
        "by_hand": "x, y = np.log(q1_data.price), np.log(q1_data.quantity)\n"
        "mx, my = round(x.mean(), 4), round(y.mean(), 4)\n"
        "q1_elasticity = round((x @ y - 40 * mx * my) / (x @ x - 40 * mx**2), 4)",
    }
    course = Course(tmp_path, ["elasticity\nn = 40"], [*habits, "timed", "capital"]).generate()
    for student, code in habits.items():
        course.submit(student, course.notebook(student, q1_elasticity=code))
    course.submit(
        "timed", course.notebook("timed", q1_elasticity=f"%%time\nd = q1_data\n{slope}\nimport os; os.abort()")
    )
    course.submit("capital", course.notebook("capital", q1_demand="Q1_demand = 'elastic'"))
    grades = {student: (row["score"], row["flags"]) for student, row in course.grade().items()}
    assert grades == dict.fromkeys(habits, ("5", "")) | {"timed": ("5", "cell_stopped"), "capital": ("4", "")}
    assert "Capital letters matter" in course.feedback("capital")
