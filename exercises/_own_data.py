"""A sample of two variables: rows of the instructor's own file if there is one, or else a story's."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from exercises._relations import Relation
from exercises._samples import Givens, measured, one_of
from grader import Columns, Data
from solutions.arrays import Vector

PLACES = 4  # As many as a question's table shows.
OWN = Data(least=5, formulas=False)


def own_or_story(
    rng: Generator, stories: Sequence[Relation], n: int, csv: Columns | None, x: str | None, y: str | None
) -> Givens:
    """Givens with `data` (x, y) and a `story` (intro, x, y, own). Print its x and y with the `text` filter."""
    if csv is None and x is None and y is None:
        story = one_of(rng, stories)
        return {"story": story.labels | {"own": False}, "data": story.sample(rng, n)}
    if csv is not None:
        table = OWN.own_table(csv, x=x, y=y)[0].frame
        if abs(table.corr().iloc[0, 1]) > 0.999:
            raise ValueError(f"{x!r} and {y!r} lie almost exactly on a line, so all students would get the same answer")
    sample = OWN.draw(rng, n, csv, x=x, y=y)["data"]
    (x_words, xs), (y_words, ys) = (_presented(name, column.to_numpy(dtype=float)) for name, column in sample.items())
    intro = f"These {n} rows were drawn at random from a larger data file."
    return {"story": {"intro": intro, "x": x_words, "y": y_words, "own": True}, "data": {"x": xs, "y": ys}}


def _presented(heading: str, values: Vector) -> tuple[str, Vector]:
    """The column's description and values, scaled up if a few decimals would not show its variance."""
    spread = values.std(ddof=1)
    factor = 10 ** math.ceil(-math.log10(spread)) if spread < 0.5 else 1
    values = measured(values * float(factor), PLACES)
    # Large integers would overflow, without a warning, in a student's sum of squares.
    whole = (values % 1 == 0).all() and np.abs(values).max() < 1e6
    return f"“{heading}”" + (f" × {factor:,}" if factor > 1 else ""), values.astype(int) if whole else values
