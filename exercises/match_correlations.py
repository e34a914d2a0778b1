from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from exercises._samples import Givens, Words, check_size, measured, noise, one_of, only
from grader import Exercise, Match, Option, Pick
from solutions import moments, regression
from solutions.arrays import Vector

PLOTS = 6
# The eye tells 0.95 from 0.99 as easily as 0 from 0.6, so correlations are spaced in Fisher's z = atanh(r).
LEAST_GAP, LARGEST_Z = 0.65, 2.7


class Story(NamedTuple):
    intro: str
    x: str
    y: str
    reach: float  # Both axes run this far on each side of zero.


STORIES = [
    Story("Six funds were compared with a stock index, week by week. Some of them bet against the market.",
          "index return (%)", "fund return (%)", 7.5),
    Story("A laboratory warmed and cooled six electronic components, and read the resistance of each.",
          "temperature change (°C)", "resistance change (ohms)", 30),
    Story("An engineer turned the dial on each of six machines, and measured the parts that came out.",
          "turn of the dial (degrees)", "length error (microns)", 75),
]  # fmt: skip


def cloud(rng: Generator, r: float, n: int, spread: float) -> dict[str, Vector]:
    """Points whose sample correlation is r, with the same spread on both axes."""
    x = noise(rng, 1, n)
    x, scatter = (spread * (v - v.mean()) / v.std(ddof=1) for v in (x, regression.residuals(x, noise(rng, 1, n))))
    return {"x": measured(x, 3), "y": measured(r * x + np.sqrt(1 - r**2) * scatter, 3)}


def plotted(rng: Generator, story: Story, correlations: Vector, n: int) -> Givens:
    # The points stay in the story: as notebook variables, they would be matched by one line of code.
    plots = [cloud(rng, r, n, 0.3 * story.reach) for r in correlations]
    return {"story": story._asdict() | {"plots": plots, "limits": [-story.reach, story.reach]}}


def six_clouds(rng: Generator, n: int = 50) -> Givens:
    """{{ story.intro }} All six plots are drawn to the same scales. Judge them by eye.

    {% for plot in story.plots -%}
    {{ scatter(plot.x, plot.y, title="Plot " ~ loop.index, xlabel=story.x, ylabel=story.y, size=(264, 264),
               xlim=story.limits, ylim=story.limits, alt="Scatter plot " ~ loop.index ~ " of six.") }} {% endfor %}
    """
    check_size(n, 30, 200)
    gaps = LEAST_GAP * np.arange(PLOTS)
    z = np.sort(rng.uniform(-LARGEST_Z, LARGEST_Z - gaps[-1], PLOTS)) + gaps
    # The strongest is more often negative, so that taking the sign for strength seldom pays.
    z *= np.sign(z[0] + z[-1]) * one_of(rng, [-1, -1, 1])
    return plotted(rng, one_of(rng, STORIES), np.tanh(rng.permutation(z)), n)


def textbook_clouds() -> Givens:
    correlations = np.array([0.9226, -0.8835, 0.9931, -0.9936, -0.1988, 0.4813])
    return plotted(np.random.default_rng(0), STORIES[1], correlations, 50)


clouds = Exercise(
    "match-correlations", title="Seeing correlation", topic="Correlation", draw=six_clouds, classic=textbook_clouds
)
clouds.step("values", lambda correlations: [Option(str(n), f"$r = {r:.4f}$") for n, r in enumerate(correlations)])
clouds.require(lambda story: np.abs([[plot["x"], plot["y"]] for plot in story["plots"]]).max() < story["reach"])
clouds.require(lambda correlations: np.diff(np.sort(np.abs(correlations)), prepend=0).min() > 0.002)


@clouds.step(exact=True)
def correlations(story: Words) -> Vector:
    return np.array([moments.correlation(np.array(plot["x"]), np.array(plot["y"])) for plot in story["plots"]])


@clouds.ask(Match(), weight=4)
def matches(values: list[Option]) -> dict[str, Option]:
    """Match each plot to its correlation coefficient. Each value is used once.
    ---
    Read the direction first: a cloud that rises to the right has a positive $r$, and one that falls has a
    negative $r$. Then read the tightness: the thinner the cloud around a line, the further $r$ is from zero.
    From the tightest fall to the tightest rise, the plots are:

    {% set order = correlations.argsort() -%}
    {{ table({"Plot": order + 1, "$r$": correlations[order]}) }}
    """
    return {f"Plot {number}": value for number, value in enumerate(values, 1)}


@clouds.ask(Pick())
def strongest(correlations: Vector, values: list[Option]) -> dict[Option, bool]:
    """Which of these values shows the strongest linear relation? The letters may differ from part to part.
    ---
    The sign gives only the direction. The strongest is the furthest from zero, that of plot
    {{ abs(correlations).argmax() + 1 }}.
    """
    return only(values[np.abs(correlations).argmax()], values)


@clouds.ask(Pick())
def weakest(correlations: Vector, values: list[Option]) -> dict[Option, bool]:
    """Which of these values shows the weakest linear relation? The letters may differ from part to part.
    ---
    The weakest is the nearest to zero, that of plot {{ abs(correlations).argmin() + 1 }}.
    """
    return only(values[np.abs(correlations).argmin()], values)


def reversed_below(limit: float, correlations: Vector, values: list[Option]) -> dict[str, Option]:
    """The matching in which the plots whose r is below `limit` get their values in the opposite order."""
    ranked = [plot for plot in correlations.argsort() if correlations[plot] < limit]
    other = dict(zip(ranked, ranked[::-1], strict=True))
    return {f"Plot {plot + 1}": values[other.get(plot, plot)] for plot in range(PLOTS)}


matches.slip(
    "directions_reversed",
    lambda correlations, values: reversed_below(1, correlations, values),
    "You have the directions the wrong way round. Read each plot from left to right.",
)
matches.slip(
    "negatives_reversed",
    lambda correlations, values: reversed_below(0, correlations, values),
    "Look again at the falling clouds. The strength of a correlation is its distance from zero.",
)
SIGN = "You ordered the values with their signs. A sign gives the direction of a relation, not its strength."
strongest.slip("sign_taken_for_strength", lambda correlations, values: values[correlations.argmax()], SIGN)
weakest.slip("sign_taken_for_strength", lambda correlations, values: values[correlations.argmin()])
