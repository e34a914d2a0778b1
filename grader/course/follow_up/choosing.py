"""Choosing each student's follow-up: which question, and which of the changes that the search finds."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from grader.core.drawing import unchecked_draws
from grader.core.variant import Variant
from grader.course.follow_up.document import LABELS, FollowUp
from grader.course.follow_up.record import StoredFollowUp
from grader.course.follow_up.search import Search
from grader.course.medium import PAPER
from grader.course.question import Question
from grader.course.sheet import Sheet
from grader.errors import InputError

OTHER_DRAWS = 400  # Of an exercise, to learn which values its givens can take.


def fair_follow_ups(
    question: Question, parts: Collection[str], rng: np.random.Generator, draws: Callable[[], Sequence[Variant]]
) -> Iterator[FollowUp]:
    """The most telling first. The arguments are those of `Search`."""
    for change, asked in Search(question.variant, parts, rng, draws).candidates():
        with suppress(InputError, ValueError):  # A step or a text that cannot take the change.
            if (follow_up := FollowUp(question, change, asked)).is_fair():
                yield follow_up


def _solved_first(questions: Iterable[Question], right: Collection[str]) -> Iterator[tuple[Question, list[str]]]:
    """Each question with the parts that were right, and then with all its parts if there are others."""
    unsolved = []
    for question in questions:
        solved = [name for name, part in question.parts.items() if part.variable in right]
        yield question, solved
        if len(solved) < len(question.parts):
            unsolved.append((question, list(question.parts)))
    yield from unsolved


class Chooser:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._draws: dict[tuple[int, str], list[Variant]] = {}

    def choose(self, student: str, variant: str, right: Collection[str]) -> tuple[StoredFollowUp, FollowUp] | None:
        """Among the variables that the student got `right`, if any will do. `variant` is a code, or empty."""
        sheet = self.sheet.with_variant(student, variant) if variant else self.sheet
        rng = np.random.default_rng([sheet.key.draw_seed(student, 1), len(LABELS)])
        # Opened one at a time, since the first usually serves, and opening one may fit several models.
        questions = (sheet.question(student, int(at) + 1, PAPER) for at in rng.permutation(len(sheet.key.asked)))
        best = None
        for question, parts in _solved_first(questions, right):
            draws = partial(self._other_draws, sheet, student, question)
            found = next(fair_follow_ups(question, parts, rng, draws), None) if parts else None
            if found and (best is None or found.moves):
                best = found
            if found and found.moves:
                break
        if best is None:
            return None
        return StoredFollowUp(sheet.key.code(student), best.homework.number, best.change, list(best.after.parts)), best

    def _other_draws(self, sheet: Sheet, student: str, question: Question) -> list[Variant]:
        exercise, asked = question.variant.exercise, sheet.key.asked_of(student, question.number)
        if (place := (question.number, exercise.name)) not in self._draws:
            self._draws[place] = unchecked_draws(exercise, sheet.request(question.number, asked), OTHER_DRAWS)
        return self._draws[place]
