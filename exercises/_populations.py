"""Stories of a small whole population, and models that are or are not linear."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from exercises._samples import Span, Words, measured, noise
from grader import Option
from solutions.arrays import Vector


class Population(NamedTuple):
    who: str
    x: str
    y: str
    levels: range  # Of x.
    first: Span  # The mean of y at the first x.
    rise: Span  # Its change from one x to the next.
    noise: float
    places: int = 0

    @property
    def words(self) -> Words:
        return {"who": self.who, "x": self.x, "y": self.y}

    def columns(self, rng: Generator) -> list[Vector]:
        """Every member's y, for each level of x."""
        sizes, scale, columns = rng.permutation([3, 4, 5, 6, int(rng.integers(3, 7))]), 10**self.places, []
        first, rise = round(scale * rng.uniform(*self.first)), round(scale * rng.uniform(*self.rise))
        for index, size in enumerate(sizes):
            errors = noise(rng, scale * self.noise, size)
            misses = measured(errors - errors.mean(), 0)
            misses[-1] -= misses.sum()  # So that the column's mean is exactly on the line.
            columns.append(measured((first + index * rise + np.sort(misses)) / scale, self.places))
        return columns


POPULATIONS = [
    Population("households of a village", "weekly income (euros)", "weekly spending (euros)",
               range(400, 900, 100), first=(345, 385), rise=(52, 70), noise=20),
    Population("employees of a small firm", "years of education", "hourly wage (euros)",
               range(10, 20, 2), first=(18, 22), rise=(1.8, 2.9), noise=1.2, places=1),
    Population("vans of a rental company", "age (years)", "resale value (hundreds of euros)",
               range(1, 6), first=(190, 250), rise=(-30, -18), noise=11),
    Population("apartments in a building", "number of rooms", "monthly rent (euros)",
               range(1, 6), first=(520, 680), rise=(140, 220), noise=60),
]  # fmt: skip

LINEAR_MODELS = [
    Option("line", r"$y = \alpha + \beta x + u$"),
    Option("square", r"$y = \alpha + \beta x^2 + u$"),
    Option("reciprocal", r"$y = \alpha + \beta / x + u$"),
    Option("root", r"$y = \alpha + \beta \sqrt{x} + u$"),
    Option("exponential", r"$y = \alpha + \beta e^{x} + u$"),
    Option("quadratic", r"$y = \alpha + \beta x + \gamma x^2 + u$"),
    Option("log_log", r"$\ln y = \alpha + \beta \ln x + u$"),
]
MODELS = [
    *LINEAR_MODELS,
    Option("beta_squared", r"$y = \alpha + \beta^2 x + u$"),
    Option("root_of_beta", r"$y = \alpha + \sqrt{\beta}\, x + u$"),
    Option("power", r"$y = \alpha + x^{\beta} + u$"),
    Option("beta_in_exponent", r"$y = \alpha + e^{\beta x} + u$"),
    Option("saturation", r"$y = \alpha x / (\beta + x) + u$"),
    Option("beta_in_log", r"$y = \alpha + \ln(x + \beta) + u$"),
]
STRAIGHT_IN_X = ["line", "beta_squared", "root_of_beta"]
