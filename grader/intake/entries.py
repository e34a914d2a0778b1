"""The files in a folder or a zip, listed and read within limits. No name in a zip ever becomes a path on disk."""

import hashlib
import io
import os
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from grader.errors import InputError
from grader.intake.notebook import MOST_BYTES, Unreadable

MOST_FILES_IN_UPLOAD = 20_000
MOST_FOLDER_DEPTH = 20

_CLUTTER = {"__macosx", "__pycache__", "__zip_filename__", "thumbs.db", "desktop.ini", "site-packages"}
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, NotImplementedError, OverflowError)
BLANK_HEADER = b"PK\x03\x04" + bytes(26)


class Span(NamedTuple):
    """Where a file's bytes lie within another file."""

    offset: int
    length: int
    size: int  # Once inflated.
    crc: int
    deflated: bool = False
    in_zip: bool = False  # A zip's header comes first.


class Entry(NamedTuple):
    name: str  # The POSIX path within the download.
    size: int
    path: str  # The file on disk: this one, or the zip or pack around it.
    spans: tuple[Span, ...] = ()  # The way in, the outermost first.
    problem: str = ""  # Why it will not be read.
    digest: str = ""  # Of its content. The inbox knows it, except for a file within a zip that was handed in.

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    @property
    def checksum(self) -> tuple[int, int | str]:
        """Tells contents apart without reading them. Unlike a digest, it can be forged."""
        return self.size, self.spans[-1].crc if self.spans else self.problem


class Reader:
    """Reads the inbox's entries by their offsets, with no shared file handle. It keeps the last inner zip."""

    def __init__(self) -> None:
        self._kept: tuple[Entry, bytes] | None = None

    def read(self, entry: Entry, most: int = MOST_BYTES) -> bytes:
        """Raises Unreadable for a fault of the file, and InputError for one of the inbox."""
        name = entry.name.rpartition("/")[2]
        if problem := entry.problem or too_large(entry, most):
            raise Unreadable(f"{name} {problem}.")
        try:
            with self._container(entry) as file:
                return inflated(packed(file, entry.spans[-1]), entry.spans[-1])
        except OSError as error:
            cause = error.strerror
        except ZIP_ERRORS:
            if entry.spans[-1].in_zip:
                raise Unreadable(f"{name} is in a damaged zip.") from None
            cause = "damaged"
        raise InputError(
            f"{entry.path}: cannot be read ({cause}). It holds {entry.name}. "
            "Restore it from a copy, or delete it and grade that download again."
        )

    def digest(self, entry: Entry) -> str:
        try:
            return entry.digest or digest_of(self.read(entry))
        except Unreadable as error:
            return digest_of(str(error).encode())

    def _container(self, entry: Entry) -> IO[bytes]:
        if len(entry.spans) < 2:
            return open(entry.path, "rb")
        outer = Entry("The zip", 0, entry.path, entry.spans[:-1])
        if self._kept is None or self._kept[0] != outer:
            self._kept = outer, self.read(outer)
        return io.BytesIO(self._kept[1])


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def too_large(entry: Entry, most: int) -> str:
    return f"is larger than the limit of {most / 1e6:g} MB" if entry.size > most else ""


def packed(file: IO[bytes], span: Span) -> bytes:
    # ZipFile.open would need the whole directory again, which is quadratic over a class.
    file.seek(span.offset)
    if span.in_zip:
        signature, name_length, extra_length = struct.unpack("<4s22xHH", file.read(30))
        if signature != BLANK_HEADER[:4]:
            raise zipfile.BadZipFile
        file.seek(name_length + extra_length, os.SEEK_CUR)
    return file.read(min(span.length, 2 * span.size + 1000))


def inflated(data: bytes, span: Span) -> bytes:
    """Never more than the stated size is unpacked, and a false size fails the check."""
    if span.deflated:
        data = zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, span.size + 1)
    if len(data) != span.size or zlib.crc32(data) != span.crc:
        raise zipfile.BadZipFile
    return data


def is_clutter(name: str) -> bool:
    """What systems and tools leave behind: checkpoints, resource forks, and Otter's pickled log."""
    return name.casefold() in _CLUTTER or (name.startswith(".") and name not in ("..", ".ipynb"))


def list_download(source: Path) -> list[Entry]:
    """The files of the instructor's folder, zip or single notebook, by name."""
    source = source.absolute()
    try:
        if source.is_dir():
            return sorted(_walk(str(source), ""), key=lambda entry: entry.name)
        status = source.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{source}: not a folder, a zip or a notebook")
        entry = Entry(_tidy(source.name), status.st_size, str(source))
        return _members(entry, str(source), "") if entry.is_zip else [entry]
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}") from error
    except ZIP_ERRORS as error:
        raise InputError(f"{source}: a damaged or incomplete zip ({error}). Download it again.") from error


def list_zip(entry: Entry) -> list[Entry]:
    """The files of a zip within the download. Raises Unreadable."""
    name = entry.name.rpartition("/")[2]
    data = Reader().read(entry)
    if data.count(b"PK\x01\x02") > MOST_FILES_IN_UPLOAD:  # Counted before zipfile builds a record of each.
        raise Unreadable(f"{name} holds more than {MOST_FILES_IN_UPLOAD:,} files.")
    try:
        return _members(entry, io.BytesIO(data), f"{entry.name}/")
    except ZIP_ERRORS:
        raise Unreadable(f"{name} is damaged, or is not a zip.") from None


def list_inner_download(entry: Entry) -> list[Entry]:
    """The files of a zip that lay in the instructor's folder, at any size, or none if it is no zip."""
    if entry.is_zip and not entry.problem and not entry.spans[0].deflated:
        with suppress(Unreadable, OSError, *ZIP_ERRORS):
            # One that is too large to read at once has a pack to itself.
            return _members(entry, entry.path, f"{entry.name}/") if entry.size > MOST_BYTES else list_zip(entry)
    return []


def _walk(folder: str, prefix: str) -> Iterator[Entry]:
    with os.scandir(folder) as listing:
        found = [item for item in listing if not is_clutter(item.name)]
    for item in found:
        name = prefix + _tidy(item.name)
        try:
            status = item.stat(follow_symlinks=False)
            if not stat.S_ISDIR(status.st_mode):
                yield Entry(name, status.st_size, item.path, problem=_odd_kind(status.st_mode))
            elif name.count("/") < MOST_FOLDER_DEPTH:
                yield from _walk(item.path, f"{name}/")
            else:
                yield Entry(name, 0, item.path, problem=f"lies more than {MOST_FOLDER_DEPTH} folders deep")
        except OSError as error:
            yield Entry(name, 0, item.path, problem=f"cannot be read ({error.strerror})")


def _members(outer: Entry, file: str | IO[bytes], prefix: str) -> list[Entry]:
    entries = []
    with zipfile.ZipFile(file) as archive:
        for info in archive.infolist():
            name = info.filename
            if not info.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so.
                with suppress(UnicodeError):
                    name = name.encode("cp437").decode()
            name = _tidy(name).replace("\\", "/")
            parts = [part for part in name.split("/") if part not in ("", ".")]
            if parts and not name.endswith("/") and not any(map(is_clutter, parts)):
                inside = 0 <= info.header_offset < outer.size  # Or else it could reach a classmate's file in the pack.
                spans, problem = _way_in(outer.spans, info), _refusal(info, name) if inside else "is in a damaged zip"
                entries.append(Entry(prefix + "/".join(parts), info.file_size, outer.path, spans, problem))
    return sorted(entries, key=lambda entry: entry.name)


def _way_in(outer: tuple[Span, ...], info: zipfile.ZipInfo) -> tuple[Span, ...]:
    deflated = info.compress_type == zipfile.ZIP_DEFLATED
    span = Span(info.header_offset, info.compress_size, info.file_size, info.CRC, deflated, in_zip=True)
    if outer and not outer[-1].deflated and not outer[-1].in_zip:  # It can be read without reading all of the zip.
        return (*outer[:-1], span._replace(offset=outer[-1].offset + span.offset))
    return (*outer, span)


def _refusal(info: zipfile.ZipInfo, name: str) -> str:
    if name.startswith("/") or name[1:3] == ":/" or ".." in name.split("/"):
        return "has a path that leaves its zip"
    if name.count("/") > MOST_FOLDER_DEPTH:
        return f"lies more than {MOST_FOLDER_DEPTH} folders deep"
    if info.flag_bits & 1:
        return "is protected by a password"
    # zipfile does not bound what the other methods unpack to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is compressed in an unusual way (only ordinary zips are read)"
    return _odd_kind(info.external_attr >> 16) if stat.S_ISLNK(info.external_attr >> 16) else ""


def _odd_kind(mode: int) -> str:
    if stat.S_ISLNK(mode):
        return "is a link to another file, and links are not followed"
    return "" if stat.S_ISREG(mode) else "is not an ordinary file"


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())
