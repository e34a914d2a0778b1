"""The plain records that marking produces and every report reads."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from grader.core.verdict import PartStatus
from grader.results.holds import Hold

Status = Literal["graded", "absent", "unreadable", "failed"]


class PartResult(Struct, omit_defaults=True):
    question: str  # "q1"
    part: str  # "var_x"
    status: PartStatus
    score: float
    possible: float
    diagnosis: str = ""  # A slip's name, or one of the engine's own, such as "too_few_decimals".
    advice: str = ""  # Markdown with maths, from the exercise or the engine. Never a student's text.
    detail: str = ""  # Plain text that may quote the student's values and errors.
    answer: str = ""  # Plain text: what the student gave.
    unexplained: str = ""  # A wrong number or list that no slip or earlier answer explains, as `copying` compares it.
    written: bool = False  # A written answer, which a person marks.
    comment: str = ""  # Plain text from a person.
    by_person: bool = False  # The score was set in the marks file.

    @property
    def variable(self) -> str:
        return f"{self.question}_{self.part}"


class Rubric(Struct):
    """What a person needs beside a written answer, in this student's numbers. Both are Markdown."""

    prompt: str
    model: str


class Result(Struct, omit_defaults=True):
    student: str
    name: str
    status: Status
    possible: float
    parts: list[PartResult] = []
    flags: list[str] = []  # Short snake_case words for the instructor, explained in `flags.py`.
    notes: list[str] = []  # Plain text for the student.
    problem: str = ""  # Why the status is "unreadable" or "failed".
    missing_packages: list[str] = []
    holds: list[Hold] = []  # Why marks that were lost may not be the student's fault.
    right: dict[str, list[str]] = {}  # The right numbers of each variable, as `copying` compares them.
    rubrics: dict[str, Rubric] = {}  # By variable.
    file: str = ""  # The submission's name within the download.
    platform: dict[str, str] = {}  # What the platform needs to take feedback back.
    submitted: datetime | None = None
    scale: float = 1.0  # What one point of a part adds to the total. Written parts are outside this and the next.
    pass_share: float | None = None  # If set, this share of the parts' points earns everything, and less nothing.
    penalty: float = 0.0  # Points taken off for lateness.
    override: float | None = None  # A total set by a person, which replaces the sum and the penalty.
    comment: str = ""  # Plain text from a person, on the whole submission.

    @property
    def score(self) -> float | None:
        """Only a graded submission has a score: a crash is never a zero."""
        if self.status != "graded":
            return None
        if self.override is not None:
            return self.override
        tested = [part for part in self.parts if not part.written]
        written = [part for part in self.parts if part.written]
        earned = self.scale * sum(part.score for part in tested)
        if self.pass_share is not None:
            share = sum(part.score for part in tested) / (sum(part.possible for part in tested) or 1)
            earned = self.possible - sum(part.possible for part in written) if share >= self.pass_share - 1e-12 else 0
        return round(earned + sum(part.score for part in written) - self.penalty, 4)

    @property
    def percent(self) -> float | None:
        score = self.score
        return None if score is None else round(100 * score / self.possible, 6) if self.possible else 100.0

    @property
    def withheld(self) -> str:
        """Why no score may be exported; empty if the score is final."""
        if self.status != "graded":
            return self.status
        return "held (the report says why)" if self.holds else "waiting for a person's marks" if self.pending else ""

    @property
    def pending(self) -> bool:
        """Whether the score still waits for a person."""
        return self.override is None and any(part.status == "pending" for part in self.parts)
