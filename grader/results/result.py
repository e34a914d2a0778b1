"""A student's score as it stands, which `scoring.score` works out and every page and export reads."""

from datetime import datetime

from msgspec import field

from grader.results.finding import Finding


class Result(Finding, kw_only=True, omit_defaults=True):
    """The finding at today's points, with people's marks and lateness applied."""

    student: str
    name: str = ""
    file: str = ""  # The submission's name within its download.
    platform: dict[str, str] = field(default_factory=dict)  # What the platform needs to take feedback back.
    submitted: datetime | None = None
    penalty: float = 0.0  # Points taken off for lateness.
    override: float | None = None  # A total set by a person, which replaces the sum and the penalty.
    comment: str = ""  # Plain text from a person, on the whole submission.
    stretch: float = 1.0  # From the points that the student was asked for to the total.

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
        return round(self.stretch * (earned + sum(part.score for part in written)) - self.penalty, 4)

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
        """Whether a written answer that counts still waits for a person."""
        return self.override is None and any(part.status == "pending" and part.possible for part in self.parts)
