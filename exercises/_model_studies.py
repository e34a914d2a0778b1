"""Simulations with slopes that may be zero, with groups, and with curves."""

from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._samples import Span, measured, noise
from exercises._studies import Simulated
from grader import Simulation

Column = tuple[str, str]  # Its name and its description.
Ranged = tuple[str, str, float, float]  # The same, with its least and greatest value.


def _labels(*columns: Column | Ranged) -> dict[str, str]:
    return {column[0]: column[1] for column in columns}


def _inputs(intro: str, y: Column, x: dict[str, str], *, mean: float, base: float, error: float) -> Simulation:
    """Four correlated regressors in the same units. Some have no effect."""

    def simulate(rng: Generator, n: int) -> Simulated:
        common = noise(rng, 0.2, n)
        columns = {name: measured(mean * np.exp(common + noise(rng, 0.25, n)), 1) for name in x}
        sizes = rng.permutation([0, 0, rng.uniform(0.3, 0.8), rng.uniform(0.8, 1.3)]) * error / mean
        truth = dict(zip(x, sizes.round(2).tolist(), strict=True))
        outcome = base + sum(truth[name] * columns[name] for name in x) + noise(rng, error, n)
        return {y[0]: measured(outcome, 1), **columns}, truth

    return Simulation(simulate, intro, n=200, y=y[0], x=list(x), labels=_labels(y) | x)


def _levels(intro: str, y: Column, x: Ranged, group: Column, *, typical: float, slope: Span) -> Simulation:
    """Four groups, coded 1 to 4 from the lowest outcome to the highest, with unequal steps."""

    def simulate(rng: Generator, n: int) -> Simulated:
        codes, values = rng.permutation(np.arange(n) % 4), rng.integers(int(x[2]), int(x[3]) + 1, n)
        shifts = np.cumsum([0, *rng.permutation([0.14, 0.22, 0.36]) + rng.uniform(0, 0.06, 3)]).round(2)
        b = round(rng.uniform(*slope), 3)
        outcome = typical * np.exp(shifts[codes] + b * (values - values.mean()) + noise(rng, 0.2, n))
        truth = {str(code): shift for code, shift in enumerate(shifts.tolist(), 1)}
        return {y[0]: measured(outcome, 1), x[0]: values, group[0]: codes + 1}, truth

    return Simulation(simulate, intro, n=240, y=y[0], x=x[0], group=group[0], labels=_labels(y, x, group))


def _two_lines(intro: str, y: Column, x: Ranged, group: Column, names: Column, line: tuple[float, ...]) -> Simulation:
    """`line` is the first group's intercept and slope, what the second adds to that intercept, and the error."""

    def simulate(rng: Generator, n: int) -> Simulated:
        base, slope, shift, error = line
        second, values = rng.permutation(np.arange(n) % 2), rng.uniform(x[2], x[3], n).round(1)
        first_slope = slope * rng.uniform(0.85, 1.15)
        slopes = np.round([first_slope, first_slope + slope * rng.choice([0, 0.2, 0.3, 0.4])], 2)
        outcome = base + shift * second + slopes[second] * values + noise(rng, error, n)
        columns = {y[0]: measured(outcome, 1), x[0]: values, group[0]: np.array(names)[second].tolist()}
        return columns, dict(zip(names, slopes.tolist(), strict=True))

    return Simulation(simulate, intro, n=200, y=y[0], x=x[0], group=group[0], labels=_labels(y, x, group))


def _curve(intro: str, y: Column, x: Ranged, *, turn: Span, top: float, bend: float, error: float) -> Simulation:
    """A parabola with the value `top` where it turns. Half of the samples stop before that."""

    def simulate(rng: Generator, n: int) -> tuple[Any, Any]:
        turning, b2 = round(rng.uniform(*turn), 1), round(bend * rng.uniform(0.85, 1.15), 3)
        end = x[3] if rng.random() < 0.5 else x[2] + (turning - x[2]) * rng.uniform(0.7, 0.8)
        values = rng.uniform(x[2], end, n).round(1)
        outcome = top + b2 * (values - turning) ** 2 + noise(rng, error, n)
        return {y[0]: measured(outcome, 1), x[0]: values}, {"turn": turning, "b2": b2}

    return Simulation(simulate, intro, n=250, y=y[0], x=x[0], labels=_labels(y, x))


INPUTS = [
    _inputs("A chain of shops recorded a year's sales and advertising in each town.",
            ("sales", "sales, in thousands of euros"),
            {name: f"spending on {what}, in thousands of euros" for name, what in
             {"radio": "radio", "online": "the internet", "posters": "posters", "press": "newspapers"}.items()},
            mean=12, base=400, error=40),
    _inputs("A university asked students how they prepared for an exam.", ("mark", "the exam mark, out of 100"),
            {name: f"hours a week spent on {what}" for name, what in
             {"reading": "reading", "problems": "problems", "videos": "videos", "talks": "discussion"}.items()},
            mean=3, base=46, error=8),
    _inputs("A company recorded the training and the output of its factory workers.",
            ("output", "the mean number of items made in a day"),
            {name: f"hours of training {what}" for name, what in
             {"classes": "in classes", "online": "online", "coach": "with a coach", "team": "in a team"}.items()},
            mean=10, base=110, error=15),
]  # fmt: skip
LEVELS = [
    _levels("A survey asked workers about their pay.", ("wage", "the hourly wage, in euros"),
            ("experience", "years of work", 0, 35),
            ("sector", "1 for restaurants, 2 for shops, 3 for factories, 4 for banks"),
            typical=15, slope=(0.011, 0.018)),
    _levels("A travel website recorded hotel rooms in one city.", ("price", "the price of a night, in euros"),
            ("size", "the floor area, in square metres", 14, 40),
            ("place", "1 for the suburbs, 2 for the airport, 3 for the centre, 4 for the beach"),
            typical=70, slope=(0.014, 0.025)),
    _levels("A dealer recorded sales of used cars.", ("price", "the price, in thousands of euros"),
            ("age", "the car's age, in years", 1, 12),
            ("kind", "1 for a small car, 2 for a family car, 3 for a van, 4 for a sports car"),
            typical=9, slope=(-0.13, -0.08)),
]  # fmt: skip
TWO_LINES = [
    _two_lines("A survey asked workers about their pay.", ("pay", "monthly pay, in euros"),
               ("experience", "years of work", 1, 30), ("sector", "who the employer is"), ("public", "private"),
               (2300, 40, -200, 380)),
    _two_lines("An energy company recorded one winter day's heating in each of many homes.",
               ("energy", "energy used, in kilowatt-hours"), ("cold", "degrees below 18 °C outside", 4, 22),
               ("home", "the kind of home"), ("flat", "house"), (14, 2.6, 9, 11)),
    _two_lines("A delivery firm recorded its trips.", ("minutes", "the time that the trip took"),
               ("distance", "the distance, in kilometres", 2, 16), ("time", "when the trip was made"),
               ("night", "day"), (9, 1.8, 4, 5)),
]  # fmt: skip
PARABOLAS = [
    _curve("A survey asked workers about their pay.", ("pay", "monthly pay, in euros"),
           ("experience", "years of work", 0, 42), turn=(26, 33), top=3900, bend=-1.7, error=220),
    _curve("A research farm gave different amounts of fertiliser to plots of maize.",
           ("maize", "the harvest, in hundreds of kilograms per hectare"),
           ("fertiliser", "nitrogen, in tens of kilograms per hectare", 0, 28),
           turn=(17, 22), top=105, bend=-0.13, error=6),
    _curve("An office building recorded its use of electricity on different days.",
           ("electricity", "electricity for the day, in kilowatt-hours"),
           ("temperature", "the mean temperature outside, in °C", -5, 30), turn=(14, 19), top=600, bend=1.1, error=45),
    _curve("A bakery recorded its costs on different days.", ("cost", "the cost of making one loaf, in cents"),
           ("loaves", "loaves made, in hundreds", 4, 30), turn=(19, 24), top=85, bend=0.2, error=5),
]  # fmt: skip
