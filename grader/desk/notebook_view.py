"""A student's notebook for reading: its text and its pictures, and nothing that could run."""

from itertools import islice
from typing import NamedTuple

from grader.deliver.check_cell import without_self_checks
from grader.intake.images import pasted_in, shown_by
from grader.intake.notebook import Notebook
from grader.results.pictures import address_of

MOST_CELLS = 1000
MOST_PICTURES = 30
MOST_CHARACTERS = 5000  # Of a cell's source, and of its output.


class ShownCell(NamedTuple):
    kind: str
    source: str
    output: str
    error: str
    pictures: list[str]  # PNG data addresses.


def cells_to_show(notebook: Notebook) -> list[ShownCell]:
    cells, room = [], MOST_PICTURES
    for cell in notebook.cells[:MOST_CELLS]:
        if source := without_self_checks(cell.source).strip():
            images = list(islice(shown_by(cell) if cell.kind == "code" else pasted_in(cell), room))
            room -= len(images)
            pictures = list(filter(None, map(address_of, images)))
            cells.append(ShownCell(cell.kind, _short(source), _short(cell.shown), cell.error or "", pictures))
    return cells


def _short(text: str) -> str:
    return (
        text
        if len(text) <= MOST_CHARACTERS
        else f"{text[:MOST_CHARACTERS]}\n(and {len(text) - MOST_CHARACTERS:,} more characters)"
    )
