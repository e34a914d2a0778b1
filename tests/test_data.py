"""Samples of any data, and the models that are fitted to them."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from grader import Data, Dataset, Exercise, Logit, Model, audit
from grader.core.drawing import Request, draw
from grader.course import bank
from grader.course.audit import _code
from grader.course.question import Question
from grader.course.sheet import Sheet
from grader.errors import InputError
from tests.answering import CORRECT, brief, variant_of
from tests.course import Course, covary

RNG = np.random.default_rng(3)
A, B, C = RNG.normal(10, 2, (3, 60)).round(2)
Y = (3 + A - 2 * B + C + RNG.normal(0, 2, 60)).round(2)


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
    assert_solvable(variant_of("multiple-regression", seed))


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


def test_the_documented_exercise_is_sound(tmp_path):
    page = (Path(__file__).parent.parent / "docs" / "data.md").read_text(encoding="utf-8")
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / "one_slope.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    assert audit("one-slope", 6, course=tmp_path) == []


def test_a_role_in_blanks_keeps_its_rows_and_others_do_not():
    csv = {"y": [np.nan, *Y[1:]], "x": [A[0], np.nan, *A[2:]]}
    data = Data(blanks=["y"]).draw(np.random.default_rng(0), "all", csv, y="y", x="x")["data"]
    assert (len(data), data["y"].isna().sum(), data["x"].isna().sum()) == (59, 1, 0)
