"""The two ways of getting a new process for each notebook. Either may be confined or not."""

import os
import select
import subprocess
import sys
from contextlib import suppress
from typing import Protocol

from grader.run.child.workspace import RUN, STOP
from grader.run.leftover_processes import adopt_orphans, end_leftovers
from grader.run.process import WarmProcess
from grader.run.setup import Setup


class Host(Protocol):
    def ready(self) -> WarmProcess:
        """The process in whose workspace the next job belongs."""

    def start(self) -> int:
        """Runs that job. Returns the id of the notebook's process."""

    def wait(self, seconds: float) -> int | None:
        """The exit code, or None while the notebook runs."""

    def stop(self) -> None: ...
    def close(self) -> None: ...


def can_fork(setup: Setup) -> bool:
    """macOS's own libraries are unsafe after a fork. What another user's notebook starts needs a host that ends it."""
    return sys.platform == "linux" and hasattr(os, "fork") and (setup.sandbox or setup.user is None)


class ForkingHost:
    """One warm process forks for every notebook."""

    def __init__(self, setup: Setup, libraries: tuple[str, ...]) -> None:
        self.process = WarmProcess(setup, libraries, forks=True, caches={})
        self.is_warm = False

    def ready(self) -> WarmProcess:
        # Libraries look for settings as they are imported, so no student's files may be there yet.
        self.is_warm = self.is_warm or bool(self.process.reply())
        return self.process

    def start(self) -> int:
        self.process.send(RUN)
        return self.process.reply()

    def wait(self, seconds: float) -> int | None:
        assert self.process.popen.stdout
        return self.process.reply() if select.select([self.process.popen.stdout], [], [], seconds)[0] else None

    def stop(self) -> None:
        self.process.send(STOP)
        self.process.reply()

    def close(self) -> None:
        self.process.close()


class SpawningHost:
    """Each notebook has a process of its own, which was started while the one before it was at work."""

    def __init__(self, setup: Setup, libraries: tuple[str, ...]) -> None:
        self.setup, self.libraries = setup, libraries
        self.caches: dict[str, bytes] = {}
        self.pid = 0
        self.used: WarmProcess | None = None
        self.next = self._launch()
        if setup.user is not None:
            adopt_orphans()

    def ready(self) -> WarmProcess:
        finished, self.used, self.next = self.used, self.next, self._launch()
        if finished:
            finished.close()
        self.pid = self.used.reply()
        # Matplotlib takes seconds to list the fonts. No notebook has had the chance to change this copy.
        self.caches = {file.name: file.read_bytes() for file in self.used.workspace.caches.glob("fontlist*.json")}
        return self.used

    def start(self) -> int:
        assert self.used
        self.used.send(RUN)
        return self.pid

    def wait(self, seconds: float) -> int | None:
        assert self.used
        with suppress(subprocess.TimeoutExpired):
            code = self.used.popen.wait(seconds)
            self.stop()  # What the notebook started goes with it.
            return code
        return None

    def stop(self) -> None:
        assert self.used
        self.used.end()
        if self.setup.user is not None:
            end_leftovers(self.setup.user)

    def close(self) -> None:
        self.next.close()
        if self.used:
            self.stop()
            self.used.close()

    def _launch(self) -> WarmProcess:
        return WarmProcess(self.setup, self.libraries, forks=False, caches=self.caches)
