"""Matching a student's labels with those that were asked for. Handouts that need it get a copy of this file."""

import re
from typing import Any

from grader.core.reading import grid_in


def spelling(level: Any) -> str:
    """One spelling for the names that pandas and statsmodels give the same thing."""
    text = re.sub(r"\b(?:np|numpy)\.|\s", "", str(level))
    text = re.sub(r"\b[CQ]\(['\"]?(\w+)[^\[]*\)", r"\1", text).replace("[T.", "[").casefold()
    text = re.sub(r"(?<=\d)\.0+\b", "", text)
    terms = [re.sub(r"[\[\]()_]+", "_", term).strip("_.") for term in text.split(":")]
    text = ":".join(sorted(terms))
    return {"const": "intercept", "constant": "intercept", "true": "1", "false": "0"}.get(text, text)


def _keys(label: Any) -> list[Any]:
    """From the strictest way to know a label to the loosest, which is by its last level alone."""
    levels = [str(level) for level in label] if isinstance(label, list) else [str(label)]
    return [tuple(levels), tuple(map(spelling, levels)), tuple(map(spelling, levels[-1:]))]


def by_label(wanted: list[Any], given: list[Any]) -> dict[int, int]:
    """For each wanted label that is among the given ones, its place there."""
    places: dict[int, int] = {}
    wanted_keys, given_keys = [list(map(_keys, labels)) for labels in (wanted, given)]
    for looseness in range(3):
        holders: dict[Any, list[int]] = {}
        for place in sorted(set(range(len(given))) - set(places.values())):
            holders.setdefault(given_keys[place][looseness], []).append(place)
        for index, keys in enumerate(wanted_keys):
            if index not in places and len(holders.get(keys[min(looseness, 1)], ())) == 1:
                places[index] = holders.pop(keys[min(looseness, 1)])[0]
    return places


def arranged(wanted: list[Any], given: list[Any]) -> list[Any]:
    """The place of each wanted label, or None. Unknown labels, such as x1 and x2, stand for the missing in order."""
    places = by_label(wanted, given)
    missing = [index for index in range(len(wanted)) if index not in places]
    unknown = sorted(set(range(len(given))) - set(places.values()))
    if len(missing) == len(unknown):
        places.update(zip(missing, unknown))  # noqa: B905
    return [places.get(index) for index in range(len(wanted))]


def indexed(rows: list[Any], raw: dict[str, Any]) -> tuple[list[Any], list[Any], list[list[Any]]]:
    """A table's row labels, column labels and cells, whether or not `reset_index` has made columns of its labels."""
    labels, columns, grid = raw["labels"], raw["columns"], grid_in(raw)
    taken: list[int] = []
    for level in range(len(rows[0])):
        wanted = {spelling(row[level]) for row in rows if level < len(row)}
        free = [place for place in range(len(columns)) if place not in taken]
        taken += [place for place in free if _mostly({spelling(cells[place]) for cells in grid}, wanted)][:1]
    if len(taken) == len(rows[0]) < len(columns) and not raw.get("index_names"):
        kept = [place for place in range(len(columns)) if place not in taken]
        labels, columns = [[cells[place] for place in taken] for cells in grid], [columns[place] for place in kept]
        grid = [[cells[place] for place in kept] for cells in grid]
    return labels, columns, grid


def _mostly(found: set[str], wanted: set[str]) -> bool:
    return 2 * len(found & wanted) > len(wanted)
