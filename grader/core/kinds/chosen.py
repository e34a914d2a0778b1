"""What the kinds share whose answer is chosen from a few: words, letters, or true and false."""

from typing import Any

from grader.core.bands import Band
from grader.core.kinds.kind import F, Kind, naming


def above_chance(answer: list[Any], right: list[Any], options: int) -> float:
    if answer == right:
        return 1.0
    if len(set(answer) - {None}) <= 1:
        return 0.0
    hits = sum(given == wanted for given, wanted in zip(answer, right, strict=True)) / len(right)
    return max(0.0, (hits * options - 1) / (options - 1))


class Chosen(Kind[F]):
    by_chance = True

    def chance(self, form: F) -> float:
        """How often one fixed answer may be right. A list has at least two likely answers, however long it is."""
        return 0.5

    def is_guess(self, form: F, answer: Any) -> bool:
        return isinstance(answer, list) and len(answer) > 1 and len(set(answer) - {None}) == 1

    def remark(self, form: F, answer: Any, right: Any) -> tuple[str, str]:
        return "", self.mistakes(answer, self.answer(right, form), form) if isinstance(answer, list) else ""

    def mistakes(self, answer: list[Any], right: list[Any], form: F) -> str:
        pairs = enumerate(zip(answer, right, strict=True), 1)
        return naming([str(number) for number, (given, wanted) in pairs if given != wanted])

    def unfairness(self, form: F, right: list[Band]) -> str | None:
        answer = self.answer(right[0].value, form)
        if self.is_guess(form, answer):
            return "has the same answer for every item"
        for value in right[0].neighbours:
            try:
                if self.answer(value, form) != answer:
                    return "changes with honest rounding"
            except ValueError:  # An option quotes a rounded number, which says nothing about the choice.
                continue
        return None
