from typing import Any

import numpy as np
from numpy.random import Generator

from exercises._claims import dealt, judged
from exercises._model_claims import CATEGORIES
from exercises._model_studies import LEVELS
from exercises._samples import Givens, Words
from exercises._specifying import check_not_hidden, estimable, shuffled_groups
from grader import Choice, Columns, Data, Exercise, Model, Names, Option, Size, TrueFalse, ols, term

DATA = Data(*LEVELS, x=(1, 6), categories=["group"], least=20)


def in_logs(story: Words, category: str) -> str:
    return f"np.log({term(story['y'])}) ~ {' + '.join([category, *map(term, story['x'])])}"


def study(
    rng: Generator, n: Size = None, csv: Columns | None = None, y: Names = None, x: Names = None, group: Names = None
) -> Givens:
    """{{ about(story) }}
    Use `{{ q }}data`. Regress the natural logarithm of {{ story.y|code }} on an intercept,
    {{ story.x|map("code")|join(", ") }} and dummies for the {{ story.count }} groups of {{ story.group|code }}.
    Make group {{ story.base|string|code }} the base group, which gets no dummy.
    """

    def sample() -> Givens:
        givens = DATA.draw(rng, n, csv, y=y, x=x, group=group)
        data, story = givens["data"], givens["story"]
        check_not_hidden(data, "np", "C", "Treatment")
        if data[story["y"]].min() <= 0:
            raise ValueError(f"column {story['y']!r} has a value of zero or less, which has no logarithm")
        base, level, *rest = shuffled_groups(rng, data, story["group"])
        category = f"C({term(story['group'])}, Treatment({base!r}))"
        story |= {"base": base, "level": level, "other": rest[0] if rest else base, "count": len(rest) + 2}
        story |= {"category": category, "equation": in_logs(story, category), **dealt(rng, CATEGORIES)}
        story["design"] = [(True, 0), (True, 0), (True, 1), (False, 0)][rng.integers(4)]  # Intercept; dummies left out.
        return givens

    return estimable(sample)


exercise = Exercise(
    "dummies",
    title="Categories as regressors",
    topic="Functional form",
    draw=study,
    classic=lambda: study(np.random.default_rng(0)),
    show_code=True,
)
exercise.step("dummy", lambda story: {key: f"{story['category']}[T.{story[key]}]" for key in ("level", "other")})
model = exercise.use(Model, "model", formula=lambda story: story["equation"], worked=False)
exercise.require(lambda story, b_group, b_new_base: story["real"] or min(abs(b_group), abs(b_new_base)) > 0.12)


@exercise.ask()
def b_group(model_coefficients: Any, dummy: Words) -> Any:
    """The coefficient of the dummy for group {{ story.level|string|code }}.
    ---
    It is the gap in the predicted logarithm between this group and the base group, with the other regressors fixed.
    {%- if not story.real %} The simulation's true gap is
    {{ story.truth[story.level|string] - story.truth[story.base|string] }}.{% endif %}
    """
    return model_coefficients[dummy["level"]]


@exercise.ask()
def slope(model_coefficients: Any, story: Words) -> Any:
    """The coefficient of {{ story.x[0]|code }}.
    ---
    It compares cases in the same group. The model gives every group this same slope.
    """
    return model_coefficients[term(story["x"][0])]


@exercise.ask(valid=(-100, None))
def gap_pct(b_group: float) -> Any:
    """By what percentage does the predicted {{ story.y|code }} in group {{ story.level|string|code }} differ from
    that in the base group, with the other regressors fixed? Use the exact formula, and a minus sign if it is lower.
    ---
    A gap of $b$ in the logarithm is a factor of $e^b$. So this group is {{ abs(gap_pct)|n(1) }}%
    {{ "higher" if gap_pct > 0 else "lower" }}. The rough rule $100b$ would say {{ abs(100 * b_group)|n(1) }}%.
    """
    return 100 * (np.exp(b_group) - 1)


@exercise.ask()
def b_new_base(model_coefficients: Any, b_group: float, dummy: Words, story: Words) -> Any:
    """Suppose that group {{ story.level|string|code }} were the base group instead. What would be the coefficient of
    the dummy for group {{ story.other|string|code }}?
    ---
    No new fit is needed. The gaps between groups stay the same, and are now measured from the new base.
    """
    if story["other"] == story["base"]:
        return -b_group
    return model_coefficients[dummy["other"]] - b_group


@exercise.ask(Choice("yes", "no"), weight=0.5)
def trap(story: Words) -> str:
    """A classmate's model has {{ "an" if story.design[0] else "no" }} intercept, and dummies for
    {{ "all but one" if story.design[1] else "all" }} of the groups. Are its regressors perfectly collinear?
    ---
    The dummies for all the groups add up to 1 in every row, which is the intercept's column. That is the dummy
    variable trap. Leaving out either one dummy or the intercept avoids it.
    """
    return "yes" if story["design"][0] and not story["design"][1] else "no"


@exercise.ask(TrueFalse(), weight=1.5)
def claims(story: Words) -> dict[Option, bool]:
    """Is each statement true or false?"""
    return judged(story, CATEGORIES)


@model.fit.slip(once=True)
def log_base_10(data: Any, story: Words) -> Any:
    """You took logarithms to base 10. The natural logarithm is `np.log`."""
    return ols(story["equation"].replace("np.log(", "np.log10(", 1), data)


def with_codes(data: Any, story: Words) -> Any:
    """The slopes of the codes and of the first regressor. Words are numbered in alphabetical order."""
    column = data[story["group"]]
    codes = column if column.dtype.kind in "if" else column.factorize(sort=True)[0]
    return ols(in_logs(story, term(story["group"])), data.assign(**{story["group"]: codes})).params.iloc[1:3]


@b_group.slip(once=True)
def category_as_number(data: Any, story: Words) -> Any:
    """You used the groups' codes as one number. Give each group but the base its own dummy. `C(...)` does that."""
    return with_codes(data, story).iloc[0]


@b_group.slip
def default_base(model_coefficients: Any, b_group: float, data: Any, story: Words) -> Any:
    """Your base is the first group, which software chooses by itself. Use the base that the question names."""
    first = min(data[story["group"]].tolist())
    is_visible = first not in (story["base"], story["level"])
    return b_group - model_coefficients[f"{story['category']}[T.{first}]"] if is_visible else b_group


NO_LOG = "You regressed the outcome itself. Take its logarithm first."
model.fit.slip("no_log", lambda data, story: ols(story["equation"].removeprefix("np.log"), data), NO_LOG, once=True)
slope.slip("category_as_number", lambda data, story: with_codes(data, story).iloc[1], once=True)
gap_pct.slip("rough_percentage", lambda b_group: 100 * b_group, "$100b$ is close only for a small $b$. Be exact here.")
gap_pct.slip("ratio_for_gap", lambda gap_pct: gap_pct + 100, "This is one group as a percentage of the other.")
