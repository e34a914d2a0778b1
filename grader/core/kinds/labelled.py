"""Labelled numbers, such as coefficients or means by group. They are matched by label, in any order."""

import itertools
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from grader.core.bands import Band
from grader.core.kinds.kind import Expected, StoredForm
from grader.core.kinds.numeric import Numeric
from grader.core.kinds.ranged import NumericForm
from grader.core.labels import arranged, by_label, indexed, stacked
from grader.core.plain import label_of
from grader.core.reading import LabelMissing, describe, each_of, grid_in, listed, number_in, single
from grader.core.values import is_labelled, numbers_in

MOST_SWAPPED = 8  # Entries among which every swap of two is tried.

Label = tuple[str, ...]  # A text for each level.


class LabelledForm(NumericForm, kw_only=True):
    labels: tuple[Label, ...]
    shown: int = 0


def read_labelled(expected: dict[str, Any], raw: Any, gaps: bool) -> Any:
    wanted, labels, values = expected["labels"], None, None
    if grid_in(raw):
        rows, columns, grid = indexed(wanted, raw)
        if len(columns) == 1:
            labels, values = rows, [cells[0] for cells in grid]
        elif len(rows) == 1:
            labels, values = columns, grid[0]
        elif len(wanted[0]) > 1:
            labels, values = stacked(rows, columns), [cell for cells in grid for cell in cells]
    elif isinstance(raw, dict) and all(isinstance(raw.get(key), list) for key in ("labels", "values")):
        labels, values = raw["labels"][: len(raw["values"])], raw["values"]
    if labels is None or values is None:
        entries = listed(raw if len(wanted) > 1 else single(raw), len(wanted))
    else:
        places = arranged(wanted, labels)
        missing = [" ".join(wanted[index]) for index, place in enumerate(places) if place is None]
        if missing and (not gaps or len(missing) == len(wanted)):
            raise LabelMissing(f"Expected a value labelled {missing[0]!r}, but it is not among {describe(raw)}.")
        entries = [None if place is None else values[place] for place in places]
    return each_of(lambda entry: number_in(entry, expected.get("percent", False)), entries, gaps)


def labels_of(labels: Any) -> tuple[Label, ...]:
    return tuple(tuple(label_of(label)) for label in labels)


@lru_cache(maxsize=256)
def places_among(wanted: tuple[Label, ...], found: tuple[Label, ...]) -> Any:
    """The place of each wanted label among a step's own, or -1."""
    places = by_label([*map(list, wanted)], [*map(list, found)])
    return np.array([places.get(index, -1) for index in range(len(wanted))])


def distinct(labels: tuple[Label, ...]) -> tuple[Label, ...]:
    if len(set(labels)) < len(labels):
        raise ValueError("two of its labels are the same")
    return labels


def as_code(label: Label) -> Any:
    return label if len(label) > 1 else "".join(label)


def as_markdown(labels: tuple[Label, ...]) -> str:
    """Labels may come from data, and in a span of code they can start no markup."""
    return ", ".join(f"`{' '.join(str(as_code(label)).replace('`', chr(39)).split())}`" for label in labels)


class Labelled(Numeric[LabelledForm]):
    form_type = LabelledForm
    reader = read_labelled

    def form(self, value: Any, rng: np.random.Generator, places: int | None) -> LabelledForm:
        if numbers_in(value) is None:
            raise ValueError(f"expected labelled numbers, not {value!r:.60}. For options, name a kind: `ask(Pick())`")
        labels = distinct(labels_of(value.keys()))
        return LabelledForm(**self.digits(value, places), labels=labels, shown=self.precision.shown)

    def open(self, stored: StoredForm, value: Any) -> LabelledForm:
        """Format 1 asked for a Series as a list, in the Series's own order."""
        if stored["kind"] == "Number" and stored.get("length") == len(value):
            stored = stored | {"kind": "Labelled", "labels": labels_of(value.keys())}
        form = super().open(stored, value)
        if (self.positions(form, value) < 0).any():
            raise ValueError("its labels are not the ones that were issued")
        return form

    def hint(self, form: LabelledForm) -> str:
        return f"a Series or dict of {self.noun(form)}s with these labels, or a list in their order" + self.how_precise(
            form
        )

    def plain_hint(self, form: LabelledForm) -> str:
        return f"a {self.noun(form)} for each label, in this order{self.how_precise(form)}"

    def listing(self, value: Any, form: LabelledForm) -> str:
        return f"Labels: {as_markdown(form.labels)}."

    def expected(self, form: LabelledForm) -> Expected:
        return super().expected(form) | {"labels": [list(label) for label in form.labels]}

    def answer(self, value: Any, form: LabelledForm) -> Any:
        return dict(zip(map(as_code, form.labels), self.entries(value, form), strict=True))

    def positions(self, form: LabelledForm, value: Any) -> Any:
        if is_labelled(value):
            return places_among(form.labels, labels_of(value.keys()))
        return slice(None) if np.shape(value) == (len(form.labels),) else None

    def shown(self, form: LabelledForm) -> int:
        return form.shown

    def entry_name(self, form: LabelledForm, entry: int) -> str:
        return " ".join(form.labels[entry])

    def swaps(self, band: Band) -> Iterator[Any]:
        size = band.numbers.size
        for first, second in itertools.combinations(range(size if size <= MOST_SWAPPED else 0), 2):
            order = np.arange(size)
            order[[first, second]] = second, first
            yield order
