"""Simulated first-year students, each of whom makes one realistic mistake, written from the handouts alone."""

import re
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

SOLVERS = {}
MISTAKES = []  # (exercise, label, description, work), where work(givens, text, parts) gives {part: answer}
NUMBER = r"-?\d+(?:\.\d+)?"
COMMON = {
    "swapped": "Regresses x on y, as with the arguments of polyfit or SLOPE in the wrong order.",
    "no_constant": "Fits through the origin, as statsmodels does without add_constant.",
    "mixed_divisors": "Divides np.cov, which uses n - 1, by np.var, which uses n.",
    "over_syy": "Divides Sxy by Syy for the slope.",
    "r_as_slope": "Takes the correlation for the slope.",
    "sd_for_variance": "Divides the covariance by the standard deviation of x for the slope.",
    "rounded_slope": "Rounds the slope to two decimals and goes on from there.",
    "rounded_means": "Rounds the means to one decimal and goes on from there.",
    "intercept_plus": "Finds the intercept as the mean of y plus b times the mean of x.",
    "coefficients_exchanged": "Takes the intercept for the slope, and the slope for the intercept.",
    "mixed_sds": "Divides np.cov, which uses n - 1, by two values of np.std, which uses n.",
    "no_root": "Leaves the square root out of the denominator of r.",
    "r_squared_for_r": "Gives the square of r for r.",
    "unsigned_r": "Takes r as the positive root of R squared.",
    "se_over_n": "Divides the sum of squared residuals by n, not n - 2.",
    "se_over_n_minus_1": "Divides the sum of squared residuals by n - 1, not n - 2.",
    "se_of_regression": "Takes the standard error of the regression for that of the slope.",
    "se_no_root": "Takes the variance for the standard error.",
    "residuals_reversed": "Computes residuals as fitted minus observed.",
    "no_intercept": "Leaves the intercept out of a prediction.",
    "log10": "Uses base-10 logs, as the LOG key of a calculator or a spreadsheet does.",
    "not_unlogged": "Gives a value on the log scale, without transforming back.",
    "linear_change": "Multiplies the elasticity by the percentage change, though the change is not small.",
    "proportion": "Gives a proportion where a percentage is asked for.",
    "ratio_as_change": "Does not subtract 1 from the ratio of the two predictions.",
    "levels": "Fits the line without taking logs.",
    "mean_of_slopes": "Averages the countries' separate slopes for the within slope.",
    "grand_means": "Subtracts the means of all the rows, not each country's own.",
}


def answer(exercise, slip, givens, text, parts):
    """One student's answers, rounded as the hints say. `slip` is the mistake's label, or None."""
    answers = SOLVERS[exercise](slip, givens, text.replace("−", "-"), parts)
    return {part: rounded(value, parts[part]["hint"]) for part, value in answers.items()}


def rounded(value, hint):
    if isinstance(value, str):
        return value
    if np.ndim(value):
        return [rounded(item, hint) for item in value]
    if "whole number" in hint:
        return int(value)
    if "significant" in hint:
        return float(f"{value:.3g}")
    places = re.search(r"(\d+) decimal", hint)
    return round(float(value), int(places[1]) if places else 2)


def solver(common="", **own):
    """Register the solver of the exercise it is named for, with labels from COMMON and mistakes of its own."""

    def register(solve):
        exercise = solve.__name__.replace("_", "-")
        SOLVERS[exercise] = solve
        for label, description in ({label: COMMON[label] for label in common.split()} | own).items():
            MISTAKES.append((exercise, label, description, partial(answer, exercise, label)))
        return solve

    return register


def columns(givens, names="x y"):
    return [givens["data"][name].to_numpy(float) for name in names.split()]


def numbers(text):
    return [float(number) for number in re.findall(NUMBER, text)]


def mean(values, slip=None):
    return round(values.mean(), 1) if slip == "rounded_means" else values.mean()


def sums(x, y, slip=None):
    """Sxx, Syy and Sxy."""
    dx, dy = x - mean(x, slip), y - mean(y, slip)
    return dx @ dx, dy @ dy, dx @ dy


def corr(x, y, slip=None):
    sxx, syy, sxy = sums(x, y, slip)
    r = sxy / np.sqrt(sxx * syy)
    return {
        "mixed_sds": r * len(x) / (len(x) - 1),
        "no_root": sxy / (sxx * syy),
        "r_squared_for_r": r**2,
        "unsigned_r": abs(r),
        "uncentred_r": x @ y / np.sqrt((x @ x) * (y @ y)),
    }.get(slip, r)


def fit(x, y, slip=None):
    """The intercept and the slope."""
    if slip == "swapped":
        return fit(y, x)
    if slip == "coefficients_exchanged":
        return fit(x, y)[::-1]
    if slip == "no_constant":
        return 0, x @ y / (x @ x)
    n = len(x)
    sxx, syy, sxy = sums(x, y, slip)
    b = {
        "mixed_divisors": sxy / sxx * n / (n - 1),
        "over_syy": sxy / syy,
        "r_as_slope": corr(x, y),
        "sd_for_variance": sxy / (n - 1) / x.std(ddof=1),
        "sd_ratio_inverted": corr(x, y) * np.sqrt(sxx / syy),
        "rounded_slope": round(sxy / sxx, 2),
        "square_of_sum": (n * (x @ y) - x.sum() * y.sum()) / ((n - 1) * (x @ x)),
        "n_left_out": (x @ y - x.sum() * y.sum()) / (x @ x - x.sum() ** 2),
    }.get(slip, sxy / sxx)
    if slip == "intercept_bracket":
        return y.sum() - b * x.sum() / n, b
    return mean(y, slip) + (b if slip == "intercept_plus" else -b) * mean(x, slip), b


def fit_with_se(x, y, slip):
    """The intercept, the slope and the slope's standard error."""
    if slip == "swapped":
        x, y, slip = y, x, None
    a, b = fit(x, y, slip)
    lost = {"se_over_n": 0, "se_over_n_minus_1": 1, "no_constant": 1}.get(slip, 2)
    variance = np.sum((y - a - b * x) ** 2) / (len(x) - lost)
    spread = {"no_constant": x @ x, "se_of_regression": 1}.get(slip, sums(x, y)[0])
    return a, b, variance / spread if slip == "se_no_root" else np.sqrt(variance / spread)


def residuals(y, fitted, slip):
    return {"residuals_reversed": fitted - y, "absolute_residuals": abs(y - fitted)}.get(slip, y - fitted)


def predict(a, b, x, slip):
    return b * x if slip == "no_intercept" else a + b * x


def logs(slip):
    """The student's log and its inverse."""
    if slip == "log10":
        return np.log10, partial(np.power, 10.0)
    return np.log, (lambda value: value) if slip == "not_unlogged" else np.exp


def percent_change(b, percent, slip):
    change = 100 * ((1 + percent / 100) ** b - 1)
    return {"linear_change": b * percent, "proportion": change / 100, "ratio_as_change": change + 100}.get(slip, change)


def demeaned(data, slip):
    """Each country's means of x and y, and the deviations of x and of y."""
    values = data[["x", "y"]]
    centres = values.mean() if slip == "grand_means" else values.groupby(data.country).transform("mean")
    means = values.groupby(data.country, sort=False).mean()
    if slip == "rounded_means":
        means, centres = means.round(1), centres.round(1)
    if slip == "balanced":
        means = values.groupby(data.country, sort=False).sum() / data.year.nunique()
        centres = means.loc[data.country].to_numpy()
    deviations = values - centres
    return means, deviations.x, deviations.y


def by_country(values, data):
    return values.groupby(data.country, sort=False).sum()


@solver(
    "mixed_divisors no_constant unsigned_r r_squared_for_r",
    directions_exchanged="Reads 'v on u' as predicting u from v.",
    reciprocal="Takes the second slope to be the reciprocal of the first.",
    same_slope="Takes the slope to be the same in both directions.",
)
def choose_dependent(slip, givens, text, parts):
    u, v = columns(givens, "u v")
    if slip == "directions_exchanged":
        u, v = v, u
    forward = fit(u, v, slip)[1]
    back = {"reciprocal": 1 / forward, "same_slope": forward}.get(slip, fit(v, u, slip)[1])
    return {"b_v_on_u": forward, "b_u_on_v": back, "slope_product": forward * back, "r": corr(u, v, slip)}


@solver(
    "swapped rounded_slope se_over_n_minus_1 se_of_regression no_constant",
    one_minus_b="Tests a slope of 1 with (1 - b) / se.",
    target_as_income="Puts the target into the line as an income.",
    target_over_slope="Divides the target by the slope, without subtracting the intercept.",
)
def consumption_function(slip, givens, text, parts):
    a, b, se = fit_with_se(*columns(givens, "income consumption"), slip)
    t_one = (1 - b if slip == "one_minus_b" else b - 1) / se
    critical, target = numbers(parts["supported"]["prompt"])[-1], givens["target"]
    below_one = (b - 1) / se < -critical
    return {
        "mpc": b,
        "a": a,
        "se": se,
        "t_zero": b / se,
        "t_one": t_one,
        "supported": "yes" if b / se > critical and below_one else "no",
        "forecast": a + b * givens["new_income"],
        "income_needed": {"target_as_income": a + b * target, "target_over_slope": target / b}.get(
            slip, (target - a) / b
        ),
    }


@solver(
    "rounded_means no_root mixed_sds",
    variances_for_sums="Gives the sample variances and covariance for the sums.",
    raw_sums="Sums the squares and products without subtracting the means.",
    clockwise="Counts the quadrants clockwise from the upper right.",
    inverse_r="Takes r(y, x) to be the reciprocal of r(x, y).",
    negated_r="Takes r(y, x) to be minus r(x, y).",
)
def correlation(slip, givens, text, parts):
    x, y = columns(givens)
    sxx, syy, sxy = (x @ x, y @ y, x @ y) if slip == "raw_sums" else sums(x, y, slip)
    divisor = len(x) - 1 if slip == "variances_for_sums" else 1
    r = corr(x, y, "uncentred_r" if slip == "raw_sums" else slip)
    east, north = x > mean(x, slip), y > mean(y, slip)
    counts = np.sum([east & north, ~east & north, ~east & ~north, east & ~north], axis=1)
    return {
        "x_bar": mean(x, slip),
        "y_bar": mean(y, slip),
        "sxx": sxx / divisor,
        "syy": syy / divisor,
        "sxy": sxy / divisor,
        "r": r,
        "quadrants": counts[[0, 3, 2, 1]] if slip == "clockwise" else counts,
        "r_yx": {"inverse_r": 1 / r, "negated_r": -r}.get(slip, r),
    }


@solver(
    "r_squared_for_r mixed_sds",
    limit_in_neither="Filters with strict inequalities, and so loses the middle row from both halves.",
    limit_in_lower="Splits the table in two, with the middle row only in the lower half.",
    limit_in_upper="Slices the table in two, with the middle row only in the upper half.",
    full_means="Uses the means of all the rows within each half.",
    mean_of_halves="Averages the correlations of the halves for that of the whole.",
)
def correlation_limits(slip, givens, text, parts):
    x, y = columns(givens)
    limit = givens["x_limit"]
    lower = x < limit if slip in ("limit_in_neither", "limit_in_upper") else x <= limit
    upper = x > limit if slip in ("limit_in_neither", "limit_in_lower") else x >= limit
    dx, dy = x - x.mean(), y - y.mean()
    halves = [corr(dx[rows], dy[rows], "uncentred_r" if slip == "full_means" else slip) for rows in (lower, upper)]
    full = np.mean(halves) if slip == "mean_of_halves" else corr(x, y, slip)
    return {"r_lower": halves[0], "r_upper": halves[1], "r_full": full}


@solver(
    all_over_n="Divides by n for the variances and the covariance.",
    variances_over_n="Divides by n for the variances, as np.var does, but by n - 1 for the covariance.",
    covariance_over_n="Divides by n for the covariance only, as a spreadsheet's COVAR does.",
    covariance_undivided="Gives the sum of products for the covariance.",
    r_over_variances="Divides the covariance by the variances, not the standard deviations.",
    unsigned_products="Loses the minus signs of the products in the rows to be completed.",
    negative_squares="Keys a negative deviation's square without brackets in the rows to be completed.",
    rounded_sds="Rounds the standard deviations to two decimals and goes on from there.",
)
def covariance_table(slip, givens, text, parts):
    x, y = columns(givens)
    n, dx, dy = len(x), x - x.mean(), y - y.mean()
    dx2, dy2, dxdy = dx**2, dy**2, dx * dy
    if slip == "unsigned_products":
        dxdy[2:] = abs(dxdy[2:])
    if slip == "negative_squares":
        dx2[2:] *= np.sign(dx[2:])
        dy2[2:] *= np.sign(dy[2:])
    variances = abs(np.array([dx2.sum(), dy2.sum()])) / (n if slip in ("all_over_n", "variances_over_n") else n - 1)
    sds = np.sqrt(variances).round(2) if slip == "rounded_sds" else np.sqrt(variances)
    cov = dxdy.sum() / {"all_over_n": n, "covariance_over_n": n, "covariance_undivided": 1}.get(slip, n - 1)
    table = {"y_bar": y.mean(), "x_bar": x.mean(), "dy": dy, "dx": dx, "dy2": dy2, "dx2": dx2, "dxdy": dxdy}
    spreads = {"var_y": variances[1], "var_x": variances[0], "sd_y": sds[1], "sd_x": sds[0]}
    r = cov / (np.prod(variances if slip == "r_over_variances" else sds) or 1)
    return table | spreads | {"cov": cov, "r": r}


@solver(
    "log10 swapped linear_change proportion not_unlogged",
    unsigned_elasticity="Reports the elasticity without its minus sign, though still knows that demand falls.",
    ten_to_the="Undoes a natural log with a power of ten.",
    signed_comparison="Calls demand inelastic because the negative elasticity is less than 1.",
)
def elasticity(slip, givens, text, parts):
    log, unlog = logs(slip)
    a, b = fit(*log(columns(givens, "price quantity")), slip)
    percent = abs(givens["price_change_pct"]) * (-1 if "price falls" in parts["quantity_change_pct"]["prompt"] else 1)
    return {
        "elasticity": abs(b) if slip == "unsigned_elasticity" else b,
        "log_alpha": a,
        "alpha": 10**a if slip == "ten_to_the" else unlog(a),
        "quantity_change_pct": percent_change(b, percent, slip),
        "demand": "elastic" if (b if slip == "signed_comparison" else abs(b)) > 1 else "inelastic",
    }


@solver(
    "swapped levels linear_change ratio_as_change not_unlogged rounded_slope no_constant",
    log10_then_exp="Fits with base-10 logs, but transforms back with exp.",
)
def engel_curve(slip, givens, text, parts):
    log, unlog = {"levels": (np.asarray, float), "log10_then_exp": (np.log10, np.exp)}.get(slip, logs(slip))
    a, b = fit(*log(columns(givens, "income food")), slip)
    return {
        "elasticity": b,
        "food_change_pct": percent_change(b, givens["income_change_pct"], slip),
        "family_food": unlog(a + b * log(givens["family_income"])),
    }


@solver(
    "intercept_plus",
    left_edge="Reads the intercept at the left edge of the plot, where x is not 0.",
    run_over_rise="Divides the run by the rise.",
    from_origin="Takes y over x at a middle point for the slope, as if the line met the origin.",
    unsigned_slope="Gives a falling line a positive slope.",
    page_slope="Measures the slope on the page, without the scales of the axes.",
)
def eyeball_line(slip, givens, text, parts):
    x, y = np.array(re.findall(rf"\(({NUMBER}), ({NUMBER})\)", text), float).T
    a, b = fit(x, y, slip)
    if slip == "left_edge":
        return {"b": b, "a": a + b * x.min()}
    b = {
        "run_over_rise": 1 / b,
        "from_origin": y.mean() / x.mean(),
        "unsigned_slope": abs(b),
        "page_slope": b * np.ptp(x) / np.ptp(y),
    }.get(slip, b)
    return {"b": b, "a": a if slip == "intercept_plus" else y.mean() - b * x.mean()}


@solver(
    "grand_means mean_of_slopes rounded_means swapped mixed_divisors",
    pooled_in_intercepts="Uses the pooled slope for the countries' intercepts.",
    dummy_coefficients="Gives the constant and the dummies' coefficients as the intercepts.",
    means_as_intercepts="Gives each country's mean of y as its intercept.",
)
def fixed_effects(slip, givens, text, parts):
    data = givens["data"]
    means, dx, dy = demeaned(data, slip)
    within, pooled = fit(dx, dy, slip)[1], fit(data.x, data.y, slip)[1]
    if slip == "mean_of_slopes":
        within = (by_country(dx * dy, data) / by_country(dx**2, data)).mean()
    slope = {"pooled_in_intercepts": pooled, "means_as_intercepts": 0}.get(slip, within)
    intercepts = np.array(means.y - slope * means.x)
    if slip == "dummy_coefficients":
        intercepts[1:] -= intercepts[0]
    steps = {"x_means": means.x, "y_means": means.y, "x_within": dx, "y_within": dy}
    return steps | {"b_within": within, "intercepts": intercepts, "b_pooled": pooled}


@solver(
    "no_intercept rounded_slope",
    intercept_in_difference="Predicts at the gap, intercept and all, for the difference.",
    slope_as_difference="Gives the slope for the difference, whatever the gap.",
    unsigned_difference="Gives the size of the difference without its sign.",
    unsigned_slope="Drops the minus sign of the slope.",
)
def interpretation(slip, givens, text, parts):
    a, b, gap = givens["a"], givens["b"], givens["x_gap"]
    b = {"rounded_slope": round(b, 2), "unsigned_slope": abs(b)}.get(slip, b)
    wrong = {"intercept_in_difference": a + b * gap, "slope_as_difference": b, "unsigned_difference": abs(b * gap)}
    return {"difference": wrong.get(slip, b * gap), "prediction": predict(a, b, givens["x_new"], slip)}


@solver(
    "log10 not_unlogged swapped r_squared_for_r",
    runner_up="Settles for the second-best transformation, which also looks straight.",
    signed_r="Chooses the transformation with the highest r, not the highest r squared.",
    raw_x_new="Predicts without transforming the new x.",
    raw_fit="Names the right transformation, but fits the untransformed data.",
)
def linearise(slip, givens, text, parts):
    x, y = columns(givens)
    log, unlog = logs(slip)
    same = np.asarray
    forms = {  # what is done to x, what is done to y, and how y is got back
        "log-x": (log, same, same),
        "log-y": (same, log, unlog),
        "log-log": (log, log, unlog),
        "square": (np.square, same, same),
        "reciprocal": (np.reciprocal, same, same),
    }
    power = 1 if slip == "signed_r" else 2
    ranking = sorted(forms, key=lambda name: -(corr(forms[name][0](x), forms[name][1](y)) ** power))
    choice = ranking[1 if slip == "runner_up" else 0]
    of_x, of_y, back = (same, same, same) if slip == "raw_fit" else forms[choice]
    a, b = fit(of_x(x), of_y(y), slip)
    x_new = float(givens["x_new"])
    prediction = back(a + b * (x_new if slip == "raw_x_new" else of_x(x_new)))
    return {"r_before": corr(x, y, slip), "transformation": choice, "b": b, "a": a, "prediction": prediction}


@solver(
    "rounded_slope residuals_reversed coefficients_exchanged",
    square_of_sum="Uses the sum of the squares of x for the square of its sum.",
    intercept_bracket="Divides only the second term of the intercept by n.",
    residual_bracket="Computes residuals as y - a + bx.",
    raw_sum_terms="Gives the top and bottom of the raw-sums formula, n times too large, as the centred sums.",
    covariance_for_sums="Gives the sample covariance and variance as the centred sums.",
)
def ols_by_hand(slip, givens, text, parts):
    x, y = columns(givens)
    a, b = fit(x, y, slip)
    slope = -givens["b_guess"] if slip == "residual_bracket" else givens["b_guess"]
    e = residuals(y, givens["a_guess"] + slope * x, slip)
    sxx, _, sxy = sums(x, y)
    scale = {"raw_sum_terms": len(x), "covariance_for_sums": 1 / (len(x) - 1)}.get(slip, 1)
    return {"a": a, "b": b, "guess_sums": [e.sum(), x @ e], "centred_sums": [sxy * scale, sxx * scale]}


@solver(
    "over_syy sd_for_variance intercept_plus rounded_slope residuals_reversed",
    variance_squared="Squares the given variance of x again.",
    means_exchanged="Finds the intercept as the mean of x minus b times the mean of y.",
    square_of_total="Squares the sum of the residuals.",
)
def ols_line(slip, givens, text, parts):
    x, y = columns(givens)
    a, b = fit(x, y, slip)
    if slip == "variance_squared":
        b /= x.var(ddof=1)
        a = y.mean() - b * x.mean()
    if slip == "means_exchanged":
        a = x.mean() - b * y.mean()
    e = residuals(y, a + b * x, slip)
    ssr = e.sum() ** 2 if slip == "square_of_total" else e @ e
    return {"b": b, "a": a, "fitted_at_mean": a + b * x.mean(), "residuals": e, "ssr": ssr}


@solver(
    radians="Gives the angle in radians.",
    uncentred="Uses the columns as they are, without centring them.",
    squared_lengths="Leaves the square root out of the lengths.",
    sds_for_lengths="Gives the sample standard deviations as the lengths.",
    deviations_reversed="Subtracts each value from the mean.",
    rounded_cosine="Rounds the cosine to two decimals and goes on from there.",
    cosine_for_arccos="Takes the cosine again, not its inverse, for the angle.",
)
def pearson_geometry(slip, givens, text, parts):
    x, y = columns(givens)
    u, v = ({"uncentred": z, "deviations_reversed": z.mean() - z}.get(slip, z - z.mean()) for z in (x, y))
    norm_u, norm_v = (
        {"squared_lengths": z @ z, "sds_for_lengths": z.std(ddof=1)}.get(slip, np.sqrt(z @ z)) for z in (u, v)
    )
    dot = u @ v
    cosine = dot / (norm_u * norm_v * (len(x) - 1 if slip == "sds_for_lengths" else 1))
    if slip == "rounded_cosine":
        cosine = round(cosine, 2)
    angle = np.cos(cosine) if slip == "cosine_for_arccos" else np.arccos(cosine)
    vectors = {"u": u, "v": v, "dot": dot, "norm_u": norm_u, "norm_v": norm_v}
    r = corr(x, y) if slip == "uncentred" else cosine
    return vectors | {"cosine": cosine, "angle": angle if slip == "radians" else np.degrees(angle), "r": r}


@solver(
    "residuals_reversed mixed_divisors",
    mean_of_means="Averages the conditional means, though the columns differ in size.",
    sample_mean="Gives the sample's mean as the population's.",
    residuals_as_disturbances="Measures the disturbances from the sample line.",
    errors_exchanged="Takes disturbances for residuals, and residuals for disturbances.",
    from_overall_mean="Measures the disturbances from the unconditional mean.",
    b_as_beta="Gives the sample slope as the population's.",
)
def population_and_sample(slip, givens, text, parts):
    data, x, y = givens["data"], givens["sample_x"], givens["sample_y"]
    means = data.groupby("x").y.mean()
    a, b = fit(x, y, slip)
    u = residuals(y, data.y.mean() if slip == "from_overall_mean" else means.loc[x].to_numpy(), slip)
    e = residuals(y, a + b * x, slip)
    u, e = {"residuals_as_disturbances": (e, e), "errors_exchanged": (e, u)}.get(slip, (u, e))
    return {
        "conditional_means": means,
        "overall_mean": {"mean_of_means": means.mean(), "sample_mean": y.mean()}.get(slip, data.y.mean()),
        "beta": b if slip == "b_as_beta" else fit(data.x, data.y)[1],
        "b": b,
        "a": a,
        "disturbances": u,
        "residuals": e,
    }


@solver(
    "swapped no_constant coefficients_exchanged rounded_slope mixed_divisors",
    r_for_r_squared="Gives r for R squared.",
    adjusted="Reads the adjusted R squared from the summary.",
    percentage="Gives R squared as a percentage.",
)
def predict_grades(slip, givens, text, parts):
    statistics_first = "statistics exam in February" in text or "opens with a term of statistics" in text
    x, y = columns(givens, "statistics maths" if statistics_first else "maths statistics")
    a, b = fit(x, y, slip)
    r = corr(x, y, "uncentred_r" if slip == "no_constant" else None)
    wrong = {"r_for_r_squared": r, "adjusted": 1 - (1 - r**2) * (len(x) - 1) / (len(x) - 2), "percentage": 100 * r**2}
    return {"b": b, "a": a, "r_squared": wrong.get(slip, r**2), "prediction": a + b * givens["x_new"]}


@solver(
    "unsigned_r se_no_root",
    total_df_as_n="Gives the total degrees of freedom as the number of observations.",
    residual_share="Divides the residual sum of squares by the total for R Square.",
    adjusted="Takes the Adjusted R Square for R Square.",
    signed_multiple_r="Gives Multiple R the sign of the slope.",
    slope_se="Gives the slope's standard error as that of the regression.",
    t_from_f="Takes t as the positive root of F.",
)
def regression_output(slip, givens, text, parts):
    rows = [numbers(line) for line in text.splitlines() if line.startswith("|") and numbers(line)]
    (adjusted,), (_, explained, _, f), (df, unexplained), (a, _, _), (b, se) = rows
    total = explained + unexplained
    r_squared = {"residual_share": unexplained / total, "adjusted": adjusted}.get(slip, explained / total)
    r = np.sign(b) * np.sqrt(r_squared)
    return {
        "n": df + (1 if slip == "total_df_as_n" else 2),
        "total_ss": total,
        "r_squared": r_squared,
        "multiple_r": r if slip == "signed_multiple_r" else abs(r),
        "r": abs(r) if slip == "unsigned_r" else r,
        "standard_error": {"se_no_root": unexplained / df, "slope_se": se}.get(slip, np.sqrt(unexplained / df)),
        "t": np.sqrt(f) if slip == "t_from_f" else b / se,
        "prediction": a + b * givens["x_new"],
    }


@solver(
    "residuals_reversed no_intercept rounded_slope",
    absolute_residuals="Gives the distances from the line, without their signs.",
    positions_reversed="Says where the line lies in relation to the point.",
    sign_rule_reversed="Computes fitted minus observed, and calls the positive ones above.",
    refitted="Fits a new line to the points in place of the given one.",
)
def residual_signs(slip, givens, text, parts):
    x, y = columns(givens)
    a, b = fit(x, y) if slip == "refitted" else (givens["a"], givens["b"])
    fitted = predict(a, round(b, 2) if slip == "rounded_slope" else b, x, slip)
    above = y < fitted if slip in ("positions_reversed", "sign_rule_reversed") else y > fitted
    e = residuals(y, fitted, "residuals_reversed" if slip == "sign_rule_reversed" else slip)
    return {"fitted": fitted, "residuals": e, "positions": ["above" if up else "below" for up in above]}


@solver(
    "swapped mixed_divisors no_constant r_as_slope sd_for_variance",
    sd_ratio_inverted="Multiplies r by the standard deviation of x over that of y.",
    n_left_out="Leaves n out of the raw-sums formula.",
)
def slope_formulas(slip, givens, text, parts):
    return {"b": fit(*columns(givens), slip)[1]}


@solver(
    "se_over_n se_over_n_minus_1 se_of_regression swapped",
    one_tail="Does not double the tail area.",
    normal="Uses the normal distribution, and 1.96, in place of t.",
    df_n_minus_1="Looks up the t distribution with n - 1 degrees of freedom.",
    one_sided_critical="Takes the critical value from t.ppf(0.95).",
)
def slope_inference(slip, givens, text, parts):
    x, y = columns(givens)
    _, b, se = fit_with_se(x, y, slip)
    distribution = stats.norm() if slip == "normal" else stats.t(len(x) - (1 if slip == "df_n_minus_1" else 2))
    p = distribution.sf(abs(b / se)) * (1 if slip == "one_tail" else 2)
    critical = 1.96 if slip == "normal" else distribution.ppf(0.95 if slip == "one_sided_critical" else 0.975)
    interval = [b - critical * se, b + critical * se]
    return {"b": b, "se": se, "t": b / se, "p": p, "interval": interval, "reject": "yes" if p < 0.05 else "no"}


@solver(
    shortcut="Uses the formula with the squared differences of ranks, in spite of the ties.",
    descending="Gives rank 1 to the largest value, as a spreadsheet's RANK.AVG does.",
    lowest_rank="Gives tied values the lowest of their ranks.",
    ties_in_order="Breaks ties by the order of the rows.",
    dense_ranks="Gives tied values one rank, and the next value the next whole number.",
    argsort="Takes the order from argsort for the ranks.",
    not_reranked="Assumes that the typo leaves Spearman's coefficient as it was.",
)
def spearman(slip, givens, text, parts):
    method = {"lowest_rank": "min", "ties_in_order": "first", "dense_ranks": "dense"}.get(slip, "average")

    def rank(values):
        if slip == "argsort":
            return np.argsort(values, kind="stable") + 1
        return pd.Series(values).rank(method=method, ascending=slip != "descending").to_numpy()

    def rho(first, second):
        d, n = rank(first) - rank(second), len(first)
        return 1 - 6 * (d @ d) / (n**3 - n) if slip == "shortcut" else corr(rank(first), rank(second))

    x, y, typo = columns(givens, "x y y_typo")
    clean = {"rank_x": rank(x), "rank_y": rank(y), "rho": rho(x, y), "r": corr(x, y)}
    return clean | {"rho_typo": rho(x, y if slip == "not_reranked" else typo), "r_typo": corr(x, typo)}


@solver(
    "swapped rounded_slope",
    slope_times_x_factor="Multiplies the slope by the factor for x.",
    divided_data="Converts the data by dividing by the factors.",
    intercept_fixed="Thinks that no change of units alters the intercept.",
    intercept_like_slope="Rescales the intercept just as the slope.",
    x_left_converted="Leaves x converted when only y should be.",
    r_rescaled="Rescales the correlation just as the slope.",
)
def unit_conversion(slip, givens, text, parts):
    x, y = columns(givens)
    a, b = fit(x, y, slip)
    fx, fy = np.array([givens["x_factor"], givens["y_factor"]]) ** (-1 if slip == "divided_data" else 1)
    answers = {"a": a, "b": b, "r_new": corr(x, y) * (fy / fx if slip == "r_rescaled" else 1)}
    factors = {"x": (fx, 1), "y": (fx if slip == "x_left_converted" else 1, fy), "both": (fx, fy)}
    for name, pair in factors.items():
        kx, ky = pair[::-1] if slip == "swapped" else pair
        answers[f"a_new_{name}"] = a * {"intercept_fixed": 1, "intercept_like_slope": ky / kx}.get(slip, ky)
        answers[f"b_new_{name}"] = b * ky * (kx if slip == "slope_times_x_factor" else 1 / kx)
    return answers


@solver(
    "mean_of_slopes",
    unweighted="Leaves the weights out of both slopes.",
    weights_squared="Weights the residuals, not their squares, as polyfit does with w.",
    weighted_sums="Includes the weights in the countries' sums, though only once in the slope.",
    weighted_country_means="Weights the countries' means for the overall means, ignoring their numbers of rows.",
    undivided_mean="Does not divide by the rows' total weight, since the weights are said to sum to 1.",
    plain_means="Centres the weighted pooled slope on the unweighted means.",
    balanced="Divides every country's totals by the full number of years.",
)
def weighted_fixed_effects(slip, givens, text, parts):
    data = givens["data"]
    x, y, w = columns(givens, "x y weight")
    means, dx, dy = demeaned(data, slip)
    squares, products = by_country(dx**2, data), by_country(dx * dy, data)
    shares = data.groupby("country", sort=False).weight.first()
    power = {"unweighted": 0, "weights_squared": 2}.get(slip, 1)
    within = shares**power @ products / (shares**power @ squares)
    if slip == "mean_of_slopes":
        within = shares @ (products / squares)
    if slip == "weighted_sums":
        squares, products = shares * squares, shares * products
    x_bar, y_bar = {
        "weighted_country_means": (shares @ means.x, shares @ means.y),
        "undivided_mean": (w @ x, w @ y),
        "plain_means": (x.mean(), y.mean()),
    }.get(slip, (np.average(x, weights=w**power), np.average(y, weights=w**power)))
    pooled = w**power @ ((x - x_bar) * (y - y_bar)) / (w**power @ (x - x_bar) ** 2)
    if slip in ("unweighted", "weights_squared", "plain_means"):  # these slips touch the slopes only
        x_bar = np.average(x, weights=w)
    steps = {"x_means": means.x, "y_means": means.y, "squares": squares, "products": products}
    return steps | {"b_within": within, "x_bar": x_bar, "b_pooled": pooled}
