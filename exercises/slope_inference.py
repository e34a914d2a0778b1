import numpy as np
from numpy.random import Generator

from exercises._relations import RELATIONS, TEXTBOOK_BODIES
from exercises._samples import Givens, check_size, noise, one_of
from grader import Exercise, Line, TTest
from solutions import inference, regression

# Either side of the 5% level, and not so near it that rounding could decide.
P_VALUES = [(0.011, 0.04), (0.065, 0.3)]


def a_noisy_sample(rng: Generator, n: int = 12) -> Givens:
    r"""{{ story.intro }}

    {{ table({"$x$": x, "$y$": y}) }}

    {{ scatter(x, y, xlabel=story.x_label, ylabel=story.y_label, alt="Scatter plot of the points in the table.") }}

    Treat these as a random sample from the model $y = \alpha + \beta x + u$, whose errors $u$ are independent and
    normal, with mean zero and the same variance at every $x$. Fit $\hat y = a + bx$ by least squares, and test
    $H_0: \beta = 0$ against $H_1: \beta \ne 0$.
    {% if in_notebook %}The $t$ distribution is in `scipy.stats.t`.{% endif %}
    """
    from scipy.special import stdtrit  # Slow to import, and most sheets do not need it.

    check_size(n, 6, 25)
    relation = one_of(rng, RELATIONS)
    x = relation.spread_out(rng, n)
    # Errors with no slope of their own leave the strength of the evidence to be chosen.
    errors = regression.residuals(x, noise(rng, 1.7 * relation.noise, n))
    t = -stdtrit(n - 2, rng.uniform(*one_of(rng, P_VALUES)) / 2)
    b = np.sign(relation.slope[0]) * t * inference.fitted_slope_se(x, errors)
    return {"story": relation.words, "data": relation.on_a_line(x, b, errors)}


testing = Exercise(
    "slope-inference",
    title="Testing a slope",
    topic="Regression inference",
    draw=a_noisy_sample,
    classic=TEXTBOOK_BODIES,
)
line = testing.use(Line, x="x", y="y")
test = testing.use(TTest, estimate=line.b, se=line.se, df=line.df)
testing.require(lambda p: abs(p - 0.05) > 0.007)

testing.ask(line.b, "The estimated slope $b$.", "It is in {{ story.y_units }} per {{ story.x_unit }}.")
testing.ask(line.se, "The standard error of $b$.", "It estimates how much $b$ would vary from sample to sample.")
testing.ask(
    test.t,
    r"The $t$ statistic for $H_0: \beta = 0$, with its sign.",
    """The estimate lies {{ abs(t)|n(1) }} standard errors {{ "above" if t > 0 else "below" }} zero.""",
    same_as=line.t,
)
testing.ask(
    test.p,
    r"The two-sided $p$-value for $H_0: \beta = 0$.",
    r"""If $\beta$ were zero, this is how often a sample would give a $t$ at least so far from zero. It is not the
    probability that $\beta$ is zero.""",
)
testing.ask(
    test.interval,
    r"""The 95% confidence interval for $\beta$, lower end first. If you take the critical value from a table,
    keep three decimal places or more.""",
    r"Intervals made in this way contain $\beta$ in 95% of samples.",
    weight=2,
)
testing.ask(
    test.reject,
    r"Do you reject $H_0: \beta = 0$ at the 5% level, in a two-sided test?",
    r"""{% if reject == "yes" -%}
    Yes: $p = {{ p }}$ is below 0.05, and the 95% interval leaves out zero. The sample is evidence that
    {{ story.y }} is related to {{ story.x }}. The test does not say why.
    {%- else -%}
    No: $p = {{ p }}$ is above 0.05, and the 95% interval contains zero. That does not show that $\beta$ is zero.
    The sample is too small or too noisy to rule it out.
    {%- endif %}""",
)
