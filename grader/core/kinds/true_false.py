"""A verdict on each of several statements."""

from typing import Any

from grader.core.kinds.chosen import above_chance
from grader.core.kinds.kind import Expected
from grader.core.kinds.options import OptionsForm, WithOptions
from grader.core.reading import Misread, describe, each_of, listed, symbols_in


class TrueFalseForm(OptionsForm):
    pass


def read_truths(expected: dict[str, Any], raw: Any, gaps: bool) -> Any:
    meanings = {"true": True, "t": True, "yes": True, "false": False, "f": False, "no": False}

    def read(entry: Any) -> bool:
        text = str(entry).strip().casefold() if isinstance(entry, (str, bool)) else ""
        if text not in meanings:
            raise Misread(f"Expected True or False, but found {describe(entry)}.")
        return meanings[text]

    return each_of(read, listed(symbols_in(raw, "tf") if isinstance(raw, str) else raw, expected["length"]), gaps)


class TrueFalse(WithOptions[TrueFalseForm]):
    """The step returns {statement: is it true}."""

    form_type = TrueFalseForm
    reader = read_truths

    def hint(self, form: TrueFalseForm) -> str:
        return f"a list of {len(form.order)} values, each True or False"

    def plain_hint(self, form: TrueFalseForm) -> str:
        return f"true or false, for each of the {len(form.order)} statements"

    def marks(self, form: TrueFalseForm) -> list[str]:
        return [f"{number}." for number in range(1, len(form.order) + 1)]

    def expected(self, form: TrueFalseForm) -> Expected:
        return {"length": len(form.order)}

    def answer(self, value: Any, form: TrueFalseForm) -> Any:
        return [bool(value[statement]) for statement in self.as_issued(value, form)]

    def share(self, answer: Any, right: Any, form: TrueFalseForm) -> float:
        return above_chance(answer, right, 2)
