"""Formulas that are, or only look like, the slope of a least-squares line."""

import math
from collections.abc import Callable
from typing import NamedTuple

from solutions import moments
from solutions.arrays import Vector


class Sample:
    """Everything that the formulas are written in."""

    def __init__(self, x: Vector, y: Vector) -> None:
        self.x, self.y, self.n, self.dx = x, y, len(x), x - x.mean()
        self.sxx, self.syy, self.sxy = (
            moments.sum_of_squares(x),
            moments.sum_of_squares(y),
            moments.sum_of_products(x, y),
        )
        self.sx, self.sy, self.cov = x.std(ddof=1), y.std(ddof=1), self.sxy / (self.n - 1)
        self.r = moments.correlation(x, y)


class Formula(NamedTuple):
    latex: str
    value: Callable[[Sample], float]
    remark: str


# Nothing here says which are right: each is evaluated. The key stores these names.
POOL = {
    "written_out": Formula(
        r"\dfrac{\sum (x_i - \bar x)(y_i - \bar y)}{\sum (x_i - \bar x)(x_i - \bar x)}",
        lambda s: s.sxy / (s.dx @ s.dx), "This is $S_{xy} / S_{xx}$ written out."),
    "both_over_n": Formula(
        r"\dfrac{S_{xy} / n}{S_{xx} / n}", lambda s: (s.sxy / s.n) / (s.sxx / s.n), "The two divisors cancel."),
    "both_over_df": Formula(
        r"\dfrac{S_{xy} / (n - 1)}{S_{xx} / (n - 1)}",
        lambda s: (s.sxy / (s.n - 1)) / (s.sxx / (s.n - 1)), "The two divisors cancel."),
    "cov_over_var": Formula(
        r"\dfrac{s_{xy}}{s_x^2}", lambda s: s.cov / s.sx**2, "Each is a sum divided by $n - 1$, which cancels."),
    "sy_cancels": Formula(
        r"\dfrac{s_{xy} \, s_y}{s_y \, s_x^2}", lambda s: s.cov * s.sy / (s.sy * s.sx**2),
        "$s_y$ cancels, which leaves the covariance over the variance of $x$."),
    "r_sy_sx": Formula(
        r"r \, \dfrac{s_y}{s_x}", lambda s: s.r * s.sy / s.sx,
        "Put in $r = s_{xy} / (s_x s_y)$, and $s_{xy} / s_x^2$ is left."),
    "r_root": Formula(
        r"r \sqrt{\dfrac{S_{yy}}{S_{xx}}}", lambda s: s.r * math.sqrt(s.syy / s.sxx),
        r"Put in $r = S_{xy} / \sqrt{S_{xx} S_{yy}}$, and $S_{xy} / S_{xx}$ is left."),
    "raw_sums": Formula(
        r"\dfrac{n \sum x_i y_i - \sum x_i \sum y_i}{n \sum x_i^2 - (\sum x_i)^2}",
        lambda s: (s.n * (s.x @ s.y) - s.x.sum() * s.y.sum()) / (s.n * (s.x @ s.x) - s.x.sum() ** 2),
        "The top is $n S_{xy}$, and the bottom is $n S_{xx}$."),
    "only_x_centred": Formula(
        r"\dfrac{\sum (x_i - \bar x) \, y_i}{S_{xx}}", lambda s: (s.dx @ s.y) / s.sxx,
        r"The deviations of $x$ add up to zero, so taking $\bar y$ from each $y_i$ would change nothing."),
    "sum_over_var": Formula(
        r"\dfrac{S_{xy}}{(n - 1) \, s_x^2}", lambda s: s.sxy / ((s.n - 1) * s.sx**2), "The bottom is $S_{xx}$."),
    "n_twice": Formula(
        r"\dfrac{n \, S_{xy}}{S_{xx} / n}", lambda s: s.n * s.sxy / (s.sxx / s.n),
        "The two $n$ do not cancel: this is $n^2$ times the slope."),
    "mixed_divisors": Formula(
        r"\dfrac{S_{xy} / n}{S_{xx} / (n - 1)}", lambda s: (s.sxy / s.n) / (s.sxx / (s.n - 1)),
        "The divisors differ, so this is $(n - 1) / n$ times the slope."),
    "n_times_var": Formula(
        r"\dfrac{S_{xy}}{n \, s_x^2}", lambda s: s.sxy / (s.n * s.sx**2),
        "$S_{xx}$ is $(n - 1) s_x^2$, so this is $(n - 1) / n$ times the slope."),
    "over_syy": Formula(
        r"\dfrac{\sum (x_i - \bar x)(y_i - \bar y)}{\sum (y_i - \bar y)(y_i - \bar y)}",
        lambda s: s.sxy / s.syy, "This is the slope of $x$ on $y$."),
    "r_sx_sy": Formula(r"r \, \dfrac{s_x}{s_y}", lambda s: s.r * s.sx / s.sy, "This is the slope of $x$ on $y$."),
    "cov_over_sd": Formula(
        r"\dfrac{s_{xy}}{s_x}", lambda s: s.cov / s.sx, "The bottom is a standard deviation, not a variance."),
    "correlation": Formula(
        r"\dfrac{s_{xy} \, s_x}{s_y \, s_x^2}", lambda s: s.cov * s.sx / (s.sy * s.sx**2),
        "One $s_x$ cancels, which leaves the correlation $r$."),
    "r_no_root": Formula(
        r"r \, \dfrac{S_{yy}}{S_{xx}}", lambda s: s.r * s.syy / s.sxx, "The ratio lacks its square root."),
    "uncentred": Formula(
        r"\dfrac{\sum x_i y_i}{\sum x_i^2}", lambda s: (s.x @ s.y) / (s.x @ s.x),
        "Nothing is centred, so this is the slope of a line that is forced through the origin."),
    "raw_sums_no_n": Formula(
        r"\dfrac{\sum x_i y_i - \sum x_i \sum y_i}{\sum x_i^2 - (\sum x_i)^2}",
        lambda s: (s.x @ s.y - s.x.sum() * s.y.sum()) / (s.x @ s.x - s.x.sum() ** 2),
        "The first sum lacks its factor $n$, in the top and in the bottom."),
}  # fmt: skip
