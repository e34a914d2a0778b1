"""What a batch needs to know about the assignment that it grades."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from grader.course.home import files_read
from grader.course.late import Late
from grader.course.question import Question
from grader.digests import digest
from grader.errors import InputError
from grader.files import read_bytes
from grader.intake.answer_columns import Layouts
from grader.intake.answer_rows import AnswerRow, RowReader
from grader.intake.collect import Collection, collect
from grader.intake.inbox import Inbox
from grader.intake.notebook import Notebook
from grader.intake.submission import Submission, Typed
from grader.people import Directory, Student
from grader.pools import ExerciseOf, no_pools, part_in
from grader.results.finding import Finding
from grader.results.marker_files import uploads_beside
from grader.results.pictures import Pictures
from grader.run.job import Job, Run
from grader.tables import MOST_BYTES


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
