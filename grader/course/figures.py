"""Matplotlib figures as images for Markdown. They are PNG, since Colab draws no SVG there."""

import base64
import io
import sys
import threading
import warnings
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from markupsafe import escape

from grader.core.kinds.plot import ModelFigure
from grader.core.variant import Variant

PIXELS_PER_INCH = 96  # As CSS counts them.
SHARPNESS = 1.5  # Pixels in the file for each on the page.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]  # Safe for colour blindness.
MARKERS = "os^DvP<"  # One for each colour, so that groups differ in print too.
WORDS: dict[str, Any] = {"fontsize": 10, "parse_math": False}  # Labels can come from an instructor's file.
LEFT, RIGHT, TOP, BOTTOM = 64, 16, 14, 46

_drawing = threading.RLock()  # Matplotlib's fonts, and the axes that `scatter` keeps, are shared.


def figure(drawn: Any, *, alt: str) -> str:
    """Any figure, or the axes or seaborn grid that belongs to one."""
    return image(_png(drawn), alt)


def image(png: bytes, alt: str) -> str:
    from PIL import Image

    return _image(Image.open(io.BytesIO(png)).convert("RGB"), alt, colours=256)


def model_figure(variant: Variant, part: str) -> bytes:
    """That of a `Plot`, as a PNG."""
    try:
        return _png(variant.value(part))
    except Exception as error:
        raise variant.exercise.steps[part].rule.crash(error) from error


def _png(drawn: Any) -> bytes:
    if isinstance(drawn, ModelFigure):
        with _drawing:
            drawn = drawn.drawn
    if isinstance(drawn, np.ndarray) and drawn.size:  # The axes of several panels.
        drawn = drawn.flat[0]
    whole = getattr(drawn, "figure", drawn)
    if not hasattr(whole, "savefig"):
        raise ValueError(f"a Matplotlib figure is needed, not {type(drawn).__name__}")
    file = io.BytesIO()
    with _drawing:
        whole.savefig(file, format="png", dpi=PIXELS_PER_INCH * SHARPNESS, bbox_inches="tight", facecolor="white")
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(whole)  # Or it would keep one for every student.
    return file.getvalue()


def _image(picture: Any, alt: str, colours: int) -> str:
    from PIL import Image

    if not alt.strip():
        raise ValueError("a figure needs alt text, for students who cannot see it")
    file = io.BytesIO()
    # A palette makes the file a third of the size, and every handout holds several.
    picture.quantize(colours, Image.Quantize.FASTOCTREE).save(file, "png")
    source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    return f'<img alt="{escape(" ".join(alt.split()))}" width="{round(picture.width / SHARPNESS)}" src="{source}">'


@cache
def _axes() -> Any:
    """Kept from plot to plot, since making axes and their ticks costs more than drawing them."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    axes = FigureCanvasAgg(Figure(dpi=PIXELS_PER_INCH * SHARPNESS, facecolor="white")).figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    axes.xaxis.set_visible(False)  # `_scale` draws each by itself.
    axes.yaxis.set_visible(False)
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
    from PIL import Image

    x, y, (width, height) = np.asarray(x, dtype=float), np.asarray(y, dtype=float), size
    top = TOP + (18 if title else 0) + (20 if groups is not None or line_names else 0)
    across, up = width - LEFT - RIGHT, height - top - BOTTOM
    with _drawing, warnings.catch_warnings(action="ignore"):  # About letters that the font lacks.
        axes = _axes()
        for artist in (*axes.lines, *axes.texts, *filter(None, [axes.get_legend()])):
            artist.remove()
        axes.figure.set_size_inches(width / PIXELS_PER_INCH, height / PIXELS_PER_INCH)
        axes.set_position((LEFT / width, BOTTOM / height, across / width, up / height))
        (x_ticks, x_ends), (y_ticks, y_ends) = _ticks(x, xlim, across / 48), _ticks(y, ylim, up / 30)
        axes.set_xlim(x_ends)
        axes.set_ylim(y_ends)
        axes.set_title(title, y=1 + (top - 32) / up, fontweight="bold", **WORDS)
        _plot_grid(axes, x_ticks, y_ticks)
        named = list(zip(_plot_lines(axes, lines, curve, cross), line_names, strict=False))
        if arrows:
            _plot_arrows(axes, x, y)
        else:
            named = _plot_points(axes, x, y, groups) + named
        _add_legend(axes, named)
        _add_labels(axes, x, y, labels, lines)
        axes.figure.canvas.draw()
        picture = Image.fromarray(np.asarray(axes.figure.canvas.buffer_rgba())).convert("RGB")
        for scale in (("x", tuple(x_ticks), x_ends, xlabel), ("y", tuple(y_ticks), y_ends, ylabel)):
            layer, corner = _scale(*scale, width, height, top)
            picture.paste(layer, corner, layer)
        return _image(picture, alt, colours=32)


@lru_cache(maxsize=256)
def _scale(
    name: str, ticks: tuple[float, ...], ends: tuple[float, float], label: str, width: int, height: int, top: int
) -> tuple[Any, tuple[int, int]]:
    """The numbers and the label along one axis, and where they go. The axes must already have this size and these ends.

    Text is slow to draw, and most students share their scales with others.
    """
    from PIL import Image

    axes = _axes()
    axis, renderer = getattr(axes, f"{name}axis"), axes.figure.canvas.get_renderer()
    axis.set_ticks(ticks, [f"{round(tick, 12) + 0.0:.10g}".replace("-", "\N{MINUS SIGN}") for tick in ticks])
    axis.set_label_text(label, **WORDS)
    axis.set_label_coords(
        *((0.5, -24 / (height - top - BOTTOM)) if name == "x" else (-46 / (width - LEFT - RIGHT), 0.5))
    )
    renderer.clear()
    axis.set_visible(True)
    axis.draw(renderer)
    axis.set_visible(False)
    layer = Image.fromarray(np.asarray(renderer.buffer_rgba()))
    box = layer.getbbox() or (0, 0, 1, 1)
    return layer.crop(box), box[:2]


def _plot_grid(axes: Any, x_ticks: Any, y_ticks: Any) -> None:
    """As one line with gaps, which is quicker than a line for each tick."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    strokes = [[(x, bottom), (x, top)] for x in x_ticks] + [[(left, y), (right, y)] for y in y_ticks]
    points = np.array([point for stroke in strokes for point in (*stroke, (np.nan, np.nan))]).reshape(-1, 2)
    axes.plot(*points.T, color="#e2e2e2", linewidth=0.8, zorder=0)


def _plot_lines(axes: Any, lines: Sequence[Sequence[float]], curve: Any, cross: Any) -> list[Any]:
    ends = np.array(axes.get_xlim())
    paths = [(ends, intercept + slope * ends) for intercept, slope in lines] + ([curve] if curve else [])
    drawn = [
        axes.plot(*path, "--" if number else "-", color="#333333" if number % 2 else "#b3261e", linewidth=1.5)[0]
        for number, path in enumerate(paths)
    ]
    if cross:
        axes.axvline(cross[0], color="#555555", linestyle="--", linewidth=0.8)
        axes.axhline(cross[1], color="#555555", linestyle="--", linewidth=0.8)
    return drawn


def _plot_points(axes: Any, x: Any, y: Any, groups: Any) -> list[tuple[Any, str]]:
    """Returns each group's entry for the legend."""
    size, alpha = (6, 0.85) if len(x) <= 30 else (4.5, 0.85) if len(x) <= 120 else (3, 0.5)
    if groups is None:
        axes.plot(x, y, "o", color=COLOURS[0], mew=0, markersize=size, alpha=alpha, clip_on=False)
        return []
    members, named = np.asarray(groups), []
    # Outlines, so that one group's point does not hide another's.
    style = {"fillstyle": "none", "mew": size / 4.5, "markersize": 1.15 * size, "clip_on": False}
    for n, name in enumerate(dict.fromkeys(members.tolist())):
        own = members == name
        named.append((axes.plot(x[own], y[own], MARKERS[n % 7], color=COLOURS[n % 7], **style)[0], str(name)))
    return named


def _plot_arrows(axes: Any, x: Any, y: Any) -> None:
    style = {"arrowstyle": "-|>", "color": COLOURS[0], "linewidth": 1.5, "shrinkA": 0, "shrinkB": 0}
    for point in zip(x, y, strict=True):
        axes.annotate("", point, (0, 0), arrowprops=style, fontsize=16)
    if len(x) == 2:
        first, second = x + 1j * y
        turns = np.angle(first) + np.angle(second * first.conjugate()) * np.linspace(0, 1, 31)
        arc = 0.3 * min(abs(first), abs(second)) * (np.cos(turns) + 1j * np.sin(turns))
        axes.plot(arc.real, arc.imag, color="#333333", linewidth=1)
        middle = 1.4 * arc[15]
        axes.text(middle.real, middle.imag, "\N{GREEK SMALL LETTER THETA}", ha="center", va="center", fontsize=10)


def _add_legend(axes: Any, named: list[tuple[Any, str]]) -> None:
    if named:
        layout = {"ncols": len(named), "handletextpad": 0.3, "columnspacing": 0.6, "borderpad": 0, "fontsize": 9}
        legend = axes.legend(*zip(*named, strict=True), loc=(0, 1.02), frameon=False, handlelength=1.6, **layout)
        for text in legend.get_texts():
            text.set_parse_math(False)


def _add_labels(axes: Any, x: Any, y: Any, labels: Sequence[Any], lines: Sequence[Sequence[float]]) -> None:
    """Each goes on the side of its point that faces away from the first line."""
    for label, point in zip(labels, zip(x, y, strict=True), strict=False):
        above = right = True
        if len(lines):
            intercept, slope = lines[0]
            above = point[1] >= intercept + slope * point[0]
            right = above != (slope > 0)
        offset = (3 if right else -3, 3 if above else -3)
        side = {"ha": "left" if right else "right", "va": "bottom" if above else "top"}
        axes.annotate(str(label), point, offset, textcoords="offset points", fontsize=9, parse_math=False, **side)
