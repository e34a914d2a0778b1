"""Practice in a notebook: a fresh variant, with full feedback at once from the marker that grades."""

import inspect
import secrets
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from IPython.display import HTML, Markdown, display

from grader.core.calling import result_of
from grader.core.kinds.function import Function
from grader.core.kinds.plot import A_PLOT
from grader.core.marking import mark_question
from grader.core.plain import plain
from grader.core.values import fresh
from grader.course import bank
from grader.course.practice_variants import practice_variant
from grader.course.question import Part, Question
from grader.results.parts import part_result
from grader.templating import render


class Practice:
    """Shows a question, and puts its givens among the caller's variables as `q1_...`."""

    def __init__(self, exercise: str, seed: int | None = None, course: Path | str = ".") -> None:
        caller = inspect.currentframe()
        assert caller and caller.f_back
        self._variables = caller.f_back.f_globals
        self._course = Path(course)
        variant = practice_variant(bank.load(exercise, self._course), secrets.randbits(64) if seed is None else seed)
        self._question = question = Question(variant)
        for name in variant.handed_out:
            self._variables[f"q1_{name}"] = fresh(variant.value(name))
        for part in question.parts.values():
            self._variables[part.variable] = ...  # Answers to an earlier variant must not linger.
        display(Markdown(render("practice.md", self._course, question=question)))

    def check(self, solution: bool = False) -> None:
        """Mark the answers as they stand. With `solution`, show the right ones and the working."""
        question = self._question
        raws = {name: self._answer(part) for name, part in question.parts.items()}
        verdicts = mark_question(question.variant, raws)
        question.variant.forget_calls()  # A student may check any number of times.
        marked = []
        for name, part in question.parts.items():
            result = part_result("q1", part, verdicts[name], raws[name], question.variant.exercise.steps[name].weight)
            if result.diagnosis == "not_carried":  # At grading, an instructor is asked to look.
                result.advice = "This follows from your earlier answers. Put those right, and check again."
            marked.append((result, part))
        display(HTML(render("practice.html", self._course, question=question, marked=marked, solution=solution)))

    def _answer(self, part: Part) -> Any:
        value = self._variables.get(part.variable, ...)
        if part.is_plot and value is not ...:
            return A_PLOT
        if not isinstance(part.kind, Function) or not callable(value):
            return plain(value)
        returned = [_tried(value, trial, part.kind.forbid) for trial in part.form.inputs]
        return {"returned": returned} if any(result is not None for result in returned) else None


def _tried(function: Callable[..., Any], arguments: Sequence[Any], forbidden: Sequence[str]) -> Any:
    try:
        return result_of(function, arguments, forbidden)
    except Exception as error:
        return {"found": f"an error ({type(error).__name__}: {error})"}
