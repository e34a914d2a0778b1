"""The exercises on specifying and checking a regression, solved from their handouts."""

import os

import numpy as np
import pytest
import statsmodels.formula.api as smf

from grader.course.audit import _code
from grader.course.question import Question
from grader.errors import InputError
from tests.answering import CARRIED, CORRECT, brief, variant_of
from tests.specification_students import STUDENTS, Student

VARIANTS = int(os.environ.get("COVARY_STUDENT_VARIANTS", 1))
RNG = np.random.default_rng(5)
A, B, C = RNG.normal(10, 2, (3, 60)).round(2)
TABLE = {
    "pay (€)": list((20 + A - 0.3 * (A - 9) ** 2 + 2 * B + RNG.normal(0, 2, 60)).round(2)),
    "years at work": list(A),
    "p": list((A + B).round(2)),
    "d": list(C),
    "home town": ["St John's", "New York", "Köln"] * 20,
}


def on_own_table(name, table=TABLE, **options):
    roles = {"y": "pay (€)", "x": ["years at work", "p", "d"]}
    roles |= {"group": "home town"} if name in ("dummies", "interactions") else {}
    return variant_of(name, csv=table, **roles | options)


def assert_solvable(name, variant):
    for formulas, copies in ((True, True), (False, False), (True, False), (False, True))[: 2 * VARIANTS]:
        verdicts = brief(variant, answers := STUDENTS[name](Student(variant, formulas, copies)))
        assert {part: (answers[part], each) for part, each in verdicts.items() if each[0] != "correct"} == {}


@pytest.mark.parametrize("seed", range(VARIANTS))
@pytest.mark.parametrize("name", STUDENTS)
def test_each_style_of_working_earns_full_marks(name, seed):
    assert_solvable(name, variant_of(name, seed))


@pytest.mark.parametrize("name", STUDENTS)
def test_an_instructors_columns_keep_their_names(name):
    variant = on_own_table(name, n="all")
    assert list(_code(Question(variant))) == []
    assert_solvable(name, variant)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("dummies", {"pay (€)": list(A * B - 100)}, "has no logarithm"),
        ("dummies", {"home town": [f"town {n}" for n in range(60)]}, "over 12 different values"),
        ("dummies", {"d": [1.0, 2.0, 4.0] * 20}, "vary too little"),
        ("quadratics", {"years at work": [0.0, 1.0] * 30}, "vary too little"),
        ("residual-plots", {"d": [1.0] + [0.0] * 59}, "vary too little"),
    ],
)
def test_a_table_that_cannot_fit_the_model_is_refused(name, change, message):
    with pytest.raises(InputError, match=message):
        on_own_table(name, TABLE | change, n="all")


def test_a_restricted_fit_to_more_rows_is_named_and_costs_once():
    variant = variant_of("f-test")
    data, story = variant.value("data"), variant.value("story")
    full, short = (smf.ols(f"{story['y']} ~ {'+'.join(story[x])}", data).fit() for x in ("x", "kept"))
    f = (short.ssr - full.ssr) / len(story["tested"]) / full.scale
    assert brief(variant, {"ssr_unrestricted": full.ssr, "ssr_restricted": short.ssr, "f": f}) == {
        "ssr_unrestricted": CORRECT,
        "ssr_restricted": ("wrong", 0, "different_samples"),
        "f": CARRIED,
    }


def test_codes_used_as_a_number_are_named():
    variant = variant_of("dummies")
    story = variant.value("story")
    b = smf.ols(f"np.log({story['y']}) ~ {story['group']} + {story['x'][0]}", variant.value("data")).fit().params
    assert brief(variant, {"b_group": b[story["group"]]}) == {"b_group": ("wrong", 0, "category_as_number")}


def test_a_dummy_for_the_other_group_is_named_and_costs_once():
    variant = variant_of("interactions")
    data, story = variant.value("data"), variant.value("story")
    fit = smf.ols(f"{story['y']} ~ other * {story['x'][0]}", data.assign(other=1 - data["d"])).fit()
    _, other, slope, product = fit.params
    answers = {"b_product": product, "slope_0": slope, "slope_1": slope + product, "t": fit.tvalues.iloc[3]}
    answers["gap"] = other + product * story["at"]
    expected = dict.fromkeys(answers, CARRIED) | {"b_product": ("wrong", 0, "groups_reversed")}
    assert brief(variant, answers) == expected


def test_logarithms_to_base_10_are_named_and_cost_once():
    variant = variant_of("dummies")
    answers = {part: variant.value(part) / np.log(10) for part in ("b_group", "slope", "b_new_base")}
    expected = dict.fromkeys(answers, CARRIED) | {"b_group": ("wrong", 0, "log_base_10")}
    assert brief(variant, answers) == expected


def test_one_wrong_derivative_costs_once():
    variant = variant_of("quadratics")
    b1, b2, at = variant.value("b1"), variant.value("b2"), variant.value("story")["at"]
    assert brief(variant, {"marginal_effect": b1 + b2 * at, "turning_point": -b1 / b2}) == {
        "marginal_effect": ("wrong", 0, "two_dropped"),
        "turning_point": CARRIED,
    }


@pytest.mark.parametrize("seed", range(3))
def test_a_wrong_choice_alone_is_not_blamed_on_the_fit(seed):
    variant = variant_of("quadratics", seed)
    wrong = "maximum" if variant.value("shape") == "minimum" else "minimum"
    assert brief(variant, {"shape": wrong}) == {"shape": ("wrong", 0, "")}
