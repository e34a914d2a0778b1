"""The moments of a discrete random variable, as a block."""

import numpy as np

from grader import Block
from solutions.arrays import Vector

Variable = Block("values", "p")
Variable.step("outcomes", lambda values: np.unique(values), exact=True)
Variable.step("marginal", lambda values, p, outcomes: (outcomes[:, None] == values) @ p, valid=(0, 1))
Variable.step("mean_square", lambda outcomes, marginal: outcomes**2 @ marginal)


@Variable.step
def mean(outcomes: Vector, marginal: Vector) -> float:
    r"""Multiply each value by its probability, and add:
    ${% for value, chance in zip(outcomes, marginal) %}{{ value|b }} \times {{ chance }} {{ "=" if loop.last else "+" }}
    {% endfor %}{{ mean }}$."""
    return float(outcomes @ marginal)


@Variable.step(valid=(0, None))
def variance(mean_square: float, mean: float) -> float:
    """The expected square, less the square of the mean: ${{ mean_square }} - {{ mean|b }}^2 = {{ variance }}$."""
    return mean_square - mean**2


Variable.step("sd", lambda variance: np.sqrt(variance))
variance.route(lambda outcomes, marginal, mean: (outcomes - mean) ** 2 @ marginal)
mean.slip("probabilities_ignored", lambda outcomes: outcomes.mean(), "Weight each value by its probability.")
variance.slip("probabilities_ignored", lambda outcomes: outcomes.var())
variance.slip("probabilities_ignored", lambda outcomes: outcomes.var(ddof=1))
variance.slip("means_not_subtracted", lambda mean_square: mean_square, "You left out the term with the means.")
variance.slip("mean_not_squared", lambda mean_square, mean: mean_square - mean, "Subtract the square of the mean.")
