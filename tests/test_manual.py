import pytest

from grader.errors import InputError
from grader.results.marks import Mark, apply_marks, read_marks
from grader.results.result import PartResult, Result

POSSIBLE = {("q1", "mean"): 2 / 3, ("q1", "why"): 2, ("q2", "why"): 4}


def marks(tmp_path, rows, header="student,question,part,score,comment"):
    (tmp_path / "marks.csv").write_text(f"{header}\n{rows}", encoding="utf-8")
    return read_marks(tmp_path / "marks.csv", ["s1", "007"], POSSIBLE)


def test_no_file_is_no_marks(tmp_path):
    assert read_marks(tmp_path / "marks.csv", ["s1"], POSSIBLE) == {}


def test_marks_as_people_type_them(tmp_path):
    rows = 'S1,1,why,"1,5"\ns1,Q1,q1_why,,Close\ns1,q1,Mean,0.67\ns1,q2,why,,\n007,2,,0\n007,,,5,By email'
    assert marks(tmp_path, rows) == {
        "s1": [Mark("q1", "why", 1.5, "Close"), Mark("q1", "mean", 2 / 3)],
        "007": [Mark("q2", "why", 0), Mark("", "", 5, "By email")],
    }


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("7,q1,why,1", "line 2: '7' is not an id"),
        ("s1,q3,why,1", "line 2: there is no question 'q3'"),
        ("s1,q1,how,1", "Its parts are mean, why"),
        ("s1,q1,,1", "Its parts are mean, why"),
        ("s1,q1,why,2.5", "not between 0 and 2"),
        ("s1,,,-1", "not between 0 and 6.66"),
        ("s1,q1,why,nan", "not a number"),
        ("s1,q1,why,1,5", "is the score 1,5"),
        ("s1,q1,why,1\ns1,1,why,2", "line 3: line 2 marks the same work"),
    ],
)
def test_bad_marks(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        marks(tmp_path, rows)


def test_a_misspelt_heading_does_not_turn_parts_into_totals(tmp_path):
    with pytest.raises(InputError, match="expected the columns"):
        marks(tmp_path, "s1,q1,why,1", header="student,qestion,prt,score")


@pytest.mark.parametrize(("score", "status"), [(2, "correct"), (0, "wrong"), (None, "pending")])
def test_marking_a_part(score, status):
    part = PartResult("q1", "why", "pending", 0, 2)
    result = Result("s1", "", "graded", 2, [part])
    apply_marks(result, [Mark("q1", "why", score, "Seen")])
    assert (part.status, part.comment, part.by_person) == (status, "Seen", score is not None)
    assert (result.score, result.flags) == (score or 0, [])


def test_only_a_total_grades_an_absent_student():
    result = Result("s1", "", "absent", 10)
    apply_marks(result, [Mark("q1", "why", 1), Mark("q2", "why", 1)])
    assert (result.score, result.flags) == (None, ["marks_not_applied"])
    apply_marks(result, [Mark(score=0, comment="Not handed in")])
    assert (result.score, result.comment, result.flags[-1]) == (0, "Not handed in", "total_overridden")
