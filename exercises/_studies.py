"""Data with an outcome and several regressors, for exercises that fit a model."""

from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._samples import measured, noise
from grader import Dataset, Simulation, Some

Simulated = tuple[dict[str, Any], dict[str, float]]  # The columns, and each regressor's true coefficient.


def _linear(rng: Generator, base: float, columns: dict[str, Any], spans: list[tuple[float, float]]) -> tuple[Any, Any]:
    truth = {name: round(rng.uniform(*span), 2) for name, span in zip(columns, spans, strict=True)}
    return base + sum(truth[name] * column for name, column in columns.items()), truth


def _flats(rng: Generator, n: int) -> Simulated:
    distance = rng.uniform(1, 15, n).round(1)
    area = measured(55 + 1.5 * distance + noise(rng, 12, n), 0)
    age = measured(50 - 1.5 * distance + noise(rng, 10, n), 0)
    columns = {"area": area, "distance": distance, "age": age}
    rent, truth = _linear(rng, 650, columns, [(7, 11), (-24, -14), (-3.5, -2)])
    return {"rent": measured(rent + noise(rng, 90, n), 0), **columns}, truth


def _marks(rng: Generator, n: int) -> Simulated:
    keen = noise(rng, 1, n)
    columns = {
        "study": measured(10 + 1.8 * keen + noise(rng, 2, n), 1),
        "missed": measured(np.clip(6 - 1.5 * keen + noise(rng, 2, n), 0, None), 0),
        "job": measured(np.clip(10 - 2 * keen + noise(rng, 5, n), 0, None), 0),
    }
    mark, truth = _linear(rng, 60, columns, [(0.7, 1.2), (-1.3, -0.7), (-0.5, -0.25)])
    return {"mark": measured(mark + noise(rng, 6, n), 0), **columns}, truth


def _harvests(rng: Generator, n: int) -> Simulated:
    steepness = rng.uniform(0, 12, n).round(1)
    columns = {
        "fertiliser": measured(130 - 3 * steepness + noise(rng, 25, n), 0),
        "rain": measured(38 + 0.6 * steepness + noise(rng, 6, n), 0),
        "steepness": steepness,
    }
    crop, truth = _linear(rng, 30, columns, [(0.12, 0.22), (0.3, 0.6), (-1.1, -0.6)])
    return {"wheat": measured(crop + noise(rng, 6, n), 1), **columns}, truth


FLATS = Simulation(
    _flats,
    "A housing office recorded flats for rent in one city.",
    n=250,
    y="rent",
    x=["area", "distance", "age"],
    labels={
        "rent": "the monthly rent, in euros",
        "area": "the floor area, in square metres",
        "distance": "the distance from the city centre, in kilometres",
        "age": "the age of the building, in years",
    },
)
MARKS = Simulation(
    _marks,
    "A university surveyed the students of a large course.",
    n=300,
    y="mark",
    x=["study", "missed", "job"],
    labels={
        "mark": "the exam mark, out of 100",
        "study": "hours of study in a week",
        "missed": "the number of classes missed",
        "job": "hours of paid work in a week",
    },
)
HARVESTS = Simulation(
    _harvests,
    "A farming institute recorded one year's harvest on wheat fields across a country.",
    n=200,
    y="wheat",
    x=["fertiliser", "rain", "steepness"],
    labels={
        "wheat": "the harvest, in hundreds of kilograms per hectare",
        "fertiliser": "nitrogen fertiliser, in kilograms per hectare",
        "rain": "rain in the growing season, in centimetres",
        "steepness": "how steep the field is, in degrees",
    },
)
STATES = Dataset(
    "statecrime",
    "Each row is a state of the USA, around 2009.",
    prepare=lambda states: states.drop("District of Columbia"),  # One city, which would decide every fit.
    n=40,
    y=Some(1, "violent", "murder"),
    x=Some(3, "poverty", "single", "hs_grad", "urban"),
    labels={
        "violent": "violent crimes per 100,000 people",
        "murder": "murders per 100,000 people",
        "poverty": "the percentage of people below the poverty line",
        "single": "the percentage of families that are headed by one adult",
        "hs_grad": "the percentage of people who finished high school",
        "urban": "the percentage of people who live in large urban areas",
    },
)
