"""A Python process that imports a notebook's libraries, and then waits to be told to run one."""

import importlib.util
import json
import os
import signal
import site
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress

import psutil

from grader.run import confine
from grader.run.child import BOOT
from grader.run.child.workspace import Workspace
from grader.run.job import RunnerError
from grader.run.setup import Setup

_PASSED_ON = ("LD_LIBRARY_PATH", "SYSTEMROOT", "WINDIR", "PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX")
_THREAD_COUNTS = (
    *("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "NUMEXPR_NUM_THREADS"),
    *("POLARS_MAX_THREADS", "RAYON_NUM_THREADS", "NUMBA_NUM_THREADS", "LOKY_MAX_CPU_COUNT"),
)


class WarmProcess:
    def __init__(self, setup: Setup, libraries: tuple[str, ...], forks: bool, caches: Mapping[str, bytes]) -> None:
        """It either `forks` for each notebook, or runs one itself. `caches` are files that save it time."""
        self.setup = setup
        self.workspace = workspace = Workspace(os.path.realpath(tempfile.mkdtemp(prefix="covary-")))
        try:
            self.popen = self._launch(libraries, forks, caches)
        except BaseException:
            workspace.remove()
            raise

    def send(self, command: bytes) -> None:
        assert self.popen.stdin
        try:
            self.popen.stdin.write(command)
        except OSError:
            raise self.failure() from None

    def reply(self) -> int:
        assert self.popen.stdout
        line = self.popen.stdout.readline()
        if not line.strip().lstrip(b"-").isdigit():
            raise self.failure()
        return int(line)

    def failure(self) -> RunnerError:
        log = self.workspace.log.read_text(encoding="utf-8", errors="replace")
        last = log.strip().rpartition("\n")[2] or "its process ended"
        return RunnerError(f"{self.setup.python} could not run notebooks: {last}")

    def end(self) -> None:
        """With all that it started."""
        if self.popen.stdin and not self.popen.stdin.closed:
            with self.popen, suppress(ProcessLookupError, PermissionError, psutil.Error):
                if sys.platform != "win32":
                    os.killpg(self.popen.pid, signal.SIGKILL)
                elif self.popen.poll() is None:
                    own = psutil.Process(self.popen.pid)
                    _end_all([*own.children(recursive=True), own])

    def close(self) -> None:
        self.end()
        with suppress(OSError):  # On Windows a virus scanner may hold a file. That must not fail the next student.
            self.workspace.remove()

    def _launch(self, libraries: tuple[str, ...], forks: bool, caches: Mapping[str, bytes]) -> subprocess.Popen[bytes]:
        setup, workspace = self.setup, self.workspace
        workspace.scratch.mkdir()
        workspace.caches.mkdir()
        for name, content in caches.items():
            (workspace.caches / name).write_bytes(content)
        environment = self._environment()
        plan = confine.system().plan(setup, workspace, environment) if setup.sandbox else confine.Plan()
        settings = {
            "modules": {
                name: getattr(importlib.util.find_spec(name), "origin", None) for name in ("grader", *plan.modules)
            },
            "libraries": libraries,
            "forks": forks,
            "confined": setup.sandbox,
            "sandbox": plan.from_inside,
            "user": setup.user,
        }
        workspace.settings.write_text(json.dumps(settings), encoding="utf-8")
        with workspace.log.open("wb") as log:
            return subprocess.Popen(
                [*plan.wrapper, setup.python, str(BOOT), str(workspace.root)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
                cwd=workspace.root,
                env=environment,
                # Away from the terminal and its Ctrl-C.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )

    def _environment(self) -> dict[str, str]:
        """Made from nothing, so that no token of the grader's is in it."""
        own_python = ("PYTHONPATH",) if self.setup.python == sys.executable else ()
        programs = os.path.dirname(self.setup.python)
        return {
            **{name: os.environ[name] for name in (*_PASSED_ON, *own_python) if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(self.workspace.scratch)),
            **dict.fromkeys(("IPYTHONDIR", "MPLCONFIGDIR"), str(self.workspace.caches)),
            **dict.fromkeys(("USER", "USERNAME"), "student"),
            **dict.fromkeys((*_THREAD_COUNTS, "PYTHONUTF8"), "1"),
            # On Windows, conda keeps the DLLs of its packages in the second.
            "PATH": os.pathsep.join([programs, os.path.join(programs, "Library", "bin"), os.defpath]),
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONHASHSEED": "0",
            "MPLBACKEND": "agg",
            "MALLOC_ARENA_MAX": "1",  # Each further arena would count 64 MB against the memory limit.
            "JOBLIB_MULTIPROCESSING": "0",
        }


def _end_all(processes: list[psutil.Process]) -> None:
    """Windows lets nobody remove a folder until the processes in it have gone."""
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
    psutil.wait_procs(processes, timeout=10)
