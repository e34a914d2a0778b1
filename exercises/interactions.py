from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._claims import dealt, judged
from exercises._model_claims import INTERACTIONS, PRODUCT_NUMBERS, PRODUCT_READINGS
from exercises._model_studies import TWO_LINES
from exercises._samples import Givens, Words, one_of, only
from exercises._specifying import estimable, shuffled_groups, usual_value
from grader import Columns, Data, Decision, Exercise, Model, Names, Option, Pick, PValue, Size, TrueFalse, formula, term

DATA = Data(*TWO_LINES, x=(1, 6), categories=["group"], least=20)


def study(
    rng: Generator, n: Size = None, csv: Columns | None = None, y: Names = None, x: Names = None, group: Names = None
) -> Givens:
    r"""{{ about(story) }}
    In `{{ q }}data`, the dummy $d$ is the column {{ story.dummy|code }}. It is 1 where {{ story.group|code }} is
    {{ story.level|string|code }}, and 0 in all other rows. Write $x$ for {{ story.x[0]|code }}.
    Regress {{ story.y|code }} on an intercept, {% for name in story.x[1:] %}{{ name|code }}, {% endfor %}$x$, $d$ and
    the product $x \times d$. Use the usual standard errors, not robust ones.
    """

    def sample() -> Givens:
        givens = DATA.draw(rng, n, csv, y=y, x=x, group=group)
        data, story = givens["data"], givens["story"]
        level, dummy = shuffled_groups(rng, data, story["group"])[0], "d"
        while dummy in data:
            dummy += "d"
        data[dummy] = (data[story["group"]] == level).astype(int)
        product = f"{term(story['x'][0])}:{dummy}"
        story |= {"level": level, "dummy": dummy, "product": product, "at": usual_value(rng, data[story["x"][0]])}
        story["equation"] = formula(story["y"], story["x"], dummy, product)
        story["number"] = one_of(rng, list(PRODUCT_NUMBERS))
        return givens | {"story": story | dealt(rng, INTERACTIONS)}

    return estimable(sample)


exercise = Exercise(
    "interactions",
    title="A slope for each group",
    topic="Functional form",
    draw=study,
    classic=lambda: study(np.random.default_rng(0)),
    show_code=True,
)
exercise.step("number", lambda story: PRODUCT_NUMBERS[story["number"]])
model = exercise.use(Model, "model", formula=lambda story: story["equation"], worked=False)


@exercise.ask()
def b_product(model_coefficients: Any, story: Words) -> Any:
    r"""The coefficient of $x \times d$.
    ---
    The fitted slope is {{ "higher" if b_product > 0 else "lower" }} by {{ abs(b_product) }} where $d = 1$.
    """
    return model_coefficients[story["product"]]


@exercise.ask()
def slope_0(model_coefficients: Any, story: Words) -> Any:
    """The slope of $x$ for the rows with $d = 0$.
    ---
    The product is zero in these rows, so only the coefficient of $x$ is left.
    """
    return model_coefficients[term(story["x"][0])]


@exercise.ask()
def slope_1(slope_0: float, b_product: float) -> float:
    """The slope of $x$ for the rows with $d = 1$.
    ---
    Here the product equals $x$, so the two coefficients add up.
    {%- if not story.real %} The simulation's true slopes are {% for name, slope in story.truth.items() %}
    {{- slope }} for {{ name|code }}{{ "." if loop.last else " and " }}{% endfor %}{% endif %}
    """
    return slope_0 + b_product


@exercise.ask()
def gap(model_coefficients: Any, b_product: float, story: Words) -> Any:
    """Two cases both have $x$ = {{ story.at|string }}, and differ only in $d$. What is the prediction for $d = 1$
    minus that for $d = 0$?
    ---
    This is the marginal effect of $d$, and it depends on $x$. The coefficient of $d$ alone is the gap at $x = 0$.
    """
    return model_coefficients[story["dummy"]] + b_product * story["at"]


@exercise.ask(printed=3)
def t(b_product: float, model_standard_errors: Any, story: Words) -> Any:
    """The $t$ statistic for $H_0$: the two groups have the same slope. Use the slope for $d = 1$ minus the other.
    ---
    Equal slopes mean that the coefficient of the product is zero. So this is its $t$ in the regression's summary.
    """
    return b_product / model_standard_errors[story["product"]]


@exercise.ask(PValue())
def p(t: float, model_df: int) -> Any:
    """The two-sided $p$-value for $H_0$: the two groups have the same slope."""
    from scipy import stats

    return 2 * stats.t.sf(abs(t), model_df)


exercise.ask(exercise.use(Decision, p=p).reject, "Do you reject $H_0$ at the 5% level?")
exercise.require(lambda story, t, gap: story["real"] or (abs(t) > 0.3 and abs(gap) > 1))


@exercise.ask(Pick())
def reading(story: Words) -> dict[Option, bool]:
    r"""In this model, what does {{ number }} measure?
    ---
    The terms $b_1 x + b_2 d + b_3 x d$ are $b_1 x$ where $d = 0$, and $b_2 + (b_1 + b_3) x$ where $d = 1$.
    """
    return only(story["number"], PRODUCT_READINGS)


@exercise.ask(TrueFalse())
def claims(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, INTERACTIONS)


@model.fit.slip(once=True)
def groups_reversed(model_refit: Any, data: Any, story: Words) -> Any:
    """You have the two groups the wrong way round. Use the given dummy: software may choose the other base group."""
    return model_refit(story["equation"], data.assign(**{story["dummy"]: 1 - data[story["dummy"]]}))


@slope_0.slip
def pooled_slope(model_refit: Any, data: Any, story: Words) -> Any:
    """This is one slope for all the rows. Your model needs the product, which lets the groups' slopes differ."""
    return model_refit(formula(story["y"], story["x"]), data).params[term(story["x"][0])]


@slope_0.slip(like=pooled_slope)
def _(model_refit: Any, data: Any, story: Words) -> Any:
    return model_refit(formula(story["y"], story["x"], story["dummy"]), data).params[term(story["x"][0])]


slope_1.slip("main_effect_alone", lambda slope_0: slope_0, "You read a main effect alone. Add the product's term.")
gap.slip("main_effect_alone", lambda model_coefficients, story: model_coefficients[story["dummy"]])
slope_1.slip("product_alone", lambda b_product: b_product, "This is the difference between the slopes, not a slope.")
gap.slip("dummy_left_out", lambda b_product, story: b_product * story["at"], "The coefficient of $d$ counts too.")
p.slip("one_tail", lambda p: p / 2, "You used one tail. Here a difference in either direction counts.")
