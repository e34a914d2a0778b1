"""A function, which is called on hidden inputs."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.core.calling import result_of
from grader.core.kinds.kind import Form, Kind
from grader.core.kinds.number import read_number
from grader.core.reading import Misread, describe, unlabelled


class FunctionForm(Form):
    parameters: list[str]
    inputs: list[list[Any]]  # The arguments of each trial.


def read_function(expected: dict[str, Any], raw: Any, gaps: bool) -> Any:
    """All that can be told without calling it."""
    if raw != {"found": "a function"}:
        raise Misread("Expected a function.")
    return raw


@dataclass(frozen=True)
class Function(Kind[FunctionForm]):
    """The step returns a function, with which the student's own must agree. It may call none of `forbid`."""

    inputs: Callable[[np.random.Generator], Sequence[Any]]
    trials: int = 5
    rtol: float = 1e-6
    forbid: Sequence[str] = ()

    form_type = FunctionForm
    reader = read_function
    unchecked = "whether the function {} runs. Call it yourself to see"

    def form(self, value: Any, rng: np.random.Generator, places: int | None) -> FunctionForm:
        if not callable(value):
            raise ValueError("a Function step must return a function")
        inputs = [[np.asarray(argument).tolist() for argument in self.inputs(rng)] for _ in range(self.trials)]
        return FunctionForm(list(inspect.signature(value).parameters), inputs)

    def hint(self, form: FunctionForm) -> str:
        return "a function, which will be tried on other data"

    def blank(self, variable: str, form: FunctionForm) -> str:
        return f"def {variable}({', '.join(form.parameters)}):\n    return ..."

    def answer(self, value: Any, form: FunctionForm) -> Any:
        if len(inspect.signature(value).parameters) != len(form.parameters):
            raise ValueError("its parameters are not the ones that were asked for")
        return {"returned": [result_of(value, trial) for trial in form.inputs]}

    def source(self, variable: str, value: Any, form: FunctionForm) -> str:
        if value.__name__ == "<lambda>":
            raise ValueError("a Function step must return a function that was made with `def`")
        definition = ast.parse(textwrap.dedent(inspect.getsource(value))).body[0]
        assert isinstance(definition, ast.FunctionDef)
        definition.name, definition.returns = variable, None
        for parameter in definition.args.args:
            parameter.annotation = None
        return ast.unparse(definition)

    def read(self, form: FunctionForm, raw: Any, gaps: bool = True) -> Any:
        returned = raw.get("returned") if isinstance(raw, dict) else None
        if not isinstance(returned, list) or len(returned) != len(form.inputs):
            raise Misread(f"Expected a function, but found {describe(raw)}.")
        return {"returned": returned}

    def share(self, answer: Any, right: Any, form: FunctionForm) -> float:
        return float(self._first_failure(answer, right) is None)

    def remark(self, form: FunctionForm, answer: Any, right: Any) -> tuple[str, str]:
        """One input on which the student's function fails, without what it should have returned."""
        for got in answer["returned"]:
            if isinstance(got, dict) and "forbidden" in got:
                return "forbidden_routine", f"Your function calls {got['forbidden']!s:.60}."
        trial = self._first_failure(answer, self.answer(right, form)) or 0
        given = ", ".join(f"{name} = {value}" for name, value in zip(form.parameters, form.inputs[trial], strict=True))
        got = unlabelled(answer["returned"][trial])
        return "", f"With {given}, your function gave {describe(got) if isinstance(got, dict) else got!s:.200}."

    def _first_failure(self, answer: Any, right: Any) -> int | None:
        for trial, (got, wanted) in enumerate(zip(answer["returned"], right["returned"], strict=True)):
            wanted = unlabelled(wanted)
            expected = {"length": len(wanted)} if isinstance(wanted, list) else {}
            try:
                got, wanted = read_number(expected, got, False), read_number(expected, wanted, False)
            except Misread:
                return trial
            # Rounding the result to four places is no mistake in the function.
            if not np.allclose(got, wanted, rtol=self.rtol, atol=0.51e-4):
                return trial
        return None
