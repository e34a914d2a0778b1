"""The files that a notebook may read: Python and its libraries, without any secret that lies among them."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

_SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/zoneinfo /usr/share/fonts /usr/local/share/fonts
    /usr/share/locale /usr/share/matplotlib /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/matplotlibrc
    /dev/urandom /dev/random /dev/zero /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu
"""


def readable(secret_paths: list[str]) -> list[Path]:
    import numpy

    sites = _resolved([*site.getsitepackages(), site.getusersitepackages(), str(Path(numpy.__file__).parent.parent)])
    # Any other copy of Covary in this Python carries the bank's solutions too.
    sites += _resolved(site.getsitepackages([sys.base_prefix]))
    secrets = _resolved([*secret_paths, *(str(folder / "grader") for folder in sites)])
    libraries = _resolved(
        [
            *_SYSTEM.split(),
            *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib")),
            *(os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)),
        ]
    )
    # An editable install puts a whole checkout on the path. If a secret is in it, its history holds that too.
    others = [
        folder
        for folder in _resolved([entry for entry in sys.path if entry])
        if not any(secret.is_relative_to(folder) or folder.is_relative_to(secret) for secret in secrets)
    ]
    roots = dict.fromkeys([*libraries, *sites, *others])
    return [path for root in roots for path in _around(root, secrets)]


def _resolved(paths: list[str]) -> list[Path]:
    return [Path(path).resolve() for path in paths]


def _around(path: Path, secrets: list[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder with a secret in it is allowed entry by entry."""
    if path in secrets or not os.path.exists(path):
        return
    inside = [secret for secret in secrets if secret.is_relative_to(path) and os.path.exists(secret)]
    if not inside:
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():  # A rule on a link would open its target, wherever that is.
            yield from _around(child, inside)
