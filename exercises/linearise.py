from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from exercises._curves import CURVES
from exercises._samples import Givens, check_size, evenly, measured, noise, one_of
from grader import Choice, Exercise, Line, Moments
from solutions import moments, regression
from solutions.arrays import Vector
from solutions.transformations import TRANSFORMATIONS, off_scale, on_scale, straightness

WRITTEN = {"level": "{}", "log": "ln {}", "square": "{}²", "reciprocal": "1/{}"}
CLASSIC = {
    "story": CURVES[0].words,
    "data": {
        "x": [10, 20, 30, 45, 60, 80, 100, 130, 160, 200],
        "y": [2.64, 3.68, 4.45, 5.02, 5.58, 5.96, 6.41, 6.75, 7.18, 7.47],
    },
    "x_new": 70,
}


def curved_points(rng: Generator, n: int = 12) -> Givens:
    r"""{{ story.intro }} Here $x$ is {{ story.x }} and $y$ is {{ story.y }}.

    {% if len(x) <= 30 %}{{ table({"$x$": x, "$y$": y}) }}{% endif %}

    {{ scatter(x, y, xlabel=story.x, ylabel=story.y,
               alt="Scatter plot of " ~ story.y ~ " against " ~ story.x ~ ". The points follow a curve.") }}

    The points follow a curve, but one of these transformations makes them straight, apart from a little noise.
    Plot the points after each transformation, and compare the $r^2$ of any that look alike. Fit the best by least
    squares. Logs are natural logs.

    | Transformation | Line |
    |---|---|
    | `"log-x"` | $y = a + b \ln x$ |
    | `"log-y"` | $\ln y = a + bx$ |
    | `"log-log"` | $\ln y = a + b \ln x$ |
    | `"square"` | $y = a + bx^2$ |
    | `"reciprocal"` | $y = a + b / x$ |
    """
    check_size(n, 8, 1000)
    curve = one_of(rng, CURVES)
    (x_scale, y_scale), (low, high) = TRANSFORMATIONS[curve.form], curve.x.ends
    # Closer together at the low end, where most of these curves bend.
    x = measured((np.sqrt(low) + evenly(rng, n) * (np.sqrt(high) - np.sqrt(low))) ** 2, curve.x.places)
    ends = on_scale(curve.y.ends * rng.uniform(0.88, 1.12, 2), y_scale)
    line = regression.fit(on_scale([low, high], x_scale), ends).at(on_scale(x, x_scale))
    y = measured(off_scale(line + noise(rng, 0.035 * line.std(), n), y_scale), curve.y.places)
    x_new = measured(np.asarray(low + rng.uniform(0.25, 0.7) * (high - low)), curve.x.places)
    return {"story": curve.words, "data": {"x": x, "y": y}, "x_new": x_new}


curves = Exercise(
    "linearise", title="Straightening a curve", topic="Functional form", draw=curved_points, classic=CLASSIC
)
curves.step("fits", lambda x, y: straightness(x, y), exact=True)
curves.require(lambda fits: 1 - sorted(fits.values())[-2] > 4 * (1 - max(fits.values())))

before = curves.use(Moments, x="x", y="y")
before.reword("r_squared", name="r_squared_for_r")
curves.ask(
    before.r,
    "The correlation coefficient of $x$ and $y$ before any transformation.",
    "A curve can have a strong correlation, so a large $|r|$ alone does not show that a line is the right shape.",
    name="r_before",
)


@curves.ask(Choice(*TRANSFORMATIONS), weight=2)
def transformation(fits: dict[str, float]) -> str:
    r"""Which transformation makes the points straightest?
    ---
    With `"{{ transformation }}"` the points lie closest to a line. Another may look nearly as straight, but each
    leaves over four times as much of its variation unexplained, as $1 - r^2$ shows. That is only a guide, since $y$
    and $\ln y$ are on different scales.

    {{ table({"Transformation": fits.keys()|list, "$r^2$": fits.values()|list}) }}

    {{ scatter(xs, ys, lines=[(a, b)], xlabel=labels[0], ylabel=labels[1],
               alt="The transformed points, which lie close to their least-squares line.") }}
    """
    return max(fits, key=fits.__getitem__)


curves.step("scales", lambda transformation: TRANSFORMATIONS[transformation])
curves.step("labels", lambda scales: [WRITTEN[scales[0]].format("x"), WRITTEN[scales[1]].format("y")])
base = curves.step("base", lambda: np.e, exact=True)
xs = curves.step("xs", lambda x, scales, base: on_scale(x, scales[0], base))


@curves.step
def ys(y: Vector, scales: tuple[str, str], base: float) -> Vector:
    """Regress {{ labels[1] }} on {{ labels[0] }}. In the sums that follow, $y$ and $x$ stand for these two columns."""
    return np.asarray(on_scale(y, scales[1], base))


line = curves.use(Line, x=xs, y=ys)
curves.ask(
    line.b,
    "The slope $b$ of the line fitted to the straightened points.",
    r"""In the original variables,
    {% if transformation == "log-x" %}doubling $x$ goes with a change in $y$ of $b \ln 2$, wherever $x$ starts.
    {% elif transformation == "log-y" %}each extra unit of $x$ multiplies the fitted $y$ by $e^b$.
    {% elif transformation == "log-log" %}$b$ is an elasticity: 1% more $x$ goes with a change in $y$ of about $b$%.
    {% elif transformation == "square" %}the slope of the curve is $2bx$, which grows with $x$.
    {% else %}the term $b/x$ fades as $x$ grows, so the curve levels off towards $a$.{% endif %}""",
)
curves.ask(line.a, "The intercept $a$ of the line fitted to the straightened points.")

curves.step("x_new_scaled", lambda x_new, scales, base: on_scale(x_new, scales[0], base))
curves.step("on_the_line", lambda a, b, x_new_scaled: a + b * x_new_scaled)


@curves.ask()
def prediction(on_the_line: float, scales: tuple[str, str], base: float) -> float:
    r"""The value of $y$ on the fitted curve at $x = {{ x_new }}$, in the original units.
    ---
    At {{ labels[0] }} = {{ x_new_scaled }}, the line gives
    ${{ a }} {{ b|signed }} \times {{ x_new_scaled|b }} \approx {{ on_the_line }}$.
    {% if scales[1] == "log" %}That is $\ln y$, so $y = e^{ {{ on_the_line }} } \approx {{ prediction }}$.
    {% else %}Since $y$ was not transformed, this is already in its units.{% endif %}
    """
    return float(off_scale(on_the_line, scales[1], base))


def straightened_r(x: Vector, y: Vector, fits: dict[str, float]) -> float:
    x_scale, y_scale = TRANSFORMATIONS[max(fits, key=fits.__getitem__)]
    return moments.correlation(on_scale(x, x_scale), on_scale(y, y_scale))


def in_place(rank: int) -> Callable[[dict[str, float]], str]:
    return lambda fits: sorted(fits, key=fits.__getitem__, reverse=True)[rank]


BENT = "The points still bend after this transformation. Find $r^2$ after each one, and compare."
for rank in range(1, len(TRANSFORMATIONS)):
    transformation.slip("not_the_straightest", in_place(rank), BENT)
before.r.slip("r_after_transforming", straightened_r, "You transformed the data first. This part uses them as given.")
base.slip("base_10_logs", lambda: 10.0, "You used logs to base 10. The question uses natural logs. They are `np.log`.")
xs.slip("not_transformed", lambda x: x, "You used the original $x$ and $y$. Fit the line to the transformed columns.")
ys.slip("not_transformed", lambda y: y)
line.a.slip("log_undone", lambda a, scales: off_scale(a, scales[1]), r"This is $e^a$. Give the line's own intercept.")
SCALES = (
    "The line works on the transformed scales. Transform {{ x_new }} as you did $x$, and give $y$ in its own units."
)
prediction.slip("not_transformed", lambda a, b, x_new: a + b * x_new, SCALES, once=True)
prediction.slip("not_transformed", lambda on_the_line: on_the_line)
prediction.slip("not_transformed", lambda a, b, x_new, scales: off_scale(a + b * x_new, scales[1]))
