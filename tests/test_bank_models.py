"""The exercises on regression models, against independent libraries."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from linearmodels import PanelOLS

from grader.core.marking import mark_question
from grader.core.plain import plain
from grader.errors import InputError
from solutions import transformations
from tests.answering import classic, marked, variant_of

FORMULAS = {
    "log-x": "y ~ np.log(x)",
    "log-y": "np.log(y) ~ x",
    "log-log": "np.log(y) ~ np.log(x)",
    "square": "y ~ I(x ** 2)",
    "reciprocal": "y ~ I(1 / x)",
}


def close(expected):
    return pytest.approx(np.asarray(expected), rel=1e-9, abs=1e-11)


def within_fit(data):
    indexed = data.set_index(["country", "year"])
    return PanelOLS(indexed.y, indexed[["x"]], entity_effects=True, weights=indexed.get("weight")).fit()


def time_means(data):
    means = data.groupby("country")[["x", "y"]].mean()
    return {"x_means": means.x, "y_means": means.y}


def demeaned(data):
    return data[["x", "y"]] - data.groupby("country")[["x", "y"]].transform("mean")


def fixed_effects(data, givens):
    return time_means(data) | {
        "x_within": demeaned(data).x,
        "y_within": demeaned(data).y,
        "b_within": within_fit(data).params["x"],
        "intercepts": within_fit(data).estimated_effects.groupby(level=0).mean().squeeze(),
        "b_pooled": smf.ols("y ~ x", data).fit().params["x"],
    }


def weighted_fixed_effects(data, givens):
    within = demeaned(data)
    return time_means(data) | {
        "squares": (within.x**2).groupby(data.country).sum(),
        "products": (within.x * within.y).groupby(data.country).sum(),
        "b_within": within_fit(data).params["x"],
        "x_bar": np.average(data.x, weights=data.weight),
        "b_pooled": smf.wls("y ~ x", data, weights=data.weight).fit().params["x"],
    }


def ols_by_hand(data, givens):
    a, b = smf.ols("y ~ x", data).fit().params
    misses = data.y - np.polyval([givens["b_guess"], givens["a_guess"]], data.x)
    return {
        "ols": lambda x, y: np.polyfit(x, y, 1)[::-1],
        "a": a,
        "b": b,
        "residual_sums": lambda x, y, a, b: np.vander(x, 2, increasing=True).T @ (y - np.polyval([b, a], x)),
        "guess_sums": (misses.sum(), misses @ data.x),
        "centred_sums": (len(data) - 1) * data.cov().x[["y", "x"]],
    }


def population_and_sample(data, givens):
    sample = pd.DataFrame({"x": givens["sample_x"], "y": givens["sample_y"]})
    truth, estimate = smf.ols("y ~ x", data).fit(), smf.ols("y ~ x", sample).fit()
    return {
        "conditional_means": data.groupby("x").y.mean(),
        "overall_mean": data.y.mean(),
        "beta": truth.params["x"],
        "a": estimate.params["Intercept"],
        "b": estimate.params["x"],
        "disturbances": sample.y - truth.predict(sample),
        "residuals": estimate.resid,
    }


def linearise(data, givens):
    fits = {name: smf.ols(formula, data).fit() for name, formula in FORMULAS.items()}
    best = max(fits, key=lambda name: fits[name].rsquared)
    a, b = fits[best].params
    fitted = fits[best].predict(pd.DataFrame({"x": [givens["x_new"]]}))[0]
    prediction = np.exp(fitted) if FORMULAS[best].startswith("np.log") else fitted
    return {"r_before": data.x.corr(data.y), "transformation": best, "a": a, "b": b, "prediction": prediction}


def consumption_function(data, givens):
    fit = smf.ols("consumption ~ income", data).fit()
    a, b = fit.params
    low, high = fit.conf_int(alpha=0.1).loc["income"]
    return {
        "mpc": b,
        "a": a,
        "se": fit.bse["income"],
        "t_zero": fit.tvalues["income"],
        "t_one": fit.t_test("income = 1").tvalue.item(),
        "supported": "yes" if low > 0 and high < 1 else "no",
        "forecast": fit.predict(pd.DataFrame({"income": [givens["new_income"]]}))[0],
        "income_needed": np.roots([b, a - givens["target"]])[0],
    }


CASES = [
    (fixed_effects, {}),
    (fixed_effects, {"countries": 2}),
    (fixed_effects, {"countries": 6, "years": 20, "balanced": False}),
    (weighted_fixed_effects, {}),
    (weighted_fixed_effects, {"countries": 2, "years": 4, "balanced": True}),
    (weighted_fixed_effects, {"countries": 6, "years": 20}),
    (ols_by_hand, {}),
    (ols_by_hand, {"n": 1000}),
    (population_and_sample, {}),
    (linearise, {}),
    (linearise, {"n": 1000}),
    (consumption_function, {}),
    (consumption_function, {"n": 8}),
    (consumption_function, {"n": 60}),
]
WITHOUT_A_LIBRARY = {"absorbed", "linear_models", "method"}


@pytest.mark.parametrize("seed", [None, 1, 2, 3])
@pytest.mark.parametrize(("student", "options"), CASES)
def test_library_calls_match_the_reference_and_earn_full_marks(student, options, seed):
    name = student.__name__.replace("_", "-")
    variant = classic(name) if seed is None else variant_of(name, seed, **options)
    answers = student(pd.DataFrame(variant.handed_out["data"]), variant.handed_out)
    assert answers.keys() == variant.forms.keys() - WITHOUT_A_LIBRARY
    for part, answer in answers.items():
        if callable(answer):
            returned = variant.parts[part].answer(answer, variant.forms[part])["returned"]
            assert np.array(variant.right_answer(part)["returned"]) == close(returned)
            answers[part] = variant.value(part)  # The library's own would be refused as a fitting routine.
        else:
            assert variant.value(part) == (answer if isinstance(answer, str) else close(answer)), part
    verdicts = marked(variant, answers)
    assert {part: verdicts[part].status for part in answers} == dict.fromkeys(answers, "correct")


CLASSICS = {
    "fixed-effects": {"x_means": [5.1, 7.9, 10.5], "b_within": -0.541, "b_pooled": 0.5883},
    "weighted-fixed-effects": {"weights": [0.25, 0.75], "squares": [10, 10], "products": [4.1, 1.9], "b_within": 0.245},
    "ols-by-hand": {"a": -60.7461, "b": 3.2157, "centred_sums": [616.3333, 191.6667]},
    "population-and-sample": {"conditional_means": [360, 420, 480, 540, 600], "beta": 0.6, "a": 162, "b": 0.535},
    "linearise": {"a": -1.1376, "b": 1.6292},
    "consumption-function": {"mpc": 0.7221, "t_one": -6.5948},
}


@pytest.mark.parametrize("name", CLASSICS)
def test_classic_figures(name):
    variant = classic(name)
    assert {part: np.round(variant.value(part), 4).tolist() for part in CLASSICS[name]} == CLASSICS[name]


def test_straightness_is_each_regressions_r_squared():
    data = pd.DataFrame({"x": [1, 2, 2, 5, 9, 40], "y": [3e6, 5e6, 4e6, 9e6, 11e6, 15e6]})
    found = transformations.straightness(data.x.to_numpy(), data.y.to_numpy())
    assert found == {name: close(smf.ols(formula, data).fit().rsquared) for name, formula in FORMULAS.items()}


def test_a_population_has_its_means_on_a_line_and_contains_its_sample():
    for seed in range(20):
        givens = variant_of("population-and-sample", seed).handed_out
        data = pd.DataFrame(givens["data"])
        assert np.diff(data.groupby("x").y.mean(), 2) == close([0, 0, 0])
        assert set(zip(givens["sample_x"], givens["sample_y"], strict=True)) <= set(zip(data.x, data.y, strict=True))


def test_the_balanced_shortcut_is_named_on_an_unbalanced_panel():
    variant = variant_of("weighted-fixed-effects")
    data = pd.DataFrame(variant.handed_out["data"])
    verdict = mark_question(variant, {"x_bar": float(data.weight @ data.x / data.year.nunique())})["x_bar"]
    assert (verdict.status, verdict.diagnosis) == ("wrong", "balanced_shortcut")


def test_a_sound_fit_after_the_wrong_transformation_is_carried():
    variant = classic("linearise")
    data = pd.DataFrame(variant.handed_out["data"])
    a, b = smf.ols(FORMULAS["log-log"], data).fit().params
    answers = {"r_before": data.x.corr(data.y), "transformation": "log-log", "a": a, "b": b}
    verdicts = mark_question(variant, {part: plain(answer) for part, answer in answers.items()})
    assert [verdicts[part].status for part in answers] == ["correct", "wrong", "carried", "carried"]


def test_a_function_that_fixes_n_fails():
    def eight_points_only(x, y):
        b = (8 * x @ y - x.sum() * y.sum()) / (8 * x @ x - x.sum() ** 2)
        return (y.sum() - b * x.sum()) / 8, b

    variant = variant_of("ols-by-hand")
    assert marked(variant, {"ols": eight_points_only})["ols"].status == "wrong"


@pytest.mark.parametrize(
    ("name", "option", "value"),
    [
        ("fixed-effects", "countries", 7),
        ("weighted-fixed-effects", "years", 3),
        ("ols-by-hand", "n", 4),
        ("linearise", "n", 7),
        ("consumption-function", "n", 61),
    ],
)
def test_an_option_out_of_range_is_refused(name, option, value):
    with pytest.raises(InputError, match=f"{option} must be from"):
        variant_of(name, **{option: value})
