"""Finding exercises: in a course's own folder first, then in the built-in bank."""

import ast
import importlib
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeGuard

from grader.course.home import Home
from grader.errors import InputError, did_you_mean
from grader.paths import BUILTIN, CODE_FOLDERS

if TYPE_CHECKING:
    from grader.core.exercise import Exercise


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    topic: str
    file: Path

    @property
    def bank(self) -> Path:
        return self.file.parent.parent

    def mentions(self, words: Iterable[str]) -> bool:
        """Whether each word begins a word of the name, title or topic, or of a docstring in the file."""
        documented = (node for node in ast.walk(ast.parse(self.file.read_bytes())) if isinstance(node, ast.FunctionDef))
        texts = [self.name, self.title, self.topic, *(ast.get_docstring(node) or "" for node in documented)]
        text = _searchable(" ".join(texts))
        return all(_searchable(word) in text for word in words)


def _searchable(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", text.casefold()))


def catalogue(course: Path | None = None) -> dict[str, Entry]:
    """Every exercise by name. A file is run only if its exercises cannot be read off its text."""
    return _entries(BUILTIN) | (own_exercises(course) if course else {})


def own_exercises(course: Path) -> dict[str, Entry]:
    return _entries(course.resolve())


def find(name: str, course: Path | None = None) -> Entry:
    entries = catalogue(course)
    if name not in entries:
        for file in _files(course.resolve()) if course else ():
            _made_by(file)  # It may be in a file that cannot be run, and then that is the fault to report.
        hint = did_you_mean(name, entries) or "`covary list` shows them all."
        raise InputError(f"there is no exercise {name!r}. {hint}")
    return entries[name]


def load(name: str, course: Path | None = None) -> "Exercise":
    return _load(find(name, course))


def _files(bank: Path) -> list[Path]:
    return sorted((bank / "exercises").glob("[!_.]*.py"))


@cache
def _entries(bank: Path) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    made: list[Entry] = []
    for file in _files(bank):
        tree = _parsed(file)
        declared = _declared_in(tree, file)
        for entry in declared:
            if entries.setdefault(entry.name, entry) is not entry:
                raise InputError(f"{file}: {entries[entry.name].file} already declares {entry.name!r}")
        if bank != BUILTIN and _may_make_more(tree, len(declared)):
            with suppress(InputError):  # A broken file must not stop the others from being used.
                made += [Entry(name, each.title, each.topic, file) for name, each in _made_by(file).items()]
    for entry in made:
        other = entries.setdefault(entry.name, entry)
        if _made_by(other.file).get(entry.name) is not _made_by(entry.file)[entry.name]:
            raise InputError(f"{entry.file}: {other.file} already declares {entry.name!r}")
    return entries


def _parsed(file: Path) -> ast.Module:
    try:
        return ast.parse(file.read_bytes())
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}") from error


def _declared_in(tree: ast.Module, file: Path) -> list[Entry]:
    """The exercises whose names stand in the file's text."""
    entries = []
    for call in filter(_makes_exercise, (getattr(statement, "value", None) for statement in tree.body)):
        given = dict(zip(["name"], call.args, strict=False)) | {k.arg: k.value for k in call.keywords}
        name, *labels = (getattr(given.get(key), "value", "") for key in ("name", "title", "topic"))
        if name and isinstance(name, str):
            title, topic = (label if isinstance(label, str) else "" for label in labels)
            entries.append(Entry(name, title, topic, file))
    return entries


def _may_make_more(tree: ast.Module, declared: int) -> bool:
    """Whether running the file could make other exercises than those."""
    nodes = list(ast.walk(tree))
    imports = (ast.unparse(node) for node in nodes if isinstance(node, (ast.Import, ast.ImportFrom)))
    borrows = any(text.split()[1].startswith(("exercises", ".")) for text in imports)
    return borrows or not 0 < declared == sum(map(_makes_exercise, nodes))


def _makes_exercise(node: Any) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) == "Exercise"


@cache
def _made_by(file: Path) -> dict[str, "Exercise"]:
    """The exercises that a file's variables hold, alone or in a list or dict, once it has been run."""
    from grader.core.exercise import Exercise

    bank = file.parent.parent
    home = nullcontext() if bank == BUILTIN else Home(bank)
    try:
        with _importing_from(bank), home:
            module = importlib.import_module(f"exercises.{file.stem}")
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [f for f in frames if Path(f.filename).parent.parent == bank and "/grader/" not in f.filename]
        where = f"{own[-1].filename}, line {own[-1].lineno}" if own else file
        raise InputError(f"{where}: {type(error).__name__}: {error}") from error
    found: dict[str, Exercise] = {}
    for value in vars(module).values():
        members = value.values() if isinstance(value, dict) else value if isinstance(value, (list, tuple)) else [value]
        found |= {member.name: member for member in members if isinstance(member, Exercise)}
    for exercise in found.values():
        exercise.at_home = home
    return found


@cache
def _load(entry: Entry) -> "Exercise":
    exercise = _made_by(entry.file).get(entry.name)
    if exercise is None:
        raise InputError(f"{entry.file}: keep {entry.name!r} in a variable, as in `exercise = Exercise(...)`")
    exercise.check()
    return exercise


@cache
def _modules_of(bank: Path) -> dict[str, ModuleType]:
    modules = {name: ModuleType(name) for name in CODE_FOLDERS}
    for name, module in modules.items():
        module.__path__ = [str(folder / name) for folder in dict.fromkeys([bank, BUILTIN])]
    return modules


@contextmanager
def _importing_from(bank: Path) -> Iterator[None]:
    """Make `exercises` and `solutions` mean this bank's folders, so that no bank can change another."""

    def take_out() -> dict[str, ModuleType]:
        names = [name for name in sys.modules if name.partition(".")[0] in CODE_FOLDERS]
        return {name: sys.modules.pop(name) for name in names}

    outer, wrote_bytecode = take_out(), sys.dont_write_bytecode
    sys.modules.update(_modules_of(bank))
    # Python trusts bytecode by size and whole seconds, and so can miss a quick one-character correction.
    sys.dont_write_bytecode = wrote_bytecode or bank != BUILTIN
    try:
        yield
    finally:
        _modules_of(bank).update(take_out())
        sys.modules.update(outer)
        sys.dont_write_bytecode = wrote_bytecode
