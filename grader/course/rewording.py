"""Opening a variant whose unnamed options have been reworded since it was issued."""

import json
from collections.abc import Callable
from pathlib import Path

import msgspec

from grader.core.drawing import Request, attempts
from grader.core.exercise import Exercise
from grader.core.kinds.options import Reworded
from grader.core.variant import StoredVariant, Variant
from grader.errors import InputError


def opened(exercise: Exercise, stored: StoredVariant, drawn_with: Callable[[], tuple[int, Request]]) -> Variant:
    """Format 1 did not store where each option stood in the exercise. Drawing from the same seed again shows it."""
    variant = Variant(exercise, stored)
    variant.check_names()
    try:
        _ = variant.forms
    except InputError as error:
        if not isinstance(error.__cause__, Reworded):
            raise
        again = (each for each, unmet in attempts(exercise, *drawn_with()) if not unmet)
        same = next((each.stored.forms for each in again if each.stored.givens == stored.givens), None)
        if same is None:
            raise
        forms = {part: {"positions": same[part].get("positions", [])} | form for part, form in stored.forms.items()}
        return Variant(exercise, msgspec.structs.replace(stored, forms=forms))
    return variant


def reworded(variant: Variant) -> list[str]:
    return [part for part, form in variant.forms.items() if getattr(form, "reworded", False)]


def check_against_solution(variant: Variant, question: str, solution: Path) -> None:
    """A rewording leaves the right answer as it was. If it does not, options were probably moved or replaced."""
    if not reworded(variant) or not solution.is_file():
        return
    cells = ["".join(cell["source"]) for cell in json.loads(solution.read_bytes())["cells"]]
    for part in reworded(variant):
        issued = [source for source in cells if source.startswith(f"{question}_{part} = ")]
        if issued and f"{question}_{part} = {variant.right_answer(part)!r}" not in issued:
            raise variant.exercise.steps[part].rule.fault(
                "its options have new texts, and its right answer is no longer the one that was issued. "
                "Give each option its old text, as Option(name, new, was=old)"
            )


def up_to_date(variant: Variant) -> StoredVariant:
    """With reworded options under their new texts, so that the next edit is compared with these."""
    forms = {
        part: msgspec.to_builtins(msgspec.structs.replace(variant.forms[part], reworded=False))
        for part in reworded(variant)
    }
    return msgspec.structs.replace(variant.stored, forms=variant.stored.forms | forms)
