"""A few sentences, which a person marks."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

from grader.core.kinds.kind import Form, Kind
from grader.core.reading import Misread, describe


class TextForm(Form):
    pass


def read_text(expected: dict[str, Any], raw: Any, gaps: bool) -> Any:
    if not isinstance(raw, str):
        raise Misread(f"Expected text, but found {describe(raw)}.")
    return raw


OwnForm = TypeVar("OwnForm", bound=Form)


class MarkedByPerson(Kind[OwnForm]):
    reader = read_text
    by_person = True

    def __init__(self, rubric: Mapping[str, float] | None = None) -> None:
        """`rubric` suggests items to the markers, each with its share of the part's points."""
        self.rubric = dict(rubric or {})
        if not all(-1 <= share <= 1 for share in self.rubric.values()):
            raise ValueError("a rubric item's share of the points must lie between -1 and 1")


class Text(MarkedByPerson[TextForm]):
    """The step returns a model answer."""

    form_type = TextForm
    unchecked = "the written answer {}. Make sure that you have written it"

    def form(self, value: Any, rng: np.random.Generator, places: int | None) -> TextForm:
        if not isinstance(value, str):
            raise ValueError("a Text step must return a model answer as text")
        return TextForm()

    def hint(self, form: TextForm) -> str:
        return "a few sentences, which a person will mark"

    def answer(self, value: Any, form: TextForm) -> Any:
        return value
