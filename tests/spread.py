"""A course with a small exercise of its own, whose scores can be worked out by hand."""

from tests.course import Course

EXERCISE = '''
from grader import Exercise, Text

def sample(rng):
    """The marks are in the table."""
    return {"data": {"x": rng.integers(100, 999, size=40)}}

exercise = Exercise("spread", draw=sample)

@exercise.ask(weight=4)
def mean(x):
    r"""The mean, $\\bar x$."""
    return x.mean()

@exercise.ask(weight=4)
def variance(x):
    """The sample variance."""
    return x.var(ddof=1)

@exercise.ask(Text(), weight=2)
def meaning():
    """What does the variance say?"""
    return "It measures spread about the mean."
'''


def spread_course(root, students=("s1", "s2"), settings="", exercise=EXERCISE):
    """Out of 10 points, of which a person gives 2."""
    course = Course(root, ["spread"], students, settings)
    (root / "exercises").mkdir()
    write_exercise(course, exercise)
    return course


def write_exercise(course, text):
    (course.root / "exercises/spread.py").write_text(text, encoding="utf-8")
