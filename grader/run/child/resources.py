"""The limits that the operating system enforces on a notebook's process."""

import os
import sys

if sys.platform != "win32":
    import resource

MOST_OPEN_FILES = 256


def limit_resources(memory_mb: int, disk_mb: int) -> None:
    """Where the system has no such limit, the grader's own watch is the only one."""
    if sys.platform == "win32":
        return
    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: disk_mb << 20,
        resource.RLIMIT_NOFILE: MOST_OPEN_FILES,
    }
    if sys.platform == "linux":
        with open("/proc/self/statm", "rb") as file:
            limits[resource.RLIMIT_AS] = int(file.read().split()[0]) * os.sysconf("SC_PAGESIZE") + (memory_mb << 20)
    for which, most in limits.items():
        allowed = resource.getrlimit(which)[1]
        most = most if allowed == resource.RLIM_INFINITY else min(most, allowed)
        resource.setrlimit(which, (most, most))
