"""Linux: the process confines itself, as `linux_sandbox` describes, just before it runs a notebook."""

import platform
from collections.abc import Mapping

from grader.run.child.workspace import Workspace
from grader.run.confine import Plan
from grader.run.setup import Setup

WAYS_FORWARD = ("grade on a recent Linux: a server, WSL 2 or a virtual machine",)
TRIALS = {"read another process's environment": "open(f'/proc/{PID}/environ').close()"}


def problem() -> str:
    if _landlock_version() < 1:
        return f"this kernel ({platform.release()}) offers no Landlock, which needs Linux 5.13 or later with it enabled"
    if platform.machine() not in ("x86_64", "aarch64"):
        return f"the sandbox supports x86-64 and 64-bit Arm, and this is {platform.machine()}"
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, OSError, RuntimeError):
        return "the system library libseccomp is missing (on Debian and Ubuntu: apt install libseccomp2)"
    return ""


def description() -> str:
    return f"Landlock version {_landlock_version()}, seccomp"


def plan(setup: Setup, workspace: Workspace, environment: Mapping[str, str]) -> Plan:
    settings = {"secrets": setup.unreadable, "newest_abi": setup.newest_abi}
    return Plan(from_inside=settings, modules=("landlockpy", "pyseccomp"))


def _landlock_version() -> int:
    import landlockpy

    try:
        return landlockpy.abi_version()
    except landlockpy.LandlockError:  # A container's own filter can refuse the question.
        return 0
