"""Joining people's marks to a plan and a results folder."""

from collections.abc import Sequence
from functools import cache

from grader.grading.plan import GradingPlan
from grader.results.decisions import Decisions, Noted, memory_beside
from grader.results.folder import GradedFolder
from grader.results.marks import EVERYONE, Mark, Place
from grader.results.records import Index
from grader.results.scoring import Rules, without_dropped
from grader.results.store import Store


def store_of(plan: GradingPlan, folder: GradedFolder | None, students: Sequence[str]) -> Store:
    known = {*students, *(student.id for student in plan.dropped)}
    return Store(plan.marks_file, folder.pending if folder else None, known, plan.possible, plan.exercise_of)


def decisions_of(
    plan: GradingPlan, rows: Sequence[Mark], folder: GradedFolder | None, index: Index | None
) -> tuple[Decisions, Rules]:
    """`folder` and `index` are of the last grading, if there was one."""

    @cache
    def applied_earlier(student: str) -> dict[str, Noted]:
        return record.noted if folder and student != EVERYONE and (record := folder.record(student)) else {}

    rules = without_dropped(Rules(plan.possible, plan.total, plan.late, plan.exercise_of), rows, plan.unscaled)
    points = {**plan.possible, ("", ""): rules.total}
    before: dict[Place, float] = {(question, part): most for question, part, most in (index.points if index else ())}
    before |= {("", ""): index.counted} if index and before else {}
    return Decisions(rows, memory_beside(plan.marks_file), points, before, applied_earlier), rules
