"""What draws share."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator

from grader import Option
from solutions.arrays import Vector

Givens = dict[str, Any]
Words = dict[str, Any]  # A story as the key stores it. Issued sheets hold these, so no entry may be renamed.
Span = tuple[float, float]
Item = TypeVar("Item")
MOST_GROUPS = 12

HEIGHT_AND_WEIGHT = {
    "x": [70, 63, 72, 60, 66, 70, 74, 65, 62, 67, 65, 68],
    "y": [155, 150, 180, 135, 156, 168, 178, 160, 132, 145, 139, 152],
}
FOUR_POINTS: Givens = {
    "story": {"intro": "Two variables were observed four times.", "x": "the first", "y": "the second"},
    "data": {"x": [10, -2, 7, 1], "y": [4, 8, 6, 14]},
}


def one_of(rng: Generator, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]


def some_of(rng: Generator, options: Iterable[str], count: int) -> list[str]:
    """Their names, for the story."""
    return [str(name) for name in rng.permutation(list(options))[:count]]


def named(options: Iterable[Option], stored: list[str]) -> list[Option]:
    """The options that a story lists: by name, or in format 1 by their text."""
    return [option for each in stored for option in options if each in (option, *option.wordings, *option.was)]


def only(right: str, options: Iterable[Option]) -> dict[Option, bool]:
    return {option: option == right for option in options}


def measured(values: Vector, places: int) -> Vector:
    """Rounded as a table would show them. Whole numbers become integers, and -0.0 becomes 0.0."""
    return values.round(places) + 0 if places > 0 else values.round(places).astype(int)


def to_figures(value: float, figures: int) -> float:
    """A round number for a prompt, whatever the units of the data."""
    return float(f"{value:.{figures}g}")


def noise(rng: Generator, spread: float, n: int) -> Vector:
    """Normal errors, cut off so that no story meets an absurd value."""
    return spread * np.clip(rng.normal(size=n), -2.5, 2.5)


def persistent(shocks: Any, share: float) -> Any:
    """AR(1) series along the last axis, in which `share` of each value lasts. They vary as much as the shocks do."""
    series = np.array(shocks, dtype=float)
    for t in range(1, series.shape[-1]):
        series[..., t] = share * series[..., t - 1] + np.sqrt(1 - share**2) * series[..., t]
    return series


def evenly(rng: Generator, n: int) -> Vector:
    """One point in each of n slices of 0 to 1, so that there is no gap or clump."""
    return (np.arange(n) + rng.uniform(size=n)) / n


def levels_of(column: Any) -> list[Any]:
    """The groups in a column, sorted. One with too many is refused, since it probably holds measurements."""
    levels = sorted(set(column.dropna().tolist()))
    if len(levels) > MOST_GROUPS:
        raise ValueError(f"column {column.name!r} has over {MOST_GROUPS} different values: use one of categories")
    return levels


def check_size(n: int, least: int, most: int) -> None:
    if not isinstance(n, int) or not least <= n <= most:
        raise ValueError(f"n must be from {least} to {most}, and a whole number")
