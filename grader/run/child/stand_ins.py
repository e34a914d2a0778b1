"""Stand-ins for what works only where the student wrote the notebook: a keyboard, Colab, their own folders."""

import builtins
import getpass
import importlib.machinery
import importlib.util
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.run.child.errors import NO_KEYBOARD
from grader.run.child.paths import OwnPaths
from grader.run.child.shell import Shell

MOST_EMPTY_INPUTS = 20  # After these, `input` fails, or a loop that asks until it gets an answer would never end.


def forgive(shell: Shell, code: str, supplied: list[str]) -> None:
    """Let a cell go on past what only works where the student wrote it."""
    inputs = iter(range(MOST_EMPTY_INPUTS))

    def no_input(*args: Any, **kwargs: Any) -> str:
        if next(inputs, None) is None:
            raise EOFError(NO_KEYBOARD)
        shell.on_skip("input()")
        shell.on_doubt("keyboard", "")
        return ""

    builtins.input = getpass.getpass = no_input
    sys.meta_path.insert(0, _StandIns(shell))
    shell.user_ns["grader"] = _Inert("grader")
    OwnPaths.current = OwnPaths(code, supplied, shell.on_doubt)
    find_spec = importlib.util.find_spec

    def find_package(name: str, package: str | None = None) -> ModuleSpec | None:
        if (found := find_spec(name, package)) is None and sys._getframe(1).f_globals is shell.user_ns:
            shell.on_doubt("package", name)
        return found

    importlib.util.find_spec = find_package


class _Inert(ModuleType):
    """Has every attribute, can be called, and does nothing. Only Colab's `upload` gives the notebook's files."""

    __path__: list[str] = []  # noqa: RUF012

    def __getattr__(self, name: str) -> "_Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return _Inert(name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.__name__ == "upload":
            files = {file.name: file.read_bytes() for file in sorted(Path().iterdir()) if file.is_file()}
            if len(files) != 1:  # Which of them the student chose is not known.
                Shell.instance().on_doubt("file", "")
            return files
        return self

    def __iter__(self) -> Iterator[Any]:
        return iter(())


class _StandIns:
    """Imports Colab's modules, and Otter with its checks, as inert ones."""

    def __init__(self, shell: Shell) -> None:
        self.shell = shell

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name == "google.colab":
            self.shell.on_skip(name)
        absent_parent = name == "google" and importlib.machinery.PathFinder.find_spec(name) is None
        if absent_parent or f"{name}.".startswith(("google.colab.", "otter.")):
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return None if spec.name == "google" else _Inert(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """There is nothing to run."""
