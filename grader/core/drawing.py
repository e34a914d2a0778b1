"""Drawing a fair variant of an exercise."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec
import numpy as np

from grader.core.bands import USUAL_PLACES
from grader.core.data.samples import traced
from grader.core.exercise import Exercise
from grader.core.fairness import magnified, unfairness
from grader.core.givens import check_shapes, frozen
from grader.core.reserved import ONE_IN, is_for_practice
from grader.core.variant import StoredVariant, Variant

MOST_DRAWS = 200
# Some data ruin a shortcut in every draw, as years do the short formula. It is then for students to avoid it.
MOST_DRAWS_FOR_SHORTCUTS = 8
# Real data may be so collinear that no sample has a narrow tolerance, or tells every slip apart.
MOST_UNFAIR_SAMPLES = 12


@dataclass(frozen=True)
class Request:
    """How an assignment wants an exercise."""

    classic: bool = False
    places: int | None = None
    parts: Sequence[str] | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    extras: bool = False  # Whether to have every extra part, and not only those in `parts`.
    use: Literal["issue", "practice", "any"] = "any"  # The first two have no variant in common.


AS_DECLARED = Request()


@np.errstate(all="ignore")
def draw(exercise: Exercise, seed: int, request: Request = AS_DECLARED, redraws: Counter[str] | None = None) -> Variant:
    """`redraws` counts the reasons for which draws were thrown away."""
    reasons: Counter[str] = Counter()
    patience, samples_left = MOST_DRAWS_FOR_SHORTCUTS, MOST_UNFAIR_SAMPLES
    last_resort = None
    try:
        for variant, reason in attempts(exercise, seed, request):
            samples_left -= bool(variant.stored.samples and not reason)
            if not reason and variant.stored.samples and (variant.is_whole or samples_left < 0):
                for part in variant.parts:
                    variant.right_answer(part)  # Fair or not, it must have one.
            elif not request.classic:
                reason = reason or unfairness(variant)
                if not reason and patience and (reason := magnified(variant)):
                    patience -= 1
            if not reason and request.use == "issue" and not request.classic and is_for_practice(variant):
                last_resort, reason = variant, "it is kept for practice"
            if not reason:
                return _asking(variant, request.parts)
            reasons[reason] += 1
    finally:
        if redraws is not None:
            redraws.update(reasons)
    if last_resort:
        return _asking(last_resort, request.parts)
    reason = reasons.most_common(1)[0][0]
    advice = f". The assignment's `places = {request.places}` may be too few for it." if request.places else ""
    raise exercise.draw.fault(f"{exercise.name} has no fair variant in {MOST_DRAWS} draws: {reason}{advice}")


def attempts(exercise: Exercise, seed: int, request: Request) -> Iterator[tuple[Variant, str | None]]:
    """Each draw from a seed, with the requirement that it fails. One that fails none has its forms."""
    rng = np.random.default_rng(seed)
    for _ in range(MOST_DRAWS):
        variant = (_drawn_for_practice if request.use == "practice" else _drawn)(exercise, rng, request)
        variant.check_names()
        unmet = None if request.classic or variant.is_whole else unmet_requirement(variant)
        yield variant if unmet else _with_forms(variant, rng, request), unmet


def unchecked_draws(exercise: Exercise, request: Request, count: int) -> list[Variant]:
    """Only to see what the givens can be. They have no forms, and may be unfair."""
    rng = np.random.default_rng(0)
    return [_drawn(exercise, rng, request) for _ in range(count)]


def _drawn_for_practice(exercise: Exercise, rng: np.random.Generator, request: Request) -> Variant:
    for _ in range(30 * ONE_IN):  # All of these miss less than once in a million million times.
        if is_for_practice(variant := _drawn(exercise, rng, request)):
            return variant
    raise exercise.draw.fault(f"{exercise.name} has too few variants to keep any for practice")


def _drawn(exercise: Exercise, rng: np.random.Generator, request: Request) -> Variant:
    try:
        with exercise.at_home:
            if request.classic:
                givens = exercise.classic() if callable(exercise.classic) else exercise.classic
            else:
                givens = exercise.draw.function(rng, **request.options)
        if not isinstance(givens, Mapping):
            raise ValueError("the draw must return a dict of givens")
        plain: dict[str, Any] = frozen(givens)
        check_shapes(plain)
    except Exception as error:
        raise exercise.draw.crash(error) from error
    samples, shared = traced(givens, plain)
    variant = Variant(exercise, StoredVariant(plain, {}, request.places or USUAL_PLACES, samples))
    variant.shared = shared
    return variant


def unmet_requirement(variant: Variant) -> str | None:
    for rule in variant.exercise.requirements:
        arguments = [variant.value(name) for name in rule.inputs]
        try:
            if not variant.call(None, rule, *arguments):
                return f"requirement {rule.name} is not met"
        except Exception as error:
            raise rule.crash(error) from error
    return None


def _with_forms(variant: Variant, rng: np.random.Generator, request: Request) -> Variant:
    exercise, forms = variant.exercise, {}
    for part, asked in exercise.parts.items():
        if exercise.steps[part].extra and not (request.extras or part in (request.parts or ())):
            continue  # So that adding one to an exercise changes nobody's draw.
        value = variant.value(part)
        with exercise.steps[part].rule.blamed(), exercise.at_home:
            forms[part] = msgspec.to_builtins(asked.kind_for(value, None).form(value, rng, request.places))
    # Students round their working as the answers are rounded: to the most places that are asked.
    places = max(form.get("places", 0) for form in forms.values()) or USUAL_PLACES
    return variant.with_forms(forms, places)


def _asking(variant: Variant, parts: Sequence[str] | None) -> Variant:
    """Fairness is judged on the whole exercise, since slips that differ at once can look alike further on."""
    stored = variant.stored
    if parts is None or set(parts) == stored.forms.keys():
        return variant
    forms = {part: form for part, form in stored.forms.items() if part in parts}
    return variant.with_forms(forms, stored.places)
