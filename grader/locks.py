"""Keeping two commands from changing one folder at the same time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from grader.errors import InputError


@contextmanager
def locked(folder: Path, if_taken: str = "") -> Iterator[None]:
    """The system frees the lock when its holder ends, however that happens."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(timeout=1)  # The workers of a killed command take a moment to follow it.
    except Timeout:
        usual = f"{folder}: another Covary command is at work on it. Wait for that to end."
        raise InputError(if_taken or usual) from None
    try:
        yield
    finally:
        lock.release()
