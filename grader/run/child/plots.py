"""Capturing the Matplotlib figures that a person is to mark."""

import base64
import functools
import io
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Any

MOST_IN_A_CELL = 6  # The latest, besides those that answers hold.
MOST_AT_ONCE = 12  # In a cell. Further figures wait for its end, so that a long loop does not render them all.
MOST_RENDERED = 60
MOST_BYTES = 4_000_000  # Of all together, which leaves the answers most of what a notebook may report.
LONGEST_SIDE = 1200  # Pixels.
DPI = 110
_MOST_WAITING = 24  # In a cell. An older figure's memory is freed.

# The share of both limits up to which each sort is captured, so that early trials leave room for an answer.
_NEW_ANSWER, _LATEST, _OTHER = 1.0, 0.8, 0.6

Rendering = Callable[[], AbstractContextManager[None]]


@dataclass(eq=False)
class _State:
    """A figure at one moment."""

    figure: Any
    was_shown: bool = False
    png: bytes | None = None  # None until it is rendered, and empty if that failed.


class Plots:
    """Those that the job's `plot_cells` draw or show, and those that its `plot_answers` hold."""

    def __init__(self, job: dict[str, Any], held: dict[str, Any], send: Callable[..., None]) -> None:
        self.cells, self.variables, self.held, self.send = set(job["plot_cells"]), job["plot_answers"], held, send
        self.is_watching = False
        self.rendering: Rendering | None = None
        self.states: list[_State] = []  # Of this cell, in order.
        self.left_out, self.at_once = 0, 0  # In this cell.
        self.unchanged: set[Any] = set()  # Figures that are as in their last state.
        self.numbers: dict[Any, int] = {}
        self.holds: dict[str, list[Any]] = {}  # Each variable's figures, at the end of the last cell.
        self.renders, self.bytes = 0, 0
        if self.cells and (pyplot := sys.modules.get("matplotlib.pyplot")):
            self._watch(pyplot)

    def begin_cell(self, number: int, rendering: Rendering | None) -> None:
        """Each figure is rendered within `rendering()`. Without it, none is."""
        self.is_watching, self.rendering = number in self.cells, rendering
        self.states, self.left_out, self.at_once = [], 0, 0

    def show(self, value: Any) -> None:
        """It is rendered at once, since the cell may go on to draw something else on it."""
        for figure in figures_of(value) if self.is_watching else ():
            state = self._state_of(figure)
            state.was_shown = True
            if state.png is None and self.at_once < MOST_AT_ONCE:
                self.at_once += 1
                self._render(state, _OTHER)

    def end_cell(self) -> None:
        self._note(_open_figures())
        self.is_watching = False
        shares, holders = self._answers()
        others = [state for state in self.states if state not in shares]
        for state in others[::-1][:MOST_IN_A_CELL]:
            shares[state] = _LATEST if state is others[-1] else _OTHER
        kept = set()
        for state, share in shares.items():
            self._render(state, share)
            if state.png and self.bytes + len(state.png) <= share * MOST_BYTES:
                self.bytes += len(state.png)
                kept.add(state)
        for state in self.states:
            if state in kept or state in holders:  # The grader must know of an answer that has no picture.
                png = base64.b64encode(state.png if state.png and state in kept else b"").decode()
                number = self.numbers.setdefault(state.figure, len(self.numbers))
                self.send("picture", number, holders.get(state, []), png)
            else:
                self.left_out += 1
        if self.left_out:
            self.send("leftout", self.left_out)
        self.unchanged &= {figure for figures in self.holds.values() for figure in figures}  # Lets the rest be freed.

    def _answers(self) -> tuple[dict[_State, float], dict[_State, list[str]]]:
        """The figures of answers that this cell set, changed or showed: each one's share, and its variables."""
        shares: dict[_State, float] = {}
        holders: dict[_State, list[str]] = {}
        in_cell = {state.figure for state in self.states}
        due = []
        for name in self.variables:
            before, figures = self.holds.get(name, []), figures_of(self.held[name])[-MOST_IN_A_CELL:]
            self.holds[name] = figures
            for figure in figures:
                if figure not in before or figure not in self.unchanged or figure in in_cell:
                    due.append((name, figure, _LATEST if figure in before else _NEW_ANSWER))
        for name, figure, share in due:
            state = self._state_of(figure)
            shares[state] = max(share, shares.get(state, 0))
            holders.setdefault(state, []).append(name)
        return shares, holders

    def _state_of(self, figure: Any) -> _State:
        """As it is now."""
        last = next((state for state in reversed(self.states) if state.figure is figure), None)
        if last and figure in self.unchanged:
            return last
        if last and last.png is None:  # It is too late to render that one.
            self.states.remove(last)
            self.left_out += last.was_shown
        self.states.append(_State(figure))
        if len(self.states) > _MOST_WAITING:
            self.unchanged.discard(self.states.pop(0).figure)
            self.left_out += 1
        self._follow(figure)
        return self.states[-1]

    def _follow(self, figure: Any) -> None:
        """Not by `stale` itself, which the notebook resets whenever it draws the figure."""
        self.unchanged.add(figure)
        figure.stale_callback = lambda *args: self.unchanged.discard(figure)

    def _note(self, figures: list[Any]) -> None:
        """To be rendered at the end of the cell."""
        for figure in figures if self.is_watching else ():
            if figure.axes:
                self._state_of(figure)

    def _render(self, state: _State, share: float) -> None:
        if state.png is not None or not self.rendering or self.renders >= share * MOST_RENDERED:
            return
        figure, file, state.png = state.figure, io.BytesIO(), b""
        was_watching, self.is_watching = self.is_watching, False
        with suppress(Exception), self.rendering():  # The marker is then told that a picture is left out.
            self.renders += 1
            dpi = min(DPI, LONGEST_SIDE / max(figure.get_size_inches()))
            figure.savefig(file, format="png", dpi=dpi, bbox_inches="tight")
            state.png = file.getvalue()
        self.is_watching = was_watching
        self._follow(figure)

    def _watch(self, pyplot: Any) -> None:
        show, close, save = pyplot.show, pyplot.close, self._as_no_change(pyplot.Figure.savefig)

        def showing(*args: Any, **kwargs: Any) -> None:
            for figure in _open_figures():
                self.show(figure)
            show(*args, **kwargs)

        def closing(*args: Any, **kwargs: Any) -> None:
            before = _open_figures()
            close(*args, **kwargs)
            still_open = set(_open_figures())
            self._note([figure for figure in before if figure not in still_open])

        @functools.wraps(save)
        def saving(figure: Any, *args: Any, **kwargs: Any) -> None:
            save(figure, *args, **kwargs)
            self.show(figure)

        vars(pyplot).update(show=showing, close=closing)
        pyplot.Figure.savefig, pyplot.Figure.draw = saving, self._as_no_change(pyplot.Figure.draw)

    def _as_no_change(self, method: Callable[..., None]) -> Callable[..., None]:
        """Drawing and saving set some of a figure's properties, but leave it looking the same."""

        @functools.wraps(method)
        def unchanging(figure: Any, *args: Any, **kwargs: Any) -> None:
            was_unchanged = figure in self.unchanged
            method(figure, *args, **kwargs)
            if was_unchanged:
                self.unchanged.add(figure)

        return unchanging


def _open_figures() -> list[Any]:
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    return [manager.canvas.figure for manager in helpers.Gcf.get_all_fig_managers()] if helpers else []


def figures_of(value: Any, depth: int = 3) -> list[Any]:
    """Of a figure, axes, line or seaborn grid, or of a collection of them, as plotting functions return."""
    matplotlib = sys.modules.get("matplotlib.figure")
    with suppress(Exception):
        if matplotlib and depth:
            is_collection = isinstance(value, (list, tuple, dict)) or getattr(value, "dtype", None) == "O"
            if is_collection:
                members = value.values() if isinstance(value, dict) else value
                inner = (figures_of(member, depth - 1) for member, _ in zip(members, range(20), strict=False))
                return list(dict.fromkeys(figure for figures in inner for figure in figures))
            figure = getattr(getattr(value, "figure", None), "figure", None)  # Twice, for a subfigure's axes.
            if isinstance(figure, matplotlib.Figure) and figure.axes:
                return [figure]
    return []
