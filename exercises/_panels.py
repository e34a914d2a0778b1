"""For `panel-regression`: panels whose units and periods are related to the regressors, and the models of them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._samples import Words, measured, noise, persistent
from grader import Simulation, Some, formula, ols, term

YEARS = 8
MOST_CELLS = 3_000_000  # Of the table of dummies, of which marking keeps several.
Column = tuple[str, float, float]  # Its label, its usual value, and how much it varies.


def _panel(intro: str, unit: str, y: str, columns: dict[str, Column], slopes: dict[str, float]) -> Simulation:
    """Each student gets one of the regressors. They are related only through the unit and the year."""

    def simulate(rng: Generator, n: int) -> tuple[Any, Any]:
        own, common = noise(rng, 1, n)[:, None], np.linspace(-1, 1, YEARS) + noise(rng, 0.3, YEARS)

        def around(name: str) -> Any:
            changes = persistent(noise(rng, 1, n * YEARS).reshape(n, YEARS), 0.85)
            return columns[name][1] + columns[name][2] * (own + common + changes).ravel()

        truth = {name: round(slope * rng.uniform(0.7, 1.3), 1) for name, slope in slopes.items()}
        table = {name: measured(around(name), 1) for name in slopes}
        outcome = around(y) + sum(truth[name] * (table[name] - columns[name][1]) for name in slopes)
        index = {unit: np.repeat(np.arange(1, n + 1), YEARS), "year": np.tile(2015 + np.arange(YEARS), n)}
        return table | index | {y: measured(outcome, 1)}, truth

    labels = {name: column[0] for name, column in columns.items()} | {unit: f"the {unit}'s number", "year": "the year"}
    return Simulation(simulate, intro, n=30, y=y, x=Some(1, *slopes), unit=unit, period="year", labels=labels)


SIMULATED = [
    _panel("A chain of shops kept yearly records.", "shop", "sales",
           {"sales": ("sales, in thousands of euros", 800, 35),
            "adverts": ("spending on advertising, in thousands of euros", 30, 4),
            "hours": ("opening hours in a week", 62, 3)}, {"adverts": 4, "hours": 6}),
    _panel("An education ministry followed schools for several years.", "school", "score",
           {"score": ("the mean score in a national test", 500, 12), "class_size": ("the mean class size", 25, 1.5),
            "absence": ("the mean number of days that a pupil missed", 10, 1.3)}, {"class_size": -3, "absence": -4}),
    _panel("A transport ministry followed cities for several years.", "city", "trips",
           {"trips": ("bus trips per person", 130, 8), "fare": ("the price of a monthly ticket, in euros", 45, 4),
            "buses": ("buses per 100,000 people", 50, 4)}, {"fare": -1.2, "buses": 1.1}),
]  # fmt: skip

# Variables that a study of wages in a country's regions might leave out, and the effects that remove each.
LEFT_OUT = {
    "each region's distance from the sea": "unit",
    "each region's level of industry in 1900": "unit",
    "the national interest rate, which changes each year": "period",
    "the world price of oil, which changes each year": "period",
    "floods, which hit different regions in different years": "neither",
    "local taxes, which each region changes at its own times": "neither",
}


def check_panel(data: Any, story: Words) -> None:
    """Refuses an instructor's table to which the three models cannot be fitted."""
    import pandas as pd

    index = [story["unit"], story["period"]]
    if "C" in data:
        raise ValueError("formulas have their own use for the name 'C': rename that column of the csv file")
    if data.duplicated(index).any():
        unit, period = data.loc[data.duplicated(index), index].iloc[0]
        raise ValueError(f"{index[0]} {unit} has two rows for {index[1]} {period}: a panel has one at most")
    if len(data) * data[index].nunique().sum() > MOST_CELLS:
        raise ValueError(f"rows times (units + periods) is over {MOST_CELLS:,}: lower n, which counts units")
    columns = pd.get_dummies(data[index[1]], dtype=float)
    for name in story["x"]:
        before = _rank_within(columns, data[index[0]])
        columns = pd.concat([columns, data[name] / data[name].std()], axis=1, ignore_index=True)
        if _rank_within(columns, data[index[0]]) == before:
            raise ValueError(f"column {name!r} does not vary once unit and period effects are removed: leave it out")
    if len(data) <= data[index[0]].nunique() + columns.shape[1]:
        raise ValueError("too few units are seen in several periods: add rows, or raise n")


def _rank_within(columns: Any, unit: Any) -> int:
    return int(np.linalg.matrix_rank(columns - columns.groupby(unit).transform("mean"), tol=1e-8))


def with_effects(story: Words, *roles: str, numbers: Sequence[str] = ()) -> str:
    """The roles in `numbers` enter as they are, with no dummies."""
    regressors = [*story["x"], *(story[role] for role in numbers)]
    return formula(story["y"], regressors, *(f"C({term(story[role])})" for role in roles))


# The two-way model with `C()` forgotten twice, or only for the period.
WITH_NUMBERS = [
    lambda data, story: ols(with_effects(story, numbers=["unit", "period"]), data, cluster=story["unit"]),
    lambda data, story: ols(with_effects(story, "unit", numbers=["period"]), data, cluster=story["unit"]),
]


def _corrected_otherwise(counted: Callable[[int, int, int], int], by_groups: bool) -> Callable[..., Any]:
    """`counted(slopes, units, periods)` is the number of coefficients that another program corrects for.

    `by_groups` says whether it also corrects for the number of clusters, as statsmodels does.
    """

    def route(two_way_fit: Any, focus: str, data: Any, story: Words) -> Any:
        n, (units, periods) = len(data), data[[story["unit"], story["period"]]].nunique()
        ratio = two_way_fit.df_resid / (n - counted(len(story["x"]), units, periods))
        return two_way_fit.bse[focus] * (ratio * (1 if by_groups else n / (n - 1) * (units - 1) / units)) ** 0.5

    return route


# The clustered standard error as they give it.
OTHER_PROGRAMS = [
    # PanelOLS with both effects, and with dummies for the periods.
    _corrected_otherwise(lambda k, units, periods: k + units + periods - 1, by_groups=False),
    _corrected_otherwise(lambda k, units, periods: k + periods, by_groups=False),
    # statsmodels on columns less the units' means, and less the periods' means too.
    _corrected_otherwise(lambda k, units, periods: k + periods, by_groups=True),
    _corrected_otherwise(lambda k, units, periods: k, by_groups=True),
]
