"""Pairs of series that grow over time."""

from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._samples import Words, noise, persistent
from grader import Dataset, Simulation, Some

NO_HUNDRED = "You did not multiply the logarithms by 100, so your growth rates are not percentages."


def _unrelated(intro: str, labels: dict[str, str], starts: list[float]) -> Simulation:
    def simulate(rng: Generator, n: int) -> tuple[Any, Any]:
        share = round(rng.uniform(0.4, 0.7), 2)
        table: dict[str, Any] = {"quarter": [f"{2025 + t // 4}Q{t % 4 + 1}" for t in range(-n, 0)]}
        for name, start in zip(labels, starts, strict=True):
            growth = rng.uniform(0.8, 1.4) + persistent(noise(rng, 1.4, n), share)
            table[name] = (start * rng.uniform(0.8, 1.2) * np.exp(growth.cumsum() / 100)).round(1)
        return table, {"share": share}

    y, x = labels
    return Simulation(simulate, intro, n=80, y=y, x=x, period="quarter", labels=labels | {"quarter": "the quarter"})


def _with_quarters(economy: Any) -> Any:
    year, quarter = (economy[name].astype(int).astype(str) for name in ("year", "quarter"))
    return economy.assign(quarter=year + "Q" + quarter)


SOURCES: list[Dataset | Simulation] = [
    _unrelated("Two quarterly series come from different countries. Seasonal patterns have been removed.",
               {"passengers": "an airport's passengers, in thousands", "cheese": "cheese made, in tonnes"}, [900, 600]),
    _unrelated("Two quarterly series come from different continents. Seasonal patterns have been removed.",
               {"cargo": "a port's cargo, in thousands of tonnes", "visits": "visits to dentists, in thousands"},
               [1500, 400]),
    Dataset("macrodata", "These are quarterly figures for the USA.", prepare=_with_quarters, n=80,
            y=Some(1, "realgdp", "realcons", "realinv"), x=Some(1, "cpi", "m1"), period="quarter",
            labels={"realgdp": "real GDP, in billions of 2005 dollars a year", "quarter": "the quarter",
                    "realcons": "real consumption, in billions of 2005 dollars a year",
                    "realinv": "real private investment, in billions of 2005 dollars a year",
                    "cpi": "the consumer price index", "m1": "the money stock M1, in billions of dollars"}),
]  # fmt: skip


def check_series(data: Any, story: Words) -> None:
    for name in (story["y"], *story["x"]):
        if data[name].min() <= 0:
            raise ValueError(f"column {name!r} has a value of zero or less, which has no logarithm")
    periods = data[story["period"]]
    # Periods may be written in any way, so of a text only the year is read.
    times = periods if periods.dtype.kind in "if" else periods.astype(str).str.extract(r"(\d{4})")[0].dropna()
    if periods.duplicated().any() or not times.is_monotonic_increasing:
        raise ValueError(f"the csv file needs one row for each {story['period']!r}, sorted from the oldest")
    if periods.dtype.kind == "i" and periods.between(0, 2999).all() and periods.diff().nunique() > 1:
        raise ValueError(f"column {story['period']!r} skips a period: fill the gap, or cut the file there")
