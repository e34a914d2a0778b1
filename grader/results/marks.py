"""A person's marks and comments: one plain file that every regrade applies again."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from msgspec import Struct

from grader.course.roster import not_on_roster
from grader.errors import InputError
from grader.numerals import read_number
from grader.results.result import Result
from grader.tables import has_headings, read_table

HEADER = ("student", "question", "part", "score", "comment")
_STUDENT = ("student", "student id", "id")
_ROUNDING = 0.005  # A third of a point may be typed as 0.33, and two thirds as 0.67.


class Mark(Struct, frozen=True, omit_defaults=True):
    question: str = ""  # Empty, as is the part, for the total.
    part: str = ""
    score: float | None = None
    comment: str = ""
    releases: bool = False  # A held score may stand as it is.


def read_marks(
    path: Path, students: Collection[str], possible: Mapping[tuple[str, str], float], total: float | None = None
) -> dict[str, list[Mark]]:
    """By student id. `possible` holds the points of each (question, part), which `total` may scale."""
    if not path.exists():
        return {}
    table = read_table(path, has_headings(_STUDENT, ["score"]), f"the columns {','.join(HEADER)}")
    columns = [table.column(*names) for names in (_STUDENT, ["question"], ["part"], ["score"], ["comment", "comments"])]
    if None in columns[1:3]:  # Or a misspelt heading would turn marks for parts into totals.
        raise InputError(f"{path}: expected the columns {','.join(HEADER)}.")
    ids = {student.casefold(): student for student in students}
    points = {**possible, ("", ""): sum(possible.values()) if total is None else total}
    marks: defaultdict[str, dict[tuple[str, str], tuple[int, Mark]]] = defaultdict(dict)
    for row in table.rows:
        student, question, part, score, comment = map(row.get, columns)
        if not score and not comment:
            continue
        try:
            if student.casefold() not in ids:
                raise ValueError(not_on_roster(student, students))
            if table.separator == "," and score.isdigit() and comment.isdigit():
                raise ValueError(f"is the score {score},{comment}? Write {score}.{comment}, or a comment in words.")
            place = _place(question, part, possible)
            releases = score.casefold() in ("release", "released")
            mark = Mark(*place, _score(score, points[place]) if score and not releases else None, comment, releases)
            own = marks[ids[student.casefold()]]
            own[place] = row.line, _merged(*own[place], mark) if place in own else mark
        except ValueError as error:
            raise table.error(row, str(error)) from error
    return {student: [mark for _, mark in own.values()] for student, own in marks.items()}


def apply_marks(result: Result, marks: Iterable[Mark]) -> None:
    """Comes before lateness, which is taken from the score that this leaves."""
    parts = {(part.question, part.part): part for part in result.parts if result.status == "graded"}
    settled = set()
    for mark in marks:
        if mark.releases or mark.score is not None:
            settled |= {
                part.variable
                for place, part in parts.items()
                if mark.question == "" or place == (mark.question, mark.part)
            }
        if not mark.question:
            result.comment = mark.comment
            if mark.score is not None:
                result.override, result.status = mark.score, "graded"
                result.flags.append("total_overridden")
        elif part := parts.get((mark.question, mark.part)):
            part.comment = mark.comment
            if mark.score is not None:
                part.score, part.by_person = mark.score, True
                part.status = "correct" if mark.score >= part.possible else "wrong"
        elif "marks_not_applied" not in result.flags:
            result.flags.append("marks_not_applied")
    result.holds = [hold for hold in result.holds if not settled.issuperset(hold.parts)]


def _place(question: str, part: str, possible: Mapping[tuple[str, str], float]) -> tuple[str, str]:
    if not question and not part:
        return "", ""
    name = "q" + question.casefold().removeprefix("question").removeprefix("q").strip()
    name = question if any(owner == question for owner, _ in possible) else name  # Otter's tests have any name.
    parts = [known for owner, known in possible if owner == name]
    if not parts:
        questions = ", ".join(dict.fromkeys(owner for owner, _ in possible))
        raise ValueError(f"there is no question {question!r}. The questions are {questions}.")
    if part in parts:
        return name, part
    fits = [known for known in parts if known.casefold() == part.casefold().removeprefix(f"{name}_") or not part]
    if len(fits) != 1:
        raise ValueError(f"{name} has no part {part!r}. Its parts are {', '.join(parts)}.")
    return name, fits[0]


def _score(text: str, most: float) -> float:
    readings = {value for mark in ".," if (value := read_number(text, mark)) is not None}
    if not readings:
        raise ValueError(f"the score {text!r} is not a number.")
    in_range = [value for value in readings if 0 <= value <= most + _ROUNDING]
    if not in_range:
        raise ValueError(f"the score {text} is not between 0 and {most:g}.")
    if len(in_range) > 1:
        raise ValueError(f"the score {text} can be read in two ways. Write it without a thousands separator.")
    return most if in_range[0] and abs(in_range[0] - most) < _ROUNDING else min(in_range[0], most)


def _merged(line: int, earlier: Mark, later: Mark) -> Mark:
    scores = {earlier.score, later.score} - {None}
    comments = {earlier.comment, later.comment} - {""}
    if len(scores) > 1 or len(comments) > 1:
        raise ValueError(f"line {line} marks the same work differently. Keep one of the two.")
    return Mark(
        later.question, later.part, next(iter(scores), None), "".join(comments), earlier.releases or later.releases
    )
