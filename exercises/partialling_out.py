from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._claims import dealt, judged
from exercises._model_claims import COLLINEARITY
from exercises._samples import Givens, Words, named, some_of
from exercises._specifying import estimable, singled_out
from exercises._studies import FLATS, HARVESTS, MARKS, STATES
from grader import Columns, Data, Exercise, Model, Names, Option, Select, Size, TrueFalse, formula, ols

DATA = Data(FLATS, MARKS, HARVESTS, STATES, x=(2, 8), least=12)

SAME_SLOPE = [
    Option("x_only", r"$y$ on $\tilde x$", why=r"What was taken out of $y$ is uncorrelated with $\tilde x$."),
    Option("full", "$y$ on $x$ and the other regressors", why="This is the full model, whose slope you found."),
    Option("y_and_all", r"$\tilde y$ on $x$ and the other regressors", why="The others are still held fixed."),
    Option("x_and_all", r"$y$ on $\tilde x$ and the other regressors", why="It is the full model, rearranged."),
]
OTHER_SLOPE = [
    Option("y_only", r"$\tilde y$ on $x$", why="This $x$ still holds what the others explain, so the slope shrinks."),
    Option("simple", "$y$ on $x$", why="This holds nothing fixed."),
    Option("reversed", r"$\tilde x$ on $\tilde y$", why="The two variables have changed places."),
    Option("x_on_all", r"$x$ on $\tilde y$ and the other regressors", why="This explains $x$, and not $y$."),
]


def study(rng: Generator, n: Size = None, csv: Columns | None = None, y: Names = None, x: Names = None) -> Givens:
    r"""{{ about(story) }}
    The full model regresses {{ story.y|code }} on {{ story.x|map("code")|join(", ") }}. Write $y$ for
    {{ story.y|code }} and $x$ for {{ story.focus|code }}. You will find the slope of $x$ in another way. Use
    `{{ q }}data`, and give every regression an intercept.

    1. Regress $x$ on {{ story.others|map("code")|join(", ") }}. Call the residuals $\tilde x$.
    2. Regress $y$ on {{ story.others|map("code")|join(", ") }}. Call the residuals $\tilde y$.
    """

    def sample() -> Givens:
        givens = DATA.draw(rng, n, csv, y=y, x=x)
        story, same = givens["story"], int(rng.integers(1, 4))
        story |= singled_out(rng, story) | dealt(rng, COLLINEARITY) | {"equation": formula(story["y"], story["x"])}
        story["ways"] = some_of(rng, SAME_SLOPE, same) + some_of(rng, OTHER_SLOPE, 4 - same)
        return givens

    return estimable(sample)


exercise = Exercise(
    "partialling-out",
    title="A coefficient from residuals, and variance inflation",
    topic="Multiple regression",
    draw=study,
    classic=lambda: study(np.random.default_rng(0)),
    show_code=True,
)
first = exercise.use(Model, "x", formula=lambda story: formula(story["focus"], story["others"]), worked=False)
exercise.use(Model, "y", formula=lambda story: formula(story["y"], story["others"]), worked=False)
exercise.require(lambda story, r_squared: story["real"] or r_squared > 0.1)

exercise.ask(
    first.r_squared,
    "The $R^2$ of the first regression.",
    "The other regressors account for {{ (100 * r_squared)|n(1) }}% of the variation of {{ story.focus|code }}.",
)
exercise.ask(
    first.ssr,
    r"The sum of squares $\sum \tilde x^2$.",
    "This is the variation that is left, and all that the full model can use to estimate this slope.",
)


@exercise.ask()
def b_partial(x_fit: Any, y_fit: Any, ssr: float) -> Any:
    r"""The slope in a regression of $\tilde y$ on $\tilde x$.
    ---
    Residuals have a mean of zero, so the slope is $\sum \tilde x \tilde y / \sum \tilde x^2$. It is exactly the
    coefficient of {{ story.focus|code }} in the full model (the Frisch–Waugh–Lovell theorem). To hold the other
    regressors fixed is to use only what they do not explain.
    {%- if not story.real %} The simulation's true slope is {{ story.truth[story.focus] }}.{% endif %}
    """
    return (x_fit.resid * y_fit.resid).sum() / ssr


@exercise.ask(valid=(1, None))
def vif(r_squared: float) -> float:
    """The variance inflation factor of $x$ in the full model.
    ---
    The variance of this slope is {{ vif|n(2) }} times what it would be if $x$ were uncorrelated with the others.
    A common rule of thumb calls a factor above 10 high, and this one is {{ "" if vif > 10 else "not " }}above 10.
    """
    return 1 / (1 - r_squared)


@exercise.ask(valid=(1, None))
def se_ratio(vif: float) -> Any:
    """Imagine that $x$ were uncorrelated with the other regressors, with the same spread of $x$ and of the errors.
    What is the slope's actual standard error divided by the one that it would then have?
    ---
    A standard error is the square root of a variance. The confidence interval is wider by the same factor.
    """
    return np.sqrt(vif)


@exercise.ask(Select(), weight=1.25)
def same_slope(story: Words) -> dict[Option, bool]:
    r"""In which of these regressions does the first regressor always have the slope of $\tilde y$ on $\tilde x$?"""
    return {way: way in SAME_SLOPE for way in named(SAME_SLOPE + OTHER_SLOPE, story["ways"])}


@exercise.ask(TrueFalse(), weight=1.25)
def claims(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, COLLINEARITY)


@b_partial.slip
def only_y_partialled(b_partial: float, x_fit: Any) -> Any:
    r"""You regressed $\tilde y$ on $x$ itself. Take the other regressors out of $x$ too."""
    return b_partial * (1 - x_fit.rsquared)


@b_partial.slip
def nothing_partialled(data: Any, story: Words) -> Any:
    """This is the slope of $y$ on $x$ alone. Use the two sets of residuals."""
    return ols(formula(story["y"], [story["focus"]]), data).params.iloc[1]


@vif.slip
def full_models_r_squared(data: Any, story: Words) -> Any:
    """You used the full model's $R^2$. Use that of $x$ on the other regressors."""
    return 1 / (1 - ols(story["equation"], data).rsquared)


b_partial.route(lambda data, story: ols(story["equation"], data).params.iloc[1 + story["x"].index(story["focus"])])
se_ratio.slip("variance_for_se", lambda vif: vif, "This is the ratio of the variances, and not of the standard errors.")
