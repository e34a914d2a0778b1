import numpy as np
from numpy.random import Generator

from exercises._own_data import own_or_story
from exercises._relations import BODIES, PAIRS
from exercises._samples import HEIGHT_AND_WEIGHT, Givens, check_size
from grader import Columns, Exercise, Moments
from solutions.arrays import Vector
from solutions.geometry import quadrant_counts


def two_variables(
    rng: Generator, n: int = 12, csv: Columns | None = None, x: str | None = None, y: str | None = None
) -> Givens:
    r"""{{ story.intro }} Here $x$ is {{ story.x|text }}, and $y$ is {{ story.y|text }}.

    {% if len(x) <= 30 %}{{ table({"$x$": x, "$y$": y}) }}{% endif %}

    {{ scatter(x, y, xlabel=story.x|truncate(60), ylabel=story.y|truncate(40), alt="Scatter plot of y against x.") }}

    Measure how closely the {{ len(x) }} points follow a straight line.
    """
    check_size(n, 5, 100)
    return own_or_story(rng, PAIRS, n, csv, x, y)


CLASSIC = {"story": BODIES.labels | {"own": False}, "data": HEIGHT_AND_WEIGHT}
pair = Exercise(
    "correlation", title="The correlation coefficient", topic="Correlation", draw=two_variables, classic=CLASSIC
)
both = pair.use(Moments, "all", x="x", y="y", worked=False)
pair.require(lambda story, r: story["own"] or 0.5 < abs(r) < 0.98)
# Far enough from the means that rounding one to two places moves no point into another quadrant.
pair.require(lambda all_dx, all_dy: np.abs([all_dx, all_dy]).min() > 0.006)

pair.ask(both.x_bar, "The mean of $x$.", r"$\bar x = {{ x.sum() }} / {{ len(x) }} \approx {{ x_bar }}$")
pair.ask(both.y_bar, "The mean of $y$.", r"$\bar y = {{ y.sum() }} / {{ len(y) }} \approx {{ y_bar }}$")
pair.ask(
    both.sxx,
    r"The sum of squares $S_{xx} = \sum (x_i - \bar x)^2$.",
    r"""Everything else is built from the deviations from the means.

    {% if len(x) <= 30 %}{{ table({
        "$x - \\bar x$": all_dx, "$y - \\bar y$": all_dy, "$(x - \\bar x)^2$": all_dx2, "$(y - \\bar y)^2$": all_dy2,
        "$(x - \\bar x)(y - \\bar y)$": all_dxdy,
    }) }}{% endif %}

    The squared deviations of $x$ add up to $S_{xx} = {{ sxx }}$.""",
)
pair.ask(
    both.syy,
    r"The sum of squares $S_{yy} = \sum (y_i - \bar y)^2$.",
    "The squared deviations of $y$ add up to $S_{yy} = {{ syy }}$.",
)
pair.ask(
    both.sxy,
    r"The sum of products $S_{xy} = \sum (x_i - \bar x)(y_i - \bar y)$.",
    "The products, each with its sign, add up to $S_{xy} = {{ sxy }}$.",
)
pair.ask(
    both.r,
    "The correlation coefficient of $x$ with $y$, $r(x, y)$.",
    r"""$r = \dfrac{S_{xy} }{\sqrt{S_{xx} S_{yy} } } = \dfrac{ {{ sxy }} }{\sqrt{ {{ sxx }} \times {{ syy }} } }
    \approx {{ r }}$

    In this sample the linear association is {{ "positive" if r > 0 else "negative" }}. The nearer $r$ is to
    ${{ 1 if r > 0 else -1 }}$, the closer the points are to a {{ "rising" if r > 0 else "falling" }} line.""",
)


@pair.ask(places=0, atol=0, valid=(0, None))
def quadrants(x: Vector, y: Vector, x_bar: float, y_bar: float) -> Vector:
    r"""The lines $x = \bar x$ and $y = \bar y$ cut the plot into four quadrants. Count the points in each, in
    this order: upper right, upper left, lower left, lower right. If two rows are the same, count both.
    ---
    {{ scatter(x, y, cross=(x_bar, y_bar), xlabel=story.x|truncate(60), ylabel=story.y|truncate(40),
               alt="The scatter plot, with dashed lines through the two means.") }}

    In the upper right and lower left, both deviations have the same sign, so their product is positive.
    That holds for {{ quadrants[0] + quadrants[2] }} of the {{ len(x) }} points. In the other two quadrants the
    product is negative. The sign of $r$ depends on the sizes of these products as well as on their number.
    """
    return quadrant_counts(x - x_bar, y - y_bar)


@pair.ask(valid=(-1, 1))
def r_yx(r: float) -> float:
    """The correlation with the two variables exchanged, $r(y, x)$.
    ---
    Exchanging them only changes the order of two multiplications, so $r(y, x) = r(x, y) = {{ r_yx }}$. A
    correlation treats both variables alike, and cannot say whether either affects the other.
    """
    return r


AVERAGED = "You divided by $n$ or $n - 1$, as for a variance or covariance. This is just the sum."
both.sxx.slip("averaged", lambda sxx, x: sxx / (len(x) - 1), AVERAGED)
both.sxx.slip("averaged", lambda sxx, x: sxx / len(x))
both.syy.slip("averaged", lambda syy, x: syy / (len(x) - 1))
both.syy.slip("averaged", lambda syy, x: syy / len(x))
both.sxy.slip("averaged", lambda sxy, x: sxy / (len(x) - 1))
both.sxy.slip("averaged", lambda sxy, x: sxy / len(x))

quadrants.slip(
    "around_the_origin", lambda x, y: quadrant_counts(x, y), "You counted around zero. Count around the two means."
)
quadrants.slip("clockwise", lambda quadrants: quadrants[[0, 3, 2, 1]], "Check the order in which the four are asked.")

EXCHANGED = "You inverted $r$ or changed its sign. Write out the formula with $x$ and $y$ exchanged, and compare."
r_yx.slip("changed_by_exchange", lambda r: 1 / r, EXCHANGED)
r_yx.slip("changed_by_exchange", lambda r: -r)
