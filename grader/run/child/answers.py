"""Following a notebook's answers and givens as it runs."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from grader.core.givens import entries_of, is_table, thawed
from grader.core.plain import is_placeholder, plain


class Answers:
    """An answer is the last value that its variable held, and `...` is no value."""

    def __init__(self, job: dict[str, Any], namespace: dict[str, Any], send: Callable[..., None]) -> None:
        self.namespace, self.send = namespace, send
        self.held: dict[str, Any] = dict.fromkeys(job["answers"], ...)
        self.unchecked: dict[str, Any] = dict(job["givens"])
        self.forgiving = job["forgiving"]
        if self.forgiving:
            # The notebook's own cells replace these. They matter where a set-up cell was deleted or moved.
            namespace.update({name: thawed(value) for name, value in job["givens"].items()}, np=np, pd=pd)

    def after_statement(self) -> None:
        namespace = self.namespace
        for name in [name for name, held in self.held.items() if namespace.get(name, held) is not held]:
            if not is_placeholder(namespace[name]):
                self.held[name] = namespace[name]
                self.send("set", name, plain(namespace[name]))
                self._check_givens(name.partition("_")[0] + "_")
            elif self.forgiving and self.held[name] is not ...:
                namespace[name] = self.held[name]  # An untouched answer cell below the real one undoes nothing.

    def at_end(self) -> None:
        for name, value in self.held.items():
            if value is not ... and not isinstance(value, (float, int, str)):
                self.send("set", name, plain(value))  # It may have been changed in place.
        self._check_givens("")

    def _check_givens(self, prefix: str) -> None:
        """At a question's first answer. Later, a student may well convert its data in place."""
        for name in [name for name in self.unchecked if name.startswith(prefix)]:
            issued = self.unchecked.pop(name)
            if name in self.namespace and not _is_as_issued(self.namespace[name], issued):
                self.send("edited", name)


def _is_as_issued(value: Any, issued: Any) -> bool:
    """Sorted rows, added or renamed columns, and leaving out rows that have a gap are no edit."""
    try:
        if not is_table(issued):
            if not _is_numeric(issued):
                return bool(np.all(pd.isna(value) | (value == thawed(issued))))
            return np.shape(value) == np.shape(issued) and np.allclose(value, thawed(issued), 1e-12, 0, equal_nan=True)
        names = [name for name, column in issued.items() if name in value and _is_numeric(column)]
        if all(list(value[name]) == issued[name] for name in names):
            return True
        found, rows = _rows([value[name] for name in names]), _rows([issued[name] for name in names])
        gaps = (None in row for row in zip(*map(entries_of, issued.values()), strict=True))
        complete = Counter(row for row, gap in zip(rows, gaps, strict=True) if not gap)
        return complete <= Counter(found) <= Counter(rows)
    except Exception:
        return False


def _is_numeric(given: Any) -> bool:
    entries = given if isinstance(given, list) else [given]
    return not any(isinstance(entry, (str, dict)) for entry in entries)


def _rows(columns: list[Any]) -> list[tuple[str, ...]]:
    """To fewer digits than reading a file can change."""
    texts = ([f"{entry + 0.0:.10g}" for entry in np.asarray(column, dtype=float)] for column in columns)
    return list(zip(*texts, strict=True))
