from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._claims import dealt, judged
from exercises._model_claims import INFLUENCE
from exercises._samples import Givens, Words, evenly, measured, named, noise, one_of, some_of
from exercises._specifying import estimable, singled_out
from exercises._studies import FLATS, HARVESTS, MARKS, STATES
from grader import Columns, Data, Exercise, Match, Model, Names, Option, Size, TrueFalse, formula, ols, term
from solutions import regression

DATA = Data(FLATS, MARKS, HARVESTS, STATES, x=(1, 8), least=12)
POINTS = 80

FAULTS = [
    Option("none", "There is no clear fault.", "The plot gives no reason to change the model."),
    Option("curve", "The relation is not linear.", "The model lacks a curved term, such as a square."),
    Option("fan", "The errors' variance is not constant.", "The errors are heteroskedastic: their spread changes."),
    Option("outlier", "There is one outlier.", "A single case is very far from its predicted value."),
    Option("groups", "A dummy is missing.", "The model ignores two groups that have different intercepts."),
]
SIGNS = {
    "none": "an even band around zero, as a good model gives",
    "curve": "a bend: the residuals have one sign in the middle, and the other at both ends",
    "fan": "a fan: the residuals spread out towards one side",
    "outlier": "one point far from an otherwise even band",
    "groups": "two separate bands, one above zero and one below",
}


def plot_with(rng: Generator, fault: str) -> Words:
    """Real residuals of a line, so that they have no mean and no trend."""
    place, errors, sign = evenly(rng, POINTS), noise(rng, 1, POINTS), one_of(rng, [-1, 1])
    errors -= np.polyval(np.polyfit(place, errors, 4), place)  # Or chance would bend some plots that have no curve.
    if fault == "curve":
        errors += sign * 22 * (place - 0.5) ** 2
    elif fault == "fan":
        sizes = np.concatenate([rng.permutation(np.linspace(-1, 1, 8)) for _ in range(POINTS // 8)])  # An even fan.
        errors = (sizes + 0.15 * errors) * (0.55 + sign * (place - 0.5))
    elif fault == "outlier":
        errors[rng.integers(POINTS // 4, 3 * POINTS // 4)] = sign * rng.uniform(8, 10)
    elif fault == "groups":
        errors += 4.5 * np.concatenate([rng.permutation([-1, -1, 1, 1]) for _ in range(POINTS // 4)])
    residuals = regression.residuals(place, errors)
    return {"x": measured(20 + 60 * place, 1), "y": measured(9 * residuals / np.abs(residuals).max(), 2)}


def study(rng: Generator, n: Size = None, csv: Columns | None = None, y: Names = None, x: Names = None) -> Givens:
    """These plots show the residuals of four regressions from other studies.

    {% for plot in story.plots -%}
    {{ scatter(plot.x, plot.y, title="Plot " ~ loop.index, xlabel="Fitted value", ylabel="Residual", size=(340, 250),
               xlim=(15, 85), ylim=(-10, 10), lines=[(0, 0)], alt="Residual plot " ~ loop.index ~ " of four.") }}
    {% endfor %}

    Now for your own data. {{ about(story) }}
    Use `{{ q }}data`. Regress {{ story.y|code }} on {{ story.x|map("code")|join(", ") }} and an intercept.
    """

    def sample() -> Givens:
        givens = DATA.draw(rng, n, csv, y=y, x=x)
        data, story = givens["data"], givens["story"]
        story |= singled_out(rng, story) | dealt(rng, INFLUENCE) | {"equation": formula(story["y"], story["x"])}
        if not story["real"]:
            column, story["spoilt"] = data[story["focus"]], int(rng.integers(len(data)))
            data.loc[story["spoilt"], story["focus"]] = round(column.mean() + rng.uniform(5, 7) * column.std())
        story["faults"] = some_of(rng, FAULTS, 4)
        story["plots"] = [plot_with(rng, fault) for fault in story["faults"]]
        return givens

    return estimable(sample, spare_row=True)


exercise = Exercise(
    "residual-plots",
    title="Residual plots, leverage and influence",
    topic="Diagnostics",
    draw=study,
    classic=lambda: study(np.random.default_rng(0)),
    show_code=True,
)
exercise.step("focus", lambda story: term(story["focus"]))
exercise.step("signs", lambda story: [SIGNS[fault] for fault in story["faults"]])
exercise.use(Model, "model", formula=lambda story: story["equation"], worked=False)
exercise.step("distances", lambda model_fit: model_fit.get_influence().cooks_distance[0], exact=True)
exercise.step("rest", lambda data, distances: data.drop(data.index[distances.argmax()]), exact=True)
exercise.use(Model, "second", formula=lambda story: story["equation"], data="rest", worked=False)
exercise.require(lambda story, distances: story["real"] or distances.argmax() == story["spoilt"])


@exercise.ask(Match(), weight=1.5)
def faults(story: Words) -> dict[str, Option]:
    """Match each plot to what it suggests. Each answer is used once.
    ---
    {% for sign in signs %}Plot {{ loop.index }} shows {{ sign }}. {% endfor %}
    """
    return {f"Plot {number}": fault for number, fault in enumerate(named(FAULTS, story["faults"]), 1)}


@exercise.ask()
def b_all(model_coefficients: Any, focus: str) -> Any:
    """In your own regression, what is the coefficient of {{ story.focus|code }}?"""
    return model_coefficients[focus]


@exercise.ask(valid=(0, 1))
def leverage(model_fit: Any) -> Any:
    """The largest leverage of any row. (Leverages are the diagonal of the hat matrix.)
    ---
    The mean leverage is the number of coefficients divided by the number of rows, {{ (len(story.x) + 1) / len(data) }}.
    A row with more than two or three times the mean has unusual regressors, and so it is able to move the fit.
    """
    return model_fit.get_influence().hat_matrix_diag.max()


@exercise.ask(valid=(0, None))
def cooks_distance(distances: Any) -> Any:
    """The largest Cook's distance of any row.
    ---
    It measures how far all the fitted values move when a row is left out. It grows with the row's leverage and with
    the size of its residual. The largest is in row {{ distances.argmax() }}, counting from 0.
    """
    return distances.max()


@exercise.ask()
def b_without(second_coefficients: Any, focus: str) -> Any:
    """Leave out the row with the largest Cook's distance, and fit the model again. What is the coefficient of
    {{ story.focus|code }} now?
    ---
    One row of {{ len(data) }} moved the slope by {{ abs(b_all - b_without) }}. {% if story.real %}Check such a
    row, and if it is no mistake, report both fits.{% else %}The simulation put a wrong value of
    {{ story.focus|code }} in that row, as a typing mistake would. The true slope is {{ story.truth[story.focus] }}.
    {% endif %}
    """
    return second_coefficients[focus]


@exercise.ask(TrueFalse())
def claims(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, INFLUENCE)


@b_without.slip
def largest_residual_dropped(data: Any, model_fit: Any, story: Words, focus: str) -> Any:
    """You left out the row with the largest residual. Influence depends on leverage too."""
    return ols(story["equation"], data.drop(model_fit.resid.abs().idxmax())).params[focus]
