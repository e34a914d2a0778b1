from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._assumptions import SERIES
from exercises._claims import dealt, judged
from exercises._samples import Givens, Words
from exercises._series import NO_HUNDRED, SOURCES, check_series
from grader import Columns, Data, Exercise, Model, Names, Option, Size, TrueFalse, ols

DATA = Data(*SOURCES, n=80, least=20, categories=["period"], consecutive=True, formulas=False)


def study(
    rng: Generator, n: Size = None, csv: Columns | None = None, y: Names = None, x: Names = None, period: Names = None
) -> Givens:
    r"""{{ about(story) }}
    `{{ q }}data` has {{ len(data) }} periods, the oldest first. Write $y$ for {{ story.y|code }} and $x$ for
    {{ story.x[0]|code }}. Measure growth with natural logarithms: the growth of $y$ is
    $g_t = 100 \, (\ln y_t - \ln y_{t-1})$. Each regression has an intercept, and uses every row that has its values.
    """
    givens = DATA.draw(rng, n, csv, y=y, x=x, period=period)
    check_series(givens["data"], givens["story"])
    givens["story"] |= {"ahead": int(rng.integers(2, 4)), "lags": int(rng.integers(2, 7))} | dealt(rng, SERIES)
    return givens


exercise = Exercise("time-series", title="Growth and forecasts", topic="Further models", draw=study, show_code=True)


@exercise.step(exact=True)
def series(data: Any, story: Words) -> Any:
    logs = 100 * np.log(data[[story["y"], story["x"][0]]].set_axis(["log_y", "log_x"], axis=1))
    growth = logs["log_y"].diff()
    return logs.assign(t=range(len(logs)), g=growth, g_lag=growth.shift(1), g_x=logs["log_x"].diff())


@series.slip(once=True)
def simple_growth(series: Any) -> Any:
    """You used ordinary percentage changes. They are close, but this question defines growth by logarithms."""
    return series.assign(**{name: 100 * np.expm1(series[name] / 100) for name in ("g", "g_lag", "g_x")})


series.slip("hundred_left_out", lambda series: (series / 100).assign(t=series["t"]), NO_HUNDRED, once=True)
exercise.use(Model, "line", formula="log_y ~ t", data=series, worked=False)
ar = exercise.use(Model, "ar", formula="g ~ g_lag", data=series, worked=False)
levels = exercise.use(Model, formula="log_y ~ log_x", data=series, worked=False)
changes = exercise.use(Model, "hac", formula="g ~ g_x", data=series, lags=lambda story: story["lags"], worked=False)


@exercise.ask(percent=True)
def mean_growth(series: Any) -> Any:
    """The mean of $g_t$.
    ---
    It is close to the mean percentage change in a period. The first row has no growth rate.
    """
    return series["g"].mean()


@exercise.ask(printed=4, percent=True)
def trend(line_fit: Any) -> Any:
    r"""The slope in a regression of $100 \ln y_t$ on the row number $t$.
    ---
    This is the trend's growth in each period. It uses every row, while the mean of $g_t$ depends only on the two ends.
    """
    return line_fit.params["t"]


@exercise.ask(printed=4)
def ar1(ar_fit: Any) -> Any:
    """Fit the AR(1) model $g_t = a + b g_{t-1} + u_t$ by ordinary least squares. Give $a$ and $b$, in that order.
    ---
    When growth is 1 point higher in one period, it is predicted to be {{ abs(ar1[1])|n(2) }} points
    {{ "higher" if ar1[1] > 0 else "lower" }} in the next.
    {% if not story.real %}The simulation's true $b$ is {{ story.truth.share }}.{% endif %}
    """
    return ar_fit.params.to_numpy()


@ar.fit.slip
def lead_for_lag(series: Any) -> Any:
    """Your regressor is the next period's growth. Use the previous period's.
    In pandas, `shift(1)` gives that, and `shift(-1)` the next."""
    return ols("g ~ g_lag", series.assign(g_lag=series["g"].shift(-1)))


@ar.fit.slip(once=True)
def levels_for_differences(series: Any) -> Any:
    """You used the logarithms themselves. This model is for their changes, the growth rates."""
    return ols("g ~ g_lag", series.assign(g=series["log_y"], g_lag=series["log_y"].shift(1)))


@exercise.ask(percent=True)
def forecast(ar1: Any, series: Any, story: Words) -> Any:
    """That model's forecast of $g$ for the period that is {{ story.ahead }} periods after the last row.
    ---
    Start from the last growth rate, {{ series.g.iloc[-1] }}. Each forecast is the lagged value for the next one.
    """
    growth = series["g"].iloc[-1]
    for _ in range(story["ahead"]):
        growth = ar1[0] + ar1[1] * growth
    return growth


forecast.slip("one_step", lambda ar1, series: ar1[0] + ar1[1] * series["g"].iloc[-1], "This looks one period ahead.")
# By hand, R² is the square of the correlation of the two logarithms.
exercise.step("spreads", lambda series: series[["log_y", "log_x"]].std() / 100)
exercise.step("r", lambda series, spreads: series["log_y"].cov(series["log_x"]) / 100**2 / spreads.prod())
exercise.ask(
    levels.r_squared,
    r"The $R^2$ of a regression of $\ln y_t$ on $\ln x_t$.",
    """For the growth rates, $R^2$ is {{ hac_r_squared }}. Series that trend or wander can have a high $R^2$ without
    any link. That is a *spurious regression*.{% if not story.real %} These two have no true link.{% endif %}""",
    name="r_squared_levels",
).route(lambda r: r**2)


@exercise.ask(printed=4)
def b_growth(hac_fit: Any) -> Any:
    """The slope in a regression of the growth of $y$ on the growth of $x$.
    ---
    Taking changes removes the trends. {% if not story.real %}The simulation's true slope is 0.{% endif %}
    """
    return hac_fit.params["g_x"]


@exercise.ask(valid=(0, None), printed=3)
def se_hac(hac_fit: Any) -> Any:
    """Its Newey–West (HAC) standard error, with {{ story.lags }} lags and the usual Bartlett weights. A correction
    for degrees of freedom is optional.
    ---
    It allows for errors that are correlated over time. The slope is {{ abs(b_growth / se_hac)|n(1) }} standard errors
    from zero.
    """
    return hac_fit.bse["g_x"]


se_hac.route(lambda hac_fit: hac_fit.bse["g_x"] * np.sqrt(hac_fit.nobs / hac_fit.df_resid))
se_hac.slip("not_hac", lambda series: ols("g ~ g_x", series).bse["g_x"], "This is the usual standard error, not HAC.")


@changes.fit.slip(like=levels_for_differences, once=True)
def _(series: Any, story: Words) -> Any:
    return ols("g ~ g_x", series.assign(g=series["log_y"], g_x=series["log_x"]), lags=story["lags"])


@exercise.ask(TrueFalse(), weight=3.5)
def statements(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, SERIES)
