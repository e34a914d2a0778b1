"""Drawing variants that no sheet, paper or quiz can have."""

from grader.core.drawing import Request, draw
from grader.core.exercise import Exercise
from grader.core.reserved import is_for_practice
from grader.core.variant import Variant


def practice_variant(exercise: Exercise, seed: int) -> Variant:
    return draw(exercise, seed, Request(use="practice"))


def check_can_spare(exercise: Exercise) -> None:
    """A sheet takes a variant that is kept for practice if there is no other."""
    if is_for_practice(draw(exercise, 0, Request(use="issue"))):
        raise exercise.draw.fault(f"{exercise.name} has too few variants to keep any for practice")
