"""What the machine found in one submission. Nobody's marks and no policy are in it."""

import hashlib
from typing import Literal

from msgspec import Struct

from grader.core.verdict import PartStatus
from grader.pools import full_name
from grader.results.holds import Hold
from grader.results.passages import Passage

Status = Literal["graded", "absent", "unreadable", "failed"]


class PartResult(Struct, omit_defaults=True):
    question: str  # "q1"
    part: str  # "var_x"
    status: PartStatus | Literal["partial"]  # Only a person gives "partial".
    score: float
    possible: float
    diagnosis: str = ""  # A slip's name, or one of the engine's own, such as "too_few_decimals".
    advice: str = ""  # Markdown with maths, from the exercise or the engine. Never a student's text.
    detail: str = ""  # Plain text that may quote the student's values and errors.
    answer: str = ""  # Plain text: what the student gave.
    unexplained: str = ""  # A wrong number or list that no slip or earlier answer explains, as `copying` compares it.
    written: bool = False  # Sentences or a plot, which a person marks.
    comment: str = ""  # Plain text from a person.
    by_person: bool = False  # The score was set in a marks file.
    credit: float | None = None  # The share that was earned, where the score does not show it exactly.
    unseen: str = ""  # A digest of what `answer` leaves out, such as a function's code.
    pictures: list[str] = []  # What the student drew or pasted, by its names in `GradedFolder.pictures`.
    captions: dict[str, str] = {}  # Plain text, for those of the pictures that need it.
    exercise: str = ""  # The one that this student has, if the question is a pool.

    @property
    def variable(self) -> str:
        return f"{self.question}_{self.part}"

    @property
    def place(self) -> tuple[str, str]:
        return self.question, full_name(self.exercise, self.part)

    @property
    def status_in_words(self) -> str:
        return "partly right" if self.status in ("wrong", "partial") and self.score > 0 else self.status

    @property
    def is_slip(self) -> bool:
        return self.diagnosis not in ("", "not_carried", "half_carried")

    @property
    def share(self) -> float:
        if self.credit is not None:
            return self.credit
        return self.score / self.possible if self.possible else float(self.status == "correct")

    @property
    def fingerprint(self) -> str:
        """Changes with the answer. One from before `unseen` was kept is a prefix of today's."""
        return short_digest(self.answer) + self.unseen


class Rubric(Struct, omit_defaults=True):
    """What a person needs beside a written answer, in this student's numbers. The texts are Markdown."""

    prompt: str
    model: str
    pictures: list[str] = []  # The model figure of a plot that was drawn, among the student's pictures.
    givens: str = ""  # Their data, as plain text.


class Finding(Struct, omit_defaults=True):
    status: Status
    possible: float
    parts: list[PartResult] = []
    flags: list[str] = []  # Short snake_case words for the instructor, explained in `flags.py`.
    notes: list[str] = []  # Plain text for the student.
    problem: str = ""  # Why the status is "unreadable" or "failed".
    missing_packages: list[str] = []
    holds: list[Hold] = []  # Why marks that were lost may not be the student's fault.
    right: dict[str, list[str]] = {}  # The right numbers of each variable, as `copying` compares them.
    passages: list[Passage] = []  # What the student wrote, as `similarity` compares it.
    rubrics: dict[str, Rubric] = {}  # By variable.
    scale: float = 1.0  # What one point of a part adds to the total. Written parts are outside this and the next.
    pass_share: float | None = None  # If set, this share of the parts' points earns everything, and less nothing.
    notebook: str = ""  # A digest of the submission.
    variant: str = ""  # The code of the replaced or spare variant against which it was marked, if any.
    medium: str = ""  # Where answers that came in a table were worked: "paper" or "screen".
    left_off: list[tuple[str, str]] = []  # The places of parts that the student was not asked.


def short_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
