"""What the audit hands in for one variant, and what it expects back."""

import itertools
import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.core.audit.students import handed_in, slip_everywhere, solve
from grader.core.audit.textbook import by_hand
from grader.core.drawing import Request
from grader.core.kinds.function import Function
from grader.core.kinds.numeric import Numeric
from grader.core.marking import mark_question
from grader.core.plain import plain
from grader.core.rule import Rule
from grader.core.values import numbers_in, with_numbers
from grader.core.variant import Variant
from grader.core.verdict import Verdict

# The fault's name, the place that makes it the same fault in another variant, and the details.
Finding = tuple[str, str, str]

SMALL = 0.01  # Below this, four places are under three figures.
USUAL_SLIPS_TRIED = 3  # In each variant. Blocks bring many, and they are the same in every exercise.


def try_variant(variant: Variant, chance: random.Random, named: set[str], request: Request) -> Iterator[Finding]:
    """`named` collects the slips that the marker recognised."""
    yield from _honest_students(variant, chance)
    yield from _solution_code(variant)
    as_it_is = request.classic or variant.is_whole  # Its numbers are what they are, fair or not.
    if not as_it_is:
        yield from _near_misses(variant)
        yield from _constants(variant)
    if not as_it_is and request.parts is None:  # Seen through unasked parts, two slips can look alike.
        yield from _slips(variant, chance, named)


def _honest_students(variant: Variant, chance: random.Random) -> Iterator[Finding]:
    exact = solve(variant)
    students = {
        "exact": exact,
        "rounding every step": solve(variant, rounds=lambda step: True),
        "rounding the parts": solve(variant, rounds=variant.forms.__contains__),
        "rounding every step on other routes": solve(variant, rounds=lambda step: True, routes=chance),
        "rounding some steps on other routes": solve(variant, rounds=lambda _: chance.random() < 0.5, routes=chance),
    }
    if printed := [name for name in exact if variant.exercise.steps[name].printed]:
        students["copying from a summary"] = solve(variant, copies=printed)
        some = chance.sample(printed, (len(printed) + 1) // 2)
        students["copying some figures from a summary"] = solve(variant, copies=some)
    for route, values in by_hand(variant, exact).items():
        if values:
            students[f"by hand, with {route}"] = solve(variant, rounds=lambda step: True, by_hand=values)
    for student, values in students.items():
        answers = handed_in(variant, values)
        for part, verdict in mark_question(variant, answers).items():
            if verdict.status not in ("correct", "pending"):
                found = f"{part} = {answers.get(part)!s:.80} ({student}) is {verdict.status}"
                yield "right_answer_refused", part, found


def _numbers(variant: Variant) -> Iterator[tuple[str, Numeric[Any], Any]]:
    for part, kind in variant.parts.items():
        if isinstance(kind, Numeric):
            yield part, kind, numbers_in(variant.value(part))


def _verdict_on(variant: Variant, part: str, numbers: Any) -> Verdict:
    return mark_question(variant, {part: plain(with_numbers(variant.value(part), numbers))})[part]


def _near_misses(variant: Variant) -> Iterator[Finding]:
    for part, kind, exact in _numbers(variant):
        size, stated = np.nanmax(np.abs(exact)), kind.precision.stated
        if stated and np.nanmax(kind.precision.tolerance(exact)) >= size > 1e-6:
            yield "tolerance_too_wide", part, f"{part} is {exact!s:.80}, yet its tolerance would accept zero"
        if not stated and size < SMALL:
            continue  # Such as a tail's area, which honest rounding moves by more than this.
        step = 2.5 * kind.precision.tolerance(exact) + 1e-3 * np.abs(exact) + 1e-6 if stated else 0.02 * exact
        for miss in (exact + step, exact - step):
            if _verdict_on(variant, part, miss).status == "correct" and not _is_copied(variant, part, miss):
                yield "wrong_answer_accepted", part, f"{part} = {miss!s:.80} is accepted for {exact!s:.80}"


def _is_copied(variant: Variant, part: str, miss: Any) -> bool:
    """Whether a student gets this very value, who copies some steps with the few figures that software prints."""
    steps = [part, *sorted(variant.exercise.ancestors[part])]
    printed = [name for name in steps if variant.exercise.steps[name].printed]
    small = [name for name in steps if _is_small(variant, name)]
    for copies, shortens in itertools.product(_few_of(printed), _few_of(small)):
        found = numbers_in(solve(variant, copies=copies, shortens=shortens)[part])
        if np.allclose(miss, found, rtol=0.005, atol=1e-4, equal_nan=True):
            return True
    return False


def _few_of(names: list[str]) -> Iterator[tuple[str, ...]]:
    return itertools.chain.from_iterable(itertools.combinations(names, count) for count in range(3))


def _is_small(variant: Variant, step: str) -> bool:
    numbers = numbers_in(variant.value(step))
    return numbers is not None and bool((np.abs(numbers) < SMALL).any())


def _constants(variant: Variant) -> Iterator[Finding]:
    for constant in (0.0, 1.0):
        constants = {part: exact * 0 + constant for part, _, exact in _numbers(variant)}
        answers = {part: plain(with_numbers(variant.value(part), each)) for part, each in constants.items()}
        for part, verdict in mark_question(variant, answers).items():
            if verdict.credit and not np.allclose(numbers_in(variant.value(part)), constant, rtol=0.002, atol=1e-3):
                yield "wrong_answer_accepted", part, f"{part} earns marks for the constant {constant:g}"


def _slips(variant: Variant, chance: random.Random, named: set[str]) -> Iterator[Finding]:
    exercise, right = variant.exercise, handed_in(variant, solve(variant))
    usual = [slip for slip in exercise.reach if slip not in exercise.own_slips]
    for slip in [*exercise.own_slips, *chance.sample(usual, min(len(usual), USUAL_SLIPS_TRIED))]:
        everywhere = slip_everywhere(variant, slip, chance.randrange(6))
        alone = [{name: rule} for name, rule in everywhere.items() if name in variant.forms]
        for slips in [everywhere, *(alone if len(everywhere) > 1 else [])]:
            answers = handed_in(variant, solve(variant, slips=slips))
            yield from _one_slip(variant, slip, slips, answers, right, named)


def _one_slip(
    variant: Variant, slip: str, made: dict[str, Rule], answers: dict[str, Any], right: dict[str, Any], named: set[str]
) -> Iterator[Finding]:
    exercise, verdicts = variant.exercise, mark_question(variant, answers)
    changed = [part for part in exercise.ancestors if part in answers and answers[part] != right[part]]
    wrong = [part for part in changed if verdicts[part].status not in ("correct", "pending")]
    if not wrong:
        return
    before = exercise.ancestors[wrong[0]]
    root, kind, found = wrong[0], variant.parts[wrong[0]], verdicts[wrong[0]].diagnosis
    by_author = any(not exercise.steps[name].slips[slip].usual for name in made if name == root or name in before)
    if found == slip:
        named.add(slip)
    elif isinstance(kind, Numeric) and kind.is_wide(variant.forms[root], variant.direct.derive(root)[0]) and not found:
        return  # Two slips fit within a wide tolerance, so the marker names neither.
    elif (isinstance(kind, Numeric) and by_author) or not (found or kind.by_chance):
        yield "slip_not_named", f"{slip} {root}", f"{slip} in {root} is marked as {found or verdicts[root].status}"
    for part in wrong[1:]:
        if part not in made and _should_carry(variant, part, verdicts):
            yield "slip_not_carried", f"{slip} {part}", f"after {slip}, {part} is {verdicts[part].status}"


def _should_carry(variant: Variant, part: str, verdicts: dict[str, Verdict]) -> bool:
    """Whether a consequence of a slip was refused, though none of the rules against carrying applies."""
    if verdicts[part].status == "carried" or verdicts[part].diagnosis == "not_carried":
        return False
    involved = {part} | (variant.exercise.ancestors[part] & variant.forms.keys())
    answers = [(variant.parts[name], verdicts[name].answer) for name in involved]
    return all(answer is not None and kind.is_possible(answer) for kind, answer in answers)


def _solution_code(variant: Variant) -> Iterator[Finding]:
    """The worked solution shows a function's source, which must run where the student works."""
    for part, kind in variant.parts.items():
        if isinstance(kind, Function):
            names: dict[str, Any] = {"np": np}
            try:
                exec(kind.source(part, variant.value(part), variant.forms[part]), names)
                kind.answer(names[part], variant.forms[part])
            except Exception as error:
                yield "right_answer_refused", part, f"the source of {part} does not run with NumPy alone: {error}"
