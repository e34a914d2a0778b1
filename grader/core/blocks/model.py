"""Regressions that statsmodels fits from a formula. Rows that lack a value in a column of the formula are left out."""

import re
from functools import cache, wraps
from typing import Any

import numpy as np  # Formulas call it by this name.

from grader.core.block import Block
from grader.core.rule import Formula
from grader.core.values import is_frame

MOST_TERMS = 6  # Leaving one out is tried for this many, at the cost of a fit each.
MOST_KEPT = 32  # More fits than marking one question needs.
# A formula that means the same on arrays as on Series. One that calls a method may not: their `std` differ.
_PLAIN_FORMULA = re.compile(r"(\bnp\.log\(|\bI\(|[\w\s~+\-*:)])*")


def fitted_once(function: Formula) -> Formula:
    """For a function of plain values and tables. The right working, slips and texts all ask for the same few fits."""
    kept: dict[tuple[Any, ...], Any] = {}

    def identity(value: Any) -> Any:
        if not hasattr(value, "columns"):
            return repr(value)
        columns = ((name, column.to_numpy(), column.dtype) for name, column in value.items())
        contents = [(n, repr(t), a.tobytes() if a.dtype.kind in "biuf" else tuple(map(repr, a))) for n, a, t in columns]
        return tuple(value.index), *contents

    @wraps(function)
    def remembering(*arguments: Any) -> Any:
        key = tuple(map(identity, arguments))
        result = kept.pop(key) if key in kept else function(*arguments)
        kept[key] = result
        if len(kept) > MOST_KEPT:
            del kept[next(iter(kept))]
        return result

    return remembering


def _on_arrays(function: Formula) -> Formula:
    """Numbers are handed over as arrays where that changes nothing, since Series make a fit three times as slow.

    This wraps the function because worked solutions show its body as their code.
    """

    @wraps(function)
    def fitting(formula: str, data: Any, *errors: Any) -> Any:
        is_clustered = any(isinstance(each, str) for each in errors)  # Its column is read as a Series.
        if is_clustered or not (_PLAIN_FORMULA.fullmatch(formula) and is_frame(data) and _has_default_index(data)):
            return function(formula, data, *errors)
        fit = function(formula, _frame_of_arrays()(data), *errors)
        fit.model.data.frame = data
        return fit

    return fitting


def _has_default_index(data: Any) -> bool:
    return data.index.name is None and np.array_equal(data.index, np.arange(len(data)))


@cache
def _frame_of_arrays() -> Any:
    """statsmodels warns of a dict in place of a DataFrame."""
    import pandas as pd

    class FrameOfArrays(pd.DataFrame):
        def __getitem__(self, key: Any) -> Any:
            found = super().__getitem__(key)
            is_numbers = isinstance(dtype := getattr(found, "dtype", None), np.dtype) and dtype.kind in "iuf"
            return found.to_numpy() if is_numbers else found

    return FrameOfArrays


@fitted_once
@_on_arrays
def _least_squares(formula: str, data: Any, robust: bool, cluster: str | None, lags: int | None) -> Any:
    import statsmodels.formula.api as smf  # Slow to import, and most exercises fit no model.

    if cluster:
        model = smf.ols(formula, data)
        groups = data.loc[model.data.row_labels, cluster].factorize()[0]
        return model.fit(cov_type="cluster", cov_kwds={"groups": groups})
    if lags is not None:
        return smf.ols(formula, data).fit(cov_type="HAC", cov_kwds={"maxlags": lags})
    if robust:
        return smf.ols(formula, data).fit(cov_type="HC1")
    return smf.ols(formula, data).fit()


@fitted_once
@_on_arrays
def _logit(formula: str, data: Any) -> Any:
    import statsmodels.formula.api as smf

    return smf.logit(formula, data).fit(disp=False)


def ols(formula: str, data: Any, *, robust: bool = False, cluster: str | None = None, lags: int | None = None) -> Any:
    """The fit that `Model` would make, for an exercise's slips and routes."""
    return _least_squares(formula, data, robust, cluster, lags)


def _terms(regressors: str) -> list[str]:
    """Split at each plus sign that is outside brackets and quotation marks."""
    terms, depth = [""], 0
    for piece in re.findall(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|.""", regressors):
        depth += (piece == "(") - (piece == ")")
        if piece in ("+", "~") and not depth:
            terms.append("")
        else:
            terms[-1] += piece
    return terms


def _without_term(formula: str, number: int) -> str:
    outcome, *terms = _terms(formula)
    if number >= len(terms):
        return formula
    return f"{outcome} ~ {' + '.join(['1', *terms[:number], *terms[number + 1 :]])}"


def _declare(block: Block, fitting: Formula) -> None:
    """What every kind of model has."""
    fit = block.step("fit", fitting)
    fit.word_working("The model is fitted to {{ n }} rows:\n\n{{ table(summary) }}")
    coefficients = block.step("coefficients", lambda fit: fit.params, printed=4)
    block.step("standard_errors", lambda fit: fit.bse, valid=(0, None), printed=3)
    summary = block.step(
        "summary", lambda coefficients, standard_errors: coefficients.to_frame("coef").assign(se=standard_errors)
    )
    summary.if_asked["printed"] = 3  # Otherwise each column comes as it is printed, and coefficients have four places.
    t_values = block.step("t_values", lambda coefficients, standard_errors: coefficients / standard_errors, printed=3)
    t_values.route(lambda summary: summary["coef"] / summary["se"])
    n = block.step("n", lambda fit: int(fit.nobs), exact=True)
    n.slip(
        "missing_rows_counted", lambda data: len(data), "You counted every row. The fit leaves out those with a gap."
    )
    block.step("df", lambda fit: int(fit.df_resid), exact=True)

    no_constant = "Your model has no intercept. Without a formula, add a column of ones by `sm.add_constant`."
    fit.slip("no_constant", lambda formula, data, refit: refit(f"{formula} - 1", data), no_constant, once=True)

    @coefficients.slip(like="no_constant", once=True)
    def _(formula: str, data: Any, refit: Formula) -> Any:
        # With an intercept of zero, so that later steps can go on from it.
        return refit(f"{formula} - 1", data).params.reindex(refit(formula, data).params.index, fill_value=0.0)

    @fit.slip
    def missing_as_zero(formula: str, data: Any, refit: Formula) -> Any:
        """You filled the missing values with zeros. Leave those rows out instead."""
        return refit(formula, data.fillna(dict.fromkeys(data.select_dtypes("number"), 0)))

    @fit.slip
    def too_many_rows_dropped(formula: str, data: Any, refit: Formula) -> Any:
        """You dropped every row with any missing value. Drop only those that lack a value which the model uses."""
        return refit(formula, data.dropna())

    def without(number: int) -> Formula:
        return lambda formula, data, refit: refit(_without_term(formula, number), data)

    for number in range(MOST_TERMS):
        fit.slip("regressor_left_out", without(number), "Your model lacks one of the regressors in the question.")


Model = Block("formula", data="data", robust=False, cluster=None, lags=None)
Model.step("refit", lambda robust, cluster, lags: lambda *model: _least_squares(*model, robust, cluster, lags))
_declare(Model, _least_squares)
Model.step("fitted", lambda fit: fit.fittedvalues)
Model.step("residuals", lambda fit: fit.resid)
Model.step("ssr", lambda fit: fit.ssr, valid=(0, None))
Model.step("adjusted_r_squared", lambda fit: fit.rsquared_adj, valid=(None, 1), printed=3)
r_squared = Model.step("r_squared", lambda fit: fit.rsquared, valid=(0, 1), printed=3)
r_squared.slip("adjusted_for_plain", lambda fit: fit.rsquared_adj, "This is the adjusted $R^2$.")

Logit = Block("formula", data="data")
Logit.step("refit", lambda: _logit)
_declare(Logit, _logit)
