"""A sample's mean and standard error as a block, and evidence of a chosen strength for draws."""

import numpy as np
from numpy.random import Generator
from scipy.special import stdtrit

from exercises._samples import one_of
from grader import Block, Moments


def t_near(rng: Generator, level: float, df: float) -> float:
    """A t of either sign, which a two-sided test rejects half of the time."""
    p = level * rng.uniform(*one_of(rng, [(0.25, 0.8), (1.3, 4)]))
    return float(one_of(rng, [-1, 1]) * stdtrit(df, p / 2))


Mean = Block("x")
Mean.use(Moments, "", x="x", y="x")


@Mean.step(valid=(0, None))
def se(sd_x: float, n: int) -> float:
    r"""$s / \sqrt n = {{ sd_x }} / \sqrt{ {{ n }} } \approx {{ se }}$."""
    return float(sd_x / np.sqrt(n))


se.route(lambda var_x, n: np.sqrt(var_x / n))
se.slip("sd_for_se", lambda sd_x: sd_x, "You used the spread of single values. A mean varies less than they do.")
se.slip("n_for_root_n", lambda sd_x, n: sd_x / n, r"You divided the standard deviation by $n$. Divide by $\sqrt n$.")
