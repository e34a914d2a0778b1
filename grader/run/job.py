"""What goes to a runner and what comes back. A job holds no answer, so it may leave the instructor's machine."""

from typing import Any, Literal, Protocol

from msgspec import Struct

from grader.errors import InputError
from grader.limits import Limits

# An answer as `plain` makes it. The type bounds the nesting of what a notebook can send.
Entry = float | bool | str | dict[str, str] | list[float | bool | str | None] | None
Plain = float | bool | str | list[Entry] | dict[str, str | list[Entry]] | None


Place = tuple[int, int]  # A cell, and a statement in it from 1. Statement 0 is the parsing of the cell.
# What a notebook may lack here that the student had.
Cause = Literal["", "package", "file", "network", "sandbox", "limit", "crash", "keyboard", "command", "supplied"]


class Saved(Struct, array_like=True):
    """What the saved notebook shows of a cell that the student ran."""

    count: int  # Its number on their screen, or 0.
    error: str  # Such as "KeyError: 'wage'". Empty if it ran cleanly.


class Job(Struct, omit_defaults=True):
    cells: dict[int, str]  # The code to run, by the cell's position in the notebook, from 1.
    answers: list[str]  # The variables to bring back.
    givens: dict[str, Any] = {}  # Set before the first cell. They are as `core.givens` freezes them.
    calls: dict[str, list[list[Any]]] = {}  # Functions to call at the end, each on these arguments.
    forbidden: dict[str, list[str]] = {}  # The routines that each of those may not call.
    plot_answers: list[str] = []  # Those of the answers that may hold figures, which are brought back as pictures.
    plot_cells: list[int] = []  # Whatever these cells draw or show is brought back as pictures too.
    files: dict[str, bytes] = {}  # Put in the notebook's folder.
    supplied: list[str] = []  # Those of the files that stand in for one of the student's own.
    downloads: dict[str, str] = {}  # The one of the files that each address gives.
    saved: dict[int, Saved] = {}  # By cell.
    unnumbered: list[int] = []  # Cells that take no number, and stay out of `In`.
    limits: Limits = Limits()
    goes_on: bool = False  # With a cell's next statement after a failure, unless it failed for the student too.
    forgiving: bool = True  # False runs as a bare kernel would: no stand-ins for Colab, Otter or `input`.


class Failure(Struct, omit_defaults=True):
    """A statement that did not run to its end, or that went on without something ("doubt")."""

    cell: int
    line: int  # Where the statement begins.
    kind: Literal["error", "stopped", "doubt"]
    message: str
    needs: list[str] = []  # Names that it used, which were undefined or still `...`.
    denied: bool = False  # The sandbox refused it something.
    statement: int = 0
    follows: Place | None = None  # The earlier failure for which those names were missing.
    cause: Cause = ""
    subject: str = ""  # The package, file, address or limit concerned.

    @property
    def place(self) -> Place:
        return self.cell, self.statement


class Drawn(Struct, omit_defaults=True):
    """A figure, as it was shown or as it stood at the end of a cell. An answer's may lack its picture."""

    cell: int
    figure: int  # The same each time that one figure is captured.
    variables: list[str]  # The answers that held it.
    png: bytes = b""  # Untrusted. Before a run is stored, it is saved as a file and only `name` is kept.
    name: str = ""  # Among the student's pictures.


class Run(Struct, omit_defaults=True):
    answers: dict[str, Plain] = {}
    returned: dict[str, list[Plain]] = {}
    drawn: list[Drawn] = []
    left_out: dict[int, int] = {}  # How many more figures each cell drew.
    failures: list[Failure] = []
    doubts: list[Failure] = []  # With the limits that calls of the student's functions passed.
    affected: dict[str, list[Place]] = {}  # The failures and doubts on which each answer may depend.
    skipped: list[tuple[int, str]] = []  # Commands that did nothing, with their cells.
    edited: list[str] = []  # Givens that were not as issued when the student worked with them.
    finished: bool = True  # False if the time for the whole notebook ran out.


class RunnerError(Exception):
    """Running failed through no fault of the notebook."""


class NoRoom(RunnerError, InputError):
    """The disk is full."""


class Runner(Protocol):
    def run(self, job: Job) -> Run: ...


class Cluster(Runner, Protocol):
    capacity: int  # How many threads may call `run` at once.
