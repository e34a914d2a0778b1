"""A figure, which a person marks."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from grader.core.kinds.kind import Form
from grader.core.kinds.text import MarkedByPerson

A_PLOT = "(A plot.)"


class PlotForm(Form):
    pass


class ModelFigure:
    """Drawn only when it is shown, since that costs more than all else in a variant."""

    def __init__(self, draw: Callable[[], Any]) -> None:
        self._draw = draw

    @cached_property
    def drawn(self) -> Any:
        return self._draw()


class Plot(MarkedByPerson[PlotForm]):
    """The step returns a model figure. The answer is the student's code, and the pictures are kept beside it."""

    form_type = PlotForm
    unchecked = "the plot {}. Make sure that you can see it below its prompt when you save"

    def evaluate(self, step: Callable[[], Any]) -> ModelFigure:
        return ModelFigure(step)

    def form(self, value: Any, rng: np.random.Generator, places: int | None) -> PlotForm:
        return PlotForm()

    def expected(self, form: PlotForm) -> dict[str, Any]:
        return {"plot": True}

    def hint(self, form: PlotForm) -> str:
        return "a plot, drawn below, which a person will mark"

    def plain_hint(self, form: PlotForm) -> str:
        return "a drawing"

    def answer(self, value: Any, form: PlotForm) -> str:
        return A_PLOT
