"""A sample of two variables: rows of the instructor's own file if there is one, or else a story's."""

import difflib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from exercises._relations import Relation
from exercises._samples import Givens, measured, one_of
from solutions import moments
from solutions.arrays import Vector

Columns = dict[str, list[float] | list[str]]

SPARE_ROWS = 5  # Beyond the sample's size, so that students get different rows.
LARGEST = 1e15
PLACES = 4  # As many as a question's table shows.
MOST_TRIES = 200


def own_or_story(
    rng: Generator, stories: Sequence[Relation], n: int, csv: Columns | None, x: str | None, y: str | None
) -> Givens:
    """Givens with `data` (x, y) and a `story` (intro, x, y, own). Print its x and y with the `text` filter."""
    if csv is None:
        if x is not None or y is not None:
            raise ValueError('x and y name columns of a data file: add csv = "file.csv"')
        story = one_of(rng, stories)
        return {"story": story.labels | {"own": False}, "data": story.sample(rng, n)}
    x, y = _heading(csv, "x", x), _heading(csv, "y", y)
    rows = _usable_rows(_Source(csv, x, y), n)
    for _ in range(MOST_TRIES):
        chosen = rows[rng.choice(len(rows), n, replace=False)]
        if np.ptp(chosen, axis=0).all():
            (x_words, xs), (y_words, ys) = _presented(x, chosen[:, 0]), _presented(y, chosen[:, 1])
            intro = f"These {n} rows were drawn at random from a larger data file."
            return {"story": {"intro": intro, "x": x_words, "y": y_words, "own": True}, "data": {"x": xs, "y": ys}}
    raise ValueError(f"in samples of {n} rows, {x!r} or {y!r} nearly always has a single value: raise n")


def _heading(csv: Columns, option: str, name: str | None) -> str:
    numeric = [heading for heading, column in csv.items() if column and not isinstance(column[0], str)]
    offer = f"Its columns of numbers are: {', '.join(map(repr, numeric)) or 'none'}."
    if name is None:
        raise ValueError(f'say which column of the csv file to use, with {option} = "name". {offer}')
    alike = [heading for heading in csv if heading.casefold().split() == name.casefold().split()]
    if name not in csv and len(alike) != 1:
        close = difflib.get_close_matches(name, csv, n=1)
        raise ValueError(f"the csv file has no column {name!r}. {f'Did you mean {close[0]!r}?' if close else offer}")
    heading = name if name in csv else alike[0]
    if heading not in numeric:
        raise ValueError(f"column {heading!r} of the csv file has cells that are not numbers. {offer}")
    return heading


@dataclass(frozen=True, eq=False)
class _Source:
    """Compared by the file's identity, so that a long file is checked once and not for every student."""

    csv: Columns
    x: str
    y: str

    def __hash__(self) -> int:
        return hash((id(self.csv), self.x, self.y))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Source) and self.csv is other.csv and (self.x, self.y) == (other.x, other.y)


@lru_cache(maxsize=16)
def _usable_rows(source: _Source, n: int) -> Vector:
    x, y = source.x, source.y
    if x == y:
        raise ValueError(f"x and y both name column {x!r}: choose two different columns")
    rows: Vector = np.array([source.csv[x], source.csv[y]], dtype=float).T
    rows = rows[~np.isnan(rows).any(axis=1)]
    if len(rows) < n + SPARE_ROWS:
        raise ValueError(
            f"the csv file has {len(rows)} rows with both {x!r} and {y!r}, and n = {n} needs {n + SPARE_ROWS} "
            "so that students get different samples: lower n or add rows"
        )
    for heading, column in zip((x, y), rows.T, strict=True):
        if np.abs(column).max() > LARGEST:
            raise ValueError(f"column {heading!r} has a value beyond {LARGEST:g}: use larger units")
        if not np.ptp(column):
            raise ValueError(f"column {heading!r} has the same value in every usable row, so it has no correlation")
    if abs(moments.correlation(rows[:, 0], rows[:, 1])) > 0.999:
        raise ValueError(f"{x!r} and {y!r} lie almost exactly on a line, so all students would get the same answer")
    return rows


def _presented(heading: str, values: Vector) -> tuple[str, Vector]:
    """The column's description and values, scaled up if a few decimals would not show its variance."""
    spread = values.std(ddof=1)
    factor = 10 ** math.ceil(-math.log10(spread)) if spread < 0.5 else 1
    values = measured(values * float(factor), PLACES)
    # Large integers would overflow, without a warning, in a student's sum of squares.
    whole = (values % 1 == 0).all() and np.abs(values).max() < 1e6
    return f"“{heading}”" + (f" × {factor:,}" if factor > 1 else ""), values.astype(int) if whole else values
