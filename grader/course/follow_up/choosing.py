"""Choosing each student's follow-up: which question, and which of the changes that the search finds."""

from collections.abc import Callable, Collection, Iterator, Sequence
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


class Chooser:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._draws: dict[tuple[int, str], list[Variant]] = {}

    def choose(self, student: str, variant: str, right: Collection[str]) -> StoredFollowUp | None:
        """Among the variables that the student got `right`, if any will do. `variant` is a code, or empty."""
        sheet = self.sheet.with_variant(student, variant) if variant else self.sheet
        rng = np.random.default_rng([sheet.key.draw_seed(student, 1), len(LABELS)])
        questions = sheet.questions(student, PAPER)
        questions = [questions[at] for at in rng.permutation(len(questions))]
        solved = {each: [name for name, part in each.parts.items() if part.variable in right] for each in questions}
        others = {each: list(each.parts) for each in questions if len(solved[each]) < len(each.parts)}
        best = None
        for question, parts in (*solved.items(), *others.items()):
            draws = partial(self._other_draws, sheet, student, question)
            found = next(fair_follow_ups(question, parts, rng, draws), None) if parts else None
            if found and (best is None or found.moves):
                best = StoredFollowUp(sheet.key.code(student), question.number, found.change, list(found.after.parts))
            if found and found.moves:
                break
        return best

    def _other_draws(self, sheet: Sheet, student: str, question: Question) -> list[Variant]:
        exercise, asked = question.variant.exercise, sheet.key.asked_of(student, question.number)
        if (place := (question.number, exercise.name)) not in self._draws:
            self._draws[place] = unchecked_draws(exercise, sheet.request(question.number, asked), OTHER_DRAWS)
        return self._draws[place]
