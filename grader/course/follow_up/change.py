"""One thing changed in a variant. The exercise's own steps say what follows from it."""

from copy import copy
from dataclasses import replace
from typing import Any, Literal

import msgspec
import numpy as np
from msgspec import Struct

from grader.core.givens import STORY, TABLE, entries_of, with_entries
from grader.core.kinds.numeric import Numeric
from grader.core.rule import Rule
from grader.core.variant import Variant


class Change(Struct, frozen=True):
    """A column is scaled by the value, or each row repeated that often. Otherwise an input takes the value."""

    kind: Literal["scale", "repeat", "null", "given"]
    name: str  # The column, the part that is tested against the null, or the given.
    value: int | float


def changed(variant: Variant, change: Change, parts: list[str] | None = None) -> Variant:
    """It has the parts that are numbers. Those in `parts` are asked to the digits that their new values need."""
    givens, exercise = dict(variant.stored.givens), variant.exercise
    if change.kind == "scale":
        givens = _scaled(givens, change.name, change.value)
    elif change.kind == "repeat":
        columns = givens[TABLE].items()
        givens[TABLE] = {name: with_entries(each, entries_of(each) * int(change.value)) for name, each in columns}
    elif (name := input_of(variant, change)) in exercise.steps:
        exercise, steps = copy(exercise), exercise.steps
        # Another route may have the old value built in, as the t that comes from r has a null of zero.
        exercise.steps = steps | {
            name: replace(steps[name], rule=Rule(lambda: change.value), routes=[]),
            change.name: replace(steps[change.name], routes=[]),
        }
    else:
        givens[name] = change.value
    other = with_givens(variant, givens)
    other.exercise = exercise
    forms = dict(other.stored.forms)
    for part in parts or ():
        forms[part] = msgspec.to_builtins(variant.parts[part].form(other.value(part), np.random.default_rng(0), None))
    return other.with_forms({part: forms[part] for part in parts}, other.stored.places) if parts else other


def input_of(variant: Variant, change: Change) -> str:
    """The given or step that takes the value. A block's own name for a step does not outlast an edit."""
    return variant.exercise.steps[change.name].rule.resolve("null") if change.kind == "null" else change.name


def with_givens(variant: Variant, givens: dict[str, Any]) -> Variant:
    forms = {part: form for part, form in variant.stored.forms.items() if isinstance(variant.parts[part], Numeric)}
    return Variant(variant.exercise, msgspec.structs.replace(variant.stored, givens=givens, forms=forms))


def _scaled(givens: dict[str, Any], column: str, factor: float) -> dict[str, Any]:
    """A list that was sampled from the column changes with it."""

    def times(values: list[Any]) -> list[Any]:
        return [None if value is None else value * factor for value in values]

    values = set(givens[TABLE][column])
    lists = {name: each for name, each in givens.items() if name != STORY and is_measured(each)}
    samples = {name: times(each) for name, each in lists.items() if values.issuperset(each)}
    return givens | samples | {TABLE: givens[TABLE] | {column: times(givens[TABLE][column])}}


def is_measured(column: Any) -> bool:
    """Numbers that have a unit, as far as they show it: no dummy, and no probabilities."""
    if not isinstance(column, list) or not all(value is None or type(value) in (int, float) for value in column):
        return False
    known = [value for value in column if value is not None]
    return len(set(known)) > 2 and not (min(known) >= 0 and abs(sum(known) - 1) < 1e-6)
