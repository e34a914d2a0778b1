import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._claims import dealt, judged
from exercises._inferring import SAMPLING
from exercises._measures import SKEWED
from exercises._normal import Area
from exercises._samples import Givens, Words, measured, noise, one_of
from grader import Exercise, Function, Option, TrueFalse
from solutions import bootstrap
from solutions.arrays import Vector

Bootstrap = Callable[[Vector, Any], float]
STATISTICS: dict[str, Any] = {"mean": np.mean, "median": np.median}
CRITICAL = 1.96


def a_skewed_population(rng: Generator) -> Givens:
    r"""In a large population, {{ story.what }} has mean $\mu = {{ mu }}$ {{ story.units }} and standard deviation
    $\sigma = {{ sigma }}$ {{ story.units }}. Its distribution has a long tail of large values. You take a random
    sample of {{ n }} {{ story.cases }}, and find its mean $\bar X$.
    """
    story = one_of(rng, SKEWED)
    mu, n = int(rng.integers(*story["mean"])), int(rng.integers(50, 201))
    sigma = round(mu * rng.uniform(0.4, 0.65))
    value = round(mu + one_of(rng, [-1, 1]) * rng.uniform(0.5, 1.7) * sigma / math.sqrt(n), 1)
    words = {"side": one_of(rng, ["below", "above"]), "statistic": one_of(rng, list(STATISTICS))}
    return {
        "story": story | words | dealt(rng, SAMPLING),
        "mu": mu,
        "sigma": sigma,
        "n": n,
        "value": value,
        "margin": round(CRITICAL * sigma / math.sqrt(n * rng.uniform(1.5, 4)), 1),
        "sample": measured(0.9 * mu * np.exp(noise(rng, 0.5, 12)), 0),
        "draws": rng.integers(12, size=(20, 12)),
    }


def hidden_resamples(rng: Generator) -> tuple[Vector, Any]:
    """Small enough to show in feedback, and never square, so that the wrong axis fails."""
    n = int(rng.integers(5, 8))
    return rng.choice(np.arange(10, 400), n, replace=False) / 10, rng.integers(n, size=(rng.integers(3, 5), n))


means = Exercise(
    "sampling-distribution",
    title="How a sample mean varies",
    topic="Sampling",
    draw=a_skewed_population,
    show_code=True,
)
z = means.step("z", lambda value, mu, se: (value - mu) / se)
tail = means.use(Area, z=z, side=lambda story: story["side"])
means.step("resampled", lambda story, sample, draws: STATISTICS[story["statistic"]](sample[draws], axis=1))
least_n = means.step("least_n", lambda sigma, margin: (CRITICAL * sigma / margin) ** 2)
# So that neither rounding on the way nor 1.959964 for 1.96 changes the whole number.
means.require(lambda least_n: 0.1 < least_n % 1 < 0.9)


@means.ask(valid=(0, None))
def se(sigma: float, n: int) -> float:
    r"""The standard error of $\bar X$: its standard deviation from sample to sample.
    ---
    $\sigma / \sqrt n = {{ sigma }} / \sqrt{ {{ n }} } \approx {{ se }}$ {{ story.units }}. The sample is large, so
    $\bar X$ is nearly normal around $\mu$, although single values are not."""
    return sigma / math.sqrt(n)


means.ask(
    tail.area,
    r"""The probability that $\bar X$ is {{ story.side }} {{ value }}, as a number from 0 to 1. Use the normal
    approximation, with {% if not on_paper %}software or {% endif %}a printed table.""",
    r"That $z$ counts standard errors: $({{ value }} - {{ mu }}) / {{ se }}$.",
    name="p_mean",
)


@means.ask(valid=(1, None))
def n_needed(least_n: float) -> int:
    r"""You want a probability of at least 0.95 that $\bar X$ is within {{ margin }} {{ story.units }} of $\mu$. What is
    the smallest sample size that gives this? Use $z = 1.96$.
    ---
    $1.96\,\sigma / \sqrt n \le {{ margin }}$ gives $n \ge (1.96 \times {{ sigma }} / {{ margin }})^2 \approx
    {{ least_n|n(2) }}$. Round up, to {{ n_needed }}."""
    return math.ceil(least_n)


@means.ask(Function(hidden_resamples), weight=2)
def bootstrap_se(story: Words) -> Bootstrap:
    """When only a sample is known, the *bootstrap* estimates a standard error by drawing from the sample itself.
    Write a function that returns the bootstrap standard error of the **{{ story.statistic }}**. Its `x` is a NumPy
    array of values. Its `draws` is a 2-D NumPy array, and each row holds the positions in `x` of one resample: the row
    `[2, 0, 2]` means `x[2]`, `x[0]`, `x[2]`. Find the {{ story.statistic }} of each resample. Return the sample
    standard deviation of these results (in the variance, divide by the number of resamples minus 1). Draw no random
    numbers yourself.
    ---
    `x[draws]` has a row for each resample, so `axis=1` gives one {{ story.statistic }} for each."""
    return bootstrap.se_of_mean if story["statistic"] == "mean" else bootstrap.se_of_median


@means.ask(valid=(0, None))
def sample_se(bootstrap_se: Bootstrap, sample: Vector, draws: Any) -> float:
    """The bootstrap standard error of the {{ story.statistic }} of `{{ q }}sample`, a small sample of
    {{ len(sample) }} {{ story.cases }}, from the {{ len(draws) }} resamples in `{{ q }}draws`. In their
    variance, divide by {{ len(draws) - 1 }}.{% if not in_notebook %} Each row is one resample, and lists positions in
    the sample, counted from 0. Find the standard deviation of the resamples' {{ story.statistic }}s.{% endif %}
    ---
    The resamples' {{ story.statistic }}s start {{ resampled[:3] }}, and their standard deviation is {{ sample_se }}.
    Real work uses a thousand resamples or more."""
    return bootstrap_se(sample, draws)


@means.ask(TrueFalse(), weight=2)
def statements(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, SAMPLING)


def spread(story: Words, axis: int = 1, ddof: int = 1) -> Bootstrap:
    return lambda x, draws: STATISTICS[story["statistic"]](x[draws], axis=axis).std(ddof=ddof)


se.slip(
    "sd_for_se", lambda sigma: float(sigma), "This is the spread of single values. A mean varies less than they do."
)
z.slip("sd_for_se", lambda value, mu, sigma: (value - mu) / sigma, r"You divided by $\sigma$. Use the standard error.")
se.slip("n_for_root_n", lambda sigma, n: sigma / n, r"You divided $\sigma$ by $n$. Divide by $\sqrt n$.")
least_n.slip("n_for_root_n", lambda least_n: math.sqrt(least_n), r"You found $\sqrt n$. Square it.")
least_n.slip(
    "critical_value_dropped", lambda sigma, margin: (sigma / margin) ** 2, "The margin is 1.96 standard errors."
)
n_needed.slip("rounded_down", lambda least_n: math.floor(least_n), "This sample is a little too small. Round up.")
bootstrap_se.slip(
    "divided_by_count", lambda story: spread(story, ddof=0), "Divide by one less. `np.std` needs `ddof=1`."
)
bootstrap_se.slip("wrong_axis", lambda story: spread(story, axis=0), "Each resample is a row, and you used columns.")
ROOT_AGAIN = "The spread of the resamples' results is the standard error already. Do not divide it again."
bootstrap_se.slip("divided_again", lambda story: lambda x, draws: spread(story)(x, draws) / len(x) ** 0.5, ROOT_AGAIN)
bootstrap_se.slip("divided_again", lambda story: lambda x, draws: spread(story)(x, draws) / len(draws) ** 0.5)
