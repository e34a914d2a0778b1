"""The four core exercises, answered in code as a student would, for any variant's numbers."""

CORE = ["covariance-table", "residual-signs", "unit-conversion", "elasticity"]

WORKED = {
    "q1_y_bar": "q1_y_bar = q1_data['y'].mean()",
    "q1_x_bar": "q1_x_bar = q1_data['x'].mean()",
    "q1_dy": "q1_dy = q1_data['y'] - q1_y_bar\nq1_dy",
    "q1_dx": "q1_dx = q1_data['x'] - q1_x_bar",
    "q1_dy2": "q1_dy2 = q1_dy ** 2",
    "q1_dx2": "q1_dx2 = q1_dx ** 2",
    "q1_dxdy": "q1_dxdy = q1_dx * q1_dy\npd.DataFrame({'dx': q1_dx, 'dy': q1_dy, 'dxdy': q1_dxdy})",
    "q1_var_y": "n = len(q1_data)\nq1_var_y = q1_dy2.sum() / (n - 1)",
    "q1_var_x": "q1_var_x = q1_data['x'].var()",
    "q1_sd_y": "q1_sd_y = np.sqrt(q1_var_y)",
    "q1_sd_x": "q1_sd_x = q1_var_x ** 0.5",
    "q1_cov": "q1_cov = q1_dxdy.sum() / (n - 1)",
    "q1_r": "q1_r = round(q1_cov / (q1_sd_x * q1_sd_y), 4)\nprint('r =', q1_r)",
    "q2_fitted": "q2_fitted = q2_a + q2_b * q2_data['x']",
    "q2_residuals": "q2_residuals = q2_data['y'] - q2_fitted\nq2_residuals",
    "q2_positions": "q2_positions = ['above' if e > 0 else 'below' for e in q2_residuals]",
    "q3_a": "slope, q3_a = np.polyfit(q3_data['x'], q3_data['y'], 1)",
    "q3_b": "q3_b = q3_data['x'].cov(q3_data['y']) / q3_data['x'].var()",
    "q3_a_new_x": "q3_a_new_x = q3_a",
    "q3_b_new_x": "q3_b_new_x = q3_b / q3_x_factor",
    "q3_a_new_y": "q3_a_new_y = q3_a * q3_y_factor",
    "q3_b_new_y": "q3_b_new_y = q3_b * q3_y_factor",
    "q3_a_new_both": "metric = q3_data * [q3_x_factor, q3_y_factor]\n"
    "slope, q3_a_new_both = np.polyfit(metric['x'], metric['y'], 1)",
    "q3_b_new_both": "q3_b_new_both = slope",
    "q3_r_new": "q3_r_new = metric['x'].corr(metric['y'])",
    "q4_elasticity": "logs = np.log(q4_data)\nfit = np.polyfit(logs['price'], logs['quantity'], 1)\n"
    "q4_elasticity = fit[0]",
    "q4_log_alpha": "q4_log_alpha = fit[1]",
    "q4_alpha": "q4_alpha = np.exp(q4_log_alpha)",
    "q4_quantity_change_pct": "q4_quantity_change_pct = q4_elasticity * q4_price_change_pct",
    "q4_demand": "q4_demand = 'elastic' if abs(q4_elasticity) > 1 else 'inelastic'",
}

# Two fitted models, a printed summary and two plots, as the exercises on real data call for.
WITH_STATSMODELS = WORKED | {
    "q2_fitted": f"{WORKED['q2_fitted']}\nimport matplotlib.pyplot as plt\nplt.scatter(q2_data['x'], q2_data['y'])\n"
    "plt.plot(q2_data['x'], q2_fitted)\nplt.xlabel('x')\nplt.ylabel('y')\nplt.show()",
    "q3_a": "import statsmodels.formula.api as smf\nmodel = smf.ols('y ~ x', q3_data).fit()\n"
    "print(model.summary())\nq3_a = model.params['Intercept']",
    "q4_elasticity": "demand = smf.ols('np.log(quantity) ~ np.log(price)', q4_data).fit()\n"
    "plt.scatter(demand.fittedvalues, demand.resid)\nplt.axhline(0)\nplt.title('Residuals')\nplt.show()\n"
    "q4_elasticity = demand.params.iloc[1]",
    "q4_log_alpha": "q4_log_alpha = demand.params['Intercept']",
}
