from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._claims import dealt, judged
from exercises._model_claims import JOINT_TESTS
from exercises._model_studies import INPUTS
from exercises._samples import Givens, Words, one_of, some_of
from exercises._specifying import covariance_dropped, different_samples, estimable, jointly_tested
from exercises._studies import STATES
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
    term,
)

DATA = Data(*INPUTS, STATES, x=(2, 8), least=12)


def study(rng: Generator, n: Size = None, csv: Columns | None = None, y: Names = None, x: Names = None) -> Givens:
    """{{ about(story) }}
    The unrestricted model regresses {{ story.y|code }} on {{ story.x|map("code")|join(", ") }} and an intercept.
    Use `{{ q }}data` to test $H_0$: the coefficients of {{ story.tested[:-1]|map("code")|join(", ") }}
    and {{ story.tested[-1]|code }} are {{ "both" if len(story.tested) == 2 else "all" }} zero.
    Use the usual $F$ test, not a robust one.{% if not story.real %} Take care: some values are missing.{% endif %}
    """

    def sample() -> Givens:
        givens = DATA.draw(rng, n, csv, y=y, x=x)
        story = givens["story"]
        tested = jointly_tested(rng, givens["data"], story)
        story |= {"tested": tested, "kept": [name for name in story["x"] if name not in tested]}
        story |= {"equation": formula(story["y"], story["x"]), "level": one_of(rng, [0.01, 0.05, 0.1])}
        story |= {"pair": some_of(rng, story["x"], 2), "times": one_of(rng, [1, 1, 2, 3]), **dealt(rng, JOINT_TESTS)}
        return givens

    return estimable(sample)


exercise = Exercise(
    "f-test",
    title="Testing several coefficients at once",
    topic="Multiple regression",
    draw=study,
    classic=lambda: study(np.random.default_rng(0)),
    show_code=True,
)
exercise.step("complete", lambda data: data.dropna(), exact=True)
exercise.step("shorter", lambda story: formula(story["y"], story["kept"]))
exercise.step("pair", lambda story: [term(name) for name in story["pair"]])
full = exercise.use(Model, "full", formula=lambda story: story["equation"], worked=False)
restricted = exercise.use(Model, "restricted", formula="shorter", data="complete", worked=False)
exercise.require(lambda story, f, f_linear: story["real"] or min(f, f_linear) > 0.2)

exercise.ask(full.ssr, "The unrestricted model's sum of squared residuals.", name="ssr_unrestricted")
ssr_restricted = exercise.ask(
    restricted.ssr,
    "The sum of squared residuals of the restricted model, as the test needs it.",
    "Both models must use the same {{ full_n }} rows, or their sums cannot be compared.",
    name="ssr_restricted",
)


@exercise.ask(valid=(1, None))
def degrees(full_fit: Any, story: Words) -> list[int]:
    """The test's two degrees of freedom: first the numerator's, then the denominator's.
    ---
    These are the number of restrictions, and the {{ full_n }} rows less the {{ len(story.x) + 1 }} coefficients.
    """
    return [len(story["tested"]), int(full_fit.df_resid)]


@exercise.ask(valid=(0, None), printed=3)
def f(ssr_restricted: float, ssr_unrestricted: float, degrees: Any) -> Any:
    """The $F$ statistic, from the two sums of squares.
    ---
    It compares the fit that is lost for each restriction with the variance of the errors.
    """
    return ((ssr_restricted - ssr_unrestricted) / degrees[0]) / (ssr_unrestricted / degrees[1])


@exercise.ask(PValue())
def p(f: float, degrees: Any) -> Any:
    """Its $p$-value.
    ---
    This is the probability of an $F$ at least this large, if $H_0$ is true.
    """
    from scipy import stats

    return stats.f.sf(f, degrees[0], degrees[1])


exercise.ask(
    exercise.use(Decision, p=p, level=lambda story: story["level"]).reject,
    "Do you reject $H_0$ at the {{ 100 * story.level }}% level?",
    """{% if not story.real %}The simulation's true coefficients are {% for name in story.tested %}
    {{- story.truth[name] }} for {{ name|code }}{{ "." if loop.last else "," }} {% endfor %}A test can miss a small
    effect, and sometimes rejects a true $H_0$.{% endif %}""",
)
exercise.steps["reject"].look_up(lambda f, degrees, story: CriticalTable("f", degrees, story["level"], f))


@exercise.step(printed=3)
def t_linear(full_fit: Any, pair: list[str], story: Words) -> Any:
    names = full_fit.params.index
    restriction = 1 * (names == pair[0]) - story["times"] * (names == pair[1])
    return full_fit.t_test(restriction).tvalue.item()


@exercise.ask(valid=(0, None), printed=3)
def f_linear(t_linear: float) -> float:
    """Go back to the unrestricted model. Give the $F$ statistic for another hypothesis: the coefficient of
    {{ story.pair[0]|code }} is {{ "equal to" if story.times == 1 else story.times ~ " times" }} that of
    {{ story.pair[1]|code }}.
    ---
    This is one restriction, so $F$ is the square of a $t$ statistic: the estimates are {{ abs(t_linear)|n(2) }}
    standard errors from meeting it. That standard error depends on the covariance of the two estimates.
    """
    return t_linear**2


@exercise.ask(TrueFalse(), weight=2)
def claims(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, JOINT_TESTS)


ssr_restricted.slip(different_samples)
f_linear.slip(covariance_dropped)
COUNT = "For the denominator, take the rows that are used, less every coefficient of the unrestricted model."
degrees.slip("wrong_degrees", lambda degrees: [degrees[0], degrees[1] + 1], COUNT)
degrees.slip("wrong_degrees", lambda degrees: [degrees[0], degrees[1] + degrees[0]])
degrees.slip("wrong_degrees", lambda degrees, data, full_n: [degrees[0], degrees[1] + len(data) - full_n])
f.slip("not_per_restriction", lambda f, degrees: f * degrees[0], "Divide the numerator by its degrees of freedom.")
p.slip("lower_tail", lambda p: 1 - p, "This is the area below $F$. Large values count against $H_0$.")
