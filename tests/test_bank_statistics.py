"""The exercises from summary statistics to tests, against SciPy and against working by hand."""

import os
from functools import cache

import numpy as np
import pytest
from scipy import stats

from grader.core.drawing import Request, draw
from grader.course import bank
from grader.errors import InputError
from tests import answering
from tests.answering import CARRIED, brief, handout, refused
from tests.statistics_students import STUDENTS, solve

VARIANTS = int(os.environ.get("COVARY_STUDENT_VARIANTS", 6))
variant_of = cache(answering.variant_of)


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


@pytest.mark.parametrize("equal_var", [True, False])
def test_the_wrong_scipy_test_costs_once(equal_var):
    variant = variant_of("two-means", 1)
    a, b, pairs = map(variant.value, ("first", "other", "pairs"))
    pooled, unpaired = stats.ttest_ind(a, b), stats.ttest_ind(*pairs.T[::-1], equal_var=equal_var)
    for study, test, slip in ((1, pooled, "variances_pooled"), (2, unpaired, "pairs_ignored")):
        se = variant.value(f"difference_{study}") / test.statistic
        verdicts = brief(variant, {f"se_{study}": se, f"t_{study}": test.statistic, f"p_{study}": test.pvalue})
        assert list(verdicts.values()) == [("wrong", 0, slip), CARRIED, CARRIED]


def test_a_remembered_normal_value_is_named_at_every_level():
    remembered = {0.01: 2.576, 0.05: 1.96, 0.1: 1.645}
    for variant in (variant_of("mean-interval", seed) for seed in range(10)):
        x, z = variant.value("x"), remembered[variant.value("level")]
        interval = x.mean() + np.array([-z, z]) * stats.sem(x)
        assert brief(variant, {"interval": interval})["interval"] == ("wrong", 0, "normal_for_t")


def test_describe_gives_the_table_of_medians():
    variants = (variant_of("group-summaries", seed) for seed in range(20))
    variant = next(each for each in variants if each.value("story")["third"] == "median")
    story = variant.value("story")
    table = variant.value("data").groupby(story["x"][0])[story["y"]].describe()
    assert refused(variant, {"by_group": table}) == {}


@pytest.mark.parametrize("seed", range(4))
def test_slips_are_named_and_carried_through_the_printed_tables(seed):
    variant = variant_of("normal-and-binomial", seed)
    given = variant.stored.givens
    z, low, high = ((given[name] - given["mean"]) / given["variance"] for name in ("value", "low", "high"))
    between = stats.norm.cdf(round(high, 2)).round(4) - stats.norm.cdf(round(low, 2)).round(4)
    other_side = 1 - variant.value("pmf")[variant.value("counted")].round(3).sum()
    found = brief(variant, {"z": round(z, 4), "p_between": round(between, 4), "p_bound": round(other_side, 3)})
    assert found["p_between"][0] == "carried"
    assert found["p_bound"] == ("wrong", 0, "other_tail")


def test_a_z_score_may_have_the_two_places_of_a_printed_table():
    for variant in (variant_of("normal-and-binomial", seed) for seed in range(VARIANTS)):
        z = round(variant.value("z") * (1 + 1e-9), 2)
        area = stats.norm.cdf(z) if variant.value("story")["side"] == "below" else stats.norm.sf(z)
        assert refused(variant, {"z": z, "p_tail": area}) == {}
        assert "z" in refused(variant, {"z": z + 0.02})


def test_a_librarys_default_level_and_a_share_for_points_are_named():
    for variant in (variant_of("proportions", seed) for seed in range(VARIANTS)):
        interval = variant.value("share_1") + np.array([-1.96, 1.96]) * variant.value("se_1")
        named = {"points": ("wrong", 0, "factor_of_100")}
        if variant.value("story")["confidence"] != 95:
            named["interval"] = ("wrong", 0, "usual_level")
        assert refused(variant, {"interval": interval, "points": variant.value("points") / 100}) == named


def test_scipys_default_level_is_named():
    for variant in (variant_of("mean-interval", seed) for seed in range(10)):
        interval = list(stats.ttest_1samp(variant.value("x"), 0).confidence_interval())
        named = {} if variant.value("level") == 0.05 else {"interval": ("wrong", 0, "usual_level")}
        assert refused(variant, {"interval": interval}) == named


def test_percentiles_of_a_quarter_of_one_per_cent_are_named():
    variant = variant_of("summary-statistics")
    verdicts = brief(variant, {"quartiles": np.percentile(variant.value("x"), [0.25, 0.75])})
    assert verdicts["quartiles"] == ("wrong", 0, "shares_for_per_cent")


def test_students_sleep_data_give_the_published_tests():
    """Student (1908), with the figures that R's `t.test` prints."""
    one = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    two = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    long = {"csv": {"drug": ["a"] * 10 + ["b"] * 10, "extra": one + two}, "y": "extra", "x": "drug"}
    wide = {"csv": {"one": one, "two": two}, "before": "one", "after": "two"}
    welch, paired = (draw(bank.load("two-means"), 0, Request(options=each | {"n": "all"})) for each in (long, wide))
    found = [abs(welch.value("t_1")), welch.value("welch_df"), welch.value("p_1"), *map(paired.value, ("t_2", "p_2"))]
    assert found == pytest.approx([1.8608, 17.776, 0.07939, 4.0621, 0.002833], rel=1e-4)


def test_a_storys_entry_may_have_the_name_of_a_dicts_method():
    variant = variant_of("conditional-probability")
    assert f"Of those that\n{variant.value('story')['test']['clear']}," in handout(variant)[1]


@cache
def own_table():
    rng = np.random.default_rng(0)
    pay = rng.normal(20, 4, 300).round(2)
    return {
        "Home $ *town*": rng.choice(["Zürich", "<b>", "a|b"], 300).tolist(),
        "year": rng.choice([1.0, 2.0, 3.0], 300).tolist(),
        "passed?": rng.choice([0.0, 1.0], 300).tolist(),
        "mean": np.where(rng.random(300) < 0.1, np.nan, pay).tolist(),
        "p": (pay + rng.normal(0.2, 1, 300)).round(2).tolist(),
    }


OWN = {
    "proportions": {"y": "passed?"},
    "chi-square": {"y": "passed?"},
    "two-means": {"y": "mean", "before": "p", "after": "mean"},
    "group-summaries": {"y": "mean"},
}


@pytest.mark.parametrize("name", OWN)
@pytest.mark.parametrize(("x", "n"), [("Home $ *town*", 150), ("year", "all")])
def test_groups_may_come_from_the_instructors_table(name, x, n):
    variant = draw(bank.load(name), 0, Request(options=OWN[name] | {"csv": own_table(), "x": x, "n": n}))
    assert set(variant.value("data")) == {x, OWN[name]["y"]}
    assert refused(variant, solve(name, *handout(variant), by_hand=False)) == {}


def test_a_group_without_a_known_value_is_left_out():
    csv = {"group": ["a", "b"] * 15 + ["c"], "value": [*np.sqrt(range(30)).round(2).tolist(), np.nan]}
    variant = draw(
        bank.load("group-summaries"), 0, Request(options={"csv": csv, "x": "group", "y": "value", "n": "all"})
    )
    assert variant.value("by_group").index.tolist() == ["a", "b"]


def test_a_small_sample_is_drawn_again_until_both_groups_can_be_tested():
    assert min(variant_of("proportions", seed, n=40).value("hits").min() for seed in range(3)) >= 5


@pytest.mark.parametrize("name", OWN)
def test_a_measurement_is_refused_as_a_group(name):
    with pytest.raises(InputError, match="column 'p' has over 12 different values"):
        draw(bank.load(name), 0, Request(options=OWN[name] | {"csv": own_table(), "x": "p"}))
