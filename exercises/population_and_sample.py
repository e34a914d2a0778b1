import numpy as np
from numpy.random import Generator

from exercises._population_line import PopulationLine
from exercises._populations import LINEAR_MODELS, MODELS, POPULATIONS, STRAIGHT_IN_X
from exercises._samples import Givens, Words, named, one_of, some_of
from grader import Exercise, Line, Option, Select
from solutions import panel, regression
from solutions.arrays import Vector

CLASSIC = {
    "story": POPULATIONS[0].words | {"models": [str(model) for model in MODELS[:12:2]]},
    "data": {"x": np.repeat([400, 500, 600, 700, 800], [3, 4, 6, 5, 5]),
             "y": [340, 355, 385, 395, 410, 430, 445, 450, 465, 475, 485, 495, 510, 505, 530, 545, 550, 570,
                   565, 585, 605, 615, 630]},
    "sample_x": [400, 500, 600, 700, 800],
    "sample_y": [385, 410, 510, 505, 605],
}  # fmt: skip


def whole_population(rng: Generator) -> Givens:
    r"""The {{ len(x) }} {{ story.who }} are a whole population: $x$ is {{ story.x }} and $y$ is {{ story.y }}.
    Each column lists the $y$ of every member with that $x$.

    {{ table(columns) }}

    The means of the columns lie exactly on a line, the *population regression function*
    $E(y \mid x) = \alpha + \beta x$. A researcher cannot see the population. She draws one member at random from
    each column, and fits the *sample* line $\hat y = a + bx$ by least squares. This is her sample:

    {{ table({"$x$": sample_x, "$y$": sample_y}) }}
    """
    story = one_of(rng, POPULATIONS)
    columns = story.columns(rng)
    return {
        "story": story.words | {"models": some_of(rng, MODELS, 6)},
        "data": {"x": np.repeat(story.levels, list(map(len, columns))), "y": np.concatenate(columns)},
        "sample_x": story.levels,
        "sample_y": [rng.choice(column) for column in columns],
    }


population = Exercise(
    "population-and-sample",
    title="The population line and a sample's line",
    topic="Regression inference",
    draw=whole_population,
    classic=CLASSIC,
)
population.step("columns", lambda x, y, sample_x: {f"$x = {level}$": y[x == level] for level in sample_x})
population.require(lambda a, b, alpha, beta: abs(b / beta - 1) > 0.02 and abs(a / alpha - 1) > 0.01)
population.require(lambda disturbances: abs(disturbances.sum()) > 0.05)


whole = population.use(PopulationLine, "", x="x", y="y", levels="sample_x", as_own=True)
population.ask(
    whole.conditional_means,
    r"The population's conditional mean $E(y \mid x)$ at each of the five values of $x$, from lowest $x$ to highest.",
)
population.ask(whole.overall_mean, "The population's unconditional mean $E(y)$.")
population.ask(whole.beta, r"The slope $\beta$ of the population regression function.")

line = population.use(Line, x="sample_x", y="sample_y")
line.reword("fitted_minus_observed", name="line_minus_observed")
population.ask(
    line.b,
    "The slope $b$ of the sample line.",
    r"""It uses only the five sampled members, and so misses $\beta = {{ beta }}$ by chance. Another sample would
    usually give another $b$, while $\beta$ stays fixed.""",
)
population.ask(
    line.a,
    "The intercept $a$ of the sample line.",
    """{{ scatter(x.tolist() + sample_x.tolist(), y.tolist() + sample_y.tolist(), lines=[(alpha, beta), (a, b)],
               groups=["population"] * len(x) + ["sample"] * len(sample_x),
               line_names=["population line", "sample line"], size=(560, 340),
               xlabel=story.x, ylabel=story.y, alt="The population and the sample, each with its own line.") }}""",
)


@population.ask()
def disturbances(sample_y: Vector, conditional_means: Vector) -> Vector:
    r"""The disturbance $u_i$ of each sampled member, in the sample's order.
    ---
    A disturbance is measured from the population line, $u_i = y_i - E(y \mid x_i)$. The first is
    ${{ sample_y[0] }} - {{ conditional_means[0] }} = {{ disturbances[0] }}$. The researcher cannot compute these.
    """
    return np.subtract(sample_y, conditional_means)


population.ask(
    line.residuals,
    "The residual $e_i$ of each sampled member, in the sample's order.",
    r"""A residual is measured from the sample line, $e_i = y_i - \hat y_i$. The first is
    ${{ sample_y[0] }} - {{ a + b * sample_x[0] }} = {{ residuals[0] }}$. Least squares makes the residuals sum to zero.
    Nothing makes a sample's disturbances do so: here they sum to {{ disturbances.sum() }}.""",
)


@population.ask(Select())
def linear_models(story: Words) -> dict[Option, bool]:
    r"""Which of these models, as written, are linear in the parameters (the Greek letters)?
    ---
    A model is linear in the parameters when each of them stands alone or simply multiplies something made from
    the data. That something may be curved, like $x^2$ or $\ln x$: compute it as a new column, and least squares
    works as usual. A parameter that is squared, or is inside a root, log, exponent or denominator, breaks this.
    """
    return {model: model in LINEAR_MODELS for model in named(MODELS, story["models"])}


population.step("deviations", lambda sample_x: sample_x - sample_x.mean(), exact=True)


@population.ask(extra=True)
def slope_range(x: Vector, y: Vector, sample_x: Vector, deviations: Vector) -> list[float]:
    r"""Another researcher also draws one member from each column. What are the lowest and the highest slope that
    her sample could give? Put the lowest first.
    ---
    The slope is $b = \sum (x_i - \bar x) y_i / \sum (x_i - \bar x)^2$, and $x_i - \bar x$ is ${{ deviations }}$.
    So $b$ is highest with the least $y$ of the first two columns and the greatest $y$ of the last two. It is lowest
    the other way round. The middle column makes no difference. All of this variation in $b$ comes from chance.
    """
    columns = [y[x == level] for level in sample_x]
    least, greatest = np.array([(column.min(), column.max()) for column in columns]).T
    return [regression.fit(sample_x, least + (side * deviations > 0) * (greatest - least)).b for side in (-1, 1)]


@population.ask(extra=True)
def mean_slope(beta: float) -> float:
    r"""Imagine the slope $b$ of every possible sample of one member from each column. What is the mean of them all?
    ---
    Over all the samples, each $y_i$ has the mean $E(y \mid x_i)$. The slope is a weighted sum of the $y_i$, so its
    mean is the slope through the conditional means, $\beta = {{ beta }}$. That is what *unbiased* means: one sample
    misses $\beta$, but samples are right on average.
    """
    return beta


slope_range.slip(
    "extremes_of_every_column",
    lambda x, y, sample_x: sorted(
        regression.fit(sample_x, np.array([end(y[x == level]) for level in sample_x])).b for end in (np.min, np.max)
    ),
    "You took the same end of every column. A steep line needs low points on one side, and high on the other.",
)
mean_slope.slip("one_sample_for_all", lambda b: b, "This is the slope of one sample. Others miss in other directions.")
whole.overall_mean.slip(
    "sample_for_population", lambda sample_y: sample_y.mean(), "Use the population here, not the sample."
)
whole.beta.slip("sample_for_population", lambda sample_x, sample_y: regression.fit(sample_x, sample_y).b)
line.b.slip("population_for_sample", lambda x, y: regression.fit(x, y).b, "The researcher has only her five members.")
line.a.slip("population_for_sample", lambda x, y: regression.fit(x, y).a)
WRONG_LINE = "You measured from the wrong line. Disturbances belong to the population line, residuals to the sample's."
disturbances.slip("wrong_line", lambda sample_x, sample_y: regression.residuals(sample_x, sample_y), WRONG_LINE)
line.residuals.slip("wrong_line", lambda x, y, sample_y: sample_y - panel.group_means(y, x))
disturbances.slip("line_minus_observed", lambda disturbances: -disturbances, "Subtract the line's value from $y$.")
disturbances.slip("around_the_mean", lambda sample_y, y: sample_y - y.mean(), "Measure from each column's own mean.")
linear_models.slip(
    "linear_in_variables",
    lambda linear_models: {model: model in STRAIGHT_IN_X for model in linear_models},
    "You chose the models that are straight lines in $x$. Look at how the parameters enter, not the variables.",
)
