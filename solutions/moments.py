"""Sums around the means. Centring first keeps them accurate when the means are large."""

import numpy as np

from solutions.arrays import Vector


def sum_of_products(x: Vector, y: Vector) -> float:
    return float((x - np.mean(x)) @ (y - np.mean(y)))


def sum_of_squares(x: Vector) -> float:
    return sum_of_products(x, x)


def correlation(x: Vector, y: Vector) -> float:
    return float(sum_of_products(x, y) / np.sqrt(sum_of_squares(x) * sum_of_squares(y)))
