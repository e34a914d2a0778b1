"""One student's paper, and the markers' key to it, as pieces of their pages."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grader.core.kinds.numeric import Numeric
from grader.core.right_ranges import EntryRanges, right_ranges
from grader.course.medium import PAPER
from grader.course.question import Part, Question
from grader.course.roster import Student
from grader.course.sheet import Sheet
from grader.templating import render

FIGURES_OF_SLIPS = 5
NO_LEEWAY = 0.001  # Around a whole number, a narrower range says nothing.


class Box(NamedTuple):
    """A place to write one entry of an answer."""

    caption: str = ""
    filled: str = ""  # An entry that the question gives.


def boxes(part: Part) -> list[list[Box]]:
    """In rows, and in the order in which they are typed."""
    expected = part.kind.expected(part.form)
    if "rows" in expected:
        return [[Box(", ".join([*row, *column])) for column in expected["columns"]] for row in expected["rows"]]
    length = expected.get("length")
    captions = [" ".join(label) for label in expected.get("labels", ())]
    captions = captions or ([str(number + 1) for number in range(length)] if isinstance(length, int) else [""])
    given = []
    if isinstance(part.kind, Numeric):
        given = part.kind.entries(part.variant.value(part.name), part.form)[: part.kind.shown(part.form)]
    return [[Box(caption, str(given[at]) if at < len(given) else "") for at, caption in enumerate(captions)]]


class KeyLine(NamedTuple):
    """What a marker needs to know of one number."""

    name: str
    right: str
    accepted: list[str]
    slips: list[tuple[str, str]]  # Each value, with the slip's name.


def key_lines(part: Part, margin: float) -> list[KeyLine]:
    """Empty for a part that is not numbers. A slip is listed at the first entry that shows it."""
    lines: list[KeyLine] = []
    listed: set[str] = set()
    for entry in right_ranges(part.variant, part.name, margin) if isinstance(part.kind, Numeric) else ():
        slips = [(value, name) for value, name in sorted(entry.slips) if name not in listed]
        named = [(_rounded(value, entry), name.replace("_", " ")) for value, name in slips]
        listed |= {name for _, name in entry.slips}
        is_exact = entry.value % 1 == 0 and len(entry.spans) == 1 and entry.spans[0][1] - entry.spans[0][0] < NO_LEEWAY
        spans = ["exactly"] if is_exact else [_in_words(*span, entry.places) for span in entry.spans]
        for at, methods in enumerate(entry.methods):
            spans[at] += f" (by method {', '.join(str(method + 1) for method in methods)})"
        if runs := [str(first) if first == last else f"{first} to {last}" for first, last in entry.whole_numbers]:
            spans.append(f"no whole number but {', '.join(runs)}")
        lines.append(KeyLine(entry.name, f"{entry.value:.15g}", spans, list(dict.fromkeys(named))))
    return lines


def _rounded(slip: float, entry: EntryRanges) -> str:
    """Short, unless that would make it a right answer."""
    text = f"{slip:.0f}" if 10**FIGURES_OF_SLIPS <= abs(slip) < 1e15 else f"{slip + 0.0:.{FIGURES_OF_SLIPS}g}"
    is_right = any(low <= float(text) <= high for low, high in entry.spans)
    return f"{round(slip, entry.places):.15g}" if is_right else text


def _in_words(low: float, high: float, places: int) -> str:
    """Rounded inwards, so that the marker accepts all of it, but never so far as to lose an answer with `places`."""
    if low == high:
        return f"{low:.15g}"
    scale = 10.0 ** max(places, 1 - math.floor(math.log10(high - low)))
    return f"{math.ceil(low * scale) / scale + 0.0:.15g} to {math.floor(high * scale) / scale + 0.0:.15g}"


@dataclass
class Paper:
    sheet: Sheet
    student: Student  # A spare's has no name.
    questions: Sequence[Question]

    @classmethod
    def of(cls, sheet: Sheet, student: Student) -> "Paper":
        return cls(sheet, student, sheet.questions(student.id, PAPER))

    @property
    def code(self) -> str:
        return self.sheet.key.code(self.student.id)

    @property
    def is_spare(self) -> bool:
        return self.code in self.sheet.spares

    @property
    def asked(self) -> list[Part]:
        return [part for question in self.questions for part in question.asked]

    def html(self, template: str) -> str:
        questions, assignment = [each for each in self.questions if each.asked], self.sheet.key.assignment
        points = {
            f"{question.name}_{part}": most
            for question in questions
            for part, most in self.sheet.points(self.student.id, question.name).items()
        }
        return render(
            template,
            self.sheet.course,
            paper=self,
            assignment=assignment,
            questions=questions,
            points=points,
            worth=lambda parts: sum(points[part.variable] for part in parts),
            is_scaled=any(part.left_out for question in self.questions for part in question.parts.values()),
            tables=list(dict.fromkeys(table for question in questions for table in question.reach.tables)),
            boxes=boxes,
            key_lines=lambda part: key_lines(part, assignment.margin),
            has_working=lambda part: isinstance(part.kind, Numeric),
        )
