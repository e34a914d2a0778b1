"""Paths that exist only where the student wrote the notebook, such as /content/drive/MyDrive/stats/wages.csv.

Reading one finds the notebook's own file of that name, and what is written to one stays in the notebook's folder.
This is a convenience and no guard: whatever really exists outside that folder is left to the sandbox.
"""

import builtins
import io
import operator
import os
import pathlib
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from typing import Any

_ELSEWHERE = ".elsewhere"
_PLUMBING = ("os", "genericpath", "posixpath", "ntpath", "pathlib", "glob", __name__)
# The sandbox closes /proc. Libraries look here for thread pools to limit, and each already has one thread.
_ANSWERED_EMPTY = ("/proc/self/maps", "/proc/self/cgroup")
_MAKES_FOLDERS = re.compile(r"mkdir (?:-p )?([^;&|$]+)")
_CHANGES_NO_FILE = re.compile(r"(?:ls|dir|cat|head|tail|wc|echo|grep|pip3?) [^>;&]*")
_stat, _mkdir = os.stat, os.mkdir


class OwnPaths:
    current: "OwnPaths | None" = None

    def __init__(self, code: str, supplied: list[str], on_doubt: Callable[[str, str], None]) -> None:
        """`on_doubt` hears when what the notebook's `code` finds may not be what the student found."""
        self.code, self.on_doubt = code, on_doubt
        self.doubtful = {name.casefold(): ("supplied", name) for name in supplied}  # With the cause and its subject.
        self.folder = os.getcwd()
        # People write straight into these, where on their own machine they may.
        self.open_to_all = {os.path.dirname(self.folder), os.path.abspath("/tmp")}
        self.handed_in: dict[str, set[str]] = {}  # The files' paths, by their names in lower case.
        self.written: dict[str, set[str]] = {}
        for folder, _, files in os.walk(self.folder):
            for name in files:
                self.handed_in.setdefault(name.casefold(), set()).add(os.path.join(folder, name))

    def command_skipped(self, command: str) -> None:
        """A folder is made. Any other file that the command names may differ from what the student had."""
        if making := _MAKES_FOLDERS.fullmatch(command):
            for folder in filter(None, map(self._own, making[1].replace('"', "").replace("'", "").split())):
                _make_folder(folder)
        elif not _CHANGES_NO_FILE.fullmatch(command):
            names = re.findall(r"[\w.-]+\.\w+", command[:2000].casefold())
            self.doubtful |= dict.fromkeys(set(names) - self.doubtful.keys(), ("command", command))

    def to_read(self, path: str) -> str:
        exists, name = _exists(path), path.replace("\\", "/").rpartition("/")[2].casefold()
        if name in self.doubtful:
            self.on_doubt(*self.doubtful[name])
        if exists and name not in self.handed_in:
            return path
        whole, own = _absolute(path), self._own(path)
        if exists if self._is_inside(whole) else _is_library(whole):
            return path
        if own and _exists(own):
            return own
        found = self.by_name(own or whole)
        if not found and not exists and _asked_by_notebook():
            self.on_doubt("file", path if "." in name else "")
        return found or path

    def to_write(self, path: str) -> str:
        own = self._own(path)
        if not own or (_exists(path) and not self._is_inside(os.path.abspath(path))):
            return path
        _make_folder(os.path.dirname(own))
        self.written.setdefault(os.path.basename(own).casefold(), set()).add(own)
        return path if own == os.path.abspath(path) else own

    def to_add_to(self, path: str) -> str:
        found = self.to_read(path)
        return found if _exists(found) else self.to_write(path)

    def to_list(self, path: str) -> str:
        """A folder that is not here stands for the notebook's own, which is all that came of it."""
        found = self.to_read(path)
        if self._own(path) and _asked_by_notebook():
            self.on_doubt("file", "")  # The student's folder may have held more than they handed in.
        return found if _exists(found) or not self.is_students_folder(path) else self.folder

    def to_enter(self, path: str) -> str:
        return path if _exists(path) and self._is_inside(os.path.abspath(path)) else os.curdir

    def to_make(self, path: str) -> str:
        """Unlike a file, a folder needs the one above it, so that `mkdir` fails and succeeds as it did."""
        own = self._own(path)
        return self.to_write(path) if own and own != os.path.abspath(path) else path

    def is_students_folder(self, path: str) -> bool:
        """Whether it is absent here, and the notebook names it as one would a folder."""
        own = self._own(path)
        name = os.path.basename(own)
        return bool(own) and not _exists(self.to_read(path)) and "." not in name and name in self.code

    def by_name(self, own: str) -> str:
        """The one file that shares most of the path's end. Two folders of the notebook's own making are distinct."""
        name = os.path.basename(own).casefold()
        written = {path for path in self.written.get(name, ()) if _ELSEWHERE in own + path}
        shared = {path: _shared_end(path, own) for path in self.handed_in.get(name, set()) | written if _exists(path)}
        best = [path for path, length in shared.items() if length == max(shared.values())]
        return best[0] if len(best) == 1 else ""

    def _own(self, path: str) -> str:
        """Where in the notebook's folder a path belongs; empty if it is this machine's."""
        whole = _absolute(path)
        if self._is_inside(whole):
            return whole
        above = os.path.dirname(whole)
        # The nearest folder that exists decides, or a library's search among its own files would be misled.
        while not _exists(above) and above != os.path.dirname(above):
            above = os.path.dirname(above)
        is_open = above in self.open_to_all or above == os.path.dirname(above)  # Windows has a root for each drive.
        is_theirs = is_open or (above != os.path.dirname(whole) and not _is_library(above))
        return os.path.join(self.folder, _ELSEWHERE, whole.replace(":", "").lstrip("/\\")) if is_theirs else ""

    def _is_inside(self, whole: str) -> bool:
        return (whole + os.sep).startswith(self.folder + os.sep)


class _Redirected:
    """One of Python's file functions. It is an object because a function would become a method in a class."""

    def __init__(self, real: Any, *uses: str) -> None:
        self.__wrapped__, self.__name__, self.uses = real, real.__name__, uses

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if args and isinstance(args[0], str) and args[0] in _ANSWERED_EMPTY:
            args = (os.devnull, *args[1:])
        if (paths := OwnPaths.current) and "dir_fd" not in kwargs:
            if not args and self.uses == ("to_list",) and not kwargs:
                paths.to_list(os.curdir)
            if not args and "file" in kwargs:
                args = (kwargs.pop("file"),)
            uses = self.uses or (_use_of(args[1] if len(args) > 1 else kwargs.get("mode", "r")),)
            located = [_located(getattr(paths, use), path) for use, path in zip(uses, args, strict=False)]
            args = (*located, *args[len(located) :])
        return self.__wrapped__(*args, **kwargs)


def install() -> None:
    """Before any library is imported, since many keep their own reference to `open`. It waits for an `OwnPaths`."""
    builtins.open = io.open = _Redirected(io.open)
    uses = {
        **dict.fromkeys(("stat", "lstat", "access", "remove", "unlink", "rmdir"), ("to_read",)),
        **dict.fromkeys(("listdir", "scandir"), ("to_list",)),
        **dict.fromkeys(("rename", "replace"), ("to_read", "to_write")),
        "mkdir": ("to_make",),
        "chdir": ("to_enter",),
    }
    for name, use in uses.items():
        real = getattr(os, name)
        setattr(os, name, redirected := _Redirected(real, *use))
        for supporting in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            supporting.update([redirected] if real in supporting else [])
    # From Python 3.12, Windows answers these without `os.stat`.
    os.path.exists, os.path.isfile = _Redirected(os.path.exists, "to_read"), _Redirected(os.path.isfile, "to_read")
    with suppress(ImportError):  # A Python can be built without it.
        import sqlite3

        sqlite3.connect = _Redirected(sqlite3.connect, "to_add_to")
    # `shutil` refuses to copy a file onto itself, and a path that is yet to be written would be found by its name.
    samefile = os.path.samefile
    os.path.samefile = lambda f1, f2: _exists(f1) and _exists(f2) and samefile(f1, f2)
    # pandas saves only into a folder that says it is one.
    is_dir, isdir = pathlib.Path.is_dir, os.path.isdir
    pathlib.Path.is_dir = lambda path, **how: is_dir(path, **how) or _is_students_folder(path)  # type: ignore[method-assign]
    os.path.isdir = lambda s: isdir(s) or _is_students_folder(s)
    # Libraries that open files from compiled code, such as Polars, call this first.
    expanduser = os.path.expanduser
    os.path.expanduser = lambda path: _as_file_here(expanduser(path))


def _use_of(mode: Any) -> str:
    return "to_write" if "w" in str(mode) or "x" in str(mode) else "to_add_to" if "a" in str(mode) else "to_read"


def _located(locate: Callable[[str], str], path: Any) -> Any:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str) or not text or "\0" in text:
        return path
    found = locate(text)
    return path if found == text else found


def _is_students_folder(path: Any) -> bool:
    paths = OwnPaths.current
    return bool(paths and isinstance(path, (str, pathlib.PurePath)) and paths.is_students_folder(str(path)))


def _as_file_here(path: Any) -> Any:
    from_polars = sys._getframe(2).f_globals.get("__name__", "").startswith("polars")
    return _located(OwnPaths.current.to_add_to, path) if OwnPaths.current and from_polars else path


def _absolute(path: str) -> str:
    """Also of a Windows path, on any system."""
    spelt = path.replace("\\", "/")
    return os.path.abspath(f"/{spelt[0]}{spelt[2:]}" if spelt[1:3] == ":/" and os.name != "nt" else spelt)


def _exists(path: Any) -> bool:
    try:
        _stat(path)
    except (OSError, ValueError) as error:
        return isinstance(error, PermissionError)
    return True


def _make_folder(path: str) -> None:
    if not _exists(path):
        _make_folder(os.path.dirname(path))
        _mkdir(path)


def _is_library(folder: str) -> bool:
    system = (sys.prefix + os.sep, sys.base_prefix + os.sep, "/usr/", "/etc/", "/proc/", "/sys/")
    return (folder + os.sep).startswith(system) or "-packages" in folder


def _shared_end(path: str, other: str) -> int:
    ends = [each.casefold().split(os.sep)[::-1] for each in (path, other)]
    return sum(1 for _ in takewhile(bool, map(operator.eq, *ends)))


def _asked_by_notebook() -> bool:
    frame: Any = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_PLUMBING):
        frame = frame.f_back
    return bool(frame.f_globals.get("__name__") == "__main__")
