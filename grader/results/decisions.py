"""People's marks, each with what it was out of and which work it was for.

A marks file need say neither. Both are noted when a mark is first seen, in a file beside it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.errors import InputError
from grader.files import read_stored, write
from grader.results.finding import Finding, short_digest
from grader.results.marks import EVERYONE, ROUNDING, Mark, Place, disagree, is_outdated, merged, standing

FORMAT = 1


class Noted(Struct, array_like=True):
    typed: float | str | None  # The score or word.
    out_of: float | None
    comment: str | None  # A digest. None if any comment will do.
    notebook: str | None
    answer: str


class _Memory(Struct):
    format: int
    marks: dict[str, dict[str, Noted]] = {}  # By student, and by question and part.


def key_of(place: Place) -> str:
    return "/".join(place)


def memory_beside(marks_file: Path) -> Path:
    return marks_file.with_name(f"{marks_file.stem}-memory.json")


class OnRecord(Protocol):
    """What the results held when the marks were given."""

    def finding(self, student: str) -> Finding | None: ...
    def applied_earlier(self, student: str) -> Mapping[str, Noted]:
        """The marks that a release which kept no memory had applied."""


class Decisions:
    """`points` has the points of each place, the total's included; `points_before` has them at the last grading."""

    def __init__(
        self,
        rows: Sequence[Mark],
        memory_file: Path,
        points: Mapping[Place, float],
        points_before: Mapping[Place, float],
        records: OnRecord,
    ) -> None:
        self.rows, self.file, self.records = rows, memory_file, records
        self.memory = read_stored(memory_file, _Memory, FORMAT) if memory_file.exists() else _Memory(FORMAT)
        self.standing = standing(rows)
        self.conflicts: dict[tuple[str, Place], list[Mark]] = {}  # These count for nothing until they are settled.
        self.by_student: defaultdict[str, list[Mark]] = defaultdict(list)
        self._is_saved = True
        self._unstated: set[tuple[str, Place]] = set()  # Marks whose rows leave something to remember.
        for key, group in self.standing.items():
            if len(group) > 1 and disagree(group := self._for_latest_work(group)):
                self.conflicts[key] = [mark for mark in group if mark.decides]
                continue
            mark = merged(group)
            if mark.decides and (mark.notebook is None or (mark.score is not None and mark.out_of is None)):
                self._unstated.add(key)
                noted = self._noted(mark)
                if mark.score is not None:
                    now = points[mark.place]
                    mark = replace(mark, out_of=_out_of(mark, noted, now, points_before.get(mark.place, now)))
                mark = _with_its_work(mark, noted)
            elif mark.score is not None and mark.out_of is not None and not 0 <= mark.score <= mark.out_of + ROUNDING:
                raise _out_of_range(mark, mark.out_of)
            self.by_student[mark.student].append(mark)

    def require_agreement(self) -> None:
        for rows in self.conflicts.values():
            other = next(mark for count, mark in enumerate(rows, 1) if disagree(rows[:count]))
            raise InputError(f"{other.where}: {rows[0].where} marks the same work differently. Keep one of the two.")

    def _noted(self, mark: Mark) -> Noted | None:
        key = key_of(mark.place)
        noted = self.memory.marks.get(mark.student, {}).get(key) or self.records.applied_earlier(mark.student).get(key)
        return noted if noted and noted.typed == mark.typed else None

    def _for_latest_work(self, rows: list[Mark]) -> list[Mark]:
        """Rows for different versions of an answer do not disagree."""
        finding = self.records.finding(rows[0].student)
        if not finding:
            return rows
        return [row for row in rows if not is_outdated(_with_its_work(row, self._noted(row)), finding)] or rows[-1:]

    def of(self, student: str) -> list[Mark]:
        return [*self.by_student.get(student, ()), *self.by_student.get(EVERYONE, ())]

    def note(self, records: OnRecord) -> None:
        """Ties each new mark to the work on record, which is what its giver saw, and stores the memory."""
        for student, marks in self.by_student.items():
            is_new = student != EVERYONE and any(mark.decides and mark.notebook is None for mark in marks)
            if is_new and (finding := records.finding(student)):
                marks[:] = [_tied(mark, finding) if mark.notebook is None else mark for mark in marks]
            for mark in (mark for mark in marks if (student, mark.place) in self._unstated):
                noted = Noted(mark.typed, mark.out_of, short_digest(mark.comment), mark.notebook, mark.answer)
                own = self.memory.marks.setdefault(student, {})
                self._is_saved &= own.get(key_of(mark.place)) == noted
                own[key_of(mark.place)] = noted
        if not self._is_saved:
            write(self.file, msgspec.json.encode(self.memory))
            self._is_saved = True


def _with_its_work(mark: Mark, noted: Noted | None) -> Mark:
    """Editing the score or the comment shows that a person has looked again."""
    if mark.notebook is None and noted and noted.comment in (None, short_digest(mark.comment)):
        return replace(mark, notebook=noted.notebook, answer=noted.answer)
    return mark


def _tied(mark: Mark, finding: Finding) -> Mark:
    if not mark.question:
        return replace(mark, notebook=finding.notebook)
    part = next((part for part in finding.parts if part.place == mark.place), None)
    return replace(mark, notebook=finding.notebook, answer=part.fingerprint) if part else mark


def _out_of_range(mark: Mark, most: float) -> InputError:
    return InputError(f"{mark.where}: the score {mark.score:g} is not between 0 and {most:g}.")


def _out_of(mark: Mark, noted: Noted | None, now: float, before: float) -> float:
    assert mark.score is not None
    known = mark.out_of if mark.out_of is not None else noted.out_of if noted else None
    fitting = [most for most in ((now, before) if known is None else (known,)) if 0 <= mark.score <= most + ROUNDING]
    if not fitting:
        raise _out_of_range(mark, known or now)
    if mark.score and abs(fitting[0] - fitting[-1]) > 1e-6:
        raise InputError(
            f"{mark.where}: is {mark.score:g} out of {before:g}, as at the last grading, or out of {now:g}, as now? "
            f"Write the score as '{mark.score:g} of {before:g}' or '{mark.score:g} of {now:g}'."
        )
    return fitting[0]
