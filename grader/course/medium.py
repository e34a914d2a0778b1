"""Where a question is answered, and how much data can be shown there."""

from dataclasses import dataclass
from typing import Any

from grader.core.givens import entries_of, is_table

LONG_ROWS = 30  # A table with more is long.
MOST_VALUES_SHOWN = 150


@dataclass(frozen=True)
class Medium:
    code: bool  # The answers are code, and the givens are variables.
    software: bool  # Students have a program to work with, and can be given a file.


NOTEBOOK = Medium(code=True, software=True)
SCREEN = Medium(code=False, software=True)  # A quiz or a page.
PAPER = Medium(code=False, software=False)


def columns_of(name: str, given: Any) -> dict[str, list[Any]]:
    """Any given as a table."""
    if is_table(given):
        return {heading: entries_of(column) for heading, column in given.items()}
    entries = entries_of(given)
    if not isinstance(entries, list):
        return {name: [entries]}
    if entries and all(isinstance(row, list) for row in entries):
        places = range(max(map(len, entries)))
        return {str(at + 1): [row[at] if at < len(row) else None for row in entries] for at in places}
    return {name: entries}


def is_too_long_to_show(given: Any) -> bool:
    lengths = list(map(len, columns_of("", given).values()))
    return max(lengths, default=0) > LONG_ROWS or sum(lengths) > MOST_VALUES_SHOWN
