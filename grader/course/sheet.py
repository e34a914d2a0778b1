"""A generated sheet, opened: its key together with today's version of each exercise."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from grader.core.drawing import Request, draw
from grader.core.exercise import Exercise
from grader.core.own_work import MOST_CLASSMATES
from grader.core.variant import StoredVariant, Variant
from grader.course import bank, rewording, shared_columns
from grader.course.assignment import read_assignment, request_for
from grader.course.extensions import with_granted
from grader.course.key import FORMAT, Folder, Key, KeyWithSpare, QuestionKey, StudentKey
from grader.course.medium import NOTEBOOK, Medium
from grader.course.printed import Printed, read_printed
from grader.course.question import Question
from grader.course.supplied import Supplied, read_supplied
from grader.errors import InputError
from grader.files import read_stored
from grader.pools import full_name, total_of
from grader.tables import tables_like

MOST_ROWS_KEPT = 1000  # Of a classmate's variant that stays in memory.


class Sheet:
    def __init__(self, folder: Folder, key: Key, source: Path) -> None:
        self.folder = folder
        self.key = key
        self.source = source  # The assignment file.
        self.course = source.parent
        self.notices: list[str] = []
        self.replaced = ""  # The student whose variant here is one that a redraw has replaced.
        self._classmates: dict[tuple[str, int], Variant] = {}  # By student and question.
        self._requests: dict[tuple[int, str], Request] = {}

    @classmethod
    def open(cls, root: Path, course: Path | None = None) -> "Sheet":
        """Points, limits and policy follow the assignment file while it is there, so that edits take effect."""
        folder = Folder(root)
        key = folder.read_key()
        source = Path(os.path.normpath(root.resolve() / key.source))
        source = course / source.name if course else source
        sheet = cls(folder, key, source)
        if not source.is_file():
            sheet.notices.append(f"{source} is not there, so the key's copy of it is used.")
        elif (edited := read_assignment(source)).draws_like(key.assignment):
            key.assignment = edited
        elif edited.name == key.assignment.name and not edited.marks_like(key.assignment):
            raise InputError(
                f"{source}: its questions are no longer those issued in {root}, so its new points or policy "
                "cannot be applied. Put the questions back as they were."
            )
        else:
            sheet.notices.append(f"{source} no longer has the issued questions, so the key's copy of it is used.")
        if late := key.assignment.late:
            key.assignment.late = with_granted(late, tables_like(folder.extensions))
        return sheet

    def __reduce__(self) -> tuple[Any, ...]:
        """Exercises cannot be pickled, so another process loads them for itself. New spares are not on disk yet."""
        kept = {name: value for name, value in vars(self).items() if name in ("printed", "_requests")}
        return Sheet, (self.folder, self.key, self.source), kept

    @cached_property
    def offered(self) -> list[tuple[int, QuestionKey]]:
        """Each exercise that anybody may have, with its question's number."""
        return [(number, asked) for number in range(1, len(self.key.asked) + 1) for asked in self.key.pool(number)]

    def exercise(self, asked: QuestionKey) -> Exercise:
        return next(exercise for exercise in self.exercises if exercise.name == asked.exercise)

    @cached_property
    def exercises(self) -> list[Exercise]:
        """Those of every question in turn, with all of each pool."""
        exercises = []
        for _, asked in self.offered:
            if asked.own and asked.exercise not in bank.own_exercises(self.course):
                raise InputError(
                    f"{self.course / 'exercises'}: the course's own exercise {asked.exercise!r} is not there. "
                    "Name the course's folder with --course."
                )
            exercise = bank.load(asked.exercise, self.course if asked.own else None)
            for part in asked.parts:
                if part not in exercise.parts:
                    raise _misfit(exercise.draw.fault(f"the issued part {part!r} is gone"))
            exercises.append(exercise)
        return exercises

    @cached_property
    def possible(self) -> dict[tuple[str, str], float]:
        """The points of each (question, part). A pool has those of all its exercises, under their full names."""
        points: dict[tuple[str, str], float] = {}
        for (number, asked), exercise in zip(self.offered, self.exercises, strict=True):
            question = self.key.assignment.questions[number - 1]
            weights = {part: exercise.steps[part].weight for part in asked.parts}
            if not any(weights.values()) and question.points:
                weights = dict.fromkeys(weights, 1)
            scale = question.points / sum(weights.values()) if question.points else float(question.points is None)
            pooled = asked.exercise if len(self.key.pool(number)) > 1 else ""
            points |= {(f"q{number}", full_name(pooled, part)): weight * scale for part, weight in weights.items()}
        return points

    @property
    def titles(self) -> dict[str, str]:
        return {
            f"q{number} {asked.exercise}" if len(self.key.pool(number)) > 1 else f"q{number}": exercise.title
            for (number, asked), exercise in zip(self.offered, self.exercises, strict=True)
        }

    def points(self, student: str, question: str) -> dict[str, float]:
        """Of each part that this student has in the question."""
        exercise, asked = self.key.exercise_of(student, question), self.key.asked_of(student, int(question[1:]))
        return {part: self.possible[question, full_name(exercise, part)] for part in asked.parts}

    @cached_property
    def supplied(self) -> Supplied:
        return read_supplied(self.key.assignment.files, self.source)

    @property
    def total(self) -> float:
        return round(total_of(self.possible), 6)

    def student_key(self, student: str) -> StudentKey:
        file = self._as_issued(student, self.folder.student_key(self.key.variant_id(student)))
        student_key = read_stored(file, StudentKey, FORMAT) if file.exists() else None
        if student_key is None or student_key.code != self.key.code(student):
            raise InputError(f"{file}: missing or out of date. If `covary generate` was interrupted, run it again.")
        return student_key

    def handout_files(self, student: str) -> list[Path]:
        folder, name = self.folder.handouts / student, self.key.assignment.name
        if not (folder / f"{name}.ipynb").is_file():
            raise InputError(f"{folder}: has no handout. Run `covary generate` again.")
        return [file for file in folder.iterdir() if file.name.startswith(name) and file.suffix in (".ipynb", ".csv")]

    def solution(self, student: str) -> Path:
        file = self.folder.solutions(self.key.variant_id(student)) / f"{self.key.assignment.name}.ipynb"
        return self._as_issued(student, file, "solved-")

    def handout(self, student: str) -> Path:
        return self._as_issued(student, self.folder.handouts / student / f"{self.key.assignment.name}.ipynb")

    def before_redraw(self, student: str, code: str) -> "Sheet":
        """The sheet as it was while this student's variant had that code."""
        redraw = next(n for n in range(self.key.redraws[student]) if self.key.code(student, n) == code)
        key = msgspec.structs.replace(self.key, redraws=self.key.redraws | {student: redraw})
        earlier = Sheet(self.folder, key, self.source)
        earlier.replaced = student
        return earlier

    @cached_property
    def printed(self) -> Printed:
        return read_printed(self.folder.printed)

    @cached_property
    def spares(self) -> dict[str, str]:
        """The id of each spare paper, by its variant code."""
        return {self.key.code(spare): spare for spare in self.printed.spare_ids}

    def with_variant(self, student: str, code: str) -> "Sheet":
        """The sheet in which the student has that code: a spare paper's, or their own from before a redraw."""
        if code not in self.spares:
            return self.before_redraw(student, code)
        key = KeyWithSpare(**msgspec.structs.asdict(self.key), student=student, spare=self.spares[code])
        return Sheet(self.folder, key, self.source)

    def _as_issued(self, student: str, file: Path, prefix: str = "") -> Path:
        if student != self.replaced:
            return file
        return self.folder.replaced(student, self.key.code(student)) / f"{prefix}{file.name}"

    def request(self, number: int, asked: QuestionKey) -> Request:
        """A late joiner is asked the parts that everyone was, though the exercise may have gained others."""
        if (place := (number, asked.exercise)) not in self._requests:  # It may hold a whole data file.
            request = request_for(self.key.assignment.questions[number - 1], self.exercise(asked), self.source, number)
            self._requests[place] = replace(request, parts=asked.parts)
        return self._requests[place]

    def draw(self, student: str, number: int, asked: QuestionKey) -> Variant:
        """Afresh. What was issued comes from `variants`, since today's draw may give other numbers."""
        return draw(self.exercise(asked), self.key.draw_seed(student, number), self.request(number, asked))

    def variants(self, student: str) -> list[Variant]:
        stored = self.student_key(student).questions
        return [self._variant(student, number, each) for number, each in enumerate(stored, 1)]

    def classmates(self, student: str, number: int) -> Iterator[Variant]:
        """Everybody else's variant of the exercise that this student has in one question.

        Every student is compared with the same first few, so those are kept with their working.
        """
        asked = self.key.asked_of(student, number)
        others = (other.id for other in self.key.students if other.id != student)
        for position, other in enumerate(other for other in others if self.key.asked_of(other, number) == asked):
            # Taken out while it is in use, since several threads may be marking.
            if not (variant := self._classmates.pop((other, number), None)):
                try:
                    variant = self._variant(other, number, self.student_key(other).questions[number - 1])
                except InputError:  # It is reported when that student is graded.
                    continue
            try:
                yield variant
            finally:
                if position < MOST_CLASSMATES and variant.most_rows <= MOST_ROWS_KEPT:
                    variant.forget_calls()
                    self._classmates[other, number] = variant

    def questions(self, student: str, medium: Medium = NOTEBOOK) -> list[Question]:
        return self.questions_from(self.variants(student), student, medium)

    def question(self, student: str, number: int, medium: Medium) -> Question:
        variant = self._variant(student, number, self.student_key(student).questions[number - 1])
        return self._question(variant, student, number, medium)

    def questions_from(self, variants: list[Variant], student: str, medium: Medium) -> list[Question]:
        return [self._question(each, student, number, medium) for number, each in enumerate(variants, 1)]

    def _question(self, variant: Variant, student: str, number: int, medium: Medium) -> Question:
        """Once a paper has been printed, it asks the parts that it asked then."""
        printed = {} if medium.software else self.printed.left_out.get(self.key.code(student), {})
        return Question(variant, number, self.key.assignment.name, medium, printed.get(f"q{number}"))

    def student_key_today(self, student: str) -> StudentKey:
        """With reworded options under their new texts."""
        stored = map(rewording.up_to_date, self.variants(student))
        return StudentKey(FORMAT, self.key.code(student), list(map(shared_columns.emptied, stored)))

    @np.errstate(all="ignore")
    def _variant(self, student: str, number: int, stored: StoredVariant) -> Variant:
        stored = shared_columns.filled(stored, self.folder.columns)
        asked = self.key.asked_of(student, number)
        try:
            variant = rewording.opened(
                self.exercise(asked), stored, lambda: (self.key.draw_seed(student, number), self.request(number, asked))
            )
            for part in variant.parts:
                variant.right_answer(part)
            rewording.check_against_solution(variant, f"q{number}", self.solution(student))
        except InputError as error:
            raise _misfit(error) from error
        return variant


def _misfit(error: InputError) -> InputError:
    advice = "The exercise no longer fits what was issued. Undo the edit to it or its files, or generate a new sheet."
    return InputError(f"{error}\n{advice}")
