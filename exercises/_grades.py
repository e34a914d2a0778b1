"""Stories of two exams, one after the other. Either subject can come first, so only the story shows the model."""

import random
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from exercises._samples import Givens
from solutions import moments, regression
from solutions.arrays import Vector

POINTS = {"x_unit": "point", "x_units": "points", "y_unit": "point", "y_units": "points"}


class School(NamedTuple):
    first: str
    second: str
    intro: str

    def givens(self, x: Vector, y: Vector, x_new: int, share: str) -> Givens:
        """`share` is the one whose meaning is asked: "explained" or "unexplained"."""
        words = self._asdict() | POINTS | {"x": f"{self.first} grade", "y": f"{self.second} grade", "share": share}
        columns = {self.first: x.round(1), self.second: y.round(1)}
        return {"story": words, "data": dict(sorted(columns.items())), "x_new": x_new}


SCHOOLS = [
    School("maths", "statistics", "At a business school, students take maths in their first year and statistics in "
           "their second. An adviser wants to tell students, after the first year, what to expect in the second."),
    School("maths", "statistics", "A nursing college teaches statistics in the spring, after maths in the autumn. In "
           "January, a teacher wants to forecast who will need extra help in the spring."),
    School("statistics", "maths", "An economics degree opens with a term of statistics, and maths follows in the next. "
           "Between the terms, an adviser wants to forecast the grades that are still to come."),
    School("statistics", "maths", "At an evening college, the maths exam is held in June and the statistics exam in "
           "February. In March, a teacher wants to forecast each student's remaining grade."),
]  # fmt: skip


def textbook_grades() -> Givens:
    """The textbook's data are unpublished, so these are built to have its line and its correlation.

    With this seed the figures survive rounding the grades. Python, unlike NumPy, promises to keep the stream.
    """
    a, b, r = 26.4310, 0.5418, 0.4611743
    stream = random.Random(4278)
    x_scores, errors = np.reshape([NormalDist().inv_cdf(0.01 + 0.98 * stream.random()) for _ in range(1602)], (2, -1))
    x = (63 + 12 * x_scores).round(1)
    errors = regression.residuals(x, errors)
    residual_ss = b**2 * moments.sum_of_squares(x) * (1 / r**2 - 1)
    y = a + b * x + errors * np.sqrt(residual_ss / moments.sum_of_squares(errors))
    return SCHOOLS[0].givens(x, y, 50, "explained")
