"""How well a least-squares line fits, and how precise its coefficients are.

Sums of squares are named in words, because textbooks use "SSR" for both the regression's and the residuals'.
"""

from typing import NamedTuple

import numpy as np

from solutions.arrays import Vector
from solutions.moments import deviations, sample_average, sum_of_squares
from solutions.regression import residuals, slope


class Interval(NamedTuple):
    low: float
    high: float


def residual_ss(x: Vector, y: Vector) -> float:
    """Centring first keeps it accurate when the means are large."""
    misses = residuals(deviations(x), deviations(y))
    return float(misses @ misses)


def explained_ss(sxy: float, sxx: float) -> float:
    return slope(sxy, sxx) * sxy


def r_squared(explained: float, total: float) -> float:
    return explained / total


def residual_df(n: int) -> int:
    """The line has two coefficients."""
    return n - 2


def residual_variance(residual: float, n: int) -> float:
    """s², the residual mean square. Its root is the standard error of the regression."""
    return residual / residual_df(n)


def adjusted_r_squared(r2: float, n: int) -> float:
    return 1 - residual_variance(1 - r2, n) / sample_average(1, n)


def f_statistic(explained: float, s2: float) -> float:
    """With one regressor, the explained sum of squares is its own mean square."""
    return explained / s2


def slope_se(s2: float, sxx: float) -> float:
    return float(np.sqrt(s2 / sxx))


def intercept_se(s2: float, sxx: float, x_bar: float, n: int) -> float:
    return float(np.sqrt(s2 * (1 / n + x_bar**2 / sxx)))


def t_statistic(estimate: float, se: float, null: float = 0) -> float:
    return (estimate - null) / se


def interval(estimate: float, se: float, critical: float) -> Interval:
    return Interval(estimate - critical * se, estimate + critical * se)


def fitted_slope_se(x: Vector, y: Vector) -> float:
    """The slope's standard error, straight from the data."""
    return slope_se(residual_variance(residual_ss(x, y), len(x)), sum_of_squares(x))
