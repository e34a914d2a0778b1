"""Bootstrap standard errors. Each row of `draws` holds the positions of one resample."""

import numpy as np
from numpy.typing import NDArray

from solutions.arrays import Vector


def se_of_mean(x: Vector, draws: NDArray[np.int_]) -> float:
    means = np.mean(x[draws], axis=1)
    return float(np.std(means, ddof=1))


def se_of_median(x: Vector, draws: NDArray[np.int_]) -> float:
    medians = np.median(x[draws], axis=1)
    return float(np.std(medians, ddof=1))
