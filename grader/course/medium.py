"""Where a question is answered, and which of its parts can be done there."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from grader.core.givens import TABLE, entries_of, is_table
from grader.core.kinds.function import Function
from grader.core.kinds.plot import Plot
from grader.core.variant import Variant

LONG_ROWS = 30  # A table with more is long.
MOST_VALUES_SHOWN = 150


@dataclass(frozen=True)
class Medium:
    code: bool  # The answers are code, and the givens are variables.
    software: bool  # Students have a program to work with, and can be given a file.


NOTEBOOK = Medium(code=True, software=True)
SCREEN = Medium(code=False, software=True)  # A quiz or a page.
PAPER = Medium(code=False, software=False)


def columns_of(name: str, given: Any) -> dict[str, list[Any]]:
    """Any given as a table."""
    if is_table(given):
        return {heading: entries_of(column) for heading, column in given.items()}
    entries = entries_of(given)
    if not isinstance(entries, list):
        return {name: [entries]}
    if entries and all(isinstance(row, list) for row in entries):
        places = range(max(map(len, entries)))
        return {str(at + 1): [row[at] if at < len(row) else None for row in entries] for at in places}
    return {name: entries}


def is_too_long_to_show(given: Any) -> bool:
    lengths = list(map(len, columns_of("", given).values()))
    return max(lengths, default=0) > LONG_ROWS or sum(lengths) > MOST_VALUES_SHOWN


class Reach:
    """What a medium can ask of one variant. Without software, a part that needs it is not asked. Its result is
    supplied if a later part can be worked from that by hand, just as from a student's own rounded answer."""

    def __init__(self, variant: Variant, medium: Medium) -> None:
        self.variant, self.medium = variant, medium

    @cached_property
    def left_out(self) -> dict[str, str]:
        """Each part that is not asked, with the reason."""
        return {part: reason for part in self.variant.parts if (reason := self._obstacle(part))}

    @cached_property
    def supplied(self) -> set[str]:
        """The parts among those whose results are shown."""
        return {name for name in self._needed if name in self.left_out and self._can_supply(name)}

    @cached_property
    def givens(self) -> list[str]:
        """Those that the asked parts are worked from."""
        return [name for name in self.variant.handed_out if name in self._needed]

    @cached_property
    def _needed(self) -> set[str]:
        asked = [part for part in self.variant.parts if part not in self.left_out]
        needed = set().union(*map(self._sources, asked))
        if self.medium.software:  # An answer may rest on data that its step does not read, such as a plot's shape.
            needed |= {name for name, given in self.variant.handed_out.items() if is_table(given)}
        return needed

    def _obstacle(self, part: str) -> str:
        kind = self.variant.parts[part]
        if self.medium.code:
            return ""
        if isinstance(kind, Function):
            return "its answer is a program"
        if self.medium.software:
            return "its answer is a drawing" if isinstance(kind, Plot) else ""
        sources, givens = self._sources(part), self.variant.handed_out
        if any(is_too_long_to_show(givens[name]) for name in sources & givens.keys()):
            return "it needs more data than can be worked by hand"
        steps = sources & self.variant.exercise.steps.keys()
        if any(hasattr(self.variant.value(name), "params") for name in steps):
            return "it needs a model fitted by software"
        return ""

    def _sources(self, step: str) -> set[str]:
        """The givens and steps behind a step, back to the parts whose values a student has or can be given."""
        found: set[str] = set()
        waiting, steps = [step], self.variant.exercise.steps
        while waiting:
            for name in set(steps[waiting.pop()].rule.inputs) - found:
                is_column = name not in steps and name in self.variant.stored.givens.get(TABLE, {})
                found.add(TABLE if is_column and name not in self.variant.stored.givens else name)
                if name in steps and not self._can_supply(name):
                    waiting.append(name)
        return found

    def _can_supply(self, name: str) -> bool:
        kind = self.variant.parts.get(name)
        if kind is None or kind.by_person or isinstance(kind, Function):
            return False
        return bool(np.size(self.variant.value(name)) <= LONG_ROWS)
