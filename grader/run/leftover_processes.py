"""Ending the processes that a notebook started, where no sandbox stops it from starting them. Linux only."""

import ctypes
import os
from contextlib import suppress

import psutil

_PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """From now on, a process that leaves its session and its parent is still a descendant of this one."""
    if ctypes.CDLL(None, use_errno=True).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0))):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def end_leftovers(user: int) -> None:
    """Each round kills this user's children of ours, and so inherits theirs."""
    while leftovers := [child for child in psutil.Process().children() if _runs_as(child, user)]:
        for leftover in leftovers:
            with suppress(psutil.NoSuchProcess):
                leftover.kill()
                leftover.wait()


def _runs_as(process: psutil.Process, user: int) -> bool:
    try:
        return process.uids().real == user
    except psutil.NoSuchProcess:
        return False
