"""A table of numbers, matched by the labels of its rows and columns, with credit for each cell."""

from typing import Any

import numpy as np

from grader.core.kinds.kind import Expected
from grader.core.kinds.labelled import Label, as_code, as_markdown, distinct, labels_of, places_among
from grader.core.kinds.numeric import Numeric
from grader.core.kinds.ranged import NumericForm
from grader.core.labels import arranged, by_label, indexed, stacked
from grader.core.reading import LabelMissing, Misread, describe, each_of, grid_in, number_in
from grader.core.values import is_frame, number_columns, numbers_in


class TableForm(NumericForm, kw_only=True):
    rows: tuple[Label, ...]
    columns: tuple[Label, ...]


def read_table(expected: dict[str, Any], raw: Any, gaps: bool) -> Any:
    wanted_rows, wanted_columns = expected["rows"], expected["columns"]
    if isinstance(raw, dict) and all(isinstance(raw.get(key), list) for key in ("labels", "values")):
        values = raw["values"]
        if len(wanted_columns) == 1:
            raw = {"labels": raw["labels"], "columns": wanted_columns, "cells": [[value] for value in values]}
        elif long := by_label(stacked(wanted_rows, wanted_columns), raw["labels"][: len(values)]):
            found, width = {at: values[place] for at, place in long.items()}, len(wanted_columns)
            cells = [[found.get(row * width + column) for column in range(width)] for row in range(len(wanted_rows))]
            raw = {"labels": wanted_rows, "columns": wanted_columns, "cells": cells}
    if not grid_in(raw):
        raise Misread(f"Expected a table, but found {describe(raw)}.")
    rows, columns, grid = indexed(wanted_rows, raw)
    upright = len(by_label(wanted_rows, rows)) + len(by_label(wanted_columns, columns))
    if len(by_label(wanted_rows, columns)) + len(by_label(wanted_columns, rows)) > upright:
        rows, columns, grid = columns, rows, [[cells[place] for cells in grid] for place in range(len(columns))]
    down, across = arranged(wanted_rows, rows), arranged(wanted_columns, columns)
    for noun, places, wanted in (("row", down, wanted_rows), ("column", across, wanted_columns)):
        if None in places and (not gaps or set(places) == {None}):
            label = " ".join(wanted[places.index(None)])
            raise LabelMissing(f"Expected a {noun} labelled {label!r}, but found {describe(raw)} without one.")
    entries = [None if None in (row, column) else grid[row][column] for row in down for column in across]
    # A cell of the right table may itself be missing, so no check can complain of an empty one.
    return each_of(lambda cell: number_in(cell, expected.get("percent", False)), entries, True)


def _labels(frame: Any) -> tuple[tuple[Label, ...], tuple[Label, ...]]:
    """Those of the rows and of the columns of numbers. Columns of words label the rows, as after `reset_index`."""
    numeric = number_columns(frame)
    words = [place for place in range(frame.shape[1]) if place not in numeric]
    numbered = frame.index.names == [None] and frame.index.dtype.kind in "iu"
    rows = frame.iloc[:, words].itertuples(index=False, name=None) if words and numbered else frame.index
    return labels_of(rows), labels_of(frame.columns[numeric])


class Table(Numeric[TableForm]):
    form_type = TableForm
    reader = read_table

    def form(self, value: Any, rng: np.random.Generator, places: int | None) -> TableForm:
        if numbers_in(value) is None:
            raise ValueError("expected a table with a column of numbers")
        rows, columns = map(distinct, _labels(value))
        return TableForm(**self.digits(value, places), rows=rows, columns=columns)

    def hint(self, form: TableForm) -> str:
        return f"a DataFrame of {self.noun(form)}s with these rows and columns{self.how_precise(form)}"

    def plain_hint(self, form: TableForm) -> str:
        return f"a {self.noun(form)} for each cell, row by row{self.how_precise(form)}"

    def listing(self, value: Any, form: TableForm) -> str:
        return f"Rows: {as_markdown(form.rows)}.\n\nColumns: {as_markdown(form.columns)}."

    def expected(self, form: TableForm) -> Expected:
        return super().expected(form) | {"rows": [*map(list, form.rows)], "columns": [*map(list, form.columns)]}

    def answer(self, value: Any, form: TableForm) -> Any:
        """A dict of columns, as `pd.DataFrame` takes it."""
        cells, rows, width = self.entries(value, form), list(map(as_code, form.rows)), len(form.columns)
        return {as_code(name): dict(zip(rows, cells[at::width], strict=True)) for at, name in enumerate(form.columns)}

    def as_plain(self, form: TableForm, entries: list[Any]) -> Any:
        expected, width = self.expected(form), len(form.columns)
        cells = [entries[start : start + width] for start in range(0, len(entries), width)]
        return {"labels": expected["rows"], "columns": expected["columns"], "cells": cells}

    def source(self, variable: str, value: Any, form: TableForm) -> str:
        columns = "".join(f"    {name!r}: {column!r},\n" for name, column in self.answer(value, form).items())
        return f"{variable} = pd.DataFrame({{\n{columns}}})"

    def positions(self, form: TableForm, value: Any) -> Any:
        if not is_frame(value):
            return None
        rows, columns = _labels(value)
        down, across = places_among(form.rows, rows)[:, None], places_among(form.columns, columns)
        return np.where((down < 0) | (across < 0), -1, down * len(columns) + across).ravel()

    def open(self, stored: dict[str, Any], value: Any) -> TableForm:
        form = super().open(stored, value)
        if (self.positions(form, value) < 0).any():
            raise ValueError("its rows and columns are not the ones that were issued")
        return form

    def entry_name(self, form: TableForm, entry: int) -> str:
        row, column = divmod(entry, len(form.columns))
        return f"({' '.join(form.rows[row])}, {' '.join(form.columns[column])})"
