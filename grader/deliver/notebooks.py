"""A student's handout and worked solution, as notebook files."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from grader.course.question import Question
from grader.course.roster import Student
from grader.course.sheet import Sheet
from grader.deliver import check_cell
from grader.ipynb import cell_of, notebook_file
from grader.templating import render

WRITE_HERE = "*Double-click this cell, and replace this line with your answer.*"


def notebook(sheet: Sheet, student: Student, questions: Sequence[Question], solved: bool = False) -> bytes:
    assignment = sheet.key.assignment
    cells: list[dict[str, Any]] = []

    def cell(kind: str, name: str, folded: bool = False, *, caller: Callable[[], str]) -> str:
        # Templates hand over whole cells, so that no text can be mistaken for the start of another.
        identifier = name if name.isascii() and len(name) <= 64 else f"cell-{len(cells)}"
        cells.append(cell_of(kind, identifier, caller().strip(), folded))
        return ""

    self_checks = cache(lambda: check_cell.defining_cell(questions, assignment.name))
    points = {question.name: sum(sheet.points(student.id, question.name).values()) for question in questions}
    render(
        "solution.ipynb.j2" if solved else "handout.ipynb.j2",
        sheet.course,
        cell=cell,
        assignment=assignment,
        student=student,
        code=sheet.key.code(student.id),
        questions=questions,
        points=points,
        write_here=WRITE_HERE,
        self_checks=self_checks,
        load_self_checks=lambda: check_cell.loading_cell(self_checks()),
    )
    otter = {} if solved else {"otter": check_cell.otter_metadata(questions, assignment.name)}
    return notebook_file(cells, covary={"assignment": assignment.name}, **otter)
