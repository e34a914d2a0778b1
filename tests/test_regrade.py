"""Grading again after an exercise has been edited, or a person has marked."""

import pytest

from grader.errors import InputError
from grader.results.marks import read_marks
from tests.course import Course, rows
from tests.spread import EXERCISE, spread_course, write_exercise

# Run again, this cell would give another answer.
RANDOM_ANSWER = "import os\nq1_mean = int.from_bytes(os.urandom(4))"


def snapshot(*folders):
    return {file: file.read_bytes() for folder in folders for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def course(tmp_path):
    """Graded with a key that wrongly divides by n."""
    course = spread_course(tmp_path, ["s1", "s2", "s3"], exercise=EXERCISE.replace("ddof=1", "ddof=0")).generate()
    course.submit("s1", course.notebook("s1", q1_variance="q1_variance = q1_data.x.var(ddof=1)"))
    course.submit("s2", course.notebook("s2", q1_variance="q1_variance = q1_data.x.var(ddof=0)"))
    course.submit("s3", course.notebook("s3", q1_mean=RANDOM_ANSWER, q1_variance=""))
    (tmp_path / "hw1/private/marks.csv").write_text("student,question,part,score,comment\ns1,q1,meaning,2,\n")
    assert [row["score"] for row in course.grade().values()] == ["6", "8", "0"]
    return course


def test_a_corrected_exercise_regrades_the_captured_answers_and_a_misfit_is_refused(course):
    before, random_page = snapshot(course.graded, course.root / "hw1"), course.feedback("s3")
    misfits = {
        "the issued part 'variance' is gone": EXERCISE.replace("def variance(", "def spread("),
        "'z'": EXERCISE.replace('{"x":', '{"z":').replace("(x)", "(z)").replace("return x.", "return z."),
    }
    for cause, text in misfits.items():
        write_exercise(course, text)
        course.grade(expect=2)
        assert cause in course.output
        assert "no longer fits what was issued" in course.output
        assert snapshot(course.graded, course.root / "hw1") == before

    write_exercise(course, EXERCISE)
    assert [row["score"] for row in course.grade().values()] == ["10", "4", "0"]
    assert course.feedback("s3") == random_page
    assert [list(row.values()) for row in rows(course.graded / "changes.csv")] == [
        ["s1", "6", "10", "q1_variance: wrong -> correct, 0 -> 4"],
        ["s2", "8", "4", "q1_variance: correct -> wrong, 4 -> 0"],
    ]


def test_marks_typed_into_the_pending_list_are_kept_until_the_marks_file_has_them(course):
    pending, marks = course.graded / "written/pending.csv", course.root / "hw1/private/marks.csv"
    pending.write_text(pending.read_text().replace("s2,q1,meaning,,", "s2,q1,meaning,1.5,Nearly."))
    assert course.grade()["s2"]["score"] == "8"
    assert [row["score"] for row in rows(pending)] == ["1.5", ""]

    marks.write_text(marks.read_text() + pending.read_text())
    grades = course.grade()
    assert [(row["score"], row["flags"]) for row in grades.values()] == [("6", ""), ("9.5", ""), ("0", "pending")]
    assert [row["student"] for row in rows(pending)] == ["s3"]
    assert "marked by a person" in rows(course.graded / "changes.csv")[0]["reason"]


def test_an_id_that_lost_its_zeros_is_explained(tmp_path):
    (tmp_path / "marks.csv").write_text("student,question,part,score\n123,,,1\n")
    with pytest.raises(InputError, match="dropped the zeros of '00123'"):
        read_marks(tmp_path / "marks.csv", ["00123"], {("q1", "mean"): 1})


def test_one_late_notebook_is_added_to_the_results(tmp_path):
    course = Course(tmp_path, ["elasticity"]).generate()
    course.submit("s1", course.notebook("s1", q1_alpha="q1_alpha = 7"))
    course.grade()
    course.submit("s2", course.notebook("s2"))
    grades = course.grade("--threshold", 90, submissions="submissions/s2.ipynb")
    assert [row["score"] for row in grades.values()] == ["4", "5"]
    assert "q1_alpha" in course.feedback("s1")


def test_the_margin_may_be_edited_after_issue(tmp_path):
    course = Course(tmp_path, ["elasticity\nclassic = true"], ["s1"]).generate()
    course.submit("s1", course.notebook("s1", q1_log_alpha="q1_log_alpha = 7.7651"))
    assert course.grade()["s1"]["score"] == "5"
    (tmp_path / "hw1.toml").write_text("margin = 0\n" + (tmp_path / "hw1.toml").read_text())
    assert course.grade()["s1"]["score"] == "4"


def test_a_mark_for_an_answer_that_has_since_changed_is_flagged_until_it_is_edited(tmp_path):
    course = Course(tmp_path, ["elasticity"], ["s1"]).generate()
    course.submit("s1", course.notebook("s1", q1_alpha="q1_alpha = 7"))
    course.sheet.folder.marks.write_text("student,question,part,score,comment\ns1,q1,alpha,0.5,\n")
    assert course.grade()["s1"]["flags"] == ""
    course.submit("s1", course.notebook("s1"))
    assert [course.grade(*again)["s1"]["flags"] for again in ([], ["--rerun"])] == ["changed_since_marked"] * 2
    course.sheet.folder.marks.write_text("student,question,part,score,comment\ns1,q1,alpha,1,\n")
    assert course.grade()["s1"]["flags"] == ""
