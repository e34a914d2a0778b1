"""The warm process. It imports the libraries, and then runs one notebook or forks a child for each.

One that forks never reads a job, so no child can find the key or another student's work in its memory.
It takes one-byte commands on standard input, and cleans up when that closes, however the grader ended.
"""

import ctypes
import gc
import itertools
import json
import os
import select
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from grader.run.child import kernel, libraries, memory_sharing
from grader.run.child.account import become
from grader.run.child.cells import NotebookRun
from grader.run.child.rehearsal import rehearse
from grader.run.child.resources import limit_resources
from grader.run.child.shell import make_shell
from grader.run.child.spare_figures import SpareFigures
from grader.run.child.workspace import RUN, Workspace

_PR_SET_PDEATHSIG = 1
_FORKS_BEFORE_TUNING = 25  # Fewer notebooks would not repay it. It changes their speed, and nothing else.


class Server:
    def __init__(self, root: str, settings: dict[str, Any]) -> None:
        self.workspace = Workspace(root)
        self.user: int | None = settings["user"]
        self.commands, self.replies = os.dup(0), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)  # Whatever a library prints goes to the log.
        if settings["confined"]:
            kernel.work_in_threads()
        libraries.preload(settings["libraries"])
        self.shell = make_shell()
        self.confine: Callable[[], None] = lambda: None
        if settings["sandbox"]:
            from grader.run.confine.linux_sandbox import Sandbox

            self.confine = Sandbox(self.workspace.scratch, **settings["sandbox"]).enter
        for name in [name for name in sys.modules if name.partition(".")[0] == "grader"]:
            del sys.modules[name]  # The name is free for a file of the notebook's own.

    def fork_for_each(self) -> NoReturn:
        # A signal, and not a pidfd, which conda's Python and older kernels lack.
        woken, wake = os.pipe2(os.O_NONBLOCK)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        prctl, parent = ctypes.CDLL(None).prctl, os.getpid()

        def confine_child() -> None:
            prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
            if os.getppid() != parent:
                os._exit(1)
            self.confine()

        spares = SpareFigures() if "matplotlib.pyplot" in sys.modules else None

        def warm_up(in_full: bool = False) -> None:
            rehearse(in_full)
            if spares:
                spares.restock()

        warm_up(in_full=True)
        gc.freeze()  # Or a child's first collection would touch every object.
        forks = itertools.count()
        with suppress(BrokenPipeError):
            os.write(self.replies, b"%d\n" % parent)
            while command := os.read(self.commands, 1):
                if command != RUN:
                    continue
                if next(forks) == _FORKS_BEFORE_TUNING:
                    _padding = memory_sharing.prepare_to_share(warm_up)
                child = os.fork()
                if child == 0:
                    signal.set_wakeup_fd(-1)
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    os.setpgid(0, 0)
                    for descriptor in (self.commands, self.replies, woken, wake):
                        os.close(descriptor)
                    self._run_job(confine_child)
                os.write(self.replies, b"%d\n" % self._exit_code(child, woken))
        self._leave()

    def run_one(self) -> NoReturn:
        def end_with_the_grader() -> None:
            os.read(self.commands, 1)
            self._leave()

        def confine() -> None:
            self.confine()
            threading.Thread(target=end_with_the_grader, daemon=True).start()

        with suppress(OSError):
            os.write(self.replies, b"%d\n" % os.getpid())
            if os.read(self.commands, 1) == RUN:
                self._run_job(confine)
        self._leave()

    def _exit_code(self, child: int, woken: int) -> int:
        """Waits until the child ends or the grader speaks."""
        try:
            os.write(self.replies, b"%d\n" % child)
            while not os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                if self.commands in select.select([woken, self.commands], [], [])[0]:
                    break
                os.read(woken, 4096)
        finally:
            os.kill(child, signal.SIGKILL)  # Harmless if it has ended: its id is not free until the wait.
            with suppress(ProcessLookupError):
                os.killpg(child, signal.SIGKILL)  # Without a sandbox, it may have started others.
            status = os.waitpid(child, 0)[1]
        return os.waitstatus_to_exitcode(status)

    def _leave(self) -> NoReturn:
        with suppress(OSError):
            self.workspace.remove()
        os._exit(1)

    def _run_job(self, confine: Callable[[], None]) -> NoReturn:
        leave, workspace = os._exit, self.workspace
        try:
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # Or one from outside would look like the notebook's error.
            events = os.open(workspace.events, os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
            with open(workspace.job, "r+b") as file:
                job = json.loads(file.read())
                os.chdir(workspace.scratch)
                limit_resources(job["memory_mb"], job["disk_mb"])
                if self.user is not None:
                    become(self.user, workspace)
                confine()
                file.truncate(0)  # Tells the grader that all went well so far.
            null = os.open(os.devnull, os.O_WRONLY)
            os.dup2(null, 1)
            os.dup2(null, 2)
            sys.dont_write_bytecode = True
            sys.path.insert(0, "")  # Only now, so that nothing of a student's is imported outside the sandbox.
            libraries.make_repeatable()
            NotebookRun(self.shell, job, events, workspace).run()
        except BaseException:
            traceback.print_exc()
        finally:
            leave(0)  # Waits for no thread, and runs no exit handler.
