"""A question's givens as Python code, and a long table as a CSV file with the code that reads it."""

import csv
import io
import re
import textwrap
from typing import Any

from grader.core.givens import CATEGORIES, DATES, entries_of, is_table

# Text that `read_csv` would take for a number, a truth or a gap.
_NOT_READ_AS_TEXT = re.compile(r"(?i)[-+.,\de ]*|n/?a|<na>|#n/?a.*|-?nan|null|none|true|false|[-+]?inf(inity)?")


def literal(value: Any) -> str:
    if is_table(value):
        columns = "".join(f"    {name!r}: {_column(column)},\n" for name, column in value.items())
        return f"pd.DataFrame({{\n{columns}}})"
    return f"np.array({_column(value)})" if isinstance(value, list) else _column(value)


def _column(value: Any) -> str:
    if not isinstance(value, dict):
        return _wrapped(value) if isinstance(value, list) else repr(value)
    if DATES in value:
        dates = repr(value[DATES]) if isinstance(value[DATES], str) else _wrapped(value[DATES])
        return f"pd.to_datetime({dates}, format='ISO8601')"
    return f"pd.Categorical({_wrapped(value['values'])}, {_levels(value)})"


def _levels(column: dict[str, Any]) -> str:
    return f"categories={column[CATEGORIES]!r}, ordered={column['ordered']}"


def _wrapped(values: list[Any]) -> str:
    words = [value for value in values if isinstance(value, str)]
    text = repr(values) if words else repr(values).replace("None", "np.nan")
    if any(" " in word for word in words):
        return text  # A line break could fall inside the text.
    return "\n        ".join(textwrap.wrap(text, 88, break_long_words=False, break_on_hyphens=False))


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
    arguments += [f"parse_dates={dates!r}, date_format='ISO8601'"] if dates else []
    arguments += ["dtype={" + ", ".join(f"{name!r}: {code}" for name, code in types.items()) + "}"] if types else []
    arguments += ["keep_default_na=False, na_values=['']"] if ambiguous else []
    return f"pd.read_csv({', '.join(arguments)})"
