"""The five rules of credit, as properties of simulated students on the whole bank."""

import random
from functools import cache

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.core.audit.students import handed_in, slip_everywhere, solve
from grader.core.kinds.numeric import Numeric
from grader.core.marking import mark_question
from grader.course import bank
from tests import answering
from tests.answering import points

NAMES = list(bank.catalogue())
quick = settings(max_examples=250, derandomize=True, deadline=None, database=None)
chances = st.integers(0, 10**6).map(random.Random)


variant_of = cache(answering.variant_of)
SEEDS = 4
variants = st.builds(variant_of, st.sampled_from(NAMES), st.integers(0, SEEDS - 1))
with_numbers = variants.filter(lambda variant: numbers_of(variant))


def numbers_of(variant):
    """The parts that take one measured number, with no wide tolerance."""
    return [
        part
        for part, kind in variant.parts.items()
        if isinstance(kind, Numeric) and not kind.precision.stated and isinstance(variant.value(part), float)
    ]


def going_on_from(variant, values, slips=None):
    """A student's answers, who has these values for some parts and works the rest from them."""
    return handed_in(variant, solve(variant, by_hand=values, slips=slips))


def muddled(variant, chance):
    """Slips, near and far misses that are built on, and others that are not."""
    slips = slip_everywhere(variant, chance.choice(list(variant.exercise.reach))) if chance.random() < 0.5 else None
    factors = [-1, 100, 0.01, 1.001, 1.03, 0.8, 1.5, 3.3, -0.4]
    missed = {p: variant.value(p) * chance.choice(factors) for p in numbers_of(variant) if chance.random() < 0.25}
    answers = going_on_from(variant, missed, slips)
    for part in numbers_of(variant):
        if chance.random() < 0.15:
            answers[part] = chance.choice(
                [0.0, 1.0, 10.0, round(float(variant.value(part)), 2), chance.uniform(-9, 99)]
            )
    return {part: answer for part, answer in answers.items() if chance.random() < 0.85}


@quick
@given(variants, chances)
def test_one_mistake_costs_once(variant, chance):
    slipped = [(part, slip) for part in variant.parts for slip in variant.exercise.steps[part].slips.values()]
    part, slip = chance.choice(slipped)
    verdicts = mark_question(variant, going_on_from(variant, {}, {part: chance.choice(slip.rules)}))
    lost = {name for name, verdict in verdicts.items() if verdict.status == "wrong" and name != part}
    assert not {name for name in lost if verdicts[name].diagnosis != "impossible"}


@quick
@given(variants, chances)
def test_filling_in_a_blank_never_lowers_the_total(variant, chance):
    answers, own_givens = muddled(variant, chance), chance.random() < 0.9
    total = points(variant, mark_question(variant, answers, own_givens=own_givens))
    for blank in answers:
        without = {part: answer for part, answer in answers.items() if part != blank}
        assert points(variant, mark_question(variant, without, own_givens=own_givens)) <= total + 1e-9, blank


@quick
@given(with_numbers, chances)
def test_invention_earns_at_most_half(variant, chance):
    part = chance.choice(numbers_of(variant))
    invented = variant.value(part) * chance.choice([-1, 1]) * chance.uniform(2.2, 9)
    answers = going_on_from(variant, {part: invented})
    verdicts = mark_question(variant, answers)

    def has_other_grounds(name):
        """An answer on the way may be a slip's value by chance, or a mistake of its own. Then it is no invention."""
        verdict = verdicts[name]
        is_slip = verdict.status == "carried" and mark_question(variant, {name: answers[name]})[name].diagnosis
        return verdict.status == "wrong" or is_slip

    for name, verdict in verdicts.items():
        if verdicts[part].unexplained and verdict.status == "carried":
            on_the_way = variant.exercise.ancestors[name] & answers.keys() - {part}
            is_halved = (verdict.credit, verdict.diagnosis) == (0.5, "half_carried")
            assert is_halved or any(map(has_other_grounds, on_the_way)), name


@quick
@given(with_numbers, st.integers(SEEDS, SEEDS + 1))
def test_copied_numbers_are_not_carried_without_a_match(variant, seed):
    classmate = variant_of(variant.exercise.name, seed)
    verdicts = mark_question(variant, handed_in(classmate, solve(classmate)))
    numeric = [verdicts[part] for part, kind in variant.parts.items() if isinstance(kind, Numeric)]
    if all(
        verdict.status != "correct" and verdict.diagnosis in ("", "not_carried", "impossible") for verdict in numeric
    ):
        assert not any(verdict.status == "carried" for verdict in verdicts.values())


@quick
@given(with_numbers, chances)
def test_everybodys_slips_are_named_in_any_exercise(variant, chance):
    part = chance.choice(numbers_of(variant))
    right = float(variant.value(part))
    slipped = chance.choice([-right, right * 100, right**2, *([np.sqrt(right)] if right > 0 else [])])
    if abs(slipped) > 0.01 and abs(slipped) != 1 and abs(slipped / right - 1) > 0.02:
        verdict = mark_question(variant, {part: round(float(slipped), 6)})[part]
        assert verdict.diagnosis not in ("", "impossible") or verdict.status == "correct", (part, slipped)
