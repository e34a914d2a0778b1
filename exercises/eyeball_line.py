import numpy as np
from numpy.random import Generator

from exercises._relations import BODIES, FOR_THE_EYE, Relation
from exercises._samples import HEIGHT_AND_WEIGHT, Givens, Span, Words, check_size, evenly, noise, one_of
from grader import Exercise
from solutions import moments, regression
from solutions.arrays import Vector


def a_plot_alone(rng: Generator, n: int = 16) -> Givens:
    r"""{{ story.intro }}

    {{ scatter(xs, ys, xlabel=story.x_label, ylabel=story.y_label, xlim=story.xlim, ylim=ylim, size=(560, 440),
               alt="Scatter plot of these points (x, y): " ~ zip(story.xs, story.ys)|join(", ")) }}

    Picture the straight line $\hat y = a + bx$ that fits these points best, and estimate it **by eye**.
    A ruler helps. Read the axes with care.
    """
    check_size(n, 8, 30)
    story = one_of(rng, FOR_THE_EYE)
    (low, high), b = story.span, rng.uniform(*story.slope)
    errors = rng.uniform(-6, 6) + noise(rng, 0.08 * abs(b) * (high - low), n)
    return plotted(story, story.on_a_line((low + (high - low) * evenly(rng, n)).round(1), b, errors))


def plotted(story: Relation, points: Givens) -> Givens:
    # The points are not handed out as a table, which would invite a fit in place of an estimate.
    low, high = story.span
    return {"story": story.words | {"xs": points["x"], "ys": points["y"], "xlim": (low - 2, high + 2)}}


CLASSIC = plotted(BODIES, HEIGHT_AND_WEIGHT)
eyeball = Exercise(
    "eyeball-line", title="Estimating a line by eye", topic="Simple regression", draw=a_plot_alone, classic=CLASSIC
)
eyeball.step("xs", lambda story: np.array(story["xs"]), exact=True)
eyeball.step("ys", lambda story: np.array(story["ys"]), exact=True)
# The eye tends to follow the cloud's long axis, which is near the least-squares line only if r is high.
eyeball.require(lambda xs, ys, a: abs(moments.correlation(xs, ys)) > 0.94 and abs(a) > 25 and ys.min() > 5)
eyeball.require(lambda edges, ylim: ylim[0] < edges.min() and edges.max() < ylim[1])


@eyeball.step(exact=True)
def ylim(ys: Vector) -> Span:
    room = 0.25 * np.ptp(ys)
    return max(0, 10 * np.floor((ys.min() - room) / 10)), 10 * np.ceil((ys.max() + room) / 10)


@eyeball.step(exact=True)
def edges(xs: Vector, ys: Vector, story: Words) -> Vector:
    r"""Lay a line through the middle of the points, with about as many above it as below all the way along.

    {{ scatter(xs, ys, lines=[(a, b)], xlabel=story.x_label, ylabel=story.y_label, xlim=story.xlim, ylim=ylim,
               size=(560, 440), alt="The same points, with the least-squares line drawn through them.") }}

    Read off two points that are far apart. At the edges of the plot, this line is near
    $({{ story.xlim[0] }},\ {{ edges[0]|n(1) }})$ and $({{ story.xlim[1] }},\ {{ edges[1]|n(1) }})$.
    """
    return regression.fit(xs, ys).at(np.array(story["xlim"]))


@eyeball.ask(places=2, rtol=0.2)
def b(edges: Vector, story: Words) -> float:
    r"""Your estimate of the slope $b$.
    ---
    The slope is the change in $y$ over the change in $x$, each in the units of its own axis:

    $$b \approx \frac{ {{ edges[1]|n(1) }} - {{ edges[0]|b(1) }} }{ {{ story.xlim[1] }} - {{ story.xlim[0] }} }
    \approx {{ b|n(2) }}$$
    """
    return float((edges[1] - edges[0]) / np.ptp(story["xlim"]))


@eyeball.ask(places=1, rtol=0.15, atol=5)
def a(b: float, xs: Vector, ys: Vector) -> float:
    r"""Your estimate of the intercept $a$.
    ---
    The intercept is the height of the line at $x = 0$. The plot starts at $x = {{ story.xlim[0] }}$, so it cannot
    be read off the left edge. Start from the middle of the points, near
    {% set x, y, slope = xs.mean()|round(1), ys.mean()|round(1), b|round(2) -%}
    $({{ x }},\ {{ y }})$, and follow the slope back to zero:

    $$a \approx {{ y }} - {{ slope|b }} \times {{ x }} \approx {{ (y - slope * x)|n(1) }}$$

    Unrounded values give ${{ a|n(1) }}$. Over that distance, a small difference in the slope makes a large one in
    the intercept. So an intercept that fits your own estimate of the slope counts too.
    """
    return float(ys.mean() - b * xs.mean())


b.slip("run_over_rise", lambda b: 1 / b, "Your ratio looks upside down. A slope is the change in $y$ per unit of $x$.")
b.slip("sign_reversed", lambda b: -b, "Take the two points in the same order in the top and the bottom of the ratio.")
b.slip(
    "ratio_of_levels",
    lambda xs, ys: ys.mean() / xs.mean(),
    "This looks like $y / x$ at one point. A slope compares two points: it is a *change* in $y$ over a change in $x$.",
)
a.slip(
    "read_at_left_edge", lambda edges: edges[0], "This is about the height at the plot's left edge. What is $x$ there?"
)
