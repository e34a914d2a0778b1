from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from exercises._relations import BODIES, FOR_RAW_SUMS
from exercises._samples import HEIGHT_AND_WEIGHT, Givens, check_size, measured, noise, one_of
from grader import Exercise, Function, Line
from solutions import normal_equations, regression
from solutions.arrays import Vector

Pair = Callable[..., tuple[float, float]]
FITTING_ROUTINES = ["polyfit", "linregress", "lstsq", "curve_fit", "linear_regression", "fit"]
CLASSIC = {"story": BODIES.labels, "data": HEIGHT_AND_WEIGHT, "a_guess": -50, "b_guess": 3}


def points_and_a_guess(rng: Generator, n: int = 8) -> Givens:
    r"""{{ story.intro }} Here $x$ is {{ story.x }} and $y$ is {{ story.y }}.

    {% if len(x) <= 30 %}{{ table({"$x$": x, "$y$": y}) }}{% endif %}

    A line leaves the residuals $e_i = y_i - a - b x_i$. The least-squares line makes $\sum e_i^2$ as small as it
    can be. Setting the derivatives for $a$ and $b$ to zero gives the two *normal equations*,
    $\sum e_i = 0$ and $\sum x_i e_i = 0$. Their solution needs only $n$ and four raw sums:

    $$b = \frac{n \sum x_i y_i - \sum x_i \sum y_i}{n \sum x_i^2 - \left(\sum x_i\right)^2}
    \qquad a = \frac{\sum y_i - b \sum x_i}{n}$$
    """
    check_size(n, 5, 1000)
    story = one_of(rng, FOR_RAW_SUMS)
    data = story.sample(rng, n)
    a, b = regression.fit(**data) * rng.uniform(0.87, 1.13, 2)
    return {"story": story.labels, "data": data, "a_guess": round(a), "b_guess": round(b, 1)}


def hidden_points(rng: Generator) -> tuple[Vector, Vector]:
    """Few enough to show in feedback, and of several lengths, so that a fixed n fails."""
    x = rng.choice(np.arange(-20, 120), rng.integers(4, 10), replace=False) / 10
    return x, measured(rng.uniform(5, 20) + rng.choice([-1, 1]) * rng.uniform(1.5, 4) * x + noise(rng, 3, len(x)), 1)


def hidden_points_and_line(rng: Generator) -> tuple[Vector, Vector, float, float]:
    return *hidden_points(rng), round(rng.uniform(2, 9), 1), round(rng.uniform(0.2, 0.9), 1)


by_hand = Exercise(
    "ols-by-hand",
    title="Least squares from raw sums",
    topic="Simple regression",
    draw=points_and_a_guess,
    classic=CLASSIC,
)
line = by_hand.use(Line, "line", x="x", y="y", worked=False)
by_hand.require(lambda guess_sums: np.abs(guess_sums).min() > 1)


@by_hand.ask(Function(hidden_points, forbid=FITTING_ROUTINES), weight=3)
def ols() -> Pair:
    """Write a function that returns the pair `(a, b)` from the raw-sums formulas, without a fitting routine.
    Its `x` and `y` are NumPy arrays of the same length.
    ---
    Find $b$ first, because $a$ needs it. Take $n$ from the arguments, so that the function works on any data.
    """
    return normal_equations.raw_sums_fit


a = by_hand.ask(
    line.a,
    "The least-squares intercept $a$ for these data.",
    r"$a = ({{ y.sum() }} - {{ b|b }} \times {{ x.sum() }}) / {{ len(x) }} \approx {{ a }}$",
)
b = by_hand.ask(
    line.b,
    "The least-squares slope $b$ for these data.",
    r"""The raw sums are $\sum x_i = {{ x.sum() }}$, $\sum y_i = {{ y.sum() }}$, $\sum x_i^2 = {{ x.dot(x) }}$ and
    $\sum x_i y_i = {{ x.dot(y) }}$, so

    $$b = \frac{ {{ len(x) }} \times {{ x.dot(y) }} - {{ x.sum() }} \times {{ y.sum() }} }
    { {{ len(x) }} \times {{ x.dot(x) }} - {{ x.sum() }}^2} \approx {{ b }}$$""",
)
a.route(lambda ols, x, y: ols(x, y)[0])
b.route(lambda ols, x, y: ols(x, y)[1])


@by_hand.ask(Function(hidden_points_and_line), weight=2)
def residual_sums() -> Pair:
    r"""Write a function that returns the pair $(\sum e_i, \sum x_i e_i)$ for any line `a`, `b` and NumPy arrays
    `x`, `y`. Use it to check both normal equations for the least-squares line of these data.
    ---
    For the least-squares line both sums are zero. A computer may show something like `1e-13`, which is
    floating-point error. Rounding $a$ and $b$ first leaves a larger remainder.
    """
    return normal_equations.residual_sums


@by_hand.ask()
def guess_sums(residual_sums: Pair, x: Vector, y: Vector, a_guess: float, b_guess: float) -> tuple[float, float]:
    r"""Someone draws the line $\hat y = {{ a_guess }} {{ b_guess|signed }}\,x$ by eye. Give $\sum e_i$ and
    $\sum x_i e_i$ for that line, in this order.
    ---
    The first residual is ${{ y[0] }} - ({{ a_guess }} {{ b_guess|signed }} \times {{ x[0] }}) =
    {{ y[0] - a_guess - b_guess * x[0] }}$. Over all the points, $\sum e_i = {{ guess_sums[0] }}$ and
    $\sum x_i e_i = {{ guess_sums[1] }}$. Only the least-squares line makes both zero, so this line has a larger
    sum of squared residuals.
    """
    return residual_sums(x, y, a_guess, b_guess)


@by_hand.ask()
def centred_sums(line_sxy: float, line_sxx: float) -> tuple[float, float]:
    r"""The centred sums $S_{xy} = \sum (x_i - \bar x)(y_i - \bar y)$ and $S_{xx} = \sum (x_i - \bar x)^2$, in this
    order. Check that $S_{xy} / S_{xx}$ agrees with the slope from the raw sums.
    ---
    $S_{xy} / S_{xx} = {{ line_sxy }} / {{ line_sxx }} \approx {{ b }}$, the same slope: the raw-sums numerator is
    $n S_{xy}$ and its denominator is $n S_{xx}$. Software avoids the raw sums, because subtracting two huge and
    nearly equal numbers loses digits when $x$ is far from zero.
    """
    return line_sxy, line_sxx


def with_slope(top: Callable[[Vector, Vector], float], bottom: Callable[[Vector], float]) -> Pair:
    return lambda x, y: (y.mean() - top(x, y) / bottom(x) * x.mean(), top(x, y) / bottom(x))


def numerator(x: Vector, y: Vector) -> float:
    return float(len(x) * x @ y - x.sum() * y.sum())


ols.slip("returned_in_reverse", lambda ols: lambda x, y: ols(x, y)[::-1], "Return the intercept first: `return a, b`.")
ols.slip("x_on_y", lambda ols: lambda x, y: ols(y, x), "You regressed $x$ on $y$. The denominator uses only $x$.")
SQUARE = r"You mixed up $\sum x_i^2$, which squares and then adds, with $(\sum x_i)^2$, which adds and then squares."
ols.slip("square_misplaced", lambda: with_slope(numerator, lambda x: (len(x) - 1) * x @ x), SQUARE)
ols.slip("square_misplaced", lambda: with_slope(numerator, lambda x: (len(x) - 1) * x.sum() ** 2))
ols.slip(
    "n_left_out",
    lambda: with_slope(lambda x, y: x @ y - x.sum() * y.sum(), lambda x: x @ x - x.sum() ** 2),
    "You left $n$ out of the slope. It multiplies the first term of both the numerator and the denominator.",
)
a.slip("not_divided_by_n", lambda a, x: a * len(x), "You stopped at the numerator. All of it is divided by $n$.")
a.slip("not_divided_by_n", lambda b, x, y: y.sum() - b * x.mean())
residual_sums.slip(
    "fitted_minus_observed",
    lambda residual_sums: lambda x, y, a, b: residual_sums(x, -y, -a, -b),
    "Your signs are reversed. A residual is the observed value minus the fitted one.",
)
residual_sums.slip(
    "bracket_missing",
    lambda residual_sums: lambda x, y, a, b: residual_sums(x, y, a, -b),
    "You wrote the residual as `y - a + b * x`. The whole fitted value is subtracted, so it needs brackets.",
)
centred_sums.slip("not_centred", lambda x, y: [x @ y, x @ x], "These are the raw sums. Subtract the means first.")
centred_sums.slip(
    "covariance_for_sum",
    lambda centred_sums, x: centred_sums / (len(x) - 1),
    "These are the covariance and the variance. Their ratio is the same, but the sums are not divided by anything.",
)
centred_sums.slip(
    "n_times_too_large",
    lambda centred_sums, x: centred_sums * len(x),
    "These are the numerator and denominator of the raw-sums formula. Work from the deviations, and compare.",
)
