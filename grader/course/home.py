"""Running a course's own exercises in the course's folder, and noting the files that they read there."""

import os
import sys
import threading
from pathlib import Path
from typing import Any

_lock = threading.RLock()  # The working folder belongs to the whole process.
_inside = threading.local()
_read: set[str] = set()


def files_read() -> set[Path]:
    """The data files that exercises have opened in this process. A change to one can change marks."""
    libraries = tuple(os.path.join(prefix, "") for prefix in (sys.prefix, sys.base_prefix, "/usr", "/proc", "/sys"))
    names = (name for name in list(_read) if not name.endswith((".py", ".pyc")) and not name.startswith(libraries))
    return {Path(name) for name in names if os.path.isfile(name)}


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or not getattr(_inside, "folders", None):
        return
    file, _, flags = arguments
    if isinstance(file, (str, os.PathLike)) and not flags & (os.O_WRONLY | os.O_RDWR):
        _read.add(os.path.abspath(file))


class Home:
    """A context in which a path such as "data/wages.csv" means the same wherever the command was started."""

    _listening = False

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not Home._listening:
            Home._listening = True
            sys.addaudithook(_note)

    def __enter__(self) -> None:
        _lock.acquire()
        vars(_inside).setdefault("folders", []).append(os.getcwd())
        os.chdir(self.folder)

    def __exit__(self, *exception: object) -> None:
        os.chdir(_inside.folders.pop())
        _lock.release()
