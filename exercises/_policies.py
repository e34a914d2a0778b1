"""Treatments that reached one group and not another, and plots of the years before."""

from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._samples import Words, measured, noise, one_of
from grader import Option, Simulation


def _policy(intro: str, y: str, group: str, labels: list[str], base: float, effect: float, places: int) -> Simulation:
    def simulate(rng: Generator, n: int) -> tuple[Any, Any]:
        treated, after = rng.permutation(np.arange(n) < 0.3 * n).astype(int), (np.arange(n) >= n / 2).astype(int)
        gap, trend = rng.choice([-1, 1], 2) * rng.uniform(0.4, 0.9, 2) * effect
        truth = round(effect * rng.uniform(0.7, 1.3), places)
        errors = noise(rng, abs(effect), n) * (1 + 0.4 * treated)
        outcome = base + gap * treated + trend * after + truth * treated * after + errors
        return {y: measured(outcome, places), group: treated, "after": after}, {"effect": truth}

    described = dict(zip([y, group, "after"], labels, strict=True))
    return Simulation(simulate, intro, n=240, y=y, group=group, period="after", labels=described)


POLICIES = [
    _policy("One district of a city got a metro station. Different flats were sampled before and after it opened.",
            "rent", "near", ["the monthly rent, in euros", "1 in that district, 0 in another",
                             "1 after the opening, 0 before"], 900, 80, 0),
    _policy("One region began to give free school meals. Different pupils took a test before and after the change.",
            "score", "meals", ["the test score, out of 100", "1 in that region, 0 in the next one",
                               "1 after the change, 0 before"], 58, 6, 1),
    _policy("One hospital changed its booking system. Different patients were timed before and after the change.",
            "wait", "changed", ["the wait, in minutes", "1 in that hospital, 0 in a similar one",
                                "1 after the change, 0 before"], 62, -9, 0),
]  # fmt: skip

TRENDS = [
    Option("fair", "It is about right.", "It has no clear bias in either direction.", "It is close to the effect."),
    Option("high", "It is too high.", "It has a clear bias in the upward direction.", "It is well above the effect."),
    Option("low", "It is too low.", "It has a clear bias in the downward direction.", "It is well below the effect."),
]  # fmt: skip
GAPS = {"fair": "stays about the same", "high": "rises from year to year", "low": "falls from year to year"}


def earlier_years(rng: Generator) -> Words:
    """Two groups' means in the six years before a treatment. The lines never cross."""
    bias, years = one_of(rng, list(GAPS)), np.arange(-6, 0)
    control = 60 + one_of(rng, [-1, 1]) * rng.uniform(0.8, 1.6) * years + noise(rng, 0.3, 6)
    gap = one_of(rng, [-1, 1]) * rng.uniform(8, 11) + {"fair": 0, "high": 2, "low": -2}[bias] * (years + 3.5)
    means = np.concatenate([control + gap + noise(rng, 0.12, 6), control]).round(1)
    plot = {"years": [*years, *years], "means": list(means), "groups": ["Treated"] * 6 + ["Control"] * 6}
    return {"bias": bias, "gap": GAPS[bias], "plot": plot}


def as_dummies(data: Any, story: Words, treated: str | float, start: float | None) -> None:
    """Turns the instructor's columns for the group and the period into 0 and 1."""
    group, period = story["group"], story["period"]
    if not story["own"]:
        if treated != 1 or start is not None:
            raise ValueError('treated and start describe a data file: add csv = "file.csv"')
        return
    if not (data[group] == treated).any():
        values = ", ".join(map(repr, data[group].drop_duplicates().head(8).tolist()))
        raise ValueError(f"say which value of column {group!r} marks the treated group, with treated. It has {values}")
    if start is None and data[period].nunique() > 2:
        raise ValueError(f"column {period!r} has over two values: name the first treated period, with start")
    first = data[period].max() if start is None else start
    data[group], data[period] = (data[group] == treated).astype(int), (data[period] >= first).astype(int)
    sizes = data.groupby([group, period]).size()
    if len(sizes) < 4 or sizes.min() < 2:
        raise ValueError("each group needs two rows before the treatment and two after: check start, or raise n")
    story["labels"] |= {group: "1 in the treated group, 0 in the control group", period: "1 after, 0 before"}
