"""Numbers and tables as they stand in an exercise's prose."""

from typing import Any

import numpy as np
from jinja2 import Undefined

from grader.core.bands import USUAL_PLACES
from grader.core.plain import label_of
from grader.core.values import is_frame, is_labelled, is_series, places_for
from grader.templating import as_text


def _places(size: float, places: int | None) -> int:
    return int(places_for(abs(size), USUAL_PLACES)) if places is None else places


def number(value: Any, places: int | None = None) -> str:
    """At most `places` decimals, without trailing zeros. By default four, or three figures of a small number."""
    places = _places(float(value), places)
    if places > 8:
        return f"{value:.3g}"
    text = f"{round(float(value), places) + 0.0:.{places}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def bracketed(value: Any, places: int | None = None) -> str:
    """Fit to follow an operator: a negative number gets brackets."""
    text = number(value, places)
    return f"({text})" if text.startswith("-") else text


def signed(value: Any, places: int | None = None) -> str:
    """Fit to be the next term of a sum: "+ 3" or "- 3"."""
    return f"{'-' if value < 0 else '+'} {number(abs(value), places)}"


def terms(values: Any, places: int = USUAL_PLACES) -> str:
    """A sum written out: "4 + (-2) + 7"."""
    return " + ".join(bracketed(value, places) for value in values)


def table(columns: Any, places: int | None = None, padded: bool = True) -> str:
    """A Markdown table from {heading: column}, a DataFrame or a Series. A missing value leaves its cell empty.

    Numbers that are already rounded must not be `padded`, since the zeros that line them up would be false digits.
    """
    headed = dict(columns) if not (is_frame(columns) or is_series(columns)) else _from_pandas(columns)
    cells = [
        _column(list(column), places) if padded else [_column([value], places)[0] for value in column]
        for column in headed.values()
    ]
    rows = [[column[row] if row < len(column) else "" for column in cells] for row in range(max(map(len, cells)))]
    rules = ["--:" if any(map(_is_number, column)) else "---" for column in headed.values()]
    return "\n" + "".join(f"| {' | '.join(line)} |\n" for line in [list(map(str, headed)), rules, *rows])


def _from_pandas(labelled: Any) -> dict[str, Any]:
    frame = labelled if is_frame(labelled) else labelled.to_frame(labelled.name or "Value")
    columns = {as_text(" ".join(label_of(name))): column for name, column in frame.items()}
    if not is_labelled(frame.iloc[:, 0]):
        return columns
    heading = as_text(", ".join(str(name) for name in frame.index.names if name))
    return {f"{heading} ": [", ".join(label_of(label)) for label in frame.index]} | columns


def _is_number(value: Any) -> bool:
    return isinstance(value, (int, float, np.number)) and value == value


def _column(values: list[Any], places: int | None) -> list[str]:
    """With one number of decimals, so that the points line up."""
    numbers = list(filter(_is_number, values))
    most = min(_places(max(map(abs, numbers), default=1), places), 12)
    decimals = max((len(f"{value:.{most}f}".partition(".")[2].rstrip("0")) for value in numbers), default=0)

    def cell(value: Any) -> str:
        if _is_number(value):
            return f"{round(value, decimals) + 0.0:.{decimals}f}".replace("-", "\N{MINUS SIGN}")
        missing = value is None or str(value) in ("nan", "NaT", "<NA>")
        return "" if missing else as_text(str(value).removesuffix(" 00:00:00"))

    return [cell(value) for value in values]


def printed(value: Any) -> Any:
    """What `{{ value }}` shows."""
    if isinstance(value, (str, Undefined)):
        return value
    if isinstance(value, (float, np.floating)):
        return number(value)
    if isinstance(value, (np.ndarray, list, tuple)) or is_series(value):
        return ", ".join(str(printed(entry)) for entry in value)
    if hasattr(value, "savefig") or hasattr(value, "get_figure"):
        raise ValueError('show a figure with its alt text: {{ figure(name, alt="...") }}')
    return table(value) if is_frame(value) else value
