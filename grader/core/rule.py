"""An author's functions and texts, each with the place to point at when something is wrong with it."""

import copy
import inspect
import linecache
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, Self

from grader.errors import InputError

Formula = Callable[..., Any]


class Named(Protocol):
    @property
    def name(self) -> str: ...


# What a block's own names stand for where it is used. A step, unlike its name, outlasts being asked under another.
Scope = Mapping[str, Named | str]


def name_of(target: Named | str) -> str:
    return target if isinstance(target, str) else target.name


class Origin:
    """A place in an author's file."""

    def __init__(self, name: str, file: str, line: int) -> None:
        self.name, self.file, self.line = name, file, line
        self.scope: Scope = {}
        self.from_block = False

    @staticmethod
    def of_caller(name: str) -> "Origin":
        """The line that called the function that calls this."""
        frame = inspect.currentframe()
        assert frame and frame.f_back and frame.f_back.f_back
        return Origin(name, frame.f_back.f_back.f_code.co_filename, frame.f_back.f_back.f_lineno)

    def fault(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"{self.file}, line {line or self.line}: {self.name}: {message}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """A value that does not suit its kind or its form is a fault at this place."""
        try:
            yield
        except (ValueError, TypeError) as error:
            raise self.fault(str(error)) from error

    def resolve(self, name: str) -> str:
        return name_of(self.scope.get(name, name))

    def within(self, scope: Scope) -> Self:
        """A copy for one use of the block that this belongs to."""
        moved = copy.copy(self)
        vars(moved).pop("inputs", None)
        inner = {name: scope.get(name_of(target), target) for name, target in self.scope.items()}
        moved.scope, moved.from_block = inner or scope, True
        return moved


class Rule(Origin):
    """One of an author's functions, with the names that it reads and its docstring."""

    def __init__(self, function: Formula, name: str = "", doc: str = "") -> None:
        code = inspect.unwrap(function).__code__
        super().__init__(name or function.__name__, code.co_filename, code.co_firstlineno)
        self.function = function
        self.parameters = tuple(inspect.signature(function).parameters)
        self.doc = inspect.cleandoc(doc or function.__doc__ or "")

    @classmethod
    def passing_on(cls, source: Named, origin: Origin) -> "Rule":
        """A rule whose value is that of another step."""
        rule = cls(lambda value: value, origin.name)
        rule.file, rule.line, rule.scope = origin.file, origin.line, {"value": source}
        return rule

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(map(self.resolve, self.parameters))

    def crash(self, error: Exception) -> InputError:
        """An exception from this function, placed at the deepest line of the author's file."""
        line, frames = None, error.__traceback__
        while frames:
            if frames.tb_frame.f_code.co_filename == self.file:
                line = frames.tb_lineno
            frames = frames.tb_next
        return self.fault(f"{type(error).__name__}: {error}", line)


@dataclass(frozen=True)
class Passage:
    """A piece of an author's prose: Markdown, with Jinja for the student's own numbers."""

    text: str
    origin: Origin

    def fault(self, message: str, line_in_text: int = 1) -> InputError:
        lines, opening = linecache.getlines(self.origin.file)[self.origin.line - 1 :], self.text.partition("\n")[0]
        start = next((index for index, line in enumerate(lines) if opening in line), 0)
        return self.origin.fault(message, self.origin.line + start + line_in_text - 1)

    def within(self, scope: Scope) -> "Passage":
        return Passage(self.text, self.origin.within(scope))
