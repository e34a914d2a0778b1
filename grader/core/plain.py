"""Any Python object as small, plain data: a number, a bool, text, a list, labelled values, or a note of what it was.

This file and `reading.py` are copied into each handout, so they keep to Python 3.9 and its standard library.
"""

import decimal
import math
import numbers
import types
from typing import Any

MOST_ENTRIES = 10_000
MOST_CHARACTERS = 5_000
_BLANK_BODIES = ((lambda: None).__code__.co_code, (lambda: ...).__code__.co_code)


def plain(value: Any, depth: int = 0) -> Any:
    """None stands for the `...` placeholder, and {"found": words} for what cannot be an answer."""
    try:
        return _plain(value, depth)
    except Exception:
        return {"found": f"a value of type {type(value).__name__[:60]} that could not be read"}


def is_placeholder(value: Any) -> bool:
    """`...`, or a function that does nothing but return it, as the handout's own does."""
    if type(value) is not types.FunctionType:
        return value is ...
    constants = value.__code__.co_consts
    return value.__code__.co_code in _BLANK_BODIES and all(c is None or c is ... or type(c) is str for c in constants)


def label_of(label: Any) -> list[str]:
    """The label of a row or a column, with a text for each of its levels."""
    levels = label if isinstance(label, tuple) else (label,)
    texts = [str(level)[:100].encode(errors="replace").decode().removesuffix(" 00:00:00") for level in levels[:5]]
    return [text for text in texts if text]


def _plain(value: Any, depth: int) -> Any:
    if is_placeholder(value):
        return None
    if isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str(value)[: MOST_CHARACTERS if depth == 0 else 100].encode(errors="replace").decode()
    libraries = {kind.__module__.partition(".")[0] for kind in type(value).__mro__}
    if isinstance(value, (numbers.Real, decimal.Decimal)) or ("sympy" in libraries and _is_sympy_number(value)):
        number = float(value)
        if math.isfinite(number):
            return number
        return {"found": "NaN (not a number)" if math.isnan(number) else "infinity"}
    if not libraries.isdisjoint(("numpy", "pandas", "sympy")) and hasattr(value, "shape") and depth < 3:
        return _array(value, "pandas" in libraries, depth)
    if isinstance(value, dict) and value and depth == 0:
        return _mapping(value)
    if isinstance(value, (list, tuple, range, set, frozenset)) and depth < 3:
        return _collection(value, depth)
    if value is None:
        return {"found": "None"}
    return {"found": "a function" if callable(value) else f"a value of type {type(value).__name__[:60]}"}


def _is_sympy_number(value: Any) -> bool:
    return bool(getattr(value, "is_number", False))


def _is_column(value: Any) -> bool:
    return len(value) > 1 if isinstance(value, (list, tuple)) else getattr(value, "ndim", 0) > 0 and value.size > 1


def _array(value: Any, from_pandas: bool, depth: int) -> Any:
    if math.prod(value.shape) > MOST_ENTRIES:
        return {"found": f"more than {MOST_ENTRIES} values"}
    if from_pandas and depth == 0 and value.ndim == 2:
        return _table(value.index, value.columns, value.to_numpy(dtype=object).tolist())
    array = value.to_numpy() if from_pandas else value
    entries = (array.squeeze() if hasattr(array, "squeeze") else array).tolist()
    entries = [entries] if value.shape and not isinstance(entries, list) else entries
    index = getattr(value, "index", None) if from_pandas and depth == 0 else None
    if index is not None and (index.name or list(index) != list(range(len(index)))):
        return _labelled(index, entries)
    return _plain(entries, depth)


def _collection(value: Any, depth: int) -> Any:
    if len(value) > (MOST_ENTRIES if depth == 0 else 1):
        return {"found": f"a list of {len(value)} values"}
    if depth == 0 and value and all(map(_is_column, value)):
        if len(value) == 1:
            return plain(next(iter(value)))  # A whole column, typed between the brackets of a list.
        return _table(range(len(value)), range(len(value[0])), value)
    entries = [plain(entry, depth + 1) for entry in value]
    if depth > 0 and entries:
        return entries[0]
    return {"set": sorted(entries, key=str)} if isinstance(value, (set, frozenset)) else entries


def _mapping(value: dict[Any, Any]) -> Any:
    """Labelled numbers, or a table as `pd.DataFrame` would take it: a dict of columns."""
    columns = list(value.values())
    if all(isinstance(column, dict) for column in columns):
        return _table(columns[0], value, [[column.get(row) for column in columns] for row in columns[0]])
    if all(map(_is_column, columns)):
        return _table(range(len(columns[0])), value, list(zip(*columns)))  # noqa: B905
    return _labelled(value, columns) if len(value) <= MOST_ENTRIES else {"found": f"more than {MOST_ENTRIES} values"}


def _labelled(labels: Any, entries: list[Any]) -> dict[str, Any]:
    return {"labels": [label_of(label) for label in labels], "values": [plain(entry, 1) for entry in entries]}


def _table(rows: Any, columns: Any, cells: Any) -> dict[str, Any]:
    if len(rows) * len(columns) > MOST_ENTRIES or any(len(row) != len(columns) for row in cells):
        return {"found": "a table that is too large, or whose rows differ in length"}

    def cell(value: Any) -> Any:
        is_label = hasattr(value, "strftime") or hasattr(value, "closed_left")  # A date, a period or a bin.
        entry = " ".join(label_of(value)) if is_label else plain(value, 1)
        return entry if isinstance(entry, (float, bool, str)) else None

    return {
        "labels": [label_of(label) for label in rows],
        "index_names": [str(name)[:100] for name in getattr(rows, "names", ()) if name is not None],
        "columns": [label_of(label) for label in columns],
        "cells": [[cell(value) for value in row] for row in cells],
    }
