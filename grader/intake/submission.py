"""One student's submission: a small record that can be sent to a worker and read there."""

from datetime import datetime

from msgspec import Struct

from grader.digests import digest
from grader.intake.entries import Entry, Reader
from grader.intake.notebook import Unreadable


class Upload(Struct):
    notebook: bytes
    files: dict[str, bytes] = {}  # The student's other files, by safe POSIX paths relative to the notebook.

    @property
    def digest(self) -> str:
        """Records of every format have this, so it must not change."""
        files = (piece for name, data in sorted(self.files.items()) for piece in (name.encode(), data))
        return digest([self.notebook, *files])


class Typed(Struct):
    """What tables of answers say of one student."""

    answers: dict[str, dict[str, str]]  # By variable, then by entry, which is "" for the whole answer.
    unused: list[str] = []  # Variables that have a column, but no answer in any row.
    untyped: list[str] = []  # Those of them where the rows are so many that nobody can have typed the column yet.
    online: bool = False  # The student uploaded it, so it is from no paper.
    code: str = ""  # The variant code as it was typed, or as it was issued if it is known.
    doubts: list[tuple[str, str]] = []  # The cause of a hold, and what it is about.


class Submission(Struct):
    file: str  # Its name within the download.
    submitted: datetime | None = None
    late: bool | None = None  # Where the platform says this much, and gives no time.
    flags: list[str] = []
    platform: dict[str, str] = {}
    notebook: Entry | None = None
    beside: dict[str, Entry] = {}
    problem: str = ""  # Why there is no notebook.
    digest: str = ""  # Of the notebook and the files beside it, or else of the problem.
    typed: Typed | None = None  # In place of a notebook.

    def read(self) -> Upload:
        """Raises Unreadable, or InputError if the inbox is damaged."""
        if self.notebook is None:
            raise Unreadable(self.problem)
        reader = Reader()
        return Upload(reader.read(self.notebook), {name: reader.read(entry) for name, entry in self.beside.items()})
