"""Drawing variants that no sheet, paper or quiz can have."""

from grader.core.drawing import Request, draw
from grader.core.exercise import Exercise
from grader.core.reserved import is_for_practice
from grader.core.variant import Variant


def practice_variant(exercise: Exercise, seed: int) -> Variant:
    return draw(exercise, seed, Request(use="practice"))


def check_enough_variants(exercise: Exercise) -> None:
    """A sheet falls back on a practice variant when it finds no other, and practice would then give it away."""
    if is_for_practice(draw(exercise, 0, Request(use="issue"))):
        raise exercise.draw.fault(f"{exercise.name} has too few variants to keep any for practice")
