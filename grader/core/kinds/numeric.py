"""What the kinds that hold numbers share. An answer is a float or a flat list of them, with None for a gap."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.core.bands import USUAL_PLACES, Band, Basis
from grader.core.kinds.kind import Evidence, Expected, Fit, naming
from grader.core.kinds.ranged import N, Ranged
from grader.core.reading import is_possible
from grader.core.tolerance import SLACK, WIDE, Closeness, figures_of
from grader.core.values import FIGURES, counts_in, numbers_in, places_for, rounded, with_numbers, without_point

FAR = 2  # A wrong number that is off by more than this factor counts as invented.
TELLING_FIGURES = 4  # A match to so many is no coincidence.


class Numeric(Ranged[N]):
    def entry_name(self, form: N, entry: int) -> str:
        raise NotImplementedError

    # Asking

    def digits(self, value: Any, places: int | None) -> dict[str, Any]:
        """The fields that every numeric form has."""
        own = self.precision
        places = own.places if places is None or own.stated or not own.places else places
        small = np.any(places_for(self.sizes(numbers_in(value)), places) != places)
        figures = bool(small) and places >= USUAL_PLACES and not own.stated
        return {"places": places, "figures": figures, "whole": bool(np.all(counts_in(value))) and not own.stated}

    def how_precise(self, form: N) -> str:
        own, places = self.precision, form.places
        if not places or form.whole:
            return ""
        if own.stated and (own.rtol or 0) + (own.atol or 0) > 10.0**-places:
            margins = [f"{100 * own.rtol:g}%"] if own.rtol else []
            margins += [f"{own.atol:g}"] if own.atol else []
            return f", which may be off by {', and by another '.join(margins)}"
        decimals = f", to {places} decimal place{'s' * (places > 1)}"
        return f"{decimals} and at least {FIGURES} significant figures" if form.figures else decimals

    def noun(self, form: N) -> str:
        return "number" if form.places and not form.whole else "whole number"

    # Marking

    def expected(self, form: N) -> Expected:
        given = {"valid": self.precision.valid, "percent": self.precision.percent}
        return {name: value for name, value in given.items() if value}

    def entries(self, value: Any, form: N) -> list[Any]:
        """The entries as they are asked for, with None for a missing one."""
        exact = self.numbers(form, Band(value))
        if exact is None:
            raise ValueError("its length or shape is not the one that was asked for")
        if not self.is_usable(exact):
            raise ValueError("its value is not finite")
        short = [float(f"{number:.15g}") + 0.0 for number in rounded(exact, self.places(form, exact))]
        return [None if number != number else without_point(number) for number in short]

    def earning(self, form: N, entries: list[Any]) -> list[int]:
        """The positions of those `entries` that earn credit: not shown in the question, and not missing."""
        return [at for at, entry in enumerate(entries) if at >= self.shown(form) and entry is not None]

    def as_plain(self, form: N, entries: list[Any]) -> Any:
        """A flat list of entries in the shape that `read` takes."""
        return entries

    def is_far_off(self, form: N, answer: Any, band: Band) -> bool:
        """A quick way to dismiss most values that a single number is tried against."""
        if type(answer) is not float or not isinstance(band.numbers, float) or self.precision.stated:
            return False
        last_digit = 1.0 if answer % 1 == 0 else 0.1 if round(answer, 2) == answer else 0.001
        inherited = 0.0 if band.tentative else 1000 * 10.0**-form.places
        return not abs(answer - band.numbers) <= 0.2 * abs(answer) + last_digit + inherited

    def compare(self, form: N, answer: Any, band: Band, margin: float, right: Band | None = None) -> Fit:
        if self.is_far_off(form, answer, band):
            return Fit()
        given, exact, shown = np.array(answer, dtype=float, ndmin=1), self.numbers(form, band), self.shown(form)
        if exact is None or not np.isfinite(exact).any():
            return Fit()
        each = self.closeness(form, given, band, margin)
        if shown and right:
            each[:shown] = np.maximum(each, self.closeness(form, given, right, margin))[:shown]
        if not each.any():
            return Fit()
        worst, guess = Closeness(each.min()), self.is_guess(form, answer)
        earning = ~np.isnan(exact) & (np.arange(each.size) >= shown)
        shares = np.where(each == Closeness.ROUGH, 0.5, each > Closeness.ROUGH)[earning]
        if worst:
            evidence = Evidence.NONE if guess else self.evidence(form, given[shown:], band, worst)
            return Fit(worst, float(shares.mean()), evidence)
        if guess:
            return Fit()
        telling = (earning & (each == Closeness.EXACT) & (figures_of(given) >= TELLING_FIGURES)).any()
        wrong = [self.entry_name(form, int(entry)) for entry in np.flatnonzero(each == Closeness.APART)]
        return Fit(
            share=float(shares.mean()),
            evidence=Evidence.STRONG if telling else Evidence.NONE,
            lucky=not telling and 2 * len(wrong) >= each.size and shares.min() < 1,
            detail=naming(wrong),
        )

    def evidence(self, form: N, given: Any, band: Band, closeness: Closeness) -> Evidence:
        """The one notion of a match by chance: the wider the target and the more targets, the likelier it is."""
        exact, is_slip = self.numbers(form, band)[self.shown(form) :], bool(band.basis)
        if is_slip and closeness < Closeness.EXACT:
            return Evidence.NONE
        if is_slip and self.is_wide(form, band):
            return Evidence.STRONG  # Or nothing in a question that is all estimates could ever be carried.
        slack = SLACK * 10.0 ** -self.places(form, exact)
        to_the_digit = not (np.abs(given - exact) > slack + 1e-4 * np.abs(exact)).any()
        many_digits = (np.abs(exact) > 10.0**TELLING_FIGURES * slack / 5).any()
        if given.size > 2 or (to_the_digit and (many_digits or not is_slip)):
            return Evidence.WEAK if np.all(counts_in(band.value)) or closeness < Closeness.NEAR else Evidence.STRONG
        return Evidence.WEAK

    def as_typed(self, form: N, answer: Any, like: Band, basis: Basis) -> Band | None:
        given, positions = np.array(answer, dtype=float, ndmin=1), self.positions(form, like.value)
        places = np.arange(like.numbers.size) if isinstance(positions, slice) else positions
        numbers = np.array(like.numbers, ndmin=1)
        numbers[places[places >= 0]] = given[places >= 0]
        numbers = numbers if like.numbers.ndim else numbers[0]
        if like.basis == basis and like.covers(numbers):
            return None
        band = Band(with_numbers(like.value, numbers), form.places, basis, typed=True)
        band.doubt = 0.0 if self.precision.stated or form.whole else 0.5 * 10.0**-band.places
        return band

    def basis_of(self, form: N, answer: Any, truths: list[Band]) -> Basis | None:
        if self.is_guess(form, answer) or not self.is_possible(answer):
            return None
        given = np.array(answer, dtype=float, ndmin=1)
        for exact in (self.numbers(form, band) for band in truths if self.can_hold(form, band)):
            ratio = given / exact
            if np.mean((given == exact) | ((ratio >= 1 / FAR) & (ratio <= FAR))) >= 0.5:
                return Basis.UNEXPLAINED
        return Basis.INVENTED

    def is_possible(self, answer: Any) -> bool:
        return is_possible(self.precision.valid, [n for n in answer if n == n] if isinstance(answer, list) else answer)

    def is_guess(self, form: N, answer: Any) -> bool:
        """One number all down a list, or 0 or ±1 for a measurement."""
        if not isinstance(answer, list):
            return answer in (0, 1, -1) and form.places > 0 and not form.whole
        entries = [entry for entry in answer if entry is not None]
        return len(entries) > 1 and len(set(entries)) == 1

    def is_wide(self, form: N, band: Band) -> bool:
        exact = self.numbers(form, band)
        return self.precision.stated and bool((self.precision.tolerance(exact) > WIDE * self.sizes(exact)).any())

    def common_slips(self, form: N, band: Band) -> Iterator[tuple[str, Band]]:
        if not self.can_hold(form, band) or np.all(counts_in(band.value)):
            return
        changes: list[tuple[str, Any]] = [
            ("wrong_sign", np.negative),
            ("factor_of_100", lambda numbers: numbers * 100),
            ("factor_of_100", lambda numbers: numbers / 100),
            ("squared", np.square),
            ("square_root", np.sqrt),
            *(("entries_swapped", lambda numbers, order=order: numbers[order]) for order in self.swaps(band)),
        ]
        for name, change in changes:
            changed = Band.of(change, band, Basis.EXPLAINED)
            changed.tentative = True
            # With a single digit left, half of all wrong answers would fit.
            if np.fmax.reduce(np.abs(changed.numbers), axis=None) >= 20 * np.min(self.slack(form, changed.numbers)):
                yield name, changed

    def swaps(self, band: Band) -> Iterator[Any]:
        """The orders into which students muddle the entries."""
        return iter(())
