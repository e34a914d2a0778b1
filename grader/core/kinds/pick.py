"""One lettered option."""

from typing import Any

from grader.core.kinds.options import OptionsForm, WithOptions


class PickForm(OptionsForm):
    pass


class Pick(WithOptions[PickForm]):
    """The step returns {option: is it right}. A slip may return just the option that it leads to, or its name."""

    form_type = PickForm

    def hint(self, form: PickForm) -> str:
        return "one letter, in quotes"

    def plain_hint(self, form: PickForm) -> str:
        return "one letter"

    def answer(self, value: Any, form: PickForm) -> Any:
        if isinstance(value, str):
            return self.letter(value, form)
        right = [option for option in self.as_issued(value, form) if value[option]]
        if len(right) != 1:
            raise ValueError(f"exactly one option must be right, not {len(right)}")
        return self.letter(right[0], form)

    def chance(self, form: PickForm) -> float:
        return 1 / len(form.order)
