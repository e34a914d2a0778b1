"""A few sentences, which a person marks."""

from typing import Any

import numpy as np

from grader.core.kinds.kind import Form, Kind
from grader.core.reading import Misread, describe


class TextForm(Form):
    pass


def read_text(expected: dict[str, Any], raw: Any, gaps: bool) -> Any:
    if not isinstance(raw, str):
        raise Misread(f"Expected text, but found {describe(raw)}.")
    return raw


class Text(Kind[TextForm]):
    """The step returns a model answer."""

    form_type = TextForm
    reader = read_text
    by_person = True
    unchecked = "the written answer {}. Make sure that you have written it"

    def form(self, value: Any, rng: np.random.Generator, places: int | None) -> TextForm:
        if not isinstance(value, str):
            raise ValueError("a Text step must return a model answer as text")
        return TextForm()

    def hint(self, form: TextForm) -> str:
        return "a few sentences, which a person will mark"

    def answer(self, value: Any, form: TextForm) -> Any:
        return value
