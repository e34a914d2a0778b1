import numpy as np
from numpy.random import Generator

from exercises._relations import BODIES, RELATIONS, Relation
from exercises._samples import HEIGHT_AND_WEIGHT, Givens, Words, one_of
from grader import Exercise
from solutions import inference, moments, regression
from solutions.arrays import Vector


def a_summary_with_gaps(rng: Generator) -> Givens:
    """{{ story.intro }} A spreadsheet regressed $y$ on $x$ and printed this summary. The cells marked "?" have
    been lost, and so have the data.

    {{ table({"Regression statistics": ["Multiple R", "R Square", "Adjusted R Square", "Standard Error",
                                        "Observations"],
              "Value": ["?", "?", story.adjusted, "?", "?"]}) }}

    {{ table({"ANOVA": ["Regression", "Residual", "Total"], "df": [1, story.df, "?"],
              "SS": [story.explained, story.residual, "?"], "MS": [story.explained, "?"], "F": [story.f]}) }}

    {{ table({"Term": ["Intercept", story.x], "Coefficients": [story.a, story.b],
              "Standard Error": [story.se_a, story.se_b], "t Stat": [story.t_a, "?"]}) }}
    """
    relation = one_of(rng, RELATIONS)
    x, y = relation.observe(rng, relation.spread_out(rng, int(rng.integers(10, 61))), rng.uniform(0.9, 1.7)).values()
    return printed(relation, x, y, int(rng.integers(max(x.min(), 1) + 1, x.max())))


def printed(relation: Relation, x: Vector, y: Vector, x_new: int) -> Givens:
    """The cells as they are shown. They are no variables, because finding them is the exercise."""
    (a, b), se_b, df = regression.fit(x, y), inference.fitted_slope_se(x, y), len(x) - 2
    total, residual = moments.sum_of_squares(y), inference.residual_ss(x, y)
    se_a, adjusted = se_b * np.sqrt(np.mean(x**2)), inference.adjusted_r_squared(1 - residual / total, len(x))
    cells = {"a": a, "b": b, "se_a": se_a, "se_b": se_b, "t_a": a / se_a, "f": (b / se_b) ** 2, "adjusted": adjusted}
    anova = {"df": df, "explained": round(total - residual, 3), "residual": round(residual, 3)}
    return {"story": relation.words | anova | {name: round(value, 4) for name, value in cells.items()}, "x_new": x_new}


CLASSIC = printed(BODIES, np.array(HEIGHT_AND_WEIGHT["x"]), np.array(HEIGHT_AND_WEIGHT["y"]), 69)
output = Exercise(
    "regression-output",
    title="Reading a regression summary",
    topic="Regression inference",
    draw=a_summary_with_gaps,
    classic=CLASSIC,
)
output.require(lambda r_squared: 0.3 < r_squared < 0.95)


@output.ask(valid=(0, None))
def n(story: Words) -> int:
    """The number of observations.
    ---
    The total has $n - 1$ degrees of freedom, here $1 + {{ story.df }} = {{ n - 1 }}$. So $n = {{ n }}$.
    """
    return int(story["df"]) + 2


@output.ask(places=3, valid=(0, None))
def total_ss(story: Words) -> float:
    """The total sum of squares.
    ---
    The variation of $y$ around its mean splits into what the line explains and what it leaves over:
    ${{ story.explained }} + {{ story.residual }} = {{ total_ss }}$.
    """
    return float(story["explained"] + story["residual"])


@output.ask(valid=(0, 1))
def r_squared(story: Words, total_ss: float) -> float:
    r"""R Square.
    ---
    $R^2$ is the explained share of the total: ${{ story.explained }} / {{ total_ss }} \approx {{ r_squared }}$.
    The line accounts for about {{ (100 * r_squared)|n(0) }}% of the variation in {{ story.y }} in this sample.
    """
    return float(story["explained"] / total_ss)


@output.ask(valid=(0, 1))
def multiple_r(r_squared: float) -> float:
    r"""Multiple R.
    ---
    $\sqrt{R^2} = \sqrt{ {{ r_squared }} } \approx {{ multiple_r }}$. It is the correlation of $y$ with the fitted
    values, so it is never negative.
    """
    return float(np.sqrt(r_squared))


@output.ask(valid=(-1, 1), weight=0.5)
def r(multiple_r: float, story: Words) -> float:
    """The correlation coefficient between $x$ and $y$.
    ---
    With one regressor, $r$ has the size of Multiple R and the sign of the slope. So $r = {{ r }}$.
    """
    return float(np.copysign(multiple_r, story["b"]))


mean_square = output.step("mean_square", lambda story: story["residual"] / story["df"])


@output.ask(valid=(0, None))
def standard_error(mean_square: float) -> float:
    r"""The Standard Error in the first table, which is that of the regression.
    ---
    A mean square (MS) is a sum of squares over its degrees of freedom. For the residuals that is
    ${{ story.residual }} / {{ story.df }} \approx {{ mean_square }}$. Its square root, {{ standard_error }}
    {{ story.y_units }}, is the typical size of a residual.
    """
    return float(np.sqrt(mean_square))


@output.ask()
def t(story: Words) -> float:
    r"""The t Stat of the slope.
    ---
    It is the coefficient over its standard error: ${{ story.b }} / {{ story.se_b }} \approx {{ t }}$.
    With one regressor, $t^2 = F$ apart from rounding, which gives a check.
    """
    return float(story["b"] / story["se_b"])


@output.ask()
def prediction(story: Words, x_new: int) -> float:
    r"""The predicted {{ story.y }} when {{ story.x }} is {{ x_new }} {{ story.x_units }}.
    ---
    The Coefficients column gives the line $\hat y = {{ story.a }} {{ story.b|signed }}\,x$. At $x = {{ x_new }}$,
    it predicts {{ prediction }} {{ story.y_units }}.
    """
    return float(story["a"] + story["b"] * x_new)


r_squared.route(lambda story, total_ss: 1 - story["residual"] / total_ss)
mean_square.route(lambda story, n: story["residual"] / (n - 2))
t.route(lambda story: np.copysign(np.sqrt(story["f"]), story["b"]))

n.slip("df_for_n", lambda n: n - 1, "This is a number of degrees of freedom: $n$ minus the number of estimates.")
n.slip("df_for_n", lambda n: n - 2)
r_squared.slip("unexplained_share", lambda r_squared: 1 - r_squared, "This is the share that is left unexplained.")
r_squared.slip(
    "adjusted_copied", lambda story: story["adjusted"], "This is Adjusted R Square, which is a little lower."
)
multiple_r.slip("squared_for_root", lambda r_squared: r_squared**2, "You squared R Square, which is a square already.")
multiple_r.slip("negative_root", lambda multiple_r: -multiple_r, "Multiple R is never negative, whatever the slope is.")
r.slip("sign_dropped", lambda r: -r, "Multiple R gives only the size of $r$. For its sign, look at the slope.")
t.slip("sign_dropped", lambda t: -t, "A standard error is positive, so $t$ has the sign of the slope.")
standard_error.slip("root_not_taken", lambda mean_square: mean_square, "This is the mean square. Take its root.")
COEFFICIENT = "This is the standard error of a coefficient. That of the regression measures the size of the residuals."
standard_error.slip("error_of_a_coefficient", lambda story: story["se_b"], COEFFICIENT)
standard_error.slip("error_of_a_coefficient", lambda story: story["se_a"])
t.slip("upside_down", lambda t: 1 / t, "Your ratio is upside down. The standard error is the denominator of $t$.")
prediction.slip(
    "coefficients_swapped",
    lambda story, x_new: story["b"] + story["a"] * x_new,
    "You exchanged the two coefficients. The slope is in the row that is named after $x$.",
)
prediction.slip("intercept_dropped", lambda story, x_new: story["b"] * x_new, "You left out the intercept.")
