"""What a results folder keeps of each student: the machine's finding, and how the work was handed in."""

from msgspec import Struct

from grader.results.changes import Change, Shown
from grader.results.decisions import Noted
from grader.results.finding import Finding
from grader.results.lateness import HandIn
from grader.run.job import Run

FORMAT = 3


class Entry(Struct, omit_defaults=True):
    """All of a record that a score depends on."""

    format: int
    name: str
    finding: Finding
    hand_in: HandIn | None = None


class Record(Entry, omit_defaults=True):
    basis: str = ""  # A digest of the submission, the exercises and how they are marked.
    data: dict[str, str] = {}  # A digest of each file that the exercises had read, by its path from the course.
    engine: str = ""  # A digest of the code and machine that made the finding. Empty if it must be made again.
    job: str = ""  # A digest of all that the run depends on.
    run: Run | None = None
    is_inherited: bool = False  # From a release that kept no copy of the submission.
    noted: dict[str, Noted] = {}  # The marks that such a release had applied.
    shown: Shown | None = None  # The result that was last published.
    page: str = ""  # A digest of all that the feedback page shows.
    round: int = 0  # The grading in which it was written.
    changes: list[Change] = []


class Index(Struct):
    format: int
    assignment: str
    students: list[str] = []
    rounds: int = 0  # Gradings that ran to their end.
    points: list[tuple[str, str, float]] = []  # Of each question and part, at the last of those.
    total: float = 0.0
    counted: float = 0.0  # The total without the parts that were dropped.
    solutions: bool = False  # Whether the feedback shows them.
    policy: str = ""  # A digest of the points, limits and lateness that the last grading followed.
    inherited: dict[str, str] = {}  # A digest of each submission that was graded before there was an inbox.
