import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

from grader import Exercise, PValue


def survey(rng, n=400):
    """`{{ q }}data` holds a survey of {{ len(data) }} workers: hourly `wage`, years of `educ` and `exper`, and `region`.
    Some did not give their wage. Leave those out, and regress `np.log(wage)` on `educ` and `exper`."""
    educ, exper = rng.integers(8, 21, n), rng.integers(0, 41, n)
    wage = np.exp(1.4 + rng.uniform(0.06, 0.1) * educ + 0.004 * exper + rng.normal(0, 0.4, n)).round(2)
    wage[rng.random(n) < 0.08] = np.nan
    region = pd.Categorical(rng.choice(["north", "south", "west"], n))
    return {"data": pd.DataFrame({"wage": wage, "educ": educ, "exper": exper, "region": region})}


exercise = Exercise("wages", title="Wages and education", draw=survey)


@exercise.ask()
def by_region(data):
    """For each region, the number of reported wages and their mean."""
    return data.groupby("region", observed=True)["wage"].agg(["count", "mean"])


@by_region.slip
def missing_as_zero(data):
    """You counted a missing wage as zero. Leave it out."""
    return data.fillna({"wage": 0}).groupby("region", observed=True)["wage"].agg(["count", "mean"])


@exercise.step
def fit(data):
    return smf.ols("np.log(wage) ~ educ + exper", data).fit()


@exercise.ask()
def coefficients(fit):
    """The coefficients and their standard errors."""
    return pd.DataFrame({"coef": fit.params, "se": fit.bse})


@exercise.ask(PValue())
def p_educ(fit):
    """The $p$-value for the hypothesis that the coefficient of education is zero."""
    return fit.pvalues["educ"]


@exercise.ask()
def log_wage(coefficients):
    """The predicted log wage with 12 years of education and 10 of experience."""
    b = coefficients["coef"]
    return b["Intercept"] + 12 * b["educ"] + 10 * b["exper"]
