"""The least-squares line y = a + bx."""

from typing import NamedTuple

import numpy as np

from solutions.arrays import Vector
from solutions.moments import centred, sum_of_products, sum_of_squares


class Line(NamedTuple):
    a: float
    b: float

    def at(self, x: Vector) -> Vector:
        return predict(self.a, self.b, x)


def slope(comovement: float, x_spread: float) -> float:
    """From Sxy and Sxx, or equally from the covariance and the variance of x."""
    return comovement / x_spread


def slope_from_raw_sums(sum_xy: float, sum_xx: float, n: int, x_bar: float, y_bar: float) -> float:
    return slope(centred(sum_xy, n, x_bar, y_bar), centred(sum_xx, n, x_bar, x_bar))


def intercept(b: float, x_bar: float, y_bar: float) -> float:
    return y_bar - b * x_bar


def fit(x: Vector, y: Vector) -> Line:
    b = slope(sum_of_products(x, y), sum_of_squares(x))
    return Line(intercept(b, float(np.mean(x)), float(np.mean(y))), b)


def predict(a: float, b: float, x: Vector) -> Vector:
    return a + b * x


def residuals(x: Vector, y: Vector) -> Vector:
    return y - predict(*fit(x, y), x)


def rescaled_slope(b: float, x_factor: float = 1, y_factor: float = 1) -> float:
    """The slope once x and y are multiplied by these factors."""
    return b * y_factor / x_factor
