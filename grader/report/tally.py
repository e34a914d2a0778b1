"""The class's figures, added up one result at a time."""

import math
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from grader.results import holds
from grader.results.result import Result

BINS = 10
FEWEST_FOR_DISCRIMINATION = 5


@dataclass
class PartFigures:
    """Running sums of a part's share of its points (x) and the score on all other parts (y)."""

    question: str = ""  # With its exercise, in a pool.
    statuses: Counter[str] = field(default_factory=Counter)
    unmarked: int = 0  # While any answer is, the figures would be mostly of those who left it blank.
    n: int = 0
    x: float = 0.0
    y: float = 0.0
    xx: float = 0.0
    yy: float = 0.0
    xy: float = 0.0

    def add(self, x: float, y: float) -> None:
        self.n += 1
        self.x, self.y = self.x + x, self.y + y
        self.xx, self.yy, self.xy = self.xx + x * x, self.yy + y * y, self.xy + x * y

    @property
    def facility(self) -> float | None:
        """The mean share of the part's points that was earned. A low one is a difficult part."""
        return self.x / self.n if self.n and not self.unmarked else None

    @property
    def discrimination(self) -> float | None:
        """The correlation of this part's score with the rest of the sheet's."""
        if self.n < FEWEST_FOR_DISCRIMINATION or self.unmarked:
            return None
        sxx, syy = self.xx - self.x**2 / self.n, self.yy - self.y**2 / self.n
        if sxx <= 1e-9 * self.xx or syy <= 1e-9 * self.yy:
            return None
        return (self.xy - self.x * self.y / self.n) / math.sqrt(sxx * syy)


def percent_so_far(result: Result) -> float | None:
    """Of the parts that are marked. An answer that waits for a person is not a zero."""
    if result.score is None or not result.pending:
        return result.percent
    waiting = [part for part in result.parts if part.status == "pending"]
    marked = result.possible - result.stretch * sum(part.possible for part in waiting)
    if marked < 1e-4:
        return None
    earned = result.score + result.penalty - result.stretch * sum(part.score for part in waiting)
    return round(100 * max(earned / marked - result.penalty / result.possible, 0), 4)


class HeldGroup(NamedTuple):
    reason: str
    remedy: str
    students: list[str]


class Tally:
    def __init__(self) -> None:
        self.statuses: Counter[str] = Counter()
        self.flags: Counter[str] = Counter()
        self.packages: Counter[str] = Counter()
        self.held: dict[tuple[str, str], list[str]] = defaultdict(list)  # Students, by cause and subject.
        self.left_off: Counter[tuple[str, str]] = Counter()  # Students, by place.
        self.changed_since_marked: list[str] = []
        self.slips: Counter[tuple[str, str]] = Counter()  # Students, by (question, diagnosis).
        self.advice: dict[tuple[str, str], tuple[str, str]] = {}  # The first student who got it, and its words.
        self.personal: set[tuple[str, str]] = set()  # Slips whose advice differs between students.
        self.parts: dict[tuple[str, str], PartFigures] = defaultdict(PartFigures)
        self.pools: dict[tuple[str, str], list[float]] = defaultdict(list)  # Shares, by question and exercise.
        self.percents: list[float] = []
        self.failures: list[tuple[str, str]] = []
        self.written: set[str] = set()  # The questions that have written answers.
        self.unmarked: Counter[str] = Counter()  # Answers, by question.

    def add(self, result: Result) -> None:
        self.statuses[result.status] += 1
        self.flags.update(result.flags)
        self.written.update(part.question for part in result.parts if part.written)
        waiting = (
            [part for part in result.parts if part.status == "pending" and part.possible] if result.pending else []
        )
        self.unmarked.update(part.question for part in waiting)
        self.left_off.update(result.left_off)
        self.packages.update(result.missing_packages)
        if result.status == "failed":
            self.failures.append((result.student, result.problem))
        self.changed_since_marked += [result.student] * ("changed_since_marked" in result.flags)
        for why in dict.fromkeys((hold.cause, hold.subject) for hold in result.holds):
            self.held[why].append(result.student)
        if result.holds:
            return  # Its figures may be the machine's, not the student's.
        if (percent := percent_so_far(result)) is not None:
            self.percents.append(percent)
        for pooled, group in groupby(result.parts, lambda part: (part.question, part.exercise)):
            marked = [part for part in group if part.status != "pending"]
            if pooled[1] and (possible := sum(part.possible for part in marked)):
                self.pools[pooled].append(sum(part.score for part in marked) / possible)
        earned = sum(part.score for part in result.parts)
        slips: dict[tuple[str, str], str] = {}
        for part in result.parts:
            figures = self.parts[part.place]
            figures.question = f"{part.question} {part.exercise}".strip()
            figures.statuses[part.status] += 1
            figures.unmarked += part in waiting
            if part.possible and part.status != "pending":
                figures.add(part.score / part.possible, earned - part.score)
            if part.is_slip:
                slips.setdefault((figures.question, part.diagnosis), part.advice)
        # A slip counts once for a student, in however many parts it shows.
        self.slips.update(slips.keys())
        for slip, advice in slips.items():
            if self.advice.setdefault(slip, (result.student, advice))[1] != advice:
                self.personal.add(slip)

    @property
    def parts_in_order(self) -> list[tuple[tuple[str, str], PartFigures]]:
        """With all of a pool's together."""
        questions = list(dict.fromkeys(question for question, _ in self.parts))
        return sorted(self.parts.items(), key=lambda entry: questions.index(entry[0][0]))

    @property
    def reasons_held(self) -> list[HeldGroup]:
        groups = sorted(self.held.items(), key=lambda group: (-len(group[1]), group[0]))
        return [HeldGroup(holds.describe(*why, len(who)), holds.remedy(why[0]), who) for why, who in groups]

    @property
    def mean(self) -> float:
        return statistics.fmean(self.percents)

    @property
    def median(self) -> float:
        return statistics.median(self.percents)

    @property
    def histogram(self) -> list[int]:
        counts = Counter(min(int(percent * BINS / 100), BINS - 1) for percent in self.percents)
        return [counts[index] for index in range(BINS)]

    @property
    def headline(self) -> str:
        counts = [f"{self.statuses[status]} {status}" for status in ("graded", "absent", "unreadable", "failed")]
        text = ", ".join(count for count in counts if not count.startswith("0 ") or count.endswith("graded"))
        text += f" ({self.flags['held']} of the graded held)" if self.flags["held"] else ""
        unmarked = self.unmarked.total()
        if self.percents:
            text += f". Mean {self.mean:.1f}%, median {self.median:.1f}%" + " of what is marked" * bool(unmarked)
        if unmarked:
            text += f". {unmarked} {'answer is' if unmarked == 1 else 'answers are'} not yet marked"
        return f"{text}."
