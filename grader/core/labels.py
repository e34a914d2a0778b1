"""Matching a student's labels with those that were asked for. Handouts that need it get a copy of this file."""

import re
from itertools import permutations
from typing import Any

from grader.core.reading import grid_in

USUAL_NAMES = {
    "intercept": "const constant cons",
    "1": "true yes",
    "0": "false no",
    "coef": "coefs coefficient coefficients estimate estimates params parameter",
    "se": "bse stderr stderror stderrors standarderror standarderrors",
    "mean": "avg average",
    "50%": "median",
    "std": "sd stdev stddev standarddeviation",
    "var": "variance",
    "count": "n size",
}
_USUAL_NAME = {other: name for name, others in USUAL_NAMES.items() for other in others.split()}


def spelling(level: Any) -> str:
    """One spelling for the names that pandas, statsmodels and textbooks give the same thing."""
    text = re.sub(r"\b(?:np|numpy)\.|\s", "", str(level))
    text = re.sub(r"\bQ\((['\"])(.*?)\1\)", lambda found: re.sub(r"\\(.)", r"\1", found[2]), text)
    text = re.sub(r"\b[CQ]\(['\"]?(\w+)[^\[]*\)", r"\1", text).replace("[T.", "[").casefold()
    text = re.sub(r"(?<=\d)\.0+\b", "", text)
    terms = [re.sub(r"[\[\]()_]+", "_", term).strip("_.") for term in text.split(":")]
    text = ":".join(sorted(terms))
    return _USUAL_NAME.get(re.sub("[._]", "", text), text) if text[:1].isalpha() else text


def _other_names(name: str) -> set[str]:
    """What students write for a label when they have made the column themselves."""
    base = re.sub(r"(?<=.)_(1|true)(?=:|$)", "", name)  # A dummy that went through a formula.
    names = {name, base, base.rpartition("_")[2]}  # A dummy without its column's name.
    if logged := re.fullmatch(r"(?:log\d*|ln)_(.+)", base):
        names |= {form.format(logged[1]) for form in ("{}", "l{}", "ln{}", "log{}", "{}ln", "{}log")}
    if squared := re.fullmatch(r"(?:i_)?(.+)\*\*2|power_(.+),2|square_(.+)", base):
        names |= {f"{''.join(squared.groups(''))}{ending}" for ending in ("2", "sq", "squared")}
    if product := re.fullmatch(r"([^:]+):([^:]+)", name):
        pairs = [*permutations(product.groups()), *permutations(base.split(":"))]
        names |= {sign.join(pair) for sign in ("", "x", "*", ":") for pair in pairs}
    if period := re.fullmatch(r"(\d{4})(?:q([1-4])|-(0[1-9]|1[0-2])(?:-\d\d)?)", base):
        year, number = period[1], int(period[2] or period[3])
        quarter = number if period[2] else (number + 2) // 3
        names |= {year, str(number), f"q{quarter}", f"{year}q{quarter}", base[:7]}
    return {each.replace("_", "") for each in names}


def levels(label: Any) -> list[str]:
    return [str(level) for level in label] if isinstance(label, list) else [str(label)]


def by_label(wanted: list[Any], given: list[Any]) -> dict[int, int]:
    """For each wanted label that is among the given ones, its place there. The strictest match comes first."""

    def short(label: Any) -> set[Any]:
        return {"".join(map(spelling, levels(label))).replace("_", "")}

    def others(label: Any) -> set[Any]:
        return _other_names(spelling("".join(levels(label)[-1:])))

    def exact(label: Any) -> set[Any]:
        return {tuple(levels(label))}

    def spelt(label: Any) -> set[Any]:
        return {tuple(map(spelling, levels(label)))}

    def in_any_order(label: Any) -> set[Any]:
        return {tuple(sorted(map(spelling, levels(label))))}

    places: dict[int, int] = {}
    for ours, theirs in (*((keys, keys) for keys in (exact, spelt, in_any_order)), (short, others), (others, short)):
        holders: dict[Any, set[int]] = {}
        for place in set(range(len(given))) - set(places.values()):
            for key in theirs(given[place]):
                holders.setdefault(key, set()).add(place)
        claims: dict[int, list[int]] = {}
        for index in set(range(len(wanted))) - set(places):
            found = set().union(*(holders.get(key, ()) for key in ours(wanted[index])))
            if len(found) == 1:
                claims.setdefault(found.pop(), []).append(index)
        places.update({claimants[0]: place for place, claimants in claims.items() if len(claimants) == 1})
        if len(places) in (len(wanted), len(given)):
            break
    return places


def arranged(wanted: list[Any], given: list[Any]) -> list[Any]:
    """The place of each wanted label, or None. Labels that only count, as x1 and x2 or 0 and 1 do, go by position."""
    places = by_label(wanted, given)
    if len(places) < len(wanted) == len(given) and given == [[str(number)] for number in range(len(given))]:
        return list(range(len(given)))  # An array's row numbers, of which some only look like labels.
    missing = [index for index in range(len(wanted)) if index not in places]
    unknown = sorted(set(range(len(given))) - set(places.values()))
    names = ["".join(levels(given[place])) for place in unknown]
    counting = [[f"{letter}{first + n}" for n in range(len(names))] for letter in ("", "x", "b") for first in (0, 1)]
    # A product has no usual name, so a column that the student made for it can be called anything.
    own_product = len(missing) == 1 and _is_product(wanted[missing[0]]) and not _is_product(names)
    if len(missing) == len(unknown) and (names in counting or own_product):
        places.update(zip(missing, unknown))  # noqa: B905
    return [places.get(index) for index in range(len(wanted))]


def _is_product(label: Any) -> bool:
    return re.search(r"[^\d\s]\d*:[^\d\s]", "".join(levels(label))) is not None  # Not a time of day, nor a ratio.


def stacked(rows: list[Any], columns: list[Any]) -> list[Any]:
    """The labels of a table's cells, row by row, as a Series with both levels has them."""
    return [levels(row) + levels(column) for row in rows for column in columns]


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
