"""A question's givens as Python code: written out, packed if a table is long, or read from a file if it is huge."""

import base64
import csv
import io
import json
import math
import re
import textwrap
import zlib
from collections.abc import Callable
from typing import Any

from grader.core.givens import CATEGORIES, DATES, entries_of, is_table

PACKED_LINES = 8  # They grow wider and not more: editors scroll code sideways.
ROWS_PREVIEWED = 5

# Text that `read_csv` would take for a number, a truth or a gap.
_NOT_READ_AS_TEXT = re.compile(r"(?i)[-+.,\de ]*|n/?a|<na>|#n/?a.*|-?nan|null|none|true|false|[-+]?inf(inity)?")


def literal(value: Any) -> str:
    if is_table(value):
        return _frame(value, lambda _, entries: _wrapped(entries))
    if isinstance(value, list):
        return f"np.array({_wrapped(value)})"
    if not isinstance(value, dict):
        return repr(value)
    entries = entries_of(value)
    return _typed(value, repr(entries) if isinstance(entries, str) else _wrapped(entries))


def packed(variable: str, table: dict[str, Any]) -> str:
    """Statements that give the very same table as `literal`, in a few lines. JSON keeps every bit of a float."""
    columns = {name: _with_nan(entries_of(column)) for name, column in table.items()}
    text = base64.b64encode(zlib.compress(json.dumps(columns, separators=(",", ":")).encode())).decode()
    width = max(88, math.ceil(len(text) / PACKED_LINES))
    lines = "\n".join(text[start : start + width] for start in range(0, len(text), width))
    typed = any(isinstance(column, dict) for column in table.values())
    frame = _frame(table, lambda name, _: f"_columns[{name!r}]") if typed else "pd.DataFrame(_columns)"
    return (
        f"import base64, json, zlib  # The table has {rows_in(table)} rows, so it is packed.\n"
        f'_columns = json.loads(zlib.decompress(base64.b64decode("""\n{lines}""")))\n{variable} = {frame}'
    )


def preview(variable: str, table: dict[str, Any]) -> str:
    """For a page, where a long table is only to be recognised."""
    first = as_csv({name: entries_of(column)[:ROWS_PREVIEWED] for name, column in table.items()}).decode()
    return f"# {variable} has {rows_in(table)} rows, and starts:\n{textwrap.indent(first.rstrip(), '# ')}"


def rows_in(table: dict[str, Any]) -> int:
    return len(entries_of(next(iter(table.values()))))


def _frame(table: dict[str, Any], code_for: Callable[[str, list[Any]], str]) -> str:
    columns = {name: _typed(column, code_for(name, entries_of(column))) for name, column in table.items()}
    return "pd.DataFrame({\n" + "".join(f"    {name!r}: {code},\n" for name, code in columns.items()) + "})"


def _typed(column: Any, entries: str) -> str:
    if not isinstance(column, dict):
        return entries
    if DATES in column:
        return f"pd.to_datetime({entries}, format='ISO8601')"
    return f"pd.Categorical({entries}, {_levels(column)})"


def _with_nan(entries: list[Any]) -> list[Any]:
    if None not in entries or any(isinstance(entry, str) for entry in entries):
        return entries
    return [math.nan if entry is None else entry for entry in entries]


def _levels(column: dict[str, Any]) -> str:
    return f"categories={column[CATEGORIES]!r}, ordered={column['ordered']}"


def _wrapped(values: list[Any]) -> str:
    words = [value for value in values if isinstance(value, str)]
    text = repr(values) if words else repr(values).replace("None", "np.nan")
    if any(" " in word for word in words):
        return text  # A line break could fall inside the text.
    return "\n        ".join(textwrap.wrap(text, 88, break_long_words=False, break_on_hyphens=False))


def _holds_floats(entries: list[Any]) -> bool:
    return float in (types := set(map(type, entries))) and types <= {float, int, type(None)}


def as_csv(table: dict[str, Any]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([table, *zip(*map(entries_of, table.values()), strict=True)])
    return text.getvalue().encode()


def reading(file: str, table: dict[str, Any]) -> str:
    """The call that gives the table back with its types."""
    types, dates, ambiguous = {}, [], False
    for name, column in table.items():
        if isinstance(column, dict) and DATES in column:
            dates.append(name)
            continue
        words = {entry for entry in entries_of(column) if isinstance(entry, str)}
        if any(map(_NOT_READ_AS_TEXT.fullmatch, words)):
            types[name], ambiguous = "str", True
        if isinstance(column, dict):
            types[name] = f"pd.CategoricalDtype({_levels(column)})"
    arguments = [repr(file)]
    floats = [name for name, column in table.items() if isinstance(column, list) and _holds_floats(column)]
    if floats:  # The last bit can differ when pandas reads them itself.
        arguments += [f"converters=dict.fromkeys({floats!r}, lambda text: float(text or 'nan'))"]
    arguments += [f"parse_dates={dates!r}, date_format='ISO8601'"] if dates else []
    arguments += ["dtype={" + ", ".join(f"{name!r}: {code}" for name, code in types.items()) + "}"] if types else []
    arguments += ["keep_default_na=False, na_values=['']"] if ambiguous else []
    return f"pd.read_csv({', '.join(arguments)})"
