"""People's marks and comments, as they type them: plain tables that every grading applies again."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.course.roster import not_on_roster
from grader.errors import InputError
from grader.numerals import read_number
from grader.tables import has_headings, read_table

HEADER = ("student", "question", "part", "score", "comment")
EVERYONE = "*"
ROUNDING = 0.005  # A third of a point may be typed as 0.33, and two thirds as 0.67.

Place = tuple[str, str]  # A question and a part. Both are empty for the total.
Word = Literal["", "release", "drop", "full"]

_STUDENT = ("student", "student id", "id")
_COLUMNS = (_STUDENT, ["question"], ["part"], ["score"], ["comment", "comments"], ["out of"])
_OUT_OF = re.compile(r"/|(?: out)? of ")  # A spreadsheet would turn 1/2 into a date.
_WORDS: dict[str, Word] = {
    "release": "release",
    "released": "release",
    "drop": "drop",
    "dropped": "drop",
    "full": "full",
}


class Mark(Struct, frozen=True):
    student: str
    question: str = ""
    part: str = ""  # Empty for a whole question, which only a row for everyone can address.
    score: float | None = None
    comment: str = ""
    word: Word = ""  # Typed in place of a score.
    out_of: float | None = None
    notebook: str | None = None  # A digest of the submission that it was given for. None if that is not known.
    answer: str = ""  # The fingerprint of the part's answer there.
    file: Path = Path()
    line: int = 0

    @property
    def place(self) -> Place:
        return self.question, self.part

    @property
    def where(self) -> str:
        return f"{self.file}, line {self.line}"

    @property
    def decides(self) -> bool:
        return self.score is not None or bool(self.word)

    @property
    def share(self) -> float | None:
        if self.score is None or self.out_of is None:
            return 1.0 if self.word == "full" else None
        return 1.0 if self.score >= self.out_of - (ROUNDING if self.score else 0) else self.score / self.out_of

    def covers(self, place: Place) -> bool:
        return self.question in ("", place[0]) and self.part in ("", place[1])


def read_marks(files: Iterable[Path], students: Collection[str], places: Collection[Place]) -> list[Mark]:
    """Every row that says something. What a score is out of is known only where its row says so."""
    return [mark for file in files for mark in _read(file, students, places)]


def merged(marks: Iterable[Mark]) -> list[Mark]:
    """One for each student and place."""
    found: dict[tuple[str, Place], Mark] = {}
    for mark in marks:
        earlier = found.setdefault((mark.student, mark.place), mark)
        deciding = [each for each in (earlier, mark) if each.decides]
        sizes = {each.out_of for each in deciding} - {None}
        # Two markers may both have something to say.
        comments = list(dict.fromkeys(filter(None, [*earlier.comment.split("\n\n"), *mark.comment.split("\n\n")])))
        if len({(each.score, each.word) for each in deciding}) > 1 or len(sizes) > 1:
            raise InputError(f"{mark.where}: {earlier.where} marks the same work differently. Keep one of the two.")
        kept = deciding[0] if deciding else earlier
        found[mark.student, mark.place] = replace(kept, comment="\n\n".join(comments), out_of=next(iter(sizes), None))
    return list(found.values())


def _read(file: Path, students: Collection[str], places: Collection[Place]) -> Iterator[Mark]:
    table = read_table(file, has_headings(_STUDENT, ["score"]), f"the columns {','.join(HEADER)}")
    columns = [table.column(*names) for names in _COLUMNS]
    if None in columns[1:3]:  # Or a misspelt heading would turn marks for parts into totals.
        raise InputError(f"{file}: expected the columns {','.join(HEADER)}.")
    ids = dict.fromkeys((EVERYONE, "all", "everyone"), EVERYONE) | {student.casefold(): student for student in students}
    questions: dict[str, list[str]] = {}
    for question, part in places:
        questions.setdefault(question, []).append(part)
    for row in table.rows:
        typed_id, question, part, score, comment, out_of = map(row.get, columns)
        if not score and not comment:
            continue
        try:
            if (student := ids.get(typed_id.casefold())) is None:
                raise ValueError(not_on_roster(typed_id, students))
            if table.separator == "," and score.isdigit() and comment.isdigit():
                raise ValueError(f"is the score {score},{comment}? Write {score}.{comment}, or a comment in words.")
            word = _WORDS.get(score.casefold(), "")
            place = _place(question, part, questions, whole=student == EVERYONE and (bool(word) or not score))
            _check_scope(student, place, score, word)
            score, stated = [*_OUT_OF.split("" if word else score, maxsplit=1), ""][:2]
            numbers = [_number(text) if text else None for text in (score, stated or out_of)]
        except ValueError as error:
            raise table.error(row, str(error)) from error
        yield Mark(student, *place, numbers[0], comment, word, numbers[1], file=file, line=row.line)


def _check_scope(student: str, place: Place, score: str, word: Word) -> None:
    if word == "drop" and (student != EVERYONE or not place[0]):
        raise ValueError(f"a part or question can be dropped only for the whole class, with {EVERYONE} as the student.")
    if student == EVERYONE and not place[0] and score and word != "release":
        raise ValueError("a row for the whole class needs a question.")


def _place(question: str, part: str, questions: Mapping[str, list[str]], whole: bool) -> Place:
    """With `whole`, a question needs no part."""
    if not question and not part:
        return "", ""
    name = "q" + question.casefold().removeprefix("question").removeprefix("q").strip()
    name = question if question in questions else name  # Otter's tests have any name.
    if name not in questions:
        raise ValueError(f"there is no question {question!r}. The questions are {', '.join(questions)}.")
    parts = questions[name]
    if part in parts or (whole and not part):
        return name, part
    fits = [known for known in parts if known.casefold() == part.casefold().removeprefix(f"{name}_") or not part]
    if len(fits) != 1:
        raise ValueError(f"{name} has no part {part!r}. Its parts are {', '.join(parts)}.")
    return name, fits[0]


def _number(text: str) -> float:
    """No score has a thousands separator, so either mark is the decimal one."""
    value = read_number(text.strip(), "," if "," in text else ".")
    if value is None:
        raise ValueError(f"the score {text!r} is not a number, nor one of {', '.join(sorted(set(_WORDS.values())))}.")
    return value
