"""Windows, and any other system for which there is no sandbox."""

import platform
from collections.abc import Mapping

from grader.errors import InputError
from grader.run.child.workspace import Workspace
from grader.run.confine import Plan
from grader.run.setup import Setup

WAYS_FORWARD = (
    "use WSL 2: run `wsl --install` once, install Covary in its Linux, and give this command there",
    "open the course's folder in the dev container that `covary init` writes: in VS Code, or in GitHub Codespaces",
)
TRIALS: dict[str, str] = {}


def problem() -> str:
    return f"Covary has no sandbox for {platform.system()}"


def description() -> str:
    return "none"


def plan(setup: Setup, workspace: Workspace, environment: Mapping[str, str]) -> Plan:
    raise InputError(problem())
