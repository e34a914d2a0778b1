"""Several assignments' results, joined by student. Each is as its last grading published it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.files import read_stored
from grader.people import some_of
from grader.results.changes import Shown
from grader.results.folder import GradedFolder
from grader.results.records import FORMAT, Index, Record
from grader.results.sources import Sources

MISSING = ("absent", "not_listed")  # These count as no points.


class Standing(NamedTuple):
    """One student in one assignment."""

    status: str = "not_listed"
    score: float | None = None
    slips: frozenset[str] = frozenset()

    @property
    def final(self) -> float | None:
        return self.score if self.status == "final" else None

    @property
    def waits(self) -> bool:
        return self.status not in ("final", *MISSING)


@dataclass
class Person:
    student: str
    name: str
    standings: list[Standing]

    @property
    def so_far(self) -> float:
        return round(sum(standing.final or 0 for standing in self.standings), 4)

    @property
    def total(self) -> float | None:
        return None if any(standing.waits for standing in self.standings) else self.so_far

    @property
    def missing(self) -> int:
        return sum(standing.status in MISSING for standing in self.standings)

    @property
    def repeated(self) -> list[tuple[str, int]]:
        """The slips that they made in more than one assignment, and in how many."""
        counts = Counter(slip for standing in self.standings for slip in sorted(standing.slips))
        return [(slip, times) for slip, times in counts.most_common() if times > 1]


@dataclass
class Column:
    """One assignment."""

    name: str
    folder: GradedFolder
    index: Index
    statuses: Counter[str] = field(default_factory=Counter)
    slips: Counter[str] = field(default_factory=Counter)
    points: float = 0.0  # The sum of the final scores.

    @property
    def possible(self) -> float:
        return self.index.counted


class Slip(NamedTuple):
    name: str
    advice: str  # As one student got it.
    students: list[int]  # In each assignment.
    repeaters: int


class Term:
    def __init__(self, folders: Sequence[Path]) -> None:
        self.columns = _columns(folders)
        self.notices: list[str] = []
        self._people: dict[str, Person] = {}
        self._advice: dict[str, str] = {}
        for position, column in enumerate(self.columns):
            self._read(position, column)
        self.people = list(self._people.values())
        for position, column in enumerate(self.columns):
            unlisted = [person.student for person in self.people if person.standings[position] == Standing()]
            column.statuses["not_listed"] = len(unlisted)
            if unlisted:
                self.notices.append(f"{column.name} does not list {some_of(unlisted)}: it counts as missing.")

    @property
    def possible(self) -> float:
        return round(sum(column.possible for column in self.columns), 6)

    def percent(self, person: Person) -> float | None:
        total = person.total
        return round(100 * total / self.possible, 2) if total is not None and self.possible else None

    @property
    def slips(self) -> list[Slip]:
        """Those that were made in more than one assignment, with the most repeated first."""
        repeaters = Counter(slip for person in self.people for slip, _ in person.repeated)
        slips = [
            Slip(name, advice, [column.slips[name] for column in self.columns], repeaters[name])
            for name, advice in self._advice.items()
        ]
        recurring = (slip for slip in slips if sum(map(bool, slip.students)) > 1)
        return sorted(recurring, key=lambda slip: (-slip.repeaters, -sum(slip.students), slip.name))

    def _read(self, position: int, column: Column) -> None:
        folder, index = column.folder, column.index
        sources = Sources.read(folder)
        why_stale = f"{', '.join(changed)} changed" if sources and (changed := sources.changed(folder)) else ""
        found: defaultdict[str, Standing] = defaultdict(Standing)
        for student in index.students:
            record = folder.record(student)
            if not record or record.round > index.rounds:
                why_stale = "a grading was cut short, or is under way"
            blank = Person(student, "", [Standing()] * len(self.columns))
            person = self._people.setdefault(student.casefold(), blank)
            if record and record.shown:
                person.name = record.name if record.name != student or not person.name else person.name
                found[student] = self._standing(record, record.shown)
        for student in index.students:
            standing = found[student]._replace(status="out_of_date") if why_stale else found[student]
            self._people[student.casefold()].standings[position] = standing
            column.statuses[standing.status] += 1
            column.slips.update(standing.slips)
            column.points += standing.final or 0
        if why_stale:
            self.notices.append(f"{folder.root}: out of date, so not final ({why_stale}). Grade it again.")
        elif not sources:
            self.notices.append(
                f"{folder.root}: its sheet was not found, so later edits to marks or points go unnoticed."
            )

    def _standing(self, record: Record, shown: Shown) -> Standing:
        if shown.status != "graded":
            return Standing(shown.status)
        if shown.is_held:  # Its slips may be the machine's.
            return Standing("held", shown.score)
        parts = (part for part in record.finding.parts if part.is_slip and shown.parts[part.variable][0] != "correct")
        advice = {part.diagnosis: part.advice for part in parts}
        self._advice.update(advice)
        return Standing("pending" if shown.waits_for_marks else "final", shown.score, frozenset(advice))


def _columns(paths: Sequence[Path]) -> list[Column]:
    columns = []
    for folder in map(GradedFolder, paths):
        if not folder.index_file.is_file():
            raise InputError(f"{folder.root}: holds no results. Name the folders that `covary grade` had as --out.")
        index = folder.finished_index(read_stored(folder.index_file, Index, FORMAT).assignment)
        columns.append(Column(index.assignment, folder, index))
    names = Counter(column.name for column in columns)
    for column in (column for column in columns if names[column.name] > 1):  # Otter zips often have one name.
        column.name = column.folder.root.resolve().name
    first: dict[str, Column] = {}
    for column in columns:
        if (other := first.setdefault(column.name, column)) is not column:
            raise InputError(f"{column.folder.root}: has the same name as {other.folder.root}. Give each once.")
    return columns
