from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import stdtrit

from exercises._claims import dealt, judged
from exercises._inferring import INTERVALS
from exercises._means import Mean, t_near
from exercises._measures import CLAIMED
from exercises._samples import Givens, Words, check_size, measured, noise, one_of
from grader import Exercise, Option, TrueFalse, TTest
from solutions.arrays import Vector


def a_claim_and_a_sample(rng: Generator, n: int = 12) -> Givens:
    r"""{{ story.claim }} {{ claimed }} {{ story.units }}. A random sample of {{ len(x) }} {{ story.cases }} gave these
    values:

    {{ x }}

    Assume that the population is normal, with unknown mean $\mu$ and unknown variance. You will test
    $H_0: \mu = {{ claimed }}$ against $H_1: \mu \ne {{ claimed }}$.
    """
    check_size(n, 6, 60)
    story, level = one_of(rng, CLAIMED), one_of(rng, [0.01, 0.05, 0.05, 0.1])
    claimed = int(rng.integers(*story["mean"]))
    errors = noise(rng, 0.2 * claimed, n)
    shift = t_near(rng, level, n - 1) * errors.std(ddof=1) / np.sqrt(n)
    x = measured(claimed + shift + errors - errors.mean(), story["places"])
    return {"story": story | dealt(rng, INTERVALS), "data": {"x": x}, "claimed": claimed, "level": level}


claim = Exercise(
    "mean-interval",
    title="An interval and a test for a mean",
    topic="Sampling",
    draw=a_claim_and_a_sample,
    show_code=True,
)
sample = claim.use(Mean, "sample", x="x")
test = claim.use(
    TTest, "test", estimate=sample.x_bar, se=sample.se, df=lambda x: len(x) - 1, null="claimed", level="level"
)
claim.require(lambda p, level, x: abs(p / level - 1) > 0.15 and x.min() > 0)

claim.ask(sample.x_bar, "The sample mean.", r"${{ x.sum() }} / {{ len(x) }} \approx {{ mean }}$.", name="mean")
claim.ask(
    sample.sd_x,
    "The sample standard deviation $s$.",
    r"""The squared distances from the mean add up to {{ sample_sxx }}, so
    $s = \sqrt{ {{ sample_sxx }} / {{ len(x) - 1 }} } \approx {{ sd }}$.""",
    name="sd",
)
claim.ask(sample.se, "The standard error of the mean.")
claim.ask(
    test.interval,
    r"""The {{ 100 - 100 * level }}% confidence interval for $\mu$, lower end first. If you take the critical value from
    a table, keep three decimal places or more.""",
    "It uses $t$ and not the normal distribution, because $s$ is only an estimate.",
    weight=2,
)
claim.ask(test.t, "The $t$ statistic, with its sign.")
claim.ask(test.p, "The two-sided $p$-value.")
claim.ask(
    test.reject,
    "Do you reject $H_0$ at the {{ 100 * level }}% level?",
    """{% if reject == "yes" -%}
    Yes: $p = {{ p }}$ is below {{ level }}, and the interval leaves out {{ claimed }}. The sample is evidence that the
    mean is {{ "higher" if t > 0 else "lower" }} than was claimed.
    {%- else -%}
    No: $p = {{ p }}$ is above {{ level }}, and the interval contains {{ claimed }}. That does not prove the claim.
    Every other value in the interval would pass the test too.
    {%- endif %}""",
)


@claim.ask(TrueFalse(), weight=3)
def statements(story: Words) -> dict[Option, bool]:
    """Is each statement about this interval and test true or false?"""
    return judged(story, INTERVALS)


@test.interval.slip
def usual_level(mean: float, se: float, x: Vector) -> Any:
    """This is the 95% interval. Check the level that is asked for."""
    return mean + np.array([-1, 1]) * stdtrit(len(x) - 1, 0.975) * se
