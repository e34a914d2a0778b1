"""What draws share when they choose a student's model, and the longer slips of `f-test`."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._samples import Givens, Words, levels_of, one_of, some_of
from grader import ols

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
    """In a formula, a column would take the place of a function with the same name."""
    if hidden := sorted(set(functions) & set(data)):
        raise ValueError(f"this model's formula has its own use for the name {hidden[0]!r}: rename that column")


def shuffled_groups(rng: Generator, data: Any, group: str) -> list[Any]:
    levels = levels_of(data[group])
    return [levels[place] for place in rng.permutation(len(levels))]


def usual_value(rng: Generator, column: Any) -> Any:
    """One that is in the data, and is not zero, where a term would vanish."""
    return one_of(rng, sorted(set(column.tolist()) - {0}))


def singled_out(rng: Generator, story: Words) -> Words:
    """For the story: one regressor as the `focus`, and the `others`."""
    focus = one_of(rng, story["x"])
    return {"focus": focus, "others": [name for name in story["x"] if name != focus]}


def jointly_tested(rng: Generator, data: Any, story: Words) -> list[str]:
    """The regressors of a joint hypothesis. In simulated data the first gets gaps, which change the sample."""
    tested = some_of(rng, story["x"], one_of(rng, [2, 2, 3]) if len(story["x"]) > 3 else 2)
    if not story["real"]:
        if rng.random() < 0.4:  # So that the hypothesis is true about as often as not.
            tested = [name for name in story["x"] if not story["truth"][name]]
        data.loc[rng.choice(len(data), round(len(data) * rng.uniform(0.04, 0.1)), False), tested[0]] = np.nan
    return tested


def covariance_dropped(full_fit: Any, pair: list[str], story: Words) -> Any:
    """You left out the covariance of the two estimates. They come from one sample, so they are not independent."""
    weights = np.array([1, -story["times"]])
    return (weights @ full_fit.params[list(pair)]) ** 2 / (weights**2 @ full_fit.bse[list(pair)] ** 2)


def different_samples(ssr_restricted: float, shorter: str, data: Any) -> Any:
    """Your restricted model uses rows that the unrestricted one cannot. Fit both to the same rows."""
    return ols(shorter, data).ssr if data.isna().any(axis=None) else ssr_restricted
