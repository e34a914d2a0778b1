from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from exercises._samples import FOUR_POINTS, Givens, one_of
from grader import Exercise, Moments
from solutions.arrays import Vector


class Story(NamedTuple):
    intro: str
    x: str
    y: str
    x_means: tuple[int, int]
    y_means: tuple[int, int]
    sign: int


STORIES = [
    Story("A beach kiosk kept count on four days.",
          "the number of beach chairs rented", "the number of cold drinks sold", (25, 130), (30, 190), sign=1),
    Story("Four students kept a diary for a term.",
          "the hours spent on problem sets", "the exam score out of 100", (20, 110), (35, 86), sign=1),
    Story("A market seller tried four prices for a muffin.",
          "the price in cents", "the number sold that day", (70, 220), (20, 140), sign=-1),
    Story("A dealer has four used bicycles of one model.",
          "the age in months", "the price in euros", (18, 90), (60, 240), sign=-1),
]  # fmt: skip


def centred_integers(rng: Generator) -> Vector:
    """Four different non-zero integers that sum to zero, so that the mean is whole."""
    for _ in range(1000):
        three = rng.integers(-14, 15, 3)
        four = np.append(three, -three.sum())
        if len(set(four) - {0}) == 4 and abs(four[3]) <= 14:
            break
    return four


def four_points(rng: Generator) -> Givens:
    r"""{{ story.intro }} Here $X$ is {{ story.x }}, and $Y$ is {{ story.y }}.

    Do the two move together? Complete the table of deviations from the means, whose first two rows are
    done for you, and use it to find out. The numbers are small enough to work by hand.

    {{ table({
        "$Y$": y, "$X$": x, "$Y - \\bar Y$": shown.dy, "$X - \\bar X$": shown.dx,
        "$(Y - \\bar Y)^2$": shown.dy2, "$(X - \\bar X)^2$": shown.dx2,
        "$(X - \\bar X)(Y - \\bar Y)$": shown.dxdy,
    }) }}
    """
    story, dx, dy = one_of(rng, STORIES), centred_integers(rng), centred_integers(rng)
    dy = -dy if story.sign * (dx @ dy) < 0 else dy
    data = {"y": rng.integers(*story.y_means) + dy, "x": rng.integers(*story.x_means) + dx}
    return {"story": {"intro": story.intro, "x": story.x, "y": story.y}, "data": data}


CLASSIC = FOUR_POINTS | {"data": {column: FOUR_POINTS["data"][column] for column in "yx"}}
table = Exercise(
    "covariance-table",
    title="Covariance and correlation by hand",
    topic="Correlation",
    draw=four_points,
    classic=CLASSIC,
)
both = table.use(Moments, x="x", y="y", worked=False)
table.require(lambda r: 0.2 < abs(r) < 0.98)

table.ask(both.y_bar, "The mean of $Y$.", r"$\bar Y = ({{ y|terms }}) / 4 = {{ y_bar }}$")
table.ask(both.x_bar, "The mean of $X$.", r"$\bar X = ({{ x|terms }}) / 4 = {{ x_bar }}$")
table.ask(
    both.dy,
    r"The whole column $Y - \bar Y$, from top to bottom.",
    "Subtract {{ y_bar }} from each $Y$. Deviations from a mean always sum to zero, which is a useful check.",
    shown=2,
)
table.ask(both.dx, r"The whole column $X - \bar X$.", "Subtract {{ x_bar }} from each $X$.", shown=2)
table.ask(
    both.dy2,
    r"The whole column $(Y - \bar Y)^2$.",
    "Squaring stops the negative deviations from cancelling the positive ones. The sum is {{ dy2.sum() }}.",
    shown=2,
)
table.ask(both.dx2, r"The whole column $(X - \bar X)^2$.", "The squares add up to {{ dx2.sum() }}.", shown=2)
table.ask(
    both.dxdy,
    r"The whole column $(X - \bar X)(Y - \bar Y)$.",
    "A product is positive when $X$ and $Y$ are on the same side of their means. The sum is {{ dxdy.sum() }}.",
    shown=2,
)
table.ask(
    both.var_y,
    "The sample variance of $Y$.",
    r"$s_Y^2 = \dfrac{\sum (Y - \bar Y)^2}{n - 1} = \dfrac{ {{ dy2.sum() }} }{3} = {{ var_y }}$",
)
table.ask(both.var_x, "The sample variance of $X$.", r"$s_X^2 = {{ dx2.sum() }} / 3 = {{ var_x }}$")
table.ask(
    both.sd_y,
    "The sample standard deviation of $Y$.",
    r"$s_Y = \sqrt{ {{ var_y }} } \approx {{ sd_y }}$, which is back in the units of $Y$.",
)
table.ask(both.sd_x, "The sample standard deviation of $X$.", r"$s_X = \sqrt{ {{ var_x }} } \approx {{ sd_x }}$")
table.ask(
    both.cov,
    "The sample covariance of $X$ and $Y$.",
    r"$s_{XY} = \dfrac{\sum (X - \bar X)(Y - \bar Y)}{n - 1} = \dfrac{ {{ dxdy.sum() }} }{3} = {{ cov }}$",
)
table.ask(
    both.r,
    "The correlation coefficient $r$.",
    r"""$r = \dfrac{s_{XY}}{s_X s_Y} = \dfrac{ {{ cov }} }{ {{ sd_x }} \times {{ sd_y }} } \approx {{ r }}$

    In this sample, a higher $X$ tends to go with a {{ "higher" if r > 0 else "lower" }} $Y$. Unlike the
    covariance, $r$ has no units and always lies between $-1$ and $1$.""",
)

both.dxdy.slip("signs_dropped", lambda dxdy: np.abs(dxdy), "Keep the signs. They show the direction of the relation.")
both.r.slip(
    "variance_for_sd",
    lambda cov, var_x, var_y: cov / (var_x * var_y),
    "You divided by the variances. The correlation divides by the standard deviations.",
)
