"""Handouts and worked solutions, from `generate` through a real kernel to `grade`."""

import json
import re
import shutil

import msgspec
import nbformat
import pytest

from benchmarks.worked import WORKED
from grader.course import bank
from grader.demo import classroom
from grader.grading.sheet_marker import SheetMarker
from grader.intake.notebook import parse
from tests.course import Course, files_in
from tests.kernel import executed


@pytest.fixture(scope="module")
def whole_bank(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("bank"), list(bank.catalogue()), ["s1", "s2", "s3"]).generate()


def test_a_handout_filled_in_and_run_in_a_real_kernel_earns_full_marks(tmp_path):
    course = Course(tmp_path).generate()
    slipped = WORKED | {"q1_var_x": "q1_var_x = np.var(q1_data['x'])"}
    for student, cells in (("s1", WORKED), ("s2", slipped)):
        course.submit(f"{student}/hw1.ipynb", executed(course.notebook(student, **cells), tmp_path))
    assert [(row["score"], row["possible"]) for row in course.grade().values()] == [("30", "30"), ("29", "30")]
    assert "s2,q1,var_x,wrong,0,1,divided_by_n" in (course.graded / "parts.csv").read_text().splitlines()
    assert course.parts("s2")["q1_sd_x"]["status"] == "carried"


@pytest.mark.xdist_group("bank")
class TestTheWholeBank:
    def test_notebooks_are_valid(self, whole_bank):
        notebooks = list((whole_bank.root / "hw1").rglob("*.ipynb"))
        assert len(notebooks) == 6
        assert not list((whole_bank.root / "hw1").rglob("*.csv"))
        for file in notebooks:
            stored = json.loads(file.read_bytes())
            nbformat.validate(stored)
            assert len({cell["id"] for cell in stored["cells"]}) == len(stored["cells"])

    def test_a_handout_runs_untouched_with_only_numpy_and_pandas(self, whole_bank):
        notebook = classroom.handout(whole_bank.sheet, "s1")
        absent = ["grader", "otter", "scipy", "matplotlib", "statsmodels"]
        notebook["cells"][1]["source"].insert(0, f"import sys; sys.modules.update(dict.fromkeys({absent}))\n")
        assert b"Not answered yet" in executed(notebook, whole_bank.sheet.folder.handouts / "s1")

    def test_a_handout_holds_no_answer_or_slip(self, whole_bank):
        cells = classroom.handout(whole_bank.sheet, "s2")
        text = re.sub(r"base64,[^\"]*", "", json.dumps(cells))
        script = SheetMarker(whole_bank.sheet, "s2", {})
        long_answers = {value for [value] in script.right_numbers().values() if re.fullmatch(r"-?\d\d+\.\d{4}", value)}
        assert len(long_answers) > 10
        assert not {value for value in long_answers if value in text}
        assert "divided_by_n" not in text
        assert text.count("<img ") == len(re.findall(r'<img alt=\\"\w', text)) > 0

    def test_the_worked_solutions_earn_full_marks(self, whole_bank):
        shutil.copytree(whole_bank.sheet.folder.private / "solutions", whole_bank.submissions, dirs_exist_ok=True)
        for student, row in whole_bank.grade().items():
            assert row["flags"] == "pending"
            statuses = {variable: part["status"] for variable, part in whole_bank.parts(student).items()}
            parts = SheetMarker(whole_bank.sheet, student, {}).parts
            assert statuses == {part.variable: "pending" if part.written else "correct" for part in parts}


def test_neither_a_handout_nor_a_job_holds_the_seed_or_an_answer(tmp_path):
    seed = "seed-that-is-no-word"
    sheet = Course(tmp_path, ["elasticity"], ["s1"]).generate("--seed", seed).sheet
    marker, handout = SheetMarker(sheet, "s1", {}), sheet.handout("s1").read_bytes()
    job = msgspec.json.encode(marker.job(parse(handout), {})).decode()
    secrets = [seed, *(value for values in marker.right_numbers().values() for value in values)]
    assert (sheet.key.seed, len(secrets), "q1_data" in job) == (seed, 5, True)
    assert [secret for secret in secrets if secret in job or secret.encode() in handout] == []


def test_a_variant_depends_on_the_seed_and_the_id_alone(tmp_path):
    first = Course(tmp_path / "a", students=["00123", "b", "c"]).generate()
    second = Course(tmp_path / "b", students=["late", "c", "00123"]).generate("--jobs", 1)
    ours, theirs = (files_in(course.sheet.folder.handouts) for course in (first, second))
    assert ours["00123/hw1.ipynb"] == theirs["00123/hw1.ipynb"] != theirs["c/hw1.ipynb"]


def test_a_late_joiner_and_a_redraw_change_nobody_else(tmp_path):
    course = Course(tmp_path).generate()
    before = files_in(tmp_path / "hw1")
    course.enrol(["s0", "s2", "s1"])
    after = files_in(course.generate("--redraw", "s2").sheet.folder.root)
    assert {name for name in before if before[name] != after[name]} == {
        "private/key.json",
        "private/variants/s2.json",
        "private/solutions/s2/hw1.ipynb",
        "handouts/s2/hw1.ipynb",
    }
    assert "handouts/s0/hw1.ipynb" in after
    assert before["private/variants/s2.json"] in after.values()


def test_a_redraw_takes_an_earlier_releases_data_file_out_of_the_handout(tmp_path):
    course = Course(tmp_path, ["engel-curve"], ["a_b"]).generate()
    folder, old_code = course.sheet.folder, course.sheet.key.code("a_b")
    (folder.handouts / "a_b/hw1_q1_data.csv").write_text("old")
    course.generate("--redraw", "a_b")
    assert list(files_in(folder.handouts)) == ["a_b/hw1.ipynb"]
    assert (folder.replaced("a_b", old_code) / "hw1_q1_data.csv").read_text() == "old"
    assert "For **a_b**." in "".join(classroom.handout(course.sheet, "a_b")["cells"][0]["source"])


def test_lost_handouts_come_back_from_the_key(tmp_path):
    course = Course(tmp_path).generate()
    before = files_in(tmp_path / "hw1")
    shutil.rmtree(course.sheet.folder.handouts)
    assert files_in(course.generate().sheet.folder.root) == before


def test_feedback_gives_answers_only_on_request(tmp_path):
    course = Course(tmp_path, students=["s1"]).generate()
    course.submit("s1", classroom.filled(classroom.handout(course.sheet, "s1"), {"q3_b": "q3_b = 77.7"}))
    slope = str(course.sheet.variants("s1")[2].right_answer("b"))
    course.grade()
    assert "77.7" in course.feedback("s1")
    assert slope not in course.feedback("s1")
    course.grade("--solutions")
    assert f"q3_b = {slope}" in course.feedback("s1")


def test_options_and_an_exercise_that_appears_twice(tmp_path):
    questions = ["unit-conversion\nn = 7\nplaces = 3\nparts = ['b', 'r_new']", "unit-conversion\npoints = 18"]
    course = Course(tmp_path, questions, ["s1"]).generate()
    first, second = course.sheet.variants("s1")
    assert (len(first.value("x")), len(second.value("x"))) == (7, 12)
    course.submit("s1", course.notebook("s1", q1_b=f"q1_b = {first.value('b'):.3f}"))
    assert course.grade()["s1"]["score"] == "20"
    assert list(course.parts("s1"))[:3] == ["q1_b", "q1_r_new", "q2_a"]


def test_an_edit_to_the_questions_cannot_hide_an_edit_to_the_policy(tmp_path):
    course = Course(tmp_path, ["elasticity"], ["s1"]).generate()
    course.submit("s1", course.notebook("s1"))
    file = tmp_path / "hw1.toml"
    file.write_text(file.read_text() + '[[question]]\nexercise = "spearman"\n')
    assert course.grade()["s1"]["score"] == "5"
    file.write_text("carry_credit = 0.5\n" + file.read_text())
    course.grade(expect=2)
    assert "Put the questions back" in course.output
