"""Whether marks were lost through something that may not be the student's fault."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from grader.intake.notebook import Notebook
from grader.results.holds import Hold
from grader.run.job import Failure, Place, Run, Saved

MOST_LOOKED_BACK = 20


def saved_runs(notebook: Notebook) -> dict[int, Saved]:
    cells = enumerate(notebook.cells, 1)
    return {number: Saved(cell.count, cell.error) for number, cell in cells if cell.error is not None}


def holds_for(notebook: Notebook, run: Run, lost: Mapping[str, Sequence[Place]]) -> list[Hold]:
    """`lost` has each part that lost marks, with the failures on which its answer may depend."""
    if not (run.failures or run.doubts or not run.finished):
        return []
    saved = saved_runs(notebook)
    suspects: dict[Place, Failure] = {}  # For each failure that may be ours, the one that is its likely root.
    first: Failure | None = None
    for failure in sorted([*run.doubts, *run.failures], key=lambda failure: (failure.cell < 0, failure.place)):
        shown = saved.get(failure.cell)
        if failure.kind == "doubt":
            suspects.setdefault(failure.place, failure)
        elif shown and _is_the_same(failure, shown.error):
            suspects.pop(failure.place, None)
        elif failure.cause:
            suspects[failure.place], first = _maker_of_file(failure, suspects, notebook) or failure, first or failure
        elif root := suspects.get(failure.place) or suspects.get(failure.follows or (0, 0)) or first:
            # What follows a failure of ours may depend on it in ways that no variable shows, such as a file.
            suspects[failure.place] = root
        elif shown and not shown.error:
            suspects[failure.place] = first = failure
    parts: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for variable, places in lost.items():
        causes = dict.fromkeys(_reason(suspects[place]) for place in places if place in suspects)
        for reason in causes or ([] if run.finished else [("limit", "notebook_seconds")]):
            parts[reason].append(variable)
    return [Hold(cause, subject, variables) for (cause, subject), variables in parts.items()]


def _maker_of_file(failure: Failure, suspects: Mapping[Place, Failure], notebook: Notebook) -> Failure | None:
    """The failed line or skipped command that names a missing file, and so was probably to make it."""
    for earlier in list(suspects.values())[-MOST_LOOKED_BACK:] if failure.cause == "file" and _name(failure) else ():
        lines = notebook.cells[earlier.cell - 1].source.split("\n") if 0 < earlier.cell <= len(notebook.cells) else []
        if earlier.cause != "file" and _name(failure) in "".join(lines[earlier.line - 1 : earlier.line]):
            return earlier
    return None


def _is_the_same(failure: Failure, error: str) -> bool:
    """Whether the student met this failure too."""
    if failure.kind == "stopped":
        return error.startswith(("KeyboardInterrupt", "MemoryError"))
    return bool(error) and (not failure.cause or (_kind(error) == _kind(failure.message) and _name(failure) in error))


def _reason(failure: Failure) -> tuple[str, str]:
    if not failure.cause:
        return "ran_for_student", _kind(failure.message)
    return failure.cause, _name(failure) if failure.cause == "file" else failure.subject


def _name(failure: Failure) -> str:
    """Without its folder, which differs from one student to the next."""
    return re.split(r"[/\\]", failure.subject.rstrip("/\\"))[-1]


def _kind(message: str) -> str:
    return message.partition(":")[0]
