"""The scatter plot that an exercise's texts can show. Every student has several, so it is drawn without a figure."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from grader.course.figures import image_tag
from grader.course.raster import Marker, Raster, Stroke

COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]  # Safe for colour blindness.
SHAPES = "os^DvP<"  # One for each colour, so that groups differ in print too.
LEFT, RIGHT, TOP, BOTTOM = 64, 16, 14, 46


def scatter(
    x: Any,
    y: Any,
    *,
    alt: str,
    xlabel: str = "x",
    ylabel: str = "y",
    title: str = "",
    lines: Sequence[Sequence[float]] = (),
    line_names: Sequence[str] = (),
    curve: tuple[Any, Any] | None = None,
    cross: tuple[float, float] | None = None,
    groups: Any = None,
    labels: Sequence[Any] = (),
    arrows: bool = False,
    xlim: Sequence[float] | None = None,
    ylim: Sequence[float] | None = None,
    size: tuple[int, int] = (480, 320),
) -> str:
    """`lines` holds (intercept, slope) pairs, and `cross` a point to draw axes through.

    With `arrows`, each point is a vector from the origin, and the angle between two is marked.
    """
    x, y, (width, height) = np.asarray(x, dtype=float), np.asarray(y, dtype=float), size
    if x.shape != y.shape:
        raise ValueError(f"x and y must be as long as each other, but have {x.size} and {y.size} values")
    top = TOP + (18 if title else 0) + (20 if groups is not None or line_names else 0)
    across, up = _Scale(x, xlim, LEFT, width - RIGHT, spacing=48), _Scale(y, ylim, BOTTOM, height - top, spacing=30)
    plot = _Plot(width, height, across, up)
    plot.add_axes(str(xlabel), str(ylabel))
    plot.text((across.middle, height - 24), str(title), 10, va="baseline", fontweight="bold")
    named = list(zip(plot.add_lines(lines, curve, cross), line_names, strict=False))
    if arrows:
        plot.add_arrows(x, y)
    plot.add_legend(named if arrows else plot.add_points(x, y, groups) + named)
    plot.add_labels(x, y, labels, lines)
    return image_tag(plot.picture(), alt, compress_type=zlib.Z_RLE)  # Quicker, and nearly as small.


class _Scale:
    """One axis: the values at its ends, round values to label, and where on the raster a value lies."""

    def __init__(self, values: Any, limits: Sequence[float] | None, start: int, end: int, spacing: int) -> None:
        self.start, self.end, self.middle = start, end, (start + end) / 2
        low, high = map(float, (np.nanmin(values), np.nanmax(values)) if limits is None else limits)
        padding = 0 if limits is not None and low != high else (high - low or 1.0) / 40
        ticks: Any = _locator(max(3, (end - start) // spacing)).tick_values(low - padding, high + padding)
        if padding:
            low, high = max(ticks[0], 0) if low >= 0 else ticks[0], ticks[-1]
        self.ends = np.array([low, high])
        self.ticks = ticks[(ticks >= low - 1e-9 * abs(low)) & (ticks <= high + 1e-9 * abs(high))]

    def __call__(self, values: Any) -> Any:
        low, high = self.ends
        return self.start + (np.asarray(values, dtype=float) - low) * ((self.end - self.start) / (high - low))

    def labelled(self) -> list[tuple[float, str]]:
        texts = (f"{round(tick, 12) + 0.0:.10g}".replace("-", "\N{MINUS SIGN}") for tick in self.ticks.tolist())
        return list(zip(self(self.ticks).tolist(), texts, strict=True))


@lru_cache
def _locator(most: int) -> MaxNLocator:
    return MaxNLocator(most, steps=[1, 2, 5, 10])


class _Plot(Raster):
    def __init__(self, width: int, height: int, across: _Scale, up: _Scale) -> None:
        super().__init__(width, height)
        self.across, self.up = across, up
        self.frame = Bbox([[across.start, up.start], [across.end, up.end]])

    def place(self, x: Any, y: Any) -> Any:
        return np.column_stack([self.across(x), self.up(y)])

    def add_axes(self, xlabel: str, ylabel: str) -> None:
        left, bottom, right, top = self.across.start, self.up.start, self.across.end, self.up.end
        grid, gap = [], (np.nan, np.nan)
        for x, text in self.across.labelled():
            grid += [(x, bottom), (x, top), gap]
            self.text((x, bottom - 5), text, 9, va="top")
        for y, text in self.up.labelled():
            grid += [(left, y), (right, y), gap]
            self.text((left - 5, y), text, 9, ha="right", va="center_baseline")
        self.line(np.reshape(grid, (-1, 2)), Stroke("#e0e0e0", 1))
        self.line([(left, top), (left, bottom), (right, bottom)], Stroke("#000000", 1))
        self.text((self.across.middle, bottom - 24), xlabel, 10, va="top")
        self.text((left - 46, self.up.middle), ylabel, 10, va="bottom", rotation=90, rotation_mode="anchor")

    def add_lines(self, lines: Sequence[Sequence[float]], curve: Any, cross: Any) -> list[Stroke]:
        ends = self.across.ends
        paths = [(ends, intercept + slope * ends) for intercept, slope in lines] + ([curve] if curve else [])
        strokes = [Stroke("#333333" if n % 2 else "#b3261e", 1.5, dashed=n > 0) for n in range(len(paths))]
        for path, stroke in zip(paths, strokes, strict=True):
            self.line(self.place(*path), stroke, self.frame)
        for path in [([cross[0]] * 2, self.up.ends), (ends, [cross[1]] * 2)] if cross else ():
            self.line(self.place(*path), Stroke("#555555", 0.8, dashed=True), self.frame)
        return strokes

    def add_points(self, x: Any, y: Any, groups: Any) -> list[tuple[Any, str]]:
        """Returns each group's entry for the legend."""
        size, alpha = (6, 0.8) if len(x) <= 30 else (4.5, 0.8) if len(x) <= 120 else (3, 0.55)
        if groups is None:
            self.points(self.place(x, y), Marker("o", COLOURS[0], size, alpha))
            return []
        members, named = np.asarray(groups), []
        for n, name in enumerate(dict.fromkeys(members.tolist())):
            # Outlines, so that one group's point does not hide another's.
            marker = Marker(SHAPES[n % 7], COLOURS[n % 7], 1.15 * size, hollow=True)
            self.points(self.place(x, y)[members == name], marker)
            named.append((marker, str(name)))
        return named

    def add_arrows(self, x: Any, y: Any) -> None:
        origin, stroke = complex(self.across(0), self.up(0)), Stroke(COLOURS[0], 1.5)
        for tip in self.across(x) + 1j * self.up(y):
            arrow = tip + np.exp(1j * np.angle(tip - origin)) * np.array([-10, -10 + 4j, -1, -10 - 4j, -10])
            self.line([(point.real, point.imag) for point in (origin, *arrow)], stroke, filled=True)
        if len(x) == 2:
            first, second = x + 1j * y
            turns = np.angle(first) + np.angle(second * first.conjugate()) * np.linspace(0, 1, 31)
            arc = 0.3 * min(abs(first), abs(second)) * np.exp(1j * turns)
            self.line(self.place(arc.real, arc.imag), Stroke("#333333", 1))
            self.text(self.place(1.4 * arc[15].real, 1.4 * arc[15].imag)[0], "\N{GREEK SMALL LETTER THETA}", 10)

    def add_legend(self, named: Sequence[tuple[Marker | Stroke, str]]) -> None:
        x, y = float(self.across.start), self.up.end + 11
        for look, name in named:
            if isinstance(look, Marker):
                self.points([(x + 10, y)], look)
            else:
                self.line([(x, y), (x + 19, y)], look)
            x += 28 + self.text((x + 23, y), str(name), 9, ha="left", va="center_baseline")

    def add_labels(self, x: Any, y: Any, labels: Sequence[Any], lines: Sequence[Sequence[float]]) -> None:
        """Each goes on the side of its point that faces away from the first line."""
        for label, point, (across, up) in zip(labels, zip(x, y, strict=True), self.place(x, y), strict=False):
            above = right = True
            if len(lines):
                intercept, slope = lines[0]
                above = point[1] >= intercept + slope * point[0]
                right = above != (slope > 0)
            at = (across + (4 if right else -4), up + (4 if above else -4))
            self.text(at, str(label), 9, ha="left" if right else "right", va="bottom" if above else "top")
