import numpy as np
from numpy.random import Generator

from exercises._readings import InterceptReading, SlopeReading
from exercises._relations import BODIES, RELATIONS
from exercises._samples import HEIGHT_AND_WEIGHT, Givens, Words, check_size, one_of
from grader import Exercise, Option, Select
from solutions import moments, regression
from solutions.arrays import Vector

CANDIDATES = 5
CLASSIC = {"story": BODIES.words | {"candidates": [0, 40, 64, 71, 84]}, "data": HEIGHT_AND_WEIGHT,
           "a": -60.7461, "b": 3.2157, "x_new": 69, "x_gap": 4}  # fmt: skip


def a_fitted_line(rng: Generator, n: int = 14) -> Givens:
    r"""{{ story.intro }} The least-squares line is

    $$\hat y = {{ a }} {{ b|signed }}\,x$$

    {{ scatter(x, y, lines=[(a, b)], xlabel=story.x_label, ylabel=story.y_label,
               alt="Scatter plot with the fitted line. The points run from x = " ~ x.min() ~ " to " ~ x.max() ~ ".") }}
    """
    check_size(n, 8, 1000)
    relation = one_of(rng, RELATIONS)
    (low, high), (least, most) = relation.span, relation.possible
    x = relation.spread_out(rng, n)
    x[x.argmin()] = low  # Where the range starts at zero, the data must reach it.
    data = relation.observe(rng, x)
    a, b = np.round(regression.fit(x, data["y"]), 4)

    # No candidate is near an end of the data, where the verdict could be argued.
    margin, values = (high - low) // 8, np.arange(least, most + 1)
    x_new, *inside = rng.permutation(values[(values >= low + margin) & (values <= x.max() - margin) & (values != 0)])
    outside = rng.permutation(values[(values < low - 2 * margin) | (values > high + 2 * margin)])
    beyond, x_gap = rng.integers(1, CANDIDATES), rng.integers(3, (high - low) // 2 + 1)
    story = relation.words | {"candidates": [*outside[:beyond], *inside[: CANDIDATES - beyond]]}
    return {"story": story, "data": data, "a": a, "b": b, "x_new": x_new, "x_gap": x_gap}


reading = Exercise(
    "interpretation", title="What a fitted line says", topic="Simple regression", draw=a_fitted_line, classic=CLASSIC
)
reading.require(lambda x, y: abs(moments.correlation(x, y)) > 0.6)

slope = reading.use(SlopeReading, words="story", size=lambda b: str(abs(b)), rising=lambda b: b > 0)
slope.reword("x_on_y", name="roles_swapped")
reading.ask(slope.slope_reading, "Which reading of the slope follows from the fitted line alone?")


@reading.ask()
def difference(b: float, x_gap: int) -> float:
    r"""Two cases differ in {{ story.x }} by {{ x_gap }} {{ story.x_units }}. Give the predicted {{ story.y }} of the
    one with the higher $x$, minus that of the other.
    ---
    The intercept is in both predictions, and cancels. That leaves
    ${{ b }} \times {{ x_gap }} = {{ difference }}$ {{ story.y_units }}, wherever on the line the two cases are.
    """
    return b * x_gap


intercept = reading.use(InterceptReading, x="x", a="a")
reading.ask(intercept.intercept_reading, "Which statement about the intercept is right?")


@reading.ask()
def prediction(a: float, b: float, x_new: int) -> float:
    r"""The predicted {{ story.y }} at $x = {{ x_new }}$.
    ---
    $\hat y = {{ a }} {{ b|signed }} \times {{ x_new|b }} = {{ prediction }}$ {{ story.y_units }}. This estimates
    the average of such cases, and any one of them may lie above or below it.
    """
    return a + b * x_new


def outside_of(story: Words, low: float, high: float) -> dict[Option, bool]:
    verdicts = {value: not low <= value <= high for value in story["candidates"]}
    return {
        Option(str(value), f"$x = {value}$", why=f"${value}$ is {'outside' if out else 'inside'} that range."): out
        for value, out in verdicts.items()
    }


@reading.ask(Select())
def extrapolations(story: Words, x: Vector) -> dict[Option, bool]:
    """At which of these values would a prediction be an extrapolation?
    ---
    The data run from $x = {{ x.min() }}$ to $x = {{ x.max() }}$. Outside that range, the formula still gives a
    number, but no observation shows that the relation is still a straight line.
    """
    return outside_of(story, x.min(), x.max())


difference.slip(
    "intercept_added",
    lambda a, b, x_gap: a + b * x_gap,
    "This is the prediction at $x = {{ x_gap }}$. Write out two predictions, and subtract one from the other.",
)
difference.slip("order_reversed", lambda difference: -difference, "Check the order of your subtraction, and the sign.")
difference.slip("one_unit_only", lambda b: b, "The slope is the difference for one unit of $x$. These differ by more.")
prediction.slip(
    "intercept_dropped", lambda b, x_new: b * x_new, "You left out the intercept. Every prediction needs it."
)
prediction.slip("coefficients_swapped", lambda a, b, x_new: b + a * x_new, "It is the slope that multiplies $x$.")
prediction.slip("slope_sign_dropped", lambda a, b, x_new: a + abs(b) * x_new, "You lost the sign of the slope.")
extrapolations.slip(
    "interpolations_chosen",
    lambda extrapolations: {option: not out for option, out in extrapolations.items()},
    "Look up the difference between interpolating and extrapolating.",
)
ONE_SIDE = "The data have two ends. Check each value against both."
extrapolations.slip("one_side_only", lambda story, x: outside_of(story, -np.inf, x.max()), ONE_SIDE)
extrapolations.slip("one_side_only", lambda story, x: outside_of(story, x.min(), np.inf))
