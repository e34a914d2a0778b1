"""Each marking rule, on the textbook's numbers."""

import itertools
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.core.audit.students import handed_in, solve
from grader.core.drawing import Request, draw
from grader.core.marking import mark_question
from grader.core.plain import plain
from grader.course import bank
from tests.course import CORE


def classic(name):
    return draw(bank.load(name), 0, Request(classic=True))


def mark(name, options=None, **answers):
    verdicts = mark_question(classic(name), {part: plain(value) for part, value in answers.items()}, **options or {})
    return {
        part: (verdicts[part].status, round(verdicts[part].credit, 3), verdicts[part].diagnosis) for part in answers
    }


def table(**answers):
    return mark("covariance-table", **answers)


CORRECT, CARRIED, WRONG = ("correct", 1, ""), ("carried", 1, ""), ("wrong", 0, "")
NOT_CARRIED = ("wrong", 0, "not_carried")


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
    assert [mark("unit-conversion", a=a)["a"] for a in (-60.7461, -60.7491, -60.9)] == [CORRECT, CORRECT, WRONG]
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


def test_one_lucky_whole_number_does_not_anchor_a_classmates_sheet():
    assert table(y_bar=8, x_bar=9, var_y=25, sd_y=5, var_x=49, sd_x=7)["sd_x"] == NOT_CARRIED


def test_invalid_and_trivial_values_are_never_carried():
    assert table(y_bar=8, var_x=1, sd_x=1)["sd_x"] == WRONG
    assert table(y_bar=8, x_bar=0, dx=[10, -2, 7, 1])["dx"] == WRONG
    assert table(y_bar=8, sd_x=-5, r=0.7407) == {"y_bar": CORRECT, "sd_x": ("wrong", 0, "impossible"), "r": WRONG}
    assert table(cov=-48, r=-2.0284)["r"] == ("wrong", 0, "impossible")
    assert mark("unit-conversion", r_new=0.8632, b=0, b_new_x=0)["b_new_x"] == WRONG


def test_too_few_decimals_earn_half_from_two_significant_figures():
    half = ("wrong", 0.5, "too_few_decimals")
    assert [table(r=r)["r"] for r in (-0.676, -0.68, -0.7, -0.67)] == [half, half, WRONG, WRONG]
    assert mark("residual-signs", fitted=[6.46, 1.93, 8.72])["fitted"] == half
    assert mark("unit-conversion", b=3.22, b_new_x=1.2677)["b_new_x"] == CARRIED


def test_lists_earn_for_the_entries_that_are_not_shown():
    assert [table(dy=dy)["dy"][1] for dy in ([-4, 0, 9, 9], [-4, 0, -2, 9], [-4, 0, -2, ...], [6] * 4)] == [
        0,
        0.5,
        0.5,
        0,
    ]
    assert table(dy=[-2, 6])["dy"][0] == "unreadable"
    assert table(dy=[...] * 4)["dy"][0] == "missing"


def test_a_list_of_choices_earns_only_above_chance():
    guesses = (["above"] * 3, ["above", "below", "below"], ["below", "below", "below"], ["above", "below", "above"])
    assert [mark("residual-signs", positions=guess)["positions"][1] for guess in guesses] == [0, 0.333, 0, 0]


def test_one_constant_earns_nothing_even_where_it_is_right():
    assert {credit for _, credit, _ in table(y_bar=8, x_bar=8, var_y=8, dy=[8] * 4, r=8).values()} == {0}
    assert mark("elasticity", elasticity=5, log_alpha=5, alpha=5, demand="elastic")["demand"] == (
        "wrong",
        0,
        "constant",
    )


@pytest.mark.parametrize("name", CORE)
def test_classmates_do_not_share_numbers_and_earn_next_to_nothing(name):
    variants = [draw(bank.load(name), seed) for seed in range(300)]
    assert len({repr(variant.handed_out) for variant in variants}) == len(variants)
    shares = [
        verdict.credit
        for own, other in itertools.pairwise(variants)
        for part, verdict in mark_question(own, handed_in(other, solve(other))).items()
        if part != "demand"  # Two words: half of all classmates have the same one.
    ]
    assert np.mean(shares) < 0.06


leaves = st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=6)
anything = st.recursive(leaves, lambda inner: st.lists(inner, max_size=7) | st.dictionaries(st.text(max_size=3), inner))
VARIANTS = {}


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(list(bank.catalogue())), st.lists(anything, min_size=1, max_size=5), st.integers(0, 99))
def test_marking_never_raises(name, values, seed):
    variant = VARIANTS.get(name) or VARIANTS.setdefault(name, draw(bank.load(name), 1))
    chance = random.Random(seed)
    answers = {part: plain(chance.choice([*values, variant.right_answer(part)])) for part in variant.forms}
    for verdict in mark_question(variant, answers).values():
        assert 0 <= verdict.credit <= 1
        assert verdict.credit == 0 or verdict.status in ("correct", "carried", "wrong")
