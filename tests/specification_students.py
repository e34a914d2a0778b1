"""Students who solve the exercises on model specification from the handout alone.

One writes formulas. The other builds each column, and uses `add_constant`. Either may copy from `summary()`.
"""

import re

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.outliers_influence import variance_inflation_factor

from tests.answering import handout


class Student:
    def __init__(self, variant, formulas, copies):
        variables, text, parts = handout(variant)
        self.data, self.formulas, self.copies = variables["data"], formulas, copies
        self.text = " ".join(" ".join([text, *(part["prompt"] for part in parts.values())]).split())

    def read(self, pattern):
        return re.search(pattern, self.text)[1]

    def names(self, pattern):
        return re.findall("`(.*?)`", self.read(pattern))

    def fit(self, y, x, data=None):
        """The fit, with its coefficients, t statistics and p-values as this student has them."""
        data = self.data if data is None else data
        if self.formulas:
            fit = smf.ols(f"Q({y!r}) ~ {' + '.join(['1', *(f'Q({name!r})' for name in x)])}", data).fit()
        else:
            fit = sm.OLS(data[y], sm.add_constant(data[x]), missing="drop").fit()
        table = np.column_stack([fit.params, fit.bse, fit.tvalues, fit.pvalues])
        fit.r2 = fit.rsquared
        if self.copies and x:
            top, middle, _ = fit.summary().tables
            table, fit.r2 = [list(map(float, row[1:5])) for row in middle.data[1:]], float(top.data[0][3])
        fit.b, _, fit.t, fit.p = pd.DataFrame(table, index=["const", *x]).T.iloc
        return fit


def omitted_variable(me):
    y, *x = me.names(r"model regresses (.*?)\. -")
    focus, omitted = me.names("slope of (.*?) is left out")
    kept = [name for name in x if name != omitted]
    short, long, delta = me.fit(y, kept).b, me.fit(y, x).b, me.fit(omitted, kept).b[focus]
    bias = long[omitted] * delta if me.formulas else short[focus] - long[focus]
    return {"b_short": short[focus], "b_long": long[focus], "b_omitted": long[omitted], "delta": delta, "bias": bias}


def partialling_out(me):
    y, x = me.names(r"Write (.*?)\. You")
    others = me.names(r"1\. Regress (.*?)\. Call")
    first = me.fit(x, others)
    left = pd.DataFrame({"x": first.resid, "y": me.fit(y, others).resid})
    design = sm.add_constant(me.data[[x, *others]]).to_numpy(dtype=float)
    vif = 1 / (1 - first.r2) if me.formulas else variance_inflation_factor(design, 1)
    slope = me.fit("y", ["x"], left).b["x"] if me.formulas else me.fit(y, [x, *others]).b[x]
    return {"r_squared": first.r2, "ssr": (left["x"] ** 2).sum(), "b_partial": slope, "vif": vif, "se_ratio": vif**0.5}


def f_test(me):
    y, *x = me.names("model regresses (.*?) and an intercept")
    tested, (a, b) = me.names("coefficients of (.*?) zero"), me.names(r"hypothesis: (.*?)\. ")
    times = 1 if "equal to" in me.text else int(me.read(r"(\d) times"))
    rows = me.data.dropna()
    full, short = me.fit(y, x), me.fit(y, [name for name in x if name not in tested], rows)
    f, p, count = full.compare_f_test(short)
    merged = rows.assign(**{b: rows[b] + times * rows[a]})
    linear = full.compare_f_test(me.fit(y, [name for name in x if name != a], merged))[0]
    if me.copies:
        f, linear = round(f, 4), round(linear, 4)
        p = round(stats.f.sf(f, count, full.df_resid), 3)
    answers = {"ssr_unrestricted": full.ssr, "ssr_restricted": short.ssr, "degrees": [count, full.df_resid]}
    return answers | {"f": f, "p": p, "reject": p < float(me.read(r"the (\d+)% level")) / 100, "f_linear": linear}


def dummies(me):
    y, *x, group = me.names(r"logarithm of (.*?)\. Make")
    base, level = me.read("Make group `(.*?)`"), me.read("dummy for group `(.*?)`")
    other = me.read(r"What would be .*? group `(.*?)`")
    columns = pd.get_dummies(me.data[group].astype(str), dtype=int)
    data = me.data.join(columns).assign(log_y=np.log(me.data[y]))
    first, second = (me.fit("log_y", [*x, *columns.columns.drop(left_out)], data).b for left_out in (base, level))
    answers = {"b_group": first[level], "slope": first[x[0]], "gap_pct": 100 * np.expm1(first[level])}
    return answers | {"b_new_base": first.get(other, 0) - first[level] if me.formulas else second[other]}


def interactions(me):
    (y, *controls), x, d = me.names("Regress (.*?) the product"), me.read("for `(.*?)`"), me.read("column `(.*?)`")
    fit = me.fit(y, [*controls, x, d, "xd"], me.data.assign(xd=me.data[x] * me.data[d]))
    b, at = fit.b, float(me.read(r"have \$x\$ = (\S+),"))
    answers = {"b_product": b["xd"], "slope_0": b[x], "slope_1": b[x] + b["xd"], "gap": b[d] + at * b["xd"]}
    return answers | {"t": fit.t["xd"], "p": fit.p["xd"]}


def quadratics(me):
    (y, x), controls = me.names(r"Write (.*?)\. Use"), me.names("least squares(.*?) Keep")
    b = me.fit(y, [x, "square", *controls], me.data.assign(square=me.data[x] ** 2)).b
    turn, at = -b[x] / 2 / b["square"], float(me.read(r"where \$x\$ = (\S+):"))
    answers = {"b1": b[x], "b2": b["square"], "marginal_effect": b[x] + 2 * at * b["square"], "turning_point": turn}
    return answers | {
        "shape": "max" if b["square"] < 0 else "min",
        "in_range": me.data[x].min() < turn < me.data[x].max(),
    }


def residual_plots(me):
    y, *x = me.names("Regress (.*?) and an intercept")
    fit, focus = me.fit(y, x), me.read("coefficient of `(.*?)`")
    design = fit.model.exog
    hat = np.diag(design @ np.linalg.pinv(design))
    cook = fit.resid**2 * hat / (1 - hat) ** 2 / fit.scale / design.shape[1]
    without = me.fit(y, x, me.data.drop(cook.idxmax())).b[focus]
    return {"b_all": fit.b[focus], "leverage": hat.max(), "cooks_distance": cook.max(), "b_without": without}


STUDENTS = {
    solve.__name__.replace("_", "-"): solve
    for solve in (omitted_variable, partialling_out, f_test, dummies, interactions, quadratics, residual_plots)
}
