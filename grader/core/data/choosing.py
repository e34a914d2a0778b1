"""Choosing one student's source, columns and rows."""

from collections.abc import Collection, Sequence
from typing import Any, Literal

import numpy as np
from numpy.random import Generator

from grader.core.data import own
from grader.core.data.own import Columns, Roles
from grader.core.data.samples import Population
from grader.core.data.sources import Dataset, Simulation, listed

Size = int | Literal["all"] | None
Names = str | list[str] | None

SPARE = 5  # Rows or units beyond the sample's size, so that students get different ones.
MOST_TRIES = 200


class Data:
    """The sources of an exercise's data, and what it needs of them. docs/data.md explains each setting."""

    def __init__(
        self,
        *sources: Dataset | Simulation,
        n: int = 200,
        least: int = 10,
        x: tuple[int, int] = (1, 1),
        categories: Collection[str] = (),
        blanks: Collection[str] = (),
        units: str = "",
        consecutive: bool = False,
        formulas: bool = True,
    ) -> None:
        self.sources, self.n, self.least, self.x_count = sources, n, least, x
        self.categories, self.blanks, self.formulas = categories, blanks, formulas
        self.units, self.consecutive = units, consecutive
        # A long file is checked once, and not for every student. It is kept here so that its id stays its own.
        self._own: dict[tuple[int, str], tuple[Columns, Population, Roles]] = {}

    def draw(self, rng: Generator, n: Size = None, csv: Columns | None = None, **options: Names) -> dict[str, Any]:
        """The givens `data` and `story`. `options` name the columns of `csv` for each role."""
        if n not in (None, "all") and (not isinstance(n, int) or n < self.least):
            raise ValueError(f'n must be "all", or a whole number from {self.least} up')
        if csv is not None:
            population, roles = self.own_table(csv, **options)
            data = self._sample(rng, population, roles, n, self.n)
            story = {"intro": "The data come from your course's own file.", "credit": "", "own": True, "real": True}
            return {"data": data, "story": story | {"labels": {name: name for name in data}} | _entries(roles)}
        if named := [role for role, names in options.items() if names is not None]:
            raise ValueError(f'{named[0]} names a column of a data file: add csv = "file.csv"')
        source, roles = self._source(rng, n)
        if isinstance(source, Dataset):
            data = self._sample(rng, source.population, roles, n, source.n)
            story = {"credit": source.credit, "real": True}
        else:
            import pandas as pd

            table, truth = source.simulate(rng, n if isinstance(n, int) else source.n)
            data = pd.DataFrame(table)[_used(roles)]
            story = {"credit": "The data are simulated.", "real": False, "truth": truth}
        story |= {"intro": source.intro, "own": False, "labels": {name: source.labels[name] for name in data}}
        return {"data": data, "story": story | source.story | _entries(roles)}

    def own_table(self, csv: Columns, **options: Names) -> tuple[Population, Roles]:
        key = id(csv), repr(options)
        if key not in self._own:
            roles = own.headings(csv, {role: listed(names or []) for role, names in options.items()}, self.categories)
            for role, names in roles.items():
                least, most = self.x_count if role == "x" else (1, 1)
                if not least <= len(names) <= most:
                    wanted = "one column" if most == 1 else f"from {least} to {most} columns"
                    raise ValueError(f"{role} must name {wanted}, not {len(names)}")
            if self.formulas:
                own.check_for_formulas(_used(roles))
            self._own[key] = csv, own.population_of(csv, _used(roles)), roles
        return self._own[key][1:]

    def _source(self, rng: Generator, n: Size) -> tuple[Dataset | Simulation, Roles]:
        """Any that has enough rows."""
        for place in rng.permutation(len(self.sources)):
            source = self.sources[place]
            roles = source.cast(rng)
            if isinstance(source, Simulation):
                if n != "all":
                    return source, roles
            elif not isinstance(n, int) or self._usable(source.population, roles)[1].max() + 1 >= n + SPARE:
                return source, roles
        raise ValueError(f'no built-in data suit n = {n!r}: change n, or add csv = "file.csv"')

    def _usable(self, population: Population, roles: Roles) -> tuple[Any, Any]:
        """The rows with every value that is needed, and for each the number of the unit that it is drawn with."""
        needed = _used({role: names for role, names in roles.items() if role not in self.blanks})
        rows = np.flatnonzero(population.frame[needed].notna().all(axis=1))
        if self.consecutive and len(rows) and rows[-1] - rows[0] >= len(rows):
            raise ValueError("the csv file has a blank in the middle of the series: fill it, or cut the file there")
        if not self.units:
            return rows, np.arange(len(rows))
        return rows, population.frame[roles[self.units][0]].iloc[rows].factorize()[0]

    def _sample(self, rng: Generator, population: Population, roles: Roles, n: Size, usual: int) -> Any:
        (rows, units), used = self._usable(population, roles), _used(roles)
        count, noun = units.max(initial=-1) + 1, "units" if self.units else "rows"
        names = [repr(name) for name in used]
        listing = f"{'both' if len(used) == 2 else 'all of'} {', '.join(names[:-1])} and {names[-1]}"
        has = f"the csv file has {count} {noun} with {listing if len(used) > 1 else names[0]}"
        if count < self.least:
            raise ValueError(f"{has}, and this exercise needs {self.least}")
        everything = population.take(rows, used, whole=True)
        if fault := _degenerate(everything, "every usable row"):
            raise ValueError(fault)
        # Left unsaid, the size suits a short table too.
        size = max(self.least, min(usual, count * 4 // 5)) if n is None else n
        if isinstance(size, str) or (n is None and count < size + SPARE):
            return everything
        if count < size + SPARE:
            raise ValueError(
                f"{has}, and n = {n} needs {size + SPARE} so that students get different samples: lower n or add rows"
            )
        for _ in range(MOST_TRIES):
            sample = population.take(rows[self._places(rng, units, count, size)], used, whole=False)
            if not (fault := _degenerate(sample, "nearly every sample")):
                return sample
        raise ValueError(f"with {size} {noun}, {fault}. Raise n")

    def _places(self, rng: Generator, units: Any, count: int, size: int) -> Any:
        if self.consecutive:
            chosen = rng.integers(count - size + 1) + np.arange(size)
        else:
            chosen = rng.choice(count, size, replace=False)
        return np.flatnonzero(np.isin(units, chosen)) if self.units else chosen


def _degenerate(frame: Any, where: str) -> str:
    """Why no model could be fitted to it, if none could. Columns that are only nearly collinear are fine."""
    for name in frame:
        if frame[name].nunique() < 2:
            return f"column {name!r} has the same value in {where}"
    numbers = frame.select_dtypes("number").dropna()
    centred = numbers.to_numpy(dtype=float) - numbers.mean().to_numpy(dtype=float)
    if len(numbers) > numbers.shape[1] > 1:
        left = np.abs(np.diag(np.linalg.qr(centred, mode="r")))  # Of each column, once those before it are taken out.
        for place in np.flatnonzero(left <= 1e-9 * np.linalg.norm(centred, axis=0)):
            name, others = numbers.columns[place], ", ".join(map(repr, numbers.columns[:place]))
            return f"column {name!r} is an exact linear function of {others} in {where}"
    return ""


def _used(roles: Roles) -> list[str]:
    return list(dict.fromkeys(name for names in roles.values() for name in names))


def _entries(roles: Roles) -> dict[str, str | Sequence[str]]:
    return {role: names if role == "x" or len(names) != 1 else names[0] for role, names in roles.items()}
