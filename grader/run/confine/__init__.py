"""Confining a notebook's process, with a file for each system. `hosts` decides how that process is started."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from grader.run.child.workspace import Workspace
    from grader.run.setup import Setup


@dataclass(frozen=True)
class Plan:
    wrapper: tuple[str, ...] = ()  # The command that starts Python confined.
    from_inside: dict[str, Any] | None = None  # The settings with which the process confines itself.
    modules: tuple[str, ...] = ()  # What it needs for that from Covary's own Python.


class System(Protocol):
    WAYS_FORWARD: tuple[str, ...]  # For an instructor who is refused.
    TRIALS: Mapping[str, str]  # What the proof tries on this system alone.

    def problem(self) -> str:
        """Why there is no sandbox on this machine; empty if there seems to be one."""

    def description(self) -> str: ...
    def plan(self, setup: "Setup", workspace: "Workspace", environment: Mapping[str, str]) -> Plan: ...


def system() -> System:
    name = {"linux": "linux", "darwin": "macos"}.get(sys.platform, "windows")
    found: Any = import_module(f"grader.run.confine.{name}")
    return found  # type: ignore[no-any-return]
