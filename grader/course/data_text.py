"""A question's givens to read, where there is no code: as numbers, tables or files."""

import re
from typing import Any

from grader.core.givens import TABLE, entries_of, is_table
from grader.course.medium import columns_of
from grader.course.number_text import table
from grader.templating import as_text

ALL_PLACES = 12
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_PICTURE = re.compile(r"!\[[^\]]*\]\([^)]*\)|<img [^>]*>")


def called(name: str, given: Any) -> str:
    """What the prose says in place of the variable."""
    words = f"*{as_text(name.replace('_', ' '))}*"
    if name == TABLE:
        return "the data set"
    if is_table(given):
        return f"the data set {words}"
    if isinstance(entries_of(given), list):
        return f"the {'list' if name in columns_of(name, given) else 'table'} {words}"
    return words


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def is_in(text: str, given: Any) -> bool:
    """Whether the text gives every value, perhaps as a percentage or with its sign in words."""
    text = _PICTURE.sub("", text)
    found = _NUMBER.findall(text)
    numbers = {round(float(each) / scale, ALL_PLACES) for each in found for scale in (1, 100)}

    def is_given(entry: Any) -> bool:
        if isinstance(entry, (int, float)):
            return round(abs(entry), ALL_PLACES) in numbers
        return entry is None or str(entry) in text or as_text(entry) in text

    columns = columns_of("", given).values()
    # A few words on a dummy's 0 and 1 do not give its column.
    has_room = max(len(found), text.count("\n|"), 1) >= max(map(len, columns), default=0)
    return has_room and all(is_given(entry) for column in columns for entry in column)


def written_out(name: str, given: Any) -> str:
    columns, heading = columns_of(name, given), capitalised(called(name, given))
    if is_table(given) or name not in columns:
        return f"{heading}:\n" + table({as_text(each): column for each, column in columns.items()}, ALL_PLACES)
    entries = ", ".join("missing" if entry is None else as_text(entry) for entry in columns[name])
    return f"{heading}: {entries}" if isinstance(entries_of(given), list) else f"{heading} = {entries}"
