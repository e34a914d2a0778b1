"""A regression that statsmodels fits from a formula. Rows that lack a value in a column of the formula are left out."""

import re
from typing import Any

from grader.core.block import Block
from grader.core.rule import Formula

MOST_TERMS = 6  # Leaving one out is tried for this many, at the cost of a fit each.

Model = Block("formula", data="data")


def _ols(formula: str, data: Any) -> Any:
    import numpy as np  # noqa: F401  # Formulas call it by this name.
    from statsmodels.formula.api import ols  # Slow to import, and most exercises fit no model.

    return ols(formula, data).fit()


@Model.step
def fit(formula: str, data: Any) -> Any:
    """`smf.ols("{{ formula }}", {{ q }}data).fit()` fits the model to the {{ n }} rows that have every value that it
    needs:

    {{ table(summary) }}
    """
    return _ols(formula, data)


coefficients = Model.step("coefficients", lambda fit: fit.params)
standard_errors = Model.step("standard_errors", lambda fit: fit.bse, valid=(0, None))
Model.step("summary", lambda coefficients, standard_errors: coefficients.to_frame("coef").assign(se=standard_errors))
t_values = Model.step("t_values", lambda coefficients, standard_errors: coefficients / standard_errors)
t_values.route(lambda summary: summary["coef"] / summary["se"])
n = Model.step("n", lambda fit: int(fit.nobs), exact=True)
Model.step("df", lambda fit: int(fit.df_resid), exact=True)
r_squared = Model.step("r_squared", lambda fit: fit.rsquared, valid=(0, 1))


@fit.slip(once=True)
def no_constant(formula: str, data: Any) -> Any:
    """Your model has no intercept. With `sm.OLS`, add a column of ones by `sm.add_constant`."""
    return _ols(f"{formula} - 1", data)


@coefficients.slip(like=no_constant, once=True)
def _(formula: str, data: Any) -> Any:
    # With an intercept of zero, so that later steps can go on from it.
    return _ols(f"{formula} - 1", data).params.reindex(_ols(formula, data).params.index, fill_value=0.0)


@fit.slip
def missing_as_zero(formula: str, data: Any) -> Any:
    """You filled the missing values with zeros. Leave those rows out instead."""
    return _ols(formula, data.fillna(dict.fromkeys(data.select_dtypes("number"), 0)))


@fit.slip
def too_many_rows_dropped(formula: str, data: Any) -> Any:
    """You dropped every row with any missing value. Drop only those that lack a value which the model uses."""
    return _ols(formula, data.dropna())


def _without_term(number: int) -> Formula:
    def fit_without(formula: str, data: Any) -> Any:
        outcome, _, regressors = formula.partition("~")
        terms = re.split(r"\+(?![^()]*\))", regressors)
        return _ols(f"{outcome} ~ {' + '.join(['1', *terms[:number], *terms[number + 1 :]])}", data)

    return fit_without


for number in range(MOST_TERMS):
    fit.slip("regressor_left_out", _without_term(number), "Your model lacks one of the regressors in the question.")

n.slip("missing_rows_counted", lambda data: len(data), "You counted every row. The fit leaves out those with a gap.")
r_squared.slip("adjusted_for_plain", lambda fit: fit.rsquared_adj, "This is the adjusted $R^2$.")
