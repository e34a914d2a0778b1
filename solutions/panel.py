"""Panels: several groups, each observed more than once. They need not be balanced or sorted."""

import numpy as np

from solutions.arrays import Vector
from solutions.regression import slope


def positions(group: Vector) -> Vector:
    """The number of each row's group. Groups are counted in the order in which they first appear."""
    _, first_rows, alphabetical = np.unique(group, return_index=True, return_inverse=True)
    return first_rows.argsort().argsort()[alphabetical]


def group_sums(values: Vector, group: Vector) -> Vector:
    return np.bincount(positions(group), weights=values)


def group_means(values: Vector, group: Vector) -> Vector:
    return group_sums(values, group) / np.bincount(positions(group))


def less_own(values: Vector, means: Vector, group: Vector) -> Vector:
    """Each value minus its own group's entry in `means`."""
    return np.subtract(values, means[positions(group)])


def within(values: Vector, group: Vector) -> Vector:
    return less_own(values, group_means(values, group), group)


def weighted_mean(values: Vector, weight: Vector, total_weight: float) -> float:
    """The total is over rows. It is the number of periods only if the weights sum to 1 in every period."""
    return float(weight @ values / total_weight)


def weighted_slope(dx: Vector, dy: Vector, weight: Vector) -> float:
    """The weighted least-squares slope, from deviations: within groups, or from the weighted means."""
    return slope(float(weight @ (dx * dy)), float(weight @ dx**2))
