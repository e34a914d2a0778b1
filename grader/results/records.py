"""What a graded folder remembers, so that grading again does only what is new and says what changed."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.errors import InputError
from grader.files import read_stored, write
from grader.results.result import Result
from grader.run.job import Run

FORMAT = 2


class Change(Struct):
    before: float | None
    after: float | None
    reason: str


class Record(Struct, omit_defaults=True):
    format: int
    result: Result
    inputs: str = ""  # A digest of all that the result depends on. Empty if it must be worked out again.
    job: str = ""  # A digest of all that the run depends on.
    run: Run | None = None
    notebook: str = ""  # A digest of the submission.
    marked: dict[str, tuple[float, str]] = {}  # Each score from the marks file, and the answer that it was given for.
    data: dict[str, str] = {}  # A digest of each file that the exercises had read, by its path from the course.
    round: int = 0  # The grading in which it was written.
    changes: list[Change] = []


class Index(Struct):
    format: int
    assignment: str
    students: list[str] = []
    rounds: int = 0  # Gradings that ran to their end.


class _ResultOnly(Struct):
    result: Result


class GradedFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.feedback = root / "feedback"
        self._index = root / "records" / "index.json"

    def page(self, student: str) -> Path:
        return self.feedback / f"{student}.html"

    def index(self, assignment: str) -> Index:
        if not self._index.exists():
            return Index(FORMAT, assignment)
        index = read_stored(self._index, Index, FORMAT)
        if index.assignment != assignment:
            raise InputError(f"{self.root}: holds the results of {index.assignment!r}. Choose another folder.")
        return index

    def write_index(self, index: Index) -> None:
        write(self._index, msgspec.json.encode(index))

    def record(self, student: str) -> Record | None:
        file = self._file(student)
        # A machine that loses power can leave a renamed file empty.
        return read_stored(file, Record, FORMAT) if file.exists() and file.stat().st_size else None

    def write_record(self, record: Record) -> None:
        write(self._file(record.result.student), msgspec.json.encode(record))

    def results(self, students: list[str]) -> Iterator[Result]:
        """One at a time, so that memory does not grow with the class."""
        for student in students:
            yield read_stored(self._file(student), _ResultOnly, FORMAT).result

    def _file(self, student: str) -> Path:
        return self.root / "records" / "students" / f"{student}.json"


def follow_marks(old: Record | None, new: Record) -> bool:
    """Notes which answer each of a person's scores was given for. True if one of those has changed since."""
    result = new.result
    now = {part.variable: (part.score, part.answer) for part in result.parts if part.by_person}
    now |= {} if result.override is None else {"total": (result.override, new.notebook)}
    before = old.marked if old else {}
    new.marked = {name: before[name] if before.get(name, [None])[0] == mark[0] else mark for name, mark in now.items()}
    return new.marked != now


def change_between(old: Record, new: Record) -> Change | None:
    before, after = old.result, new.result
    if before.score == after.score:
        return None
    earlier = {part.variable: part for part in before.parts}
    reasons = ["another file was handed in"] if old.notebook and new.notebook not in ("", old.notebook) else []
    if before.status != after.status:
        reasons.append(f"{before.status} -> {after.status}")
    for part in after.parts:
        if (was := earlier.get(part.variable)) and was.score != part.score:
            how = "marked by a person" if part.by_person else f"{was.status} -> {part.status}"
            reasons.append(f"{part.variable}: {how}, {was.score:g} -> {part.score:g}")
    if before.penalty != after.penalty:
        reasons.append(f"late penalty {before.penalty:g} -> {after.penalty:g}")
    if before.override != after.override:
        reasons.append("the total in the marks file changed")
    return Change(before.score, after.score, "; ".join(reasons))
