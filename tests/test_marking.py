"""Each marking rule, on the textbook's numbers."""

import random
from decimal import Decimal
from fractions import Fraction
from functools import cache

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import Choice, Exercise, PValue
from grader.core.audit.students import handed_in, slip_everywhere, solve
from grader.core.drawing import Request, draw
from grader.core.marking import mark_question
from grader.core.plain import plain
from grader.core.variant import Variant
from grader.course import bank
from tests.answering import CARRIED, CORRECT, WRONG, asking, brief, classic, marked, points, variant_of


def mark(name, options=None, **answers):
    return brief(classic(name), answers, **options or {})


def table(**answers):
    return mark("covariance-table", **answers)


NOT_CARRIED, HALF_CARRIED = ("wrong", 0, "not_carried"), ("carried", 0.5, "half_carried")


@pytest.mark.parametrize(
    "value",
    [
        -16, -16.0, np.int8(-16), np.float32(-16), Fraction(-32, 2), Decimal("-16"), sympy.Rational(-16),
        -sympy.sqrt(256), " −16 ", "-1.6e1", [-16], (-16,), np.array(-16), np.array([[-16]]), pd.Series([-16], [7]),
    ],
)  # fmt: skip
def test_a_number_may_be_any_real_scalar(value):
    assert table(cov=value)["cov"] == CORRECT


@pytest.mark.parametrize("kind", [list, tuple, np.array, pd.Series, pd.DataFrame, pd.Index, sympy.Matrix])
def test_a_list_may_be_any_column(kind):
    assert table(dy=kind([-4, 0, -2, 6]))["dy"] == CORRECT


@pytest.mark.parametrize(
    ("value", "words"),
    [(True, "True"), (np.nan, "NaN"), ((18, 6667), "1.5, not 1,5"), ("18,67", "1.5, not 1,5"), (None, "None"),
     (np.mean, "a function"), (np.eye(2), "2 by 2"), ("inf", "the text"), (1 + 0j, "complex")],
)  # fmt: skip
def test_an_unreadable_answer_says_what_was_found(value, words):
    verdict = mark_question(classic("covariance-table"), {"var_y": plain(value)})["var_y"]
    assert (verdict.status, verdict.credit) == ("unreadable", 0)
    assert words in verdict.detail


def test_words_ignore_case_and_space():
    assert mark("residual-signs", positions=[" Above", "ABOVE ", "below"])["positions"] == CORRECT


def test_the_textbooks_two_intercepts_are_right_and_its_residual_is_not():
    assert [mark("unit-conversion", a=a)["a"] for a in (-60.7461, -60.7491, -60.95)] == [CORRECT, CORRECT, WRONG]
    assert mark("residual-signs", residuals=[2.538, 1.0746, -1.6216])["residuals"] == ("wrong", 0.667, "")


def test_a_slip_is_named_and_its_consequences_are_carried():
    assert table(var_x=22.5, sd_x=4.7434, r=-0.7807) == {
        "var_x": ("wrong", 0, "divided_by_n"),
        "sd_x": CARRIED,
        "r": CARRIED,
    }


def test_n_for_n_minus_one_leaves_r_right():
    assert table(var_y=14, var_x=22.5, cov=-12, r=-0.6761)["r"] == CORRECT


def test_a_slip_is_seen_on_the_students_own_values_and_through_a_blank():
    assert table(y_bar=8, x_bar=4, var_x=31.5, sd_x=31.5)["sd_x"] == ("wrong", 0, "variance_for_sd")
    assert table(sd_x=4.7434)["sd_x"] == ("wrong", 0, "divided_by_n")


def test_the_rows_that_the_handout_shows_may_be_kept_after_a_wrong_mean():
    assert table(y_bar=8, dy=[-4, 0, -2, 6], x_bar=5, dx=[6, -6, 2, -4])["dx"] == CARRIED


def test_the_assignment_sets_the_credit_for_carrying():
    assert table(options={"carry_credit": 0.5}, var_x=22.5, sd_x=4.7434)["sd_x"] == ("carried", 0.5, "")


def test_carrying_needs_an_anchor_and_the_students_own_givens():
    assert table(var_x=49, sd_x=7)["sd_x"] == NOT_CARRIED
    assert table(y_bar=8, var_x=49, sd_x=7)["sd_x"] == CARRIED
    assert table(options={"own_givens": False}, y_bar=8, var_x=49, sd_x=7)["sd_x"] == NOT_CARRIED


def test_changed_givens_stop_no_carrying_while_every_error_is_explained():
    assert table(options={"own_givens": False}, var_x=22.5, sd_x=4.7434)["sd_x"] == CARRIED


def test_a_column_between_brackets_is_that_column():
    assert table(dy=[pd.Series([-4, 0, -2, 6])])["dy"] == CORRECT


def test_one_more_wrong_answer_takes_nothing_away():
    variant, answers = classic("covariance-table"), {"y_bar": 8, "var_y": 25, "sd_y": 5, "var_x": 49, "sd_x": 7}
    assert [points(variant, marked(variant, each)) for each in (answers, answers | {"x_bar": 9})] == [3, 3]


def test_invalid_and_trivial_values_are_never_carried():
    assert table(y_bar=8, var_x=1, sd_x=1)["sd_x"] == WRONG
    assert table(y_bar=8, x_bar=0, dx=[10, -2, 7, 1])["dx"] == ("wrong", 0, "not_centred")
    assert table(y_bar=8, sd_x=-5, r=0.7407) == {"y_bar": CORRECT, "sd_x": ("wrong", 0, "impossible"), "r": WRONG}
    assert table(cov=-48, r=-2.0284)["r"] == ("wrong", 0, "impossible")
    assert mark("unit-conversion", r_new=0.8632, b=0, b_new_x=0)["b_new_x"] == WRONG


def test_too_few_decimals_earn_half_from_two_significant_figures():
    half = ("wrong", 0.5, "too_few_decimals")
    assert [table(r=r)["r"] for r in (-0.676, -0.68, -0.7, -0.67)] == [CORRECT, half, WRONG, WRONG]
    assert table(options={"margin": 0}, r=-0.676)["r"] == half
    assert mark("residual-signs", {"margin": 0}, fitted=[6.46, 1.93, 8.72])["fitted"] == half
    assert mark("unit-conversion", r_new=0.8632, b=3.2, b_new_x=1.2598)["b_new_x"] == CARRIED


def test_lists_earn_for_the_entries_that_are_not_shown():
    assert [table(dy=dy)["dy"][1] for dy in ([-4, 0, 9, 9], [-4, 0, -2, 9], [-4, 0, -2, ...], [6] * 4)] == [
        0,
        0.5,
        0.5,
        0,
    ]
    assert table(dy=[0, -4, -2, 6])["dy"][:2] == ("correct", 1)
    assert table(dy=[-2, 6])["dy"][0] == "unreadable"
    assert table(dy=[...] * 4)["dy"][0] == "missing"


def test_a_list_of_choices_earns_only_above_chance():
    guesses = (["above"] * 3, ["above", "below", "below"], ["below", "below", "below"], ["above", "below", "above"])
    assert [mark("residual-signs", positions=guess)["positions"][1] for guess in guesses] == [0, 0.333, 0, 0]


def test_one_constant_earns_only_where_it_is_right():
    verdicts = table(y_bar=8, x_bar=8, var_y=8, dy=[8] * 4, r=8)
    assert [credit for _, credit, _ in verdicts.values()] == [1, 0, 0, 0, 0]


def verdicts_on(variant, *answers, **policy):
    return [brief(variant, {"answer": answer}, **policy)["answer"] for answer in answers]


@pytest.mark.parametrize(
    ("right", "by_hand"), [(8.9150, 8.913), (-0.73263, -0.7327), (262.1432, 262.1778), (-0.96093, -0.9610)]
)
def test_the_margin_takes_in_routes_that_nobody_declared(right, by_hand):
    assert verdicts_on(asking(right), by_hand, right * 1.0021) == [CORRECT, WRONG]
    assert verdicts_on(asking(right), by_hand, margin=0) != [CORRECT]


def test_the_margin_goes_by_each_entrys_own_size():
    assert verdicts_on(asking([1000.5, 1.5]), [1002, 1.502], [1000.5, 1.51]) == [CORRECT, ("wrong", 0.5, "")]


@pytest.mark.parametrize("count", [801, 801.0, np.int64(801)])
def test_a_count_gets_no_margin(count):
    assert verdicts_on(asking(count), 801, 800, 802) == [CORRECT, WRONG, WRONG]


def test_a_stated_tolerance_rules_alone():
    assert verdicts_on(asking(500.25, atol=0.1), 500.3, 500.5) == [CORRECT, WRONG]


def test_a_slips_value_is_not_let_in_by_the_margin():
    variant = classic("predict-grades")
    b = variant.value("b")
    assert [brief(variant, {"b": b * factor})["b"] for factor in (801 / 800, 1.0018)] == [
        ("wrong", 0, "divisors_mixed"),
        CORRECT,
    ]


def test_the_margin_serves_carried_values():
    assert table(y_bar=8, var_x=49, sd_x=7.01)["sd_x"] == CARRIED


def test_one_correlation_within_the_margin_does_not_unlock_carrying():
    copied = {"b": 4.1, "b_new_x": 4.1 / 2.54}
    assert mark("unit-conversion", r_new=0.8645, **copied) == {"r_new": CORRECT, "b": WRONG, "b_new_x": NOT_CARRIED}
    assert mark("unit-conversion", r_new=0.8632, **copied)["b_new_x"] == CARRIED


def test_invention_earns_at_most_half():
    units = classic("unit-conversion")
    a = {"a": 10, "a_new_x": 10, "a_new_y": 4.54, "a_new_both": 4.54}
    b = {"b": 10, "b_new_x": 3.937, "b_new_y": 4.54, "b_new_both": 1.7874}
    assert points(units, marked(units, {"r_new": 0.8632, **a, **b})) == 4
    assert brief(units, {"r_new": 0.8632, **b})["b_new_x"] == HALF_CARRIED

    test, b, se = classic("slope-inference"), 3.2157, 0.032157
    answers = {"b": b, "se": se, "t": 100, "p": 0, "interval": [b - 2.2281 * se, b + 2.2281 * se], "reject": "yes"}
    verdicts = brief(test, answers)
    assert [verdicts[part] for part in ("t", "interval")] == [HALF_CARRIED] * 2
    assert [verdicts[part] for part in ("p", "reject")] == [CORRECT] * 2  # The true p is below 0.001 too.


def test_a_small_number_is_asked_in_figures_and_one_as_summary_prints_it_earns_some():
    variant = asking(0.008124)
    assert variant.parts["answer"].hint(variant.forms["answer"]) == "a number, to 3 significant figures"
    assert variant.right_answer("answer") == 0.00812
    half = ("wrong", 0.5, "too_few_decimals")
    assert verdicts_on(variant, 0.00812, 0.0081, 0.008, 0.009, 0) == [CORRECT, half, half, WRONG, WRONG]
    assert verdicts_on(asking(1.2345e-9), 1.23e-9, 1.26e-9, 0) == [CORRECT, WRONG, WRONG]


@pytest.mark.parametrize("noise", [0.0, 3e-15, 2.0**-31])
def test_floating_point_noise_is_zero(noise):
    assert verdicts_on(asking(noise), 0, -4e-13, 0.001) == [CORRECT, CORRECT, WRONG]


@pytest.mark.parametrize(
    ("p", "right", "wrong"),
    [
        (0.023149, [0.0231, 0.023, 0.02315, "p = 0.023", "2.31%"], [0.024, 0.0236, 0, "< 0.001"]),
        (1.234e-9, [1.23e-9, 0, 0.0, "< 0.001", "p<.001"], [2.47e-9, 0.001, 0.05]),
        (0.00062, [0.00062, 0.001, 0.0006, 0, "<0.001"], [0.002]),
    ],
)
def test_a_p_value(p, right, wrong):
    variant = asking(p, kind=PValue())
    assert verdicts_on(variant, *right) == [CORRECT] * len(right)
    assert {verdict[:2] for verdict in verdicts_on(variant, *wrong)} == {("wrong", 0)}


@pytest.mark.parametrize(
    ("right", "options", "text"),
    [
        (9.6912, {"percent": True}, "9.69%"), (0.7989, {}, "79.89 %"), (3792.6667, {}, "3,792.6667"),
        (0.75, {}, "3/4"), (1234567.0, {}, "1,234,567"),
        ("down", {"kind": Choice("up", "down")}, "downwards"),
        ("reject", {"kind": Choice("reject", "fail to reject")}, "Reject H0"),
        ("fail to reject", {"kind": Choice("reject", "fail to reject")}, "We do not reject the null hypothesis."),
        ("yes", {"kind": Choice("yes", "no")}, np.float64(0.01) < 0.05),
        ("up", {"kind": Choice("up", "down", synonyms={"up": ["rises"]})}, "It rises"),
    ],
)  # fmt: skip
def test_text_is_read_where_it_has_one_meaning(right, options, text):
    assert verdicts_on(asking(right, **options), text) == [CORRECT]


def test_the_bank_reads_per_cent_and_decisions():
    assert mark("elasticity", quantity_change_pct="−15.24%")["quantity_change_pct"] == CORRECT
    said = ("Reject H0", True, "do not reject H0")
    assert [mark("slope-inference", reject=each)["reject"][0] for each in said] == ["correct", "correct", "wrong"]


@pytest.mark.parametrize("text", ["not elastic", "unit elastic", "elastic or inelastic", "1,234"])
def test_text_with_another_meaning_or_two_is_not_read(text):
    assert {status for status, _, _ in mark("elasticity", demand=text, alpha=text).values()} == {"unreadable"}


@pytest.mark.parametrize(
    ("answer", "slip"),
    [(-0.7989, "wrong_sign"), (79.89, "factor_of_100"), (0.6382, "squared"), (0.8938, "square_root"), (0.55, "")],
)
def test_some_slips_are_everybodys(answer, slip):
    assert verdicts_on(asking(0.7989), answer) == [("wrong", 0, slip)]
    assert verdicts_on(asking(0.7989, rtol=0.1), answer) == [WRONG]


def test_two_parts_swapped_cost_one():
    assert table(var_y=30, var_x=18.6667, sd_y=5.4772) == {
        "var_y": ("wrong", 0, "parts_swapped"),
        "var_x": CARRIED,
        "sd_y": CARRIED,
    }


leaves = st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=6)
anything = st.recursive(leaves, lambda inner: st.lists(inner, max_size=7) | st.dictionaries(st.text(max_size=3), inner))
variant_once = cache(variant_of)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(list(bank.catalogue())), st.lists(anything, min_size=1, max_size=5), st.integers(0, 99))
def test_marking_never_raises(name, values, seed):
    variant = variant_once(name, 1)
    chance = random.Random(seed)
    answers = {part: plain(chance.choice([*values, variant.right_answer(part)])) for part in variant.forms}
    for verdict in mark_question(variant, answers).values():
        assert 0 <= verdict.credit <= 1
        assert verdict.credit == 0 or verdict.status in ("correct", "carried", "wrong")


def test_an_answer_that_follows_on_nobody_elses_data_shows_own_work():
    own, *classmates = (draw(bank.load("ols-line"), seed, Request(parts=["b", "a"])) for seed in range(6))
    b = round(own.value("b") * 1.13, 4)
    mistaken = {"b": b, "a": round(own.value("y").mean() - b * own.value("x").mean(), 4)}
    assert brief(own, mistaken, classmates=classmates) == {"b": ("wrong", 0, ""), "a": ("carried", 1, "")}
    # A classmate with the very same means could have been copied from.
    assert brief(own, mistaken, classmates=[*classmates, own])["a"] == ("wrong", 0, "not_carried")


def test_a_verdict_does_not_depend_on_what_was_marked_before():
    used, chance = draw(bank.load("slope-inference"), 3), random.Random(1)
    for slip in chance.sample(sorted(used.exercise.reach), 4):
        slipped = handed_in(used, solve(used, slips=slip_everywhere(used, slip)))
        spoilt = {part: n * chance.choice([1, 1.1, -1]) for part, n in slipped.items() if isinstance(n, float)}
        for answers in (slipped, spoilt):
            assert mark_question(used, answers) == mark_question(Variant(used.exercise, used.stored), answers)


@pytest.mark.parametrize(("se", "printed", "not_printed"), [(0.014503, 0.015, 0.014), (0.0014496, 0.0014, 0.0015)])
def test_a_printed_standard_error_gives_one_more_right_t_and_no_range(se, printed, not_printed):
    """Each standard error would be `not_printed` if it were rounded twice."""
    exercise = Exercise("printed", draw=lambda rng: {"b": 0.0437})
    exercise.step("se", lambda: se, printed=3)
    exercise.ask(exercise.step("t", lambda b, se: b / se), "The t statistic.")
    variant = draw(exercise, 0)
    for used, right in [(se, True), (printed, True), (not_printed, False), ((se + printed) / 2, False)]:
        assert (brief(variant, {"t": round(0.0437 / used, 4)})["t"] == CORRECT) == right


def test_a_p_value_may_be_rounded_from_four_printed_places():
    verdicts = verdicts_on(asking(0.186532, kind=PValue()), 0.185, 0.186, 0.187)
    assert [status for status, _, _ in verdicts] == ["wrong", "correct", "correct"]
