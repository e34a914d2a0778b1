"""The standard blocks against other libraries, and blocks of one's own."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from grader import Block, Exercise, Line, Model, TTest, audit, ols
from grader.core.drawing import draw
from grader.course.question import Question
from grader.errors import InputError
from tests.answering import marked


def points(rng):
    """Some points."""
    x = rng.uniform(10, 60, 15).round(1)
    return {"data": {"x": x, "y": (5 + 0.7 * x + rng.normal(0, 9, 15)).round(1), "z": rng.normal(size=15).round(2)}}


def test_line_and_test_agree_with_statsmodels():
    exercise = Exercise("trial", draw=points)
    line = exercise.use(Line, "line", x="x", y="y")
    exercise.use(TTest, "test", estimate=line.b, se=line.se, df=line.df, null=0.5, level=0.1)
    exercise.ask(line.b, "The slope.")
    value = draw(exercise, 0).value
    x, y = value("x"), value("y")
    fit = sm.OLS(y, sm.add_constant(x)).fit()
    test = fit.t_test("x1 = 0.5")
    expected = {
        "line_a": fit.params[0], "b": fit.params[1], "line_se": fit.bse[1], "line_t": fit.tvalues[1],
        "line_ssr": fit.ssr, "line_s2": fit.scale, "line_r_squared": fit.rsquared, "line_residuals": fit.resid,
        "line_r": stats.pearsonr(x, y).statistic, "line_cov": np.cov(x, y)[0, 1], "line_sd_y": y.std(ddof=1),
        "line_zx": stats.zscore(x, ddof=1), "test_t": test.tvalue.item(), "test_p": test.pvalue.item(),
        "test_interval": fit.conf_int(0.1)[1],
    }  # fmt: skip
    for name, figure in expected.items():
        assert value(name) == pytest.approx(figure, rel=1e-9), name


def test_a_model_names_a_missing_constant_once_and_carries_the_rest():
    exercise = Exercise("trial", draw=points)
    model = exercise.use(Model, formula="y ~ x + z")
    exercise.ask(model.coefficients, "The coefficients.")
    exercise.ask(model.standard_errors, "Their errors.")
    exercise.ask(model.r_squared, "R squared.")
    exercise.ask(exercise.step("at_30", lambda coefficients: coefficients @ [1, 30, 0]), "A prediction.")
    assert audit(exercise, 4) == []
    variant = draw(exercise, 0)
    data = variant.value("data")
    for columns, first in ((sm.add_constant(data[["z", "x"]]), "correct"), (data[["z", "x"]], "wrong")):
        fit = sm.OLS(data.y, columns).fit()
        at_30 = fit.params.get("const", 0) + 30 * fit.params["x"]
        answers = {"coefficients": fit.params, "standard_errors": fit.bse, "r_squared": fit.rsquared, "at_30": at_30}
        verdicts = list(marked(variant, answers).values())
        assert (verdicts[0].status, [each.credit for each in verdicts[1:]]) == (first, [1, 1, 1])
    assert verdicts[0].diagnosis == "no_constant"


def test_the_documented_exercise_is_sound(tmp_path):
    page = (Path(__file__).parent.parent / "docs" / "blocks.md").read_text(encoding="utf-8")
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / "fuel.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    assert audit("fuel", 20, course=tmp_path) == []
    for block, row in ((Line, "Line"), (TTest, "TTest"), (Model, "Model")):
        listed = re.findall(r"`(\w+)`", re.search(rf"^\| `{row}`.*?\|(.*?)\|", page, re.MULTILINE)[1])
        assert set(listed) - {"Moments"} <= block.steps.keys()


def test_a_block_of_ones_own_is_used_twice_with_its_own_text():
    spread = Block("values")

    @spread.step
    def width(values):
        """From {{ values.min() }} it is {{ width }} wide."""
        return np.ptp(values)

    exercise = Exercise("trial", draw=lambda rng: {"u": [1.0, 4.5], "v": [2.0, 9.0]})
    for column in "uv":
        exercise.ask(exercise.use(spread, values=column).width, "The range.", name=f"{column}_range")
    workings = [working for _, working in Question(draw(exercise, 0)).worked_steps()]
    assert workings == ["From 1 it is 3.5 wide.", "From 2 it is 7 wide."]


def test_a_blocks_mistakes_are_named_at_the_authors_line():
    exercise = Exercise("trial", draw=points)
    with pytest.raises(InputError, match=r"test_blocks.py, line \d+: use: this block takes x, y"):
        exercise.use(Line, x="x")
    line = exercise.use(Line, "line", x="x", y="y")
    with pytest.raises(AttributeError, match="Did you mean 'sxx'"):
        _ = line.sxxx
    exercise.ask(line.b, "The slope.")
    exercise.require(lambda line_b: line_b > 0)
    with pytest.raises(InputError, match="its name is now 'b'"):
        draw(exercise, 0)


@pytest.mark.parametrize("as_own", [False, True])
def test_a_blocks_slips_and_routes_can_be_the_exercises_own(as_own):
    block = Block("x")
    total = block.step("total", lambda x: x.sum())
    total.route(lambda x: x.mean() * len(x))
    total.slip("first_missed", lambda x: x[1:].sum(), "You missed the first value.")
    exercise = Exercise("own", draw=lambda rng: {"x": rng.uniform(1, 9, 4)})
    step = exercise.ask(exercise.use(block, x="x", as_own=as_own).total, "The total.")
    assert (exercise.own_slips, len(step.carriers)) == ((["first_missed"], 2) if as_own else ([], 1))


@pytest.mark.parametrize("formula", ["y ~ x + g", "y ~ np.log(x) + I(k**2) + x:k - 1", "y ~ I(x / x.std()) + flag"])
@pytest.mark.parametrize("rows", [slice(None), slice(3, None)])
def test_a_fit_is_the_one_that_statsmodels_makes_of_the_table(formula, rows):
    rng = np.random.default_rng(0)
    columns = {"y": rng.normal(size=20), "x": rng.uniform(1, 2, 20), "k": np.arange(20), "g": ["a", "b"] * 10}
    data = pd.DataFrame(columns).assign(flag=lambda data: data.k > 7, x=lambda data: data.x.mask(data.k == 5))[rows]
    ours, theirs = ols(formula, data), sm.OLS.from_formula(formula, data).fit()
    pd.testing.assert_series_equal(ours.params, theirs.params)
    pd.testing.assert_series_equal(ours.resid, theirs.resid)
    pd.testing.assert_series_equal(ours.predict(data.tail(4)), theirs.predict(data.tail(4)))
    assert ours.model.data.frame.equals(data)
