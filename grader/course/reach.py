"""Which parts of a variant a medium can ask, and what it must show for them."""

import inspect
from collections.abc import Callable, Collection
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from grader.core.givens import TABLE, is_table
from grader.core.kinds.function import Function
from grader.core.kinds.p_value import PValue
from grader.core.kinds.plot import Plot
from grader.core.look_up import Grid, LookUp
from grader.core.variant import Variant
from grader.course.medium import LONG_ROWS, Medium, is_too_long_to_show

# How SciPy, statsmodels and the standard library name a distribution's areas and quantiles.
_OF_DISTRIBUTIONS = frozenset(
    "cdf sf ppf isf inv_cdf pvalue erf erfc ndtr ndtri stdtr stdtrit chdtr chdtrc chdtri fdtr fdtrc fdtri".split()  # noqa: SIM905
)


@lru_cache(maxsize=4096)
def _names_used(function: Callable[..., Any]) -> frozenset[str]:
    """By a function, and by the others of its file that it calls."""
    codes = [inspect.unwrap(function).__code__]
    names: set[str] = set()
    for code in codes:
        new = set(code.co_names) - names
        names |= new
        called = (getattr(function, "__globals__", {}).get(name) for name in new)
        codes += [
            each.__code__ for each in called if inspect.isfunction(each) and each.__module__ == function.__module__
        ]
        codes += filter(inspect.iscode, code.co_consts)
    return frozenset(names)


def all_but(variant: Variant, asked: Collection[str]) -> dict[str, str]:
    """The `left_out` for a student who has the results of all the other parts."""
    return {part: "it is done" for part in variant.parts if part not in asked}


class Reach:
    """Without software, a part that needs it is not asked. Its result is supplied if a later part can be worked from
    that by hand, and the marker takes it as it takes a student's own rounded answer."""

    def __init__(self, variant: Variant, medium: Medium, left_out: dict[str, str] | None = None) -> None:
        """Give `left_out` where it is already settled, as for a paper that has been printed."""
        self._settled = left_out
        self.variant, self.medium, self._steps = variant, medium, variant.exercise.steps
        self._tables: dict[str, LookUp | None] = {}

    @cached_property
    def left_out(self) -> dict[str, str]:
        """Each part that is not asked, with the reason."""
        if self._settled is not None:
            return self._settled
        return {part: reason for part in self.variant.parts if (reason := self._obstacle(part))}

    @cached_property
    def supplied(self) -> set[str]:
        """The parts among those whose results are shown."""
        return {name for name in self.needed if name in self.left_out and self._can_supply(name)}

    @cached_property
    def givens(self) -> list[str]:
        """Those that the asked parts are worked from."""
        return [name for name in self.variant.handed_out if name in self.needed]

    @property
    def lacks_data(self) -> bool:
        """Whether the prose may speak of a table that the medium does not have."""
        unseen = (given for name, given in self.variant.handed_out.items() if name not in self.needed)
        return any(is_table(given) and is_too_long_to_show(given) for given in unseen)

    @cached_property
    def tables(self) -> list[Grid]:
        """The statistical tables that the asked parts are read from."""
        worked = (name for name in self._steps if name in self.needed and name not in self.left_out)
        return list(dict.fromkeys(table.grid() for name in worked if (table := self._table(name))))

    @cached_property
    def needed(self) -> set[str]:
        asked = [part for part in self.variant.parts if part not in self.left_out]
        needed = set(asked).union(*(self._sources(self._inputs(part)) for part in asked))
        if self.medium.software:  # An answer may rest on data that its step does not read, such as a plot's shape.
            needed |= {name for name, given in self.variant.handed_out.items() if is_table(given)}
        return needed

    def _obstacle(self, part: str) -> str:
        kind = self.variant.parts[part]
        if self.medium.code:
            return ""
        if isinstance(kind, Function):
            return "its answer is a program"
        if self.medium.software:
            return "its answer is a drawing" if isinstance(kind, Plot) else ""
        return self._needs_software(self._sources(self._inputs(part)), part)

    def _needs_software(self, sources: set[str], *own: str) -> str:
        givens = self.variant.handed_out
        if any(is_too_long_to_show(givens[name]) for name in sources & givens.keys()):
            return "it needs more data than can be worked by hand"
        worked = [name for name in sources & self._steps.keys() if not self._can_supply(name)]
        if any(hasattr(self.variant.value(name), "params") for name in worked):
            return "it needs a model fitted by software"
        if any(self._uses_distribution(name) and not self._table(name) for name in (*worked, *own)):
            return "no printed table gives it exactly enough"
        return ""

    def _uses_distribution(self, step: str) -> bool:
        is_p_value = isinstance(self.variant.parts.get(step), PValue)
        return is_p_value or not _OF_DISTRIBUTIONS.isdisjoint(_names_used(self._steps[step].rule.function))

    def _table(self, step: str) -> LookUp | None:
        """The step's declared table, if a student without software can use it."""
        if step not in self._tables:
            self._tables[step], rule = None, self._steps[step].table
            if rule and not self.medium.software and not self._needs_software(self._sources(rule.inputs)):
                arguments = [self.variant.value(name) for name in rule.inputs]
                with rule.blamed():
                    if not isinstance(table := self.variant.call(None, rule, *arguments), LookUp):
                        raise ValueError("`look_up` needs a NormalTable, a BinomialTable or a CriticalTable")
                    self._tables[step] = table if table.is_enough else None
        return self._tables[step]

    def _inputs(self, step: str) -> tuple[str, ...]:
        declared = self._steps[step]
        return (declared.table if declared.table and self._table(step) else declared.rule).inputs

    def _sources(self, inputs: tuple[str, ...]) -> set[str]:
        """These and what lies behind them, back to the parts whose values a student has or can be given."""
        found, waiting, givens = set(), list(inputs), self.variant.stored.givens
        while waiting:
            name = waiting.pop()
            if name in self._steps and name not in found and not self._can_supply(name):
                waiting += self._inputs(name)
            is_column = name not in self._steps and name not in givens and name in givens.get(TABLE, {})
            found.add(TABLE if is_column else name)
        return found

    def _can_supply(self, name: str) -> bool:
        kind = self.variant.parts.get(name)
        if kind is None or kind.by_person or isinstance(kind, Function):
            return False
        return bool(np.size(self.variant.value(name)) <= LONG_ROWS)
