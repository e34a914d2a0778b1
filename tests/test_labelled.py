"""Parts whose steps return what pandas and statsmodels return, on data with gaps, dates and categories."""

import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from grader import Exercise, Model, audit
from grader.core.drawing import Request, draw
from grader.core.givens import thawed
from grader.core.plain import plain
from grader.course.question import Question
from grader.results.parts import _shown
from tests.answering import CORRECT, asking, brief, marked
from tests.course import Course
from tests.kernel import executed

PAGE = (Path(__file__).parent.parent / "docs" / "authoring.md").read_text(encoding="utf-8")
WAGES = re.search(r"```python\n# exercises/wages.py\n(.*?)```", PAGE, re.DOTALL)[1]


def workers(rng):
    n = 120
    data = pd.DataFrame(
        {"educ": rng.integers(8, 21, n), "exper": rng.integers(0, 41, n), "g": rng.choice(["a", "b"], n)}
    )
    data["wage"] = (1.2 + 0.08 * data.educ + 0.004 * data.exper + 0.3 * (data.g == "b") + rng.normal(0, 0.1, n)).round(
        3
    )
    return {"data": data}


exercise = Exercise("trial", draw=workers)
exercise.step("fit", lambda data: smf.ols("wage ~ educ + exper + C(g)", data).fit())
coefs = exercise.ask(exercise.step("coefs", lambda fit: fit.params), "The coefficients.")
exercise.ask(exercise.step("at_20", lambda coefs: coefs["Intercept"] + 20 * coefs["exper"] + coefs[2]), "A prediction.")
exercise.ask(exercise.step("by_group", lambda data: data.groupby("g")[["wage", "educ"]].mean()), "The means.")
exercise.ask(exercise.step("p", lambda fit: fit.pvalues["exper"]), "An undeclared p-value.")


@coefs.slip
def in_logs(data):
    """You took logs."""
    data["wage"] = np.log(data["wage"])
    return smf.ols("wage ~ educ + exper + C(g)", data).fit().params


@pytest.fixture(scope="module")
def variant():
    return draw(exercise, 1)


def with_dummies(data, **how):
    columns = pd.get_dummies(data[["exper", "g", "educ"]], drop_first=True, dtype=float)
    return sm.OLS(data.wage, sm.add_constant(columns, **how)).fit().params


@pytest.mark.parametrize(
    "student",
    [
        with_dummies,
        lambda data: with_dummies(data, prepend=False).to_dict(),
        lambda data: with_dummies(data).reset_index(),
        lambda data: with_dummies(data).to_frame().T,
        lambda data: smf.ols("wage ~ exper + educ + g", data).fit().params.sort_values(),
        lambda data: smf.ols("wage ~ g + educ + exper", data).fit().params.to_numpy(),
        lambda data: sm.OLS(data.wage, np.c_[np.ones(120), data.g == "b", data.educ, data.exper]).fit().params,
    ],
)
def test_labelled_numbers_match_by_label_in_any_order_or_spelling(variant, student):
    assert brief(variant, {"coefs": student(variant.value("data"))}) == {"coefs": CORRECT}


def test_the_right_values_under_the_wrong_labels_earn_nothing():
    two = Exercise("two", draw=lambda rng: {})
    two.ask(two.step("b", lambda: pd.Series({"educ": 0.08123, "exper": 0.02345})), "The slopes.")
    variant = draw(two, 0)
    assert "`educ`, `exper`" in Question(variant).parts["b"].listing
    assert brief(variant, {"b": pd.Series({"exper": 0.02345, "educ": 0.08123})})["b"] == CORRECT
    assert brief(variant, {"b": pd.Series({"exper": 0.08123, "educ": 0.02345})})["b"] == ("wrong", 0, "entries_swapped")
    assert brief(variant, {"b": {"exper": 0.02345}})["b"] == ("wrong", 0.5, "labels_missing")


def test_small_values_generate_as_they_are_and_four_place_coefficients_predict_rightly():
    for seed in range(12):
        thrown_away = Counter()
        variant = draw(exercise, seed, Request(parts=["at_20", "p"]), thrown_away)
        b = variant.value("coefs").round(4)
        answers = {
            "at_20": round(b["Intercept"] + 20 * b["exper"] + b["educ"], 4),
            "p": float(f"{variant.value('p'):.3g}"),
        }
        assert not thrown_away
        assert brief(variant, answers, margin=0) == dict.fromkeys(answers, CORRECT)


def test_a_wrong_coefficient_is_carried_with_its_label(variant):
    own = with_dummies(variant.value("data"))
    own["exper"] *= 1.5
    verdicts = brief(variant, {"coefs": own, "at_20": own["const"] + 20 * own["exper"] + own["educ"]})
    assert verdicts == {"coefs": ("wrong", 0.75, ""), "at_20": ("carried", 1, "")}


def test_a_slip_that_assigns_to_the_data_affects_nothing_else():
    variant = draw(exercise, 2, Request(parts=["coefs", "by_group"]))
    data = workers(np.random.default_rng(2))["data"]
    logged = with_dummies(data.assign(wage=np.log(data.wage)))
    verdicts = brief(variant, {"coefs": logged, "by_group": data.groupby("g").mean()})
    assert verdicts == {"coefs": ("wrong", 0, "in_logs"), "by_group": CORRECT}


def test_a_fitted_model_cannot_be_changed():
    arrays = Exercise("arrays", draw=workers)
    arrays.step("fit", lambda wage, educ: sm.OLS(wage, educ).fit())
    arrays.ask(arrays.step("b", lambda fit: fit.params[0]), "The slope.")
    with pytest.raises(ValueError, match="read-only"):
        draw(arrays, 0).value("fit").params[0] = 1


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.iloc[::-1, ::-1],
        lambda table: table.reset_index(),
        lambda table: table.reset_index().iloc[::-1, ::-1],
        lambda table: table.T,
        lambda table: table.round(4).to_dict(),
        lambda table: table.reset_index().to_dict("list"),
        lambda table: table[["wage", "educ"]].to_numpy(),
        lambda table: table.rename(columns=str.upper, index=str.upper),
    ],
)
def test_a_table_matches_by_its_labels(variant, change):
    assert brief(variant, {"by_group": change(variant.value("data").groupby("g").mean())}) == {"by_group": CORRECT}


def test_a_table_earns_for_each_cell(variant):
    table = variant.value("by_group").copy()
    table.loc["b", "educ"] += 1
    verdict = marked(variant, {"by_group": table})["by_group"]
    assert (verdict.credit, verdict.detail) == (0.75, "Check entry (b, educ).")
    assert marked(variant, {"by_group": table.rename(index={"a": "b", "b": "a"})})["by_group"].credit == 0
    assert marked(variant, {"by_group": 3.2})["by_group"].status == "unreadable"


def typed_columns(rows):
    def columns(rng):
        """The table."""
        data = {
            "day": pd.date_range("2020-01-30", periods=rows),
            "size": pd.Categorical(np.resize(["small", "large", None], rows), ["small", "large"], ordered=True),
            "code": np.resize(np.array(["007", "NA", None], dtype=object), rows),
            "x": [None, np.nan, *rng.normal(50, 9, rows - 2).round(2)],
        }
        return {"data": pd.DataFrame(data), "start": pd.Timestamp("2020-02-01"), "gaps": [1.5, None]}

    return columns


@pytest.mark.parametrize("rows", [6, 400, 8000], ids=["written out", "packed", "in a file"])
def test_gaps_dates_and_categories_reach_steps_and_students_alike(rows, tmp_path, monkeypatch):
    typed = Exercise("typed", draw=typed_columns(rows))
    typed.ask(typed.step("late", lambda data, start: data[data.day >= start].groupby("size").x.mean()), "The means.")
    question = Question(draw(typed, 0))
    monkeypatch.chdir(tmp_path)
    assert len(question.file_names) == (rows == 8000)
    for name in question.file_names:
        (tmp_path / name).write_bytes(question.files[name])
    assert question.setup.count("\n") < 25
    exec(question.setup, names := {"np": np, "pd": pd})
    stored = json.loads(json.dumps(question.variant.handed_out, allow_nan=False))
    drawn = typed_columns(rows)(np.random.default_rng(0))
    for table in (names["q1_data"], thawed(stored["data"])):
        pd.testing.assert_frame_equal(table, drawn["data"], check_dtype=False, check_exact=True)
        assert (table.day.dtype.kind, table["size"].cat.ordered) == ("M", True)
    assert names["q1_start"] == drawn["start"]
    assert np.isnan(names["q1_gaps"][1])
    assert question.parts["late"].listing == "Labels: `small`, `large`."


def test_the_documented_regression_exercise(tmp_path):
    assert len(WAGES.splitlines()) < 60
    assert not re.search("rtol|atol|places", WAGES)
    course = Course(tmp_path, ["wages"], ["formulas", "arrays", "slipping"])
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / "wages.py").write_text(WAGES)
    assert audit("wages", 8, course=tmp_path) == []
    course.generate()
    formulas = {
        "q1_by_region": "q1_by_region = q1_data.groupby('region').wage.agg(['mean', 'count']).reset_index()",
        "q1_coefficients": "import statsmodels.formula.api as smf\n"
        "fit = smf.ols('np.log(wage) ~ exper + educ', q1_data).fit()"
        "\nq1_coefficients = pd.DataFrame({'se': fit.bse, 'coef': fit.params})",
        "q1_p_educ": "q1_p_educ = '< 0.001'",
        "q1_log_wage": "q1_log_wage = fit.params.round(4) @ [1, 10, 12]",
    }
    arrays = formulas | {
        "q1_by_region": "q1_data = q1_data.dropna()\nq1_by_region = q1_data.groupby('region').wage.describe()",
        "q1_coefficients": "import statsmodels.api as sm\n"
        "fit = sm.OLS(np.log(q1_data.wage), sm.add_constant(q1_data[['exper', 'educ']])).fit()\n"
        "q1_coefficients = fit.summary2().tables[1].iloc[:, :2]",
        "q1_p_educ": "q1_p_educ = fit.pvalues.educ",
    }
    zeros = "q1_by_region = q1_data.wage.fillna(0).groupby(q1_data.region).agg(['count', 'mean'])"
    ran = executed(course.notebook("formulas", **formulas), course.sheet.folder.handouts / "formulas")
    assert b"every value is there" in ran
    course.submit("formulas", ran)
    course.submit("arrays", course.notebook("arrays", **arrays))
    course.submit("slipping", course.notebook("slipping", q1_by_region=zeros))
    assert [(row["score"], row["flags"]) for row in course.grade().values()] == [("4", ""), ("4", ""), ("3", "")]
    assert course.parts("slipping")["q1_by_region"]["diagnosis"] == "missing_as_zero"
    assert not any("differs from what you were given" in course.feedback(each) for each in ("formulas", "arrays"))


def series(*labels):
    return pd.Series([1.2345, 6.7891, 3.4567, 9.8765][: len(labels)], list(labels))


QUARTERS = pd.period_range("2021Q1", periods=2, freq="Q")
TWO_KEYS = series(*"abcd").set_axis(pd.MultiIndex.from_product([["low", "high"], [0, 1]]))


@pytest.mark.parametrize(
    ("asked", "given"),
    [
        (["C(region)[T.south]", "C(region)[T.west]"], ["south", "west"]),
        (["C(region)[T.south]", "C(region)[T.west]"], ["region_south[T.True]", "region_west[T.True]"]),
        (["female", "educ"], ["C(female)[T.1]", "educ"]),
        (["a", "b", "a:b"], ["C(a)[T.1]", "C(b)[T.1]", "C(b)[T.1]:C(a)[T.1]"]),
        (["C(a)[T.1]:x", "C(a)[T.1]:z"], ["x:a", "a_z"]),
        (["near", "after", "near:after"], ["near", "after", "did"]),
        (["np.log(price)", "np.log(income)"], ["ln_price", "lincome"]),
        (["np.log(price)", "np.log(income)"], ["price", "np.log10(income)"]),
        (["lprice", "lincome"], ["np.log(price)", "np.log(income)"]),
        (["exper", "I(exper ** 2)"], ["exper", "exper_sq"]),
        (["count", "mean", "std"], ["n", "avg", "sd"]),
        (["coef", "se"], ["Coefficient", "Std. Error"]),
        (QUARTERS, ["Q1", "Q2"]),
        (QUARTERS, pd.to_datetime(["2021-03-31", "2021-06-30"])),
        (["2021", "2022"], pd.to_datetime(["2021-12-31", "2022-12-31"])),
        (["0", "1"], ["no", "yes"]),
    ],
)
def test_a_students_own_names_for_the_labels_are_understood(asked, given):
    assert brief(asking(series(*asked)), {"answer": series(*given).iloc[::-1]}) == {"answer": CORRECT}


@pytest.mark.parametrize(
    ("asked", "given", "credit"),
    [
        (["C(region)[T.south]", "female", "educ"], ["C(region)[T.north]", "male", "educ"], 0.333),
        (["count", "mean", "std"], ["count", "median", "var"], 0.333),
        (["2021", "2022"], ["2011", "2012"], 0),
        (["x", "C(g)[T.b]:x"], ["x", "C(g)[T.c]:x"], 0.5),
        (["9:00", "10:00"], ["9:00", "noon"], 0.5),
        (["0", "1"], ["repaid", "defaulted"], 0),
    ],
)
def test_other_names_are_never_matched_by_position(asked, given, credit):
    verdict = marked(asking(series(*asked)), {"answer": series(*given)})["answer"]
    assert (round(verdict.credit, 3), verdict.diagnosis) == (credit, "labels_missing")
    assert "Expected a value labelled" in verdict.detail


def test_long_and_wide_tables_and_either_order_of_levels_are_the_same():
    for answer in (TWO_KEYS.unstack(), TWO_KEYS.unstack().T, TWO_KEYS.swaplevel().sort_index()):
        assert brief(asking(TWO_KEYS), {"answer": answer}) == {"answer": CORRECT}
    assert brief(asking(TWO_KEYS.unstack()), {"answer": TWO_KEYS}) == {"answer": CORRECT}
    assert brief(asking(series(*QUARTERS)), {"answer": series(*QUARTERS).reset_index()}) == {"answer": CORRECT}


def test_an_arrays_row_numbers_are_not_taken_for_labels():
    table = pd.DataFrame({"a": [1.25, 2.5, 7.75], "b": [3.5, 9.25, 4.5]}, pd.Index([1, 2, 3], name="group"))
    assert brief(asking(table), {"answer": table.to_numpy()}) == {"answer": CORRECT}


def test_a_printed_standard_error_that_ends_in_zero_has_too_few_digits():
    variant = asking({"a": 0.059514, "b": 1.23456})
    assert brief(variant, {"answer": {"a": 0.060, "b": 1.2346}}) == {"answer": ("wrong", 0.75, "too_few_decimals")}


def test_a_model_without_one_regressor_is_named_once():
    wages = Exercise("wages", draw=workers)
    model = wages.use(Model, formula="wage ~ educ + np.log(exper + 1) + C(g)")
    wages.ask(model.summary, "The table.")
    wages.ask(model.t_values, "Each t.")
    wages.ask(wages.step("return_pct", lambda summary: 100 * summary.coef["educ"]), "The return.")
    variant = draw(wages, 0)
    fit = smf.ols("wage ~ educ + np.log(exper + 1)", variant.value("data")).fit()
    table = pd.DataFrame({"coef": fit.params, "se": fit.bse})
    verdicts = brief(variant, {"summary": table, "t_values": fit.tvalues, "return_pct": 100 * fit.params["educ"]})
    assert [verdicts[part][::2] for part in verdicts] == [("wrong", "regressor_left_out"), *[("carried", "")] * 2]


def test_the_number_of_rows_does_not_vouch_for_invented_coefficients():
    counted = Exercise("counted", draw=workers)
    counted.step("fit", lambda data: smf.ols("wage ~ educ", data).fit())
    for name, rule in {
        "n": lambda fit: fit.nobs,
        "df": lambda fit: fit.df_resid,
        "b": lambda fit: fit.params["educ"],
    }.items():
        counted.ask(counted.step(name, rule), "A number.")
    counted.ask(counted.step("in_pct", lambda b: 100 * np.expm1(b)), "The return.")
    classmates = [draw(counted, seed) for seed in (1, 2)]
    verdicts = brief(draw(counted, 0), {"n": 120, "df": 118, "b": 0.11, "in_pct": 11.6278}, classmates=classmates)
    assert verdicts["in_pct"] == ("wrong", 0, "not_carried")


def test_a_table_is_echoed_with_only_the_labels_that_it_was_given():
    assert _shown(plain(np.array([[1, 2], [3, 4]]))) == "[[1, 2], [3, 4]]"
    assert _shown(plain(pd.DataFrame({"a": [1], "b": [2]}))) == "{0: {a: 1, b: 2}}"
