from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from exercises._samples import Givens, Span, check_size, measured, one_of
from grader import Choice, Exercise
from solutions.arrays import Vector


class Story(NamedTuple):
    who: str
    cases: str
    x: str
    y: str
    slope: Span


STORIES = [
    Story("A taxi company", "trips", "distance (km)", "fare (euros)", (1.3, 2.4)),
    Story("A delivery driver", "routes", "number of parcels", "time (minutes)", (2.5, 4.5)),
    Story("A tree grower", "young trees", "age (weeks)", "height (cm)", (1.1, 2.2)),
    Story("A bakery", "mornings", "trays baked", "energy used (kWh)", (1.2, 2.8)),
]
CLASSIC = {
    "story": {"who": "An analyst", "cases": "observations", "x": "an input", "y": "an outcome"},
    "a": -0.34,
    "b": 1.1327,
    "data": {"x": [6, 2, 8], "y": [9, 3, 7.1]},
}


def points_around_a_line(rng: Generator, n: int = 8) -> Givens:
    r"""{{ story.who }} predicts {{ story.y }}, $y$, from {{ story.x }}, $x$, with the line

    $$\hat y = {{ a }} {{ b|signed }}\,x$$

    Here are {{ len(x) }} {{ story.cases }}. The plot leaves the line out: work out where each point lies.

    {% set names = range(1, len(x) + 1)|list %}
    {{ table({"Point": names, "$x$": x, "$y$": y}) }}

    {{ scatter(x, y, labels=names, xlabel=story.x, ylabel=story.y,
               alt="Scatter plot of the numbered points in the table, without the line.") }}
    """
    check_size(n, 3, 15)
    story = one_of(rng, STORIES)
    a, b = round(rng.uniform(0.6, 2.4), 2), round(rng.uniform(*story.slope), 4)
    x = rng.choice(np.arange(4, 21), n, replace=False)
    misses = rng.choice([-1, 1], n) * rng.uniform(0.4, 3.6, n)
    return {"story": story._asdict(), "a": a, "b": b, "data": {"x": x, "y": measured(a + b * x + misses, 1)}}


signs = Exercise(
    "residual-signs",
    title="Fitted values and residuals",
    topic="Simple regression",
    draw=points_around_a_line,
    classic=CLASSIC,
)


@signs.require
def points_on_both_sides(residuals: Vector, a: float) -> bool:
    # Also without the intercept, so that a student who drops it still has something to decide.
    enough = min((residuals > 0).sum(), (residuals < 0).sum()) >= len(residuals) // 3
    return bool(enough and (residuals + a).min() < 0 < (residuals + a).max())


@signs.ask()
def fitted(a: float, b: float, x: Vector) -> Vector:
    r"""The fitted value $\hat y$ of each point, in the table's order.
    ---
    Put each $x$ into the line. For the first point,
    $\hat y = {{ a }} {{ b|signed }} \times {{ x[0] }} = {{ fitted[0] }}$.
    """
    return a + b * x


fitted.slip("intercept_dropped", lambda b, x: b * x, "You left out the intercept. A fitted value is $a + bx$.")
fitted.slip("coefficients_swapped", lambda a, b, x: b + a * x, "You exchanged $a$ and $b$. The slope multiplies $x$.")


@signs.ask()
def residuals(y: Vector, fitted: Vector) -> Vector:
    r"""The residual of each point.
    ---
    A residual is the observed value minus the fitted one. For the first point,
    $e = y - \hat y = {{ y[0] }} - {{ fitted[0]|b }} = {{ residuals[0] }}$.
    """
    return np.subtract(y, fitted)


residuals.slip(
    "fitted_minus_observed", lambda residuals: -residuals, r"Your signs are reversed. A residual is $y - \hat y$."
)
residuals.slip(
    "absolute_values", lambda residuals: abs(residuals), "You gave distances from the line. A residual keeps its sign."
)
residuals.slip("around_the_mean", lambda y: y - y.mean(), r"You measured from $\bar y$. Measure from the line.")
residuals.slip("bracket_missing", lambda y, a, b, x: y - a + b * x, "Subtract all of $a + bx$: it needs brackets.")


@signs.ask(Choice("above", "below", synonyms={"above": "over", "below": ["under", "beneath"]}))
def positions(residuals: Vector) -> Vector:
    r"""Whether each point lies above or below the line.
    ---
    A positive residual means that the observed value is higher than the line predicts, so the point lies
    above it. A negative residual puts the point below.

    {{ scatter(x, y, labels=range(1, len(x) + 1), lines=[(a, b)], xlabel=story.x, ylabel=story.y,
               alt="The same points with the line drawn in. Those with positive residuals lie above it.") }}
    """
    return np.where(residuals > 0, "above", "below")


@positions.slip
def sides_swapped(positions: Vector) -> Vector:
    """You described where the line lies. The question is where each *point* lies, seen from the line."""
    return np.where(positions == "above", "below", "above")
