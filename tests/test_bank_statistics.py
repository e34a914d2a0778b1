"""The exercises from summary statistics to tests, against SciPy and against working by hand."""

import os
from functools import cache

import numpy as np
import pytest

from grader.core.drawing import Request, draw
from grader.course import bank
from tests.answering import brief, handout
from tests.statistics_students import STUDENTS, solve

VARIANTS = int(os.environ.get("COVARY_STUDENT_VARIANTS", 6))


@cache
def variant_of(name, seed=0, **options):
    return draw(bank.load(name), seed, Request(options=options))


def refused(variant, answers):
    return {part: verdict for part, verdict in brief(variant, answers).items() if verdict[0] != "correct"}


@pytest.mark.parametrize("name", STUDENTS)
def test_libraries_and_working_by_hand_both_earn_full_marks(name):
    for seed in range(VARIANTS):
        variant = variant_of(name, seed)
        for by_hand in (False, True):
            assert refused(variant, solve(name, *handout(variant), by_hand)) == {}, (seed, by_hand)


@pytest.mark.parametrize("n", [9, 10, 11, 12])
def test_each_usual_rule_for_quartiles_is_right(n):
    variant = variant_of("summary-statistics", n=n)
    x = np.sort(variant.value("x"))
    ways = [np.percentile(x, [25, 75], method=method) for method in ("linear", "weibull", "averaged_inverted_cdf")]
    ways += [[np.median(x[:half]), np.median(x[-half:])] for half in (n // 2, n - n // 2)]
    for low, high in ways:
        assert refused(variant, {"quartiles": [low, high], "iqr": high - low}) == {}
        assert refused(variant, {"iqr": high - low}) == {}


def test_a_storys_entry_may_have_the_name_of_a_dicts_method():
    variant = variant_of("conditional-probability")
    assert f"Of those that\n{variant.value('story')['test']['clear']}," in handout(variant)[1]
