"""Reading files that people saved, and writing files that an interruption cannot tear."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from grader.errors import InputError

Stored = TypeVar("Stored")


def decode(data: bytes) -> str | None:
    """The text in `data`, or None if it is not text."""
    return text_and_encoding(data)[0]


def text_and_encoding(data: bytes) -> tuple[str | None, str]:
    from charset_normalizer import from_bytes

    # Left to guess among all encodings, it turns a short roster's "Zoë" into "Zoė".
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    # Its ranking can prefer "20Â°" to "20°", but bytes are not valid UTF-8 by chance.
    best = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    return (None, "") if best is None else (str(best), best.encoding)


def read_bytes(path: Path, most: int) -> bytes:
    """An instructor's file, refused beyond `most` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(data) > most:
        raise InputError(f"{path}: larger than the limit of {most / 1e6:g} MB")
    return data


def read_text(path: Path, most: int) -> str:
    text = decode(read_bytes(path, most))
    if text is None:
        raise InputError(f"{path}: not a text file")
    return text


class _Versioned(msgspec.Struct):
    format: int


def read_stored(path: Path, shape: type[Stored], newest_format: int, earlier: type[Stored] | None = None) -> Stored:
    """A JSON file that Covary wrote earlier, with a `format` number. Older formats may have an `earlier` shape."""
    try:
        data = path.read_bytes()
        found = msgspec.json.decode(data, type=_Versioned).format
        if found > newest_format:
            raise InputError(f"{path}: written by a newer Covary (format {found}). Upgrade to open it.")
        return msgspec.json.decode(data, type=earlier if earlier and found < newest_format else shape)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: damaged ({error}). Restore it from a copy.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` once the block has finished."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that the next run writes over what a killed one left.
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        os.replace(partial, path)
    except BaseException as error:
        partial.unlink(missing_ok=True)
        if isinstance(error, OSError) and error.errno and error.filename in (None, str(partial)):
            error.filename = str(path)  # A full disk's error names no file.
        raise


def write_pieces(path: Path, pieces: Iterable[str]) -> None:
    with replacing(path) as partial, partial.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.writelines(pieces)


def write(path: Path, content: str | bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
