"""Stories about measurements and counts that vary by chance."""

import numpy as np
from numpy.random import Generator

from exercises._samples import Givens, Words, one_of

NORMAL: list[Words] = [
    {"what": "the time that a bus needs for its route", "units": "minutes", "mean": (42, 68), "sd": (6, 11)},
    {"what": "the score of a student in a national test", "units": "points", "mean": (240, 320), "sd": (35, 55)},
    {"what": "the weight of an apple from one farm", "units": "grams", "mean": (130, 190), "sd": (18, 32)},
    {"what": "the milk that a cow gives in one day", "units": "litres", "mean": (24, 36), "sd": (4, 6)},
]

BINOMIAL: list[Words] = [
    {"trials": "customers enter a shop", "each": "buys something", "count": "buy something"},
    {"trials": "seeds are planted", "each": "grows", "count": "grow"},
    {"trials": "people are asked to answer a survey", "each": "agrees", "count": "agree"},
]

# These have a long right tail, or at least need not be normal.
SKEWED: list[Words] = [
    {"what": "the length of a call to a help line", "units": "seconds", "cases": "calls", "mean": (180, 320)},
    {"what": "the value of an order at an online shop", "units": "euros", "cases": "orders", "mean": (45, 95)},
    {"what": "the electricity that a home uses in a week", "units": "kWh", "cases": "homes", "mean": (50, 90)},
    {"what": "the time that a patient waits at a clinic", "units": "minutes", "cases": "patients", "mean": (25, 55)},
]

# `claim` is followed by a number.
CLAIMED: list[Words] = [
    {"claim": "A restaurant says that its mean delivery time is", "units": "minutes", "cases": "deliveries",
     "one": "delivery", "mean": (24, 40), "places": 0},
    {"claim": "A maker of phones says that the mean life of a charged battery is", "units": "hours",
     "cases": "batteries", "one": "battery", "mean": (14, 26), "places": 1},
    {"claim": "A college says that its students' mean study time in a week is", "units": "hours", "cases": "students",
     "one": "student", "mean": (15, 28), "places": 1},
    {"claim": "A seed company says that the mean harvest from one of its tomato plants is", "units": "kg",
     "cases": "plants", "one": "plant", "mean": (4, 8), "places": 2},
]  # fmt: skip


BOUNDS = ["at most", "less than", "at least", "more than"]


def normal_and_binomial(rng: Generator) -> Givens:
    story = one_of(rng, NORMAL)
    mean, sd = (int(rng.integers(*story[name])) for name in ("mean", "sd"))
    value, low, high = (
        round(mean + sd * rng.uniform(*span), 1)
        for span in (one_of(rng, [(-1.6, -0.3), (0.3, 1.6)]), (-1.8, -0.3), (0.4, 2))
    )
    n, p = int(rng.integers(8, 21)), one_of(rng, [20, 25, 30, 35, 40, 45, 55, 60, 65, 70, 75, 80]) / 100
    sides = {name: one_of(rng, ["below", "above"]) for name in ("side", "cut_side")}
    words = story | one_of(rng, BINOMIAL) | sides | {"bound": one_of(rng, BOUNDS)}
    normal = {"mean": mean, "variance": sd**2, "value": value, "low": low, "high": high}
    k = int(np.clip(round(n * p) + rng.integers(-1, 2), 2, n - 2))
    return {"story": words, **normal, "share": rng.integers(4, 31) / 100, "n": n, "p": p, "k": k}
