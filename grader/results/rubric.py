"""Rubric items, which markers make as they go. A mark names its items, so changing one changes every paper."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import InputError
from grader.results.marks import Mark, Place
from grader.results.marks_table import number_in
from grader.tables import has_headings, read_table

HEADER = ("item", "question", "part", "points", "out_of", "text", "made", "edited")


class Item(Struct, frozen=True):
    id: str
    question: str
    part: str
    points: float | None  # None once it is deleted. Below zero, it takes points off.
    out_of: float
    text: str
    made: str = ""  # Times in UTC, as ISO text. Items are listed as they were made, and the latest edit counts.
    edited: str = ""

    @property
    def place(self) -> Place:
        return self.question, self.part

    @property
    def share(self) -> float:
        return (self.points or 0.0) / (self.out_of or 1)


def read_items(file: Path) -> list[Item]:
    table = read_table(file, has_headings(["item"], ["points"]), f"the columns {','.join(HEADER)}")
    columns, items = [table.column(name) for name in HEADER], []
    for row in table.rows:
        name, question, part, points, out_of, text, made, edited = map(row.get, columns)
        try:
            size = number_in(points) if points else None
            items.append(Item(name, question, part, size, number_in(out_of), text, made, edited))
        except ValueError as error:
            raise table.error(row, str(error)) from error
    return items


def latest(items: Iterable[Item]) -> dict[str, Item]:
    """By id, as they were made. Each marker's file has their own edits."""
    found = {item.id: item for item in sorted(items, key=lambda item: item.edited)}
    return dict(sorted(found.items(), key=lambda entry: (entry[1].made, entry[0])))


def with_items(mark: Mark, rubric: Mapping[str, Item], possible: float) -> Mark:
    """Its items' points add up, within what the part is worth. A score that is typed as well rules."""
    if unknown := [name for name in mark.items if name not in rubric]:
        raise InputError(f"{mark.where}: no rubric file beside it has the item {unknown[0]!r}. Fetch that file too.")
    items = [item for item in rubric.values() if item.id in mark.items and item.points is not None]
    mark = replace(mark, remarks=tuple(item.text for item in items))
    if mark.decides or not items:
        return mark
    share = min(max(sum(item.share for item in items), 0.0), 1.0)
    return replace(mark, score=round(share * (possible or 1), 6), out_of=possible or 1, is_sum=True)
