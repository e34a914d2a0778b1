"""Watching a notebook's process from outside, for the limits that it cannot be trusted to keep."""

import os
import sys
import time
from contextlib import suppress

import psutil

from grader.limits import Limits
from grader.run.child.workspace import MOST_THREADS, Workspace

INTERVAL = 0.05  # Seconds between looks.
_LIBRARIES_MB = 600
_SLOWEST_MACHINE = 50  # A second on the clock counts as at least this small a part of one, so every run ends.


class Watch:
    """Time counts while the notebook computes or sleeps, and not while it queues for a core."""

    def __init__(self, pid: int, workspace: Workspace, limits: Limits, seconds_left: float) -> None:
        self.pid, self.workspace, self.limits = pid, workspace, limits
        self.seconds_left = seconds_left
        self._cell: int | None = None
        self._in_cell = 0.0
        self._cpu = 0.0
        self._looked = time.monotonic()

    def excess(self, cell: int | None) -> str:
        """The limit that the notebook has passed, if any."""
        try:
            process = psutil.Process(self.pid)
            with process.oneshot():
                used = self._seconds_since_last_look(process)
                threads, memory = process.num_threads(), process.memory_info().rss
        except psutil.Error:
            return ""  # It has just ended.
        self._in_cell = self._in_cell + used if cell == self._cell else 0.0
        self.seconds_left -= used if self._cell is not None or cell is None else 0.0
        self._cell = cell
        passed = {
            "time": cell is not None and self._in_cell > self.limits.cell_seconds,
            "total": self.seconds_left <= 0,
            "memory": memory > (self.limits.memory_mb + _LIBRARIES_MB) << 20,
            # The notebook's own check of these comes first, at half the amount, and knows whom to blame.
            "threads": threads > 2 * MOST_THREADS,
            "disk": self.workspace.is_over((2 * self.limits.disk_mb << 20) - self._deleted_bytes(), with_caches=True),
        }
        return next((limit for limit, over in passed.items() if over), "")

    def _seconds_since_last_look(self, process: psutil.Process) -> float:
        times, now = process.cpu_times(), time.monotonic()
        computed, self._cpu = times.user + times.system - self._cpu, times.user + times.system
        elapsed, self._looked = min(now - self._looked, 4 * INTERVAL), now
        if sys.platform == "linux":
            idle = process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        else:  # macOS and Windows call a sleeping process running.
            idle = computed < elapsed / _SLOWEST_MACHINE
        return max(computed, elapsed if idle else elapsed / _SLOWEST_MACHINE)

    def _deleted_bytes(self) -> int:
        """Files that are open but have no name take up disk too."""
        total = 0
        with suppress(OSError):
            for entry in list(os.scandir(f"/proc/{self.pid}/fd")):
                with suppress(OSError):
                    status = entry.stat()
                    total += status.st_size if status.st_nlink == 0 else 0
        return total
