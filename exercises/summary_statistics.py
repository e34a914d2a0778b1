from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._claims import dealt, judged
from exercises._describing import CLAIMS, SHAPES, STORIES, boxes_and_histograms, by_every_convention, four_samples
from exercises._samples import Givens, Words, check_size, measured, noise, one_of
from grader import Exercise, Match, Moments, Option, TrueFalse
from solutions.arrays import Vector


def skewed_sample(rng: Generator, n: int = 12) -> Givens:
    """Each of these {{ len(x) }} values is {{ story.what }}, in {{ story.units }}. They are a random sample.

    {{ x }}
    """
    check_size(n, 8, 40)
    story = one_of(rng, STORIES)
    x = measured(story["typical"] * np.exp(noise(rng, 0.45, n)), story["places"])
    words = story | dealt(rng, CLAIMS) | {"samples": four_samples(rng)}
    outlier = round(x.max() * rng.uniform(3, 5))
    return {"story": words, "data": {"x": x}, "value": one_of(rng, list(x)), "outlier": outlier}


summary = Exercise(
    "summary-statistics", title="Describing one variable", topic="Describing data", draw=skewed_sample, show_code=True
)
moments = summary.use(Moments, "sample", x="x", y="x")
summary.step("ordered", lambda x: np.sort(x), exact=True)
summary.step("pictures", boxes_and_histograms)
summary.require(lambda z: abs(z) > 0.3)


@summary.require
def conventions_agree_or_differ_clearly(x: Vector) -> bool:
    """Or a small mistake in one convention would pass as another."""
    ranges = np.ptp(by_every_convention(x), axis=1)
    gaps = np.abs(ranges / ranges[0] - 1)
    return bool(((gaps < 0.012) | (gaps > 0.028)).all())


summary.ask(moments.x_bar, "The mean.", r"${{ x.sum() }} / {{ len(x) }} \approx {{ mean }}$.", name="mean")


@summary.ask()
def median(x: Vector) -> float:
    """The median.
    ---
    Sort the values first: {{ ordered }}. The median is
    {{ "the middle one" if len(x) % 2 else "halfway between the two in the middle" }}, {{ median }}.
    """
    return float(np.median(x))


@summary.ask()
def quartiles(x: Vector, ordered: Vector) -> Vector:
    """The lower and the upper quartile, in this order. Books and software find them in slightly different ways,
    and each usual way is right.
    ---
    The median of the lower half is {{ quartiles[0] }}, and that of the upper half is {{ quartiles[1] }}.
    `np.percentile(x, [25, 75])` uses another rule, which is right too.
    """
    half = len(x) // 2
    return np.array([np.median(ordered[:half]), np.median(ordered[-half:])])


@summary.ask(valid=(0, None))
def iqr(quartiles: Vector) -> float:
    """The interquartile range.
    ---
    ${{ quartiles[1] }} - {{ quartiles[0] }} = {{ iqr }}$. This is the width of the middle half of the data.
    """
    return float(quartiles[1] - quartiles[0])


summary.ask(
    moments.sd_x,
    "The sample standard deviation $s$.",
    r"""The squared distances from the mean add up to {{ sample_sxx }}, so
    $s = \sqrt{ {{ sample_sxx }} / {{ len(x) - 1 }} } \approx {{ sd }}$ {{ story.units }}.""",
    name="sd",
)


@summary.ask()
def z(value: float, mean: float, sd: float) -> float:
    r"""The $z$-score of the value {{ value }}, using the sample's mean and $s$.
    ---
    $z = ({{ value }} - {{ mean }}) / {{ sd }} \approx {{ z }}$. The value is {{ abs(z)|n(1) }} standard deviations
    {{ "above" if z > 0 else "below" }} the mean.
    """
    return (value - mean) / sd


@summary.ask()
def new_mean(mean: float, x: Vector, outlier: float) -> float:
    r"""One more value, {{ outlier }}, is added to the sample. What is the mean now?
    ---
    $({{ x.sum() }} + {{ outlier }}) / {{ len(x) + 1 }} \approx {{ new_mean }}$, a rise of {{ (new_mean - mean)|n(2) }}.
    """
    return (len(x) * mean + outlier) / (len(x) + 1)


@summary.ask()
def new_median(x: Vector, outlier: float) -> float:
    """What is the median, once the value {{ outlier }} is added to the sample?
    ---
    The middle moves up by half a place, from {{ median }} to {{ new_median }}. The outlier's size does not matter.
    """
    return float(np.median([*x, outlier]))


@summary.ask(TrueFalse(), weight=2)
def statements(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, CLAIMS)


@summary.ask(Match(), weight=2)
def shapes(story: Words) -> dict[str, Option]:
    """Four other samples are each drawn as a box plot and as a histogram. The whiskers reach the smallest and the
    largest value. Match each box plot to its histogram.

    {{ figure(pictures, alt="Four numbered box plots, and four histograms in two rows.") }}
    """
    return {
        f"Box plot {number}": Option(each["shape"], f"The {each['corner']} histogram", why=SHAPES[each["shape"]][1])
        for number, each in enumerate(story["samples"], 1)
    }


def middle(values: Any) -> float:
    return float(values[(len(values) - 1) // 2] + values[len(values) // 2]) / 2


def by_convention(number: int) -> Callable[[Vector], Vector]:
    return lambda x: by_every_convention(x)[number]


for convention in range(1, 7):  # Number 0 is the step's own.
    quartiles.route(by_convention(convention))
median.slip("not_sorted", lambda x: middle(x), "You took the middle of the list as it stands. Sort the values first.")
new_median.slip("not_sorted", lambda x, outlier: middle([*x, outlier]))
iqr.slip("full_range", lambda x: float(np.ptp(x)), "This is the range of all the values. Use the two quartiles.")
z.slip("not_divided", lambda value, mean: value - mean, "Divide this distance by the standard deviation.")
OLD_COUNT = "You divided by the old number of values. The sample has one more value now."
new_mean.slip("old_count", lambda mean, x, outlier: mean + outlier / len(x), OLD_COUNT)
quartiles.slip("shares_for_per_cent", lambda x: np.percentile(x, [0.25, 0.75]), "Ask for percentile 25, not 0.25.")
