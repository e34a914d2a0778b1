from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._samples import Givens, Words, one_of, only, to_figures
from exercises._studies import FLATS, HARVESTS, MARKS, STATES
from grader import Columns, Data, Exercise, Model, Names, Option, Pick, Size, formula, ols, term

DATA = Data(FLATS, MARKS, HARVESTS, STATES, x=(2, 8), least=12)

READINGS = [
    Option("held_fixed", "The change in predicted $y$ when $x$ rises by 1 and the other regressors stay the same.",
           "How predicted $y$ changes per unit of $x$, with the others fixed.",
           "The gap in predicted $y$ between two cases that differ by one unit in $x$, and in no other regressor."),
    Option("alone", "The change in predicted $y$ when $x$ rises by 1 and the other regressors move with it.",
           "How predicted $y$ changes per unit of $x$, with the others ignored.",
           "The gap in predicted $y$ between two cases that differ by one unit in $x$, whatever else differs."),
    Option("in_per_cent", "The percentage change in predicted $y$ when $x$ rises by 1% and the rest stay the same.",
           "The elasticity of $y$ with respect to $x$, with the others fixed.",
           "The percentage gap in predicted $y$ between two cases that differ by 1% in $x$ alone."),
    Option("reversed", "The change in predicted $x$ when $y$ rises by 1 and the other regressors stay the same.",
           "How predicted $x$ changes per unit of $y$, with the rest fixed.",
           "The gap in predicted $x$ between two cases that differ by one unit in $y$, and in no other regressor."),
]  # fmt: skip
# What a number can be, and the reading that it has.
NUMBERS = {
    "held_fixed": "the coefficient of $x$ in your model",
    "alone": "the slope in a regression of $y$ on $x$ and an intercept only",
    "in_per_cent": r"the coefficient of $\log x$, if you could fit your model with $\log y$ and $\log x$ instead",
    "reversed": "the coefficient of $y$, if $x$ and $y$ changed places in your model",
}
EFFECTS = [
    Option("no_fall", "$R^2$ can rise, but it cannot fall.", "It may get larger, but never smaller."),
    Option("no_rise", "$R^2$ can fall, but it cannot rise.", "It may get smaller, but never larger."),
    Option("same", "$R^2$ cannot change.", "$R^2$ is sure to stay exactly as it is now."),
    Option("either", "$R^2$ may rise or fall.", "It may get larger, or it may get smaller."),
]  # fmt: skip
# For each effect, a change to the model that has it, and the reason.
CHANGES = {
    "no_fall": ("add a column of random numbers as a regressor", "Least squares could give it a coefficient of zero."),
    "no_rise": ("leave one regressor out", "That forces its coefficient to be zero, which cannot improve the fit."),
    "same": ("multiply one regressor by 10", "Its coefficient is divided by 10, and no fitted value changes."),
    "either": ("leave out five rows, chosen at random", "Those rows may be ones that the model fits well, or badly."),
}


def study(rng: Generator, n: Size = None, csv: Columns | None = None, y: Names = None, x: Names = None) -> Givens:
    """{{ about(story) }}
    Use the {{ len(data) }} rows of `{{ q }}data`. Regress {{ story.y|code }} on {{ story.x|map("code")|join(", ") }}
    and an intercept, by ordinary least squares.
    """
    givens = DATA.draw(rng, n, csv, y=y, x=x)
    data, story = givens["data"], givens["story"]
    if len(data) < len(story["x"]) + 4:
        raise ValueError(f"{len(data)} rows are too few for {len(story['x'])} regressors")
    row, focus = rng.integers(len(data)), one_of(rng, story["x"])
    story["case"] = {name: data[name].iloc[row] for name in story["x"]}  # A real row, so that it is a likely one.
    story |= {"focus": focus, "rise": to_figures(data[focus].std() * rng.uniform(0.5, 1.5), 2)}
    story |= {"number": one_of(rng, list(NUMBERS)), "change": one_of(rng, list(CHANGES))}
    return givens


exercise = Exercise(
    "multiple-regression",
    title="Regression on several variables",
    topic="Multiple regression",
    draw=study,
    classic=lambda: study(np.random.default_rng(0)),
    show_code=True,
)
exercise.step("equation", lambda story: formula(story["y"], story["x"]))
exercise.step("focus", lambda story: term(story["focus"]))
exercise.step("number", lambda story: NUMBERS[story["number"]])
exercise.step("change", lambda story: CHANGES[story["change"]][0])
exercise.step("reason", lambda story: CHANGES[story["change"]][1])
model = exercise.use(Model, formula="equation", worked=False)
exercise.require(lambda story, difference: story["real"] or abs(difference) > 0.1)

coefficients = exercise.ask(
    model.coefficients,
    "The coefficients.",
    """Each slope compares cases that have the same values of the other regressors.
    {%- if not story.real %} The simulation's true slopes are {% for name in story.x %}{{ story.truth[name] }} for
    {{ name|code }}{{ "." if loop.last else "," }} {% endfor %}Yours differ from them by chance.{% endif %}""",
)
standard_errors = exercise.ask(
    model.standard_errors,
    "Their standard errors: the usual ones, not robust ones.",
    "A standard error estimates how much its coefficient would vary from one sample of this size to another.",
)
SHARE = "The model accounts for {{ (100 * r_squared)|n(1) }}% of the variation of {{ story.y|code }} in this sample."
exercise.ask(model.r_squared, "The model's $R^2$.", SHARE)


@exercise.ask()
def prediction(coefficients: Any, story: Words) -> Any:
    """The predicted {{ story.y|code }} for a case with {% for name in story.x %}{{ name|code }} =
    {{ story.case[name]|string }}{{ "." if loop.last else "," }} {% endfor %}
    ---
    Multiply each value by its coefficient, and add the intercept. This estimates the mean for such cases.
    """
    case = {term(name): value for name, value in story["case"].items()}
    return coefficients["Intercept"] + sum(coefficients[name] * value for name, value in case.items())


@exercise.ask()
def difference(coefficients: Any, focus: str, story: Words) -> Any:
    """Case A has a value of {{ story.focus|code }} that is {{ story.rise|string }} higher than case B's. Their other
    regressors are the same. What is A's predicted {{ story.y|code }} minus B's?
    ---
    All the other terms cancel. So A is predicted to be {{ "higher" if difference > 0 else "lower" }} by
    {{ abs(difference) }}. This is an effect of {{ story.focus|code }} only if nothing that the model leaves out is
    related to both variables, and the cause does not run the other way.
    """
    return story["rise"] * coefficients[focus]


@exercise.ask(Pick())
def reading(story: Words) -> dict[Option, bool]:
    """Write $y$ for {{ story.y|code }} and $x$ for {{ story.focus|code }}.
    Think of {{ number }}. What does it measure?
    ---
    A coefficient holds fixed the other regressors of its own model, and only those. It predicts the variable on the
    left, in that variable's units. With logarithms of both variables, it compares percentages instead.
    """
    return only(story["number"], READINGS)


@exercise.ask(Pick())
def r_squared_after(story: Words) -> dict[Option, bool]:
    """Suppose that you {{ change }}, and fit the model again. Which says best what happens to $R^2$?
    ---
    {{ reason }}
    """
    return only(story["change"], EFFECTS)


@coefficients.slip
def separate_regressions(coefficients: Any, data: Any, story: Words) -> Any:
    """You fitted a regression for each variable by itself. Fit one model with all of them, to hold the others fixed."""
    for name in story["x"]:
        coefficients[term(name)] = ols(formula(story["y"], [name]), data).params.iloc[1]
    return coefficients


ROBUST = 'These are robust errors. For the usual ones, linearmodels needs `cov_type="unadjusted", debiased=True`.'
standard_errors.slip("robust_for_usual", lambda equation, data: ols(equation, data).HC0_se, ROBUST)
standard_errors.slip("robust_for_usual", lambda equation, data: ols(equation, data).HC1_se)
difference.slip("one_unit", lambda coefficients, focus: coefficients[focus], "This is for a difference of one unit.")
prediction.slip(
    "intercept_left_out", lambda prediction, coefficients: prediction - coefficients["Intercept"], "Add the intercept."
)
