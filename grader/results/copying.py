"""Evidence that only variants can give: wrong answers that are right for one classmate's numbers."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from grader.results.result import Result

MOST_HOLDERS = 5  # A number that is right for more students than this points to none of them.
ENOUGH_MATCHES = 3
FEWEST_MATCHES = 2  # These few count only if they have enough digits between them.
FEWEST_DIGITS = 8
MOST_DIGITS_EACH = 6  # So that one long list cannot make the case alone.


@dataclass(frozen=True)
class Match:
    student: str
    classmate: str
    variables: list[str]


def comparable(answer: Any, places: int) -> str:
    """A number or a list as short text, the same for everyone who rounds it as asked."""
    if not isinstance(answer, list):
        return f"{round(answer, places) + 0.0:.12g}"
    text = ",".join("" if entry is None else comparable(entry, places) for entry in answer)
    return text if len(text) <= 60 else str(int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]))


def readable(value: str) -> str:
    """What `comparable` gave, for a person. Of a long list it keeps only a digest, which is longer than any number."""
    if value.isdigit() and len(value) > 12:
        return "a long list"
    return f"[{value.replace(',', ', ')}]" if "," in value else value


def find_matches(results: Callable[[], Iterable[Result]]) -> list[Match]:
    """Two passes and an index, so the cost is linear in the class.

    Only unexplained answers count. What follows from a wrong answer would repeat one coincidence many times.
    """
    claimed: dict[tuple[str, str], list[str]] = defaultdict(list)
    class_size = 0
    for result in results():
        class_size += 1
        wrong = [(part.variable, part.unexplained) for part in result.parts if part.unexplained]
        for answer in wrong if len(wrong) >= FEWEST_MATCHES else ():
            claimed[answer].append(result.student)
    holders: dict[tuple[str, str], list[str]] = defaultdict(list)
    for result in results() if claimed else ():
        for answer in ((variable, value) for variable, values in result.right.items() for value in values):
            if answer in claimed and len(holders[answer]) <= MOST_HOLDERS:
                holders[answer].append(result.student)
    matches: dict[tuple[str, str], list[tuple[str, int]]] = defaultdict(list)
    for (variable, value), classmates in holders.items():
        digits = _digits(value) - (len(classmates) > 1)
        for classmate in classmates if len(classmates) <= MOST_HOLDERS else ():
            for student in claimed[variable, value]:
                matches[student, classmate].append((variable, digits))
    # Each digit makes a coincidence ten times rarer. This many make it one in a thousand over all pairs of students.
    needed = max(FEWEST_DIGITS, round(2 * math.log10(class_size or 1)) + 3)
    evidence = [
        Match(student, classmate, [variable for variable, _ in found])
        for (student, classmate), found in sorted(matches.items())
        if student != classmate and (len(found) >= ENOUGH_MATCHES or sum(digits for _, digits in found) >= needed)
    ]
    return [best for _, own in groupby(evidence, lambda found: found.student) for best in _fullest(list(own))]


def _fullest(own: list[Match]) -> list[Match]:
    """A bystander who shares only some of the source's numbers is not named."""
    return [found for found in own if not any(set(found.variables) < set(other.variables) for other in own)]


def _digits(value: str) -> int:
    """The significant digits of a number or a list."""
    entries = ("".join(filter(str.isdigit, entry.partition("e")[0])).strip("0") for entry in value.split(","))
    return min(sum(map(len, entries)), MOST_DIGITS_EACH)
