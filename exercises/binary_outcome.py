from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._assumptions import BINARY
from exercises._claims import dealt, judged
from exercises._outcomes import OUTCOMES, is_separated
from exercises._samples import Givens, Words, one_of, to_figures
from grader import Columns, Data, Exercise, Logit, Model, Names, Option, Size, TrueFalse, formula, term

DATA = Data(*OUTCOMES, n=300, x=(1, 8), least=20)
MOST_TRIES = 20


def study(rng: Generator, n: Size = None, csv: Columns | None = None, y: Names = None, x: Names = None) -> Givens:
    """{{ about(story) }}
    Use the {{ len(data) }} rows of `{{ q }}data` to model the probability that {{ story.y|code }} is 1. Each model has
    an intercept and these regressors: {{ story.x|map("code")|join(", ") }}.
    """
    for _ in range(MOST_TRIES):
        givens = DATA.draw(rng, n, csv, y=y, x=x)
        data, story = givens["data"], givens["story"]
        if not data[story["y"]].isin([0, 1]).all():
            raise ValueError(f"column {story['y']!r} must hold only 0 and 1")
        if not is_separated(data[story["y"]], data[story["x"]]):
            break
    else:
        raise ValueError("x predicts y perfectly in some rows, so the logit has no estimate: change x, or raise n")
    row, focus = rng.integers(len(data)), one_of(rng, story["x"])
    rise = to_figures(data[focus].std() * rng.uniform(0.6, 1.4), 1)
    story |= {"focus": focus, "rise": max(1, round(rise)) if data[focus].dtype.kind == "i" else rise}
    story |= {"case": {name: data[name].iloc[row] for name in story["x"]}} | dealt(rng, BINARY)
    return givens


exercise = Exercise("binary-outcome", title="A yes-or-no outcome", topic="Further models", draw=study, show_code=True)
exercise.step("equation", lambda story: formula(story["y"], story["x"]))
exercise.step("focus", lambda story: term(story["focus"]))
exercise.use(Model, "linear", formula="equation", worked=False)
model = exercise.use(Logit, "model", formula="equation", worked=False)
exercise.require(lambda story, probability: story["real"] or 0.05 < probability < 0.95)


@exercise.ask(printed=4)
def lpm(linear_fit: Any, focus: str) -> Any:
    """Fit the linear probability model, by ordinary least squares. Give the coefficient of {{ story.focus|code }}.
    ---
    With one more unit of {{ story.focus|code }} and nothing else changed, the predicted probability is
    {{ abs(100 * lpm)|n(2) }} percentage points {{ "higher" if lpm > 0 else "lower" }}.
    """
    return linear_fit.params[focus]


exercise.ask(
    model.coefficients,
    "Fit the logit model. Give all its coefficients.",
    """Each slope is a change in the logarithm of the odds, not in the probability.
    {%- if not story.real %} The simulation's true slopes are {% for name in story.x %}{{ story.truth[name] }} for
    {{ name|code }}{{ "." if loop.last else "," }} {% endfor %}{% endif %}""",
    name="logit",
)


@model.fit.slip(once=True)
def probit(equation: str, data: Any) -> Any:
    """You fitted a probit model. The question asks for a logit."""
    import statsmodels.formula.api as smf

    return smf.probit(equation, data).fit(disp=False)


@exercise.ask(valid=(0, None))
def odds_ratio(logit: Any, focus: str, story: Words) -> Any:
    """The odds ratio, in the logit model, for a rise of {{ story.rise|string }} in {{ story.focus|code }}.
    ---
    The odds are $p / (1 - p)$. This rise multiplies them by {{ odds_ratio }}, wherever they start.
    """
    return np.exp(story["rise"] * logit[focus])


odds_ratio.slip("log_odds", lambda odds_ratio: np.log(odds_ratio), "This is the change in the log of the odds.")
odds_ratio.slip("one_unit", lambda logit, focus: np.exp(logit[focus]), "This is for a rise of 1. Use the given rise.")


@odds_ratio.slip
def multiplied_by_rise(logit: Any, focus: str, story: Words) -> Any:
    """You multiplied the odds ratio by the rise. Multiply the coefficient by it, and then take the exponential."""
    return story["rise"] * np.exp(logit[focus])


@exercise.step
def log_odds(logit: Any, story: Words) -> Any:
    case = {term(name): value for name, value in story["case"].items()}
    return logit["Intercept"] + sum(logit[name] * value for name, value in case.items())


@exercise.ask(valid=(0, 1))
def probability(log_odds: float) -> Any:
    """The logit model's probability, from 0 to 1, for a case with {% for name in story.x %}{{ name|code }} =
    {{ story.case[name]|string }}{{ "." if loop.last else "," }} {% endfor %}
    ---
    The coefficients give log odds of {{ log_odds }}. The logistic function turns them into a probability.
    """
    return 1 / (1 + np.exp(-log_odds))


# The routes here and for `ame` also follow a probit fit, which has a curve of its own.
probability.route(lambda model_fit, data, story: model_fit.predict(data.head(1).assign(**story["case"])).iloc[0])
probability.slip("index_for_probability", lambda log_odds: log_odds, "These are the log odds, not yet a probability.")
probability.slip("odds_for_probability", lambda log_odds: np.exp(log_odds), "These are the odds, $p / (1 - p)$.")


@exercise.ask(printed=4)
def ame(logit: Any, model_fit: Any, focus: str) -> Any:
    """The average marginal effect of {{ story.focus|code }} in the logit model: the derivative of the probability
    (from 0 to 1), averaged over all rows.
    ---
    It is in the units of the linear model's {{ lpm }}, and the two are usually close. `get_margeff()` on the fitted
    model gives it.
    """
    p = model_fit.predict()
    return logit[focus] * np.mean(p * (1 - p))


ame.route(lambda model_fit, focus: model_fit.params[focus] * model_fit.model.pdf(model_fit.fittedvalues).mean())


@ame.slip
def coefficient_as_probability(logit: Any, focus: str) -> Any:
    """This is the logit coefficient. It is a change in the log odds, and not in the probability."""
    return logit[focus]


@ame.slip
def effect_at_the_mean(logit: Any, model_fit: Any, focus: str) -> Any:
    """This is the effect for one average case. Find the effect for each row, and then take the mean."""
    p = 1 / (1 + np.exp(-model_fit.fittedvalues.mean()))
    return logit[focus] * p * (1 - p)


@exercise.ask(TrueFalse(), weight=2.5)
def statements(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, BINARY)
