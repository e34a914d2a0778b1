"""Marking the typed answers to a follow-up. It reads the homework's results, and changes none."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.core.reading import Misread
from grader.course.follow_up.document import LABELS, FollowUp
from grader.course.follow_up.record import read_issued
from grader.course.question import Part
from grader.course.sheet import Sheet
from grader.errors import InputError
from grader.files import read_bytes
from grader.grading.people_marks import decisions_of, marker_files_of
from grader.grading.sheet_plan import SheetPlan
from grader.grading.typed_values import Mangled, TypedValue, has_decimal_commas
from grader.intake.answer_columns import Asked, Layouts
from grader.intake.answer_rows import AnswerRow, RowReader
from grader.people import Directory
from grader.results.folder import GradedFolder
from grader.results.ledger import Ledger
from grader.tables import MOST_BYTES, write_csv

_LAYOUT = tuple(Asked(label, label, has_entries=True) for label in LABELS)


class Marked(NamedTuple):
    student: str
    name: str
    status: str  # "graded", "absent" or "held".
    score: float | None
    possible: int
    homework: float | None  # What the same parts earned there, on the same scale.
    problem: str = ""


class FollowUpGrading:
    def __init__(self, sheet: Sheet, table: Path, graded: GradedFolder) -> None:
        self.sheet, self.issued = sheet, read_issued(sheet.folder.follow_up).students
        if not self.issued:
            raise InputError(f"{sheet.folder.root}: has no follow-up. Run `covary print --follow-up` first.")
        self.ledger = _homework(sheet, graded)
        layouts = Layouts(lambda student, code: _LAYOUT, lambda: _LAYOUT, tuple(sheet.spares))
        reader = RowReader(Directory(sheet.key.everyone), sheet.key.codes(), layouts, None)
        self.rows: defaultdict[str, list[AnswerRow]] = defaultdict(list)
        self.refused: list[str] = []
        for row in reader.rows(table, read_bytes(table, MOST_BYTES), {}):
            if row.texts and row.student not in self.issued:
                self.refused.append(row.problem or f"Line {row.line}: {row.student} was given no follow-up.")
            elif row.texts and not row.is_withdrawn:
                self.rows[row.student].append(row)
        self.file = graded.root / "follow-up.csv"

    def run(self) -> list[Marked]:
        results = list(self._results())
        write_csv(self.file, Marked._fields, results)
        return results

    def _results(self) -> Iterator[Marked]:
        for student in (student for student in self.sheet.key.students if student.id in self.issued):
            chosen = self.issued[student.id]
            variables = {f"q{chosen.question}_{part}" for part in chosen.parts}
            homework = self._earned_at_home(student.id, variables)
            marked = Marked(student.id, student.name, "absent", None, len(chosen.parts), homework)
            try:
                yield (
                    marked._replace(status="graded", score=self._score(student.id)) if self.rows[student.id] else marked
                )
            except (Mangled, Misread) as problem:
                yield marked._replace(status="held", problem=str(problem).rstrip(",."))

    def _earned_at_home(self, student: str, variables: set[str]) -> float | None:
        result = self.ledger.result(student) if self.ledger.folder.entry(student) else None
        if not result or not result.parts or result.holds:
            return None
        return sum(part.share for part in result.parts if part.variable in variables)

    def _score(self, student: str) -> float:
        typed, *others = (row.typed for row in self.rows[student])
        follow_up = FollowUp.of(self.sheet, student, self.issued[student])
        if any(other.answers != typed.answers for other in others):
            raise Mangled("two rows that differ")
        if typed.code not in ("", self.issued[student].code):
            raise Mangled("another variant code than their sheet has")
        if typed.doubts:
            raise Mangled(typed.doubts[0][1])
        if lacking := [label for label in follow_up.asked if label not in typed.answers]:
            raise Mangled(f"no column {lacking[0]}")
        if any(any(cells.values()) for label, cells in typed.answers.items() if label not in follow_up.asked):
            raise Mangled("an answer to a part that their sheet does not have")
        commas = has_decimal_commas(self.rows[student][0].texts)
        return sum(_credit(follow_up, part, typed.answers[label], commas) for label, part in follow_up.asked.items())


def _homework(sheet: Sheet, graded: GradedFolder) -> Ledger:
    """With people's marks as they are now."""
    plan, index = SheetPlan.of(sheet), graded.finished_index(sheet.key.assignment.name)
    students = [student.id for student in sheet.key.students]
    decisions, rules = decisions_of(plan, marker_files_of(plan, graded, students).rows(), graded, index)
    return Ledger(graded, students, decisions, rules, plan.marks_file)


def _credit(follow_up: FollowUp, part: Part, cells: dict[str, str], commas: bool) -> float:
    raw = TypedValue(part.kind, part.form, part.variant.value(part.name), commas).raw(cells)
    if raw is not None and any(map(str.isdigit, "".join(cells.values()))):
        part.kind.read(part.form, raw)  # What cannot be read may be the typist's fault.
    return follow_up.credit(part, raw)
