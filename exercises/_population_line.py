"""A whole population's conditional means and the line through them, as a block."""

from grader import Block
from solutions import panel, regression
from solutions.arrays import Vector

# `levels` are the five values that x takes, from the lowest.
PopulationLine = Block("x", "y", "levels")
PopulationLine.step("alpha", lambda beta, conditional_means, levels: conditional_means[0] - beta * levels[0])


@PopulationLine.step
def conditional_means(x: Vector, y: Vector) -> Vector:
    r"""{% set own = y[x == x[0]] %}Average each column. For the first,
    $E(y \mid x = {{ x[0] }}) = ({{ own|terms }}) / {{ len(own) }} = {{ conditional_means[0] }}$.
    """
    return panel.group_means(y, x)


@PopulationLine.step
def overall_mean(conditional_means: Vector, x: Vector) -> float:
    r"""Every member counts once, whatever its $x$: $E(y) = {{ y.sum() }} / {{ len(y) }} \approx {{ overall_mean }}$.
    This is also the mean of the conditional means, if each is weighted by the size of its column.
    """
    return float(conditional_means[panel.positions(x)].mean())


@PopulationLine.step
def beta(conditional_means: Vector, levels: Vector) -> float:
    r"""Any two conditional means give it:
    $\beta = ({{ conditional_means[1] }} - {{ conditional_means[0] }}) / ({{ levels[1] }} - {{ levels[0] }})
    = {{ beta }}$. The intercept is then
    $\alpha = {{ conditional_means[0] }} - {{ beta|b }} \times {{ levels[0] }} = {{ alpha }}$.
    """
    return regression.fit(levels, conditional_means).b


beta.route(lambda conditional_means, levels: regression.fit(levels[:2], conditional_means[:2]).b)
beta.route(lambda conditional_means, levels: regression.fit(levels[::4], conditional_means[::4]).b)

conditional_means.slip("columns_not_divided", lambda x, y: panel.group_sums(y, x), "These are the columns' totals.")
overall_mean.slip(
    "columns_counted_equally",
    lambda conditional_means: conditional_means.mean(),
    "You averaged the five conditional means. The columns differ in size, so they do not count equally.",
)
