"""Telling whether content has changed."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def digest(pieces: Iterable[bytes]) -> str:
    whole = hashlib.sha256()
    for piece in pieces:
        whole.update(len(piece).to_bytes(8))
        whole.update(piece)
    return whole.hexdigest()


def contents_of(paths: Iterable[Path]) -> Iterable[bytes]:
    """Of these files, and of all in these folders."""
    for path in paths:
        for file in (path, *sorted(path.rglob("*"))):
            if file.is_file() and file.suffix != ".pyc":
                yield file.read_bytes()
