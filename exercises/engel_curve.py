from functools import cache

import numpy as np
from numpy.random import Generator

from exercises._elasticity import PercentChange
from exercises._samples import Givens, Words, check_size, measured, one_of
from grader import Exercise, Line, Option, Pick
from solutions import regression
from solutions.arrays import Vector

# The data are real, so only the reason for looking at them varies.
INTROS = [
    "A historian wants to know how the budgets of poorer and richer working families differed.",
    "A museum is preparing a display on what workers' families could afford in the nineteenth century.",
    "An economist who measures poverty by spending on food goes back to the data behind that idea.",
]


@cache
def households() -> Vector:
    from statsmodels.datasets import engel  # Slow to import, and marking does not need it.

    return np.asarray(engel.load_pandas().data[["income", "foodexp"]])


def budgets(rng: Generator, n: int = 40) -> Givens:
    r"""{{ story.intro }} In 1857 Ernst Engel studied the budgets of Belgian working-class households. You have
    {{ "all 235" if len(income) == 235 else "your own random sample of " ~ len(income) ~ " of the 235" }} in the
    data set, with each one's yearly `income` and spending on `food`, in Belgian francs.

    {% if len(income) <= 30 %}{{ table({"Income": income, "Food": food}) }}{% endif %}

    {{ scatter(income, food, xlabel="income (francs)", ylabel="spending on food (francs)",
               alt="Scatter plot of food spending against income. The points rise to the right.") }}

    Fit an Engel curve of constant elasticity, $\ln(\text{food}) = a + b \, \ln(\text{income})$, by least squares.

    *Data: Engel (1857), as used by Koenker and Bassett (1982), Econometrica 50, 43–61. Public domain;
    {% if in_notebook %}taken from statsmodels and {% endif %}rounded to two decimals.*
    """
    check_size(n, 10, 200)
    rows = rng.choice(households(), n, replace=False)
    # Inside the sample's own range, so that the prediction is no extrapolation.
    income = round(rng.uniform(*np.quantile(rows[:, 0], [0.05, 0.95])), -1)
    story = {"intro": one_of(rng, INTROS), "poorer": bool(rng.integers(2))}
    return survey(story, rows, rng.integers(70, 131) / 10, int(income))


def survey(story: Words, rows: Vector, change_pct: float, income: int) -> Givens:
    data = dict(zip(("income", "food"), measured(rows, 2).T, strict=True))
    return {"story": story, "data": data, "income_change_pct": change_pct, "family_income": income}


engel = Exercise(
    "engel-curve",
    title="Income and spending on food",
    topic="Functional form",
    draw=budgets,
    classic=lambda: survey({"intro": INTROS[0]}, households(), 10, 1000),
)
engel.require(lambda elasticity: 0.73 < elasticity < 0.98)
# These keep the line through the origin apart from the right one, and the slope in francs apart from other slips.
engel.step("in_francs", lambda income, food: regression.fit(income, food).b)
engel.require(lambda line_a, in_francs: abs(line_a) > 0.1 and abs(line_a - in_francs) > 0.03)
engel.require(lambda line_cov, line_sd_x, in_francs: abs(line_cov / line_sd_x - in_francs) > 0.005)
# Near the mean income, a wrong slope gives almost the right prediction.
engel.require(lambda family_log, line_x_bar: abs(family_log - line_x_bar) > 0.12)
log_income = engel.step("log_income", lambda income: np.log(income))


@engel.step
def log_food(food: Vector) -> Vector:
    r"""Write $x = \ln(\text{income})$ and $y = \ln(\text{food})$. In logs, the richest households are closer to
    the rest, and a curve of constant elasticity is a line.

    {{ scatter(log_income, log_food, lines=[(line_a, elasticity)], xlabel="ln income", ylabel="ln food",
               alt="Log food spending against log income, with the rising least-squares line.") }}
    """
    return np.log(food)


line = engel.use(Line, "line", x=log_income, y=log_food)
line.reword("x_on_y", "You regressed income on food. Spending on food is the dependent variable.", name="axes_swapped")
engel.ask(
    line.b,
    "The estimated income elasticity of spending on food.",
    """With both variables in logs, the slope is the elasticity. Among these households, 1% more income goes with
    about {{ elasticity|n(2) }}% more spending on food.""",
    name="elasticity",
)
engel.ask(
    engel.use(PercentChange, elasticity=line.b, change_pct="income_change_pct").result,
    """One household has {{ income_change_pct }}% more income than another. By what percentage is its predicted
    spending on food higher? Write 25% as `25`.""",
    name="food_change_pct",
)


@engel.require
def no_form_two_per_cent_off(log_income: Vector, log_food: Vector, elasticity: float, income_change_pct: float) -> bool:
    """Or an answer that is 2% too low could pass as one of the change's other two right forms: by logs, or by the
    curve. Their slope may be exact, or from the short formula."""
    x, y, n, change = log_income, log_food, len(log_food), income_change_pct / 100
    x_bar, y_bar = means = np.mean([x, y], axis=1).round(4)
    if abs([np.mean([x, y], axis=1), np.round([x, y], 4).mean(axis=1)] - means).max() > 4.4e-5:
        return False  # A mean could be rounded either way, which widens the slopes that are accepted.
    slopes = np.array([elasticity, (x @ y - n * x_bar * y_bar) / (x @ x - n * x_bar**2)])
    by_logs, by_curve = np.array([slopes * np.log1p(change), (1 + change) ** slopes - 1]) / (elasticity * change)
    return bool(by_logs.max() < 0.976 and by_curve.min() > 0.984)


family_log = engel.step("family_log", lambda family_income: np.log(family_income))
# From the means, since the rounding of the intercept and that of the slope largely cancel.
fitted_log = engel.step(
    "fitted_log",
    lambda elasticity, family_log, line_x_bar, line_y_bar: line_y_bar + elasticity * (family_log - line_x_bar),
)


@engel.ask(places=2, valid=(0, None))
def family_food(fitted_log: float) -> float:
    r"""The spending on food, in francs, that the fitted curve gives at an income of {{ family_income }} francs.
    Make no correction for the error variance.
    ---
    The intercept is $a = \bar y - b \bar x = {{ line_y_bar }} - {{ elasticity }} \times {{ line_x_bar }}
    \approx {{ line_a }}$.
    The fitted log is ${{ line_a }} + {{ elasticity }} \times \ln {{ family_income }} \approx {{ fitted_log }}$.
    Undo the log: $e^{ {{ fitted_log }} } \approx {{ family_food|n(2) }}$ francs, or
    {{ (100 * family_food / family_income)|n(0) }}% of that income.
    """
    return float(np.exp(fitted_log))


@engel.ask(Pick())
def budget_share(story: Words, elasticity: float) -> dict[Option, bool]:
    """{% set two = ["poorer", "richer"] if story.get("poorer") else ["richer", "poorer"] -%}
    What does the fitted curve say about {{ two[0] }} households, compared with {{ two[1] }} ones?
    ---
    The elasticity is above 0, so spending on food rises with income. It is below 1, so that spending rises by a
    smaller percentage than income does, and its share falls. This is *Engel's law*: food is a necessity.
    """
    who, options = "Poorer" if story.get("poorer") else "Richer", {}
    for amount in (-1, 1):  # How each moves as income rises.
        for share in (-1, 1):
            sign = -1 if story.get("poorer") else 1
            francs, size = "more" if sign * amount > 0 else "fewer", "greater" if sign * share > 0 else "smaller"
            usual = f"{who} households spend {francs} francs on food, and a {size} share of income."
            short = f"They spend {francs} francs on food, and a {size} share of income."
            option = Option(f"{amount:+}{share:+}", usual, short)
            options[option] = amount * elasticity > 0 and share * (elasticity - 1) > 0
    return options


LEVELS = "This slope is in francs of food per franc of income. An elasticity needs both variables in logs."
log_income.slip("levels_for_logs", lambda income: income, LEVELS)
log_food.slip("levels_for_logs", lambda food: food)
log_income.slip("one_side_logged", lambda income: income, "You took the log of food only. Take that of income too.")
log_food.slip("only_income_logged", lambda food: food, "You took the log of income only. Take that of food too.")
fitted_log.slip("no_constant", lambda elasticity, family_log: elasticity * family_log, "Your line has no intercept.")
family_food.slip("not_exponentiated", lambda fitted_log: fitted_log, "This is the fitted log. Undo it to get francs.")
family_food.slip(
    "income_not_logged",
    lambda line_a, elasticity, family_income: line_a + elasticity * family_income,
    "The line is in logs. Put in the log of the income, and then undo the log of the result.",
)
budget_share.slip(
    "share_taken_for_amount",
    lambda: "-1-1",
    "The amount and the share are different things. Which of them does the sign of the elasticity tell you?",
)
