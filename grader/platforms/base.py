"""The questions that a platform answers. The defaults stand for a platform that lacks the feature."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from grader.people import Directory, Match, Student
from grader.tables import Row, Table

People = Iterable[tuple[Row, Student]]
Scores = Sequence[tuple[Student, float]]


class Headings(NamedTuple):
    """What may head each column of a roster, the best first. Case, spacing and accents do not count."""

    number: tuple[str, ...] = ()
    login: tuple[str, ...] = ()
    email: tuple[str, ...] = ()
    full_name: tuple[str, ...] = ()
    first_name: tuple[str, ...] = ()
    last_name: tuple[str, ...] = ()


@dataclass
class Columns:
    """Where a table has each field of `Student`."""

    id: int | None
    names: list[int]
    email: int | None
    login: int | None
    number: int | None
    platform_id: int | None = None


@dataclass
class Worksheet:
    """What comes apart from a download, by the numbers that its names use for people."""

    people: dict[str, Student] = field(default_factory=dict)
    times: dict[str, datetime] = field(default_factory=dict)


@dataclass(frozen=True)
class Sender:
    """One person, as a download tells them apart."""

    key: str  # The same for all their files, in any download.
    match: Match = field(default_factory=Match)
    person: Student | None = None  # As the download names them. None: the files have no identity.
    label: str = ""  # Their id when there is no roster.
    group: bool = False


@dataclass
class Download:
    """What helps to read the names in one download."""

    directory: Directory
    worksheet: Worksheet
    read: Callable[[str], bytes | None]  # Another file, by its path. None if it is absent, and ValueError if damaged.
    parsed: dict[str, Any] = field(default_factory=dict)  # For a platform to keep such a file, by its path.

    def sender(self, key: str, person: Student, label: str) -> Sender:
        return Sender(key, self.directory.find(person), person, label)


class Name(NamedTuple):
    """One part of a file's path."""

    above: str  # Empty, or ends in "/".
    part: str
    below: str  # Empty if the part is the file's own name.

    def inner(self, rest: str | None) -> str:
        """The path as the student named it, if `rest` is what follows the platform's own text in this part."""
        return "/".join(filter(None, (rest, self.below)))


class Origin(NamedTuple):
    """What a name says of a file."""

    sender: Sender
    inner: str  # Its path as the student named it.
    attempt: str = ""
    time: datetime | None = None  # Without a zone where the platform states none.
    sequence: int = 0  # Where the platform numbers files as they arrive.
    late: bool | None = None
    address: Mapping[str, str] = {}  # What the platform needs to take a score and feedback back. Results store it.
    also_named: str = ""  # Its path before the platform renamed it, if that may have happened.


class ImportFile(NamedTuple):
    header: list[str]
    rows: list[list[str | float]]
    notices: list[str]


class Platform:
    name: str

    # Rosters, and other tables with a row for each student.

    headings = Headings()
    id_prefix = ""  # What it puts before each id.
    worksheet_hint = ""  # Names its worksheet and says where to get it, if it has one.

    def is_header(self, rows: Sequence[Row]) -> bool:
        """Whether the first row heads one of its tables, even if no heading is known."""
        return False

    def correct_columns(self, table: Table, columns: Columns) -> None:
        """Changes `columns`, if the table is its own and the headings mislead."""

    def nobodys_lines(self, table: Table, people: People) -> set[int]:
        """The rows that stand for no student."""
        return set()

    def worksheet(self, table: Table, people: People) -> Worksheet | None:
        """None if the table is not its worksheet."""
        return None

    # Downloads.

    index_files: tuple[str, ...] = ()  # Files about the download as a whole, in lower case.
    loose_names = False  # Whether other names can look like its own by chance.

    def origin(self, name: Name, download: Download) -> Origin | None:
        """None if it did not write this name."""
        return None

    # Gradebooks.

    score_heading = ""  # A pattern, with the group `name` and perhaps `points`. Empty if it imports no gradebook.
    excused: tuple[str, ...] = ()  # Entries that a score must not replace, in lower case.

    def with_address(self, student: Student, address: Mapping[str, str]) -> Student:
        """The student, with any id that the download gave and the roster lacks."""
        return student

    def row_address(self, row: Row) -> tuple[str, str] | None:
        """The entry of an address that this row of a gradebook stands for."""
        return None

    def score_column(self, table: Table) -> int | None:
        """The column for scores, if the table is about one assignment."""
        return None

    def stated_points(self, table: Table, column: int) -> str:
        """What the column is out of, if that is stated elsewhere than in its heading."""
        return ""

    def notation(self, table: Table, stated_points: str) -> tuple[str, str]:
        """The separator and the decimal mark in which it reads this table back."""
        return ",", "."

    def prepare(self, table: Table, filled: Mapping[str, Row]) -> list[str]:
        """Changes whatever else it needs to accept the rows that were filled, by student. Returns notices."""
        return []

    def least_gradebook(self, scores: Scores, title: str, possible: float) -> ImportFile:
        """The least that it imports, for an instructor who gives no gradebook to fill."""
        raise NotImplementedError

    # Feedback.

    feedback_upload = ""  # How to upload its zip of feedback. Empty if it takes none.

    def feedback_name(self, address: Mapping[str, str]) -> str:
        """The path of a student's feedback in that zip; empty if there is none. The extension decides the format."""
        return ""


def keyed_by(scores: Scores, headings: Mapping[str, str], title: str) -> ImportFile:
    """Scores by the first field of `Student` in `headings` that everybody has, or else by the roster's ids."""
    key = next((key for key in headings if all(getattr(student, key) for student, _ in scores)), "id")
    heading = headings.get(key, list(headings.values())[-1])
    notices = [f"The roster's ids are given as {heading!r}."] if key == "id" else []
    return ImportFile([heading, title], [[getattr(student, key), score] for student, score in scores], notices)
