"""Columns of real data in the key. Each is stored once under its digest, and a student's file has row numbers."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from grader.core.data.samples import Sample, digest_of
from grader.core.givens import with_entries
from grader.core.variant import StoredVariant
from grader.errors import InputError
from grader.files import write


def store(file: Path, content: bytes) -> None:
    file.parent.mkdir(exist_ok=True)
    with FileLock(file.with_name(".lock")):  # Several processes write students who share it.
        if not file.exists():
            write(file, content)


def emptied(stored: StoredVariant) -> StoredVariant:
    """As the key has it."""
    return _with_columns(stored, lambda sample, digest: [])


def filled(stored: StoredVariant, folder: Path) -> StoredVariant:
    def entries(sample: Sample, digest: str) -> list[Any]:
        column = _read(folder / f"{digest}.json")
        return list(column) if sample.rows is None else [column[row] for row in sample.rows]

    return _with_columns(stored, entries)


def _with_columns(stored: StoredVariant, entries: Callable[[Sample, str], list[Any]]) -> StoredVariant:
    givens = dict(stored.givens)
    for name, sample in stored.samples.items():
        shared = sample.columns.items()
        givens[name] = givens[name] | {each: with_entries(givens[name][each], entries(sample, d)) for each, d in shared}
    return msgspec.structs.replace(stored, givens=givens)


@lru_cache(maxsize=128)
def _read(file: Path) -> list[Any]:
    if not file.is_file() or digest_of(content := file.read_bytes()) != file.stem:
        raise InputError(f"{file}: missing or changed. It holds data that were issued: restore it from a copy.")
    return msgspec.json.decode(content, type=list[Any])
