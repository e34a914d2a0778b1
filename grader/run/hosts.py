"""The processes in which notebooks run: forked from a warm one and confined, or started afresh and not."""

import importlib.util
import json
import os
import select
import signal
import site
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from grader.paths import BUILTIN, CODE_FOLDERS, PACKAGE
from grader.run.child.workspace import RUN, STOP, Workspace
from grader.run.job import RunnerError
from grader.run.leftover_processes import adopt_orphans, end_leftovers

_PASSED_ON = ("LD_LIBRARY_PATH", "SYSTEMROOT", "PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX")


@dataclass(frozen=True)
class Setup:
    python: str = sys.executable
    sandbox: bool = True
    secrets: tuple[Path, ...] = ()  # Stay unreadable even if they lie among Python's libraries.
    newest_abi: int = 1000  # A lower number uses only what an older kernel's Landlock has.
    user: int | None = None  # The id under which notebooks run. Only root on Linux can set it.


class Host:
    """Runs the job in its workspace, once for each `start`."""

    def __init__(self, setup: Setup, libraries: tuple[str, ...]) -> None:
        self.setup = setup
        self.workspace = Workspace(os.path.realpath(tempfile.mkdtemp(prefix="covary-")))
        self.workspace.scratch.mkdir()
        self.process: subprocess.Popen[bytes] | None = None
        modules = ["grader", *(["landlockpy", "pyseccomp"] if setup.sandbox else [])]
        secrets = [*setup.secrets, PACKAGE, *(BUILTIN / folder for folder in CODE_FOLDERS)]
        settings = {
            "modules": {name: getattr(importlib.util.find_spec(name), "origin", None) for name in modules},
            "libraries": libraries,
            "secrets": [str(path.resolve()) for path in secrets] if setup.sandbox else None,
            "newest_abi": setup.newest_abi,
            "user": setup.user,
        }
        self.workspace.settings.write_text(json.dumps(settings), encoding="utf-8")

    def start(self) -> int:
        """Returns the id of the notebook's process."""
        raise NotImplementedError

    def wait(self, seconds: float) -> int | None:
        """The exit code, or None while the notebook runs."""
        raise NotImplementedError

    def stop(self) -> None:
        raise NotImplementedError

    def close(self) -> None:
        self._end_process()
        self.workspace.remove()

    def failure(self) -> RunnerError:
        last = self.workspace.log.read_text(errors="replace").strip().rpartition("\n")[2] or "its process ended"
        return RunnerError(f"{self.setup.python} could not run notebooks: {last}")

    def _launch(self) -> "subprocess.Popen[bytes]":
        with self.workspace.log.open("wb") as log:
            self.process = subprocess.Popen(
                [self.setup.python, str(PACKAGE / "run" / "child" / "boot.py"), str(self.workspace.root)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
                cwd=self.workspace.root,
                env=self._environment(),
                start_new_session=True,  # Away from the terminal and its Ctrl-C.
            )
        return self.process

    def _reply(self) -> int:
        assert self.process and self.process.stdout
        line = self.process.stdout.readline()
        if not line.strip().lstrip(b"-").isdigit():
            raise self.failure()
        return int(line)

    def _end_process(self) -> None:
        if process := self.process:
            self.process = None
            with process, suppress(ProcessLookupError, PermissionError):
                if sys.platform == "win32":
                    subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
                else:
                    os.killpg(process.pid, signal.SIGKILL)
            if self.setup.user is not None:
                end_leftovers(self.setup.user)

    def _environment(self) -> dict[str, str]:
        """Made from nothing, so that no token of the grader's is in it."""
        own_python = ("PYTHONPATH",) if self.setup.python == sys.executable else ()
        return {
            **{name: os.environ[name] for name in (*_PASSED_ON, *own_python) if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(self.workspace.scratch)),
            **dict.fromkeys(("IPYTHONDIR", "MPLCONFIGDIR"), str(self.workspace.root)),
            **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "PYTHONUTF8"), "1"),
            "PATH": os.pathsep.join([os.path.dirname(self.setup.python), os.defpath]),
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONHASHSEED": "0",
            "MPLBACKEND": "agg",
            "MALLOC_ARENA_MAX": "1",  # Each further arena would count 64 MB against the memory limit.
            "JOBLIB_MULTIPROCESSING": "0",
        }


class ForkingHost(Host):
    def __init__(self, setup: Setup, libraries: tuple[str, ...]) -> None:
        super().__init__(setup, libraries)
        self._launch()  # Now, so that it warms up while the caller does other things.

    def start(self) -> int:
        self._command(RUN)
        return self._reply()

    def wait(self, seconds: float) -> int | None:
        assert self.process and self.process.stdout
        return self._reply() if select.select([self.process.stdout], [], [], seconds)[0] else None

    def stop(self) -> None:
        self._command(STOP)
        self._reply()

    def _command(self, command: bytes) -> None:
        assert self.process and self.process.stdin
        try:
            self.process.stdin.write(command)
        except BrokenPipeError:
            raise self.failure() from None


class SpawningHost(Host):
    def start(self) -> int:
        if self.setup.user is not None:
            adopt_orphans()
        self._launch()
        return self._reply()

    def wait(self, seconds: float) -> int | None:
        assert self.process
        try:
            code = self.process.wait(seconds)
        except subprocess.TimeoutExpired:
            return None
        self.stop()  # What the notebook started goes with it.
        return code

    def stop(self) -> None:
        self._end_process()
