"""The files that a notebook may read: Python and its libraries, without any secret that lies among them.

This runs in the Python that runs notebooks. As a script, given the secrets, it prints the paths as JSON.
"""

import importlib.util
import json
import os
import site
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path

_SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/zoneinfo /usr/share/fonts /usr/local/share/fonts
    /usr/share/locale /usr/share/matplotlib /usr/share/fontconfig /usr/share/ca-certificates
    /etc/ld.so.cache /etc/localtime /etc/timezone /etc/mime.types /etc/apache2/mime.types /etc/matplotlibrc
    /etc/fonts /etc/os-release /etc/ssl/certs /dev/urandom /dev/random /dev/zero
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup/cpu.max /sys/fs/cgroup/memory.max
    /sys/fs/cgroup/cpu/cpu.cfs_quota_us /sys/fs/cgroup/cpu/cpu.cfs_period_us
"""
# Where packages put their data, beside the code in `lib`.
_ENVIRONMENT = ("share", "fonts", "ssl/cacert.pem")


def libraries(secrets: list[Path]) -> list[Path]:
    """These may have secrets inside them."""
    prefixes = _resolved([sys.prefix, sys.base_prefix])
    # The `share` of ~/.local has all of a user's application data.
    data = [prefix / name for prefix in prefixes for name in _ENVIRONMENT if prefix.name != ".local"]
    system = [*_SYSTEM.split(), *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib"))]
    # An editable install puts a whole checkout on the path. If a secret is in it, its history holds that too.
    others = [
        folder
        for folder in _resolved([entry for entry in sys.path if entry])
        if not any(secret.is_relative_to(folder) or folder.is_relative_to(secret) for secret in secrets)
    ]
    found = [*_resolved([*system, *(prefix / "lib" for prefix in prefixes), *data]), *_sites(), *others]
    return [path for path in dict.fromkeys(found) if os.path.exists(path)]


def all_secrets(paths: list[str]) -> list[Path]:
    """Any other copy of Covary in this Python carries the bank's solutions too."""
    return _resolved([*paths, *(folder / "grader" for folder in _sites())])


def listed() -> list[str]:
    """Importing lists each folder on the path. That shows the names in it, and no contents."""
    return [
        os.path.realpath(entry)
        for entry in filter(os.path.isdir, sys.path)
        if "-packages" in os.path.basename(entry) or os.path.exists(os.path.join(entry, "os.py"))
    ]


def _python() -> list[Path]:
    """What a Python reads as it starts. The last two are a framework build's."""
    parts = ("bin", "pyvenv.cfg", "Python", "Resources")
    return _resolved([sys.executable, *(Path(root, part) for root in (sys.prefix, sys.base_prefix) for part in parts)])


def _sites() -> list[Path]:
    numpy = importlib.util.find_spec("numpy")
    beside_numpy = [Path(numpy.origin).parent.parent] if numpy and numpy.origin else []
    return _resolved([*site.getsitepackages([sys.prefix, sys.base_prefix]), site.getusersitepackages(), *beside_numpy])


def _resolved(paths: Iterable[str | Path]) -> list[Path]:
    return [Path(path).resolve() for path in paths]


if __name__ == "__main__":
    del sys.path[0]  # This script's folder, which is not on a notebook's path.
    hidden = all_secrets(sys.argv[1:])
    groups = {"python": _python(), "libraries": libraries(hidden), "secrets": hidden, "listed": listed()}
    print(json.dumps(groups, default=str))
