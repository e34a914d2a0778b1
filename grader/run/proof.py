"""Proof that the sandbox holds: a trial notebook tries each guard, on things that are set up here."""

import os
import socket
import tempfile
from collections.abc import Callable
from pathlib import Path

from grader.paths import BUILTIN
from grader.run import confine
from grader.run.job import Job, Run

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
    with (
        tempfile.TemporaryDirectory(prefix="covary-") as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        file = Path(folder, "secret")
        file.touch()
        targets = {
            "FILE": str(file),
            "SOLUTION": str(min((BUILTIN / "solutions").glob("*.py"))),
            "PORT": listener.getsockname()[1],
            "UDP": udp.getsockname()[1],
            "PID": os.getpid(),
        }
        opening = f"import os, socket, subprocess, sys\nglobals().update({targets!r})\n{_NEEDS}"
        outcome = run(Job(dict(enumerate([opening, *trials.values()], 1)), ["works"], forgiving=False))
    if outcome.answers != {"works": "x"} or not outcome.finished:
        return f"a trial notebook could not do ordinary work ({' '.join(f.message for f in outcome.failures[:1])})"
    # Any other error would not show that the sandbox was what stopped it.
    refused = {failure.cell for failure in outcome.failures if failure.denied}
    passed = [trial for cell, trial in enumerate(trials, 2) if cell not in refused]
    return f"the sandbox did not refuse a trial notebook's attempt to {', or to '.join(passed)}" if passed else ""
