"""macOS: Python starts inside Seatbelt, under the profile in `macos.sb`."""

import json
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.run import child
from grader.run.child.workspace import Workspace
from grader.run.confine import Plan
from grader.run.job import RunnerError
from grader.run.setup import Setup

WAYS_FORWARD = ("open the course's folder in GitHub Codespaces, with the dev container that `covary init` writes",)
# 1 and 49 are CTL_KERN and KERN_PROCARGS2, which gives the environment of any process of the same user.
TRIALS = {
    "read another process's environment": "import ctypes as c\n"
    "name, size = (c.c_int * 3)(1, 49, PID), c.c_size_t(1 << 18)\n"
    "if c.CDLL(None).sysctl(name, 3, c.create_string_buffer(size.value), c.byref(size), None, c.c_size_t(0)):\n"
    "    raise PermissionError",
}

_known: dict[tuple[str, ...], dict[str, list[str]]] = {}  # What each Python said of its paths.


def problem() -> str:
    return "" if shutil.which("sandbox-exec") else "the program sandbox-exec, which comes with macOS, is not on PATH"


def description() -> str:
    return "Seatbelt"


def plan(setup: Setup, workspace: Workspace, environment: Mapping[str, str]) -> Plan:
    found = _paths_of(setup, environment)
    paths: dict[str, Sequence[str | Path]] = {
        "PYTHON": found["python"],
        "LIBRARIES": found["libraries"],
        "SECRETS": found["secrets"],
        "CODE": child.CODE,
        "LISTED": [*found["listed"], workspace.root, *{path.parent for path in child.CODE}],
        "SETTINGS": [workspace.settings],
        "CHANNELS": [workspace.job, workspace.events, workspace.log],
        "OWN": [workspace.scratch, workspace.caches],
    }
    # Paths go in as parameters, so that no character in one can be read as part of the profile.
    profile, parameters = Path(__file__).with_suffix(".sb").read_text(encoding="utf-8"), []
    for group, members in paths.items():
        names = [f"{group}_{number}" for number in range(len(members))]
        parameters += [word for name, path in zip(names, members, strict=True) for word in ("-D", f"{name}={path}")]
        match = "literal" if group == "LISTED" else "subpath"
        profile = profile.replace(f"@{group}@", " ".join(f'({match} (param "{name}"))' for name in names))
    return Plan(wrapper=(shutil.which("sandbox-exec") or "sandbox-exec", *parameters, "-p", profile))


def _paths_of(setup: Setup, environment: Mapping[str, str]) -> dict[str, list[str]]:
    """Only the Python that will run notebooks knows where its libraries are."""
    command = (setup.python, str(Path(__file__).with_name("readable.py")), *setup.unreadable)
    if command not in _known:
        # Not in the course's folder, which a relative PYTHONPATH would turn into a library.
        asked = subprocess.run(command, cwd="/", env=environment, capture_output=True, stdin=subprocess.DEVNULL)
        if asked.returncode:
            cause = asked.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise RunnerError(f"{setup.python} could not say where its libraries are: {cause}")
        _known[command] = json.loads(asked.stdout.splitlines()[-1])
    return _known[command]
