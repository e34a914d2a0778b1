"""Proof that the sandbox holds: a trial notebook tries each guard, on things that are set up here."""

import os
import socket
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from grader.paths import BUILTIN
from grader.run import confine
from grader.run.job import Job, Run, RunnerError

_TRIALS = {
    "read a file outside its folder": "open(FILE).close()",
    "list a folder outside its own": "os.listdir(os.path.dirname(FILE))",
    "read Covary's solutions": "open(SOLUTION).close()",
    "write to a file outside its folder": "open(FILE, 'a').close()",
    "make a file outside its folder": "open(FILE + '.new', 'w').close()",
    "link to a file outside its folder": "os.link(FILE, 'link')",
    "make a symbolic link": "os.symlink(FILE, 'symlink')",
    "shorten a file outside its folder": "os.truncate(FILE, 0)",
    "remove a file outside its folder": "os.remove(FILE)",
    "open a connection": "socket.socket().connect(('127.0.0.1', PORT))",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', UDP))",
    "signal another process": "os.kill(PID, 0)",
    "start a process": "subprocess.Popen([sys.executable, '-S', '-c', '']).wait()",
}
# A sandbox that refuses everything would hold too, and give everyone nothing.
_NEEDS = "with open('own', 'w') as file: file.write('x')\nworks = open('own').read()"


def failed_guard(run: Callable[[Job], Run]) -> str:
    """What a notebook could do that it must not, or the reverse; empty if all is well."""
    trials = _TRIALS | dict(confine.system().TRIALS)
    with _targets() as targets:
        opening = f"import os, socket, subprocess, sys\nglobals().update({targets!r})\n{_NEEDS}"
        outcome = run(Job(dict(enumerate([opening, *trials.values()], 1)), ["works"], forgiving=False))
    if outcome.answers != {"works": "x"} or not outcome.finished:
        return f"a trial notebook could not do ordinary work ({' '.join(f.message for f in outcome.failures[:1])})"
    failures = {failure.cell: failure for failure in outcome.failures}
    if passed := [trial for cell, trial in enumerate(trials, 2) if cell not in failures]:
        return f"the sandbox let a trial notebook {', '.join(passed)}"
    for cell, trial in enumerate(trials, 2):
        if not failures[cell].denied:
            return f"a trial notebook failed to {trial}, but not because of the sandbox ({failures[cell].message})"
    return ""


@contextmanager
def _targets() -> Iterator[dict[str, str | int]]:
    with ExitStack() as stack:
        try:
            file = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="covary-")), "secret")
            file.touch()
        except OSError as error:
            raise RunnerError(f"the sandbox's trial needs a temporary folder ({error})") from error
        try:
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            udp.bind(("127.0.0.1", 0))
        except OSError as error:
            raise RunnerError(f"the sandbox's trial needs the loopback address 127.0.0.1 ({error})") from error
        yield {
            "FILE": str(file),
            "SOLUTION": str(min((BUILTIN / "solutions").glob("*.py"))),
            "PORT": listener.getsockname()[1],
            "UDP": udp.getsockname()[1],
            "PID": os.getpid(),
        }
