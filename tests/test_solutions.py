"""The formulas in `solutions/`, against SciPy, statsmodels and linearmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from linearmodels import PanelOLS
from scipy import stats

from solutions import demand, geometry, inference, moments, normal_equations, panel, ranks, regression


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e6, 1), (0, 1e-6), (-50, 1e7)])
def test_moments_and_the_line(shift, scale):
    rng = np.random.default_rng(1)
    x = shift + scale * rng.integers(0, 9, 40)
    y = 3 + x / scale + rng.normal(size=40)
    line = stats.linregress(x, y)
    assert regression.fit(x, y) == pytest.approx((line.intercept, line.slope), rel=1e-8)
    assert moments.correlation(x, y) == pytest.approx(stats.pearsonr(x, y).statistic, rel=1e-9)
    assert (moments.variance(x), moments.covariance(x, y)) == pytest.approx(np.cov(x, y)[0], rel=1e-9)
    assert regression.residuals(x, y) == pytest.approx(
        sm.OLS(y, sm.add_constant(stats.zscore(x))).fit().resid, abs=1e-8
    )


@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e6, 1), (0, 1e-9), (0, 1e12)])
@pytest.mark.parametrize("levels", [4, 10**6], ids=["tied", "untied"])
def test_ranks_and_the_cosine(shift, scale, levels):
    x, y = shift + scale * np.random.default_rng(1).integers(levels, size=(2, 25))
    rank_x, rank_y = stats.rankdata(x), stats.rankdata(y)
    rho = pytest.approx(stats.spearmanr(x, y).statistic, rel=1e-9)
    assert moments.correlation(rank_x, rank_y) == rho
    assert (ranks.from_rank_differences(rank_x, rank_y) == rho) == (levels > 4)

    u, v = moments.deviations(x), moments.deviations(y)
    cosine = geometry.cosine(u @ v, np.linalg.norm(u), np.linalg.norm(v))
    assert cosine == pytest.approx(stats.pearsonr(x, y).statistic, rel=1e-9)


def test_quadrants_run_anticlockwise_and_leave_out_the_axes():
    x, y = np.repeat([[1, 1], [-1, 1], [-1, -1], [1, -1], [0, 1]], [1, 2, 3, 4, 5], axis=0).T
    assert geometry.quadrant_counts(x, y).tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(("shift", "x_scale", "y_scale"), [(0, 1, 1), (1e8, 1, 1), (0, 1e-6, 1e9)])
def test_inference_formulas(shift, x_scale, y_scale):
    rng = np.random.default_rng(1)
    near_x = rng.integers(0, 6, 30)  # Many ties.
    near_y = near_x + rng.integers(-6, 7, 30)
    # statsmodels loses digits on badly scaled data, so it gets them well scaled.
    fit, unit = sm.OLS(near_y, sm.add_constant(near_x)).fit(), y_scale / x_scale
    x, y, n = near_x * x_scale + shift, near_y * y_scale + shift, 30
    sxx, sxy = moments.sum_of_squares(x), moments.sum_of_products(x, y)
    explained, residual = inference.explained_ss(sxy, sxx), inference.residual_ss(x, y)
    r2, s2 = inference.r_squared(explained, moments.sum_of_squares(y)), inference.residual_variance(residual, n)
    se, df = inference.fitted_slope_se(x, y), inference.residual_df(n)
    t = inference.t_statistic(sxy / sxx, se)

    assert [explained, residual, s2] == close([y_scale**2 * ss for ss in (fit.ess, fit.ssr, fit.mse_resid)])
    assert [r2, inference.adjusted_r_squared(r2, n)] == close([fit.rsquared, fit.rsquared_adj])
    assert [inference.f_statistic(explained, s2), t, df] == close([fit.fvalue, fit.tvalues[1], fit.df_resid])
    assert [se, inference.slope_se(s2, sxx)] == close([fit.bse[1] * unit] * 2)
    assert inference.intercept_se(s2, sxx, np.mean(near_x * x_scale), n) == close(fit.bse[0] * y_scale)
    assert inference.t_statistic(sxy / sxx, se, null=2 * unit) == close(fit.t_test("x1 = 2").tvalue.item())
    interval = inference.interval(sxy / sxx, se, stats.t.isf(0.05, df))
    assert list(interval) == close(list(fit.conf_int(0.1)[1] * unit))


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, 0), (1e6, 1e10)])
def test_panel_formulas_on_shuffled_unbalanced_and_badly_scaled_rows(scale, shift):
    rng = np.random.default_rng(5)
    lengths = [7, 2, 1, 5]
    country = np.repeat(["d", "b", "c", "a"], lengths)
    data = pd.DataFrame({"country": country, "year": range(15), "weight": np.repeat([3, 0.01, 1, 40], lengths)})
    data["x"] = shift + scale * rng.integers(0, 5, 15)
    data["y"] = 1e3 * rng.normal(size=15)
    data = data.sample(frac=1, random_state=1)
    x, y, weight, group = (np.array(data[column].tolist()) for column in ("x", "y", "weight", "country"))

    assert panel.group_means(y, group) == close(data.groupby("country", sort=False).y.mean().tolist())
    assert panel.group_sums(y, group) == close(data.groupby("country", sort=False).y.sum().tolist())
    assert panel.weighted_mean(y, weight, weight.sum()) == close(np.average(y, weights=weight))
    slope = panel.weighted_slope(panel.within(x, group), panel.within(y, group), weight)
    rows = data.set_index(["country", "year"])
    assert slope == close(PanelOLS(rows.y, rows[["x"]], entity_effects=True, weights=rows.weight).fit().params["x"])


@pytest.mark.parametrize(("x_scale", "y_scale"), [(1, 1), (1e-7, 1e8), (10**9, 10**9)])
def test_raw_sums_with_ties_bad_scales_and_integers_that_would_overflow(x_scale, y_scale):
    x, y = np.array([1, 1, 2, 5, 5, 9]) * x_scale, np.array([4, 6, 5, 11, 9, 20]) * y_scale
    line = stats.linregress(x, y)
    assert normal_equations.raw_sums_fit(x, y) == close([line.intercept, line.slope])
    sums = normal_equations.residual_sums(x, y, line.intercept, line.slope)
    assert np.array(sums) / [y_scale, float(x_scale) * y_scale] == pytest.approx([0, 0], abs=1e-11)


def test_the_formulas_that_only_courses_use():
    x, y = np.array([[1, 2, 4, 7], [3, 2, 8, 9]])
    b = stats.linregress(x, y).slope
    assert regression.slope_from_raw_sums(x @ y, x @ x, len(x), x.mean(), y.mean()) == close(b)
    assert regression.rescaled_slope(b, 2.54, 0.454) == close(stats.linregress(2.54 * x, 0.454 * y).slope)
    tiny = 1e-4  # Per cent. For so small a change, the approximation is the curve itself.
    on_the_curve = 100 * (demand.quantity_ratio(-1.5, tiny) - 1)
    assert demand.approximate_change_pct(-1.5, tiny) == pytest.approx(on_the_curve, rel=1e-5)
