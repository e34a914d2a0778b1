"""A question whose exercise is one of several."""

import msgspec
import pytest
from scipy.stats import chisquare

from grader.course.sheet import Sheet
from grader.deliver.generate import Generation
from grader.errors import InputError
from grader.grading.batch import current_results
from grader.grading.sheet_plan import SheetPlan
from grader.people import Student
from tests.course import Course, rows

EXERCISES = '''
from grader import Exercise, Text

def numbers(rng):
    """Some numbers."""
    return {"data": {"x": rng.uniform(5, 45, 6).round(2)}}

low = Exercise("low", draw=numbers)
low.ask(low.step("value", lambda x: x.min() / 7), "A seventh of the least.")

@low.ask(Text())
def why():
    """Why?"""
    return "Because."

high = Exercise("high", draw=numbers)
high.ask(high.step("value", lambda x: x.max() / 7), "A seventh of the greatest.")
high.ask(high.step("mean", lambda x: x.mean()), "The mean.", weight=3)
'''
POOL = 'exercise = ["low", "high"]\npoints = 8'
STUDENTS = [f"s{number}" for number in range(5)]


def course_with(root, question):
    course = Course(root, [], STUDENTS, f'[[question]]\n{question}\n[[question]]\nexercise = "high"')
    (root / "exercises").mkdir()
    (root / "exercises" / "ends.py").write_text(EXERCISES)
    return course


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Everybody gets q1_value wrong."""
    course = course_with(tmp_path_factory.mktemp("pools"), POOL).generate()
    course.having = {course.sheet.key.exercise_of(student, "q1"): student for student in STUDENTS}
    for student in course.having.values():
        course.submit(student, course.notebook(student, q1_value="q1_value = -1"))
    course.grades = course.grade()
    return course


def scores(course, marks):
    """Of a student who has `low`, and one who has `high`, each with their total."""
    (course.root / "hw1/private/marks.csv").write_text(f"student,question,part,score\n{marks.format(**course.having)}")
    with current_results(SheetPlan.of(course.sheet), course.graded) as batch:
        results = [batch.ledger.result(course.having[exercise]) for exercise in ("low", "high")]
    return [(result.score, result.possible) for result in results]


def test_each_student_is_marked_on_their_own_exercise(course):
    low, high = course.having["low"], course.having["high"]
    assert [(course.grades[s]["score"], course.grades[s]["possible"]) for s in (low, high)] == [
        ("4", "12"),
        ("10", "12"),
    ]
    assert [course.parts(student)["q1_value"]["possible"] for student in (low, high)] == ["4", "2"]
    assert "(8 points)" in course.sheet.handout(low).read_text()
    assert [(row["student"], row["part"]) for row in rows(course.graded / "written/pending.csv")] == [(low, "why")]
    report = (course.graded / "report.html").read_text()
    assert max(report.index("q1 low/value"), report.index("q1 high/value")) < report.index("q2 value")
    classmates = [variant.exercise.name for variant in course.sheet.classmates(low, 1)]
    assert classmates == ["low"] * sum(course.sheet.key.exercise_of(s, "q1") == "low" for s in {*STUDENTS} - {low})


def test_classmates_are_read_once_and_none_is_lent_twice(course):
    sheet, student = course.sheet, course.having["low"]
    first = next(sheet.classmates(student, 2))
    in_use = sheet.classmates(student, 2)
    assert next(in_use) is first
    assert next(sheet.classmates(student, 2)) is not first


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ("{low},q1,why,3\n{low},1,q1_value,4\n{high},q1,value,1", [(11, 12), (11, 12)]),
        ("*,q1,value,full", [(8, 12), (12, 12)]),
        ("*,q1,value,1", [(5, 12), (11, 12)]),
        ("*,q1,high/value,full", [(4, 12), (12, 12)]),
        ("*,q1,,drop", [(4, 4), (4, 4)]),
        ("*,q2,mean,drop", [(1, 9), (7, 9)]),
    ],
)
def test_marks_apply_to_the_parts_that_each_student_has(course, marks, expected):
    assert scores(course, marks) == expected


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        ("{high},q1,why,1", "has high, so their q1 has no part 'why'. Its parts are value, mean"),
        ("{high},q1,low/value,1", "has no part 'low/value'"),
        ("{high},q1,value,3", "not between 0 and 2"),
        ("*,q1,value,drop", "different totals"),
    ],
)
def test_a_mark_that_fits_no_part_of_theirs_is_refused(course, marks, message):
    with pytest.raises(InputError, match=message):
        scores(course, marks)


def test_the_choice_is_even_and_outlasts_redraws_and_releases(course):
    key = Sheet.open(course.root / "hw1").key
    students = [f"s{number}" for number in range(1000)]
    chosen = [key.exercise_of(student, "q1") for student in students]
    assert chisquare([chosen.count("low"), chosen.count("high")]).pvalue > 0.01
    redrawn = msgspec.structs.replace(key, redraws=dict.fromkeys(students, 1))
    assert [redrawn.exercise_of(student, "q1") for student in students] == chosen
    assert "".join(name[0] for name in chosen[:16]) == "hhlhhhhhhhlhhhlh"


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ('exercise = ["low", "high"]', "needs `points`"),
        ("exercise = []\npoints = 1", "length >= 1"),
        ('exercise = ["low", "Low"]\npoints = 1', "low is listed twice"),
        (f'{POOL}\nparts = ["why"]', "none of high's"),
        (f'{POOL}\nparts = ["valu"]', "unknown part 'valu'"),
        ('exercise = ["ols-line", "low"]\npoints = 1\nn = 5', "question 1, low: unknown key 'n'"),
        ('exercise = ["ols-line", "correlation"]\npoints = 1\nn = 16', "n must be from 4 to 15"),
    ],
)
def test_a_pool_that_cannot_serve_everybody_is_refused_before_anything_is_written(tmp_path, question, message):
    course_with(tmp_path, question)
    with pytest.raises(InputError, match=message):
        Generation(tmp_path / "hw1.toml", [Student("s1", "")], tmp_path / "hw1")
