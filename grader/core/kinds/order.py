"""Lettered items put in order."""

import itertools
from typing import Any

from grader.core.kinds.kind import Expected, naming
from grader.core.kinds.options import OptionsForm, WithOptions


class OrderForm(OptionsForm):
    pass


class Order(WithOptions[OrderForm]):
    """The step returns the items in the right order."""

    form_type = OrderForm

    def options(self, value: Any) -> list[str]:
        return list(value)

    def hint(self, form: OrderForm) -> str:
        return f"a list of all {len(form.order)} letters in quotes, from first to last"

    def plain_hint(self, form: OrderForm) -> str:
        return f"all {len(form.order)} letters, from first to last"

    def expected(self, form: OrderForm) -> Expected:
        return super().expected(form) | {"length": len(form.order)}

    def answer(self, value: Any, form: OrderForm) -> Any:
        self.as_issued(value, form)
        return [self.letter(item, form) for item in value]

    def mistakes(self, answer: list[Any], right: list[Any], form: OrderForm) -> str:
        """The fewest items that have to move."""
        runs: list[list[str]] = [[]]  # In the right order: for each letter, the longest that ends with it.
        for letter in filter(None, answer):
            before = (run for run in runs if not run or right.index(run[-1]) < right.index(letter))
            runs.append([*max(before, key=len), letter])
        longest = max(runs, key=len)
        return naming(sorted(set(right) - set(longest)), "the place of", "the places of")

    def share(self, answer: Any, right: Any, form: OrderForm) -> float:
        # Kendall's tau, so that one misplaced item does not make all after it wrong.
        # A pair with a letter that is absent or repeated counts as out of order.
        place = {letter: index for index, letter in enumerate(answer) if answer.count(letter) == 1}
        pairs = list(itertools.combinations(right, 2))
        in_order = sum(a in place and b in place and place[a] < place[b] for a, b in pairs)
        return max(0.0, 2 * in_order / len(pairs) - 1)
