"""Joining people's marks to a plan and a results folder."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.grading.plan import GradingPlan
from grader.pools import ExerciseOf
from grader.results.decisions import Decisions, memory_beside
from grader.results.folder import GradedFolder
from grader.results.marker_files import MarkerFiles
from grader.results.marks import Mark, Place
from grader.results.records import Index
from grader.results.scoring import Rules, without_dropped


@dataclass(frozen=True)
class _AsMarked:
    """A student's exercise in a pool. On a spare paper, it may be another than they were issued."""

    issued: ExerciseOf
    folder: GradedFolder

    def __call__(self, student: str, question: str) -> str:
        issued = self.issued(student, question)
        entry = self.folder.entry(student) if issued else None
        parts = entry.finding.parts if entry and entry.finding.variant else ()
        return next((part.exercise for part in parts if part.question == question), issued)


def marker_files_of(plan: GradingPlan, folder: GradedFolder, students: Sequence[str]) -> MarkerFiles:
    known = {*students, *(student.id for student in plan.dropped)}
    return MarkerFiles(plan.marks_file, folder.pending, known, plan.possible, _AsMarked(plan.exercise_of, folder))


def decisions_of(
    plan: GradingPlan, rows: Sequence[Mark], folder: GradedFolder, index: Index
) -> tuple[Decisions, Rules]:
    """`folder` and `index` are as the last grading left them."""
    whole = Rules(plan.possible, plan.total, plan.late, _AsMarked(plan.exercise_of, folder))
    rules = without_dropped(whole, rows, plan.unscaled)
    points = {**plan.possible, ("", ""): rules.total}
    before: dict[Place, float] = {(question, part): most for question, part, most in index.points}
    before |= {("", ""): index.counted} if before else {}
    return Decisions(rows, memory_beside(plan.marks_file), points, before, folder), rules
