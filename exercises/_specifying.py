"""What draws share when they choose a student's model."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._samples import Givens, Words, one_of
from grader import ols

MOST_GROUPS = 12
MOST_TRIES = 30


def estimable(sample: Callable[[], Givens], spare_row: bool = False) -> Givens:
    """A sample that determines every coefficient of the story's `equation`; with `spare_row`, less any one row too."""
    for _ in range(MOST_TRIES):
        givens = sample()
        equation = givens["story"]["equation"]
        with warnings.catch_warnings(action="ignore"):  # About the rank, which is checked here.
            design = ols(equation, givens["data"]).model.exog
        design = design / np.maximum(np.abs(design).max(axis=0), 1e-300)  # So that units do not decide the rank.
        rows, terms = design.shape
        if rows > terms + 2 and np.linalg.matrix_rank(design) == terms:
            leverages = (np.linalg.qr(design)[0] ** 2).sum(axis=1)
            if not spare_row or leverages.max() < 1 - 1e-8:
                return givens
    raise ValueError(f"the rows are too few, or vary too little, to fit {equation}: raise n, or choose other columns")


def check_not_hidden(data: Any, *functions: str) -> None:
    for name in sorted(set(functions) & set(data)):
        raise ValueError(f"this model's formula has its own use for the name {name!r}: rename that column")


def shuffled_groups(rng: Generator, data: Any, group: str) -> list[Any]:
    levels = sorted(set(data[group].tolist()))
    if len(levels) > MOST_GROUPS:
        raise ValueError(f"column {group!r} has {len(levels)} different values: group may have at most {MOST_GROUPS}")
    return [levels[place] for place in rng.permutation(len(levels))]


def usual_value(rng: Generator, column: Any) -> Any:
    """One that is in the data, and is not zero, where a term would vanish."""
    return one_of(rng, sorted(set(column.tolist()) - {0}))


def singled_out(rng: Generator, story: Words) -> Words:
    """For the story: one regressor as the `focus`, and the `others`."""
    focus = one_of(rng, story["x"])
    return {"focus": focus, "others": [name for name in story["x"] if name != focus]}
