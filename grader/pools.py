"""Naming the parts of a pool. Two exercises may each have a part `b`, so the ledger knows one as `ols-line/b`."""

from collections.abc import Callable, Mapping

# The exercise that a student has in a question. Empty if everybody has the same.
ExerciseOf = Callable[[str, str], str]


def no_pools(student: str, question: str) -> str:
    return ""


def full_name(exercise: str, part: str) -> str:
    return f"{exercise}/{part}" if exercise else part


def exercise_in(name: str) -> str:
    return name.rpartition("/")[0]


def part_in(name: str) -> str:
    return name.rpartition("/")[2]


def total_of(possible: Mapping[tuple[str, str], float]) -> float:
    """One student's. Every exercise of a pool is worth the same, so any of them will do."""
    counted = {question: exercise_in(part) for question, part in possible}
    return sum(most for (question, part), most in possible.items() if exercise_in(part) == counted[question])
