"""A p-value: right to three figures or to three places, and if it is below 0.001, also as 0 or "< 0.001"."""

import re
from typing import Any

import numpy as np

from grader.core.bands import Band
from grader.core.kinds.kind import StoredForm
from grader.core.kinds.number import Number, NumberForm
from grader.core.reading import number_in, single
from grader.core.tolerance import SLACK, Closeness, Precision, decimals_of
from grader.core.values import FIGURES, numbers_in

TINY = 0.001
TWICE_ROUNDED = 1.1 * SLACK  # 0.18653 may be printed as 0.1865, and then written as 0.186.


class PValueForm(NumberForm, kw_only=True):
    pass


def read_p_value(expected: dict[str, Any], raw: Any, gaps: bool) -> Any:
    raw = single(raw)
    if isinstance(raw, str):
        if re.fullmatch(r"\s*p?\s*(<|less than|below)\s*0?\.00+1\s*", raw.casefold()):
            return 0.0
        raw = re.sub(r"(?i)^\s*p\s*=", "", raw)
    return number_in(raw)


class PValue(Number):
    form_type = PValueForm
    reader = read_p_value

    def __init__(self) -> None:
        super().__init__(Precision(valid=(0, 1)))

    def form(self, value: Any, rng: np.random.Generator, places: int | None) -> NumberForm:
        if np.ndim(numbers_in(value)):
            raise ValueError("a PValue step must return one number")
        return super().form(value, rng, None)

    def open(self, stored: StoredForm, value: Any) -> NumberForm:
        """A part that was issued as a plain number may be declared a p-value later."""
        return super().open(stored | ({"kind": "PValue"} if stored["kind"] == "Number" else {}), value)

    def hint(self, form: NumberForm) -> str:
        return 'a p-value, to 3 significant figures; if it is below 0.001, you may write "< 0.001"'

    def places(self, form: NumberForm, exact: Any) -> Any:
        size = np.clip(np.abs(exact), 1e-300, None)
        return FIGURES - 1 - np.floor(np.log10(np.fmin(size, 0.5)))

    def slack(self, form: NumberForm, exact: Any) -> Any:
        return SLACK * 10.0 ** -self.places(form, exact)

    def reach(self, form: NumberForm, band: Band) -> Any:
        return 0.1 * band.numbers + TINY

    def closeness(self, form: NumberForm, given: Any, band: Band, margin: float) -> Any:
        found, exact = super().closeness(form, given, band, margin), self.numbers(form, band)
        if found[0] < Closeness.EXACT and np.abs(given - exact) <= self.reach(form, band):
            (low, high), decimals = band.range, max(decimals_of(given)[0], 3)
            half = TWICE_ROUNDED * 10.0**-decimals
            if exact < TINY if given == 0 else low - half <= given <= high + half:
                found[0] = Closeness.EXACT
        return found

    def longest(self, band: Band) -> tuple[float, float]:
        """What `closeness` allows a number with more decimals than are counted."""
        return float(band.range[0] - TWICE_ROUNDED * 1e-13), float(band.range[1] + TWICE_ROUNDED * 1e-13)

    def is_too_wide(self, form: NumberForm, band: Band) -> bool:
        return band.numbers >= TINY and bool(np.ptp(band.range) > 0.03 * band.numbers)

    def overlap(self, form: NumberForm, first: Band, second: Band) -> bool:
        """Nobody needs to tell two tiny p-values apart, so no variant is thrown away for them."""
        return max(first.numbers, second.numbers) >= TINY and super().overlap(form, first, second)
