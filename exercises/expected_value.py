import numpy as np
import pandas as pd
from numpy.random import Generator

from exercises._claims import dealt, judged
from exercises._discrete import Variable
from exercises._portfolios import CLAIMS, STORIES
from exercises._samples import Givens, Words, one_of
from grader import Exercise, Option, TrueFalse
from solutions.arrays import Vector


def a_joint_distribution(rng: Generator) -> Givens:
    """{{ story.intro }} The table gives the probability of each pair of values.

    {{ table(grid) }}

    {% if in_notebook %}`{{ q }}data` has a row for each pair.{% endif %}
    {{ story.mix }} $R = {{ w }} X + {{ 1 - w }} Y$.
    """
    story = one_of(rng, STORIES)
    xs, ys = ([rng.integers(*level) for level in story["levels"]] for _ in "xy")
    pull = np.exp(one_of(rng, [-1, 1]) * rng.uniform(0.5, 1) * np.outer([-1, 0, 1], [-1, 0, 1])).ravel()
    p = (1 + rng.multinomial(91, rng.dirichlet(5 * pull))) / 100
    data = {"x": np.repeat(xs, 3), "y": np.tile(ys, 3), "p": p}
    return {
        "story": story | dealt(rng, CLAIMS),
        "data": data,
        "w": one_of(rng, [20, 25, 30, 35, 40, 60, 65, 70, 75, 80]) / 100,
    }


joint = Exercise(
    "expected-value",
    title="Expected values and a portfolio",
    topic="Probability",
    draw=a_joint_distribution,
    show_code=True,
)
of_x, of_y = joint.use(Variable, "x", values="x", p="p"), joint.use(Variable, "y", values="y", p="p")
joint.step("mean_xy", lambda x, y, p: (x * y) @ p)
joint.require(lambda correlation, mean_x, mean_y: abs(correlation) > 0.15 and min(abs(mean_x), abs(mean_y)) > 1.5)


@joint.step(exact=True)
def grid(data: pd.DataFrame) -> dict[str, list[str] | Vector]:
    wide = data.pivot(index="x", columns="y", values="p")
    return {" ": [f"X = {x}" for x in wide.index]} | {f"Y = {y}": column.to_numpy() for y, column in wide.items()}


joint.ask(
    of_x.marginal,
    "The probabilities that $X$ is {{ x_outcomes }}, in this order.",
    "Add along each row: {{ marginal_x }}. For $Y$, add down each column: {{ y_marginal }}.",
    name="marginal_x",
)
joint.ask(of_x.mean, "The expected value $E(X)$.", name="mean_x")
joint.ask(of_y.mean, "The expected value $E(Y)$.", name="mean_y")
joint.ask(of_x.variance, "The variance of $X$.", name="var_x")
joint.ask(of_y.variance, "The variance of $Y$.", name="var_y")


@joint.ask()
def cov(mean_xy: float, mean_x: float, mean_y: float) -> float:
    r"""The covariance of $X$ and $Y$.
    ---
    Adding $xy$ times its probability over all nine cells gives $E(XY) = {{ mean_xy }}$. The covariance is
    $E(XY) - E(X)E(Y) = {{ mean_xy }} - {{ mean_x|b }} \times {{ mean_y|b }} = {{ cov }}$."""
    return mean_xy - mean_x * mean_y


@joint.ask(valid=(-1, 1))
def correlation(cov: float, x_sd: float, y_sd: float) -> float:
    r"""The correlation of $X$ and $Y$.
    ---
    ${{ cov }} / \sqrt{ {{ var_x }} \times {{ var_y }} } \approx {{ correlation }}$."""
    return cov / (x_sd * y_sd)


@joint.ask()
def mean_mix(w: float, mean_x: float, mean_y: float) -> float:
    r"""The expected value $E(R)$.
    ---
    ${{ w }} \times {{ mean_x|b }} + {{ 1 - w }} \times {{ mean_y|b }} = {{ mean_mix }}$."""
    return w * mean_x + (1 - w) * mean_y


@joint.step
def var_mix(w: float, var_x: float, var_y: float, cov: float) -> float:
    r"""The variance of $R$ has squared weights, and the covariance twice: ${{ w }}^2 \times {{ var_x }} +
    {{ 1 - w }}^2 \times {{ var_y }} + 2 \times {{ w }} \times {{ 1 - w }} \times {{ cov|b }} \approx {{ var_mix }}$."""
    return w**2 * var_x + (1 - w) ** 2 * var_y + 2 * w * (1 - w) * cov


@joint.ask(valid=(0, None), weight=2)
def sd_mix(var_mix: float) -> float:
    r"""The standard deviation of $R$.
    ---
    $\sqrt{ {{ var_mix }} } \approx {{ sd_mix }}$. The same mix of the two standard deviations is
    {{ w * x_sd + (1 - w) * y_sd }}. $R$ varies less than that, because the correlation is below 1."""
    return float(np.sqrt(var_mix))


@joint.ask(TrueFalse(), weight=2)
def statements(story: Words) -> dict[Option, bool]:
    """Is each statement true or false? Here $X$ and $Y$ are any two random variables."""
    return judged(story, CLAIMS)


cov.route(lambda x, y, p, mean_x, mean_y: ((x - mean_x) * (y - mean_y)) @ p)
cov.slip("means_not_subtracted", lambda mean_xy: mean_xy)
correlation.slip("variance_for_sd", lambda cov, var_x, var_y: cov / (var_x * var_y), "Divide by standard deviations.")
var_mix.slip(
    "weights_not_squared",
    lambda var_mix, w, var_x, var_y: var_mix + w * (1 - w) * (var_x + var_y),
    "A weight is squared when it multiplies a variance.",
)
var_mix.slip(
    "covariance_dropped",
    lambda var_mix, w, cov: var_mix - 2 * w * (1 - w) * cov,
    "You left out the covariance. That is right only when it is zero.",
)
var_mix.slip("two_dropped", lambda var_mix, w, cov: var_mix - w * (1 - w) * cov, "The covariance term has a factor 2.")
sd_mix.slip("sds_averaged", lambda w, x_sd, y_sd: w * x_sd + (1 - w) * y_sd, "Find the variance of the mix first.")
