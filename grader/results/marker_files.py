"""The plain files that hold people's decisions, of which each marker has their own: marks, rubric items and more."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from grader.pools import ExerciseOf, no_pools
from grader.results import rubric
from grader.results.marks import Mark, Place
from grader.results.marks_table import HEADER, MORE_COLUMNS, MarksReader
from grader.results.rubric import Item
from grader.tables import Row, has_headings, read_table, tables_like, write_csv

Content = TypeVar("Content")


def sibling(marks_file: Path, kind: str, marker: str = "") -> Path:
    """Such as rubric-anna.csv for marks.csv, or lab-rubric-anna.csv for lab-marks.csv."""
    return marks_file.with_name(f"{marks_file.stem.removesuffix('marks')}{kind}{marker and f'-{marker}'}.csv")


def uploads_beside(marks_file: Path) -> Path:
    """Files that were given at the desk. They lie with the marks, so that every copy of the course has them."""
    return sibling(marks_file, "uploads").with_suffix("")


def marks_among_results(pending: Path) -> list[Path]:
    """The list of pending marks, and any copy of it that was saved beside it as a marks file."""
    return [*tables_like(pending), *tables_like(pending.with_stem("marks"))]


def stamp(file: Path) -> tuple[int, ...]:
    """Changes whenever the file does."""
    status = file.stat() if file.exists() else None
    return (status.st_mtime_ns, status.st_size, status.st_ino) if status else ()


class MarkerFiles:
    """It reads a file again only when that has changed."""

    def __init__(
        self,
        marks_file: Path,
        pending: Path,
        students: Collection[str],
        possible: Mapping[Place, float],
        exercise_of: ExerciseOf = no_pools,
    ) -> None:
        self.marks_file, self.pending, self.possible = marks_file, pending, possible
        self._reader = MarksReader(students, possible, exercise_of)
        self._read: dict[Path, tuple[tuple[int, ...], Any]] = {}
        self._rubric: dict[str, Item] = {}
        self._summed: dict[Mark, Mark] = {}

    def files(self) -> list[Path]:
        return [*tables_like(self.marks_file), *tables_like(sibling(self.marks_file, "rubric"))]

    def file_of(self, marker: str) -> Path:
        return sibling(self.marks_file, "marks", marker)

    def rubric(self) -> dict[str, Item]:
        files = tables_like(sibling(self.marks_file, "rubric"))
        items = rubric.latest(item for file in files for item in self._cached(file, rubric.read_items))
        if items != self._rubric:
            self._rubric, self._summed = items, {}
        return self._rubric

    def rows(self) -> list[Mark]:
        files = [*tables_like(self.marks_file), *marks_among_results(self.pending)]
        marks = [mark for file in files for mark in self._cached(file, self._reader.read)]
        self.rubric()  # After the marks, since a marker at work writes an item before any mark that names it.
        return [self._sum(mark) if mark.items else mark for mark in marks]

    def set_mark(self, marker: str, mark: Mark) -> None:
        """In that marker's own file, in place of their earlier row. One that says nothing only removes it."""
        file = self.file_of(marker)
        own = self._cached(file, self._reader.read) if file.exists() else []
        lines = {each.line for each in own if (each.student, each.place) == (mark.student, mark.place)}
        is_empty = not (mark.decides or mark.items or mark.comment or mark.replaces)
        put_row(file, (*HEADER, *MORE_COLUMNS), None if is_empty else mark.cells, lambda row: row.line in lines)

    def set_item(self, marker: str, item: Item) -> None:
        file = sibling(self.marks_file, "rubric", marker)
        own = {each.id: each for each in (self._cached(file, rubric.read_items) if file.exists() else [])}
        own[item.id] = item
        rows = ((i.id, *i.place, i.points, i.out_of, i.text, i.made, i.edited) for i in own.values())
        write_csv(file, rubric.HEADER, rows)

    def _sum(self, mark: Mark) -> Mark:
        if (summed := self._summed.get(mark)) is None:
            summed = self._summed[mark] = rubric.with_items(mark, self._rubric, self.possible.get(mark.place, 1))
        return summed

    def _cached(self, file: Path, read: Callable[[Path], list[Content]]) -> list[Content]:
        if self._read.get(file, [None])[0] != (now := stamp(file)):
            self._read[file] = now, read(file)
        content: list[Content] = self._read[file][1]
        return content


def put_row(
    file: Path, header: Sequence[str], cells: Sequence[str] | None, replaces: Callable[[Row], bool] = lambda row: False
) -> None:
    """In place of the rows that it `replaces`, or at the end. Whatever else a person has typed in the file stays."""
    if not file.exists():
        write_csv(file, header, [cells] if cells else [])
        return
    table = read_table(file, has_headings(header), f"the columns {','.join(header)}")
    table.header += [name for name in header if table.column(name) is None]
    new = [""] * len(table.header)
    for name, cell in zip(header, cells or (), strict=False):
        new[table.column(name) or 0] = cell
    rows = [row.cells for row in table.rows if not replaces(row)]
    at = next((index for index, row in enumerate(table.rows) if replaces(row)), len(rows))
    rows[at:at] = [new] if cells else []
    write_csv(file, table.header, rows, table.separator)
