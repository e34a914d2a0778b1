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

    def read(self) -> Upload:
        """Raises Unreadable, or InputError if the inbox is damaged."""
        if self.notebook is None:
            raise Unreadable(self.problem)
        reader = Reader()
        return Upload(reader.read(self.notebook), {name: reader.read(entry) for name, entry in self.beside.items()})
