"""Which variables a failed statement may have left other than they were for the student."""

import ast
from collections.abc import Iterable
from types import FunctionType, ModuleType
from typing import Any

from grader.run.child import names

Place = tuple[int, int]  # A cell, and a statement in it.
MOST_PLACES = 20  # For one variable: the first and the last half of that.
_UNCHANGING = (ModuleType, FunctionType, type, int, float, str, type(None), type(...), type(len))


class Dependence:
    """It errs towards dependence, since a doubt that is too wide costs only a person's glance."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.affected: dict[str, set[Place]] = {}  # Under "*" are the failures that may affect anything.

    def lose(self, variables: Iterable[str], places: set[Place]) -> None:
        for name in variables:
            found = sorted(self.affected.get(name, set()) | places)
            del found[MOST_PLACES // 2 : -MOST_PLACES // 2]
            self.affected[name] = set(found)

    def not_run(self, statement: ast.stmt, place: Place) -> None:
        """It failed, or the failure at `place` ended its cell before it."""
        self.lose(self._changed_by(statement, any_call=True), {place, *self.behind(names.read_by(statement))})

    def ran(self, statement: ast.stmt, doubted: Place | None) -> None:
        """It is `doubted` if it went on without something that the student had."""
        if not self.affected and not doubted:
            return
        if places := self.behind(names.read_by(statement)) | ({doubted} if doubted else set()):
            self.lose(self._changed_by(statement, any_call=False), places)
        elif isinstance(statement, (ast.Assign, ast.Import, ast.ImportFrom, ast.FunctionDef)):
            is_placeholder = any(getattr(node, "value", None) is ... for node in ast.walk(statement))
            for name in () if is_placeholder else names.set_by(statement):
                self.affected.pop(name, None)

    def behind(self, variables: Iterable[str]) -> set[Place]:
        """The failures that may affect these, or anything that they read if they are functions."""
        return {place for name in ("*", *self._reach(variables)[0]) for place in self.affected.get(name, ())}

    def _changed_by(self, statement: ast.stmt, any_call: bool) -> set[str]:
        altered = self._reach(names.altered_by(statement, any_call))[0]
        mutable = {name for name in altered if not isinstance(self.namespace.get(name), _UNCHANGING)}
        return names.set_by(statement) | mutable | self._reach(names.read_by(statement))[1]

    def _reach(self, variables: Iterable[str]) -> tuple[set[str], set[str]]:
        """These with what the notebook's functions and classes among them read; and what those set."""
        read, written, waiting = set(), set(), list(variables)
        while waiting:
            if (name := waiting.pop()) not in read:
                read.add(name)
                for function in self._functions_in(self.namespace.get(name)):
                    reads, sets = names.globals_of(function.__code__)
                    waiting += reads
                    written |= sets
        return read, written

    def _functions_in(self, value: Any) -> list[FunctionType]:
        owner = value if isinstance(value, type) else type(value)
        members = vars(owner).values() if owner.__module__ == "__main__" else [value]
        return [each for each in members if isinstance(each, FunctionType) and each.__globals__ is self.namespace]
