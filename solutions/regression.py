"""The least-squares line y = a + bx, for draws and slips. For a part's own working, use the block `Line`."""

from typing import NamedTuple

import numpy as np

from solutions.arrays import Vector
from solutions.moments import sum_of_products, sum_of_squares


class Fit(NamedTuple):
    a: float
    b: float

    def at(self, x: Vector) -> Vector:
        return self.a + self.b * x


def fit(x: Vector, y: Vector) -> Fit:
    b = sum_of_products(x, y) / sum_of_squares(x)
    return Fit(float(np.mean(y) - b * np.mean(x)), b)


def residuals(x: Vector, y: Vector) -> Vector:
    return y - fit(x, y).at(x)


def slope_se(x: Vector, y: Vector) -> float:
    return float(np.sqrt(sum_of_squares(residuals(x, y)) / (len(x) - 2) / sum_of_squares(x)))
