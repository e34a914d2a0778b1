"""The regressions of squared residuals on which tests for heteroskedasticity rest."""

from typing import Any

import numpy as np


def explaining(outcome: Any, regressors: Any) -> Any:
    import statsmodels.api as sm

    return sm.OLS(outcome, regressors).fit()


def with_products(fit: Any) -> Any:
    """White's regression of the squared residuals."""
    first, second = np.triu_indices(fit.model.exog.shape[1])
    return explaining(fit.resid**2, fit.model.exog[:, first] * fit.model.exog[:, second])


def whites_test(usual_fit: Any) -> Any:
    """This is White's test, which adds the regressors' squares and products. Use the regressors alone."""
    return usual_fit.nobs * with_products(usual_fit).rsquared


def original_form(auxiliary: Any) -> Any:
    """This is the original form of the test, which assumes normal errors. Give $n R^2$."""
    return auxiliary.ess / (2 * np.mean(auxiliary.model.endog) ** 2)
