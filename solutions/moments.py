"""Sums of squares, variances, covariance and correlation."""

import numpy as np

from solutions.arrays import Vector


def deviations(x: Vector) -> Vector:
    return x - float(np.mean(x))


def sum_of_products(x: Vector, y: Vector) -> float:
    """Sxy. Centring first keeps it accurate when the means are large."""
    return float(deviations(x) @ deviations(y))


def sum_of_squares(x: Vector) -> float:
    return sum_of_products(x, x)


def centred(raw_sum: float, n: int, x_bar: float, y_bar: float) -> float:
    """Sxy by the short formula, from the sum of the raw products."""
    return raw_sum - n * x_bar * y_bar


def sample_average(total: float, n: int) -> float:
    """A sum over deviations from the sample mean, per degree of freedom."""
    return total / (n - 1)


def covariance(x: Vector, y: Vector) -> float:
    return sample_average(sum_of_products(x, y), len(x))


def variance(x: Vector) -> float:
    return covariance(x, x)


def standardised(comovement: float, x_spread: float, y_spread: float) -> float:
    """r from Sxy, Sxx and Syy, or equally from the covariance and the two variances."""
    return float(comovement / np.sqrt(x_spread * y_spread))


def correlation(x: Vector, y: Vector) -> float:
    return standardised(sum_of_products(x, y), sum_of_squares(x), sum_of_squares(y))
