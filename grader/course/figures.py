"""Matplotlib figures as images for Markdown. They are PNG, since Colab draws no SVG there."""

import base64
import io
import sys
import threading
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from markupsafe import escape

PIXELS_PER_INCH = 96  # As CSS counts them.
SHARPNESS = 1.5  # Pixels in the file for each on the page.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]  # Safe for colour blindness.
LEFT, RIGHT, TOP, BOTTOM = 64, 16, 14, 46

_drawing = threading.RLock()  # Matplotlib's fonts, and the axes that `scatter` keeps, are shared.


def figure(drawn: Any, *, alt: str) -> str:
    """Any figure, or the axes or seaborn grid that belongs to one."""
    whole = getattr(drawn, "figure", drawn)
    if not hasattr(whole, "savefig"):
        raise ValueError(f"figure() needs a Matplotlib figure, not {type(drawn).__name__}")
    file = io.BytesIO()
    with _drawing:
        whole.savefig(file, format="png", dpi=PIXELS_PER_INCH * SHARPNESS, bbox_inches="tight", facecolor="white")
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(whole)  # Or it would keep one for every student.
    from PIL import Image

    return _image(Image.open(file), alt, colours=256)


def _image(picture: Any, alt: str, colours: int) -> str:
    from PIL import Image

    if not alt.strip():
        raise ValueError("a figure needs alt text, for students who cannot see it")
    file = io.BytesIO()
    # A palette makes the file a third of the size, and every handout holds several.
    picture.convert("RGB").quantize(colours, Image.Quantize.FASTOCTREE).save(file, "png")
    source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    return f'<img alt="{escape(" ".join(alt.split()))}" width="{round(picture.width / SHARPNESS)}" src="{source}">'


@cache
def _axes() -> Any:
    """Kept from plot to plot, since making axes and their ticks costs more than drawing them."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    axes = FigureCanvasAgg(Figure(dpi=PIXELS_PER_INCH * SHARPNESS, facecolor="white")).figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e2e2e2")
    axes.set_axisbelow(True)
    axes.tick_params(labelsize=9, length=0, pad=4)
    return axes


def _ticks(values: Any, limits: Sequence[float] | None, room: float) -> tuple[Any, tuple[float, float]]:
    """Round values to label, and the axis's ends."""
    from matplotlib.ticker import MaxNLocator

    low, high = map(float, (np.nanmin(values), np.nanmax(values)) if limits is None else limits)
    padding = 0 if limits is not None else (high - low or 1.0) / 40
    ticks: Any = MaxNLocator(max(3, int(room)), steps=[1, 2, 5, 10]).tick_values(low - padding, high + padding)
    if limits is None:
        low, high = max(ticks[0], 0) if low >= 0 else ticks[0], ticks[-1]
    return ticks[(ticks >= low - 1e-9 * abs(low)) & (ticks <= high + 1e-9 * abs(high))], (low, high)


def scatter(
    x: Any,
    y: Any,
    *,
    alt: str,
    xlabel: str = "x",
    ylabel: str = "y",
    title: str = "",
    lines: Sequence[Sequence[float]] = (),
    curve: tuple[Any, Any] | None = None,
    cross: tuple[float, float] | None = None,
    groups: Any = None,
    labels: Sequence[Any] = (),
    xlim: Sequence[float] | None = None,
    ylim: Sequence[float] | None = None,
    size: tuple[int, int] = (480, 320),
) -> str:
    """`lines` holds (intercept, slope) pairs, and `cross` a point to draw axes through."""
    from PIL import Image

    x, y, (width, height) = np.asarray(x, dtype=float), np.asarray(y, dtype=float), size
    top = TOP + (18 if title else 0) + (20 if groups is not None else 0)
    across, up = width - LEFT - RIGHT, height - top - BOTTOM
    with _drawing, warnings.catch_warnings(action="ignore"):  # About letters that the font lacks.
        axes = _axes()
        for artist in (*axes.lines, *axes.texts, *filter(None, [axes.get_legend()])):
            artist.remove()
        axes.figure.set_size_inches(width / PIXELS_PER_INCH, height / PIXELS_PER_INCH)
        axes.set_position((LEFT / width, BOTTOM / height, across / width, up / height))
        words = {"fontsize": 10, "parse_math": False}  # Labels can come from an instructor's file.
        for axis, values, limits, room in ((axes.xaxis, x, xlim, across / 48), (axes.yaxis, y, ylim, up / 30)):
            ticks, ends = _ticks(values, limits, room)
            axis.set_ticks(ticks, [f"{round(tick, 12) + 0.0:.10g}".replace("-", "\N{MINUS SIGN}") for tick in ticks])
            (axes.set_xlim if axis is axes.xaxis else axes.set_ylim)(ends)
        # Fixed places, so that Matplotlib need not lay out every tick again to find them.
        axes.set_xlabel(xlabel, **words)
        axes.xaxis.set_label_coords(0.5, -24 / up)
        axes.set_ylabel(ylabel, **words)
        axes.yaxis.set_label_coords(-46 / across, 0.5)
        axes.set_title(title, y=1 + (top - 32) / up, fontweight="bold", **words)
        _plot_lines(axes, lines, curve, cross)
        _plot_points(axes, x, y, groups)
        for label, point in zip(labels, zip(x, y, strict=True), strict=False):
            axes.annotate(str(label), point, (4, 4), textcoords="offset points", fontsize=9, parse_math=False)
        axes.figure.canvas.draw()
        return _image(Image.fromarray(np.asarray(axes.figure.canvas.buffer_rgba())), alt, colours=32)


def _plot_lines(axes: Any, lines: Sequence[Sequence[float]], curve: Any, cross: Any) -> None:
    ends = np.array(axes.get_xlim())
    paths = [(ends, intercept + slope * ends) for intercept, slope in lines] + ([curve] if curve else [])
    for number, path in enumerate(paths):
        axes.plot(*path, "--" if number else "-", color="#333333" if number % 2 else "#b3261e", linewidth=1.5)
    if cross:
        axes.axvline(cross[0], color="#555555", linestyle="--", linewidth=0.8)
        axes.axhline(cross[1], color="#555555", linestyle="--", linewidth=0.8)


def _plot_points(axes: Any, x: Any, y: Any, groups: Any) -> None:
    members = np.zeros(len(x)) if groups is None else np.asarray(groups)
    names = list(dict.fromkeys(members.tolist()))
    style = {"markersize": 6 if len(x) <= 30 else 4.5 if len(x) <= 120 else 3, "alpha": 0.85 if len(x) <= 120 else 0.5}
    drawn = [
        axes.plot(x[members == name], y[members == name], "o", color=COLOURS[n % 7], mew=0, clip_on=False, **style)[0]
        for n, name in enumerate(names)
    ]
    if groups is not None:
        layout = {"ncols": len(names), "handletextpad": 0, "columnspacing": 0.6, "borderpad": 0, "fontsize": 9}
        legend = axes.legend(drawn, map(str, names), loc=(0, 1.02), frameon=False, **layout)
        for text in legend.get_texts():
            text.set_parse_math(False)
