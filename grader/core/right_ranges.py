"""What a person needs to mark a part's numbers: the ranges that are right, and the slips that are made there.

`accepted` finds every verdict on every number, which takes ten times as long and is too much to print.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.core.accepted import Span, right_bands, slipped_bands
from grader.core.bands import Band
from grader.core.kinds.numeric import Numeric
from grader.core.tolerance import MARGIN, Closeness
from grader.core.variant import Variant


@dataclass(frozen=True)
class EntryRanges:
    """One number of an answer."""

    name: str  # Empty if it is the only one.
    value: float  # Rounded as it is asked for.
    spans: list[Span]
    is_only_whole: bool  # The spans hold other whole numbers, but beside a whole answer those get no margin.
    slips: list[tuple[float, str]]


@np.errstate(all="ignore")
def right_ranges(variant: Variant, part: str, margin: float) -> list[EntryRanges]:
    """For each entry that earns credit. The marker accepts all that is in a span."""
    kind, form = variant.parts[part], variant.forms[part]
    assert isinstance(kind, Numeric)
    right = [band for band in right_bands(variant, part) if kind.can_hold(form, band)]
    wrong = [band for band in slipped_bands(variant, part) if kind.can_hold(form, band)]
    ends = list(_ends(kind, form, right, margin, wrong))
    slips = [(kind.numbers(form, band), name) for name, band in _made_at(variant, part) if kind.can_hold(form, band)]
    values, exact, found = kind.entries(variant.value(part), form), kind.numbers(form, right[0]), []
    last_places = np.broadcast_to(10.0 ** -kind.places(form, exact), exact.size)
    lowest, highest = kind.precision.valid or (None, None)
    for at in kind.earning(form, values):
        spans = [(float(low[at]), float(high[at])) for low, high in ends]
        spans = [(a if lowest is None else max(a, lowest), b if highest is None else min(b, highest)) for a, b in spans]
        spans = _joined(spans)
        named = [(float(numbers[at]), name) for numbers, name in slips if math.isfinite(numbers[at])]
        named = [(value, name) for value, name in named if not any(low <= value <= high for low, high in spans)]
        named = _distinct(named, last_places[at])
        is_whole = exact[at] % 1 == 0 and not kind.precision.stated
        has_others = is_whole and any(low <= exact[at] + 1 <= high for low, high in spans)
        name = kind.entry_name(form, at) if len(values) > 1 else ""
        found.append(EntryRanges(name, values[at], spans, bool(has_others), named))
    return found


def _ends(kind: Numeric[Any], form: Any, right: list[Band], margin: float, wrong: list[Band]) -> Iterator[Any]:
    """Of each range that rounding gives, widened by the margin where the marker allows that and no slip lies in it."""
    shape = len(wrong), kind.numbers(form, right[0]).size
    values = np.reshape([kind.numbers(form, slip) for slip in wrong], shape)
    reaches = np.reshape([np.broadcast_to(kind.reach(form, slip), shape[1]) for slip in wrong], shape)
    for band in right:
        exact, (low, high) = kind.numbers(form, band), kind.accepted(form, band)
        width = margin * np.abs(exact) * (1 - 1e-6 / math.e)  # Just inside, where floating point cannot tip a verdict.
        allowed = kind.closeness(form, exact + width, band, margin) >= Closeness.NEAR
        distances = np.abs(values - exact)
        for at in np.flatnonzero((distances <= 2 * width + reaches).any(axis=1)):
            start, end = kind.accepted(form, wrong[at])
            same = distances[at] <= kind.slack(form, exact)
            allowed &= same | ~((start <= exact + 2 * width) & (end >= exact - 2 * width))
        lowest, highest = np.fmin(low, exact - width), np.fmax(high, exact + width)
        yield np.where(allowed, lowest, low), np.where(allowed, highest, high)


def _joined(spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for low, high in sorted(span for span in spans if span[0] <= span[1]):
        if joined and low <= joined[-1][1]:
            low, end = joined.pop()
            high = max(high, end)
        joined.append((low, high))
    return joined


def _distinct(slips: list[tuple[float, str]], last_place: float) -> list[tuple[float, str]]:
    """Routes and tables give one slip dozens of values that a person would take for the same. The first stays."""
    kept: list[tuple[float, str]] = []
    for value, name in slips:
        same = (other for other, theirs in kept if theirs == name)
        if not any(math.isclose(value, other, rel_tol=MARGIN, abs_tol=last_place) for other in same):
            kept.append((value, name))
    return kept


def _made_at(variant: Variant, part: str) -> Iterator[tuple[str, Band]]:
    """A slip that shows in an earlier part is listed there, and what follows from it is carried."""
    exercise, work = variant.exercise, variant.reference
    step, earlier = exercise.steps[part], exercise.main_ancestors[part] & variant.parts.keys()
    for name in step.slips:
        yield from ((name, band) for band in work.making_slip(name, step))
    for name in exercise.slips_before[part]:
        if earlier.isdisjoint(exercise.reach.get(name, ())):
            yield from ((name, band) for band in work.after_slip(name, step))
