"""Givens as plain data for the key, and back. This also runs inside a notebook's process.

A list is a column, and a dict a table of columns. None is a missing value.
"""

import datetime
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

STORY = "story"  # The one given that is not handed out as a variable.
TABLE = "data"  # The table whose columns steps can take by name.
# No variable or sensible column has such a name, so these keys tell a typed column from a table.
DATES, CATEGORIES = "$dates", "$categories"


def frozen(value: Any) -> Any:
    """Plain data, which reads back the same in every version of every library."""
    if isinstance(value, Mapping) or hasattr(value, "columns"):
        return {str(name): frozen(entry) for name, entry in value.items()}
    if str(getattr(value, "dtype", "")) == "category":
        levels = {CATEGORIES: frozen(value.dtype.categories.tolist()), "ordered": bool(value.dtype.ordered)}
        return levels | {"values": frozen(list(value))}
    if isinstance(value, (np.ndarray, np.generic)) and value.dtype.kind == "M":
        value = value.astype("datetime64[us]")  # Finer ones would turn into whole numbers.
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, (list, tuple, range)):
        entries = [frozen(entry) for entry in value]
        if any(map(_is_date, entries)):
            return {DATES: [entry and entry[DATES] for entry in entries]}
        return entries
    return _frozen_scalar(value)


def _frozen_scalar(value: Any) -> Any:
    if isinstance(value, float) and math.isinf(value):
        raise ValueError("a given cannot be infinite")
    if isinstance(value, (str, int, float)):
        return None if value != value else value
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    value = value.to_timestamp() if hasattr(value, "to_timestamp") else value
    if isinstance(value, datetime.date):
        return {DATES: value.isoformat().removesuffix("T00:00:00")}
    raise ValueError(f"givens must be numbers, text, dates, lists or tables, not {type(value).__name__}")


def _is_date(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get(DATES), str)


def is_table(value: Any) -> bool:
    return isinstance(value, dict) and DATES not in value and CATEGORIES not in value


def entries_of(column: Any) -> Any:
    """A column's plain entries, whatever its type."""
    return column.get(DATES, column.get("values")) if isinstance(column, dict) else column


def with_entries(column: Any, entries: list[Any]) -> Any:
    """A column of the same type."""
    return column | {DATES if DATES in column else "values": entries} if isinstance(column, dict) else entries


def thawed(value: Any) -> Any:
    """A given as steps and students have it: an array, a DataFrame, dates or categories."""
    if isinstance(value, list):
        numbers_with_gaps = None in value and not any(isinstance(entry, str) for entry in value)
        return np.array(value, dtype=float if numbers_with_gaps else None)
    if not isinstance(value, dict):
        return value
    import pandas as pd

    if DATES in value:
        return pd.to_datetime(value[DATES], format="ISO8601")
    if CATEGORIES in value:
        return pd.Categorical(value["values"], value[CATEGORIES], value["ordered"])
    return pd.DataFrame({name: thawed(column) for name, column in value.items()})


def check_shapes(givens: dict[str, Any]) -> None:
    for name, value in givens.items():
        if not name.isidentifier():
            raise ValueError(f"{name!r} cannot be the name of a variable")
        if name == TABLE or (is_table(value) and name != STORY):
            columns: list[Any] = [entries_of(column) for column in value.values()] if is_table(value) else [None]
            if not all(isinstance(column, list) for column in columns) or len(set(map(len, columns))) != 1:
                raise ValueError(f"{name!r} must be a table: a dict of columns of one length")
