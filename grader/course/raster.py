"""A picture drawn straight onto Matplotlib's renderer, at a quarter of the cost of a figure with axes.

Positions are in CSS pixels from the bottom left corner. Widths of lines and sizes of markers and type are in points.
"""

import math
import warnings
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from grader.course.figures import DOTS_PER_INCH, SHARPNESS, drawing

SHADES = (0.12, 0.32, 0.55, 0.8, 1.0)  # Of each ink on white. Three inks then fit four bits a pixel.

_TO_DOTS = Affine2D().scale(SHARPNESS).frozen()
_PAPER = 0xFFFFFFFF


class Stroke(NamedTuple):
    colour: str
    width: float
    dashed: bool = False


class Marker(NamedTuple):
    shape: str
    colour: str
    size: float
    alpha: float = 1.0
    hollow: bool = False


class Raster:
    def __init__(self, width: int, height: int) -> None:
        self._renderer: Any = RendererAgg(int(width * SHARPNESS), int(height * SHARPNESS), DOTS_PER_INCH)
        self._pixels = np.asarray(self._renderer.buffer_rgba()).view("<u4")[..., 0]
        self._pixels.fill(_PAPER)
        self._inks = {(0.0, 0.0, 0.0)}

    def line(self, points: Any, stroke: Stroke, within: Bbox | None = None, filled: bool = False) -> None:
        """A point of NaN leaves a gap."""
        pen = self._pen(stroke.colour, stroke.width)
        if stroke.dashed:
            pen.set_dashes(0, [3.7 * stroke.width, 1.6 * stroke.width])
        if within:
            pen.set_clip_rectangle(within.transformed(_TO_DOTS))
        self._renderer.draw_path(pen, Path(points), _TO_DOTS, to_rgb(stroke.colour) if filled else None)

    def points(self, points: Any, marker: Marker) -> None:
        pen = self._pen(marker.colour, marker.size / 5.2 if marker.hollow else 0)
        pen.set_snap(False)
        fill = None if marker.hollow else (*to_rgb(marker.colour), marker.alpha)
        self._renderer.draw_markers(pen, *_outline(marker.shape, marker.size), Path(points), _TO_DOTS, fill)

    def text(self, at: Any, text: str, size: int, ha: str = "center", va: str = "center", **style: Any) -> float:
        """Returns its width. `style` is as for Matplotlib's `Text`."""
        if not text or not math.isfinite(at[0] + at[1]):
            return 0
        stamp, left, bottom = _stamp(text, size, ha=ha, va=va, **style)
        x, y = round(at[0] * SHARPNESS) + left, round(at[1] * SHARPNESS) + bottom
        if abs(x) < 1e6 and abs(y) < 1e6:  # The renderer refuses a place that is far outside.
            self._renderer.draw_image(self._renderer.new_gc(), x, y, stamp)
        return float(stamp.shape[1] / SHARPNESS)

    def picture(self) -> Image.Image:
        """With a palette. Most of a plot is paper, so only the rest is looked up."""
        palette, nearest = _palette(frozenset(self._inks))
        inked = np.flatnonzero(self._pixels != _PAPER)
        rgb = self._pixels.ravel()[inked]
        indices = np.zeros(self._pixels.shape, np.uint8)
        indices.ravel()[inked] = nearest[(rgb << 7 & 0x7C00) | (rgb >> 6 & 0x3E0) | (rgb >> 19 & 0x1F)]
        picture = Image.fromarray(indices)
        picture.putpalette(palette)
        return picture

    def _pen(self, colour: str, width: float) -> Any:
        ink = to_rgb(colour)
        if len(set(ink)) > 1:  # A grey is a shade of black.
            self._inks.add(ink)
        pen = self._renderer.new_gc()
        pen.set_foreground(ink)
        pen.set_linewidth(width)
        return pen


@cache
def _outline(shape: str, size: float) -> tuple[Path, Any]:
    style = MarkerStyle(shape)
    return style.get_path(), (style.get_transform() + Affine2D().scale(size * DOTS_PER_INCH / 72)).frozen()


@lru_cache(maxsize=2048)
def _stamp(text: str, size: int, **style: Any) -> tuple[Any, int, int]:
    """The text's pixels, and their corner. Text is slow to draw, and most of it is the same for many students."""
    words = Text(0, 0, text, fontsize=size, color="black", parse_math=False, **style)  # It can come from a data file.
    with drawing, warnings.catch_warnings(action="ignore"):  # About letters that the font lacks.
        words.set_figure(_figure())
        box = words.get_window_extent(RendererAgg(1, 1, DOTS_PER_INCH)).padded(2)
        left, bottom = math.floor(box.x0), math.floor(box.y0)
        renderer: Any = RendererAgg(math.ceil(box.width), math.ceil(box.height), DOTS_PER_INCH)
        words.set_position((-left, -bottom))
        words.draw(renderer)
    return np.asarray(renderer.buffer_rgba())[::-1].copy(), left, bottom


@cache
def _figure() -> Figure:
    """Text takes its scale from one."""
    return Figure(dpi=DOTS_PER_INCH)


@cache
def _palette(inks: frozenset[tuple[float, float, float]]) -> tuple[bytes, Any]:
    """White and the inks' shades, and the nearest of them to each colour of five bits a channel."""
    shades = [1 - shade * (1 - np.array(ink)) for ink in sorted(inks) for shade in SHADES]
    colours = np.array([np.ones(3), *shades])
    every = np.indices((32, 32, 32)).reshape(3, -1).T / 31
    nearest = ((colours**2).sum(axis=1) - 2 * every @ colours.T).argmin(axis=1)
    return np.rint(255 * colours).astype(np.uint8).tobytes(), nearest.astype(np.uint8)
