"""The exercises on robust errors, causal designs, logits and series, against other libraries and published figures."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from linearmodels import IV2SLS, PanelOLS
from linearmodels.datasets import wage_panel

from grader.core.audit.students import solve
from grader.core.audit.textbook import by_hand
from grader.errors import InputError
from tests.answering import CORRECT, brief, handout, variant_of
from tests.causal_students import STUDENTS, as_printed, in_full

RNG = np.random.default_rng(4)
Z, NOISE, MORE = RNG.normal(0, 1, (3, 120)).round(2)
TABLE = pd.DataFrame(
    {"z": Z, "x": 20 + Z + NOISE, "y": 50 + 2 * Z + 3 * NOISE + MORE, "won": 1 * (Z + MORE > 0)}
).assign(
    firm=np.repeat(range(20), 6), year=np.tile(range(2001, 2007), 20), day=range(120), side=np.repeat(["N", "S"], 60)
)
ROLES = {
    "robust-errors": {"y": "y", "x": ["x", "z"]},
    "diff-in-diff": {"y": "y", "group": "side", "period": "year", "treated": "S", "start": 2004},
    "panel-regression": {"y": "y", "x": ["x", "z"], "unit": "firm", "period": "year"},
    "instrumental-variables": {"y": "y", "x": "x", "z": "z"},
    "binary-outcome": {"y": "won", "x": ["x", "z"]},
    "time-series": {"y": "y", "x": "x", "period": "day"},
}


def on_table(name, table, **options):
    return variant_of(name, csv=table.to_dict("list"), **ROLES[name] | options)


def words_of(variant):
    variables, question, parts = handout(variant)
    return variables["data"], " ".join(" ".join([question, *(part["prompt"] for part in parts.values())]).split())


def assert_solvable(variant):
    for copy, other in product((in_full, as_printed), (False, True)):
        answers = STUDENTS[variant.exercise.name](*words_of(variant), copy, other)
        assert brief(variant, answers) == dict.fromkeys(answers, CORRECT), (copy, other, answers)


@pytest.mark.parametrize("name", STUDENTS)
def test_two_styles_are_right_in_full_and_as_printed(name):
    assert_solvable(variant_of(name, 1))
    assert_solvable(on_table(name, TABLE))


def test_greenes_logit():
    variant = on_table(
        "binary-outcome", sm.datasets.spector.load_pandas().data, y="GRADE", x=["GPA", "TUCE", "PSI"], n="all"
    )
    assert variant.value("logit").round(3).tolist() == [-13.021, 2.826, 0.095, 2.379]


def test_wooldridges_two_way_effects():
    roles = {"y": "lwage", "x": ["married", "union", "expersq"], "unit": "nr", "n": "all"}
    variant = on_table("panel-regression", wage_panel.load(), **roles)
    slopes = variant.value("two_way_fit").params
    assert slopes[["married", "union"]].round(4).tolist() == [0.0467, 0.0800]
    assert variant.value("b_two_way") == slopes[variant.value("focus")]


def test_clustered_errors_of_other_methods_are_right_and_unclustered_ones_are_named():
    variant = variant_of("panel-regression", 2)
    data, story = variant.value("data"), variant.value("story")
    y, x, unit = story["y"], story["focus"], story["unit"]
    with_dummies = PanelOLS.from_formula(
        f"{y} ~ 1 + {x} + C(year) + EntityEffects", data.set_index([unit, "year"], drop=False)
    )
    within = data[[y, x]] - data.groupby(unit)[[y, x]].transform("mean")
    within -= within.groupby(data["year"]).transform("mean")
    demeaned = sm.OLS(within[y], within[x]).fit(cov_type="cluster", cov_kwds={"groups": data[unit]})
    for se in (with_dummies.fit(cov_type="clustered", cluster_entity=True).std_errors[x], demeaned.bse[x]):
        assert brief(variant, {"se": se})["se"][0] == "correct"
    assert brief(variant, {"se": with_dummies.fit().std_errors[x]})["se"] == ("wrong", 0, "unclustered")


def test_the_wrong_errors_of_two_stages_are_named():
    variant = variant_of("instrumental-variables", 2)
    data, story = variant.value("data"), variant.value("story")
    y, (x,), z = story["y"], story["x"], story["z"]
    second = smf.ols(f"{y} ~ guess", data.assign(guess=smf.ols(f"{x} ~ {z}", data).fit().fittedvalues)).fit()
    robust = IV2SLS.from_formula(f"{y} ~ 1 + [{x} ~ {z}]", data).fit()
    for se, slip in ((second.bse["guess"], "second_stage_by_hand"), (robust.std_errors[x], "robust_for_usual")):
        assert brief(variant, {"se_iv": se})["se_iv"] == ("wrong", 0, slip)


def lost(variant, answers):
    return [(part, slip) for part, (_, earned, slip) in brief(variant, answers).items() if earned < 1]


def test_robust_errors_in_both_stages_cost_once():
    variant = on_table("instrumental-variables", TABLE)
    fit = IV2SLS.from_formula("y ~ 1 + [x ~ z]", variant.value("data")).fit()
    answers = {"f": fit.first_stage.diagnostics["f.stat"].item(), "b_iv": fit.params["x"], "se_iv": fit.std_errors["x"]}
    assert lost(variant, answers) == [("f", "robust_for_usual")]


@pytest.mark.parametrize(("unit", "part"), [("firm", "b_unit"), ("C(firm)", "b_two_way")])
def test_effects_that_are_not_dummies_cost_once(unit, part):
    variant = on_table("panel-regression", TABLE, x="x")
    data = variant.value("data")
    pooled, one = (smf.ols(f"y ~ {terms}", data).fit().params["x"] for terms in ("x", f"x + {unit}"))
    two = smf.ols(f"y ~ x + {unit} + year", data).fit(cov_type="cluster", cov_kwds={"groups": data["firm"]})
    answers = {"b_pooled": pooled, "b_unit": one, "b_two_way": two.params["x"], "se": two.bse["x"]}
    assert lost(variant, answers) == [(part, "number_for_dummies")]


def test_a_probit_costs_once():
    variant = on_table("binary-outcome", TABLE, x="z")
    fit = smf.probit("won ~ z", variant.value("data")).fit(disp=False)
    probability = fit.predict(pd.DataFrame([variant.value("story")["case"]])).iloc[0]
    answers = {"logit": fit.params, "probability": probability, "ame": fit.get_margeff().margeff[0]}
    assert lost(variant, answers) == [("logit", "probit")]


def test_growth_in_decimals_costs_once():
    variant = variant_of("time-series", 1)
    answers = {part: variant.value(part) / 100 for part in ("mean_growth", "trend", "forecast")}
    answers["ar1"] = variant.value("ar1") / [100, 1]
    assert lost(variant, answers) == [("mean_growth", "hundred_left_out")]


@pytest.mark.parametrize(
    ("name", "table", "options", "message"),
    [
        ("diff-in-diff", TABLE, {"treated": 1}, "marks the treated group"),
        ("diff-in-diff", TABLE, {"start": None}, "name the first treated period"),
        ("diff-in-diff", TABLE, {"start": 1990}, "two rows before"),
        ("panel-regression", TABLE.assign(year=TABLE.year // 2), {}, "has two rows for year"),
        ("panel-regression", TABLE.assign(z=TABLE.firm**2), {}, "'z' does not vary"),
        ("panel-regression", TABLE.assign(C=Z), {"x": "C"}, "the name 'C'"),
        ("binary-outcome", TABLE.assign(won=TABLE.won + 1), {}, "only 0 and 1"),
        ("binary-outcome", TABLE.assign(won=1 * (Z > 0)), {}, "predicts y perfectly"),
        ("time-series", TABLE[::-1], {}, "sorted from the oldest"),
        ("time-series", TABLE.drop(60), {}, "skips a period"),
        ("time-series", TABLE, {"x": "z"}, "no logarithm"),
    ],
)
def test_a_table_that_does_not_suit_is_refused(name, table, options, message):
    with pytest.raises(InputError, match=message):
        on_table(name, table, **options)


@pytest.mark.parametrize(("n", "recognised"), [(40, True), (120, False)])
def test_the_audit_works_a_fitted_slope_by_hand_only_on_few_rows(n, recognised):
    variant = variant_of("instrumental-variables", n=n)
    assert ("first_stage" in by_hand(variant, solve(variant))["z-scores"]) == recognised
