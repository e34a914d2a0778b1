"""Bands: the values that a step can take when each of its inputs is exact or honestly rounded."""

from collections.abc import Callable, Hashable, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np

from grader.core.values import identity, numbers_in, places_for, rounded, sizes_of, with_numbers

MOST_SAMPLES = 8
USUAL_PLACES = 4

Way = tuple[Callable[..., Any], Sequence["Band"]]  # A function, and the inputs from which it gives a band's value.
Choices = dict[str, Hashable]  # For answered parts that a value is built on, which of their values it takes.


class Basis(IntEnum):
    """The worst thing that a value is built on."""

    SOUND = 0  # Givens and right answers.
    EXPLAINED = 1  # A named slip, or a wrong choice.
    UNEXPLAINED = 2  # A wrong number that is near the truth.
    INVENTED = 3  # A wrong number that is far from it.


def _corners(low: Any, high: Any, positive: Any) -> list[Any]:
    """All down and all up bound a sum; outwards and inwards bound a sum of squares."""
    return [low, high, np.where(positive, high, low), np.where(positive, low, high)]


class Band:
    """A value, and the range around its numbers. The range is only worked out when somebody asks."""

    def __init__(
        self,
        value: Any,
        places: int | None = None,
        basis: Basis = Basis.SOUND,
        typed: bool = False,
        ways: "list[Way] | None" = None,
        choices: Choices | None = None,
    ) -> None:
        self.value = value
        self.numbers = numbers_in(value)
        self.usual_places = places  # To which a student may round it before going on; None if never.
        self.basis = basis
        self.typed = typed  # It comes from a number that a student typed, and not from their data alone.
        self.tentative = False  # It is one of the many values that some slip would give.
        self.doubt: Any = 0.0  # How far a typed number may be from the one that was rounded to give it.
        self.ways = ways or []
        self.choices = choices or {}

    @classmethod
    def of(cls, function: Callable[[Any], Any], source: "Band", basis: Basis = Basis.SOUND) -> "Band":
        """The band of `function(numbers)`, for the numbers of `source`."""

        def compute(value: Any) -> Any:
            return with_numbers(value, function(numbers_in(value)))

        basis = max(basis, source.basis)
        return cls(compute(source.value), source.usual_places, basis, source.typed, [(compute, [source])])

    def copied_as(self, numbers: Any) -> "Band":
        """These very digits, written down in place of the value. Nothing between the two is accepted."""
        return Band(with_numbers(self.value, numbers), self.usual_places, self.basis, self.typed)

    @cached_property
    def identity(self) -> Hashable:
        return identity(self.value, self.numbers)

    @cached_property
    def places(self) -> Any:
        """The usual places, or more where those would leave a small number under three figures."""
        if self.numbers is None or self.usual_places is None or self.usual_places < USUAL_PLACES:
            return self.usual_places
        return places_for(sizes_of(self.value, self.numbers), self.usual_places)

    @cached_property
    def is_small(self) -> bool:
        return self.numbers is not None and bool(np.any(self.places != self.usual_places))

    @cached_property
    def coarse(self) -> list["Band"]:
        """To the usual places, however few figures that leaves, but never as zero. Its range may straddle a tie."""
        if not self.is_small:
            return [self]
        ends = [rounded(end, self.usual_places) for end in (self.numbers, *self.range)]
        copies = [self.copied_as(np.where(end == 0, self.numbers, end)[()]) for end in ends]
        return list({copy.identity: copy for copy in copies}.values())

    @cached_property
    def _outcomes(self) -> list[list[list[Any]]]:
        """For each way and each of its inputs, the results as that input alone moves.

        The effects of single inputs are added up afterwards. Rounding errors are so small that this
        bounds their joint effect, at a cost that is linear in the inputs, where corners cost 2^k.
        """
        outcomes = []
        for function, inputs in self.ways:
            exact = [band.value for band in inputs]
            outcomes.append(
                [
                    self._results(function, [[*exact[:i], sample, *exact[i + 1 :]] for sample in band.samples])
                    for i, band in enumerate(inputs)
                    if band.samples
                ]
            )
        return outcomes

    def _results(self, function: Callable[..., Any], calls: list[list[Any]]) -> list[Any]:
        """Numbers if this band has them, and otherwise whole values."""
        results = []
        for arguments in calls:
            try:
                result = function(*arguments)
            except Exception:  # Rounding can leave a formula's domain, and no student gets a value there.
                continue
            if self.numbers is None:
                results.append(result)
            elif (numbers := numbers_in(result)) is not None and numbers.shape == self.numbers.shape:
                results.append(numbers)
        return results

    @cached_property
    def neighbours(self) -> list[Any]:
        """What rounding any one input leads to."""
        return [result for way in self._outcomes for results in way for result in results]

    @cached_property
    def chained(self) -> Any:
        """The value that a student passes on who rounds at every step."""
        result = self.value if self.numbers is None else self.numbers
        if self.ways and self._outcomes[0]:
            function, inputs = self.ways[0]
            result = next(iter(self._results(function, [[band.chained for band in inputs]])), result)
        elif self.places is None:
            return self.value
        if self.numbers is None:
            return result
        return with_numbers(self.value, result if self.places is None else rounded(result, self.places))

    @cached_property
    def range(self) -> tuple[Any, Any]:
        exact = self.numbers
        least, most = (np.fmin, np.fmax) if exact.ndim else (min, max)
        low, high = exact - self.doubt, exact + self.doubt
        for way in self._outcomes:
            down = up = exact
            for results in way:
                smallest = largest = exact
                for result in results:
                    smallest, largest = least(smallest, result), most(largest, result)
                down, up = down + (smallest - exact), up + (largest - exact)
            low, high = least(low, down), most(high, up)
        return low, high

    @cached_property
    def _nudge(self) -> Any:
        """Enough to tip a tie, which students round either way."""
        return 1e-7 * 10.0**-self.places

    @cached_property
    def passed_on(self) -> tuple[Any, Any]:
        """The range once it may have been rounded: to the places asked, or to a few more."""
        low, high = self.range
        if self.places is None:
            return low, high
        if low.ndim:
            down, up = rounded(low - self._nudge, self.places), rounded(high + self._nudge, self.places)
            return np.fmin(low, down), np.fmax(high, up)
        finer = range(self.places, self.places + 3)
        return (
            np.float64(min(low, *(round(float(low - self._nudge), places) for places in finer))),
            np.float64(max(high, *(round(float(high + self._nudge), places) for places in finer))),
        )

    @cached_property
    def samples(self) -> list[Any]:
        """A few values besides the exact one, which stand for all that later steps may be given."""
        if not self.ways and self.places is None:
            return []
        if self.numbers is None:
            return [other for other in self.neighbours if identity(other, None) != self.identity][:MOST_SAMPLES]
        sources = [band for _, inputs in self.ways for band in inputs]
        if self.places is None and [band.identity for band in sources] == [self.identity]:
            return sources[0].samples  # It only passes a value on, and corners of corners would widen the range.
        low, high = self.passed_on
        if not low.ndim:
            return [end for end in (low, high) if abs(end - self.numbers) > 1e-13 * abs(end)]
        if not (high - low > 1e-13 * np.abs(high)).any():
            return []
        positive, samples = self.numbers > 0, []
        if self.places is not None:
            down, up = (rounded(self.numbers + nudge, self.places) for nudge in (-self._nudge, self._nudge))
            samples = _corners(down, up, positive) if (down < up).any() else [down]
        if not self.neighbours and not np.any(self.doubt):
            return [with_numbers(self.value, sample) for sample in samples]
        return [self.chained, *(with_numbers(self.value, s) for s in (*samples, *_corners(low, high, positive)))]

    def covers(self, numbers: Any) -> bool:
        """Whether later steps already allow for these as this band's numbers."""
        if not self.numbers.ndim:
            return bool(self.passed_on[0] <= numbers <= self.passed_on[1])
        known = [self.numbers] if self.places is None else [self.numbers, rounded(self.numbers, self.places)]
        return any(np.allclose(numbers, each, rtol=1e-9, atol=1e-12, equal_nan=True) for each in known)
