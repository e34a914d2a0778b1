"""A small class and its notebooks, for the tests of intake."""

from datetime import timedelta

from grader.course.roster import Student
from tests.platforms import ON_TIME, PEOPLE, notebook

JANE, ZOE, WEI, OTHER_WEI = PEOPLE
CODE = {person: f"CODE-0{person.user}" for person in PEOPLE}
CODES = {code: person.id for person, code in CODE.items()}
SIMPLE = [Student(person.id, person.name) for person in PEOPLE]
LATER = ON_TIME + timedelta(days=1)


def work(person, answer=1):
    return notebook("q1_x = [1, 2]", f"q1_a = {answer}", code=CODE[person])


def notebooks(collection):
    return {student: submission.read().notebook for student, submission in collection.submissions.items()}
