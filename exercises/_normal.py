"""Areas and quantiles of the normal distribution, as blocks. Software and a printed table are both right."""

import numpy as np
from scipy.special import ndtr, ndtri

from grader import Block, NormalTable

# `side` is "below" or "above".
Area = Block("z", "side")


@Area.step(valid=(0, 1))
def area(z: float, side: str) -> float:
    """The area {{ side }} $z = {{ z }}$ is {{ area }}, from a table{% if in_notebook %} or from
    `scipy.stats.norm.{{ "cdf" if side == "below" else "sf" }}({{ z }})`{% endif %}."""
    return float(ndtr(z) if side == "below" else 1 - ndtr(z))


def for_table(z: float) -> float:
    """A printed table has z to two places. A tie is rounded away from zero."""
    return round(z * (1 + 1e-9), 2)


def in_table(z: float) -> float:
    """The area below z, to a printed table's four places."""
    return round(float(ndtr(for_table(z))), 4)


area.shortcut("printed_table", lambda z, side: in_table(z) if side == "below" else 1 - in_table(z))
area.look_up(lambda z, side: NormalTable())
area.slip("other_tail", lambda area: 1 - area, "This is the area on the other side. Draw the curve, and shade it.")

Quantile = Block("below")
z = Quantile.step("z", lambda below: ndtri(below))
z.look_up(lambda below: NormalTable())
# A table's reader takes the entry on either side, or the point halfway between them, as 1.645 is.
z.shortcut("printed_table", lambda below: np.floor(100 * ndtri(below)) / 100)
z.shortcut("printed_table", lambda below: np.ceil(100 * ndtri(below)) / 100)
z.shortcut("printed_table", lambda below: round(ndtri(below), 3))
