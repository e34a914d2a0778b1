"""Samples of real data, as row numbers in columns that the whole class shares."""

import hashlib
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from grader.core.givens import entries_of, frozen

ORIGIN = "covary"  # The entry of a DataFrame's `attrs` that holds the population that it was drawn from.


class Sample(Struct, omit_defaults=True):
    """Where a table among the givens came from."""

    columns: dict[str, str]  # Each shared column's digest. The draw made or changed the others.
    rows: list[int] | None = None  # None for all, in their order.
    whole: bool = False  # Everybody has these rows, so that drawing again would not help.


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


class Population:
    """A table of real data. A sample of it keeps its row numbers as the index."""

    def __init__(self, frame: Any) -> None:
        self.frame = frame.reset_index(drop=True)
        self.contents: dict[str, bytes] = {}  # Of the columns that have been used, by digest.
        self._columns: dict[str, tuple[str, list[Any]]] = {}

    def __deepcopy__(self, memo: Any) -> "Population":
        return self  # pandas copies `attrs` in every operation.

    def take(self, rows: Any, columns: list[str], whole: bool) -> Any:
        sample = self.frame.loc[rows, columns]
        for name in sample.select_dtypes("category"):
            sample[name] = sample[name].cat.remove_unused_categories()
        sample.attrs[ORIGIN] = self, whole
        return sample

    def trace(self, rows: list[Any], table: dict[str, Any], whole: bool) -> Sample:
        """A column is shared only if it is found to hold just what those rows do."""
        every_row, shared = range(len(self.frame)), {}
        for name in table if all(type(row) is int and row in every_row for row in rows) else ():
            if name in self.frame:
                digest, entries = self._column(name)
                if msgspec.json.encode([entries[row] for row in rows]) == msgspec.json.encode(entries_of(table[name])):
                    shared[name] = digest
        is_all = len(rows) == len(every_row) and rows == list(every_row)
        return Sample(shared, rows if shared and not is_all else None, whole)

    def _column(self, name: str) -> tuple[str, list[Any]]:
        if name not in self._columns:
            entries = entries_of(frozen(self.frame[name]))
            content = msgspec.json.encode(entries)
            self.contents[digest := digest_of(content)] = content
            self._columns[name] = digest, entries
        return self._columns[name]


def traced(givens: Mapping[str, Any], plain: dict[str, Any]) -> tuple[dict[str, Sample], dict[str, bytes]]:
    """The samples among a draw's givens, and the contents of the columns that they share."""
    samples, contents = {}, dict[str, bytes]()
    for name, value in givens.items():
        if hasattr(value, "columns") and ORIGIN in getattr(value, "attrs", ()):
            population, whole = value.attrs[ORIGIN]
            samples[name] = population.trace(value.index.tolist(), plain[name], whole)
            contents |= {digest: population.contents[digest] for digest in samples[name].columns.values()}
    return samples, contents
