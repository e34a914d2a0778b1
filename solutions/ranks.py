"""Ranks, on which Spearman's coefficient is Pearson's."""

from solutions.arrays import Vector


def from_rank_differences(rank_x: Vector, rank_y: Vector) -> float:
    """The short formula for Spearman's coefficient, which is exact only without ties."""
    n, differences = len(rank_x), rank_x - rank_y
    return float(1 - 6 * (differences @ differences) / (n**3 - n))
