from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._claims import dealt, judged
from exercises._model_claims import CURVES
from exercises._model_studies import PARABOLAS
from exercises._samples import Givens, Words
from exercises._specifying import check_not_hidden, estimable, usual_value
from grader import Choice, Columns, Data, Exercise, Model, Names, Option, Size, TrueFalse, formula, ols, term

DATA = Data(*PARABOLAS, x=(1, 6), least=12)
SHAPE = Choice("maximum", "minimum", synonyms={"maximum": ["max", "peak"], "minimum": ["min", "trough"]})


def study(rng: Generator, n: Size = None, csv: Columns | None = None, y: Names = None, x: Names = None) -> Givens:
    r"""{{ about(story) }}
    Write $y$ for {{ story.y|code }} and $x$ for {{ story.x[0]|code }}. Use `{{ q }}data` to fit
    $\hat y = b_0 + b_1 x + b_2 x^2$ by least squares{% if story.x[1:] %}, with a linear term added for each of
    {{ story.x[1:]|map("code")|join(", ") }}{% endif %}. Keep all the digits of the coefficients for later parts.
    """

    def sample() -> Givens:
        givens = DATA.draw(rng, n, csv, y=y, x=x)
        data, story = givens["data"], givens["story"]
        check_not_hidden(data, "I")
        square = f"I({term(story['x'][0])} ** 2)"
        story |= {"square": square, "equation": formula(story["y"], story["x"], square)}
        story |= {"at": usual_value(rng, data[story["x"][0]]), **dealt(rng, CURVES)}
        return givens

    return estimable(sample)


exercise = Exercise(
    "quadratics",
    title="A curve and its turning point",
    topic="Functional form",
    draw=study,
    classic=lambda: study(np.random.default_rng(0)),
    show_code=True,
)
exercise.step("span", lambda data, story: [data[story["x"][0]].min(), data[story["x"][0]].max()], exact=True)
exercise.use(Model, "model", formula=lambda story: story["equation"], worked=False)
exercise.require(lambda story, turning_point: story["real"] or abs(turning_point - story["at"]) > 2)
exercise.require(lambda story, turning_point, span: story["real"] or abs(turning_point - span[1]) > 0.5)


@exercise.ask()
def b1(model_coefficients: Any, story: Words) -> Any:
    """The coefficient $b_1$.
    ---
    In a formula, the square needs `I(...)` around it: without that, `x**2` means just `x`.
    """
    return model_coefficients[term(story["x"][0])]


@exercise.ask()
def b2(model_coefficients: Any, story: Words) -> Any:
    """The coefficient $b_2$.
    ---
    The slope of the curve {{ "rises" if b2 > 0 else "falls" }} as $x$ grows.
    {%- if not story.real %} The simulation's true value is {{ story.truth.b2 }}.{% endif %}
    """
    return model_coefficients[story["square"]]


@exercise.ask()
def marginal_effect(b1: float, b2: float, story: Words) -> Any:
    r"""The marginal effect of $x$ where $x$ = {{ story.at|string }}: the derivative $d\hat y / dx$ at that point.
    ---
    Near this point, predicted {{ story.y|code }} {{ "rises" if marginal_effect > 0 else "falls" }} by about
    {{ abs(marginal_effect) }} per unit of {{ story.x[0]|code }}. At other points the slope is different.
    """
    return b1 + 2 * b2 * story["at"]


@exercise.ask()
def turning_point(b1: float, b2: float) -> float:
    """The value of $x$ at which the fitted curve turns.
    ---
    Set the slope $b_1 + 2 b_2 x$ to zero, and solve for $x$.
    {%- if not story.real %} The simulation's true curve turns at {{ story.truth.turn }}.{% endif %}
    """
    return -b1 / (2 * b2)


@exercise.ask(SHAPE, weight=0.5)
def shape(b2: float) -> str:
    """Is that turning point a maximum or a minimum?
    ---
    Since $b_2$ is {{ "positive, the curve is shaped like a U" if b2 > 0 else "negative, the curve is like a hill" }}.
    """
    return "minimum" if b2 > 0 else "maximum"


@exercise.ask(Choice("yes", "no"), weight=0.5)
def in_range(turning_point: float, span: Any) -> str:
    """Is the turning point inside the range of $x$ in your data?
    ---
    The data run from {{ span[0] }} to {{ span[1] }}. {% if in_range == "yes" %}There are cases on both sides of the
    turn.{% else %}The fitted curve does not turn within them, so the turn is an extrapolation.{% endif %}
    """
    return "yes" if span[0] <= turning_point <= span[1] else "no"


@exercise.ask(TrueFalse())
def claims(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, CURVES)


@b1.slip
def square_without_i(data: Any, story: Words) -> Any:
    """Your model is a straight line. In a statsmodels formula, `x**2` means just `x`: write `I(x**2)`."""
    return ols(formula(story["y"], story["x"]), data).params.iloc[1]


@marginal_effect.slip
def one_unit_step(marginal_effect: float, b2: float) -> float:
    """This is the change over one whole unit of $x$. The question asks for the derivative at the point."""
    return marginal_effect + b2


TWO = "A factor of 2 is missing. What is the derivative of $x^2$?"
marginal_effect.slip("two_dropped", lambda b1, b2, story: b1 + b2 * story["at"], TWO, once=True)
turning_point.slip("two_dropped", lambda b1, b2: -b1 / b2, once=True)
marginal_effect.slip("linear_term_alone", lambda b1: b1, "When $x$ changes, $x^2$ changes too. Use both terms.")
turning_point.slip("minus_dropped", lambda turning_point: -turning_point, "Check the sign when you solve for $x$.")
