"""Which of the instructor's files a grading followed, so that its results can be known to be out of date."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.digests import digest
from grader.files import read_stored, write
from grader.paths import path_from
from grader.results.folder import GradedFolder
from grader.results.marker_files import marks_among_results, sibling, uploads_beside
from grader.tables import tables_like

FORMAT = 1


class Sources(Struct):
    """Paths start at the results folder, so a course can move as a whole."""

    format: int
    files: list[str]  # The assignment's own, which end with the key or the Otter zip.
    marks_file: str
    digests: dict[str, str]

    @classmethod
    def of(cls, folder: GradedFolder, files: Sequence[Path], marks_file: Path) -> "Sources":
        """To be taken before the marks are read, since a marker may save more during a grading."""
        sources = cls(FORMAT, [path_from(folder.root, file) for file in files], path_from(folder.root, marks_file), {})
        sources.digests = _digests(folder, sources._beside_the_sheet(folder))
        return sources

    @classmethod
    def read(cls, folder: GradedFolder) -> "Sources | None":
        """None if an earlier release graded, or if the sheet is no longer where it was."""
        sources = read_stored(folder.sources, cls, FORMAT) if folder.sources.exists() else None
        return sources if sources and (folder.root / sources.files[-1]).is_file() else None

    def write(self, folder: GradedFolder) -> None:
        """Once the grading has added its download, and rewritten the pending marks."""
        digests = self.digests | _digests(folder, _among_results(folder))
        write(folder.sources, msgspec.json.encode(msgspec.structs.replace(self, digests=digests)))

    def changed(self, folder: GradedFolder) -> list[str]:
        """The names of the files that were edited, added or removed since."""
        now = _digests(folder, [*self._beside_the_sheet(folder), *_among_results(folder)])
        return sorted({Path(file).name for file, _ in now.items() ^ self.digests.items()})

    def _beside_the_sheet(self, folder: GradedFolder) -> list[Path]:
        marks_file, kinds = folder.root / self.marks_file, ("marks", "rubric", "files", "extensions")
        tables = (file for kind in kinds for file in tables_like(sibling(marks_file, kind)))
        return [*(folder.root / file for file in self.files), *tables, *uploads_beside(marks_file).glob("*/*")]


def _among_results(folder: GradedFolder) -> list[Path]:
    """With the inbox's list, since a download may have been added and not graded."""
    return [*marks_among_results(folder.pending), *folder.inbox.glob("*.json")]


def _digests(folder: GradedFolder, files: Iterable[Path]) -> dict[str, str]:
    # Git may change line endings between the machine that graded and this one.
    contents = ((file, file.read_bytes().replace(b"\r\n", b"\n")) for file in files if file.is_file())
    return {path_from(folder.root, file): digest([content]) for file, content in contents}
