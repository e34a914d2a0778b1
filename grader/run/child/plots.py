"""Capturing the Matplotlib figures that a person is to mark."""

import base64
import io
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

MOST_IN_A_CELL = 6
MOST_RENDERED = 60
MOST_BYTES = 4_000_000  # Of all together, which leaves the answers most of what a notebook may report.
LONGEST_SIDE = 1200  # Pixels.
DPI = 110


class Plots:
    """Those that the job's `plot_cells` draw or show, and those that its `plot_answers` hold."""

    def __init__(self, job: dict[str, Any], held: dict[str, Any], send: Callable[..., None]) -> None:
        self.cells, self.variables, self.held, self.send = set(job["plot_cells"]), job["plot_answers"], held, send
        self.is_watching = False
        self.shown: list[Any] = []  # In this cell.
        self.rendered: list[Any] = []
        self.sent_as: dict[str, list[Any]] = {}  # The figures last sent for each variable.
        self.renders, self.bytes = 0, 0
        if self.cells and (pyplot := sys.modules.get("matplotlib.pyplot")):
            close = pyplot.close

            def closing(*args: Any, **kwargs: Any) -> None:  # `show` closes too.
                self._notice_open()
                close(*args, **kwargs)

            vars(pyplot)["close"] = closing

    def begin_cell(self, number: int) -> None:
        self.is_watching, self.shown = number in self.cells, []

    def notice(self, value: Any) -> None:
        for figure in figures_of(value) if self.is_watching else ():
            if figure not in self.shown and len(self.shown) < MOST_IN_A_CELL:
                self.shown.append(figure)

    def due(self) -> list[tuple[Any, list[str]]]:
        """At the end of a cell: each figure to send, with the variables that hold it."""
        self._notice_open()
        due = list(self.shown)
        holds = {name: figures_of(self.held[name]) for name in self.variables}
        for name, figures in holds.items():
            due += [figure for figure in figures if figure.stale or figure not in self.sent_as.get(name, ())]
        self.sent_as = holds
        return [(figure, [name for name in holds if figure in holds[name]]) for figure in dict.fromkeys(due)]

    def render(self, figure: Any, variables: list[str]) -> None:
        if self.renders >= MOST_RENDERED:
            return
        self.renders += 1
        file = io.BytesIO()
        with suppress(Exception):  # The marker is then told that there is no picture.
            dpi = min(DPI, LONGEST_SIDE / max(figure.get_size_inches()))
            figure.savefig(file, format="png", dpi=dpi, bbox_inches="tight")
            if self.bytes + file.tell() <= MOST_BYTES:
                self.bytes += file.tell()
                self.rendered += [] if figure in self.rendered else [figure]
                self.send("picture", self.rendered.index(figure), variables, base64.b64encode(file.getvalue()).decode())
        figure.stale = False  # Until the notebook changes it.

    def _notice_open(self) -> None:
        if self.is_watching and (helpers := sys.modules.get("matplotlib._pylab_helpers")):
            for manager in helpers.Gcf.get_all_fig_managers():
                self.notice(manager.canvas.figure)


def figures_of(value: Any, depth: int = 3) -> list[Any]:
    """Of a figure, axes, line or seaborn grid, or of a collection of them, as plotting functions return."""
    matplotlib = sys.modules.get("matplotlib.figure")
    with suppress(Exception):
        if matplotlib and depth:
            is_collection = isinstance(value, (list, tuple, dict)) or getattr(value, "dtype", None) == "O"
            if is_collection:
                members = value.values() if isinstance(value, dict) else value
                inner = (figures_of(member, depth - 1) for member, _ in zip(members, range(20), strict=False))
                return list(dict.fromkeys(figure for figures in inner for figure in figures))[:MOST_IN_A_CELL]
            figure = getattr(getattr(value, "figure", None), "figure", None)  # Twice, for a subfigure's axes.
            if isinstance(figure, matplotlib.Figure) and figure.axes:
                return [figure]
    return []
