"""Steps' values: the numbers inside them, and copies that no other step can change.

pandas is slow to import and many exercises never use it, so its objects are known by their attributes.
"""

import sys
from collections.abc import Hashable
from functools import cache
from typing import Any

import numpy as np

FIGURES = 3  # The fewest significant figures that an answer is asked to.
_NUMBER = (int, float, np.integer, np.floating)


def is_frame(value: Any) -> bool:
    return hasattr(value, "iloc") and value.ndim == 2


def is_series(value: Any) -> bool:
    return hasattr(value, "iloc") and value.ndim == 1


def is_labelled(value: Any) -> bool:
    """Whole numbers without a name are row numbers, such as `dropna` leaves, and no labels."""
    if is_series(value):
        return value.index.name is not None or value.index.dtype.kind not in "iu"
    return isinstance(value, dict)


def _is_number(value: Any) -> bool:
    return isinstance(value, _NUMBER) and not isinstance(value, bool)


def number_columns(frame: Any) -> list[int]:
    return [place for place, dtype in enumerate(frame.dtypes) if dtype.kind in "iuf"]


def numbers_in(value: Any) -> Any:
    """A float, or a flat array of them with a table's rows one after another. None if it holds no numbers."""
    if _is_number(value):
        return np.float64(value)
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in "iuf" or not value.size:
            return None
        return value.astype(float).ravel() if value.ndim else np.float64(value)
    if isinstance(value, dict):
        return np.array(list(value.values()), dtype=float) if value and all(map(_is_number, value.values())) else None
    if is_series(value) and value.dtype.kind in "iuf" and value.size:
        return value.to_numpy(dtype=float, na_value=np.nan)
    if is_frame(value) and value.size and (columns := number_columns(value)):
        return value.iloc[:, columns].to_numpy(dtype=float, na_value=np.nan).ravel()
    return None


def with_numbers(value: Any, numbers: Any) -> Any:
    """`value` with its type and labels, and these numbers in place of its own."""
    if not np.ndim(numbers):
        return np.float64(numbers)
    if isinstance(value, np.ndarray):
        return numbers.reshape(value.shape)
    if isinstance(value, dict):
        return dict(zip(value, numbers, strict=True))
    if is_series(value):
        return type(value)(numbers, value.index, name=value.name)
    frame = value.copy()
    for place, column in zip(number_columns(value), numbers.reshape(len(value), -1).T, strict=True):
        if not np.array_equal(column, frame.iloc[:, place]):  # Whole numbers may be categories, and keep their type.
            frame.isetitem(place, column)
    return frame


def counts_in(value: Any) -> Any:
    """For each of `numbers_in`, whether its type is that of a count."""
    if isinstance(value, dict):
        return np.array([isinstance(entry, (int, np.integer)) for entry in value.values()])
    if is_frame(value):
        return np.tile([value.dtypes.iloc[place].kind in "iu" for place in number_columns(value)], len(value))
    return np.bool_(value.dtype.kind in "iu" if hasattr(value, "dtype") else isinstance(value, int))


def sizes_of(value: Any, numbers: Any) -> Any:
    """The size that decides how each number is rounded. A list's entries share their units; labelled ones do not."""
    sizes = np.abs(numbers)
    return sizes if not np.ndim(sizes) or is_labelled(value) or is_frame(value) else np.fmax.reduce(sizes)


def places_for(sizes: Any, places: int) -> Any:
    """`places`, or as many more as three significant figures need."""
    small = sizes < 10.0 ** (FIGURES - 1 - places)
    if not (small.any() if isinstance(small, np.ndarray) else small):  # `np.any` is slow on one number.
        return places
    # What is left when large numbers cancel is tiny and has few binary digits. It stands for zero.
    small = small & (sizes >= 1e-12) & ~((sizes < 1e-6) & (np.float32(sizes) == sizes))
    needed = FIGURES - 1 - np.floor(np.log10(np.where(small, sizes, 1)))
    return np.where(small, needed, places).astype(int)[()]


def rounded(numbers: Any, places: Any) -> Any:
    """As `np.round`, but each entry may have places of its own."""
    scale = 10.0**places
    return np.rint(numbers * scale) / scale


def without_point(value: Any) -> Any:
    """A whole float as an int, which prints as 310 and not as 310.0. Anything else as it is."""
    return int(value) if isinstance(value, float) and abs(value) < 1e15 and value % 1 == 0 else value


def as_printed(numbers: Any, places: int) -> Any:
    """As statsmodels' `summary()` prints them: to `places` decimals, or as many figures if very large or small."""
    texts = (f"{n:.{places}{'f' if 1e-4 <= abs(n) < 1e4 else 'g'}}" for n in np.ravel(numbers))
    return np.array(list(map(float, texts))).reshape(np.shape(numbers))[()]


def identity(value: Any, numbers: Any) -> Hashable:
    """The same for values that differ by floating-point noise alone."""
    if numbers is None:
        plain = value.tolist() if isinstance(value, np.ndarray) else value
        entries = tuple(plain.items()) if isinstance(plain, dict) else plain
        entries = tuple(entries) if isinstance(entries, list) else entries
        try:
            hash(entries)
        except TypeError:
            return id(value)
        return entries
    if not np.ndim(numbers):
        return f"{numbers + 0.0:.8e}"
    largest = np.fmax.reduce(np.abs(numbers)) or 1.0
    return f"{largest:.8e}", ((numbers / largest).round(9) + 0.0).tobytes()


def fresh(value: Any) -> Any:
    """A copy for one call of an author's function, which may then do with it what it likes."""
    if isinstance(value, (float, int, str)):
        return value
    if type(value) is dict:
        return {key: fresh(entry) for key, entry in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(fresh, value))
    if isinstance(value, (np.ndarray, set, dict)) or hasattr(value, "memory_usage"):
        return value.copy()
    return value


def set_apart(value: Any) -> None:
    """Keeps later calls of an author's functions from changing what this one returned."""
    figure = getattr(value, "figure", None)
    if not hasattr(figure, "savefig"):
        _lock(value)
    elif pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)  # Or the next student's points would be drawn on top of these.


def _lock(value: Any, depth: int = 2) -> None:
    """A fitted model costs too much to copy for each call, so its arrays are made read-only instead."""
    if not depth or hasattr(value, "memory_usage"):
        return
    for inner in getattr(value, "__dict__", {}).values():
        if isinstance(inner, np.ndarray):
            inner.flags.writeable = False
        else:
            _lock(inner, depth - 1)


def also_by_position(series: Any) -> Any:
    """Unless its labels are numbers, `means[0]` can only mean the first, as it does for any other list."""
    return series if is_labelled(series) and series.index.dtype.kind in "iuf" else _positional_series()(series)


@cache
def _positional_series() -> Any:
    import pandas as pd

    class Series(pd.Series):
        def __getitem__(self, key: Any) -> Any:
            by_position = not isinstance(key, slice) and np.asarray(key).dtype.kind in "iu"
            return self.iloc[key] if by_position else super().__getitem__(key)

        def copy(self, deep: bool = True) -> Any:  # type: ignore[misc]
            return Series(super().copy(deep))

    return Series
