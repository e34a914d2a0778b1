"""A class's findings, marks and rules, brought together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.results.decisions import Decisions
from grader.results.folder import GradedFolder
from grader.results.result import Result
from grader.results.reviewed import Reviewed, read_reviewed
from grader.results.scoring import Rules, score


@dataclass(frozen=True)
class Ledger:
    folder: GradedFolder
    students: Sequence[str]
    decisions: Decisions
    rules: Rules
    marks_file: Path

    def result(self, student: str) -> Result:
        entry = self.folder.entry(student)
        assert entry, f"{student} has no record"
        return score(student, entry.name, entry.finding, entry.hand_in, self.decisions.of(student), self.rules)

    def reviewed(self) -> Reviewed:
        return read_reviewed(self.marks_file, self.folder.finding)

    def results(self) -> Iterator[Result]:
        """One at a time, so that memory does not grow with the class."""
        return map(self.result, self.students)
