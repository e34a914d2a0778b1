"""The four core exercises: the textbook's figures, and independent libraries."""

import numpy as np
import pytest
import statsmodels.api as sm

from grader.core.marking import mark_question
from tests.answering import classic, variant_of

CLASSICS = {
    "covariance-table": {
        "y_bar": 8,
        "x_bar": 4,
        "dy": [-4, 0, -2, 6],
        "dx": [6, -6, 3, -3],
        "dy2": [16, 0, 4, 36],
        "dx2": [36, 36, 9, 9],
        "dxdy": [-24, 0, -6, -18],
        "var_y": 18.6667,
        "var_x": 30,
        "sd_y": 4.3205,
        "sd_x": 5.4772,
        "cov": -16,
        "r": -0.6761,
    },
    "residual-signs": {
        "fitted": [6.4562, 1.9254, 8.7216],
        "residuals": [2.5438, 1.0746, -1.6216],
        "positions": ["above", "above", "below"],
    },
    "unit-conversion": {
        "a": -60.7461,
        "b": 3.2157,
        "a_new_x": -60.7461,
        "b_new_x": 1.266,
        "a_new_y": -27.5787,
        "b_new_y": 1.4599,
        "a_new_both": -27.5787,
        "b_new_both": 0.5748,
        "r_new": 0.8632,
    },
    "elasticity": {
        "elasticity": -1.5237,
        "log_alpha": 7.7568,
        "alpha": 2337.3638,
        "quantity_change_pct": -15.2372,
        "demand": "elastic",
    },
}


@pytest.mark.parametrize("name", CLASSICS)
def test_the_classic_has_exactly_these_parts_and_figures(name):
    variant = classic(name)
    assert [(part, variant.right_answer(part)) for part in variant.forms] == list(CLASSICS[name].items())


@pytest.mark.parametrize("seed", range(10))
def test_the_keys_agree_with_statsmodels(seed):
    units, curve = variant_of("unit-conversion", seed), variant_of("elasticity", seed)
    x, y, x_factor, y_factor = map(units.value, ("x", "y", "x_factor", "y_factor"))
    for ending, fx, fy in (
        ("", 1, 1),
        ("_new_x", x_factor, 1),
        ("_new_y", 1, y_factor),
        ("_new_both", x_factor, y_factor),
    ):
        fit = sm.OLS(y * fy, sm.add_constant(x * fx)).fit()
        assert [units.value(f"a{ending}"), units.value(f"b{ending}")] == pytest.approx(fit.params, rel=1e-9)
    log_alpha, beta = (
        sm.OLS(np.log(curve.value("quantity")), sm.add_constant(np.log(curve.value("price")))).fit().params
    )
    assert [curve.value("alpha"), curve.value("elasticity")] == pytest.approx([np.exp(log_alpha), beta], rel=1e-9)
    change = curve.value("price_change_pct")
    forms = [beta * change, 100 * ((1 + change / 100) ** beta - 1), 100 * beta * np.log1p(change / 100)]
    statuses = [
        mark_question(curve, {"quantity_change_pct": float(v)})["quantity_change_pct"].status
        for v in (*forms, np.mean([forms[0], forms[2]]))
    ]
    assert statuses == ["correct", "correct", "correct", "wrong"]
