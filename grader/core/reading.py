"""What the kinds share in reading plain data as an answer. It knows nothing of what is right."""

import math
import re
from typing import Any

COMMA_HINT = " Python needs a point for decimals: write 1.5, not 1,5."


class Misread(Exception):
    """Not the kind of value asked for. The message says what was found."""


class LabelMissing(Misread):
    """A label that was asked for is not in the answer, though it may be there under a name that we cannot know."""


def is_blank(raw: Any) -> bool:
    entries = raw.get("values") if isinstance(raw, dict) else raw
    if isinstance(entries, list):
        return bool(entries) and all(entry is None for entry in entries)
    return raw is None or (isinstance(raw, str) and raw.strip() in ("", "..."))


def describe(raw: Any) -> str:
    if grid_in(raw):
        return f"a table of {len(raw['cells'])} by {len(raw['columns'])} values"
    if isinstance(raw, dict) and isinstance(raw.get("values"), list):
        return f"{len(raw['values'])} labelled values"
    if isinstance(raw, dict):
        return str(raw.get("found", "a set, which has no order"))[:200]
    if isinstance(raw, list):
        return f"a list of {len(raw)} values"
    if isinstance(raw, str):
        return f"the text {raw[:60]!r}"
    return "a blank (...)" if raw is None else str(raw)


def grid_in(raw: Any) -> list[list[Any]]:
    """The rows of a table. Empty unless all is in its place, since a notebook can send anything."""
    if not isinstance(raw, dict) or not all(isinstance(raw.get(key), list) for key in ("labels", "columns", "cells")):
        return []
    whole = all(isinstance(row, list) and len(row) == len(raw["columns"]) for row in raw["cells"])
    return raw["cells"] if whole and len(raw["labels"]) == len(raw["cells"]) else []


def unlabelled(raw: Any) -> Any:
    """Labelled values, and a table of one row or one column, as a list. Anything else as it is."""
    grid = grid_in(raw)
    if grid and (len(grid) == 1 or len(grid[0]) == 1):
        return [cell for row in grid for cell in row]
    return raw["values"] if isinstance(raw, dict) and isinstance(raw.get("values"), list) else raw


def number_in(raw: Any, percent: bool = False) -> float:
    """Text is read where it has one meaning. With `percent`, the answer counts in per cent, so 5% is 5."""
    text = re.sub("[\u2212\u2013]", "-", raw.strip()) if isinstance(raw, str) else ""
    digits, signs = re.subn(r" ?(%|per ?cent)$", "", re.sub("^([-+]?)[$\u00a3\u20ac] ?", r"\1", text))
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}((,\d{3})+\.\d*|(,\d{3}){2,})", digits):  # 1,234 alone could be 1.234.
        digits = digits.replace(",", "")
    top, slash, bottom = digits.partition("/")
    try:
        number = float(raw) if type(raw) in (int, float) else float(top) / float(bottom if slash else 1)
    except (ValueError, OverflowError, ZeroDivisionError):
        number = math.nan
    if math.isfinite(number):
        return float(f"{number / 100:.15g}") if signs and not percent else number  # 1.3 / 100 is not quite 0.013.
    pair = isinstance(raw, list) and len(raw) == 2 and all(type(n) is float and n % 1 == 0 for n in raw)
    hint = COMMA_HINT if pair or re.fullmatch(r"\W?\d+,\d+", digits) else ""
    raise Misread(f"Expected a number, but found {describe(raw)}.{hint}")


def single(raw: Any) -> Any:
    """The one value in a list, Series or table that holds no other."""
    entries = unlabelled(raw)
    return entries[0] if isinstance(entries, list) and len(entries) == 1 else raw


def listed(raw: Any, length: int) -> list[Any]:
    entries = unlabelled(raw)
    entries = [entries] if length == 1 and not isinstance(entries, list) else entries
    if isinstance(entries, list) and len(entries) == length:
        return entries
    longer = isinstance(entries, list) and length < len(entries) <= 2 * length
    hint = COMMA_HINT if longer and all(type(n) is float and n % 1 == 0 for n in entries) else ""
    raise Misread(f"Expected a list of {length} values, but found {describe(raw)}.{hint}")


def each_of(read: Any, entries: list[Any], gaps: bool) -> list[Any]:
    """With `gaps`, an entry that cannot be read becomes None, so that the others still count."""
    values, errors = [], []
    for entry in entries:
        try:
            values.append(read(entry))
        except Misread as error:
            values.append(None)
            errors.append(error)
    if errors and (not gaps or len(errors) == len(entries)):
        raise errors[0]
    return values


def symbols_in(text: str, symbols: Any) -> list[str]:
    """The words or letters of a list that was typed as text: "A, C", or "AC"."""
    words = re.findall(r"\w+", text)
    run_together = len(words) == 1 and all(letter in symbols for letter in words[0].casefold())
    return list(words[0]) if run_together else words


def is_possible(valid: Any, numbers: Any) -> bool:
    """Whether every number is in the range (lowest, highest), where None means no bound."""
    lowest, highest = valid or (None, None)
    return all(
        (lowest is None or number >= lowest - 1e-9) and (highest is None or number <= highest + 1e-9)
        for number in (numbers if isinstance(numbers, list) else [numbers])
        if isinstance(number, float)
    )
