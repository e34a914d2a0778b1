"""Reading marks as people type them: plain tables that every grading applies again."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.course.roster import not_on_roster
from grader.errors import InputError
from grader.numerals import read_number
from grader.pools import ExerciseOf, exercise_in, no_pools, part_in
from grader.results.finding import short_digest
from grader.results.marks import EVERYONE, Mark, Place, Word, named_work
from grader.tables import Row, Table, has_headings, read_tables

HEADER = ("student", "question", "part", "score", "comment")
MORE_COLUMNS = ("out_of", "rubric", "work", "replaces")
PENDING_HEADER = (*HEADER, "out_of", "work")

_STUDENT = ("student", "student id", "id")
_COLUMNS = (_STUDENT, ["question"], ["part"], ["score"], ["comment", "comments"], *([name] for name in MORE_COLUMNS))
_OUT_OF = re.compile(r"/|(?: out)? of ")  # A spreadsheet would turn 1/2 into a date.
_WORDS: dict[str, Word] = {
    "release": "release",
    "released": "release",
    "drop": "drop",
    "dropped": "drop",
    "full": "full",
}


def read_marks_tables(file: Path) -> list[Table]:
    return list(read_tables(file, has_headings(_STUDENT, ["score"]), f"the columns {','.join(HEADER)}", PENDING_HEADER))


class MarksReader:
    def __init__(
        self, students: Collection[str], places: Collection[Place], exercise_of: ExerciseOf = no_pools
    ) -> None:
        self.students, self.exercise_of = students, exercise_of
        bare = Counter(student.lstrip("0") for student in students if student.isdigit())
        # A spreadsheet drops an id's leading zeros.
        self.ids = {s.lstrip("0"): s for s in students if s.isdigit() and bare[s.lstrip("0")] == 1}
        self.ids |= dict.fromkeys((EVERYONE, "all", "everyone"), EVERYONE) | {s.casefold(): s for s in students}
        self.questions: dict[str, list[str]] = {}
        for question, part in places:
            self.questions.setdefault(question, []).append(part)
        self._known: dict[Path, dict[tuple[str | int | None, ...], list[Mark]]] = {}  # Most rows stay as they were.

    def read(self, file: Path) -> list[Mark]:
        """Every row that says something. What a score is out of is known only where its row says so."""
        known, marks = self._known.get(file, {}), {}
        for table in read_marks_tables(file):
            columns = [table.column(*names) for names in _COLUMNS]
            if None in columns[1:3]:  # Or a misspelt heading would turn marks for parts into totals.
                raise InputError(f"{file}: expected the columns {','.join(HEADER)}.")
            for row in table.rows:
                key = (row.line, *columns, *row.cells)
                try:
                    marks[key] = known.get(key) or self._marks(file, row, columns, table.separator)
                except ValueError as error:
                    raise table.error(row, str(error)) from error
        self._known[file] = marks
        return [mark for of_row in marks.values() for mark in of_row]

    def _marks(self, file: Path, row: Row, columns: Sequence[int | None], separator: str) -> list[Mark]:
        """A row for the class gives several, where several exercises of a pool have its part."""
        typed_id, question, part, score, comment, out_of, items, work, replaces = map(row.get, columns)
        if not (score or comment or items or replaces):
            return []
        if (student := self.ids.get(typed_id.casefold())) is None:
            raise ValueError(not_on_roster(typed_id, self.students))
        if separator == "," and score.isdigit() and comment.isdigit() and not work:
            raise ValueError(f"is the score {score},{comment}? Write {score}.{comment}, or a comment in words.")
        word = _WORDS.get(score.casefold(), "")
        places = self._places(student, question, part, whole=student == EVERYONE and (bool(word) or not score))
        place = places[0]
        _check_scope(student, place, score, word)
        score, stated = [*_OUT_OF.split("" if word else score, maxsplit=1), ""][:2]
        numbers = [number_in(text) if text else None for text in (score, stated or out_of)]
        notebook, answer = named_work(work) if work else (None, "")
        mark = Mark(student, *place, numbers[0], comment, word, numbers[1], notebook, answer, file, row.line)
        mark = replace(mark, items=tuple(items.split()), replaces=tuple(replaces.split()))
        marks = (replace(mark, part=name) for _, name in places)
        return [replace(each, signature="r" + short_digest(repr(each.cells))) for each in marks]

    def _places(self, student: str, question: str, part: str, whole: bool) -> list[Place]:
        """With `whole`, a question needs no part."""
        if not question and not part:
            return [("", "")]
        name = "q" + question.casefold().removeprefix("question").removeprefix("q").strip()
        name = question if question in self.questions else name  # Otter's tests have any name.
        if name not in self.questions:
            raise ValueError(f"there is no question {question!r}. The questions are {', '.join(self.questions)}.")
        exercise = "" if student == EVERYONE else self.exercise_of(student, name)
        parts = [known for known in self.questions[name] if exercise in ("", exercise_in(known))]
        if part in parts or (whole and not part):
            return [(name, part)]
        typed = part.casefold().removeprefix(f"{name}_")
        fits = [known for known in parts if typed in (known.casefold(), part_in(known).casefold()) or not part]
        fits = [known for known in fits if part_in(known) == part] or fits
        if not fits or len(fits) > len(set(map(exercise_in, fits))):
            whose = f"{student} has {exercise}, so their " if exercise else ""
            names = map(part_in, parts) if exercise else parts
            raise ValueError(f"{whose}{name} has no part {part!r}. Its parts are {', '.join(names)}.")
        return [(name, known) for known in fits]


def _check_scope(student: str, place: Place, score: str, word: Word) -> None:
    if word == "drop" and (student != EVERYONE or not place[0]):
        raise ValueError(f"a part or question can be dropped only for the whole class, with {EVERYONE} as the student.")
    if word == "drop" and exercise_in(place[1]):
        raise ValueError(
            "one part of a pool cannot be dropped, since students would then have different totals. "
            "Give it `full`, or drop the whole question."
        )
    if student == EVERYONE and not place[0] and score and word != "release":
        raise ValueError("a row for the whole class needs a question.")


def number_in(text: str) -> float:
    """No score has a thousands separator, so either mark is the decimal one."""
    value = read_number(text.strip(), "," if "," in text else ".")
    if value is None:
        raise ValueError(f"the score {text!r} is not a number, nor one of {', '.join(sorted(set(_WORDS.values())))}.")
    return value
