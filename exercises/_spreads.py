"""Data whose errors may vary more for some cases than for others."""

from typing import Any

from numpy.random import Generator

from exercises._samples import measured, noise, one_of
from grader import Dataset, Simulation


def _errors(rng: Generator, size: Any, spread: float) -> tuple[Any, bool]:
    """In some samples they grow with `size`, and in others they do not, so that the test has either answer."""
    grows = one_of(rng, [True, False, False])
    return noise(rng, spread, len(size)) * (size / size.mean()) ** (1.1 * grows), grows


def _holidays(rng: Generator, n: int) -> tuple[Any, Any]:
    income, children = measured(20 + 70 * rng.beta(1.3, 2.5, n), 1), rng.integers(0, 4, n)
    b, c = int(rng.integers(30, 46)), int(rng.integers(120, 220))
    errors, grows = _errors(rng, income, 350)
    columns = {"spending": measured(400 + b * income + c * children + errors, 0), "income": income}
    return columns | {"children": children}, {"income": b, "children": c, "grows_with": "income" if grows else ""}


def _electricity(rng: Generator, n: int) -> tuple[Any, Any]:
    area, people = measured(40 + 180 * rng.beta(1.3, 2.5, n), 0), rng.integers(1, 6, n)
    b, c = int(rng.integers(12, 20)), int(rng.integers(300, 500))
    errors, grows = _errors(rng, area, 420)
    columns = {"electricity": measured(900 + b * area + c * people + errors, 0), "area": area, "people": people}
    return columns, {"area": b, "people": c, "grows_with": "area" if grows else ""}


def _deliveries(rng: Generator, n: int) -> tuple[Any, Any]:
    distance, stops = measured(15 + 70 * rng.beta(1.3, 2.5, n), 1), rng.integers(4, 16, n)
    b, c = round(rng.uniform(1.4, 2.2), 1), round(rng.uniform(4, 7), 1)
    errors, grows = _errors(rng, distance, 16)
    columns = {"minutes": measured(20 + b * distance + c * stops + errors, 0), "distance": distance, "stops": stops}
    return columns, {"distance": b, "stops": c, "grows_with": "distance" if grows else ""}


SPREADS: list[Dataset | Simulation] = [
    Simulation(_holidays, "A survey asked households about last year's holidays.", n=120, y="spending",
               x=["income", "children"],
               labels={"spending": "spending on holidays, in euros", "income": "yearly income, in thousands of euros",
                       "children": "the number of children"}),
    Simulation(_electricity, "An energy company studied a sample of homes.", n=120, y="electricity",
               x=["area", "people"],
               labels={"electricity": "electricity used in a year, in kilowatt-hours",
                       "area": "the floor area, in square metres", "people": "the number of people who live there"}),
    Simulation(_deliveries, "A delivery company timed its drivers' trips.", n=120, y="minutes",
               x=["distance", "stops"],
               labels={"minutes": "the time that the trip took", "distance": "its length, in kilometres",
                       "stops": "the number of stops"}),
    Dataset("engel", "Each row is a Belgian working family of the 1850s.", prepare=lambda homes: homes.round(2), n=100,
            y="foodexp", x="income",
            labels={"foodexp": "yearly spending on food, in francs", "income": "yearly income, in francs"}),
]  # fmt: skip
