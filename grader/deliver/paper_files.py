"""The files that hold a class's papers."""

import itertools
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from markupsafe import Markup

from grader.files import write_pieces
from grader.templating import stream

PAPERS_PER_FILE = 100  # A browser takes many minutes to open a thousand.


class Pieces:
    """Each student's paper and key. They wait on disk for their turn, so that memory holds no whole class."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._places: dict[str, int] = {}

    @classmethod
    @contextmanager
    def within(cls, private: Path) -> Iterator["Pieces"]:
        with TemporaryDirectory(prefix=".printing-", dir=private) as name:
            yield cls(Path(name))

    def add(self, name: str, paper: str, key: str) -> None:
        place = self._places.setdefault(name, len(self._places))
        (self._folder / f"paper-{place}").write_bytes(paper.encode(errors="replace"))
        (self._folder / f"key-{place}").write_bytes(key.encode(errors="replace"))

    def papers(self, names: Iterable[str]) -> Iterator[Markup]:
        return (self._read("paper", name) for name in names)

    def keys(self, names: Iterable[str]) -> Iterator[Markup]:
        return (self._read("key", name) for name in names)

    def _read(self, kind: str, name: str) -> Markup:
        return Markup((self._folder / f"{kind}-{self._places[name]}").read_bytes().decode())


def files_for(first: Path, papers: int) -> list[Path]:
    further = range(2, -(-papers // PAPERS_PER_FILE) + 1)
    return [first, *(first.with_stem(f"{first.stem}-{number}") for number in further)]


def write_papers(first: Path, course: Path, title: str, pieces: Iterator[Markup], papers: int) -> None:
    files = files_for(first, papers)
    for file in files:
        own = itertools.islice(pieces, PAPERS_PER_FILE)
        write_pieces(file, stream("papers.html", course, title=title, pieces=own, file=file, files=files))
    for old in set(first.parent.iterdir()) - set(files):  # From when the class was larger.
        if re.fullmatch(rf"{first.stem}-\d+\.html", old.name):
            old.unlink()
