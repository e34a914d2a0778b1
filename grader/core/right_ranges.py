"""What a person needs to mark a part's numbers: the ranges that are right, and the slips that are made there.

`accepted` finds every verdict on every number, which takes ten times as long and is too much to print.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.core.accepted import Span, declared_bands, right_bands
from grader.core.bands import USUAL_PLACES, Band
from grader.core.kinds.numeric import Numeric
from grader.core.kinds.p_value import PValue
from grader.core.tolerance import MARGIN, PRINTED_PLACES, Closeness
from grader.core.values import as_printed, rounded
from grader.core.variant import Variant

CLEAR = 1e-12  # By this share of its size, a span stays clear of a slip, whose range includes its ends.

Ends = tuple[Any, Any]  # The lowest and the highest value of each entry.


@dataclass(frozen=True)
class EntryRanges:
    """One number of an answer."""

    name: str  # Empty if it is the only one.
    value: float  # Rounded as it is asked for.
    places: int  # Those that are asked for.
    spans: list[Span]
    methods: list[list[int]]  # For each span, those that lead to it. Empty unless a list's entries must share one.
    # Beside a whole answer, whole numbers get no margin. If the spans hold such: the runs of those that are right.
    whole_numbers: list[tuple[int, int]]
    slips: list[tuple[float, str]]


@np.errstate(all="ignore")
def right_ranges(variant: Variant, part: str, margin: float) -> list[EntryRanges]:
    """For each entry that earns credit: what rounding gives, and the margin less the slips that the marker refuses."""
    return list(_Ranges(variant, part, margin).entries())


class _Ranges:
    def __init__(self, variant: Variant, part: str, margin: float) -> None:
        kind, form = variant.parts[part], variant.forms[part]
        assert isinstance(kind, Numeric)
        self.variant, self.part, self.margin, self.kind, self.form = variant, part, margin, kind, form
        self.values = kind.entries(variant.value(part), form)
        self.earning = kind.earning(form, self.values)
        self.right = [band for band in right_bands(variant, part) if kind.can_hold(form, band)]
        self.exacts = [kind.numbers(form, band) for band in self.right]
        self.places = np.broadcast_to(kind.places(form, self.exacts[0]), len(self.values)).astype(int).tolist()
        self.roundings = [list(self.very_values(band)) for band in self.right]
        self.honest = [ends for each in self.roundings for ends in each]
        self.margins = [self.margin_of(band) for band in self.right]
        self.holes = list(self.refused())

    def entries(self) -> Iterator[EntryRanges]:
        kind, form = self.kind, self.form
        made = ((name, band) for name, band in _made_at(self.variant, self.part) if kind.can_hold(form, band))
        slips = [(kind.numbers(form, band), name) for name, band in made]
        all_spans = {at: self.spans(at, self.margins) for at in self.earning}
        methods = self.methods(all_spans)
        for at, spans in all_spans.items():
            named = [(float(numbers[at]), name) for numbers, name in slips if math.isfinite(numbers[at])]
            named = [(value, name) for value, name in named if not any(low <= value <= high for low, high in spans)]
            name = kind.entry_name(form, at) if len(self.values) > 1 else ""
            places, whole = self.places[at], self.whole_numbers(at, spans)
            leading = [[n for n, method in enumerate(methods) if (at, span) in method] for span in spans if methods]
            yield EntryRanges(name, self.values[at], places, spans, leading, whole, _distinct(named, 10.0**-places))

    def spans(self, at: int, margins: list[Ends]) -> list[Span]:
        """A sliver between two holes is dropped if no answer with the places asked could lie in it."""
        near = _joined(_at(margins, at))
        for hole in (hole for entry, hole in self.holes if entry == at):
            near = [rest for span in near for rest in _without(span, hole) if _runs([rest], self.places[at])]
        lowest, highest = self.kind.precision.valid or (None, None)
        spans = _joined(_at(self.honest, at) + near)
        spans = [(a if lowest is None else max(a, lowest), b if highest is None else min(b, highest)) for a, b in spans]
        return _joined(spans)

    def whole_numbers(self, at: int, spans: list[Span]) -> list[tuple[int, int]]:
        fractional = [ends for ends, exact in zip(self.margins, self.exacts, strict=True) if exact[at] % 1]
        right = _runs(self.spans(at, fractional))
        return [] if right == _runs(spans) else right

    def methods(self, spans: dict[int, list[Span]]) -> list[set[tuple[int, Span]]]:
        """The spans that each right method leads to, with their entries. Empty if there is nothing to mix."""
        found = [
            {(at, span) for at in spans for span in spans[at] if _meets(span, _at([*rounding, margin], at))}
            for rounding, margin in zip(self.roundings, self.margins, strict=True)
        ]
        widest = [one for n, one in enumerate(found) if one not in found[:n] and not any(one < two for two in found)]
        return widest if len(widest) > 1 and len(spans) > 1 else []

    def very_values(self, band: Band) -> Iterator[Ends]:
        """The range that rounding gives, and the shorter figures that count as well, such as software prints."""
        kind, form = self.kind, self.form
        yield (ends := kind.accepted(form, band))
        exact, fewest = kind.numbers(form, band), kind.precision.printed
        shorter = [as_printed(exact, places) for places in range(fewest, USUAL_PLACES + 1)] if fewest else []
        if isinstance(kind, PValue):
            lengths = {PRINTED_PLACES, int(kind.places(form, exact)[0])}
            shorter = [rounded(end, places) for end in ends for places in lengths] + [np.zeros(1)]
        for short in shorter:
            counted = np.where(kind.closeness(form, short, band, 0.0) == Closeness.EXACT, short, np.nan)
            yield counted, counted

    def margin_of(self, band: Band) -> Ends:
        """It has no width for a count, or where a tolerance is stated."""
        exact = self.kind.numbers(self.form, band)
        width = self.margin * np.abs(exact) * (1 - 1e-9 / math.e)  # Just inside, so floating point tips no verdict.
        low, high = (
            np.where(self.kind.closeness(self.form, end, band, self.margin) >= Closeness.NEAR, end, exact)
            for end in (exact - width, exact + width)
        )
        return low, high

    def refused(self) -> Iterator[tuple[int, Span]]:
        """The stretches to cut from the margin, each with its entry: a slip's very value, unless rounding leads there.

        A list is refused only if every entry is the slip's, so it is enough to cut one entry that tells them apart.
        """
        kind, form, right = self.kind, self.form, self.honest + self.margins
        lowest, highest = _hull(right)
        unslipped = {band.identity for band in self.variant.reference.derive(self.part)}
        for slip in declared_bands(self.variant, self.part):
            if slip.identity in unslipped or not kind.can_hold(form, slip):
                continue
            exact, reach = kind.numbers(form, slip), kind.reach(form, slip)
            if not _meets((exact - reach, exact + reach), [(lowest, highest)])[self.earning].all():
                continue  # Its range takes long to work out.
            ends = _hull(values := list(self.very_values(slip)))
            if _meets(ends, right)[self.earning].all() and not kind.overlap(form, slip, self.right[0]):
                is_honest = _meets(ends, self.honest)
                telling = [at for at in self.earning if not is_honest[at]]
                yield from ((at, hole) for at in telling[:1] or self.earning for hole in _joined(_at(values, at)))


def _at(ends: list[Ends], entry: int) -> list[Span]:
    return [(float(low[entry]), float(high[entry])) for low, high in ends]


def _hull(ends: list[Ends]) -> Ends:
    return np.fmin.reduce([low for low, _ in ends]), np.fmax.reduce([high for _, high in ends])


def _meets(ends: Ends, others: list[Ends]) -> Any:
    """For each entry, whether it shares a value with any of the others."""
    return np.any([(ends[0] <= high) & (ends[1] >= low) for low, high in others], axis=0)


def _without(span: Span, hole: Span) -> list[Span]:
    (low, high), clear = span, CLEAR * abs(hole[0])
    return _joined([(low, min(high, hole[0] - clear)), (max(low, hole[1] + clear), high)])


def _runs(spans: list[Span], places: int = 0) -> list[tuple[int, int]]:
    """The first and last number with so many places in each span that has any, in units of the last place."""
    runs = [(math.ceil(low * 10.0**places), math.floor(high * 10.0**places)) for low, high in spans]
    return [(first, last) for first, last in runs if first <= last]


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
