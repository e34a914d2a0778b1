"""Stories, statements and pictures about the distribution of one variable."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import betaincinv

from exercises._claims import Claim
from exercises._samples import Words, evenly, some_of
from solutions.arrays import Vector

STORIES: list[Words] = [
    {"what": "the time that a worker needs to travel to work", "units": "minutes", "typical": 32, "places": 0},
    {"what": "the amount that a customer spent in a food shop", "units": "euros", "typical": 27, "places": 1},
    {"what": "the water that a household used in one month", "units": "cubic metres", "typical": 14, "places": 1},
    {"what": "the time that a flat was on offer before it was sold", "units": "days", "typical": 55, "places": 0},
]

CLAIMS = [
    Claim("centre", "One very large value usually changes ___.", "the mean more than the median",
          "the median more than the mean", "The mean uses the size of every value. The median uses only the middle."),
    Claim("spread", "Of the standard deviation and the interquartile range, an outlier has less effect on ___.",
          "the interquartile range", "the standard deviation", "The interquartile range covers only the middle half."),
    Claim("shift", "If 5 is added to every value, the standard deviation ___.", "stays the same", "rises by 5",
          "The mean rises by 5 too, so no distance from the mean changes."),
    Claim("scale", "If every value is doubled, the ___ is doubled.", "standard deviation", "variance",
          "Each distance from the mean doubles. So does the standard deviation. The variance is multiplied by 4."),
    Claim("z_units", "If every value is doubled, each $z$-score ___.", "stays the same", "is doubled too",
          "The distance from the mean and the standard deviation both double, so their ratio does not change."),
    Claim("skew", "With a long tail of large values, the mean is usually ___ the median.", "above", "below",
          "The tail pulls the mean towards it."),
]  # fmt: skip

MISSING = [
    Claim("zero", "If missing prices are replaced by 0, the mean price becomes ___.", "lower", "higher",
          "The total stays the same, and it is divided by a larger count."),
    Claim("who", "If people with high pay often do not answer, the mean of the answers tends to be too ___.", "low",
          "high", "High values are missing, so those that remain are lower than the whole group's."),
    Claim("count", "A group's mean is its total divided by its number of ___.", "known values", "rows, missing or not",
          "A missing value adds nothing to the total, so it must not be counted either."),
    Claim("weights", "The plain average of group means must equal the overall mean if the groups have equal ___.",
          "counts", "spreads", "The overall mean weights each group by its count."),
    Claim("box", "The line inside the box of a box plot marks the ___.", "median", "mean",
          "The box runs from the lower quartile to the upper one, and the line is the middle value."),
    Claim("compare", "To count a missing value as not above 10 makes the share above 10 ___.", "smaller", "larger",
          "So drop the missing values before you find a share."),
]  # fmt: skip

# The parameters of a beta distribution, and what its box plot looks like.
SHAPES = {
    "right": ((1.1, 4.5), "The box is on the left, with a long whisker to the right: a tail of large values."),
    "left": ((4.5, 1.1), "The box is on the right, with a long whisker to the left: a tail of small values."),
    "bell": ((5, 5), "The box is narrow and in the middle: most values are near the centre."),
    "flat": ((1, 1), "The box covers half of the range: the values are spread evenly."),
    "ends": ((0.3, 0.3), "The box is very wide, with short whiskers: most values are near the two ends."),
}
CORNERS = ["top left", "top right", "bottom left", "bottom right"]
SCORES = 120


def four_samples(rng: Generator) -> list[Words]:
    """In the order of the box plots. All run from 0 to 100, so that only their shapes tell them apart."""
    samples = []
    for shape, corner in zip(some_of(rng, SHAPES, 4), some_of(rng, CORNERS, 4), strict=True):
        values = betaincinv(*SHAPES[shape][0], evenly(rng, SCORES))
        values = np.round(100 * (values - values.min()) / np.ptp(values)).astype(int)
        counts, summary = np.histogram(values, 10, (0, 100))[0], np.percentile(values, [0, 25, 50, 75, 100])
        samples.append({"shape": shape, "corner": corner, "counts": counts, "summary": summary})
    return samples


def boxes_and_histograms(story: Words) -> Any:
    from matplotlib.figure import Figure  # Slow to import, and marking draws nothing.

    figure, fill = Figure(figsize=(7.4, 3.4)), "#9ecae1"
    axes = figure.subplot_mosaic(
        [["boxes", *CORNERS[:2]], ["boxes", *CORNERS[2:]]], gridspec_kw={"hspace": 0.3, "wspace": 0.15}
    )
    for number, sample in enumerate(story["samples"], 1):
        low, q1, median, q3, high = sample["summary"]
        axes["boxes"].plot([low, high], [number, number], "|-", color="black", linewidth=1, zorder=0)
        axes["boxes"].barh(number, [median - q1, q3 - median], 0.5, [q1, median], color=fill, edgecolor="black")
        axes[sample["corner"]].bar(np.arange(5, 100, 10), sample["counts"], 10, color=fill, edgecolor="black")
    for each in axes.values():
        each.set(xlim=(-4, 104), xticks=[0, 50, 100], yticks=[])
        each.spines[["top", "right", "left"]].set_visible(False)
    axes["boxes"].set(ylim=(4.6, 0.4), yticks=[1, 2, 3, 4], ylabel="Box plot")
    return figure


def by_every_convention(x: Vector) -> list[Vector]:
    """The medians of the two halves, without and with a middle value; then the rules of software and other books."""
    ordered, halves = np.sort(x), (len(x) // 2, (len(x) + 1) // 2)
    methods: list[Any] = ["linear", "weibull", "hazen", "averaged_inverted_cdf", "inverted_cdf"]
    medians = [np.median([ordered[:half], ordered[-half:]], axis=1) for half in halves]
    return medians + [np.quantile(x, [0.25, 0.75], method=method) for method in methods]
