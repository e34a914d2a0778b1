"""What a notebook says of its own origin: variant codes, and the name of its assignment."""

import re

from grader.intake.notebook import Notebook

_CODE = re.compile(r"Variant\scode[:*`\s]*([A-Z0-9]{4}-[A-Z0-9]{4})(?![A-Z0-9])")


def find_codes(notebook: Notebook) -> list[str]:
    """Each code once, in order. Every cell is searched, since students add and move cells."""
    return list(dict.fromkeys(code for cell in notebook.cells for code in _CODE.findall(cell.source)))


def assignment_named(notebook: Notebook) -> object:
    """As a handout's metadata has it. None if the notebook was made afresh, or an editor dropped that."""
    stamp = notebook.metadata.get("covary")
    return stamp.get("assignment") if isinstance(stamp, dict) else None
