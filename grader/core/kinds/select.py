"""Every right option among several."""

from typing import Any

from grader.core.bands import Band
from grader.core.kinds.kind import Expected, naming
from grader.core.kinds.options import OptionsForm, WithOptions


class SelectForm(OptionsForm):
    pass


class Select(WithOptions[SelectForm]):
    """The step returns {option: is it right}."""

    form_type = SelectForm

    def hint(self, form: SelectForm) -> str:
        return "a list of every letter that applies, each in quotes"

    def plain_hint(self, form: SelectForm) -> str:
        return "every letter that applies"

    def expected(self, form: SelectForm) -> Expected:
        return super().expected(form) | {"length": "any"}

    def answer(self, value: Any, form: SelectForm) -> Any:
        return [self.letter(option, form) for option in self.as_issued(value, form) if value[option]]

    def unfairness(self, form: SelectForm, right: list[Band]) -> str | None:
        if len(self.answer(right[0].value, form)) in (0, len(form.order)):
            return "has the same answer for every item"
        return super().unfairness(form, right)

    def mistakes(self, answer: list[Any], right: list[Any], form: SelectForm) -> str:
        return naming(sorted(set(answer) ^ set(right)), "option", "options")

    def share(self, answer: Any, right: Any, form: SelectForm) -> float:
        chosen, wanted = set(answer), set(right)
        if chosen == wanted:
            return 1.0
        # Hits less false alarms: choosing all, none or blindly comes to zero.
        hits = len(chosen & wanted) / max(len(wanted), 1)
        return max(0.0, hits - len(chosen - wanted) / max(len(form.order) - len(wanted), 1))
