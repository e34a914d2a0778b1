"""The choices that decide how notebooks run on a machine."""

import sys
from dataclasses import dataclass
from pathlib import Path

from grader.paths import BUILTIN, CODE_FOLDERS, PACKAGE


@dataclass(frozen=True)
class Setup:
    python: str = sys.executable
    sandbox: bool = True
    secrets: tuple[Path, ...] = ()  # Stay unreadable even if they lie among Python's libraries.
    newest_abi: int = 1000  # A lower number uses only what an older kernel's Landlock has.
    user: int | None = None  # The id under which notebooks run. Only root on Linux can set it.

    @property
    def unreadable(self) -> list[str]:
        """The secrets, and Covary itself with its solutions."""
        return [str(path.resolve()) for path in (*self.secrets, PACKAGE, *(BUILTIN / name for name in CODE_FOLDERS))]
