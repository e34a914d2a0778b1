"""The inbox's contents: each is stored once, under its digest, in a few large files that never change."""

import hashlib
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct

from grader.files import replacing
from grader.intake.entries import BLANK_HEADER, ZIP_ERRORS, Entry, Span, digest_of, inflated, packed, too_large
from grader.intake.notebook import MOST_BYTES
from grader.platforms import INDEX_FILES

MOST_INDEX_BYTES = 500_000_000
PACK_BYTES = 45_000_000  # Git hosts warn at 50 MB, and refuse 100 MB.
MOST_INFLATION = 100

_START = b"covary\0\n"  # The zero keeps Git from changing line endings.


class Contents(Struct):
    lengths: list[int] = []  # Of each pack.
    places: dict[str, tuple[int, Span]] = {}  # By digest: the pack, and where in it.


def pack_path(folder: Path, number: int) -> Path:
    return folder / f"{number}.pack"


class _Refused(Exception):
    """Why a file of the download is not kept."""


class Packer(ExitStack):
    """Adds to `contents`, which holds true once the block has ended. Until that is saved, nothing reads a new pack."""

    def __init__(self, folder: Path, contents: Contents) -> None:
        super().__init__()
        self._folder, self._contents = folder, contents
        paths = (pack_path(folder, number) for number in range(len(contents.lengths)))
        lengths = [path.stat().st_size if path.exists() else None for path in paths]
        self._lost = {number for number, length in enumerate(lengths) if length != contents.lengths[number]}
        self._pack: IO[bytes] | None = None

    def keep(self, entry: Entry) -> Entry:
        """The entry with its digest, or with the reason why it is not kept."""
        if entry.is_zip and entry.size > MOST_BYTES and not entry.spans and not entry.problem:
            keep = self._keep_large_zip  # It may be a whole class's download.
        else:
            is_index = entry.name.rpartition("/")[2].lower() in INDEX_FILES
            if problem := entry.problem or too_large(entry, MOST_INDEX_BYTES if is_index else MOST_BYTES):
                return entry._replace(problem=problem)
            keep = self._keep_member if entry.spans else self._keep_file
        try:
            return entry._replace(digest=keep(entry))
        except _Refused as refusal:
            return entry._replace(problem=str(refusal))

    def _keep_file(self, entry: Entry) -> str:
        with _reading(entry) as file:
            data = file.read(entry.size)
        digest = digest_of(data)
        if not self._has(digest):
            self._append(digest, data, Span(0, len(data), len(data), zlib.crc32(data)))
        return digest

    def _keep_member(self, entry: Entry) -> str:
        """It stays as compressed as it came, so a download never takes more room here than it did."""
        (span,) = entry.spans
        with _reading(entry) as file:
            data = packed(file, span)
            span = span._replace(length=len(data))
            if span.size > max(MOST_INFLATION * span.length, 1_000_000):  # A bomb, perhaps: left unopened.
                digest, data = digest_of(repr(span[1:]).encode() + data), BLANK_HEADER + data
            else:
                digest, span = digest_of(inflated(data, span)), span._replace(in_zip=False)
        if not self._has(digest):
            self._append(digest, data, span)
        return digest

    def _keep_large_zip(self, entry: Entry) -> str:
        hashed = hashlib.sha256()
        for piece in _pieces(entry):
            hashed.update(piece)
        digest = hashed.hexdigest()[:32]
        if not self._has(digest):
            pack, crc = self._new_pack(), 0
            for piece in _pieces(entry):
                pack.write(piece)
                crc = zlib.crc32(piece, crc)
            self._note(digest, Span(0, pack.tell(), pack.tell(), crc), pack.tell())
            self._pack = None
        return digest

    def _has(self, digest: str) -> bool:
        return digest in self._contents.places and self._contents.places[digest][0] not in self._lost

    def _append(self, digest: str, data: bytes, span: Span) -> None:
        if self._pack is None or self._contents.lengths[-1] + len(data) > PACK_BYTES:
            self._pack = self._new_pack()
            self._contents.lengths[-1] = self._pack.write(_START)
        offset = self._contents.lengths[-1]
        self._note(digest, span._replace(offset=offset), offset + self._pack.write(data))

    def _note(self, digest: str, span: Span, pack_length: int) -> None:
        self._contents.lengths[-1] = pack_length
        self._contents.places[digest] = len(self._contents.lengths) - 1, span

    def _new_pack(self) -> IO[bytes]:
        self.close()
        path = self.enter_context(replacing(pack_path(self._folder, len(self._contents.lengths))))
        self._contents.lengths.append(0)
        return self.enter_context(path.open("wb", buffering=1 << 20))


@contextmanager
def _reading(entry: Entry) -> Iterator[IO[bytes]]:
    try:
        with open(entry.path, "rb") as file:
            yield file
    except OSError as error:
        raise _Refused(f"cannot be read ({error.strerror})") from None
    except ZIP_ERRORS:
        raise _Refused("is in a damaged zip") from None


def _pieces(entry: Entry) -> Iterator[bytes]:
    with _reading(entry) as file:
        yield from iter(partial(file.read, 1 << 20), b"")
