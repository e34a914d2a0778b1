"""Joining people's marks to a plan and a results folder."""

from collections.abc import Sequence

from grader.grading.plan import GradingPlan
from grader.results.decisions import Decisions, memory_beside
from grader.results.folder import GradedFolder
from grader.results.marks import Mark, Place
from grader.results.records import Index
from grader.results.scoring import Rules, without_dropped
from grader.results.store import Store


def store_of(plan: GradingPlan, folder: GradedFolder, students: Sequence[str]) -> Store:
    known = {*students, *(student.id for student in plan.dropped)}
    return Store(plan.marks_file, folder.pending, known, plan.possible, plan.exercise_of)


def decisions_of(
    plan: GradingPlan, rows: Sequence[Mark], folder: GradedFolder, index: Index
) -> tuple[Decisions, Rules]:
    """`folder` and `index` are as the last grading left them."""
    rules = without_dropped(Rules(plan.possible, plan.total, plan.late, plan.exercise_of), rows, plan.unscaled)
    points = {**plan.possible, ("", ""): rules.total}
    before: dict[Place, float] = {(question, part): most for question, part, most in index.points}
    before |= {("", ""): index.counted} if before else {}
    return Decisions(rows, memory_beside(plan.marks_file), points, before, folder), rules
