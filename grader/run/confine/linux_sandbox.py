"""Confining a notebook's process with Landlock and seccomp. It needs no privilege and no namespace."""

import ctypes
import os
import struct
from collections.abc import Iterator
from pathlib import Path

from grader.run.confine import linux_syscalls as syscalls
from grader.run.confine.readable import all_secrets, libraries, listed

_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 22, 2
_CAPABILITY_VERSION_3 = 0x20080522


class Sandbox:
    """Prepared once in the warm process, so that each child enters it with a few system calls."""

    def __init__(self, scratch: Path, secrets: list[str], newest_abi: int) -> None:
        from landlockpy import AccessFS, Ruleset, Scope, abi_version, fs_for_abi, net_for_abi, scope_for_abi

        abi = min(abi_version(), newest_abi)
        if abi < 1:
            raise OSError("this kernel has no Landlock")
        handled = fs_for_abi(abi)
        self._rules = Ruleset(handled_fs=handled, handled_net=net_for_abi(abi), scoped=Scope(scope_for_abi(abi)))
        hidden = all_secrets(secrets)
        for path in (path for root in libraries(hidden) for path in _around(root, hidden)):
            self._rules.allow_path(path, AccessFS.READ_FILE | (AccessFS.READ_DIR if path.is_dir() else AccessFS.NONE))
        for folder in listed():
            self._rules.allow_path(folder, AccessFS.READ_DIR)
        files = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
        self._rules.allow_path(os.devnull, files)
        changes = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR | AccessFS.REFER
        self._rules.allow_path(scratch, files | changes | AccessFS.READ_DIR)
        self._program = syscalls.program()
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._prctl, self._capset = self._libc.prctl, self._libc.capset
        self._prctl.argtypes = [ctypes.c_int, ctypes.c_ulong, ctypes.c_char_p, ctypes.c_ulong, ctypes.c_ulong]

    def enter(self) -> None:
        """Call while the process has one thread. There is no way back."""
        self._rules.restrict()
        self._rules.close()
        # Root keeps its files, which may hold Python, and loses every power that makes it root.
        _check(self._capset(ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION_3, 0)), bytes(24)))
        code = self._program.replace(struct.pack("I", syscalls.OWN_PID), struct.pack("I", os.getpid()))
        buffer = ctypes.create_string_buffer(code)
        description = struct.pack("HP", len(code) // 8, ctypes.addressof(buffer))
        _check(self._prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, description, 0, 0))


def _around(path: Path, secrets: list[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder with a secret in it is allowed entry by entry."""
    if path in secrets:
        return
    inside = [secret for secret in secrets if secret.is_relative_to(path) and os.path.exists(secret)]
    if not inside:
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():  # A rule on a link would open its target, wherever that is.
            yield from _around(child, inside)


def _check(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
