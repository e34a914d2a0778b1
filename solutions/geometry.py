"""Samples seen as vectors, and as points in the plane."""

import numpy as np

from solutions.arrays import Vector


def cosine(dot: float, first_norm: float, second_norm: float) -> float:
    return dot / (first_norm * second_norm)


def quadrant_counts(x: Vector, y: Vector) -> Vector:
    """Anticlockwise from the upper right. A point on an axis is in no quadrant."""
    signs = [(1, 1), (-1, 1), (-1, -1), (1, -1)]
    return np.array([np.count_nonzero((across * x > 0) & (up * y > 0)) for across, up in signs])
