"""The key: what was issued to whom. It stores givens and never answers, so a corrected formula regrades."""

import base64
import hmac
import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.core.variant import StoredVariant
from grader.course.assignment import Assignment
from grader.course.roster import Student
from grader.errors import InputError
from grader.files import read_stored, write
from grader.locks import locked

FORMAT = 3


def secret_seed(given: str | None) -> str:
    if given is not None and not given.strip():
        raise InputError("the seed is empty. Leave --seed out to get a random secret one.")
    return given or secrets.token_urlsafe(24)


class QuestionKey(Struct):
    """What everybody who has this exercise is asked in one question."""

    exercise: str
    own: bool  # From the course's folder. A built-in exercise of the same name must never stand in for it.
    parts: list[str]


class Key(Struct):
    format: int
    seed: str
    source: str  # The assignment file, relative to the sheet's folder.
    assignment: Assignment
    asked: list[QuestionKey | list[QuestionKey]] = msgspec.field(name="posed")  # A list is a pool.
    students: list[Student]  # Those who are enrolled.
    redraws: dict[str, int] = {}
    dropped: list[Student] = []  # Those who left. What was issued to them stays stored.

    @property
    def everyone(self) -> list[Student]:
        return [*self.students, *self.dropped]

    def code(self, student: str, redraw: int | None = None) -> str:
        """The variant code on a student's handout. It says nothing about the seed or the numbers."""
        letters = base64.b32encode(self._digest(student, redraw, "code")).decode()
        return f"{letters[:4]}-{letters[4:8]}"

    def codes(self) -> dict[str, str]:
        """Whose each code is, those of replaced variants and dropped students included."""
        return {
            self.code(student.id, redraw): student.id
            for student in self.everyone
            for redraw in range(self.redraws.get(student.id, 0) + 1)
        }

    def draw_seed(self, student: str, number: int) -> int:
        return int.from_bytes(self._digest(student, None, f"{number} {self.asked_of(student, number).exercise}"))

    def pool(self, number: int) -> list[QuestionKey]:
        asked = self.asked[number - 1]
        return asked if isinstance(asked, list) else [asked]

    def asked_of(self, student: str, number: int) -> QuestionKey:
        """It depends on no classmate, and a redraw keeps it. Issued sheets rely on this very formula."""
        pool = self.pool(number)
        return pool[int.from_bytes(self._digest(student, 0, f"{number} pool")) % len(pool) if len(pool) > 1 else 0]

    def exercise_of(self, student: str, question: str) -> str:
        """Empty unless the question, such as "q1", is a pool."""
        number = int(question.removeprefix("q"))
        return self.asked_of(student, number).exercise if len(self.pool(number)) > 1 else ""

    def variant_id(self, student: str) -> str:
        """Under which the student's variant was drawn and stored."""
        return student

    def _digest(self, student: str, redraw: int | None, purpose: str) -> bytes:
        student = self.variant_id(student)
        redraw = self.redraws.get(student, 0) if redraw is None else redraw
        message = json.dumps([self.assignment.name, student, redraw, purpose])
        return hmac.digest(self.seed.encode(errors="replace"), message.encode(), "sha256")


class KeyWithSpare(Key, kw_only=True):
    """In which one student has a spare paper's code and exercises. It is never stored."""

    student: str
    spare: str

    def variant_id(self, student: str) -> str:
        return self.spare if student == self.student else student


class StudentKey(Struct):
    """One student's part of the key. Each has a file, so that memory does not grow with the class."""

    format: int
    code: str
    questions: list[StoredVariant]


class Folder:
    """Where things are in the folder that `generate` writes."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.handouts = root / "handouts"
        self.private = root / "private"
        self.key = self.private / "key.json"
        self.columns = self.private / "data"  # Of real data, which students' keys point into.
        self.marks = self.private / "marks.csv"
        self.stated = self.private / "files.csv"
        self.extensions = self.private / "extensions.csv"
        self.printed = self.private / "printed.json"
        self.markers_key = self.private / "paper-key.html"
        self.papers = root / "print" / "papers.html"
        self.blank_tables = [root / "print" / "answers.xlsx", root / "print" / "answers.csv"]
        self.follow_up = self.private / "follow-up.json"
        self.follow_up_key = self.private / "follow-up-key.html"
        self.follow_up_sheets = root / "print" / "follow-up.html"
        self.follow_up_table = root / "print" / "follow-up.xlsx"
        self.pickup_page = root / "pickup.html"
        self.moodle_handouts = root / "moodle-handouts.zip"
        self.handout_worksheet = self.private / "moodle-handouts.worksheet"  # A copy of the one that zip was made for.

    def further_pickup_page(self, number: int) -> Path:
        return self.root / f"pickup-{number}.html"

    def remove_further_pickup_pages(self) -> None:
        for page in self.root.glob("pickup-*.html"):
            if page.stem.removeprefix("pickup-").isdigit():
                page.unlink()

    def student_key(self, student: str) -> Path:
        return self.private / "variants" / f"{student}.json"

    def solutions(self, student: str) -> Path:
        return self.private / "solutions" / student

    def replaced(self, student: str, code: str) -> Path:
        """Holds the student's key and handout from before a redraw."""
        return self.private / "replaced" / student / code

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Every command that writes the sheet holds this from before it reads the key."""
        made = [folder for folder in (self.private, self.root) if not folder.exists()]
        self.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(self.private):
            try:
                yield
            finally:
                if made and not self.key.exists():  # A command that was refused leaves nothing behind.
                    with suppress(OSError):
                        (self.private / ".lock").unlink(missing_ok=True)
                        for folder in made:
                            folder.rmdir()

    def read_key(self, may_be_empty: bool = False) -> Key:
        if not self.key.is_file():
            raise InputError(f"{self.root}: not a folder from `covary generate`: it has no private/key.json.")
        key = read_stored(self.key, Key, FORMAT)
        if not key.students and not may_be_empty:
            raise InputError(f"{self.key}: has no students. Restore it from a copy, or run `covary generate` again.")
        return key

    def write_key(self, key: Key) -> None:
        self.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        write(self.key, msgspec.json.format(msgspec.json.encode(key), indent=1))

    def read_student_key(self, student: str) -> StudentKey:
        return read_stored(self.student_key(student), StudentKey, FORMAT)
