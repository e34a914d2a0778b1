"""The exercises on fitting, reading and testing a line, against SciPy, statsmodels and the textbook."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from exercises._samples import HEIGHT_AND_WEIGHT
from grader.core.drawing import Request, draw
from grader.core.kinds.numeric import Numeric
from grader.core.variant import StoredVariant, Variant
from grader.course import bank
from grader.course.prose import Prose
from grader.errors import InputError
from tests.answering import classic, letter_of, letters, marked, variant_of

SEEDS = range(8)


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=0)


def ols(x, y):
    return sm.OLS(np.asarray(y), sm.add_constant(np.asarray(x))).fit()


def columns(variant):
    data = pd.DataFrame(variant.handed_out["data"])
    return data.x, data.y


def mark(variant, **answers):
    return marked(variant, answers)


def refused(variant, **answers):
    return {part: verdict for part, verdict in mark(variant, **answers).items() if verdict.status != "correct"}


def assert_full_marks(variant, **answers):
    assert answers.keys() == variant.parts.keys()
    assert not refused(variant, **answers)
    for part, answer in answers.items():
        if isinstance(variant.parts[part], Numeric):
            assert variant.value(part) == close(np.asarray(answer).tolist()), part


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("ols-line", {"b": -0.5333, "a": 10.1333, "fitted_at_mean": 8, "ssr": 30.4}),
        ("slope-formulas", {"b": 3.2157}),
        ("regression-output", {"n": 12, "total_ss": 2659.667, "r_squared": 0.7452, "multiple_r": 0.8632}),
        ("slope-inference", {"se": 0.5947, "t": 5.4076, "p": 0.0003, "interval": [1.8907, 4.5406]}),
        ("predict-grades", {"a": 26.4310, "b": 0.5418, "line_r": 0.4612, "prediction": 53.521}),
    ],
)
def test_classic_figures(name, figures):
    variant = classic(name)
    assert {part: np.round(variant.value(part), 4).tolist() for part in figures} == figures


def test_classic_sum_of_squared_residuals_for_height_and_weight():
    variant = Variant(bank.load("ols-line"), StoredVariant({"story": {}, "data": HEIGHT_AND_WEIGHT}, {}))
    assert round(variant.value("ssr"), 3) == 677.753


def test_classic_has_one_false_formula():
    verdicts = classic("slope-formulas").value("equal")
    assert len(verdicts) == 7
    assert [each.wordings for each, holds in verdicts.items() if not holds] == [
        ("$\\dfrac{n \\, S_{xy}}{S_{xx} / n}$\n",)
    ]


def test_classic_heights_reach_neither_0_nor_40():
    variant = classic("interpretation")
    assert variant.value("intercept_reading")["anchor"]
    assert variant.value("extrapolations")["0"] and variant.value("extrapolations")["40"]


def test_classic_grades_are_possible_and_far_from_zero():
    data = pd.DataFrame(classic("predict-grades").handed_out["data"])
    assert len(data) == 801
    assert data.min().min() > 20 and data.max().max() <= 100


def test_eyeball_accepts_the_textbooks_estimate_and_names_the_left_edge():
    variant = classic("eyeball-line")
    assert not refused(variant, b=3, a=-50)
    assert not refused(variant, a=-50)
    assert mark(variant, b=3, a=125)["a"].diagnosis == "read_at_left_edge"


@pytest.mark.parametrize("seed", SEEDS)
def test_eyeball_line(seed):
    variant = variant_of("eyeball-line", seed)
    x, y = variant.value("xs"), variant.value("ys")
    b, a = np.polyfit(x, y, 1)
    assert not variant.handed_out
    assert_full_marks(variant, b=b, a=a)
    for rough in (0.85 * b, 1.15 * b):
        assert not refused(variant, b=rough, a=y.mean() + 3 - rough * x.mean())
    assert refused(variant, b=1.5 * b, a=1.5 * a).keys() == {"a", "b"}


@pytest.mark.parametrize("seed", SEEDS)
def test_ols_line(seed):
    variant = variant_of("ols-line", seed)
    x, y = columns(variant)
    fit = ols(x, y)
    at_mean = fit.predict([1, x.mean()])[0]
    assert_full_marks(
        variant, b=fit.params[1], a=fit.params[0], fitted_at_mean=at_mean, residuals=fit.resid, ssr=fit.ssr
    )


@pytest.mark.parametrize("seed", range(25))
def test_slope_formulas(seed):
    true_by_algebra = {
        "written_out", "both_over_n", "both_over_df", "cov_over_var", "sy_cancels", "r_sy_sx", "r_root", "raw_sums",
        "only_x_centred", "sum_over_var",
    }  # fmt: skip
    variant = variant_of("slope-formulas", seed)
    names = {option.wordings[0].strip(): option for option in variant.value("equal")}
    chosen = letters(variant, "equal", lambda text: names[text] in true_by_algebra)
    assert_full_marks(variant, b=stats.linregress(*columns(variant)).slope, equal=chosen)


def test_regression_output_prints_what_statsmodels_does():
    variant, fit = classic("regression-output"), ols(**HEIGHT_AND_WEIGHT)
    cells = variant.value("story")
    shown = [cells[name] for name in ("a", "b", "se_a", "se_b", "t_a", "f", "adjusted")]
    assert shown == np.round([*fit.params, *fit.bse, fit.tvalues[0], fit.fvalue, fit.rsquared_adj], 4).tolist()
    assert not refused(
        variant, n=fit.nobs, r_squared=fit.rsquared, standard_error=fit.mse_resid**0.5, t=round(fit.tvalues[1], 4)
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_regression_output(seed):
    variant = variant_of("regression-output", seed)
    cells = variant.value("story")
    total = cells["explained"] + cells["residual"]
    r2 = cells["explained"] / total
    assert_full_marks(
        variant,
        n=cells["df"] + 2,
        total_ss=total,
        r_squared=r2,
        multiple_r=r2**0.5,
        r=np.sign(cells["b"]) * r2**0.5,
        standard_error=(cells["residual"] / cells["df"]) ** 0.5,
        t=cells["b"] / cells["se_b"],
        prediction=np.polyval([cells["b"], cells["a"]], variant.handed_out["x_new"]),
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_interpretation(seed):
    variant = variant_of("interpretation", seed)
    (x, y), given, story = columns(variant), variant.handed_out, variant.value("story")
    line = [given["b"], given["a"]]
    assert line == np.polyfit(x, y, 1).round(4).tolist()
    size = f"{abs(given['b'])} {story['y_units']}"
    reading = letter_of(variant, "slope_reading", "right")
    assert reading in letters(variant, "slope_reading", lambda text: size in text)
    assert_full_marks(
        variant,
        slope_reading=reading,
        difference=np.polyval(line, 10 + given["x_gap"]) - np.polyval(line, 10),
        intercept_reading=letter_of(variant, "intercept_reading", "supported" if x.min() <= 0 else "anchor"),
        prediction=np.polyval(line, given["x_new"]),
        extrapolations=letters(variant, "extrapolations", lambda text: not x.min() <= int(text[5:-1]) <= x.max()),
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_slope_inference(seed):
    variant = variant_of("slope-inference", seed)
    fit = ols(*columns(variant))
    b, se, p = fit.params[1], fit.bse[1], fit.pvalues[1]
    assert_full_marks(
        variant, b=b, se=se, t=fit.tvalues[1], p=p, interval=fit.conf_int()[1], reject="yes" if p < 0.05 else "no"
    )
    b, se = round(b, 4), round(se, 4)
    assert not refused(variant, interval=[round(b - 2.228 * se, 4), round(b + 2.228 * se, 4)])
    with_z = mark(variant, b=b, se=se, interval=[round(b - 1.96 * se, 4), round(b + 1.96 * se, 4)])
    assert with_z["interval"].diagnosis == "normal_for_t"


def grades_answers(variant, x, y):
    data = pd.DataFrame(variant.handed_out["data"])
    fit = ols(data[x], data[y])
    as_told = x == variant.value("story")["first"]
    left_over = "1 - R^2" in Prose(variant, "q1_").prompt("fit_reading")
    return {
        "model": letters(variant, "model", lambda text: text.index(y) < text.index(x) and "+ u" in text)[0],
        "b": fit.params[1],
        "a": fit.params[0],
        "slope_reading": letter_of(variant, "slope_reading", "right" if as_told else "swapped"),
        "intercept_reading": letter_of(variant, "intercept_reading", "anchor"),
        "r_squared": fit.rsquared,
        "fit_reading": letter_of(variant, "fit_reading", "unexplained" if left_over else "explained"),
        "prediction": fit.predict([1, variant.handed_out["x_new"]])[0],
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_predict_grades(seed):
    variant = variant_of("predict-grades", seed)
    story = variant.value("story")
    assert_full_marks(variant, **grades_answers(variant, story["first"], story["second"]))


def test_the_reversed_model_costs_one_part():
    variant = classic("predict-grades")
    verdicts = mark(variant, **grades_answers(variant, "statistics", "maths"))
    assert {part: verdict.diagnosis for part, verdict in verdicts.items() if verdict.credit < 1} == {"model": "x_on_y"}


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [
        ("eyeball-line", 8, 30),
        ("ols-line", 4, 15),
        ("slope-formulas", 5, 30),
        ("interpretation", 8, 1000),
        ("slope-inference", 6, 25),
        ("predict-grades", 50, 5000),
    ],
)
def test_sample_sizes(name, least, most):
    for n in (least, most):
        assert len(variant_of(name, n=n).value("xs" if name == "eyeball-line" else "x")) == n
    for n in (least - 1, most + 1):
        with pytest.raises(InputError, match=f"from {least} to {most}"):
            variant_of(name, n=n)


def test_a_miscounted_n_does_not_excuse_copying_adjusted_r_squared():
    assert mark(classic("regression-output"), n=11, r_squared=0.7197)["r_squared"].diagnosis == "adjusted_copied"


@pytest.mark.parametrize("name", ["ols-line", "regression-output", "slope-inference", "predict-grades"])
def test_each_part_can_be_asked_alone(name):
    exercise = bank.load(name)
    for part in exercise.parts:
        variant = draw(exercise, 0, Request(parts=[part]))
        assert not refused(variant, **{part: variant.right_answer(part)})
