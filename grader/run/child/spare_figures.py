"""Empty figures that the warm process makes for its children, since a pair of axes costs more than most plots on it.

A notebook gets one only where it asks for the same thing: a plain figure of any size and its first plain axes, while
Matplotlib's settings are unchanged. Anything else is made as usual.
"""

import functools
import sys
from typing import Any

_SPARES = 6
_PLAIN_FIGURE = {"dpi": None, "facecolor": None, "edgecolor": None, "frameon": True}


class SpareFigures:
    def __init__(self) -> None:
        self.pyplot: Any = sys.modules["matplotlib.pyplot"]
        self.settings = dict(dict.items(self.pyplot.rcParams))
        self.managers: list[Any] = []
        self.axes_for: dict[Any, Any] = {}
        self.new_manager, self.add_subplot = self.pyplot.new_figure_manager, self.pyplot.Figure.add_subplot

        @functools.wraps(self.new_manager)
        def new_manager(*args: Any, **options: Any) -> Any:
            return self._spare_manager(args, options) or self.new_manager(*args, **options)

        @functools.wraps(self.add_subplot)
        def add_subplot(figure: Any, /, *args: Any, **options: Any) -> Any:
            axes = self._spare_axes(figure, args, options)
            return self.add_subplot(figure, axes) if axes else self.add_subplot(figure, *args, **options)

        vars(self.pyplot)["new_figure_manager"], self.pyplot.Figure.add_subplot = new_manager, add_subplot

    def restock(self) -> None:
        while len(self.managers) < _SPARES:
            manager = self.new_manager(0)
            figure = manager.canvas.figure
            self.axes_for[figure] = self.add_subplot(figure)
            figure.delaxes(self.axes_for[figure])
            self.managers.append(manager)

    def _settings_are_unchanged(self) -> bool:
        return dict.__eq__(self.settings, self.pyplot.rcParams)

    def _spare_manager(self, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
        plain = _PLAIN_FIGURE | {"FigureClass": self.pyplot.Figure, "figsize": options.get("figsize")}
        is_plain = options.keys() == plain.keys() and all(options[name] is plain[name] for name in plain)
        if not (self.managers and is_plain and self._settings_are_unchanged()):
            return None
        match args, options["figsize"] if options["figsize"] is not None else self.settings["figure.figsize"]:
            case [number], [int() | float() as width, int() | float() as height]:
                manager = self.managers.pop()
                manager.num = number
                manager.canvas.figure.set_size_inches(width, height, forward=False)
                return manager
        return None

    def _spare_axes(self, figure: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
        axes = self.axes_for.pop(figure, None)
        is_plain = all(name in ("sharex", "sharey") and value is None for name, value in options.items())
        if not (axes and is_plain and self._settings_are_unchanged()):
            return None
        whole = axes.get_subplotspec()
        match args:
            case [] | [111] | [1, 1, 1]:
                axes.set_subplotspec(whole)  # The figure's margins may have changed.
            case [place] if isinstance(place, type(whole)):
                axes.set_subplotspec(place)
            case _:
                return None
        return axes
