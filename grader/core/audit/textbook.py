"""Students who work by the textbook's routes, whether or not the author thought of them.

An author's steps are closed boxes, so a step is recognised by its value: if it equals, say, the slope of one column on
another, then these students find that slope by hand, in their own way.
"""

import itertools
import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from grader.core.audit.students import written_down
from grader.core.variant import Variant

ROUTES = ("a table of deviations", "the short formula for sums", "z-scores", "the covariance")
MOST_COLUMNS = 10
# Nobody works through more rows than this in place of a library's fit, but its variances and covariance are at hand.
MOST_FITTED_ROWS = 50
PANDAS_PLACES = 6  # To which it prints those.


@np.errstate(all="ignore")
def by_hand(variant: Variant, exact: dict[str, Any]) -> dict[str, dict[str, float]]:
    """For each route, what it gives for the steps that are recognised. `exact` holds every step's value."""
    # Whole numbers are left out, since they can be anything by coincidence.
    unknown = {name: value for name, value in exact.items() if isinstance(value, float) and value % 1}
    large_fits = {name for name, value in exact.items() if np.max(getattr(value, "nobs", 0)) > MOST_FITTED_ROWS}
    long = {name for name in unknown if large_fits & variant.exercise.main_ancestors[name]}
    found: dict[str, dict[str, float]] = {route: {} for route in ROUTES}
    keep = partial(written_down, places=variant.stored.places)
    for x, y in itertools.permutations(_columns(variant, exact), 2):
        if len(x) != len(y):
            continue
        true = _statistics(x, y, ROUTES[0], lambda value: value)
        names = {
            step: name for step in unknown for name in true if math.isclose(unknown[step], true[name], rel_tol=1e-9)
        }
        for route in ROUTES if names else ():
            worked = _statistics(keep(x), keep(y), route, keep)
            found[route] |= {step: worked[name] for step, name in names.items() if step not in long}
        if copied := {step: name for step, name in names.items() if step in long}:
            worked = _statistics(x, y, "the covariance", keep, PANDAS_PLACES)
            found["the covariance"] |= {step: worked[name] for step, name in copied.items()}
        unknown = {step: value for step, value in unknown.items() if step not in names}
    return found


def _columns(variant: Variant, exact: dict[str, Any]) -> list[Any]:
    """What a student might fit a line to: the givens, their logs, and the columns that the author works out."""
    givens = list(_complete(variant.value(name) for name in variant.inputs))
    steps = variant.exercise.steps
    own = _complete(value for name, value in exact.items() if not steps[name].from_block or name.endswith(("xs", "ys")))
    columns = [*givens, *(np.log(column) for column in givens if column.min() > 0), *own]
    return list({column.round(9).tobytes(): column for column in columns}.values())[:MOST_COLUMNS]


def _complete(values: Any) -> Iterator[Any]:
    for value in values:
        if getattr(value, "ndim", 0) == 1 and len(value) > 2 and value.dtype.kind in "iuf":
            column = np.asarray(value, dtype=float)
            if np.isfinite(column).all() and np.ptp(column):
                yield column


def _statistics(x: Any, y: Any, route: str, keep: Any, printed: int | None = None) -> dict[str, float]:
    """`keep` is applied to every value that is written down. With `printed` places, software gives the moments."""
    n, x_bar, y_bar = len(x), keep(x.mean()), keep(y.mean())
    dx, dy = keep(x - x_bar), keep(y - y_bar)
    if route == "the short formula for sums":
        pairs = ((x, x, x_bar**2), (y, y, y_bar**2), (x, y, x_bar * y_bar))
        sxx, syy, sxy = (keep(keep(first @ second) - n * means) for first, second, means in pairs)
    else:
        sxx, syy, sxy = (keep(keep(products).sum()) for products in (dx**2, dy**2, dx * dy))
    var_x, var_y, cov = (keep(total / (n - 1)) for total in (sxx, syy, sxy))
    if printed:
        (var_x, cov), (_, var_y) = np.cov(x, y).round(printed)
    sd_x, sd_y = keep(np.sqrt(var_x)), keep(np.sqrt(var_y))
    if route == "z-scores":
        r = keep(keep(keep(dx / sd_x) * keep(dy / sd_y)).sum() / (n - 1))
        b = keep(r * sd_y / sd_x)
    elif route == "the covariance":
        r, b = keep(cov / (sd_x * sd_y)), keep(cov / var_x)
    else:
        r, b = keep(sxy / np.sqrt(sxx * syy)), keep(sxy / sxx)
    a, r_squared = keep(y_bar - b * x_bar), keep(r**2)
    from_residuals = keep(keep(y - keep(a + b * x)) ** 2).sum()
    ssr = keep({"z-scores": syy * (1 - r_squared), ROUTES[0]: from_residuals}.get(route, syy - b * sxy))
    s2 = keep(ssr / (n - 2))
    se = keep(np.sqrt(s2 / sxx))
    t = keep(r * np.sqrt(n - 2) / np.sqrt(1 - r_squared) if route == "z-scores" else b / se)
    statistics = (sxx, sxy, var_x, cov, sd_x, r, r_squared, b, a, ssr, s2, keep(np.sqrt(s2)), se, t)
    return dict(zip("sxx sxy var cov sd r r2 b a ssr s2 s se t".split(), statistics, strict=True))  # noqa: SIM905
