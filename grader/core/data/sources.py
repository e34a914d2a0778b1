"""Where data can come from. Each source says which of its columns play which role, such as `y`, `x` or `group`."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from typing import Any

from numpy.random import Generator

from grader.core.data.samples import Population

# Those that statsmodels ships as public domain.
CREDITS = {
    "anes96": "the American National Election Studies, 1996",
    "engel": "Ernst Engel (1857), as used by Koenker and Bassett (1982)",
    "grunfeld": "Grunfeld's investment data, as restored by Kleiber and Zeileis",
    "longley": "Longley (1967)",
    "macrodata": "the Federal Reserve Bank of St. Louis and the US Bureau of Labor Statistics",
    "randhie": "the RAND Health Insurance Experiment",
    "statecrime": "the Statistical Abstract of the United States and the US Census Bureau",
}


class Some:
    """A role that each student gets `count` of these columns for."""

    def __init__(self, count: int, *columns: str) -> None:
        self.count, self.columns = count, columns

    def pick(self, rng: Generator) -> list[str]:
        return [self.columns[place] for place in sorted(rng.choice(len(self.columns), self.count, replace=False))]


Role = str | Sequence[str] | Some


class Source:
    """`labels` describes the columns, `n` is the usual size, and `story` holds more entries for the story."""

    def __init__(
        self, intro: str, *, n: int, labels: Mapping[str, str], story: Mapping[str, Any] | None = None, **roles: Role
    ) -> None:
        self.intro, self.n, self.labels, self.story, self.roles = intro, n, labels, dict(story or {}), roles

    def cast(self, rng: Generator) -> dict[str, list[str]]:
        """One student's columns for each role."""
        return {name: role.pick(rng) if isinstance(role, Some) else listed(role) for name, role in self.roles.items()}


class Simulation(Source):
    """`simulate(rng, n)` returns a table, and a dict of the true values behind it."""

    def __init__(self, simulate: Callable[[Generator, int], tuple[Any, Any]], intro: str, **about: Any) -> None:
        super().__init__(intro, **about)
        self.simulate = simulate


class Dataset(Source):
    """One of statsmodels' data sets. `prepare` takes it as a DataFrame, and returns it renamed, cut or added to."""

    def __init__(self, name: str, intro: str, *, prepare: Callable[[Any], Any] | None = None, **about: Any) -> None:
        if name not in CREDITS:
            raise ValueError(f"there is no built-in data set {name!r}. There are: {', '.join(CREDITS)}")
        super().__init__(intro, **about)
        self.name, self.prepare = name, prepare
        self.credit = f"Source: {CREDITS[name]} (public domain)."

    @cached_property
    def population(self) -> Population:
        frame = import_module(f"statsmodels.datasets.{self.name}").load_pandas().data
        return Population(with_whole_numbers(self.prepare(frame) if self.prepare else frame))


def listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def with_whole_numbers(frame: Any) -> Any:
    """Large ones stay floats, since their powers would overflow without a warning."""
    floats = frame.select_dtypes("float")
    return frame.astype(
        {name: "int64" for name in floats if ((floats[name] % 1 == 0) & (floats[name].abs() < 1e4)).all()}
    )
