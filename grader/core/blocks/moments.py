"""Two variables' means, deviations, sums of squares, variances and correlation."""

from typing import Any

import numpy as np

from grader.core.block import Block

Moments = Block("x", "y")
NOT_NEGATIVE = (0, None)

n = Moments.step("n", lambda x: len(x), exact=True)
x_bar = Moments.step("x_bar", lambda x: np.mean(x))
y_bar = Moments.step("y_bar", lambda y: np.mean(y))

dx = Moments.step("dx", lambda x, x_bar: x - x_bar)
dy = Moments.step("dy", lambda y, y_bar: y - y_bar)
dx2 = Moments.step("dx2", lambda dx: dx**2, valid=NOT_NEGATIVE)
dy2 = Moments.step("dy2", lambda dy: dy**2, valid=NOT_NEGATIVE)
dxdy = Moments.step("dxdy", lambda dx, dy: dx * dy)

sxx = Moments.step("sxx", lambda dx2: dx2.sum(), valid=NOT_NEGATIVE)
syy = Moments.step("syy", lambda dy2: dy2.sum(), valid=NOT_NEGATIVE)


@Moments.step
def sxy(dxdy: Any) -> Any:
    r"""The means are $\bar x = {{ x_bar }}$ and $\bar y = {{ y_bar }}$. Around them,

    $$S_{xx} = \sum (x_i - \bar x)^2 = {{ sxx }}$$

    $$S_{xy} = \sum (x_i - \bar x)(y_i - \bar y) = {{ sxy }}$$
    """
    return dxdy.sum()


def short_formula(x: Any, y: Any, x_bar: float, y_bar: float, places: int) -> Any:
    """Σxy − n·x̄·ȳ, which multiplies the rounding of each mean by n times the other."""
    return x @ y - len(x) * round(x_bar, places) * round(y_bar, places)


sxx.shortcut("short_formula", lambda x, x_bar, places: short_formula(x, x, x_bar, x_bar, places))
syy.shortcut("short_formula", lambda y, y_bar, places: short_formula(y, y, y_bar, y_bar, places))
sxy.shortcut("short_formula", short_formula)

var_x = Moments.step("var_x", lambda sxx, n: sxx / (n - 1), valid=NOT_NEGATIVE)
var_y = Moments.step("var_y", lambda syy, n: syy / (n - 1), valid=NOT_NEGATIVE)
cov = Moments.step("cov", lambda sxy, n: sxy / (n - 1))
sd_x = Moments.step("sd_x", lambda var_x: np.sqrt(var_x), valid=NOT_NEGATIVE)
sd_y = Moments.step("sd_y", lambda var_y: np.sqrt(var_y), valid=NOT_NEGATIVE)
Moments.step("zx", lambda dx, sd_x: dx / sd_x)
Moments.step("zy", lambda dy, sd_y: dy / sd_y)


@Moments.step(valid=(-1, 1))
def r(sxy: float, sxx: float, syy: float) -> Any:
    r"""With $S_{yy} = \sum (y_i - \bar y)^2 = {{ syy }}$, the correlation is

    $$r = S_{xy} / \sqrt{S_{xx} S_{yy} } = {{ sxy }} / \sqrt{ {{ sxx }} \times {{ syy }} } \approx {{ r }}$$
    """
    return sxy / np.sqrt(sxx * syy)


r.route(lambda cov, sd_x, sd_y: cov / (sd_x * sd_y))
r.route(lambda cov, var_x, var_y: cov / np.sqrt(var_x * var_y))
r.route(lambda zx, zy, n: zx @ zy / (n - 1))

dx.slip("mean_minus_value", lambda dx: -dx, "Your signs are reversed. Subtract the mean from each value.")
dy.slip("mean_minus_value", lambda dy: -dy)
dx.slip("not_centred", lambda x: x, "You used the original values. Subtract the mean from each value first.")
dy.slip("not_centred", lambda y: y)

DIVIDED_BY_N = "You divided by $n$. So do `np.var` and `np.std`. A sample variance or covariance divides by $n - 1$."
var_x.slip("divided_by_n", lambda sxx, n: sxx / n, DIVIDED_BY_N)
var_y.slip("divided_by_n", lambda syy, n: syy / n)
cov.slip("divided_by_n", lambda sxy, n: sxy / n)
var_x.slip("sum_not_divided", lambda sxx: sxx, "This is the sum. It still has to be divided by $n - 1$.")
var_y.slip("sum_not_divided", lambda syy: syy)
cov.slip("sum_not_divided", lambda sxy: sxy)

sd_x.slip("variance_for_sd", lambda var_x: var_x, "You used a variance. A standard deviation is its square root.")
sd_y.slip("variance_for_sd", lambda var_y: var_y)

DIVISORS_MIXED = (
    "You mixed $n$ and $n - 1${% if in_notebook %}: `np.cov` divides by $n - 1$, but `np.var` and `np.std` by $n$"
    "{% endif %}."
)
r.slip("divisors_mixed", lambda r, n: r * n / (n - 1), DIVISORS_MIXED)
r.slip("divisors_mixed", lambda r, n: r * (n - 1) / n)
r.slip("r_squared", lambda r: r**2, "You used $r^2$ for $r$. The correlation is not squared, and has a sign.")
r.slip("root_forgotten", lambda sxy, sxx, syy: sxy / (sxx * syy), "The denominator of $r$ needs its square root.")
r.slip("covariance_for_r", lambda cov: cov, "You used the covariance for $r$. Divide it by both standard deviations.")
r.slip("slope_for_r", lambda sxy, sxx: sxy / sxx, "You used the slope for $r$. A correlation has no units.")
