"""A variant: an exercise with one student's givens, and the forms in which its parts were asked."""

from functools import cached_property, partial
from typing import Any

import numpy as np
from msgspec import Struct, structs

from grader.core.bands import USUAL_PLACES, Band
from grader.core.data.samples import Sample
from grader.core.exercise import Exercise
from grader.core.givens import STORY, TABLE, entries_of, is_table, thawed
from grader.core.kinds.kind import Kind, StoredForm
from grader.core.rule import Rule
from grader.core.step import Step
from grader.core.values import fresh, set_apart
from grader.core.work import Work
from grader.errors import did_you_mean


class StoredVariant(Struct):
    """What the key stores of a question: plain givens and forms, and no answer."""

    givens: dict[str, Any]
    forms: dict[str, StoredForm]
    places: int = USUAL_PLACES  # To which students may round the steps that are not asked.
    samples: dict[str, Sample] = {}  # For each given that is real data.


class Variant:
    def __init__(self, exercise: Exercise, stored: StoredVariant) -> None:
        self.exercise = exercise
        self.stored = stored
        self.shared: dict[str, bytes] = {}  # In a new draw, the contents of its samples' columns, for the key.
        columns = stored.givens.get(TABLE, {})
        if TABLE in stored.samples:  # Its columns may have any name, so none may hide a step or a text's function.
            wanted = exercise.readers.keys() - exercise.steps.keys() - {"places", STORY}
            columns = {name: column for name, column in columns.items() if name in wanted}
        self.inputs: dict[str, Any] = {"places": stored.places, **columns, **stored.givens}
        self._givens: dict[str, Band] = {}
        self._calls: dict[tuple[Any, ...], tuple[Any, Any]] = {}
        self.reference = Work(self, strict=True)
        self.direct = Work(self, strict=True, routes=False)  # Enough for exact values, at a fraction of the cost.

    @property
    def is_whole(self) -> bool:
        """Whether it has all the rows of some real data."""
        return any(sample.whole for sample in self.stored.samples.values())

    def with_forms(self, forms: dict[str, StoredForm], places: int) -> "Variant":
        other = Variant(self.exercise, structs.replace(self.stored, forms=forms, places=places))
        other.shared = self.shared
        return other

    @property
    def handed_out(self) -> dict[str, Any]:
        """The givens that become a student's variables, as plain data."""
        return {name: value for name, value in self.stored.givens.items() if name != STORY}

    @cached_property
    def most_rows(self) -> int:
        """The length of the longest list or column among the givens."""
        columns = self.stored.givens.get(TABLE, {}).values()
        lists = map(entries_of, [*columns, *(value for value in self.handed_out.values() if not is_table(value))])
        return max((len(entries) for entries in lists if isinstance(entries, list)), default=0)

    @cached_property
    def parts(self) -> dict[str, Kind[Any]]:
        """The kind of each part that was asked."""
        kinds = {}
        for name, form in self.stored.forms.items():
            value = self.value(name)
            with self.exercise.steps[name].rule.blamed():
                kinds[name] = self.exercise.parts[name].kind_for(value, form)
        return kinds

    @cached_property
    def forms(self) -> dict[str, Any]:
        """Each part's typed form, brought up to date with the exercise as it is today."""
        forms = {}
        for name, kind in self.parts.items():
            with self.exercise.steps[name].rule.blamed():
                forms[name] = kind.open(self.stored.forms[name], self.value(name))
        return forms

    def check_names(self) -> None:
        steps = self.exercise.steps
        for name in sorted(steps.keys() & self.inputs.keys() - {"places"}):
            raise steps[name].rule.fault("a given or a column has the same name")
        known = steps.keys() | self.inputs.keys()
        for name in sorted(self.exercise.readers.keys() - known):
            offered = [each for each in (*self.inputs, *steps) if each.isidentifier()]
            hint = did_you_mean(name, offered) or f"There are: {', '.join(offered)}."
            if name in self.exercise.renamed:
                hint = f"It is asked, so its name is now {self.exercise.renamed[name]!r}."
            raise self.exercise.readers[name].fault(f"{name!r} is neither a given nor a step. {hint}")

    def given(self, name: str) -> Band:
        if name not in self._givens:
            self._givens[name] = Band(self.inputs[name] if name == STORY else thawed(self.inputs[name]))
        return self._givens[name]

    def value(self, name: str) -> Any:
        """The exact value of a given or a step."""
        return self.direct.derive(name)[0].value

    def right_answer(self, part: str) -> Any:
        """As a student would hand it in."""
        value, form = self.value(part), self.forms[part]
        with self.exercise.steps[part].rule.blamed():
            return self.parts[part].answer(value, form)

    def call(self, step: Step | None, rule: Rule, *arguments: Any) -> Any:
        """One of the author's functions, on copies of its arguments."""
        if step and step.kind:
            return step.kind.evaluate(partial(self._call, step, rule, *arguments))
        return self._call(step, rule, *arguments)

    def recall(self, step: Step, rule: Rule, *arguments: Any) -> Any:
        """As `call`, but once for the same objects. Slips, shortcuts and carrying share most of their working."""
        key = (step, rule, *map(id, arguments))
        if key not in self._calls:
            self._calls[key] = self.call(step, rule, *arguments), arguments  # Kept, so that no id is used again.
        return self._calls[key][0]

    def forget_calls(self) -> None:
        """What `recall` keeps grows with each set of answers that is tried."""
        self._calls.clear()

    def _call(self, step: Step | None, rule: Rule, *arguments: Any) -> Any:
        with self.exercise.at_home:
            value = rule.function(*map(fresh, arguments))
        if isinstance(value, float):
            return np.float64(value)  # So that a division by zero gives NaN and not an exception.
        if not isinstance(value, (np.generic, np.ndarray)):
            set_apart(value)
        return step.kind.settle(value, self.stored.forms.get(step.name)) if step and step.kind else value

    def places(self, step: Step) -> int | None:
        if step.exact:
            return None
        return int(self.stored.forms.get(step.name, {}).get("places", self.stored.places))
