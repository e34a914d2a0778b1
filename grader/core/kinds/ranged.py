"""The range that each number of an answer may lie in, and whether those ranges make a fair part."""

from typing import Any, TypeVar

import numpy as np

from grader.core.bands import USUAL_PLACES, Band
from grader.core.kinds.kind import Form, Kind
from grader.core.tolerance import (
    SLACK,
    Closeness,
    Precision,
    decimals_of,
    figures_of,
    has_enough_figures,
    within_margin,
)
from grader.core.values import FIGURES, as_printed, counts_in, places_for

WIDEST_RANGE = 0.01
WIDEST_RANGE_IF_SMALL = 0.5  # A tiny value, such as a tail's area, moves much with the rounding before it.
WIDEST_SHORTCUT = 0.015


class NumericForm(Form, kw_only=True):
    places: int
    figures: bool = False  # Some number is so small that significant figures were asked for.
    whole: bool = False


N = TypeVar("N", bound=NumericForm)


class Ranged(Kind[N]):
    def __init__(self, precision: Precision) -> None:
        self.precision = precision

    # What each shape of answer says for itself

    def positions(self, form: N, value: Any) -> Any:
        """For each entry asked for, its place among `numbers_in(value)`, or -1. None if `value` has another shape."""
        raise NotImplementedError

    def sizes(self, numbers: Any) -> Any:
        """The size by which each entry is rounded and its tolerance is judged."""
        return np.abs(numbers)

    def shown(self, form: N) -> int:
        return 0

    # Tolerance

    def numbers(self, form: N, band: Band, numbers: Any = None) -> Any:
        """A band's numbers, or others in their order, as the form lists them. NaN stands for one that it lacks."""
        positions = None if band.numbers is None else self.positions(form, band.value)
        if positions is None:
            return None
        flat = np.zeros(band.numbers.size) + (band.numbers if numbers is None else numbers)
        return flat if isinstance(positions, slice) else np.append(flat, np.nan)[positions]

    def places(self, form: N, exact: Any) -> Any:
        return places_for(self.sizes(exact), form.places) if form.figures else form.places

    def slack(self, form: N, exact: Any) -> Any:
        """How far beyond its range an answer may be."""
        if self.precision.stated:
            return self.precision.tolerance(exact) + 1e-9 * np.abs(exact) + 1e-12
        return SLACK * 10.0 ** -self.places(form, exact) + 1e-12 * np.abs(exact)

    def reach(self, form: N, band: Band) -> Any:
        """Rounding takes no honest answer further than this, so that ranges need only be worked out within it."""
        exact = self.numbers(form, band)
        slack = self.slack(form, exact)
        return slack if self.precision.stated else 0.03 * self.sizes(exact) + (20 if band.tentative else 1000) * slack

    def accepted(self, form: N, band: Band) -> tuple[Any, Any]:
        exact = self.numbers(form, band)
        low, high = (exact, exact) if self.precision.stated else (self.numbers(form, band, end) for end in band.range)
        return low - self.slack(form, exact), high + self.slack(form, exact)

    def closeness(self, form: N, given: Any, band: Band, margin: float) -> Any:
        """That of each entry."""
        exact = self.numbers(form, band)
        distance, slack = np.abs(given - exact), self.slack(form, exact)
        # A fit without a constant has no intercept to hand in, and a slip may give that as zero.
        hits = (distance <= slack) | (np.isnan(given) & (np.isnan(exact) | ((exact == 0) & bool(band.basis))))
        if self.precision.printed and not hits.all():
            for places in range(self.precision.printed, USUAL_PLACES + 1):
                hits |= (given == as_printed(exact, places)) & ((given != 0) | (not band.basis))
        found = hits * int(Closeness.EXACT)
        if self.precision.stated or hits.all():
            return found
        low, high, in_reach = exact, exact, distance <= self.reach(form, band)
        # One stray entry near a wrong list's is not worth that list's range.
        if (~hits & in_reach).any() and (not band.basis or 2 * in_reach.sum() >= in_reach.size):
            low, high = (self.numbers(form, band, end) for end in band.range)
        outside = np.maximum(low - given, given - high)
        decimals = self.decimals(given)
        # Most comparisons are settled by the first, cheap half of each test.
        if (rough := ~hits & (decimals < self.places(form, exact)) & (outside <= 0.5 * 10.0**-decimals + 1e-12)).any():
            found[rough & has_enough_figures(given, self.sizes(exact), decimals, outside)] = Closeness.ROUGH
        if (near := ~hits & within_margin(given, exact, margin)).any():
            counts = self.numbers(form, band, counts_in(band.value)) == 1  # They get no margin.
            # A round number is near one slip or another by chance.
            telling = not band.tentative or figures_of(given) >= FIGURES
            found[near & ~counts & telling] = Closeness.NEAR
        found[outside <= slack] = Closeness.EXACT
        return found

    def decimals(self, given: Any) -> Any:
        return decimals_of(given)

    # Fairness

    def unfairness(self, form: N, right: list[Band]) -> str | None:
        for band in right:
            exact = self.numbers(form, band)
            if exact is None or not self.is_usable(exact):
                return "is not finite"
            if not self.is_possible(exact.tolist()):
                return "is outside its valid range"
            if self.is_constant(form, exact):
                return "is a constant list"
            if not self.precision.stated and self.is_too_wide(form, band):
                return "has too wide a tolerance (1% of its size or more)"
        return None

    def is_usable(self, exact: Any) -> bool:
        """An entry may be missing, as where the data have a gap, but not all of them."""
        return not np.isinf(exact).any() and not np.isnan(exact).all()

    def is_constant(self, form: N, exact: Any) -> bool:
        return False

    def is_too_wide(self, form: N, band: Band) -> bool:
        exact, (low, high) = self.numbers(form, band), self.accepted(form, band)
        widest = np.where(self.places(form, exact) > form.places, WIDEST_RANGE_IF_SMALL, WIDEST_RANGE)
        # A zero is right to the places asked, unless rounding on the way moves it.
        is_zero = (
            (self.sizes(exact) < 1e-9) & (high - low < 3 * self.slack(form, exact)) & (form.places >= USUAL_PLACES)
        )
        return bool(((np.maximum(high - exact, exact - low) >= widest * self.sizes(exact)) & ~is_zero).any())

    def strays(self, form: N, others: list[Band], right: list[Band]) -> bool:
        """Whether some band of `others` would accept a value that is not near any of the `right` ones."""

        def is_near(band: Band, exact: Any) -> bool:
            (low, high), sizes = self.accepted(form, band), self.sizes(exact)
            small = (self.places(form, exact) > form.places) | (sizes < 1e-9)
            return not ((np.maximum(high - exact, exact - low) > WIDEST_SHORTCUT * sizes) & ~small).any()

        exacts = [self.numbers(form, band) for band in right]
        usable = [band for band in others if not self.precision.stated and self.can_hold(form, band)]
        return not all(any(is_near(band, exact) for exact in exacts) for band in usable)

    def can_hold(self, form: N, band: Band) -> bool:
        exact = self.numbers(form, band)
        return exact is not None and self.is_usable(exact)

    def overlap(self, form: N, first: Band, second: Band) -> bool:
        """Whether one answer could fit both."""
        one, other = self.numbers(form, first), self.numbers(form, second)
        if (np.abs(one - other) > self.reach(form, first) + self.reach(form, second))[self.shown(form) :].any():
            return False
        if (np.isnan(one) != np.isnan(other)).any():
            return False
        (low, high), (other_low, other_high) = self.accepted(form, first), self.accepted(form, second)
        return not ((low > other_high) | (other_low > high))[self.shown(form) :].any()
