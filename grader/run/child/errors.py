"""Telling the errors that may be the grading machine's from those that a notebook would meet anywhere."""

import errno
import re
import socket
import urllib.error
from collections.abc import Iterator

MOST_LINKS = 20
NO_KEYBOARD = "nobody can type an answer during grading"
EXCESSES = {errno.EFBIG: "disk", errno.EMFILE: "files"}
_NO_ROOM = (errno.ENOSPC, getattr(errno, "EDQUOT", errno.ENOSPC))
_SAYS_NO_ROOM = re.compile("No space left on device|disk is full|Disk quota exceeded")


def cause_of(error: BaseException) -> tuple[str, str]:
    """One of `job.Cause`, and the package, file or address concerned. Libraries wrap errors, so all are looked at."""
    chain = list(_chain(error))
    for link in chain:
        address = getattr(link, "covary_address", "") if isinstance(link, Exception) else ""
        if address or isinstance(link, (urllib.error.URLError, socket.gaierror, ConnectionError)):
            return "network", str(address)
    for link in reversed(chain):
        if isinstance(link, ImportError):
            return "package", (link.name or "").partition(".")[0]
        if isinstance(link, PermissionError):
            return "sandbox", str(link.filename or "")
        if isinstance(link, EOFError) and link.args == (NO_KEYBOARD,):
            return "keyboard", ""
        if isinstance(link, MemoryError):
            return "limit", "memory_mb"
        if isinstance(link, OSError):
            return "file", str(link.filename or "")
    return "", ""


def is_for_lack_of_room(error: BaseException) -> bool:
    """Compiled libraries, such as SQLite and Polars, say so only in words."""
    for link in _chain(error):
        words = " ".join(each[:300] for each in link.args if isinstance(each, str))
        if (isinstance(link, OSError) and link.errno in _NO_ROOM) or _SAYS_NO_ROOM.search(words):
            return True
    return False


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(MOST_LINKS):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__
