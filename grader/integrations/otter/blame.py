"""Whether a test lost marks through something that may not be the student's fault."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.grading.blame import holds_for
from grader.intake.notebook import Notebook
from grader.results.holds import Hold
from grader.run.job import Failure, Run

# The errors that a test's own text may show, by their cause. The group is the subject.
_IN_TEST = {
    "package": re.compile(r"(?:ModuleNotFound|Import)Error(?:: No module named '?(\w+))?"),
    "file": re.compile(r"FileNotFoundError(?:.*: '(.+)')?"),
    "sandbox": re.compile(r"PermissionError(?:.*: '(.+)')?"),
    "network": re.compile(r"(?:URL|Connection|gai)[Ee]rror()"),
    "limit": re.compile(r"MemoryError()"),
}
_OUTSIDE_THE_FOLDER = re.compile(r"""(?:^|['" ])(?:~|\.\.|[A-Za-z]:)?[/\\]""")
_OPTIONS = {"cell_seconds": "--cell-seconds", "notebook_seconds": "--cell-seconds", "memory_mb": "--memory-mb"}


class Loss(NamedTuple):
    """A test that lost marks."""

    variable: str
    cells: Collection[int]  # Those that had run by then. A test reads variables out of sight, so any may matter.
    errors: Sequence[str]  # The lines of its own text that name an error.


def holds_of(notebook: Notebook, run: Run, losses: Sequence[Loss]) -> list[Hold]:
    places = [failure.place for failure in (*run.failures, *run.doubts)]
    lost = {loss.variable: [place for place in places if place[0] in loss.cells] for loss in losses}
    holds = holds_for(notebook, run, lost)
    for loss in losses:
        holds += [Hold(f.cause, _file_name(f), [loss.variable]) for f in failures_in_test(loss.errors)]
    parts: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for hold in holds:
        subject = {"own_path": "", "limit": _OPTIONS.get(hold.subject, hold.subject)}.get(hold.cause, hold.subject)
        parts[hold.cause, subject] += hold.parts
    return [Hold(cause, subject, list(dict.fromkeys(variables))) for (cause, subject), variables in parts.items()]


def failures_in_test(errors: Sequence[str]) -> list[Failure]:
    found = ((error, cause, pattern.search(error)) for error in errors for cause, pattern in _IN_TEST.items())
    return [
        with_own_path(replace(Failure(0, 1, "error", error), cause=cause, subject=match[1] or ""))
        for error, cause, match in found
        if match
    ]


def with_own_path(failure: Failure) -> Failure:
    """Colab and the student's own folders fail under Otter too, and no package or support file would help."""
    is_colab = (failure.cause, failure.subject) == ("package", "google")
    is_outside = failure.cause == "file" and _OUTSIDE_THE_FOLDER.search(failure.subject or failure.message)
    return replace(failure, cause="own_path") if is_colab or is_outside else failure


def _file_name(failure: Failure) -> str:
    return failure.subject.rpartition("/")[2] if failure.cause == "file" else failure.subject
