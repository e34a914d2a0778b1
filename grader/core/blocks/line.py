"""The least-squares line of y on x, from its sums to the standard error of its slope. It has the steps of `Moments`."""

from typing import Any

import numpy as np

from grader.core.block import Block
from grader.core.blocks.moments import DIVISORS_MIXED, NOT_NEGATIVE, Moments

Line = Block("x", "y")

xs = Line.step("xs", lambda x: x, exact=True)
ys = Line.step("ys", lambda y: y, exact=True)
Line.use(Moments, "", x="xs", y="ys")


@Line.step
def b(sxy: float, sxx: float) -> float:
    r"""$b = S_{xy} / S_{xx} = {{ sxy }} / {{ sxx }} \approx {{ b }}$"""
    return sxy / sxx


b.route(lambda cov, var_x: cov / var_x)
b.route(lambda r, sd_x, sd_y: r * sd_y / sd_x)


@Line.step
def a(b: float, x_bar: float, y_bar: float) -> float:
    r"""The line passes through the means, so
    $a = \bar y - b \bar x = {{ y_bar }} - {{ b|b }} \times {{ x_bar|b }} \approx {{ a }}$."""
    return y_bar - b * x_bar


Line.step("fitted", lambda a, b, xs: a + b * xs)
residuals = Line.step("residuals", lambda ys, fitted: ys - fitted)
Line.step("squares", lambda residuals: residuals**2, valid=NOT_NEGATIVE)

r_squared = Line.step("r_squared", lambda r: r**2, valid=(0, 1))
r_squared.route(lambda b, sxy, syy: b * sxy / syy)

ssr = Line.step("ssr", lambda squares: squares.sum(), valid=NOT_NEGATIVE)
ssr.route(lambda syy, b, sxy: syy - b * sxy)
ssr.route(lambda syy, b, sxx: syy - b**2 * sxx)
ssr.route(lambda syy, r_squared: syy * (1 - r_squared))

df = Line.step("df", lambda n: n - 2, exact=True)


@Line.step(valid=NOT_NEGATIVE)
def s2(ssr: float, n: int) -> float:
    r"""The squared residuals around $\hat y = {{ a }} {{ b|signed }}\,x$ add up to ${{ ssr }}$. Two coefficients
    were estimated, which leaves $n - 2 = {{ df }}$ degrees of freedom. So the variance of the errors is estimated by

    $$s^2 = \frac{\sum e_i^2}{n - 2} = \frac{ {{ ssr }} }{ {{ df }} } \approx {{ s2 }}$$
    """
    return ssr / (n - 2)


Line.step("s", lambda s2: np.sqrt(s2), valid=NOT_NEGATIVE)
Line.step("var_b", lambda s2, sxx: s2 / sxx, valid=NOT_NEGATIVE)


@Line.step(valid=NOT_NEGATIVE)
def se(s2: float, sxx: float) -> Any:
    r"""$\text{se}(b) = \sqrt{s^2 / S_{xx} } = \sqrt{ {{ s2 }} / {{ sxx }} } \approx {{ se }}$"""
    return np.sqrt(s2 / sxx)


se.route(lambda var_b: np.sqrt(var_b))
se.route(lambda s, sxx: s / np.sqrt(sxx))

t = Line.step("t", lambda b, se: b / se)
t.route(lambda r, r_squared, n: r * np.sqrt((n - 2) / (1 - r_squared)))

xs.slip("x_on_y", lambda y: y, "You regressed $x$ on $y$. `np.polyfit` takes $x$ first, but `sm.OLS` takes $y$ first.")
ys.slip("x_on_y", lambda x: x)


def _slope_through_origin(xs: Any, ys: Any) -> Any:
    return xs @ ys / (xs @ xs)


def _ssr_through_origin(xs: Any, ys: Any) -> Any:
    return ys @ ys - (xs @ ys) ** 2 / (xs @ xs)


NO_CONSTANT = "Your line is forced through the origin. With `sm.OLS`, add a column of ones by `sm.add_constant`."
b.slip("no_constant", _slope_through_origin, NO_CONSTANT, once=True)
a.slip("no_constant", lambda: 0.0, once=True)
r_squared.slip("no_constant", lambda xs, ys: 1 - _ssr_through_origin(xs, ys) / (ys @ ys), once=True)
se.slip("no_constant", lambda xs, ys, n: np.sqrt(_ssr_through_origin(xs, ys) / (n - 1) / (xs @ xs)), once=True)
df.slip("no_constant", lambda n: n - 1, once=True)

b.slip("divisors_mixed", lambda b, n: b * n / (n - 1), DIVISORS_MIXED)
b.slip("divisors_mixed", lambda b, n: b * (n - 1) / n)
b.slip("sd_for_variance", lambda cov, sd_x: cov / sd_x, "You divided by the standard deviation, not the variance.")
b.slip("r_for_slope", lambda r: r, "This is the correlation. A slope is in units of $y$ per unit of $x$.")
b.slip("upside_down", lambda b: 1 / b, "Your slope is upside down: it is in units of $x$ per unit of $y$.")
b.slip(
    "coefficients_swapped",
    lambda b, x_bar, y_bar: y_bar - b * x_bar,
    "You exchanged the intercept and the slope. `np.polyfit` returns the slope first.",
    once=True,
)
a.slip("coefficients_swapped", lambda sxy, sxx: sxy / sxx, once=True)

a.slip("added_for_subtracted", lambda b, x_bar, y_bar: y_bar + b * x_bar, r"Check the sign in front of $b \bar x$.")
a.slip("means_swapped", lambda b, x_bar, y_bar: x_bar - b * y_bar, "You exchanged the means of $x$ and $y$.")

residuals.slip(
    "fitted_minus_observed",
    lambda residuals: -residuals,
    "Your signs are reversed. A residual is observed minus fitted.",
)
r_squared.slip("r_not_squared", lambda r: r, "You used the correlation, or Multiple R, without squaring it.")
r_squared.slip("unexplained_share", lambda r: 1 - r**2, "You used the share that the line leaves unexplained.")
r_squared.slip("adjusted_for_plain", lambda r, n: 1 - (1 - r**2) * (n - 1) / (n - 2), "You used the adjusted $R^2$.")

ssr.slip("not_squared", lambda residuals: np.abs(residuals).sum(), "Square each residual before you add them up.")
ssr.slip("around_the_mean", lambda syy: syy, r"You measured from $\bar y$. Residuals are measured from the line.")
residuals.slip("around_the_mean", lambda dy: dy)
ssr.slip("explained_for_residual", lambda b, sxy: b * sxy, "You used the sum of squares that the line explains.")

s2.slip("wrong_divisor", lambda ssr, n: ssr / (n - 1), "Check the divisor of $s^2$: a line has two coefficients.")
s2.slip("wrong_divisor", lambda ssr, n: ssr / n)
df.slip("wrong_df", lambda n: n - 1, "Check the degrees of freedom. How many coefficients does a line have?")
df.slip("wrong_df", lambda n: n)

se.slip("root_not_taken", lambda var_b: var_b, "This is the variance of $b$. A standard error is its square root.")
se.slip("error_of_the_regression", lambda s: s, "This is $s$. The slope's error also depends on the spread of $x$.")
se.slip("error_of_a_mean", lambda s, n: s / np.sqrt(n), r"$s / \sqrt n$ is for a mean. A slope's error needs $S_{xx}$.")
se.slip("error_of_a_mean", lambda sd_y, n: sd_y / np.sqrt(n))
se.slip(
    "error_of_the_intercept",
    lambda s2, sxx, x_bar, n: np.sqrt(s2 * (1 / n + x_bar**2 / sxx)),
    "This is the standard error of the intercept. Read the slope's row.",
)
se.slip("spread_of_x_misused", lambda s, sxx: s / sxx, r"Check the denominator. It should be $\sqrt{S_{xx} }$.")
se.slip("spread_of_x_misused", lambda s, sd_x: s / sd_x)
