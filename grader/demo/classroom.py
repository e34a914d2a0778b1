"""Simulated students who fill in real handouts, for the demo, the tests and the benchmarks."""

import json
import random
from collections.abc import Mapping
from typing import Any

from grader.core.audit.students import slip_everywhere, solve
from grader.core.variant import Variant
from grader.course.question import Question
from grader.course.sheet import Sheet


def handout(sheet: Sheet, student: str) -> dict[str, Any]:
    file = sheet.folder.handouts / student / f"{sheet.key.assignment.name}.ipynb"
    notebook: dict[str, Any] = json.loads(file.read_bytes())
    return notebook


def filled(notebook: dict[str, Any], sources: Mapping[str, str]) -> dict[str, Any]:
    """`sources` replaces cells by their ids. An answer cell's id is its variable."""
    cells = [cell | {"source": sources.get(cell["id"], cell["source"])} for cell in notebook["cells"]]
    return notebook | {"cells": cells}


def answer_cells(
    sheet: Sheet, student: str, chance: random.Random, *, slip_rate: float = 0.0, rounding: bool = False
) -> dict[str, str]:
    """The source of each answer cell. `slip_rate` is the chance of one slip in a question."""
    sources = {}
    for number, variant in enumerate(sheet.variants(student), 1):
        values = _worked(variant, chance, slip_rate, rounding)
        for part in Question(variant, number).parts.values():
            try:
                value = values[part.name]
                source = value if part.written else part.kind.source(part.variable, value, part.form)
            except (ValueError, TypeError):  # The slip led nowhere, and the student left this blank.
                continue
            if part.is_plot:
                sources[part.variable] = f"{part.variable} = pd.Series({chance.sample(range(20), 4)}).plot.bar()"
            elif value is not None:
                sources[part.variable] = source
    return sources


def _worked(variant: Variant, chance: random.Random, slip_rate: float, rounding: bool) -> dict[str, Any]:
    names = list(dict.fromkeys([*variant.exercise.own_slips, *variant.exercise.reach]))
    slips = None
    if names and chance.random() < slip_rate:
        # In a real class a few slips are far commoner than the rest.
        slip = chance.choices(names, [1 / rank for rank in range(1, len(names) + 1)])[0]
        slips = slip_everywhere(variant, slip, chance.randrange(6))
    return solve(variant, rounds=lambda step: rounding, slips=slips)
