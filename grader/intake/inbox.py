"""Everything that was ever handed in. It knows what lay where and when, and nothing of whose it is.

A *source* is a folder or a zip, known by its path. A *download* is one reading of a source that found a change.
Downloads are numbered, and a file's history is told in those numbers.
"""

import math
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from grader.course.roster import read_worksheet
from grader.errors import InputError
from grader.files import read_stored, write
from grader.intake.entries import Entry, digest_of, list_download
from grader.intake.packs import Contents, Packer, pack_path
from grader.people import Student
from grader.platforms.base import Worksheet

FORMAT = 1


class Version(Struct, omit_defaults=True):
    """One content under one name in a source."""

    name: str
    size: int
    seen: int  # The download that brought it.
    digest: str = ""
    problem: str = ""  # Why the content is not kept.
    gone: int = 0  # The download since which the source lacks it. It still counts.
    ended: int = 0  # The download that replaced or moved it. It no longer counts.
    moved: bool = False
    times: str = ""  # A digest of the worksheet's times that came with it.


class _Source(Struct):
    versions: list[Version] = []
    whole: bool = False  # Otherwise only single files of this folder were given.


class _Index(Struct):
    format: int
    downloads: int = 0
    sources: dict[str, _Source] = {}  # By their paths from the inbox, which stay true when a course's folder moves.
    contents: Contents = msgspec.field(default_factory=Contents)
    people: dict[str, Student] = {}  # From all worksheets.
    times: dict[str, dict[str, datetime]] = {}


class Kept(NamedTuple):
    entry: Entry
    source: str
    version: Version
    just_added: bool
    alone: bool = False  # It was given by itself, and not with its folder.

    @property
    def place(self) -> str:
        """Its path with its source's, which tells it from a namesake in another source."""
        return "/".join([*(part for part in self.source.split("/") if part != ".."), self.entry.name])

    def lay_beside(self, other: "Kept") -> bool:
        """Whether it was in the source with `other`, and had not been replaced when that was last there."""
        mine, last = self.version, other.version.gone or math.inf
        together = mine.seen < last and (mine.gone or math.inf) > other.version.seen
        return self.source == other.source and together and (mine.ended or math.inf) >= last


class Listing(NamedTuple):
    """A source as it once was, or is now."""

    name: str  # Of the folder or zip. Empty if only single files of it were given.
    files: list[Kept]  # Those that were last there at that time. Each file is in one listing.
    present: dict[str, Entry]  # All that was there.
    known: dict[str, Entry]  # Also what had gone before.
    worksheet: Worksheet


class Inbox:
    """The caller holds the lock of the results folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = Path(os.path.abspath(folder))
        self._file = self._folder / "index.json"
        self._index = self._load()
        self._just_added: set[int] = set()

    @property
    def digest(self) -> str:
        """Of all that it holds."""
        return digest_of(msgspec.json.encode(self._index))

    @property
    def names(self) -> list[str]:
        return [version.name for source in self._index.sources.values() for version in source.versions]

    def add(self, source: Path, worksheet: Path | None = None) -> None:
        """Keeps a folder, a zip or one file. Saving the index is the one step that makes it count."""
        facts = read_worksheet(worksheet) if worksheet else None
        entries = list_download(source)
        index, before = self._load(), self.digest
        try:
            with Packer(self._folder, index.contents) as packer:
                entries = [packer.keep(entry) for entry in entries]
            added = _record(index, self._scope(source), entries)
            if facts:
                _attach(index, facts, added)
            if digest_of(data := msgspec.json.encode(index)) != before:
                write(self._file, data)
        except OSError as error:
            raise InputError(f"{self._folder}: cannot keep the submissions here ({error.strerror}).") from error
        self._index, self._just_added = index, set(map(id, added))

    def listings(self) -> Iterator[Listing]:
        index = self._index
        packs = [str(pack_path(self._folder, number)) for number in range(len(index.contents.lengths))]

        def entry_of(version: Version) -> Entry:
            if version.problem:
                return Entry(version.name, version.size, "", problem=version.problem)
            pack, span = index.contents.places[version.digest]
            return Entry(version.name, span.size, packs[pack], (span,), digest=version.digest)

        for path, source in index.sources.items():
            files = [Kept(entry_of(v), path, v, id(v) in self._just_added, not source.whole) for v in source.versions]
            groups = defaultdict(list)
            for file in sorted(files, key=lambda file: file.entry.name):
                groups[file.version.gone or math.inf, file.version.times].append(file)
            for (time, times), own in sorted(groups.items()):
                known = [f for f in files if f.version.seen < time <= (f.version.ended or math.inf)]
                yield Listing(
                    path.rpartition("/")[2] if source.whole else "",
                    own,
                    {f.entry.name: f.entry for f in known if time <= (f.version.gone or math.inf)},
                    {f.entry.name: f.entry for f in known},
                    Worksheet(index.people, index.times.get(times, {})),
                )

    def _load(self) -> _Index:
        return read_stored(self._file, _Index, FORMAT) if self._file.exists() else _Index(FORMAT)

    def _scope(self, given: Path) -> "_Scope":
        """A file or folder that is kept as part of a larger source stays part of it."""
        given = Path(os.path.abspath(given))
        is_folder = given.is_dir()
        if not is_folder and given.suffix.lower() == ".zip":
            return _Scope(self._key(given), "", True, None)
        for outer in reversed(given.parents):
            if source := self._index.sources.get(self._key(outer)):
                inside = _posix(given.relative_to(outer))
                if any(f"{version.name}/".startswith(f"{inside}/") for version in source.versions):
                    prefix = f"{inside}/" if is_folder else inside[: inside.rfind("/") + 1]
                    return _Scope(self._key(outer), prefix, is_folder, None if is_folder else outer)
        if is_folder:
            return _Scope(self._key(given), "", True, None)
        return _Scope(self._key(given.parent), "", False, given.parent)

    def _key(self, path: Path) -> str:
        with suppress(ValueError):  # Windows has no path from one drive to another.
            # By way of its parent, so that the key ends in its name even if the inbox lies within it.
            return _posix(Path(os.path.relpath(path.parent, self._folder), path.name))
        return _posix(path)


class _Scope(NamedTuple):
    """What one download covers."""

    source: str
    prefix: str  # Its folder within the source.
    complete: bool  # Whether it lists all of that folder.
    on_disk: Path | None  # If not, where to look whether a file is still there.

    def lacks(self, name: str) -> bool:
        """For a name that the download does not list."""
        return not (self.on_disk / name).exists() if self.on_disk else name.startswith(self.prefix)


def _posix(path: Path) -> str:
    return unicodedata.normalize("NFC", path.as_posix().encode(errors="replace").decode())


def _record(index: _Index, scope: _Scope, entries: Sequence[Entry]) -> list[Version]:
    """Brings the source's history up to date. Returns the versions that the download holds."""
    before = msgspec.json.encode(index.sources)
    now = index.downloads + 1
    source = index.sources.get(scope.source) or _Source()
    counting = [version for version in source.versions if not version.ended]
    same = {(version.name, version.digest, version.problem): version for version in counting}
    held, new = [], []
    for entry in entries:
        key = scope.prefix + entry.name, entry.digest, entry.problem
        if key not in same:
            same[key] = Version(key[0], entry.size, now, entry.digest, entry.problem)
            new.append(same[key])
        same[key].gone = 0
        held.append(same[key])

    listed, readable = {v.name for v in held}, {v.name for v in held if not v.problem}
    arrivals = {version.digest: version for version in new if version.digest}
    still_there = set(map(id, held))
    for old in counting:
        if id(old) in still_there:
            continue
        if old.name in readable or (old.name in listed and old.problem):  # What cannot be read replaces nothing good.
            _end(old, now, arrivals.get(old.digest))
        elif old.digest in arrivals and scope.lacks(old.name):
            _end(old, now, arrivals[old.digest])
        elif old.name in listed or (scope.complete and scope.lacks(old.name)):
            old.gone = old.gone or now
    _take_over(index, scope.source, held, now)

    source.versions += new
    if source.versions:
        source.whole |= scope.complete and not scope.prefix
        index.sources[scope.source] = source
    if msgspec.json.encode(index.sources) != before:
        index.downloads = now
    return held


def _end(old: Version, now: int, successor: Version | None) -> None:
    old.gone, old.ended, old.moved = old.gone or now, now, successor is not None
    if successor:
        successor.times = successor.times or old.times


def _take_over(index: _Index, outer: str, held: Sequence[Version], now: int) -> None:
    """Files that were given by themselves, and now come with a folder above them, are that folder's from now on."""
    readable = {f"{outer}/{version.name}": version for version in held if not version.problem}
    for path, source in index.sources.items():
        for old in source.versions if path.startswith(f"{outer}/") else ():
            if not old.ended and (new := readable.get(f"{path}/{old.name}")):
                _end(old, now, new if new.digest == old.digest else None)


def _attach(index: _Index, worksheet: Worksheet, held: Sequence[Version]) -> None:
    """The times hold for the files that came with them, and for earlier ones that came with no worksheet."""
    digest = digest_of(msgspec.json.encode(worksheet.times, order="sorted"))
    index.people |= worksheet.people
    index.times[digest] = worksheet.times
    everything = [version for source in index.sources.values() for version in source.versions]
    for version in (*held, *(version for version in everything if not version.times)):
        version.times = digest
    used = {version.times for version in everything}
    index.times = {digest: times for digest, times in index.times.items() if digest in used}
