"""Running `covary grade` and `covary export` for the desk, which does neither itself."""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import InputError
from grader.progress import PROGRESS_IN_LINES


@dataclass
class Command:
    name: str
    lines: list[str] = field(default_factory=list)
    done: int = 0
    steps: int = 0
    code: int | None = None  # Its exit code, once it has ended.


@dataclass
class Commands:
    sheet: Path
    graded: Path
    for_both: Sequence[str]
    for_grade: Sequence[str]
    folder: Path  # Where the desk was started, from which the instructor's options name their files.
    last: Command | None = None

    def grade(self, solutions: bool) -> None:
        options = [*self.for_grade, *(["--solutions"] if solutions else [])]
        self._start("grade", self.sheet, "--out", self.graded, *options)

    def export(self, platform: str, gradebook: Path | None, column: str) -> None:
        options = [*([f"--gradebook={gradebook}"] if gradebook else []), *([f"--column={column}"] if column else [])]
        self._start("export", self.sheet, self.graded, platform, *options)

    @property
    def is_running(self) -> bool:
        return self.last is not None and self.last.code is None

    def _start(self, name: str, *arguments: str | Path) -> None:
        if self.is_running:
            raise InputError("Another command is still at work. Wait for it to end.")
        process = subprocess.Popen(
            [sys.executable, "-m", "grader", name, *arguments, *self.for_both],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self.folder,
            env=os.environ | {PROGRESS_IN_LINES: "1", "PYTHONUTF8": "1"},
            encoding="utf-8",
            errors="replace",
        )
        self.last = Command(name)
        threading.Thread(target=_follow, args=(process, self.last), daemon=True).start()


def _follow(process: "subprocess.Popen[str]", command: Command) -> None:
    with process:
        for line in process.stdout or ():
            if line.startswith(PROGRESS_IN_LINES):
                command.done, command.steps = map(int, line.split()[1:])
            else:
                command.lines.append(line.rstrip())
    command.code = process.returncode
