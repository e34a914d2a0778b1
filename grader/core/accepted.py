"""What the marker says of every answer to a part that stands alone, as plain data for media that cannot run it.

The kinds only suggest where a verdict may change. Each verdict is then asked of the marker.

A verdict depends on digits as well as size: 3.14 has too few, where 3.1400001 is simply wrong. But the marker counts
the digits of the value, in which 3.140 is 3.14. So each such number is an interval of its own, with no width.
"""

import itertools
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from grader.core.bands import Band
from grader.core.explain import MOST_FOR_COMMON_SLIPS
from grader.core.kinds.chosen import Chosen
from grader.core.kinds.numeric import Numeric
from grader.core.kinds.p_value import PValue
from grader.core.marking import mark_question
from grader.core.tolerance import MARGIN, Closeness
from grader.core.values import FIGURES
from grader.core.variant import Variant
from grader.core.verdict import Verdict

ENDLESS = 1e100  # No interval goes beyond it.
MOST_ENTRIES = 60
MOST_WHOLE_NUMBERS = 100  # Within the margin of a whole number, where each is an exception.
MOST_CHOICES = 130  # Answers that are all listed: seven statements, or three items in order.
PAST_BOUND = 1.0000001e-9  # Just more than `is_possible` allows beyond a valid range.
RIGHT, WRONG = Verdict("correct", 1.0), Verdict("wrong")

Span = tuple[float, float]


@dataclass(frozen=True)
class Interval:
    low: float
    high: float  # Both ends are included.
    verdict: Verdict
    value: float  # The right value or the slip's, before any rounding.


@dataclass(frozen=True)
class Entry:
    """One number to type. The first interval that holds it decides, so single numbers come first."""

    place: int  # In the flat list of the part's numbers, a table's rows one after another.
    name: str  # Empty if the part is a single number.
    value: float  # Rounded as it is asked for.
    intervals: tuple[Interval, ...]

    def verdict(self, number: float) -> Verdict:
        return next((each.verdict for each in self.intervals if each.low <= number <= each.high), WRONG)


@dataclass(frozen=True)
class Numbers:
    """The entries that earn credit, in equal shares. One that the question shows, or that is missing, is not here.

    For a single number this is all that the marker does, except that a slip whose value is whole is also named at
    the whole numbers within its margin. Several are judged one by one, where the marker also looks at them
    together. It gives no share if half are wrong and no right one has four figures, gives a list half for too few
    digits only if no entry has enough, and names a slip only if every entry shows it.
    """

    entries: tuple[Entry, ...]
    is_p_value: bool = False  # Then "< 0.001" is read as 0.
    # If a mix of right methods would pass entry by entry: the entries by each method. One must fit them all.
    routes: tuple[tuple[Entry, ...], ...] = ()
    slips: tuple[tuple[Verdict, list[Span]], ...] = ()  # Of several numbers: where each slip leaves every entry.


@dataclass(frozen=True)
class Choices:
    """An answer is a tuple of options: one for each slot, or with no slots, those ticked, in their order."""

    options: tuple[Any, ...]  # Letters, words, or True and False.
    slots: int | None
    right: tuple[Any, ...]
    verdicts: dict[tuple[Any, ...], Verdict]
    complete: bool  # Every answer that earns anything is listed. If not, only right ones and slips are.

    def verdict(self, answer: Sequence[Any]) -> Verdict:
        return self.verdicts.get(tuple(answer), WRONG)


@dataclass(frozen=True)
class LeftOut:
    reason: str  # It follows "left out, because".


@np.errstate(all="ignore")
def accepted(variant: Variant, part: str, margin: float = MARGIN) -> Numbers | Choices | LeftOut:
    kind = variant.parts[part]
    if isinstance(kind, Numeric):
        return _NumericPart(variant, part, margin).numbers()
    if isinstance(kind, Chosen):
        return _choices(variant, part, kind)
    return LeftOut("a person must mark it" if kind.by_person else "it is code, which must be run")


def _marked(variant: Variant, part: str, raw: Any, margin: float = MARGIN) -> Verdict:
    verdict = mark_question(variant, {part: raw}, margin=margin)[part]
    return replace(verdict, answer=None, unexplained=False)


def right_bands(variant: Variant, part: str) -> list[Band]:
    return list(dict.fromkeys(variant.reference.by_any_right_way(part)))


def declared_bands(variant: Variant, part: str) -> dict[Band, Hashable]:
    """Those of the exercise's own slips, each with the slips that lead to it."""
    work, step = variant.reference, variant.exercise.steps[part]
    bands = {name: work.after_slip(name, step) for name in variant.exercise.slips_before[part]}
    for name in step.slips:
        bands[name] = work.making_slip(name, step) + bands.get(name, [])
    found: dict[Band, Hashable] = {}
    for name, each in bands.items():
        found |= {band: (found.get(band), name) for band in each}
    return found


def slipped_bands(variant: Variant, part: str) -> dict[Band, Hashable]:
    """The same, with the slips that everybody makes."""
    found = declared_bands(variant, part)
    for right in variant.reference.derive(part)[:MOST_FOR_COMMON_SLIPS]:
        found |= {band: name for name, band in variant.parts[part].common_slips(variant.forms[part], right)}
    return found


def _choices(variant: Variant, part: str, kind: Chosen[Any]) -> Choices:
    form = variant.forms[part]
    expected, right = kind.expected(form), variant.right_answer(part)
    options = tuple(expected.get("letters") or getattr(form, "words", (True, False)))
    slots = None if expected.get("length") == "any" else expected.get("length", 1)

    def as_tuple(answer: Any) -> tuple[Any, ...]:
        return tuple(answer) if isinstance(right, list) else (answer,)

    answers = [as_tuple(right)]
    complete = (2 ** len(options) if slots is None else len(options) ** slots) <= max(MOST_CHOICES, len(options))
    if complete and slots is None:
        answers += [each for size in range(len(options) + 1) for each in itertools.combinations(options, size)]
    elif complete and slots:
        answers += itertools.product(options, repeat=slots)
    else:
        for band in (*right_bands(variant, part), *slipped_bands(variant, part)):
            try:
                answers.append(as_tuple(kind.answer(band.value, form)))
            except Exception:  # A slip can give what no option says.
                continue
    raws = {answer: list(answer) if isinstance(right, list) else answer[0] for answer in answers}
    verdicts = {answer: _marked(variant, part, raw) for answer, raw in raws.items()}
    return Choices(options, slots, answers[0], verdicts, complete)


class _NumericPart:
    """Here a *place* is an entry's position in the answer, and not a decimal place."""

    def __init__(self, variant: Variant, part: str, margin: float) -> None:
        self.variant, self.part, self.margin, self.form = variant, part, margin, variant.forms[part]
        self.kind: Numeric[Any] = variant.parts[part]  # type: ignore[assignment]
        self.values = self.kind.entries(variant.value(part), self.form)
        self.is_single = not isinstance(variant.right_answer(part), (list, dict))
        self.places = self.kind.earning(self.form, self.values)
        self.right = [band for band in right_bands(variant, part) if self.kind.can_hold(self.form, band)]
        slipped = slipped_bands(variant, part).items()
        self.slips = {band: cause for band, cause in slipped if self.kind.can_hold(self.form, band)}

    def numbers(self) -> Numbers | LeftOut:
        if len(self.places) > MOST_ENTRIES:
            return LeftOut(f"it has more than {MOST_ENTRIES} numbers to type")
        if any(len(self.whole_numbers(b, place)) > MOST_WHOLE_NUMBERS for b in self.right for place in self.places):
            return LeftOut("its value is so large a whole number that the margin has too many exceptions")
        if self.is_single:
            intervals = self.intervals(0, [*self.right, *self.slips], self.marked)
            return Numbers((Entry(0, "", self.values[0], intervals),), isinstance(self.kind, PValue))
        entries = self.entries(self.right)
        named = [(band, self.marked(self.exact(band))) for band in self.slips]
        named = [(band, verdict) for band, verdict in named if verdict.credit < 1]
        if any(all(e.verdict(self.exact(band)[e.place]) == RIGHT for e in entries) for band, _ in named):
            return LeftOut("a slip cannot be told from the right answer one number at a time")
        routes = [self.entries([band]) for band in self.right] if len(self.right) > 1 else []
        covered = any(all(map(_has_right_of, route, entries)) for route in routes)
        entries = tuple(replace(e, intervals=(*e.intervals, *self.slipped(e, named))) for e in entries)
        return Numbers(entries, routes=() if covered else tuple(routes), slips=tuple(self.whole_slips(named)))

    def whole_slips(self, named: list[tuple[Band, Verdict]]) -> Iterator[tuple[Verdict, list[Span]]]:
        for band, verdict in named:
            if shown := self.kind.shown(self.form):  # Those are not typed, so they stay right.
                verdict = self.marked([*self.exact(self.right[0])[:shown], *self.exact(band)[shown:]])
            ends = np.column_stack(self.kind.accepted(self.form, band))[self.places]
            if verdict.diagnosis and np.isfinite(ends).all():
                yield verdict, [(low, high) for low, high in ends.tolist()]

    def exact(self, band: Band) -> list[float]:
        return [float(number) for number in self.kind.numbers(self.form, band)]

    def marked(self, numbers: Any) -> Verdict:
        raw = numbers
        if not self.is_single:
            raw = self.kind.as_plain(self.form, [None if math.isnan(number) else number for number in numbers])
        return replace(_marked(self.variant, self.part, raw, self.margin), detail="")

    def alone(self, place: int, number: float) -> list[float | None]:
        """An answer with this one entry filled in."""
        return [number if each == place else None for each in range(len(self.values))]

    # One of several numbers

    def entries(self, bands: list[Band]) -> tuple[Entry, ...]:
        values = self.kind.entries(bands[0].value, self.form)

        def entry(place: int) -> Entry:
            def verdict(number: float) -> Verdict:
                fits = (self.kind.compare(self.form, self.alone(place, number), band, self.margin) for band in bands)
                credit = round(max(fit.share for fit in fits) * len(self.places), 6)
                return RIGHT if credit >= 1 else Verdict("wrong", credit, "too_few_decimals") if credit else WRONG

            name = self.kind.entry_name(self.form, place)
            return Entry(place, name, values[place], self.intervals(place, bands, verdict))

        return tuple(map(entry, self.places))

    def slipped(self, entry: Entry, named: list[tuple[Band, Verdict]]) -> Iterator[Interval]:
        """Where the entry is as a slip would leave it. Right intervals come first, so these take no credit away."""
        for band, verdict in named:
            value = self.exact(band)[entry.place]
            if verdict.diagnosis and math.isfinite(value) and entry.verdict(value) == WRONG:
                low, high = (float(end[entry.place]) for end in self.kind.accepted(self.form, band))
                yield Interval(low, high, replace(verdict, credit=0.0), value)

    # Where the verdict may change

    def intervals(self, place: int, bands: list[Band], verdict: Callable[[float], Verdict]) -> tuple[Interval, ...]:
        bands = [band for band in bands if math.isfinite(self.exact(band)[place])]
        spans = {band: self.spans(band, place) for band in bands}
        lowest, highest = self.kind.precision.valid or (None, None)
        possible = (
            -ENDLESS if lowest is None else lowest - PAST_BOUND,
            ENDLESS if highest is None else highest + PAST_BOUND,
        )
        ends = np.array([possible, *itertools.chain(*spans.values())]).clip(-ENDLESS, ENDLESS)
        meanings, known = ["possible", *self.meanings(spans)], dict[Hashable, Verdict]()

        def between(low: float, high: float) -> Verdict:
            """Numbers in spans with the same meanings share a verdict."""
            number = low + (high - low) / math.e  # An irrational share of the way, so that it has all its digits.
            within = frozenset(itertools.compress(meanings, (ends[:, 0] <= number) & (number <= ends[:, 1])))
            return known.get(within) or known.setdefault(within, verdict(number))

        def interval(low: float, high: float, found: Verdict) -> Interval:
            values = [self.exact(band)[place] for band in (self.right if found.credit else bands)]
            inside = [value for value in values if low <= value <= high]
            return Interval(low, high, found, (inside or sorted(values, key=lambda value: abs(value - low)))[0])

        cuts = sorted({-ENDLESS, ENDLESS, *ends.ravel().tolist()})
        regions = [(low, high, between(low, high)) for low, high in itertools.pairwise(cuts)]
        runs = [(found, list(run)) for found, run in itertools.groupby(regions, key=lambda region: region[2])]
        wide = [interval(run[0][0], run[-1][1], found) for found, run in runs if found != WRONG]
        so_far = Entry(place, "", 0, tuple(sorted(wide, key=lambda each: -each.verdict.credit)))
        short = {0.0, 1.0, -1.0, *(n for band in bands for n in self.exceptions(band, place, spans[band]))}
        single = [interval(n, n, found) for n in sorted(short) if (found := verdict(n)) != so_far.verdict(n)]
        return (*single, *so_far.intervals)

    def meanings(self, spans: dict[Band, list[Span]]) -> Iterator[Hashable]:
        """A slip may have dozens of routes, and away from the right values the marker treats them all alike."""
        right = [span for band in self.right for span in spans.get(band, ())]
        for band, own in spans.items():
            is_near = any(low <= end and start <= high for low, high in own for start, end in right)
            yield from ((band if is_near or len(own) > 2 else self.slips[band], place) for place in range(len(own)))

    def of_entry(self, one_or_each: Any, place: int) -> float:
        return float(np.broadcast_to(one_or_each, len(self.values))[place])

    def closeness(self, band: Band, place: int, number: float) -> int:
        given = np.array(self.alone(place, number), dtype=float)
        found = int(self.kind.closeness(self.form, given, band, self.margin)[place])
        return 0 if band.basis and found == Closeness.ROUGH else found

    def spans(self, band: Band, place: int) -> list[Span]:
        """Each stretch that the kind compares a number with: the range, the margin, and their limits."""
        exact, (low, high) = self.exact(band)[place], (float(end[place]) for end in self.kind.accepted(self.form, band))
        widths, reach = [self.margin * abs(exact)], self.of_entry(self.kind.reach(self.form, band), place)
        if reach < max(exact - low, high - exact):  # The range does not count beyond it.
            widths += [reach, self.of_entry(self.kind.slack(self.form, np.array(self.exact(band))), place)]
        spans = [(low, high), *((exact - width, exact + width) for width in widths)]
        if isinstance(self.kind, PValue) and (longest := self.kind.longest(band))[1] > high:
            spans.append(longest)
        return [span for span in spans if span[0] <= span[1]]

    def whole_numbers(self, band: Band, place: int) -> range:
        """Those in the margin of a whole right value, where the margin does not apply to them."""
        exact = self.exact(band)[place]
        if band.basis or exact % 1 or not self.closeness(band, place, exact + self.margin * exact / math.e):
            return range(0)
        width = min(int(self.margin * abs(exact)), MOST_WHOLE_NUMBERS)
        return range(int(exact) - width, int(exact) + width + 1)

    def exceptions(self, band: Band, place: int, spans: list[Span]) -> Iterator[float]:
        """Short numbers that compare with the band otherwise than their long neighbours do."""
        exact = self.exact(band)[place]
        asked = self.of_entry(self.kind.places(self.form, np.array(self.exact(band))), place)
        ends = [exact, *(float(self.kind.numbers(self.form, band, end)[place]) for end in band.range)]
        short = {float(number) for number in self.whole_numbers(band, place)}
        short |= {float(f"{exact:.{figures}g}") for figures in range(1, 5)}
        for places in range(min(int(asked), 12) + 1):
            step = 10.0**-places
            short |= {round(end + way * step, places) for end in ends for way in (-0.5, 0, 0.5) if math.isfinite(end)}
        if band.basis and not self.kind.precision.printed and not isinstance(self.kind, PValue):
            # Too few digits never name a slip, so only a round number within its spans can be an exception.
            short = {n for n in short if n % 1 == 0 or float(f"{n:.{FIGURES - 1}g}") == n}
            short = {n for n in short if any(low <= n <= high for low, high in spans)}
        for number in short:
            if self.closeness(band, place, number) != self.closeness(band, place, number * (1 + 1e-9 / math.e)):
                yield number + 0.0
        edges = itertools.chain(*spans)
        yield from (tie for edge in edges if abs((tie := float(f"{edge:.8g}")) - edge) <= 1e-14 * abs(edge))


def _has_right_of(one: Entry, other: Entry) -> bool:
    """Whether `one` calls right all that `other` does."""
    ours, theirs = ([(i.low, i.high) for i in entry.intervals if i.verdict == RIGHT] for entry in (one, other))
    return len(ours) == len(theirs) and np.allclose(ours, theirs, rtol=1e-9, atol=0)
