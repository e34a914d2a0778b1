"""Samples of any data, the code in solutions, and the models that are fitted to them."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from grader import Data, Dataset, Exercise, Logit, Model, Moments, audit
from grader.core.drawing import Request, draw
from grader.core.plain import plain
from grader.course import bank
from grader.course.audit import _code
from grader.course.question import Question
from grader.course.sheet import Sheet
from grader.errors import InputError
from grader.results.parts import _shown
from tests.answering import brief
from tests.course import Course, covary

RNG = np.random.default_rng(3)
A, B, C = RNG.normal(10, 2, (3, 60)).round(2)
Y = (3 + A - 2 * B + C + RNG.normal(0, 2, 60)).round(2)
CORRECT = ("correct", 1, "")


def regression(table, seed=0, **options):
    csv = {name: list(column) for name, column in pd.DataFrame(table).to_dict("list").items()}
    y, *x = csv
    return draw(bank.load("multiple-regression"), seed, Request(options={"csv": csv, "y": y, "x": x} | options))


def as_printed(fit):
    rows = [[cell.strip() for cell in row] for row in fit.summary().tables[1].data[1:]]
    return {
        "coefficients": {row[0]: float(row[1]) for row in rows},
        "standard_errors": {row[0]: float(row[2]) for row in rows},
        "r_squared": float(fit.summary().tables[0].data[0][3]),
    }


def answers_by_add_constant(variant, copied):
    data, story = variant.value("data"), variant.value("story")
    fit = sm.OLS(data[story["y"]], sm.add_constant(data[story["x"]])).fit()
    exact = {"coefficients": fit.params, "standard_errors": fit.bse, "r_squared": fit.rsquared}
    answers = as_printed(fit) if copied else exact
    b = answers["coefficients"]
    prediction = b["const"] + sum(b[name] * value for name, value in story["case"].items())
    return answers | {"prediction": prediction, "difference": story["rise"] * b[story["focus"]]}


def assert_solvable(variant):
    assert list(_code(Question(variant))) == []
    for copied in (False, True):
        answers = answers_by_add_constant(variant, copied)
        assert brief(variant, answers) == dict.fromkeys(answers, CORRECT)


@pytest.mark.parametrize("seed", range(6))
def test_full_precision_and_the_printed_summary_are_both_right(seed):
    assert_solvable(draw(bank.load("multiple-regression"), seed))


def test_longleys_certified_figures():
    variant = regression(sm.datasets.longley.load_pandas().data, n="all")
    coefficients = variant.value("coefficients")
    assert coefficients["Intercept"] == pytest.approx(-3482258.6346, rel=1e-9)
    assert coefficients["GNPDEFL"] == pytest.approx(15.06187, abs=5e-6)
    assert_solvable(variant)


@pytest.mark.parametrize(
    "names",
    [
        ["Größe (cm)", "hours per week", "hours-per-day", "it's `a+b` ~ c"],
        ["class", "lambda", "2020", "µ"],
        ["fit", "coefficients", "story", "q"],
        ["C", "I", "np", "data"],
    ],
)
def test_columns_keep_any_name(names):
    variant = regression(dict(zip(names, (Y, A, B, C), strict=True)))
    assert list(variant.value("data")) == names
    assert all(name in Question(variant).text for name in names)
    assert_solvable(variant)


def test_only_a_blank_in_a_used_column_drops_a_row():
    table = {"y": Y, "a": np.where(np.arange(60) < 3, np.nan, A), "b": B, "unused": np.nan * C}
    assert regression(table, x=["a", "b"], n="all").value("data").to_dict("list") == {
        "y": list(Y[3:]), "a": list(A[3:]), "b": list(B[3:])
    }  # fmt: skip


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": "a"}, "x must name from 2 to 8 columns, not 1"),
        ({"x": ["a", "A"]}, "x repeats column 'a'"),
        ({"x": ["a", "b", "sum"]}, "'sum' is an exact linear function of 'y', 'a', 'b'"),
        ({"x": ["a", "const"]}, "its own use for the name 'const'"),
        ({"x": ["a", "b"], "n": 58}, "n = 58 needs 63"),
    ],
)
def test_unusable_options_are_refused_with_their_cause(options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        regression({"y": Y, "a": A, "b": B, "sum": A + B, "const": C}, **options)


def test_units_runs_and_categories():
    csv = {"y": list(Y), "g": [*"abcdefghijklmnopqrs", ""] * 3, "t": list(map(float, range(60)))}
    panel = Data(units="unit", categories=["unit"], least=3).draw(RNG, 4, csv, y="y", unit="g")["data"]
    assert panel["g"].value_counts().tolist() == [3] * 4
    assert Data(consecutive=True).draw(RNG, 20, csv, y="y", time="t")["data"]["t"].diff().dropna().tolist() == [1] * 19
    with pytest.raises(ValueError, match="blank in the middle"):
        Data(consecutive=True, categories=["group"]).draw(RNG, 20, csv, y="y", group="g")


def test_a_column_that_the_draw_changes_is_not_shared():
    data = Data(Dataset("engel", "", n=20, y="foodexp", x="income", labels={"foodexp": "", "income": ""}))

    def rounded(rng):
        return {"data": data.draw(rng)["data"].round({"income": 0}).sort_values("income")}

    exercise = Exercise("trial", draw=rounded)
    exercise.ask(exercise.step("mean", lambda income: income.mean()), "The mean.")
    assert list(draw(exercise, 0).stored.samples["data"].columns) == ["foodexp"]


def test_what_was_issued_outlasts_the_file_and_is_stored_once(tmp_path):
    table = pd.DataFrame({"y": Y, "a b": A, "c": C, "name": "secret"})
    table.to_csv(tmp_path / "own.csv", index=False)
    course = Course(tmp_path, ['multiple-regression\ncsv = "own.csv"\ny = "y"\nx = ["a b", "c"]\nn = 40'])
    (tmp_path / "roster.csv").write_text("id,email\ns1,s1@example.edu\ns2,s2@example.edu\n")
    folder = course.generate().sheet.folder
    issued = course.sheet.variants("s1")[0].value("data")
    assert len(issued.merge(table)) == 40
    assert json.loads(folder.student_key("s1").read_text())["questions"][0]["givens"]["data"]["y"] == []
    assert len(list(folder.columns.glob("*.json"))) == 3

    table.assign(y=Y + 100).to_csv(tmp_path / "own.csv", index=False)
    assert course.generate("--redraw", "s2").sheet.variants("s2")[0].value("data")["y"].min() > 50
    (tmp_path / "own.csv").unlink()
    covary("gradescope", "hw1", "--out", "auto.zip", cwd=tmp_path)
    zipfile.ZipFile(tmp_path / "auto.zip").extractall(tmp_path / "there")
    there = Sheet.open(next((tmp_path / "there").rglob("key.json")).parent.parent)
    assert there.variants("s1")[0].value("data").equals(issued)

    shutil.copytree(folder.root, tmp_path / "damaged")
    for file in (tmp_path / "damaged/private/data").glob("*.json"):
        file.write_text("[1]")
    with pytest.raises(InputError, match="missing or changed"):
        Sheet.open(tmp_path / "damaged").variants("s1")


def test_robust_errors_and_logit_agree_with_other_sources():
    from linearmodels import IV2SLS

    data = pd.DataFrame({"y": Y, "a": np.where(B > 13, np.nan, A), "g": [*"uvwxyz"] * 10})
    exercise = Exercise(
        "trial", draw=lambda rng: {"data": data, "spector": sm.datasets.spector.load().data}, show_code=True
    )
    for name, errors in {"hc": {"robust": True}, "by": {"cluster": lambda: "g"}, "hac": {"lags": 3}}.items():
        exercise.ask(exercise.use(Model, formula="y ~ a", **errors).standard_errors, "Errors.", name=name)
    exercise.ask(exercise.use(Logit, formula="GRADE ~ GPA + TUCE + PSI", data="spector").coefficients, "Logit.")
    variant, rows = draw(exercise, 0), data.dropna()
    model = IV2SLS.from_formula("y ~ 1 + a", rows)
    for name, fit in {
        "hc": model.fit(cov_type="robust", debiased=True),
        "by": model.fit(cov_type="clustered", clusters=rows["g"].factorize()[0], debiased=True),
        "hac": model.fit(cov_type="kernel", bandwidth=3),
    }.items():
        assert list(variant.value(name)) == pytest.approx(list(fit.std_errors), rel=1e-8)
    assert list(variant.value("coefficients")) == pytest.approx([-13.021, 2.826, 0.095, 2.379], abs=5e-4)
    assert list(_code(Question(variant))) == []


def halved(values):
    return values / SCALE


SCALE = 2


def test_the_code_is_the_steps_own_and_changes_no_given():
    exercise = Exercise("trial", draw=lambda rng: {"data": {"a": A}, "story": {"log": True, "k": 3}}, show_code=True)
    exercise.step("spread", lambda a: halved(a).std())

    @exercise.ask()
    def changed(data, story, spread):
        """A number."""
        data["a"] = data["a"] + story["k"]
        if story["log"]:
            return np.log(data["a"]).mean() * spread
        return 0.0

    @exercise.ask()
    def largest(a, changed):
        """Another."""
        if changed < 0:
            return a.min()
        return a.max()

    question = Question(draw(exercise, 0))
    assert question.code["changed"].splitlines() == [
        "data = q1_data.copy()", "data['a'] = data['a'] + 3", "q1_changed = np.log(data['a']).mean() * spread"
    ]  # fmt: skip
    assert list(_code(question)) == []
    question.code["largest"] = "q1_largest = q1_data['a'].min()"
    assert [fault[:2] for fault in _code(question)] == [("solution_code_fails", "largest")]


def test_the_documented_exercise_is_sound(tmp_path):
    page = (Path(__file__).parent.parent / "docs" / "data.md").read_text(encoding="utf-8")
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / "one_slope.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    assert audit("one-slope", 6, course=tmp_path) == []


@pytest.mark.parametrize(("se", "printed", "not_printed"), [(0.014503, 0.015, 0.014), (0.0014496, 0.0014, 0.0015)])
def test_a_printed_standard_error_gives_one_more_right_t_and_no_range(se, printed, not_printed):
    """Each standard error would be `not_printed` if it were rounded twice."""
    exercise = Exercise("printed", draw=lambda rng: {"b": 0.0437})
    exercise.step("se", lambda: se, printed=3)
    exercise.ask(exercise.step("t", lambda b, se: b / se), "The t statistic.")
    variant = draw(exercise, 0)
    for used, right in [(se, True), (printed, True), (not_printed, False), ((se + printed) / 2, False)]:
        assert (brief(variant, {"t": round(0.0437 / used, 4)})["t"] == CORRECT) == right


def test_multiple_regression_names_the_slips_of_a_student_with_statsmodels():
    variant = draw(bank.load("multiple-regression"), 0)
    data, story = variant.value("data"), variant.value("story")
    y, x = data[story["y"]], data[story["x"]]
    fit = sm.OLS(y, sm.add_constant(x)).fit()
    alone = {name: np.polyfit(x[name], y, 1)[0] for name in x}
    for slip, part, answer in [
        ("no_constant", "coefficients", sm.OLS(y, x).fit().params),
        ("separate_regressions", "coefficients", {"const": fit.params["const"]} | alone),
        ("robust_for_usual", "standard_errors", fit.HC1_se),
        ("adjusted_for_plain", "r_squared", fit.rsquared_adj),
        ("one_unit", "difference", fit.params[story["focus"]]),
        ("intercept_left_out", "prediction", sum(fit.params[name] * at for name, at in story["case"].items())),
    ]:
        assert brief(variant, {part: answer})[part][2] == slip


def test_whites_test_and_a_pooled_slope_are_named():
    variant = draw(bank.load("robust-errors"), 0)
    data, story = variant.value("data"), variant.value("story")
    x = sm.add_constant(data[story["x"]])
    statistic, p, *_ = sm.stats.het_white(sm.OLS(data[story["y"]], x).fit().resid, x)
    found = brief(variant, {"bp": statistic, "bp_p": p})
    assert (found["bp"][2], found["bp_p"][0]) == ("whites_test", "carried")

    variant = draw(bank.load("interactions"), 0)
    data, story = variant.value("data"), variant.value("story")
    pooled = sm.OLS(data[story["y"]], sm.add_constant(data[story["x"]])).fit().params.iloc[1]
    assert brief(variant, {"slope_0": pooled})["slope_0"][2] == "pooled_slope"


def test_a_role_in_blanks_keeps_its_rows_and_others_do_not():
    csv = {"y": [np.nan, *Y[1:]], "x": [A[0], np.nan, *A[2:]]}
    data = Data(blanks=["y"]).draw(np.random.default_rng(0), "all", csv, y="y", x="x")["data"]
    assert (len(data), data["y"].isna().sum(), data["x"].isna().sum()) == (59, 1, 0)


def test_derived_code_and_whole_numbers_read_as_a_person_writes_them():
    exercise = Exercise("tidy", draw=lambda rng: {"story": {"drop": -29.0}, "data": {"x": A}}, show_code=True)
    exercise.step("highest", lambda x: x.max())
    exercise.ask(exercise.use(Moments, x="x", y="x").sd_x, "The spread.", name="sd")
    exercise.ask(exercise.step("net", lambda highest, story: highest - story["drop"]), "Less {{ story.drop|string }}.")
    question = Question(draw(exercise, 0))
    assert question.parts["net"].prompt == "Less -29."
    assert [code for _, code, _ in question.coded_steps()] == [
        "x = q1_data['x'].to_numpy()\nx_bar = np.mean(x)\nq1_sd = np.sqrt(((x - x_bar) ** 2).sum() / (len(x) - 1))",
        "highest = x.max()\nq1_net = highest + 29",
    ]


def test_a_table_is_echoed_with_only_the_labels_that_it_was_given():
    assert _shown(plain(np.array([[1, 2], [3, 4]]))) == "[[1, 2], [3, 4]]"
    assert _shown(plain(pd.DataFrame({"a": [1], "b": [2]}))) == "{0: {a: 1, b: 2}}"


@pytest.mark.parametrize("parts", [["sample_se"], ["bootstrap_se", "sample_se"]])
def test_code_that_calls_a_function_runs_whether_or_not_that_is_asked(parts):
    question = Question(draw(bank.load("sampling-distribution"), 0, Request(parts=parts)))
    assert "q1_bootstrap_se(" in question.code["sample_se"]
    assert list(_code(question)) == []
