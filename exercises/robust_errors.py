from typing import Any

from numpy.random import Generator

from exercises._assumptions import ROBUST
from exercises._claims import dealt, judged
from exercises._errors import AGAINST_ZERO, HC0, NOT_ROBUST, OTHER_HC, null_near
from exercises._samples import Givens, Words, one_of
from exercises._spread_tests import explaining, original_form, whites_test, with_products
from exercises._spreads import SPREADS
from grader import (
    Columns,
    CriticalTable,
    Data,
    Decision,
    Exercise,
    Model,
    Names,
    Option,
    PValue,
    Size,
    TrueFalse,
    formula,
    ols,
    term,
)

DATA = Data(*SPREADS, n=120, x=(1, 8), least=20)


def study(rng: Generator, n: Size = None, csv: Columns | None = None, y: Names = None, x: Names = None) -> Givens:
    """{{ about(story) }}
    Use the {{ len(data) }} rows of `{{ q }}data`. Regress {{ story.y|code }} on {{ story.x|map("code")|join(", ") }}
    and an intercept. The errors may be *heteroskedastic*: their variance may differ from case to case.
    """
    givens = DATA.draw(rng, n, csv, y=y, x=x)
    story = givens["story"]
    fit, focus = ols(formula(story["y"], story["x"]), givens["data"], robust=True), one_of(rng, story["x"])
    story |= {"focus": focus, "null": null_near(rng, fit.params[term(focus)], fit.bse[term(focus)])}
    story |= {"level": one_of(rng, [0.01, 0.05, 0.1])} | dealt(rng, ROBUST)
    return givens


exercise = Exercise("robust-errors", title="Robust standard errors", topic="Diagnostics", draw=study, show_code=True)
exercise.step("equation", lambda story: formula(story["y"], story["x"]))
exercise.step("focus", lambda story: term(story["focus"]))
regressors = exercise.step("regressors", lambda story: len(story["x"]), exact=True)
usual = exercise.use(Model, "usual", formula="equation", worked=False)
robust = exercise.use(Model, formula="equation", robust=True, worked=False)
exercise.require(lambda bp_p, story: abs(bp_p / story["level"] - 1) > 0.15)


@exercise.ask(printed=4)
def slope(usual_coefficients: Any, focus: str) -> Any:
    """The coefficient of {{ story.focus|code }}.
    ---
    It is the same with either kind of standard error.
    {% if not story.real %}The simulation's true value is {{ story.truth[story.focus] }}.{% endif %}
    """
    return usual_coefficients[focus]


exercise.ask(
    usual.standard_errors,
    "The usual (not robust) standard errors of all the coefficients.",
    "These assume that every error has the same variance.",
    name="usual_se",
)
robust_se = exercise.ask(
    robust.standard_errors,
    "Their robust standard errors, of the kind HC1.",
    """These let each error have its own variance. For {{ story.focus|code }}, the robust standard error is
    {{ (robust_se[focus] / usual_se[focus])|n(2) }} times the usual one.""",
    name="robust_se",
)
robust_se.slip("hc0", lambda usual_fit: usual_fit.HC0_se, HC0)
robust_se.slip("hc2_or_hc3", lambda usual_fit: usual_fit.HC3_se, OTHER_HC)
robust_se.slip("hc2_or_hc3", lambda usual_fit: usual_fit.HC2_se)
robust_se.slip("not_robust", lambda usual_fit: usual_fit.bse, NOT_ROBUST, once=True)


@exercise.ask()
def t(slope: float, robust_se: Any, focus: str, story: Words) -> Any:
    """The robust $t$ statistic for the hypothesis that the coefficient of {{ story.focus|code }} is
    {{ story.null|string }}.
    ---
    The estimate is {{ abs(t)|n(2) }} robust standard errors {{ "above" if t > 0 else "below" }} that value.
    """
    return (slope - story["null"]) / robust_se[focus]


t.slip("tested_against_zero", lambda slope, robust_se, focus: slope / robust_se[focus], AGAINST_ZERO)
t.slip("not_robust", lambda slope, usual_se, focus, story: (slope - story["null"]) / usual_se[focus], once=True)


exercise.step("auxiliary", lambda usual_fit: explaining(usual_fit.resid**2, usual_fit.model.exog))
exercise.step("explained", lambda auxiliary: auxiliary.rsquared, printed=3)
exercise.require(lambda explained, story: story["real"] or explained > 0.001)  # A summary would print 0.000.


@exercise.ask(valid=(0, None))
def bp(explained: float, data: Any) -> Any:
    """The Breusch–Pagan statistic in the form $n R^2$. This $R^2$ is from a regression of the squared residuals on
    the same regressors and an intercept.
    ---
    The regressors account for {{ (100 * explained)|n(1) }}% of the variation in the squared residuals.
    `statsmodels.stats.diagnostic.het_breuschpagan` returns this statistic first, and then its $p$-value.
    """
    return len(data) * explained


bp.slip("f_form", lambda auxiliary: auxiliary.fvalue, "This is the $F$ form of the test. Give $n R^2$.", once=True)
bp.slip("main_r_squared", lambda usual_fit: usual_fit.nobs * usual_fit.rsquared, "This $R^2$ is the main model's.")
bp.slip(whites_test)
regressors.slip("whites_test", lambda usual_fit: with_products(usual_fit).df_model)
bp.slip(original_form)


@exercise.ask(PValue())
def bp_p(bp: float, regressors: int) -> Any:
    r"""Its $p$-value, from the $\chi^2$ distribution.
    ---
    There is one degree of freedom for each regressor. The intercept does not count.
    """
    from scipy import stats

    return stats.chi2.sf(bp, regressors)


bp_p.slip("f_form", lambda auxiliary: auxiliary.f_pvalue, once=True)


exercise.ask(
    exercise.use(Decision, p=bp_p, level=lambda story: story["level"], worked=False).reject,
    "At the {{ 100 * story.level }}% level, do you reject the hypothesis that the variance is constant?",
    """{% if reject == "yes" %}Yes: $p$ is below {{ story.level }}, so do not rely on the usual standard errors.
    {% else %}No: $p$ is above {{ story.level }}. That does not prove that the variance is constant.
    {% endif %}{% if not story.real %}In the simulation, the variance {% if story.truth.grows_with %}grows with
    {{ story.truth.grows_with|code }}{% else %}is constant{% endif %}.{% endif %}""",
)
exercise.steps["reject"].look_up(lambda bp, regressors, story: CriticalTable("chi2", regressors, story["level"], bp))


@exercise.ask(TrueFalse(), weight=2)
def statements(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, ROBUST)
