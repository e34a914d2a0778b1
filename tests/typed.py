"""Tables of answers, graded in this process."""

import csv

from grader import Function
from tests.course import covary_here, rows


def text_of(part):
    """The right answer, as a person types it."""
    answer = part.variant.right_answer(part.name)
    if isinstance(answer, dict):
        answer = part.kind.entries(part.variant.value(part.name), part.form)
    return "; ".join("" if each is None else str(each) for each in answer) if isinstance(answer, list) else str(answer)


def right_row(sheet, student):
    parts = (part for question in sheet.questions(student) for part in question.parts.values())
    kept = (part for part in parts if not part.written and not isinstance(part.kind, Function))
    return {"id": student} | {part.variable: text_of(part) for part in kept}


def save(path, table, separator=","):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in table for key in row)), delimiter=separator)
        writer.writeheader()
        writer.writerows(table)
    return path


def grade(course, *table, expect=0):
    """The rows of grades.csv by student."""
    course.output = covary_here("grade", course.root / "hw1", *table, "--out", course.graded, expect=expect)
    return None if expect else {row["student"]: row for row in rows(course.graded / "grades.csv")}
