"""A Covary sheet as a batch sees it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import msgspec

from grader.course.sheet import Sheet
from grader.digests import contents_of, digest
from grader.errors import InputError
from grader.grading.plan import GradingPlan
from grader.grading.sheet_marker import SheetMarker
from grader.grading.table_marker import TableMarker, layouts_of
from grader.grading.table_origin import check_code, check_line, check_spares
from grader.intake.answer_columns import Layouts
from grader.intake.codes import find_codes
from grader.intake.notebook import Notebook
from grader.intake.submission import Submission, Typed
from grader.paths import BUILTIN, CODE_FOLDERS
from grader.results.finding import Finding
from grader.tables import tables_like


@dataclass(kw_only=True)
class SheetPlan(GradingPlan):
    sheet: Sheet
    _all_typed: bool = False  # Then an absent student's solutions show no code either.

    @classmethod
    def of(cls, sheet: Sheet) -> "SheetPlan":
        key, assignment = sheet.key, sheet.key.assignment
        if assignment.late:
            where = " or ".join(map(str, [sheet.source, *tables_like(sheet.folder.extensions)]))
            assignment.late.check_students([student.id for student in key.everyone], where)
        sheet.variants(key.students[0].id)  # Refuses an exercise that no longer fits, before any work.
        content = [bank / name for bank in (BUILTIN, sheet.course) for name in (*CODE_FOLDERS, "templates")]
        read = contents_of([*content, *sheet.supplied.sources])
        marking = [assignment.carry_credit, assignment.margin, assignment.limits, assignment.files]
        return cls(
            sheet=sheet,
            name=assignment.name,
            title=assignment.heading,
            titles=sheet.titles,
            total=sheet.total,
            possible=sheet.possible,
            exercise_of=key.exercise_of,
            digest=digest([msgspec.json.encode([marking, key.asked]), *read]),
            policy=digest([msgspec.json.encode([marking, assignment.late, list(sheet.possible.values())])]),
            stand_in=bool(sheet.notices),
            students=key.students,
            dropped=key.dropped,
            marks_file=sheet.folder.marks,
            stated_file=sheet.folder.stated,
            secrets=[sheet.folder.root, *content],
            sources=[sheet.source, sheet.folder.key],
            codes=key.codes(),
            late=assignment.late,
            course=sheet.course,
        )

    def marker(self, student: str, variant: str = "") -> SheetMarker:
        return SheetMarker(self.sheet.before_redraw(student, variant) if variant else self.sheet, student, self.codes)

    def marker_of(self, student: str, finding: Finding) -> SheetMarker:
        if medium := finding.medium or ("screen" if self._all_typed else ""):
            return TableMarker(self.sheet, student, self.codes, finding.variant, medium)
        return self.marker(student, finding.variant)

    def mark_typed(self, student: str, typed: Typed, finding: Finding) -> TableMarker:
        check_code(self.sheet, student, typed.code, self.codes, finding)
        marker = TableMarker(self.sheet, student, self.codes, finding.variant)
        marker.mark_typed(typed, finding)
        if not finding.variant and any(part.unexplained for part in finding.parts):
            check_spares(self._right_for_spares, finding)
        if finding.medium == "paper":
            check_line(lambda variable, value: self._owners.get((variable, value), []), finding)
        return marker

    @cached_property
    def _owners(self) -> dict[tuple[str, str], list[str]]:
        """The students for whom a value of a variable is right."""
        owners: dict[tuple[str, str], list[str]] = {}
        for student in self.sheet.key.students:
            with suppress(InputError):  # It is reported when that student is graded.
                for variable, (value,) in self.marker(student.id).right_numbers().items():
                    owners.setdefault((variable, value), []).append(student.id)
        return owners

    @cached_property
    def _right_for_spares(self) -> dict[str, dict[str, list[str]]]:
        return {code: self.marker(spare).right_numbers() for code, spare in self.sheet.spares.items()}

    def survey(self, submissions: Iterable[Submission]) -> None:
        self._all_typed = {bool(submission.typed) for submission in submissions} == {True}

    def layouts(self) -> Layouts:
        return layouts_of(self.sheet)

    def replaced_variant(self, student: str, notebook: Notebook) -> str:
        sheet = self.sheet
        own = [code for code in find_codes(notebook) if self.codes.get(code) == student] if sheet.key.redraws else []
        kept = [code for code in own if sheet.folder.replaced(student, code).is_dir()]
        return kept[0] if kept and sheet.key.code(student) not in own else ""

    def printed(self, code: str, student: str) -> bytes:
        papers = self.sheet.printed.left_out
        return msgspec.json.encode([code in self.sheet.spares, papers.get(code or self.sheet.key.code(student))])

    def issued_to(self, student: str) -> bytes:
        file = self.sheet.folder.student_key(student)
        return self.sheet.key.code(student).encode() + (file.read_bytes() if file.exists() else b"")
