"""Students who solve the exercises on robust errors, causal designs, logits and series from the handout's words.

Each takes the data, the text, and `copy`, which reads a number from a printed summary or keeps all its digits. `other`
chooses `add_constant` and linearmodels in place of formulas.
"""

import re

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from linearmodels import IV2SLS, PanelOLS, PooledOLS
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.tsa.ar_model import AutoReg


def in_full(value, places):
    return value


def as_printed(value, places):
    return np.round(value, places)


def after(text, words):
    """The column, or else the number, that follows these words."""
    found = re.search(words + r" (?:`(.+?)`|([-−]?\d+(?:\.\d+)?(?:e-\d+)?))", text)
    return found[1] or float(found[2].replace("−", "-"))


def columns(text, words):
    return re.findall("`(.+?)`", re.search(words + r" ((?:`.+?`(?:, )?)+)", text)[1])


def fitted(data, y, x, other, model="OLS", **how):
    if other:
        return getattr(sm, model)(data[y], sm.add_constant(data[x]), missing="drop").fit(**how)
    return getattr(smf, model.lower())(f"{y} ~ {' + '.join(x)}", data).fit(**how)


def robust_errors(data, text, copy, other):
    y, x, focus = after(text, "Regress"), columns(text, "` on"), after(text, "The coefficient of")
    usual, robust = fitted(data, y, x, other), fitted(data, y, x, other, cov_type="HC1")
    b, se = copy(usual.params[focus], 4), copy(robust.bse, 3)
    bp, p, *_ = het_breuschpagan(usual.resid, usual.model.exog)
    if other:
        bp = len(data) * copy(fitted(data.assign(u2=usual.resid**2), "u2", x, other).rsquared, 3)
    answers = {"slope": b, "usual_se": copy(usual.bse, 3), "robust_se": se, "bp": bp, "bp_p": copy(p, 3)}
    rejects = p < after(text, "At the") / 100
    return answers | {"t": (b - after(text, "` is")) / se[focus], "reject": "yes" if rejects else "no"}


def diff_in_diff(data, text, copy, other):
    y, (group, period) = after(text, "Regress"), columns(text, "` on")
    means = data.pivot_table(y, *((period, group) if other else (group, period)))
    product = f"{group}_{period}" if other else f"{group}:{period}"
    data = data.assign(**{product: data[group] * data[period]})
    fit = fitted(data, y, [group, period, product], other, cov_type="HC1")
    b = copy(fit.params, 4)
    drift = after(text, "(?:risen|fallen) by") * (1 if "risen by" in text else -1)
    answers = {"means": copy(means, 4), "effect": b[product], "counterfactual": b.iloc[:3].sum(), "coefficients": b}
    return answers | {"se": copy(fit.bse[product], 3), "corrected": b[product] - drift}


def panel_regression(data, text, copy, other):
    y, x, focus = after(text, "regress"), columns(text, "` on"), after(text, "coefficient of")
    unit, period = re.findall(r"(?:units|periods) \(`(.+?)`\)", text)
    if other:
        panel = data.set_index([unit, period])
        fits = [
            PooledOLS(panel[y], sm.add_constant(panel[x])).fit(),
            PanelOLS(panel[y], panel[x], entity_effects=True).fit(),
        ]
        both = PanelOLS(panel[y], panel[x], entity_effects=True, time_effects=True)
        fits.append(both.fit(cov_type="clustered", cluster_entity=True))
        se = copy(fits[2].std_errors[focus], 4)
    else:
        fits = [fitted(data, y, x, other), fitted(data, y, [*x, f"C({unit})"], other)]
        how = {"cov_type": "cluster", "cov_kwds": {"groups": data[unit]}}
        fits.append(fitted(data, y, [*x, f"C({unit})", f"C({period})"], other, **how))
        se = copy(fits[2].bse[focus], 3)
    b = dict(zip(("b_pooled", "b_unit", "b_two_way"), (copy(fit.params[focus], 4) for fit in fits), strict=True))
    return b | {"se": se, "change": after(text, "rises by") * b["b_two_way"]}


def instrumental_variables(data, text, copy, other):
    x, y, z = (after(text, rf"\${name}\$ =") for name in "xyz")
    first, reduced = (fitted(data, name, [z], other) for name in (x, y))
    iv = IV2SLS.from_formula(f"{y} ~ 1 + [{x} ~ {z}]", data).fit(cov_type="unadjusted", debiased=not other)
    slopes = {"first_stage": copy(first.params[z], 4), "reduced_form": copy(reduced.params[z], 4)}
    b = copy(iv.params[x], 4) if other else slopes["reduced_form"] / slopes["first_stage"]
    f = iv.first_stage.diagnostics["f.stat"].item() if other else copy(first.fvalue, 1 if first.fvalue > 100 else 2)
    se = copy(iv.std_errors[x], 4)
    return slopes | {"f": f, "b_iv": b, "se_iv": se, "t": (b - after(text, "the effect is")) / se}


def binary_outcome(data, text, copy, other):
    y, x, focus = after(text, "probability that"), columns(text, "regressors:"), after(text, "coefficient of")
    fit = fitted(data, y, x, other, "Logit", disp=False)
    b = copy(fit.params, 4)
    odds = np.exp(b @ [1, *(after(text, f"`{name}` =") for name in x)])
    return {
        "lpm": copy(fitted(data, y, x, other).params[focus], 4),
        "logit": b,
        "odds_ratio": np.exp(b[focus]) ** after(text, "a rise of"),
        "probability": odds / (1 + odds),
        "ame": copy(fit.get_margeff().margeff[x.index(focus)], 4),
    }


def time_series(data, text, copy, other):
    y, x = (np.log(data[after(text, rf"\${name}\$ for")]) for name in "yx")
    data = data.assign(y=y, x=x, y100=100 * y, t=np.arange(len(y)) + 1, g=100 * y.diff(), h=100 * x.diff())
    ar = AutoReg(data["g"].to_numpy()[1:], 1).fit()
    a, b = copy(ar.params if other else fitted(data.assign(lag=data["g"].shift()), "g", ["lag"], other).params, 4)
    ahead, mean = after(text, "period that is"), a / (1 - b)
    how = {"maxlags": int(after(text, "standard error, with")), "use_correction": other}
    growth = fitted(data, "g", ["h"], other, cov_type="HAC", cov_kwds=how)
    return {
        "mean_growth": 100 * (y.iloc[-1] - y.iloc[0]) / (len(y) - 1),
        "trend": copy(fitted(data, "y100", ["t"], other).params["t"], 4),
        "ar1": [a, b],
        "forecast": mean + b**ahead * (data["g"].iloc[-1] - mean),
        "r_squared_levels": copy(fitted(data, "y", ["x"], other).rsquared, 3),
        "b_growth": copy(growth.params["h"], 4),
        "se_hac": copy(growth.bse["h"], 3),
    }


STUDENTS = {
    student.__name__.replace("_", "-"): student
    for student in (robust_errors, diff_in_diff, panel_regression, instrumental_variables, binary_outcome, time_series)
}
