"""The statistical tables from which a step can be read on paper. Each computes its own entries."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np

CRITICAL_PLACES = 3
USUAL_TAILS = (0.1, 0.05, 0.025, 0.01, 0.005)
_NAMES = {"t": "$t$", "chi2": r"$\chi^2$", "f": "$F$"}


@dataclass(frozen=True)
class Grid:
    """A table as it is printed. Its texts are Markdown."""

    title: str
    note: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


def _row(heading: str, values: Iterable[float], places: int) -> tuple[str, ...]:
    return heading, *(f"{value:.{places}f}" for value in values)


class LookUp:
    is_enough = True  # Whether its digits settle the step.

    def grid(self) -> Grid:
        raise NotImplementedError


@dataclass(frozen=True)
class NormalTable(LookUp):
    """The area below z, for z to two places, to four places."""

    def grid(self) -> Grid:
        return _normal()


@lru_cache(maxsize=1)
def _normal() -> Grid:
    from scipy.special import ndtr

    hundredths = np.arange(10) / 100
    rows = tuple(_row(f"{tenths / 10:.1f}", ndtr(tenths / 10 + hundredths), 4) for tenths in range(40))
    note = (
        "Round $z$ to two decimal places: the row has the first, and the column the second. The area below $-z$ is 1 "
        "minus the area below $z$. To find $z$ from an area, take the nearest entry."
    )
    return Grid("The standard normal distribution: the area below $z$", note, _row("$z$", hundredths, 2), rows)


@dataclass(frozen=True)
class BinomialTable(LookUp):
    """The probability of each count, to three places."""

    n: int
    p: float

    def grid(self) -> Grid:
        from scipy.special import binom  # Much quicker to import than scipy.stats.

        n, chances = self.n, np.unique([round(float(self.p), 10), *(np.arange(2, 19) / 20)])
        rows = tuple(_row(str(k), binom(n, k) * chances**k * (1 - chances) ** (n - k), 3) for k in range(n + 1))
        title = f"The binomial distribution: the probability of exactly $k$ successes in {self.n} trials"
        note = "Each column is for one probability of success. An answer from this table needs only its three places."
        return Grid(title, note, ("$k$", *(f"{chance:g}" for chance in chances)), rows)


@dataclass(frozen=True)
class CriticalTable(LookUp):
    """Critical values to three places, among them the one with `tail` above it. `df` is a pair for F.

    For a decision, give the `statistic`: if three places cannot settle it, the paper supplies the p-value instead.
    """

    distribution: Literal["t", "chi2", "f"]
    df: Any
    tail: float
    statistic: float = math.inf

    @property
    def is_enough(self) -> bool:  # type: ignore[override]
        critical = _critical(self.distribution, self.tail, *np.atleast_1d(self.df))
        return bool(np.all(np.mod(self.df, 1) == 0)) and abs(self.statistic - critical) > 10.0**-CRITICAL_PLACES

    def grid(self) -> Grid:
        tail = round(float(self.tail), 10)
        if self.distribution == "f":
            return _f_grid(tail, _around(self.df[0], 6), _around(self.df[1], 20))
        tails = tuple(sorted({tail, *USUAL_TAILS}, reverse=True))
        return _grid(self.distribution, tails, _around(self.df, 30 if self.distribution == "t" else 15))


def _around(df: float, count: int) -> range:
    """A fixed run of rows, whose ends do not give the degrees of freedom away."""
    first = (int(df) - 1) // count * count + 1
    return range(first, first + count)


def _critical(distribution: str, tail: Any, *df: Any) -> Any:
    from scipy import special

    if distribution == "f":
        return special.fdtri(*df, 1 - np.asarray(tail))
    return -special.stdtrit(*df, tail) if distribution == "t" else special.chdtri(*df, tail)


@lru_cache(maxsize=64)
def _grid(distribution: str, tails: Sequence[float], degrees: range) -> Grid:
    rows = [_row(str(df), _critical(distribution, tails, df), CRITICAL_PLACES) for df in degrees]
    if distribution == "t":
        rows.append(_row("∞", _critical("t", tails, 1e12), CRITICAL_PLACES))
    note = "Each row is for a number of degrees of freedom, and each column for the area above the value."
    header = ("df", *(f"{tail:g}" for tail in tails))
    return Grid(f"Critical values of the {_NAMES[distribution]} distribution", note, header, tuple(rows))


@lru_cache(maxsize=64)
def _f_grid(tail: float, numerators: range, denominators: range) -> Grid:
    rows = tuple(_row(str(df), _critical("f", tail, numerators, df), CRITICAL_PLACES) for df in denominators)
    note = "Each column is for the numerator's degrees of freedom, and each row for the denominator's."
    title = f"Critical values of the {_NAMES['f']} distribution, with an area of {tail:g} above them"
    return Grid(title, note, ("df", *map(str, numerators)), rows)
