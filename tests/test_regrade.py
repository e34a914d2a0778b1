"""Grading again after an exercise has been edited, or a person has marked."""

import shutil

import pytest

from grader.demo import classroom
from grader.locks import locked
from tests.course import SANDBOX_IF_ANY, Course, code_cell, covary, files_in, rows
from tests.spread import EXERCISE, spread_course, write_exercise

# Run again, this cell would give another answer.
RANDOM_ANSWER = "import os\nq1_mean = int.from_bytes(os.urandom(4))"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Graded with a key that wrongly divides by n."""
    root = tmp_path_factory.mktemp("regrade")
    course = spread_course(root, ["s1", "s2", "s3"], exercise=EXERCISE.replace("ddof=1", "ddof=0")).generate()
    course.submit("s1", course.notebook("s1", q1_variance="q1_variance = q1_data.x.var(ddof=1)"))
    course.submit("s2", course.notebook("s2", q1_variance="q1_variance = q1_data.x.var(ddof=0)"))
    course.submit("s3", course.notebook("s3", q1_mean=RANDOM_ANSWER, q1_variance=""))
    (root / "hw1/private/marks.csv").write_text("student,question,part,score,comment\ns1,q1,meaning,2,\n")
    assert [row["score"] for row in course.grade().values()] == ["6", "8", "0"]
    return course


@pytest.fixture
def course(graded, tmp_path):
    return graded.copied_to(tmp_path / "course")


def test_a_corrected_exercise_regrades_the_captured_answers_and_a_misfit_is_refused(course):
    before, random_page = [files_in(course.graded), files_in(course.root / "hw1")], course.feedback("s3")
    misfits = {
        "the issued part 'variance' is gone": EXERCISE.replace("def variance(", "def spread("),
        "'z'": EXERCISE.replace('{"x":', '{"z":').replace("(x)", "(z)").replace("return x.", "return z."),
    }
    for cause, text in misfits.items():
        write_exercise(course, text)
        course.grade(expect=2)
        assert cause in course.output
        assert "no longer fits what was issued" in course.output
        assert [files_in(course.graded), files_in(course.root / "hw1")] == before

    write_exercise(course, EXERCISE)
    assert [row["score"] for row in course.grade().values()] == ["10", "4", "0"]
    assert course.feedback("s3") == random_page
    assert [list(row.values()) for row in rows(course.graded / "changes.csv")] == [
        ["s1", "6", "10", "q1_variance: wrong -> correct, 0 -> 4"],
        ["s2", "8", "4", "q1_variance: correct -> wrong, 4 -> 0"],
    ]


def test_marks_typed_into_the_pending_list_count_and_stay_until_the_marks_file_has_them(course):
    pending, marks = course.graded / "written/pending.csv", course.root / "hw1/private/marks.csv"
    pending.write_text(pending.read_text().replace("s2,q1,meaning,,", "s2,q1,meaning,1.5,Nearly, but no."))
    course.grade(expect=2)
    assert "pending.csv, line 2" in course.output
    pending.write_text(pending.read_text().replace("Nearly, but no.", '"Nearly, but no."'))
    assert course.grade()["s2"]["score"] == "9.5"
    assert "marked by a person" in rows(course.graded / "changes.csv")[0]["reason"]
    assert [row["score"] for row in rows(pending)] == ["1.5", ""]
    assert course.parts("s2")["q1_meaning"]["status"] == "partial"

    marks.write_text(marks.read_text() + pending.read_text())
    grades = course.grade()
    assert [(row["score"], row["flags"]) for row in grades.values()] == [("6", ""), ("9.5", ""), ("0", "pending")]
    assert [row["student"] for row in rows(pending)] == ["s3"]


def test_a_pending_list_that_was_open_meanwhile_marks_only_the_answers_that_it_listed(course):
    pending = course.graded / "written/pending.csv"
    open_copy = pending.read_text().replace("work\n", "work,mine\n")
    course.submit("s2", course.notebook("s2", q1_meaning="I have no idea."))
    course.grade()
    pending.write_text(open_copy.replace("s2,q1,meaning,,", "s2,q1,meaning,2,").strip() + ",Ask Ben")
    assert course.grade()["s2"]["flags"] == "changed_since_marked pending"
    pending.write_text(pending.read_text().replace("s2,q1,meaning,,", "s2,q1,meaning,0,"))
    assert (course.grade()["s2"]["flags"], course.parts("s2")["q1_meaning"]["score"]) == ("", "0")
    assert "Ask Ben" in pending.read_text()


def test_a_blank_notebook_in_the_place_of_real_work_is_held_and_a_lost_assignment_file_refused(course):
    course.submit("s2", classroom.handout(course.sheet, "s2"))
    assert [course.grade(*again)["s2"]["flags"] for again in ([], ["--rerun"])] == ["untouched held"] * 2
    assignment = course.root / "hw1.toml"
    assignment.write_text(assignment.read_text() + "points = 100\n")
    course.grade()
    assignment.unlink()
    course.grade(expect=2)
    assert "Put the file back" in course.output


def test_fresh_forgets_submissions_and_keeps_marks_and_a_refusal_loses_nothing(course):
    (course.root / "broken.zip").write_text("not a zip")
    before = files_in(course.graded)
    course.grade("--fresh", submissions="broken.zip", expect=2)
    assert files_in(course.graded) == before
    grades = course.grade("--fresh", submissions="submissions/s1.ipynb")
    assert [row["score"] for row in grades.values()] == ["6", "", ""]
    assert [file.name for file in (course.graded / "feedback").iterdir()] == ["s1.html"]


def test_export_is_current_or_refused(course):
    def export(expect=0):
        course.output = covary("export", "hw1", "graded", "blackboard", cwd=course.root, expect=expect)
        file = course.graded / "export/blackboard.csv"
        return {row["Username"]: row["hw1"] for row in rows(file)} if file.exists() else None

    assignment = course.root / "hw1.toml"
    assignment.write_text(assignment.read_text() + "points = 100\n")
    (course.root / "hw1/private/marks-anna.csv").write_text("student,question,part,score\ns2,q1,meaning,15\n")
    assert export() == {"s1": "60", "s2": "95"}
    assert "95 / 100" in course.feedback("s2")
    write_exercise(course, EXERCISE)
    assert export(expect=2) is None
    assert "out of date" in course.output
    shutil.rmtree(course.submissions)
    covary("grade", "hw1", *SANDBOX_IF_ANY, cwd=course.root)
    assert export() == {"s1": "100", "s2": "55"}


def test_solutions_name_who_is_still_working_and_leave_no_stale_export(tmp_path):
    late = '[late]\ndue = 2020-01-01\ntimezone = "UTC"\n[late.extensions]\ns2 = 2999-01-01'
    course = Course(tmp_path, ["elasticity"], settings=late).generate()
    course.submit("ones_101_201_hw1.ipynb", course.notebook("s1"))
    course.grade("--solutions")
    assert "time is not up:\n  - s2\n" in course.output
    covary("export", "hw1", "graded", "canvas", cwd=tmp_path)
    assert (course.graded / "export/canvas.csv").exists()
    course.grade()
    assert not list((course.graded / "export").glob("canvas*"))
    assert not (course.graded / "feedback/s2.html").exists()


def test_one_command_at_a_time_has_the_results(course):
    with locked(course.graded):
        course.grade(expect=2)
    assert "another Covary command" in course.output


def test_whatever_was_written_in_a_question_reaches_its_marker(tmp_path):
    def markdown(text):
        return {"cell_type": "markdown", "metadata": {}, "source": text}

    def placed(student, before, *new):
        notebook = course.notebook(student, q1_meaning="")
        at = next(n for n, cell in enumerate(notebook["cells"]) if cell.get("id") == before)
        notebook["cells"][at:at] = new
        return notebook

    text = "The marks are widely spread"
    ways = {
        "above": ("q1_meaning-prompt", markdown(text)),
        "below": ("handing-in", markdown(text)),
        "heading": ("check-all", markdown(f"## Question 1\n{text}")),
        "own_heading": ("q1-check", markdown("## Question 1. My answer"), markdown(text)),
        "comment": ("q1_variance", code_cell(f"# {text}")),
        "printed": ("handing-in", code_cell(f"print('{text}')")),
        "at_the_end": ("check-all", markdown(text)),
        "short": ("check-all", markdown("Spread")),
    }
    course = spread_course(tmp_path, [*ways, "blank"]).generate()
    for student, (before, *new) in (ways | {"blank": ("q1", markdown("Name: Blank"))}).items():
        course.submit(student, placed(student, before, *new))
    flags = {student: row["flags"] for student, row in course.grade().items()}
    assert flags == dict.fromkeys(ways, "pending") | {"blank": ""}
    assert (course.graded / "written/q1.html").read_text().count(text) == len(ways) - 1


def test_one_late_notebook_is_added_to_the_results(tmp_path):
    course = Course(tmp_path, ["elasticity"]).generate()
    course.submit("s1", course.notebook("s1", q1_alpha="q1_alpha = 7"))
    course.grade()
    course.submit("s2", course.notebook("s2"))
    grades = course.grade("--threshold", 90, submissions="submissions/s2.ipynb")
    assert [row["score"] for row in grades.values()] == ["4", "5"]
    assert "q1_alpha" in course.feedback("s1")
    # With no submissions named, a threshold is for the whole class.
    covary("grade", "hw1", "--threshold", 80, cwd=tmp_path)
    covary("grade", "hw1", "--threshold", 90, cwd=tmp_path, expect=1)


def test_the_margin_may_be_edited_after_issue(tmp_path):
    course = Course(tmp_path, ["elasticity\nclassic = true"], ["s1"]).generate()
    course.submit("s1", course.notebook("s1", q1_log_alpha="q1_log_alpha = 7.7651"))
    assert course.grade()["s1"]["score"] == "5"
    (tmp_path / "hw1.toml").write_text("margin = 0\n" + (tmp_path / "hw1.toml").read_text())
    assert course.grade()["s1"]["score"] == "4"


def test_a_mark_for_an_answer_that_has_since_changed_waits_until_it_is_edited(tmp_path):
    course = Course(tmp_path, ["ols-by-hand"], ["s1"]).generate()
    name = next(name for name, code in course.answers("s1").items() if code.lstrip().startswith("def "))
    row = f"student,question,part,score,comment\ns1,q1,{name},0.5,"
    course.submit("s1", course.notebook("s1", **{name: f"def {name}(x, y): return 1, 2"}))
    course.grade()
    course.sheet.folder.marks.write_text(row)
    course.submit("s1", course.notebook("s1", **{name: f"def {name}(x, y): return 1, 1 + 1"}))
    assert [course.grade(*again)["s1"]["flags"] for again in ([], ["--rerun"])] == ["changed_since_marked held"] * 2
    assert "marks.csv, line 2" in course.output
    course.sheet.folder.marks.write_text(f"{row}Still half.")
    assert course.grade()["s1"]["flags"] == ""
