from typing import Any

from numpy.random import Generator

from exercises._assumptions import PANELS
from exercises._claims import dealt, judged
from exercises._panels import LEFT_OUT, OTHER_PROGRAMS, SIMULATED, WITH_NUMBERS, check_panel, with_effects
from exercises._samples import Givens, Words, one_of, to_figures
from grader import Choice, Columns, Data, Exercise, Model, Names, Option, Size, TrueFalse, ols, term

DATA = Data(*SIMULATED, n=30, x=(1, 4), categories=["unit", "period"], units="unit")


def study(
    rng: Generator,
    n: Size = None,
    csv: Columns | None = None,
    y: Names = None,
    x: Names = None,
    unit: Names = None,
    period: Names = None,
) -> Givens:
    """{{ about(story) }}
    `{{ q }}data` is a panel of {{ data[story.unit].nunique() }} units ({{ story.unit|code }}) in
    {{ data[story.period].nunique() }} periods ({{ story.period|code }}). You will regress {{ story.y|code }} on
    {{ story.x|map("code")|join(", ") }} in three ways. Each time, report the coefficient of {{ story.focus|code }}.
    """
    givens = DATA.draw(rng, n, csv, y=y, x=x, unit=unit, period=period)
    story = givens["story"]
    check_panel(givens["data"], story)
    story |= {"focus": one_of(rng, story["x"]), "left_out": one_of(rng, list(LEFT_OUT))} | dealt(rng, PANELS)
    story["rise"] = to_figures(givens["data"][story["focus"]].std() * rng.uniform(0.4, 1.2), 2)
    return givens


exercise = Exercise(
    "panel-regression", title="Regression with panel data", topic="Panels and causality", draw=study, show_code=True
)
exercise.step("focus", lambda story: term(story["focus"]))
exercise.use(Model, "pooled", formula=lambda story: with_effects(story), worked=False)
by_unit = exercise.use(Model, "unit", formula=lambda story: with_effects(story, "unit"), worked=False)
exercise.step("both", lambda story: with_effects(story, "unit", "period"))
two_way = exercise.use(Model, "two_way", formula="both", cluster=lambda story: story["unit"], worked=False)


@exercise.ask(printed=4)
def b_pooled(pooled_fit: Any, focus: str) -> Any:
    """The coefficient from pooled OLS, with one intercept for all rows.
    ---
    This mixes differences between units with changes over time.
    """
    return pooled_fit.params[focus]


@exercise.ask(printed=4)
def b_unit(unit_fit: Any, focus: str) -> Any:
    """The coefficient with fixed effects for units only.
    ---
    Each unit is now compared with itself. Changes that all units share still count.
    """
    return unit_fit.params[focus]


@exercise.ask(printed=4)
def b_two_way(two_way_fit: Any, focus: str) -> Any:
    """The coefficient with fixed effects for both units and periods.
    ---
    This also removes whatever is common to all units in a period.
    {% if not story.real %}The simulation's true slope is {{ story.truth[story.focus] }}. Its units and its years both
    differ in ways that are related to {{ story.focus|code }}, so only this model is free of bias.{% endif %}
    """
    return two_way_fit.params[focus]


@exercise.ask(valid=(0, None), printed=3)
def se(two_way_fit: Any, focus: str) -> Any:
    """The standard error of that last coefficient, clustered by unit. Programs differ in their corrections for degrees
    of freedom. {% if in_notebook %}The clustered errors of statsmodels and of linearmodels are both right.
    {%- else %}Each usual one is right.{% endif %}
    ---
    A unit's errors may be related over time, so its rows cannot be counted as independent.
    """
    return two_way_fit.bse[focus]


for program in OTHER_PROGRAMS:
    se.route(program)
exercise.require(lambda se, story: story["real"] or not 0.99 < se < 1.12)  # Or a guess of 1 could match one of them.


@exercise.ask()
def change(b_two_way: float, story: Words) -> Any:
    """For one {{ story.unit|code }}, {{ story.focus|code }} rises by {{ story.rise|string }} and nothing else changes.
    What change in {{ story.y|code }} does the model with both effects predict?
    ---
    This is the effect of {{ story.focus|code }} only if no other cause changes with it inside units.
    """
    return story["rise"] * b_two_way


@exercise.ask(Choice("unit", "period", "neither", synonyms={"unit": ["region", "entity"], "period": ["year", "time"]}))
def removed_by(story: Words) -> str:
    """Another study has yearly data on wages in one country's regions. It leaves out {{ story.left_out }}. Which
    fixed effects control for that?
    ---
    Unit effects remove what never changes in a unit. Period effects remove what is the same for all units in a period.
    Neither removes what changes differently in each unit.
    """
    return LEFT_OUT[story["left_out"]]


@exercise.ask(TrueFalse(), weight=2)
def statements(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, PANELS)


@b_two_way.slip(once=True)
def time_effects_dropped(unit_fit: Any, focus: str) -> Any:
    """Your model has effects for units only. Add effects for the periods too."""
    return unit_fit.params[focus]


@se.slip(like=time_effects_dropped, once=True)
def _(data: Any, story: Words, focus: str) -> Any:
    return ols(with_effects(story, "unit"), data, cluster=story["unit"]).bse[focus]


@by_unit.fit.slip(once=True)
def number_for_dummies(data: Any, story: Words) -> Any:
    """You used the unit or the period as a number. Write `C(...)` around it, to get a dummy for each value."""
    return ols(with_effects(story, numbers=["unit"]), data)


for slipped in WITH_NUMBERS:
    two_way.fit.slip("number_for_dummies", slipped, once=True)


@se.slip
def unclustered(data: Any, both: str, focus: str) -> Any:
    """This standard error is not clustered. It treats a unit's rows as independent of each other."""
    return ols(both, data).bse[focus]


se.slip("unclustered", lambda two_way_fit, focus: two_way_fit.HC1_se[focus])
