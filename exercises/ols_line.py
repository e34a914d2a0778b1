from numpy.random import Generator

from exercises._relations import RELATIONS
from exercises._samples import FOUR_POINTS, Givens, check_size, one_of
from grader import Exercise, Line


def a_summarised_sample(rng: Generator, n: int = 5) -> Givens:
    r"""{{ story.intro }}

    {{ table({"$x$": x, "$y$": y}) }}

    The means are $\bar x = {{ line_x_bar }}$ and $\bar y = {{ line_y_bar }}$. The sample variances are
    $s_x^2 = {{ line_var_x }}$ and $s_y^2 = {{ line_var_y }}$, and the sample covariance is $s_{xy} = {{ line_cov }}$.

    Use these figures to find the least-squares line $\hat y = a + bx$.
    """
    check_size(n, 4, 15)
    relation = one_of(rng, RELATIONS)
    return {"story": relation.words, "data": relation.observe(rng, relation.spread_out(rng, n))}


summary = Exercise(
    "ols-line",
    title="The least-squares line from summary statistics",
    topic="Simple regression",
    draw=a_summarised_sample,
    classic=FOUR_POINTS,
)
line = summary.use(Line, "line", x="x", y="y", worked=False)
summary.require(lambda line_r: 0.5 < abs(line_r) < 0.985)

summary.ask(
    line.b,
    "The slope $b$.",
    r"""The slope is the covariance over the variance of $x$:
    $b = s_{xy} / s_x^2 = {{ line_cov }} / {{ line_var_x }} \approx {{ b }}$. Both were divided by $n - 1$, which
    cancels, so $S_{xy} / S_{xx}$ gives the same.""",
)
summary.ask(
    line.a,
    "The intercept $a$.",
    r"$a = \bar y - b \bar x = {{ line_y_bar }} - {{ b|b }} \times {{ line_x_bar|b }} \approx {{ a }}$",
)


@summary.ask(weight=0.5)
def fitted_at_mean(a: float, b: float, line_x_bar: float) -> float:
    r"""The fitted value $\hat y$ at $x = \bar x$.
    ---
    $a + b \bar x = (\bar y - b \bar x) + b \bar x = \bar y = {{ line_y_bar }}$. No arithmetic is needed: a
    least-squares line with an intercept always passes through the point of means.
    """
    return a + b * line_x_bar


summary.ask(
    line.residuals,
    "The residual of each observation, in the table's order.",
    r"""Each is the observed $y$ minus the fitted $\hat y = a + bx$. Apart from rounding, they add up to zero.

    {{ table({"$x$": x, "$y$": y, "$\\hat y$": line_fitted, "$e$": residuals, "$e^2$": line_squares}) }}""",
)
summary.ask(
    line.ssr,
    "The sum of squared residuals.",
    r"""$\sum e_i^2 = {{ line_squares|terms }} \approx {{ ssr }}$. Every other straight line gives a larger sum, which
    is what "least squares" means.""",
)

line.b.slip(
    "variance_squared",
    lambda line_cov, line_var_x: line_cov / line_var_x**2,
    "You squared $s_x^2$ again. The figure that is given is the variance already.",
)
