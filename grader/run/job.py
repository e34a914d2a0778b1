"""What goes to a runner and what comes back. A job holds no answer, so it may leave the instructor's machine."""

from typing import Any, Literal, Protocol

from msgspec import Struct

from grader.limits import Limits

# An answer as `plain` makes it. The type bounds the nesting of what a notebook can send.
Entry = float | bool | str | dict[str, str] | list[float | bool | str | None] | None
Plain = float | bool | str | list[Entry] | dict[str, str | list[Entry]] | None


class Job(Struct, omit_defaults=True):
    cells: dict[int, str]  # The code to run, by the cell's position in the notebook, from 1.
    answers: list[str]  # The variables to bring back.
    givens: dict[str, Any] = {}  # Set before the first cell. They are as `core.givens` freezes them.
    calls: dict[str, list[list[Any]]] = {}  # Functions to call at the end, each on these arguments.
    forbidden: dict[str, list[str]] = {}  # The routines that each of those may not call.
    files: dict[str, bytes] = {}  # Put in the notebook's folder.
    limits: Limits = Limits()
    forgiving: bool = True  # False runs as a bare kernel would: no stand-ins for Colab, Otter or `input`.


class Failure(Struct, omit_defaults=True):
    """A cell that did not run to its end."""

    cell: int
    line: int  # Where the statement that failed begins. Nothing from there on has run.
    kind: Literal["error", "stopped"]
    message: str
    needs: list[str] = []  # Names that it used, which were undefined or still `...`.
    package: str = ""  # A package that it could not import.
    denied: bool = False  # The sandbox refused it something.


class Run(Struct, omit_defaults=True):
    answers: dict[str, Plain] = {}
    returned: dict[str, list[Plain]] = {}
    failures: list[Failure] = []
    skipped: list[tuple[int, str]] = []  # Commands that did nothing, with their cells.
    edited: list[str] = []  # Givens that were not as issued when the student worked with them.
    finished: bool = True  # False if the time for the whole notebook ran out.


class RunnerError(Exception):
    """Running failed through no fault of the notebook."""


class Runner(Protocol):
    def run(self, job: Job) -> Run: ...


class Cluster(Runner, Protocol):
    capacity: int  # How many threads may call `run` at once.
