"""The bank against simulated students who were written from the handouts alone.

COVARY_STUDENT_VARIANTS=200 gives the published figures, and `-s` prints them.
"""

import itertools
import os
from collections import Counter
from difflib import SequenceMatcher
from functools import cache

import numpy as np
import pytest

from grader.core.audit.students import handed_in, solve
from grader.core.drawing import draw
from grader.core.kinds.numeric import Numeric
from grader.core.kinds.pick import Pick
from grader.core.marking import mark_question
from grader.course import bank
from tests import by_hand, first_years
from tests.answering import handout, marked

VARIANTS = int(os.environ.get("COVARY_STUDENT_VARIANTS", 10))
NAMES = list(bank.catalogue())
MEASURED = [name for name in NAMES if name in by_hand.EXERCISES]


@cache
def variants_of(name, count=VARIANTS):
    return [draw(bank.load(name), seed) for seed in range(5000, 5000 + count)]


def others(own):
    """Few of the variants that are copied from are among the first, as in a large class."""
    return (variant for variant in variants_of(own.exercise.name) if variant is not own)


def numbers_of(variant):
    return [part for part, kind in variant.parts.items() if isinstance(kind, Numeric)]


@pytest.mark.parametrize("name", by_hand.EXERCISES)
def test_by_hand_students_lose_no_part_and_answers_two_per_cent_off_earn_none(name):
    for variant in variants_of(name):
        for route in by_hand.ROUTES:
            verdicts = marked(variant, by_hand.solve(name, *handout(variant), route))
            assert {part for part, verdict in verdicts.items() if verdict.status != "correct"} == set(), route
        for part, factor in itertools.product(numbers_of(variant), (0.98, 1.02)):
            assert marked(variant, {part: variant.value(part) * factor})[part].status == "wrong", part


def test_a_classmates_numbers_earn_under_four_per_cent():
    shares = {}
    for name in MEASURED:
        credits = [
            (verdict.credit, own.exercise.steps[part].weight)
            for own, other in itertools.pairwise(variants_of(name))
            for part, verdict in mark_question(own, handed_in(other, solve(other)), classmates=others(own)).items()
            if part in numbers_of(own)
        ]
        shares[name] = np.average([credit for credit, _ in credits], weights=[weight for _, weight in credits])
    print({name: f"{share:.1%}" for name, share in shares.items()}, f"mean {np.mean(list(shares.values())):.1%}")
    # Ten pairs say little about one exercise.
    assert (max if VARIANTS >= 200 else np.mean)(list(shares.values())) < 0.04


def test_most_of_first_years_mistakes_are_named_and_hardly_any_wrongly():
    counts = Counter()
    for name, label, _, work in first_years.MISTAKES:
        for variant in variants_of(name)[:30]:
            verdicts = marked(variant, work(*handout(variant)))
            in_order = (verdicts[part] for part in variant.exercise.ancestors if part in verdicts)
            if first := next((each for each in in_order if each.status not in ("correct", "carried")), None):
                named = first.diagnosis not in ("", "impossible", "not_carried")
                fits = first.diagnosis in TRUE_NAMES.get(label, "").split()
                counts["named" if fits else "misnamed" if named else "unnamed"] += 1
                if named and not fits:
                    print(name, label, first.diagnosis)
    print(counts)
    assert counts["named"] >= 0.8 * counts.total()
    assert counts["misnamed"] < 0.004 * counts.total()


@pytest.mark.parametrize("name", ["correlation-limits", "engel-curve", "interpretation", "predict-grades", "spearman"])
def test_no_option_gives_itself_away(name):
    def likeness(text, texts):
        return sum(SequenceMatcher(None, text, other).ratio() for other in texts)

    variants, hits, chance = variants_of(name, 120), Counter(), {}
    for variant in variants:
        for part, kind in variant.parts.items():
            if isinstance(kind, Pick):
                texts = kind.texts(variant.value(part), variant.forms[part])
                right, chance[part] = texts[ord(variant.right_answer(part)) - ord("A")], 1 / len(texts)
                hits[part, "longest"] += right == max(texts, key=len)
                hits[part, "shortest"] += right == min(texts, key=len)
                hits[part, "most alike"] += right == max(texts, key=lambda text: likeness(text, texts))
    print({rule: round(count / len(variants), 2) for rule, count in hits.items()})
    assert [rule for rule, count in hits.items() if count / len(variants) > chance[rule[0]] + 0.12] == []


def test_the_most_positive_correlation_is_seldom_the_strongest():
    values = [variant.value("correlations") for variant in variants_of("match-correlations", 120)]
    assert 0.2 < np.mean([each.max() > -each.min() for each in values]) < 0.45


# For each mistake, the diagnoses whose feedback is true of it. These are model-labelled.
TRUE_NAMES = {
    "absolute_residuals": "absolute_values", "adjusted": "adjusted_copied adjusted_for_plain",
    "all_over_n": "divided_by_n", "argsort": "sorting_order_for_ranks", "b_as_beta": "sample_for_population",
    "clockwise": "clockwise", "coefficients_exchanged": "coefficients_swapped",
    "covariance_for_sums": "covariance_for_sum", "covariance_over_n": "divided_by_n",
    "covariance_undivided": "sum_not_divided", "dense_ranks": "no_rank_skipped", "descending": "largest_first",
    "deviations_reversed": "mean_minus_value", "df_n_minus_1": "wrong_df", "directions_exchanged": "directions_swapped",
    "divided_data": "multiplied_for_divided", "dummy_coefficients": "relative_to_first_country",
    "errors_exchanged": "wrong_line", "from_origin": "ratio_of_levels", "from_overall_mean": "around_the_mean",
    "grand_means": "overall_mean_subtracted", "intercept_bracket": "not_divided_by_n",
    "intercept_fixed": "intercept_not_rescaled", "intercept_in_difference": "intercept_added",
    "intercept_like_slope": "intercept_rescaled_with_x", "intercept_plus": "added_for_subtracted",
    "inverse_r": "changed_by_exchange", "left_edge": "read_at_left_edge", "levels": "levels_for_logs",
    "limit_in_lower": "limit_left_out", "limit_in_neither": "limit_left_out", "limit_in_upper": "limit_left_out",
    "log10": "base_10_logs", "lowest_rank": "ties_given_lowest_rank", "mean_of_halves": "halves_averaged",
    "mean_of_means": "columns_counted_equally", "mean_of_slopes": "slopes_averaged",
    "means_as_intercepts": "means_for_intercepts", "means_exchanged": "means_swapped",
    "mixed_divisors": "divisors_mixed", "mixed_sds": "divisors_mixed", "negated_r": "changed_by_exchange",
    "no_constant": "no_constant", "no_intercept": "intercept_dropped", "no_root": "root_forgotten",
    "normal": "normal_for_t", "not_reranked": "not_ranked_again", "not_unlogged": "not_exponentiated not_transformed",
    "one_minus_b": "null_minus_estimate", "one_sided_critical": "one_tail", "one_tail": "one_tail",
    "over_syy": "x_on_y", "percentage": "factor_of_100", "pooled_in_intercepts": "pooled_slope_used",
    "positions_reversed": "sides_swapped", "proportion": "proportion_for_percentage", "r_as_slope": "r_for_slope",
    "r_for_r_squared": "r_not_squared", "r_over_variances": "variance_for_sd", "r_rescaled": "r_rescaled",
    "r_squared_for_r": "r_squared r_squared_for_r root_forgotten", "radians": "radians_for_degrees",
    "ratio_as_change": "level_for_change", "raw_fit": "not_transformed", "raw_sum_terms": "n_times_too_large",
    "raw_sums": "not_centred", "raw_x_new": "not_transformed", "reciprocal": "other_line_inverted",
    "residual_bracket": "bracket_missing", "residual_share": "unexplained_share",
    "residuals_as_disturbances": "wrong_line", "residuals_reversed": "fitted_minus_observed line_minus_observed",
    "rounded_cosine": "too_few_decimals", "rounded_means": "too_few_decimals", "rounded_slope": "too_few_decimals",
    "run_over_rise": "run_over_rise", "same_slope": "directions_swapped", "sample_mean": "sample_for_population",
    "sd_for_variance": "sd_for_variance", "sd_ratio_inverted": "x_on_y", "sds_for_lengths": "sd_for_length",
    "se_no_root": "root_not_taken", "se_of_regression": "error_of_the_regression", "se_over_n": "wrong_divisor",
    "se_over_n_minus_1": "wrong_divisor", "shortcut": "short_formula_with_ties",
    "sign_rule_reversed": "fitted_minus_observed", "signed_comparison": "size_misjudged",
    "signed_multiple_r": "negative_root wrong_sign",
    "slope_as_difference": "one_unit_only", "slope_se": "error_of_a_coefficient",
    "slope_times_x_factor": "multiplied_for_divided", "square_of_sum": "square_misplaced",
    "squared_lengths": "root_forgotten", "swapped": "axes_swapped income_on_consumption upside_down x_on_y",
    "runner_up": "not_the_straightest", "signed_r": "not_the_straightest",
    "t_from_f": "sign_dropped", "target_as_income": "target_taken_for_income", "target_over_slope": "intercept_dropped",
    "ten_to_the": "wrong_antilog", "ties_in_order": "ties_broken_by_row", "total_df_as_n": "df_for_n",
    "uncentred": "not_centred", "undivided_mean": "total_weight_taken_as_one", "unsigned_difference": "order_reversed",
    "unsigned_elasticity": "sign_dropped", "unsigned_products": "signs_dropped", "unsigned_r": "sign_dropped sign_lost",
    "unsigned_slope": "order_reversed sign_reversed", "unweighted": "weights_ignored",
    "variance_squared": "variance_squared", "variances_for_sums": "averaged", "variances_over_n": "divided_by_n",
    "weighted_country_means": "countries_for_rows", "weighted_sums": "weighted_too_soon",
    "weights_squared": "weights_squared", "x_left_converted": "x_left_converted",
}  # fmt: skip
