"""What a batch needs to know about the assignment that it grades."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

import msgspec

from grader.course.home import files_read
from grader.course.late import Late
from grader.course.question import Question
from grader.course.sheet import Sheet
from grader.digests import digest
from grader.errors import InputError
from grader.files import read_bytes
from grader.grading.sheet_marker import SheetMarker
from grader.grading.table_marker import TableMarker, check_code, check_line, check_spares, layouts_of
from grader.intake.answer_columns import Layouts
from grader.intake.answer_rows import AnswerRow, RowReader
from grader.intake.codes import find_codes
from grader.intake.collect import Collection, collect
from grader.intake.inbox import Inbox
from grader.intake.notebook import Notebook
from grader.intake.submission import Submission, Typed
from grader.paths import BUILTIN, CODE_FOLDERS
from grader.people import Directory, Student
from grader.pools import ExerciseOf, no_pools, part_in
from grader.results.finding import Finding
from grader.results.marker_files import uploads_beside
from grader.results.pictures import Pictures
from grader.run.job import Job, Run
from grader.tables import MOST_BYTES, tables_like


class Marker(Protocol):
    """One student's work. `job` and `mark` may raise Unreadable."""

    @property
    def questions(self) -> Sequence[Question]: ...
    def job(self, notebook: Notebook, files: dict[str, bytes]) -> Job: ...
    def mark(self, notebook: Notebook, run: Run, finding: Finding, pictures: Pictures) -> None: ...
    def right_numbers(self) -> dict[str, list[str]]: ...


@dataclass(kw_only=True)
class GradingPlan:
    name: str
    title: str
    titles: dict[str, str] = field(default_factory=dict)  # Of questions: "q1", or in a pool "q1 ols-line".
    total: float
    possible: dict[tuple[str, str], float]  # By (question, part).
    exercise_of: ExerciseOf = no_pools
    digest: str  # Of what every finding depends on. Points and lateness are applied later, and are not in it.
    settings: str = ""  # Options of the command that can change a finding, which `export` need not be given.
    policy: str = ""  # A digest of the points, limits and lateness.
    stand_in: bool = False  # Whether those are from the key, for want of the assignment file.
    students: Sequence[Student] | None  # None if the files name the students.
    dropped: Sequence[Student] = ()
    marks_file: Path
    stated_file: Path
    secrets: list[Path]
    sources: list[Path]  # The files that it was read from, with the assignment's own first.
    codes: dict[str, str] = field(default_factory=dict)
    late: Late | None = None
    course: Path | None = None  # Whose templates come first.
    unscaled: Sequence[tuple[str, str]] = ()  # Parts that count as they are, where the total scales the others.
    keeps_notebook: bool = False  # Whether the notebook's own file is among those that `job` is given.
    _digests: dict[str, str] = field(default_factory=dict)

    @property
    def uploads(self) -> Path:
        return uploads_beside(self.marks_file)

    def marker(self, student: str, variant: str = "") -> Marker:
        raise NotImplementedError

    def marker_of(self, student: str, finding: Finding) -> Marker:
        """The one that made the finding."""
        return self.marker(student, finding.variant)

    def mark_typed(self, student: str, typed: Typed, finding: Finding) -> Marker:
        raise NotImplementedError

    def layouts(self) -> Layouts | None:
        """None if answers cannot come in a table."""
        return None

    def check_table(self, path: Path, data: bytes | None = None, sender: str = "") -> list[AnswerRow]:
        """Refuses a table of answers that cannot be read, before anything is kept."""
        if not (layouts := self.layouts()):
            raise InputError(f"{path}: an Otter assignment is graded from notebooks, and not from a table.")
        reader = RowReader(Directory([*(self.students or ()), *self.dropped]), self.codes, layouts, None)
        return reader.rows(
            Path(path.name), read_bytes(path, MOST_BYTES) if data is None else data, {}, sender, quiet=True
        )

    def collect(self, inbox: Inbox, inherited: Mapping[str, str]) -> Collection:
        collection = collect(
            inbox,
            self.students and [*self.students, *self.dropped],
            assignment=self.name,
            codes=self.codes,
            stated=self.stated_file,
            timezone=self.late.zone if self.late else None,
            answers=[f"{question}_{part_in(part)}" for question, part in self.possible] if self.codes else (),
            inherited=inherited,
            layouts=self.layouts(),
        )
        self.survey(collection.submissions.values())
        return collection

    def survey(self, submissions: Iterable[Submission]) -> None:
        """Learns, before any is graded, what only the class's notebooks can say about the assignment."""

    def replaced_variant(self, student: str, notebook: Notebook) -> str:
        """The code of the student's own earlier variant, if that is what the notebook shows."""
        return ""

    def printed(self, code: str, student: str) -> bytes:
        """What could change the marks of a row that has this variant code."""
        return b""

    def issued_to(self, student: str) -> bytes:
        """What could change this one student's marks."""
        return b""

    def data_files(self) -> list[str]:
        """The files that the course's exercises have read so far, by their paths from the course."""
        course = (self.course or Path()).resolve()
        inside = (file.relative_to(course) if file.is_relative_to(course) else file for file in files_read())
        return sorted(file.as_posix() for file in inside)

    def digests_of(self, names: Iterable[str]) -> dict[str, str]:
        for name in set(names) - self._digests.keys():
            file = (self.course or Path()) / name
            self._digests[name] = digest([file.read_bytes()]) if file.is_file() else ""
        return {name: self._digests[name] for name in names}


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


def contents_of(paths: Iterable[Path]) -> Iterable[bytes]:
    for path in paths:
        for file in (path, *sorted(path.rglob("*"))):
            if file.is_file() and file.suffix != ".pyc":
                yield file.read_bytes()
