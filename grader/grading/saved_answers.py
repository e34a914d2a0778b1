"""Answers that the saved notebook shows as right, though running it here gives others."""

import re

from grader.core.kinds.numeric import Numeric
from grader.course.question import Part
from grader.intake.notebook import Notebook

MOST_CHARACTERS = 20_000
_NUMBER = re.compile(r"-?\d+(?:\.\d*)?(?:e[-+]?\d{1,3})?")
_CLOSE = 0.002


def was_shown_right(notebook: Notebook, part: Part, found: object) -> bool:
    """Whether a cell that displays the variable shows every right number, and not those that were `found` here."""
    displays = re.compile(rf"^(?:(?:print|display)\(.*\b{part.variable}\b|(?:.*; *)?{part.variable} *$)", re.MULTILINE)
    cells = [cell for cell in notebook.cells if cell.error == "" and part.variable in cell.source]
    shown = [cell.shown for cell in cells if displays.search(cell.source[:MOST_CHARACTERS])]
    if not shown or not isinstance(part.kind, Numeric):
        return False
    numbers = [float(number[0]) for number in _NUMBER.finditer(shown[-1][:MOST_CHARACTERS])]

    def all_shown(values: object) -> bool:
        entries = values if isinstance(values, list) else [values]
        return all(
            isinstance(entry, int | float) and any(abs(number - entry) <= _CLOSE * abs(entry) for number in numbers)
            for entry in entries[:100]
        )

    here = found.get("values") if isinstance(found, dict) else found
    return all_shown(part.kind.entries(part.variant.value(part.name), part.form)) and not all_shown(here)
