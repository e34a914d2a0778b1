from typing import Any

from numpy.random import Generator

from exercises._assumptions import DIFFERENCES
from exercises._claims import dealt, judged
from exercises._errors import HC0, NOT_ROBUST, OTHER_HC
from exercises._policies import POLICIES, TRENDS, as_dummies, earlier_years
from exercises._samples import Givens, Words, one_of, only, to_figures
from grader import Columns, Data, Exercise, Model, Names, Option, Pick, Size, TrueFalse, ols, term

DATA = Data(*POLICIES, n=240, least=40, categories=["group"])


def study(
    rng: Generator,
    n: Size = None,
    csv: Columns | None = None,
    y: Names = None,
    group: Names = None,
    period: Names = None,
    treated: str | float = 1,
    start: float | None = None,
) -> Givens:
    """{{ about(story) }}
    Use the {{ len(data) }} rows of `{{ q }}data` to estimate the effect of the treatment on {{ story.y|code }}. The
    *treated* group has {{ story.group|code }} = 1, and the *control* group has {{ story.group|code }} = 0.
    """
    givens = DATA.draw(rng, n, csv, y=y, group=group, period=period)
    data, story = givens["data"], givens["story"]
    as_dummies(data, story, treated, start)
    drift = one_of(rng, [-1, 1]) * rng.uniform(0.1, 0.3) * data[story["y"]].std()
    story |= {"drift": to_figures(drift, 2)} | earlier_years(rng) | dealt(rng, DIFFERENCES)
    return givens


exercise = Exercise(
    "diff-in-diff", title="Difference in differences", topic="Panels and causality", draw=study, show_code=True
)
exercise.step("equation", lambda story: f"{term(story['y'])} ~ {term(story['group'])} * {term(story['period'])}")
exercise.step("product", lambda story: f"{term(story['group'])}:{term(story['period'])}")
model = exercise.use(Model, "model", formula="equation", robust=True, worked=False)


@exercise.ask()
def means(data: Any, story: Words) -> Any:
    """The mean of {{ story.y|code }}, in a table with a row for each value of {{ story.group|code }} and a column for
    each value of {{ story.period|code }}.
    ---
    The treated group changed by {{ means.loc[1, 1] - means.loc[1, 0] }}, and the control group by
    {{ means.loc[0, 1] - means.loc[0, 0] }}.
    """
    return data.groupby([story["group"], story["period"]])[story["y"]].mean().unstack()


# Rows and columns have the same labels, so the marker cannot see that a table is the other way round.
means.route(lambda data, story: data.groupby([story["period"], story["group"]])[story["y"]].mean().unstack())


@exercise.ask()
def effect(means: Any) -> Any:
    """The difference-in-differences estimate of the effect.
    ---
    The control group's change stands for what would have happened anyway, so it is subtracted.
    {% if not story.real %}The simulation's true effect is {{ story.truth.effect }}.{% endif %}
    """
    return (means.loc[1, 1] - means.loc[1, 0]) - (means.loc[0, 1] - means.loc[0, 0])


@effect.slip
def one_difference(data: Any, story: Words) -> Any:
    """This is only one difference. Find the change in each group, and then compare the two changes."""
    cells = data.groupby([story["group"], story["period"]])[story["y"]].mean()
    return cells[1, 1] - cells[1, 0]


effect.slip("one_difference", lambda means: means.loc[1, 1] - means.loc[0, 1])


@exercise.ask()
def counterfactual(means: Any) -> Any:
    """The *counterfactual*: the mean that the treated group would have had in the later period without the treatment,
    if the two groups' trends are parallel.
    ---
    Start from the treated group's earlier mean, and add the control group's change.
    """
    return means.loc[1, 0] + (means.loc[0, 1] - means.loc[0, 0])


counterfactual.route(lambda means, effect: means.loc[1, 1] - effect)
counterfactual.slip("control_mean", lambda means: means.loc[0, 1], "This is the control group's own later mean.")

exercise.ask(
    model.coefficients,
    """Regress {{ story.y|code }} on {{ story.group|code }}, {{ story.period|code }}, their product and an intercept.
    Give the coefficients.""",
    """The intercept is the control group's earlier mean. Next come the earlier gap between the groups, and the control
    group's change. The coefficient of the product is the difference in differences again.""",
)


@exercise.ask(valid=(0, None), printed=3)
def se(model_standard_errors: Any, product: str) -> Any:
    """The robust (HC1) standard error of the product's coefficient. Treat the rows as independent.
    ---
    The estimate is {{ abs(effect / se)|n(1) }} standard errors from zero. This measures chance in the sample, and not
    the risk that the trends differ.
    """
    return model_standard_errors[product]


se.slip("not_robust", lambda equation, data, product: ols(equation, data).bse[product], NOT_ROBUST)
se.slip("hc0", lambda model_fit, product: model_fit.HC0_se[product], HC0)
se.slip("hc3", lambda model_fit, product: model_fit.HC3_se[product], OTHER_HC)


@exercise.ask()
def corrected(effect: float, story: Words) -> Any:
    """Suppose that the trends are not parallel. Even without the treatment, the gap (treated minus control) would have
    {{ "risen" if story.drift > 0 else "fallen" }} by {{ abs(story.drift)|string }}. Estimate the effect now.
    ---
    That change in the gap was not caused by the treatment, so it is taken out of the estimate.
    """
    return effect - story["drift"]


corrected.slip("drift_added", lambda effect, story: effect + story["drift"], "You corrected in the wrong direction.")


@exercise.ask(Pick())
def trends(story: Words) -> dict[Option, bool]:
    """This plot is from a different study. It shows the years before a treatment that began in year 0.

    {{ scatter(story.plot.years, story.plot.means, groups=story.plot.groups, xlabel="Year", ylabel="Mean outcome",
    alt="Means in years -6 to -1. Treated: " ~ story.plot.means[:6]|join(", ") ~ ". Control: "
    ~ story.plot.means[6:]|join(", ")) }}

    Suppose that these trends would have continued. What do you expect of that study's difference-in-differences
    estimate?
    ---
    The treated mean minus the control mean {{ story.gap }}. The method counts any change in this gap as an effect of
    the treatment. A gap that is constant does no harm.
    """
    return only(story["bias"], TRENDS)


@exercise.ask(TrueFalse(), weight=2)
def statements(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, DIFFERENCES)
