"""The instructor's own table: finding the columns that the options name, and refusing those that cannot be used."""

from collections.abc import Collection
from typing import Any

import numpy as np

from grader.core.data.formulas import term
from grader.core.data.samples import Population
from grader.core.data.sources import with_whole_numbers
from grader.errors import did_you_mean

Columns = dict[str, list[float] | list[str]]
Roles = dict[str, list[str]]

LARGEST = 1e15


def headings(csv: Columns, roles: Roles, may_be_text: Collection[str]) -> Roles:
    """The roles with the file's own spelling of each name."""
    numeric = [heading for heading, column in csv.items() if column and not isinstance(column[0], str)]
    found: Roles = {}
    taken: dict[str, str] = {}
    for role, names in roles.items():
        usable, which = (list(csv), "columns") if role in may_be_text else (numeric, "columns of numbers")
        offer = f"Its {which} are: {', '.join(map(repr, usable)) or 'none'}."
        if not names:
            raise ValueError(f'say which column of the csv file to use, with {role} = "name". {offer}')
        found[role] = [_heading(csv, name, offer) for name in names]
        for heading in found[role]:
            if heading not in usable:
                raise ValueError(f"column {heading!r} of the csv file has cells that are not numbers. {offer}")
            if heading in taken:
                who = f"{role} repeats" if taken[heading] == role else f"{taken[heading]} and {role} both name"
                raise ValueError(f"{who} column {heading!r}: choose different columns")
            taken[heading] = role
    return found


def _heading(csv: Columns, name: str, offer: str) -> str:
    alike = [heading for heading in csv if heading.casefold().split() == name.casefold().split()]
    if name not in csv and len(alike) != 1:
        raise ValueError(f"the csv file has no column {name!r}. {did_you_mean(name, csv) or offer}")
    return name if name in csv else alike[0]


def population_of(csv: Columns, used: list[str]) -> Population:
    import pandas as pd

    frame: Any = pd.DataFrame({name: [None if cell == "" else cell for cell in csv[name]] for name in used})
    for name in frame.select_dtypes("number"):
        if np.abs(frame[name]).max() > LARGEST:
            raise ValueError(f"column {name!r} has a value beyond {LARGEST:g}: use larger units")
    return Population(with_whole_numbers(frame))


def check_for_formulas(used: list[str]) -> None:
    """A formula looks among the columns before it looks for its own functions."""
    needs_quoting = any(term(name) != name for name in used)
    for name in sorted({"Intercept", "const", *["Q"] * needs_quoting} & set(used)):
        raise ValueError(f"statsmodels has its own use for the name {name!r}: rename that column of the csv file")
