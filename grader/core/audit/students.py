"""Simulated students. They work the steps plainly, and share no code with the marker's tolerances."""

import random
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from grader.core.kinds.function import Function
from grader.core.plain import plain
from grader.core.rule import Rule
from grader.core.values import as_printed, counts_in, numbers_in, with_numbers
from grader.core.variant import Variant


def written_down(value: Any, places: int) -> Any:
    """Rounded as handouts allow: to `places`, but at the usual four never to under three figures."""
    if isinstance(value, dict):
        return {label: written_down(entry, places) for label, entry in value.items()}
    if hasattr(value, "map") and hasattr(value, "iloc"):
        return value.map(lambda entry: written_down(entry, places))
    if not isinstance(value, float) and not (isinstance(value, np.ndarray) and value.dtype.kind == "f"):
        return value
    size = np.fmax.reduce(np.abs(value), axis=None, initial=0)
    if places >= 4 and 1e-12 < size < 1:
        places = max(places, 2 - int(np.floor(np.log10(size))))
    return np.round(value, places)


def copied(value: Any, printed: int | None) -> Any:
    """As read from software: to the `printed` places of a summary, or else to four unless that leaves nothing."""
    if (numbers := numbers_in(value)) is None or np.all(counts_in(value)):
        return value
    if printed:
        return with_numbers(value, as_printed(numbers, printed))
    return with_numbers(value, np.where(numbers.round(4) == 0, numbers, numbers.round(4))[()])


@np.errstate(all="ignore")
def solve(
    variant: Variant,
    *,
    rounds: Callable[[str], bool] = lambda step: False,
    copies: Collection[str] = (),
    shortens: Collection[str] = (),
    routes: random.Random | None = None,
    slips: Mapping[str, Rule] | None = None,
    by_hand: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """The value of each step that leads to a part.

    `rounds` says which are rounded before going on, `copies` which are read from a summary, `shortens` which are kept
    to four places however small, `slips` which go wrong, and `by_hand` which the student got in a way of their own.
    """
    values: dict[str, Any] = {}
    ancestors = variant.exercise.ancestors
    needed = set(variant.exercise.parts).union(*map(ancestors.__getitem__, variant.exercise.parts))  # No figures.
    for name in filter(needed.__contains__, ancestors):
        step = variant.exercise.steps[name]
        rules = [routes.choice([step.rule, *step.routes]) if routes else step.rule]
        try:
            for rule in rules + ([slips[name]] if slips and name in slips else []):
                arguments = [values[each] if each in values else variant.value(each) for each in rule.inputs]
                values[name] = variant.call(step, rule, *arguments)
        except Exception:
            if not slips:
                raise
            values[name] = None  # A slip can lead to a dead end, where a student would stop too.
            continue
        values[name] = (by_hand or {}).get(name, values[name])
        places = variant.places(step)
        if name in copies:
            values[name] = copied(variant.value(name), step.printed)
        elif name in shortens:
            values[name] = copied(values[name], None)
        elif places is not None and rounds(name):
            values[name] = written_down(values[name], places)
    return values


def slip_everywhere(variant: Variant, slip: str, form: int = 0) -> dict[str, Rule]:
    """One slip, made in every step that has it."""
    ways = {name: step.slips[slip].rules for name, step in variant.exercise.steps.items() if slip in step.slips}
    return {name: rules[form % len(rules)] for name, rules in ways.items()}


@np.errstate(all="ignore")
def handed_in(variant: Variant, values: Mapping[str, Any]) -> dict[str, Any]:
    """The answers to the parts, as they would come back from a notebook. One that cannot be written is left out."""
    answers = {}
    for part, kind in variant.parts.items():
        try:
            if values[part] is not None:
                answer = kind.answer(values[part], variant.forms[part])
                answers[part] = answer if isinstance(kind, Function) else plain(answer)
        except (ValueError, TypeError):
            continue
    return answers
