from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._assumptions import INSTRUMENTS
from exercises._claims import dealt, judged
from exercises._errors import AGAINST_ZERO, null_near
from exercises._instruments import ANY_STUDY, CONDITIONS, STUDIES
from exercises._samples import Givens, Words, one_of, only
from grader import Columns, Data, Exercise, Model, Names, Option, Pick, Size, TrueFalse, formula, ols, term

DATA = Data(*STUDIES, n=300, least=20)


def study(
    rng: Generator, n: Size = None, csv: Columns | None = None, y: Names = None, x: Names = None, z: Names = None
) -> Givens:
    """{{ about(story) }}
    Use the {{ len(data) }} rows of `{{ q }}data` to estimate the effect of $x$ = {{ story.x[0]|code }} on
    $y$ = {{ story.y|code }}, with $z$ = {{ story.z|code }} as the instrument. Every regression has an intercept.
    Use the usual standard errors, not robust ones.
    """
    givens = DATA.draw(rng, n, csv, y=y, x=x, z=z)
    data, story = givens["data"], givens["story"]
    first, reduced = (ols(formula(name, [story["z"]]), data) for name in (story["x"][0], story["y"]))
    if first.rsquared < 1e-12:
        raise ValueError(f"column {story['z']!r} has no correlation with {story['x'][0]!r}: choose another z")
    null = null_near(rng, *np.array([reduced.params.iloc[1], reduced.bse.iloc[1]]) / first.params.iloc[1])
    flaw = one_of(rng, list(ANY_STUDY))
    story |= {"null": null, "flaw": flaw, "fact": story.pop("facts", ANY_STUDY)[flaw]} | dealt(rng, INSTRUMENTS)
    return givens


exercise = Exercise(
    "instrumental-variables", title="Instrumental variables", topic="Panels and causality", draw=study, show_code=True
)
exercise.step("instrument", lambda story: term(story["z"]))
exercise.use(Model, "first", formula=lambda story: formula(story["x"][0], [story["z"]]), worked=False)
exercise.use(Model, "reduced", formula=lambda story: formula(story["y"], [story["z"]]), worked=False)
exercise.step("b_ols", lambda data, story: ols(formula(story["y"], story["x"]), data).params.iloc[1])
exercise.require(lambda story, f: story["real"] or f > 12)


@exercise.ask(printed=4)
def first_stage(first_fit: Any, instrument: str) -> Any:
    """The first stage: the slope in the regression of $x$ on $z$."""
    return first_fit.params[instrument]


@exercise.ask(valid=(0, None), printed=2)
def f(first_t_values: Any, instrument: str) -> Any:
    """The first stage's $F$ statistic for the hypothesis that this slope is zero.
    ---
    With one instrument, $F = t^2$. It is {% if f > 10 %}above 10, so by the common rule the instrument is not weak.
    {%- else %}not above 10, so the instrument is weak, and the results below are not reliable.{% endif %}
    """
    return first_t_values[instrument] ** 2


f.route(lambda first_fit: first_fit.fvalue * first_fit.nobs / first_fit.df_resid)  # As linearmodels has it.
f.slip("t_for_f", lambda first_fit, instrument: first_fit.tvalues[instrument], "This is $t$. Give the $F$ statistic.")


@exercise.ask(printed=4)
def reduced_form(reduced_fit: Any, instrument: str) -> Any:
    """The reduced form: the slope in the regression of $y$ on $z$."""
    return reduced_fit.params[instrument]


@exercise.ask(printed=4)
def b_iv(reduced_form: float, first_stage: float) -> Any:
    """The instrumental-variables (IV) estimate of the effect of $x$ on $y$.
    ---
    If $z$ moves $y$ only through $x$, this ratio is the change in $y$ for each unit of $x$. OLS gives {{ b_ols }}.
    {% if not story.real %}The simulation's true effect is {{ story.truth.slope }}. Its instrument is valid, and OLS is
    biased by something unmeasured that affects both $x$ and $y$.{% endif %}
    """
    return reduced_form / first_stage


b_iv.slip("ratio_inverted", lambda b_iv: 1 / b_iv, "Your ratio is upside down. The effect is in units of $y$ per $x$.")
b_iv.slip("ols_for_iv", lambda b_ols: b_ols, "This is the OLS slope of $y$ on $x$. It does not use the instrument.")


@exercise.step(exact=True)
def residuals(data: Any, story: Words, b_iv: float) -> Any:
    """The residuals come from the actual $x$, not from its fitted values."""
    unexplained = data[story["y"]] - b_iv * data[story["x"][0]]
    return unexplained - unexplained.mean()


@exercise.ask(valid=(0, None), printed=3)
def se_iv(residuals: Any, first_fit: Any) -> Any:
    """Its standard error, as two-stage least squares gives it. The error variance may have $n - 2$ or $n$ as divisor.
    ---
    Only the variation in $x$ that $z$ explains is used. In linearmodels, `IV2SLS` gives this value with
    `.fit(cov_type="unadjusted", debiased=True)`.
    """
    return np.sqrt((residuals**2).sum() / (len(residuals) - 2) / first_fit.ess)


se_iv.route(lambda residuals, first_fit: np.sqrt((residuals**2).mean() / first_fit.ess))


@se_iv.slip
def second_stage_by_hand(reduced_fit: Any, first_fit: Any) -> Any:
    """This comes from OLS on the fitted $x$. Its slope is right, but the residuals must use the actual $x$."""
    return np.sqrt(reduced_fit.scale / first_fit.ess)


@se_iv.slip(once=True)
def robust_for_usual(residuals: Any, first_fit: Any) -> Any:
    """You used robust standard errors. They are the default of linearmodels. Ask for `cov_type="unadjusted"`."""
    return np.linalg.norm(residuals * (first_fit.fittedvalues - first_fit.fittedvalues.mean())) / first_fit.ess


f.slip("robust_for_usual", lambda first_fit: (first_fit.params / first_fit.HC0_se).iloc[1] ** 2, once=True)


@exercise.ask()
def t(b_iv: float, se_iv: float, story: Words) -> Any:
    """The $t$ statistic for the hypothesis that the effect is {{ story.null|string }}.
    ---
    The estimate is {{ abs(t)|n(2) }} standard errors {{ "above" if t > 0 else "below" }} that value.
    """
    return (b_iv - story["null"]) / se_iv


t.slip("tested_against_zero", lambda b_iv, se_iv: b_iv / se_iv, AGAINST_ZERO)


@exercise.ask(Pick())
def credible(story: Words) -> dict[Option, bool]:
    """Imagine the same study in a place where {{ story.fact }}. What would that mean for the instrument?
    ---
    An instrument must be related to $x$, must affect $y$ only through $x$, and must share no cause with $y$.
    {% if story.flaw == "none" %}A hidden cause of $x$ and $y$ breaks none of these rules. It is the reason for using an
    instrument.{% else %}This breaks the {{ {"relevance": "first", "exclusion": "second"}.get(story.flaw, "third") }}
    rule.{% endif %}
    """
    return only(story["flaw"], CONDITIONS)


@exercise.ask(TrueFalse(), weight=2)
def statements(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, INSTRUMENTS)
