"""How near a number must be: the range that honest rounding gives, a margin, or a tolerance that the author states."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from grader.core.bands import USUAL_PLACES
from grader.core.values import rounded

MARGIN = 0.002
WIDE = 0.02  # A stated tolerance beyond this share of the value takes in many methods, right and wrong.
SLACK = 0.51  # Of the last place asked for, which is a little more than rounding can add.
PRINTED_PLACES = 3  # As regression summaries print standard errors.

Valid = tuple[float | None, float | None] | None  # The lowest and highest possible values; None is no bound.


class Closeness(IntEnum):
    APART = 0
    ROUGH = 1  # The value, with too few digits.
    NEAR = 2  # Within the margin.
    EXACT = 3  # Within what rounding gives, or the stated tolerance.


@dataclass(frozen=True)
class Precision:
    """What an author may say about a part's numbers."""

    places: int = USUAL_PLACES
    valid: Valid = None
    rtol: float | None = None
    atol: float | None = None
    shown: int = 0
    percent: bool = False
    printed: int | None = None

    @property
    def stated(self) -> bool:
        return self.rtol is not None or self.atol is not None

    def tolerance(self, exact: Any) -> Any:
        return (self.atol or 0.0) + (self.rtol or 0.0) * np.abs(exact)


def within_margin(given: Any, exact: Any, margin: float) -> Any:
    """There is none between two whole numbers, which are taken for counts."""
    both_whole = (exact % 1 == 0) & (given % 1 == 0)
    return (np.abs(given - exact) <= margin * np.abs(exact)) & ~both_whole


def decimals_of(given: Any) -> Any:
    """The decimal places that each number shows, or 13 if it shows more than 12."""
    places = np.arange(13)[:, None]
    ends = np.abs(given - rounded(given, places)) <= 1e-12 * np.abs(given)
    return np.where(ends.any(axis=0), ends.argmax(axis=0), np.where(np.isnan(given), 0, 13))


def figures_of(given: Any) -> Any:
    """The significant figures that each number shows."""
    return np.floor(np.log10(np.abs(given))) + 1 + decimals_of(given)


def has_enough_figures(given: Any, sizes: Any, decimals: Any, distance: Any) -> Any:
    """Whether a rounded number still says something: two figures, or one as a summary prints it. Anyone can guess 1."""
    as_printed = (distance <= 0.5 * 10.0**-PRINTED_PLACES) & (given != 0)  # 0.060 arrives as 0.06.
    return ((sizes >= 10.0 ** (1 - decimals)) | as_printed) & (np.abs(given) != 1).any()
