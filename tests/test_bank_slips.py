"""Mistakes that students make with real libraries get their true names in the bank's exercises."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from tests.answering import CARRIED, brief, classic, marked, variant_of


def test_vectors_that_are_not_centred_are_named_and_the_rest_is_carried():
    variant = classic("pearson-geometry")
    u, v = variant.value("x"), variant.value("y")
    cosine = u @ v / np.linalg.norm(u) / np.linalg.norm(v)
    answers = {"u": u, "v": v, "dot": u @ v, "norm_u": np.linalg.norm(u), "norm_v": np.linalg.norm(v)}
    verdicts = brief(variant, answers | {"cosine": cosine, "angle": np.degrees(np.arccos(cosine)), "r": cosine})
    assert list(verdicts.values()) == [("wrong", 0, "not_centred")] * 2 + [CARRIED] * 6


def test_no_constant_is_named_once():
    variant = classic("predict-grades")
    fit = sm.OLS(variant.value("y"), variant.value("x")).fit()
    answers = {"b": fit.params[0], "a": 0, "r_squared": fit.rsquared, "prediction": 50 * fit.params[0]}
    assert list(brief(variant, answers).values()) == [("wrong", 0, "no_constant")] + [CARRIED] * 3


@pytest.mark.parametrize("seed", range(5))
def test_polyfit_unpacked_the_wrong_way_is_named_once(seed):
    variant = variant_of("ols-line", seed)
    x, y = variant.value("x"), variant.value("y")
    a, b = np.polyfit(x, y, 1)
    misses = y - a - b * x
    answers = {"b": b, "a": a, "fitted_at_mean": a + b * x.mean(), "residuals": misses, "ssr": misses @ misses}
    assert list(brief(variant, answers).values()) == [("wrong", 0, "coefficients_swapped")] + [CARRIED] * 4


@pytest.mark.parametrize(
    ("name", "part", "answer", "slip"),
    [
        ("covariance-table", "sd_x", np.std([10, -2, 7, 1]), "divided_by_n"),
        ("unit-conversion", "b_new_x", 3.2157, "slope_not_rescaled"),
        ("slope-inference", "reject", "no", "decision_reversed"),
        ("slope-inference", "p", stats.t.cdf(5.4076, 10), "cdf_for_p"),
        ("slope-inference", "se", 8.2326 / 12**0.5, "error_of_a_mean"),
        ("regression-output", "r_squared", 74.52, "factor_of_100"),
        ("eyeball-line", "b", 154.17 / 66.83, "ratio_of_levels"),
        ("elasticity", "alpha", 10**7.7568, "wrong_antilog"),
    ],
)
def test_a_first_years_mistake_gets_its_true_name(name, part, answer, slip):
    assert brief(classic(name), {part: answer})[part] == ("wrong", 0, slip)


def test_a_fitting_routine_earns_nothing_where_the_prompt_rules_it_out():
    from numpy import polyfit as by_another_name

    def fit(x, y):
        b = pd.Series(x).cov(pd.Series(y)) / x.var(ddof=1)
        return y.mean() - b * x.mean(), b

    variant = classic("ols-by-hand")
    for cheat in (lambda x, y: by_another_name(x, y, 1)[::-1], lambda x, y: stats.linregress(x, y)[1::-1]):
        verdict = marked(variant, {"ols": cheat})["ols"]
        assert (verdict.credit, verdict.diagnosis) == (0, "forbidden_routine")
    assert marked(variant, {"ols": lambda x, y: fit(x, y)})["ols"].status == "correct"


def test_multiple_regression_names_the_slips_of_a_student_with_statsmodels():
    variant = variant_of("multiple-regression")
    data, story = variant.value("data"), variant.value("story")
    y, x = data[story["y"]], data[story["x"]]
    fit = sm.OLS(y, sm.add_constant(x)).fit()
    alone = {name: np.polyfit(x[name], y, 1)[0] for name in x}
    for slip, part, answer in [
        ("no_constant", "coefficients", sm.OLS(y, x).fit().params),
        ("separate_regressions", "coefficients", {"const": fit.params["const"]} | alone),
        ("robust_for_usual", "standard_errors", fit.HC1_se),
        ("adjusted_for_plain", "r_squared", fit.rsquared_adj),
        ("one_unit", "difference", fit.params[story["focus"]]),
        ("intercept_left_out", "prediction", sum(fit.params[name] * at for name, at in story["case"].items())),
    ]:
        assert brief(variant, {part: answer})[part][2] == slip


def test_whites_test_and_a_pooled_slope_are_named():
    variant = variant_of("robust-errors")
    data, story = variant.value("data"), variant.value("story")
    x = sm.add_constant(data[story["x"]])
    statistic, p, *_ = sm.stats.het_white(sm.OLS(data[story["y"]], x).fit().resid, x)
    found = brief(variant, {"bp": statistic, "bp_p": p})
    assert (found["bp"][2], found["bp_p"][0]) == ("whites_test", "carried")

    variant = variant_of("interactions")
    data, story = variant.value("data"), variant.value("story")
    pooled = sm.OLS(data[story["y"]], sm.add_constant(data[story["x"]])).fit().params.iloc[1]
    assert brief(variant, {"slope_0": pooled})["slope_0"][2] == "pooled_slope"
