"""What the marker says of one answer."""

from dataclasses import dataclass
from typing import Any, Literal

PartStatus = Literal["correct", "carried", "wrong", "missing", "unreadable", "pending"]

# The engine's own diagnoses. Any other is the name of one of the exercise's slips.
ADVICE = {
    "too_few_decimals": "The value is right, but it has fewer digits than were asked for.",
    "impossible": "This quantity can never take that value, which is a sign to check the steps before it.",
    "wrong_sign": "The size is right, but the sign is not. Look for the step at which it changed.",
    "factor_of_100": "The value is 100 times too large or too small. Is it a proportion or a percentage?",
    "squared": "This is the square of the value that was asked for. Is a square root missing?",
    "square_root": "This is the square root of the value that was asked for. Is a square missing?",
    "parts_swapped": "You exchanged this answer with another. Check which of the two is which.",
    "entries_swapped": "The values are right, but they are not in the right places. Check their order or labels.",
    "forbidden_routine": "The question asks you to write this yourself, without a routine that does it for you.",
    "not_carried": "This follows from your earlier answers, but could not be credited automatically. "
    "It is flagged for your instructor.",
    "labels_missing": "Some of the labels that the question lists are not in your answer.",
    "half_carried": "The method is right, but it starts from an answer that is far off, so it earns half.",
}


@dataclass(frozen=True)
class Verdict:
    status: PartStatus
    credit: float = 0.0
    diagnosis: str = ""
    declared: bool = False  # The diagnosis is one of the exercise's slips.
    detail: str = ""  # Plain text about this student's answer.
    answer: Any = None
    unexplained: bool = False
