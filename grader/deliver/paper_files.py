"""The files that hold a class's papers."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup

from grader.files import write_pieces
from grader.templating import stream

PAPERS_PER_FILE = 100  # A browser takes many minutes to open a thousand.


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
