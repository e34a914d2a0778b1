"""Following a notebook's answers and givens as it runs."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from grader.core.givens import entries_of, is_table, thawed
from grader.core.plain import is_placeholder, plain
from grader.run.child.dependence import Dependence, Place


class Answers:
    """An answer is the last value that its variable held, and `...` is no value."""

    def __init__(
        self, job: dict[str, Any], namespace: dict[str, Any], send: Callable[..., None], dependence: Dependence
    ) -> None:
        self.namespace, self.send, self.dependence = namespace, send, dependence
        self.held: dict[str, Any] = dict.fromkeys(job["answers"], ...)
        self.cell = 0  # The one that is running.
        self.set_in: dict[str, int] = {}
        self.reported: dict[str, set[Place]] = {}
        self.unchecked: dict[str, Any] = dict(job["givens"])
        self.forgiving = job["forgiving"]
        if self.forgiving:
            # The notebook's own cells replace these. They matter where a set-up cell was deleted or moved.
            namespace.update({name: thawed(value) for name, value in job["givens"].items()}, np=np, pd=pd)

    def after_statement(self, after_failure: Place | None) -> None:
        """After a failure in its cell, a statement can give an answer, but not replace an earlier cell's."""
        namespace, held = self.namespace, self.held
        for name in [name for name, value in held.items() if namespace.get(name, value) is not value]:
            if is_placeholder(namespace[name]):
                if self.forgiving and held[name] is not ...:
                    namespace[name] = held[name]  # An untouched answer cell below the real one undoes nothing.
            elif after_failure and self.set_in.get(name, self.cell) != self.cell:
                namespace[name] = held[name]
                self.dependence.lose([name], {after_failure})
            else:
                held[name], self.set_in[name] = namespace[name], self.cell
                self.send("set", name, plain(namespace[name]))
                self._check_givens(name.partition("_")[0] + "_")

    def report_dependence(self, at_end: bool = False) -> None:
        """A function depends on what it reads when it is called, which is known only at the end."""
        affected = self.dependence.affected
        for name in self.held if at_end and affected else (affected.keys() | self.reported.keys()) & self.held.keys():
            places = self.dependence.behind([name]) if at_end and self.held[name] is not ... else affected.get(name)
            if (places or set()) != self.reported.get(name, set()):
                self.reported[name] = places or set()
                self.send("affected", name, sorted(self.reported[name]))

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
        if type(value) in (int, float, str) and value == issued:
            return True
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
