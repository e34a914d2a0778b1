"""The warm process. It imports the libraries once, and forks a child for each notebook.

It never reads a job, so no child can find the key or another student's work in its memory.
It takes one-byte commands on standard input, and cleans up when that closes, however the grader ended.
"""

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

from grader.run.child import libraries, memory_sharing
from grader.run.child.account import become
from grader.run.child.cells import NotebookRun
from grader.run.child.resources import limit_resources
from grader.run.child.shell import Shell, make_shell
from grader.run.child.workspace import RUN, Workspace


def serve(root: str, settings: dict[str, Any]) -> NoReturn:
    workspace = Workspace(root)
    commands, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # Whatever a library prints goes to the log.
    libraries.warm_up(settings["libraries"])
    shell = make_shell()
    if settings["secrets"] is None:
        _look_like_a_kernel()
        _serve_once(workspace, shell, settings["user"], commands, replies)

    from grader.run.confine.linux import Sandbox

    sandbox = Sandbox(workspace.scratch, settings["secrets"], settings["newest_abi"])
    _look_like_a_kernel()
    _padding = memory_sharing.prepare_to_share()
    with suppress(BrokenPipeError):
        while command := os.read(commands, 1):
            if command != RUN:
                continue
            child = os.fork()
            if child == 0:
                os.close(commands)
                os.close(replies)
                _run_job(workspace, shell, settings["user"], sandbox.enter)
            try:
                os.write(replies, b"%d\n" % child)
                ended = os.pidfd_open(child)
                select.select([ended, commands], [], [])
                os.close(ended)
            finally:
                os.kill(child, signal.SIGKILL)  # Harmless if it has ended: its id is not free until the wait.
                status = os.waitpid(child, 0)[1]
            os.write(replies, b"%d\n" % os.waitstatus_to_exitcode(status))
    workspace.remove()
    os._exit(0)


def _look_like_a_kernel() -> None:
    sys.dont_write_bytecode = True
    sys.path.insert(0, "")
    for name in [name for name in sys.modules if name.partition(".")[0] == "grader"]:
        del sys.modules[name]  # The name is free for a file of the notebook's own.


def _serve_once(workspace: Workspace, shell: Shell, user: int | None, commands: int, replies: int) -> NoReturn:
    """Without `fork` or a sandbox, this process runs one notebook itself."""

    def end_with_the_grader() -> None:
        os.read(commands, 1)
        with suppress(OSError):
            workspace.remove()
        os._exit(1)

    threading.Thread(target=end_with_the_grader, daemon=True).start()
    os.write(replies, b"%d\n" % os.getpid())
    _run_job(workspace, shell, user, lambda: None)


def _run_job(workspace: Workspace, shell: Shell, user: int | None, confine: Callable[[], None]) -> NoReturn:
    leave = os._exit
    try:
        events = os.open(workspace.events, os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
        with open(workspace.job, "r+b") as file:
            job = json.loads(file.read())
            os.chdir(workspace.scratch)
            limit_resources(job["memory_mb"], job["disk_mb"])
            if user is not None:
                become(user, workspace)
            confine()
            file.truncate(0)  # Tells the grader that all went well so far, in a way that no notebook can undo.
        null = os.open(os.devnull, os.O_WRONLY)
        os.dup2(null, 1)
        os.dup2(null, 2)
        libraries.make_repeatable()
        NotebookRun(shell, job, events, workspace).run()
    except BaseException:
        traceback.print_exc()
    finally:
        leave(0)  # Waits for no thread, and runs no exit handler.
