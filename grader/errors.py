"""The one error that users are meant to see, and notices that do not stop a command."""

import difflib
import logging
from collections.abc import Iterable
from functools import cache


class InputError(Exception):
    """Bad instructor input. The message names the file and the cause; the command exits with 2."""


@cache
def notify(message: str) -> None:
    """Says what was assumed or left out in reading a file: once, however often the file is read."""
    logging.getLogger("covary").warning(message)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name; empty if none is near."""
    close = difflib.get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]!r}?" if close else ""
