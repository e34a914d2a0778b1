"""A number, or a list of numbers that are matched by position."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.core.bands import Band
from grader.core.kinds.kind import Expected
from grader.core.kinds.numeric import Numeric
from grader.core.kinds.ranged import NumericForm
from grader.core.reading import each_of, listed, number_in, single
from grader.core.tolerance import decimals_of
from grader.core.values import numbers_in


class NumberForm(NumericForm, kw_only=True):
    length: int | None = None
    shown: int = 0


def read_number(expected: dict[str, Any], raw: Any, gaps: bool) -> Any:
    percent = expected.get("percent", False)
    if "length" not in expected:
        return number_in(single(raw), percent)
    if isinstance(raw, str) and raw.count(", ") + 1 == expected["length"]:  # Without the space, 1,5 may be 1.5.
        raw = raw.strip("[]() ").split(", ")
    return each_of(lambda entry: number_in(entry, percent), listed(raw, expected["length"]), gaps)


class Number(Numeric[NumberForm]):
    form_type = NumberForm
    reader = read_number

    def form(self, value: Any, rng: np.random.Generator, places: int | None) -> NumberForm:
        numbers = numbers_in(value)
        if numbers is None or np.ndim(value) > 1 or numbers.size <= self.precision.shown:
            raise ValueError(f"expected a number, a list, labelled numbers or a table, not {value!r:.60}")
        shape: dict[str, Any] = {"length": len(numbers), "shown": self.precision.shown} if numbers.ndim else {}
        return self.form_type(**self.digits(value, places), **shape)

    def hint(self, form: NumberForm) -> str:
        if form.length is None and form.figures:
            return "a number, to 3 significant figures"
        noun = self.noun(form)
        return (f"a {noun}" if form.length is None else f"a list of {form.length} {noun}s") + self.how_precise(form)

    def expected(self, form: NumberForm) -> Expected:
        return super().expected(form) | ({} if form.length is None else {"length": form.length})

    def answer(self, value: Any, form: NumberForm) -> Any:
        entries = self.entries(value, form)
        return entries[0] if form.length is None else entries

    def positions(self, form: NumberForm, value: Any) -> Any:
        shape = getattr(value, "shape", ())
        return slice(None) if shape == (() if form.length is None else (form.length,)) else None

    def sizes(self, numbers: Any) -> Any:
        return np.fmax.reduce(np.abs(numbers), axis=None)  # A list's entries share their units.

    def decimals(self, given: Any) -> Any:
        return decimals_of(given).max()

    def shown(self, form: NumberForm) -> int:
        return form.shown

    def entry_name(self, form: NumberForm, entry: int) -> str:
        return str(entry + 1)

    def is_constant(self, form: NumberForm, exact: Any) -> bool:
        return exact.size > 1 and bool(np.nanmax(exact) - np.nanmin(exact) <= 2 * np.nanmax(self.slack(form, exact)))

    def swaps(self, band: Band) -> Iterator[Any]:
        if band.numbers.size > 1:
            yield np.arange(band.numbers.size)[::-1]
            yield band.numbers.argsort()
