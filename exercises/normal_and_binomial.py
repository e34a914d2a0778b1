from math import comb

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from exercises._measures import normal_and_binomial
from exercises._normal import Area, Quantile, for_table, in_table
from exercises._samples import Givens, Words
from grader import BinomialTable, Exercise, NormalTable
from solutions.arrays import Vector


def two_distributions(rng: Generator) -> Givens:
    """You may use {% if in_notebook %}`scipy.stats` or {% endif %}printed tables.
    Give each probability as a number from 0 to 1.

    Let $X$ be {{ story.what }}, in {{ story.units }}. $X$ has a normal distribution with mean {{ mean }} and
    variance {{ variance }}.

    In a separate problem, {{ n }} {{ story.trials }}. Each one {{ story.each }} with probability {{ p }},
    independently of the others. Let $Y$ be the number that {{ story.count }}.
    """
    return normal_and_binomial(rng)


chances = Exercise(
    "normal-and-binomial",
    title="The normal and binomial distributions",
    topic="Probability",
    draw=two_distributions,
    show_code=True,
)
sd = chances.step("sd", lambda variance: np.sqrt(variance))
chances.step("z_low", lambda low, mean, sd: (low - mean) / sd)
chances.step("z_high", lambda high, mean, sd: (high - mean) / sd)
below = chances.step("below", lambda share, story: share if story["cut_side"] == "below" else 1 - share, exact=True)
chances.use(Quantile, "cut", below=below)
chances.step("pmf", lambda n, p: np.array([comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)]))
chances.require(lambda p_bound: 0.1 < p_bound < 0.9)


@chances.ask()
def z(value: float, mean: float, sd: float) -> float:
    r"""The $z$-score of $X = {{ value }}$.
    ---
    The standard deviation is $\sqrt{ {{ variance }} } = {{ sd }}$, so
    $z = ({{ value }} - {{ mean }}) / {{ sd }} \approx {{ z }}$."""
    return (value - mean) / sd


tail = chances.use(Area, z=z, side=lambda story: story["side"])
chances.ask(tail.area, "The probability that $X$ is {{ story.side }} {{ value }}.", name="p_tail")


@chances.ask(valid=(0, 1))
def p_between(z_low: float, z_high: float) -> float:
    """The probability that $X$ is between {{ low }} and {{ high }}.
    ---
    The two $z$-scores are ${{ z_low }}$ and ${{ z_high }}$. Take the area below the first from the area below the
    second. That leaves {{ p_between }}."""
    return float(ndtr(z_high) - ndtr(z_low))


@chances.ask()
def cutoff(mean: float, sd: float, cut_z: float) -> float:
    r"""The number $c$ for which $X$ is {{ story.cut_side }} $c$ with probability {{ share }}.
    ---
    The area below $c$ is {{ below }}, and
    {% if in_notebook %}`scipy.stats.norm.ppf({{ below }})`{% else %}the normal table{% endif %} gives
    $z = {{ cut_z }}$. So
    $c = {{ mean }} + {{ cut_z|b }} \times {{ sd }} \approx {{ cutoff }}$ {{ story.units }}."""
    return mean + cut_z * sd


@chances.ask(valid=(0, 1))
def p_exactly(pmf: Vector, k: int) -> float:
    r"""The probability that $Y$ is exactly {{ k }}.
    ---
    $Y$ is binomial: $\binom{ {{ n }} }{ {{ k }} } \times {{ p }}^{ {{ k }} } \times {{ 1 - p }}^{ {{ n - k }} }
    \approx {{ p_exactly }}$. In Python this is `scipy.stats.binom.pmf({{ k }}, {{ n }}, {{ p }})`."""
    return float(pmf[k])


@chances.step(exact=True)
def counted(n: int, k: int, story: Words) -> Vector:
    """“{{ story.bound|capitalize }} {{ k }}” means the counts from {{ counted[0] }} to {{ counted[-1] }}."""
    if story["bound"] in ("at most", "less than"):
        return np.arange(k + 1 if story["bound"] == "at most" else k)
    return np.arange(k if story["bound"] == "at least" else k + 1, n + 1)


@chances.ask(valid=(0, 1))
def p_bound(pmf: Vector, counted: Vector) -> float:
    """The probability that $Y$ is {{ story.bound }} {{ k }}. Use no approximation.
    ---
    Their probabilities add up to {{ p_bound }}. In Python this is {% if counted[0] -%}
    `1 - scipy.stats.binom.cdf({{ counted[0] - 1 }}, {{ n }}, {{ p }})`{% else -%}
    `scipy.stats.binom.cdf({{ counted[-1] }}, {{ n }}, {{ p }})`{% endif %}."""
    return float(pmf[counted].sum())


@chances.ask(valid=(0, None))
def sd_count(n: int, p: float) -> float:
    r"""The standard deviation of $Y$.
    ---
    $\sqrt{np(1 - p)} = \sqrt{ {{ n }} \times {{ p }} \times {{ 1 - p }} } \approx {{ sd_count }}$, around a mean of
    $np = {{ n * p }}$."""
    return float(np.sqrt(n * p * (1 - p)))


z.shortcut("printed_table", lambda value, mean, sd: for_table((value - mean) / sd))
p_between.shortcut("printed_table", lambda z_low, z_high: in_table(z_high) - in_table(z_low))
# Binomial tables often have three places, and give either single or cumulative probabilities.
p_exactly.shortcut("binomial_table", lambda pmf, k: pmf[k].round(3))
p_exactly.shortcut("binomial_table", lambda pmf, k: pmf[: k + 1].sum().round(3) - pmf[:k].sum().round(3))
p_bound.shortcut("binomial_table", lambda pmf, counted: pmf[counted].sum().round(3))
p_bound.shortcut("binomial_table", lambda pmf, counted: pmf[counted].round(3).sum())
p_bound.shortcut("binomial_table", lambda pmf, counted: 1 - np.delete(pmf, counted).round(3).sum())
p_between.look_up(lambda z_low, z_high: NormalTable())
p_exactly.look_up(lambda n, p, k: BinomialTable(n, p))
p_bound.look_up(lambda n, p, counted: BinomialTable(n, p))
p_bound.route(lambda pmf, counted: 1 - np.delete(pmf, counted).sum())

sd.slip(
    "variance_for_sd",
    lambda variance: float(variance),
    "You used the variance. A $z$-score needs the standard deviation. So does `scale` in SciPy.",
)
sd_count.slip("variance_for_sd", lambda sd_count: sd_count**2, "This is the variance. Take its square root.")
OTHER_TAIL = "You used the other side of the distribution. Draw it, and shade what is asked."
cutoff.slip("other_tail", lambda mean, sd, cut_z: mean - cut_z * sd, OTHER_TAIL)
p_bound.slip("other_tail", lambda p_bound: 1 - p_bound, OTHER_TAIL)
p_between.slip("lower_limit_ignored", lambda z_high: ndtr(z_high), "Take away the area below the lower limit.")
ONE_ORDER = r"This is the probability of one order of the results. Multiply by the number of orders, $\binom{n}{k}$."
p_exactly.slip("orders_not_counted", lambda p_exactly, n, k: p_exactly / comb(n, k), ONE_ORDER)
p_exactly.slip(
    "cumulative", lambda pmf, k: pmf[: k + 1].sum(), "You added in the smaller counts too. SciPy's `cdf` does that."
)
counted.slip(
    "boundary_misplaced",
    lambda counted, k: np.setxor1d(counted, [k]),
    "Check whether {{ k }} itself is included. For counts, $<$ and $\\le$ differ. SciPy's `cdf(k)` includes `k`.",
)
