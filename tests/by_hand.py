"""Simulated honest students, who work from the handouts alone and round all that they write down to 4 places."""

import re

import numpy as np
import pandas as pd
from scipy import stats

ROUTES = ("deviations", "raw_sums", "z_scores", "covariance")


def write(value, places=4):
    """Round as people do, with halves away from zero. The nudge keeps binary fractions from hiding a half."""
    scaled = np.asarray(value, dtype=float) * 10**places
    return np.sign(scaled) * np.floor(np.abs(scaled) + 0.5 + 1e-7) / 10**places


def total(column):
    """Write down each entry of a column, and add them up."""
    return write(write(column).sum())


def root(value):
    return write(np.sqrt(value))


def ln(value):
    return write(np.log(value))


def critical_t(probability, df):
    return write(stats.t.ppf(probability, df), 3)


def yes_no(condition):
    return "yes" if condition else "no"


class Fit:
    """One student's working for the least-squares line of y on x."""

    def __init__(self, x, y, route, weights=None):
        self.x, self.y, self.route, self.n = write(x), write(y), route, len(x)
        x, y = self.x, self.y
        w = np.ones(self.n) if weights is None else np.asarray(weights)
        size = total(w)
        divisor = self.n - 1 if weights is None else size  # weights that are shares have no "n - 1"

        def add(column):
            return total(w * write(column))

        self.x_bar, self.y_bar = write(add(x) / size), write(add(y) / size)
        self.dx, self.dy = write(x - self.x_bar), write(y - self.y_bar)
        if route == "raw_sums":
            self.sxx = write(add(x * x) - size * self.x_bar**2)
            self.syy = write(add(y * y) - size * self.y_bar**2)
            self.sxy = write(add(x * y) - size * self.x_bar * self.y_bar)
        else:
            self.sxx, self.syy, self.sxy = add(self.dx**2), add(self.dy**2), add(self.dx * self.dy)
        self.var_x, self.var_y, self.cov = write(np.array([self.sxx, self.syy, self.sxy]) / divisor)
        self.sd_x, self.sd_y = root(self.var_x), root(self.var_y)

        if route == "z_scores":
            self.r = write(add(write(self.dx / self.sd_x) * write(self.dy / self.sd_y)) / divisor)
            self.b = write(self.r * self.sd_y / self.sd_x)
        elif route == "covariance":
            self.r, self.b = write(self.cov / (self.sd_x * self.sd_y)), write(self.cov / self.var_x)
        else:
            self.r, self.b = write(self.sxy / root(self.sxx * self.syy)), write(self.sxy / self.sxx)
        self.a = write(self.y_bar - self.b * self.x_bar)

    def pick(self, *names):
        return {name: getattr(self, name) for name in names}

    def predict(self, x):
        if self.route == "covariance":  # the line passes through the means, so the intercept is not needed
            return write(self.y_bar + self.b * write(x - self.x_bar))
        return write(self.a + self.b * x)

    @property
    def residuals(self):
        return write(self.y - self.predict(self.x))

    @property
    def ssr(self):
        if self.route == "raw_sums":
            return write(self.syy - self.b * self.sxy)
        if self.route == "z_scores":
            return write(self.syy * (1 - write(self.r**2)))
        if self.route == "covariance":
            return write((self.n - 1) * write(self.var_y - self.b**2 * self.var_x))
        return total(self.residuals**2)

    @property
    def se(self):
        s = root(write(self.ssr / (self.n - 2)))
        return write(s / (self.sd_x * np.sqrt(self.n - 1) if self.route == "covariance" else root(self.sxx)))

    @property
    def t(self):
        return t_from_r(self.r, self.n) if self.route == "z_scores" else write(self.b / self.se)


def t_from_r(r, n):
    return write(r * np.sqrt(n - 2) / np.sqrt(1 - write(r**2)))


def percent_change(elasticity, percent, route):
    """The change along the fitted curve. Elasticity times percent would be an approximation, not a rounding."""
    ratio = 1 + percent / 100
    factor = np.exp(write(elasticity * ln(ratio))) if route == "covariance" else ratio**elasticity
    return 100 * (write(factor) - 1)


def by_country(data, route):
    """Each country's own working, and the demeaned columns. A country's rows are together in the table."""
    fits = [Fit(rows.x, rows.y, route) for _, rows in data.groupby("country", sort=False)]
    means = {"x_means": np.array([f.x_bar for f in fits]), "y_means": np.array([f.y_bar for f in fits])}
    return fits, means, np.concatenate([f.dx for f in fits]), np.concatenate([f.dy for f in fits])


def table_rows(text):
    """The cells of each Markdown table row, as numbers (NaN where lost or blank), under the row's label."""
    lines = [line.strip().replace("\N{MINUS SIGN}", "-") for line in text.splitlines()]
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines if line.startswith("|")]
    return {label: pd.to_numeric(cells, errors="coerce") for label, *cells in rows}


# One function for each exercise. Each takes the givens by name, and ignores what it does not need.


def choose_dependent(data, route, **_):
    one, other = Fit(data.u, data.v, route), Fit(data.v, data.u, route)
    product = write(one.r**2 if route == "z_scores" else one.b * other.b)
    r = np.sign(one.b) * root(product) if route == "raw_sums" else one.r
    return {"b_v_on_u": one.b, "b_u_on_v": other.b, "slope_product": product, "r": r}


def consumption_function(data, new_income, target, route, **_):
    f = Fit(data.income, data.consumption, route)
    t_one, critical = write((f.b - 1) / f.se), critical_t(0.95, f.n - 2)
    return f.pick("a", "se") | {
        "mpc": f.b,
        "t_zero": f.t,
        "t_one": t_one,
        "supported": yes_no(f.t > critical and t_one < -critical),
        "forecast": f.predict(new_income),
        "income_needed": f.x_bar + (target - f.y_bar) / f.b if route == "covariance" else (target - f.a) / f.b,
    }


def correlation(data, route, **_):
    f = Fit(data.x, data.y, route)
    quadrants = [np.sum((sx * f.dx > 0) & (sy * f.dy > 0)) for sx, sy in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
    return f.pick("x_bar", "y_bar", "sxx", "syy", "sxy", "r") | {"quadrants": quadrants, "r_yx": f.r}


def correlation_limits(data, x_limit, route, **_):
    ranges = {"r_lower": data[data.x <= x_limit], "r_upper": data[data.x >= x_limit], "r_full": data}
    return {part: Fit(rows.x, rows.y, route).r for part, rows in ranges.items()}


def covariance_table(data, route, **_):
    f = Fit(data.x, data.y, route)
    columns = {"dx2": f.dx**2, "dy2": f.dy**2, "dxdy": f.dx * f.dy}
    return columns | f.pick("x_bar", "y_bar", "dx", "dy", "var_x", "var_y", "sd_x", "sd_y", "cov", "r")


def elasticity(data, price_change_pct, route, **_):
    f = Fit(ln(data.price), ln(data.quantity), route)
    return {
        "elasticity": f.b,
        "log_alpha": f.a,
        "alpha": np.exp(f.a),
        "quantity_change_pct": percent_change(f.b, price_change_pct, route),
        "demand": "elastic" if abs(f.b) > 1 else "inelastic",
    }


def engel_curve(data, income_change_pct, family_income, route, **_):
    f = Fit(ln(data.income), ln(data.food), route)
    if route == "covariance":  # turn the line back into a power curve first
        food = write(np.exp(f.a)) * write(family_income**f.b)
    else:
        food = np.exp(f.predict(ln(family_income)))
    return {"elasticity": f.b, "food_change_pct": percent_change(f.b, income_change_pct, route), "family_food": food}


def fixed_effects(data, route, **_):
    fits, means, dx, dy = by_country(data, route)
    if route in ("deviations", "raw_sums"):
        b = write(total([f.sxy for f in fits]) / total([f.sxx for f in fits]))
    else:
        b = Fit(dx, dy, route).b
    return means | {
        "x_within": dx,
        "y_within": dy,
        "b_within": b,
        "intercepts": means["y_means"] - b * means["x_means"],
        "b_pooled": Fit(data.x, data.y, route).b,
    }


def interpretation(a, b, x_new, x_gap, **_):
    return {"difference": b * x_gap, "prediction": a + b * x_new}


def linearise(data, x_new, route, **_):
    def same(value):
        return value

    shapes = {
        "log-x": (ln, same),
        "log-y": (same, ln),
        "log-log": (ln, ln),
        "square": (np.square, same),
        "reciprocal": (lambda x: write(1 / x), same),
    }
    # The students choose from plots: the largest |r| stands in for the eye.
    name = max(shapes, key=lambda k: abs(np.corrcoef(shapes[k][0](data.x), shapes[k][1](data.y))[0, 1]))
    of_x, of_y = shapes[name]
    f = Fit(of_x(data.x), of_y(data.y), route)
    fitted = f.predict(of_x(x_new))
    return f.pick("a", "b") | {
        "r_before": Fit(data.x, data.y, route).r,
        "transformation": name,
        "prediction": np.exp(fitted) if of_y is ln else fitted,
    }


def ols_by_hand(data, a_guess, b_guess, route, **_):
    f = Fit(data.x, data.y, route)
    e = write(f.y - a_guess - b_guess * f.x)
    return f.pick("a", "b") | {"guess_sums": [total(e), total(f.x * e)], "centred_sums": [f.sxy, f.sxx]}


def ols_line(data, route, **_):
    f = Fit(data.x, data.y, route)
    return f.pick("a", "b", "residuals", "ssr") | {"fitted_at_mean": f.predict(f.x_bar)}


def pearson_geometry(data, route, **_):
    f = Fit(data.x, data.y, route)
    dot, norm_u, norm_v = f.sxy, root(f.sxx), root(f.syy)
    if route == "covariance":  # a length is the standard deviation times the root of n - 1
        norm_u, norm_v = write(np.array([f.sd_x, f.sd_y]) * root(f.n - 1))
    if route == "z_scores":  # unit vectors are the z-scores of geometry
        cosine = total(write(f.dx / norm_u) * write(f.dy / norm_v))
    else:
        cosine = write(dot / (norm_u * norm_v))
    angle = np.degrees(write(np.arccos(cosine)) if route == "covariance" else np.arccos(cosine))
    vectors = {"u": f.dx, "v": f.dy, "dot": dot, "norm_u": norm_u, "norm_v": norm_v}
    return vectors | {"cosine": cosine, "angle": angle, "r": f.r}


def population_and_sample(data, sample_x, sample_y, route, **_):
    means = data.groupby("x").y.mean().map(write)
    if route == "deviations":  # the means lie on a line, so any two give its slope
        beta = (means.iloc[-1] - means.iloc[0]) / (means.index[-1] - means.index[0])
    else:
        beta = Fit(means.index, means, route).b
    return Fit(sample_x, sample_y, route).pick("a", "b", "residuals") | {
        "conditional_means": means,
        "overall_mean": data.y.mean(),
        "beta": beta,
        "disturbances": sample_y - means.loc[sample_x].to_numpy(),
    }


def predict_grades(data, x_new, text, route, **_):
    earlier = (
        "statistics" if re.search("opens with a term of statistics|statistics exam in February", text) else "maths"
    )
    f = Fit(data[earlier], data["statistics" if earlier == "maths" else "maths"], route)
    r_squared = 1 - f.ssr / f.syy if route in ("deviations", "raw_sums") else f.r**2
    return f.pick("a", "b") | {"r_squared": r_squared, "prediction": f.predict(x_new)}


def regression_output(text, x_new, route, **_):
    rows = table_rows(text)
    (_, explained, _, f_stat), (df, ssr, _, _) = rows["Regression"], rows["Residual"]
    a, (b, se, _) = rows["Intercept"][0], list(rows.values())[-1]  # the slope's row is named after the story's x
    n, sst = df + 2, write(explained + ssr)
    shares = {"raw_sums": 1 - ssr / sst, "covariance": f_stat / (f_stat + df)}
    r_squared = write(shares.get(route, explained / sst))
    r = np.sign(b) * root(r_squared)
    return {
        "n": n,
        "total_ss": sst,
        "r_squared": r_squared,
        "multiple_r": abs(r),
        "r": r,
        "standard_error": root(write(ssr / df)),
        "t": {"z_scores": t_from_r(r, n), "covariance": np.sign(b) * root(f_stat)}.get(route, b / se),
        "prediction": a + b * x_new,
    }


def residual_signs(data, a, b, **_):
    fitted = write(a + b * data.x)
    residuals = write(data.y - fitted)
    return {"fitted": fitted, "residuals": residuals, "positions": np.where(residuals > 0, "above", "below")}


def slope_formulas(data, route, **_):
    return Fit(data.x, data.y, route).pick("b")


def slope_inference(data, route, **_):
    f = Fit(data.x, data.y, route)
    critical = critical_t(0.975, f.n - 2)
    margin = write(critical * f.se)
    return f.pick("b", "se", "t") | {
        "p": 2 * write(stats.t.sf(abs(f.t), f.n - 2)),
        "interval": [f.b - margin, f.b + margin],
        "reject": yes_no(abs(f.t) > critical),
    }


def spearman(data, route, **_):
    ranks = data.rank()  # ties share their average rank, which rules out the shortcut with squared differences
    return {
        "rank_x": ranks.x,
        "rank_y": ranks.y,
        "rho": Fit(ranks.x, ranks.y, route).r,
        "r": Fit(data.x, data.y, route).r,
        "rho_typo": Fit(ranks.x, ranks.y_typo, route).r,
        "r_typo": Fit(data.x, data.y_typo, route).r,
    }


def unit_conversion(data, x_factor, y_factor, route, **_):
    f = Fit(data.x, data.y, route)
    answers = f.pick("a", "b") | {"r_new": f.r}
    for case, (kx, ky) in {"x": (x_factor, 1), "y": (1, y_factor), "both": (x_factor, y_factor)}.items():
        if route == "raw_sums":
            refit = Fit(data.x * kx, data.y * ky, route)
            a, b, answers["r_new"] = refit.a, refit.b, refit.r  # "both" comes last, so its r is the one kept
        elif route == "z_scores":  # convert the means and standard deviations; r has no units
            b = write(f.r * write(f.sd_y * ky) / write(f.sd_x * kx))
            a = write(f.y_bar * ky) - b * write(f.x_bar * kx)
        elif route == "covariance":  # convert one variable at a time
            a, b = f.a * ky, write(f.b / kx) * ky
        else:
            a, b = f.a * ky, f.b * ky / kx
        answers |= {f"a_new_{case}": a, f"b_new_{case}": b}
    return answers


def weighted_fixed_effects(data, route, **_):
    fits, means, dx, dy = by_country(data, route)
    weights = data.groupby("country", sort=False).weight.first().to_numpy()
    squares, products = np.array([f.sxx for f in fits]), np.array([f.sxy for f in fits])
    if route in ("deviations", "raw_sums"):
        b = total(weights * products) / total(weights * squares)
    else:
        b = Fit(dx, dy, route, data.weight).b
    pooled = Fit(data.x, data.y, route, data.weight)
    sums = {"squares": squares, "products": products}
    return means | sums | {"b_within": b, "x_bar": pooled.x_bar, "b_pooled": pooled.b}


EXERCISES = {
    work.__name__.replace("_", "-"): work
    for work in (
        choose_dependent,
        consumption_function,
        correlation,
        correlation_limits,
        covariance_table,
        elasticity,
        engel_curve,
        fixed_effects,
        interpretation,
        linearise,
        ols_by_hand,
        ols_line,
        pearson_geometry,
        population_and_sample,
        predict_grades,
        regression_output,
        residual_signs,
        slope_formulas,
        slope_inference,
        spearman,
        unit_conversion,
        weighted_fixed_effects,
    )
}


def hand_in(answer, hint):
    """An answer as plain Python values, rounded as its hint says."""
    answer = np.asarray(answer)
    if answer.dtype.kind == "U":
        return answer.tolist()
    if "whole" in hint:
        return write(answer, 0).astype(int).tolist()
    places = re.search(r"(\d+) decimal", hint)
    return write(answer, int(places[1]) if places else 4).tolist()


def solve(name, givens, text, parts, route):
    """One student's answers, by part, to the parts that take numbers or plain words."""
    if route not in ROUTES:
        raise ValueError(f"unknown route: {route!r}")
    answers = EXERCISES[name](**givens, text=text, route=route)
    return {part: hand_in(answer, parts[part]["hint"]) for part, answer in answers.items()}
