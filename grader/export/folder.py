"""The folder of exports, in which nothing may outlive the results that it came from."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from grader.files import write
from grader.platforms import PLATFORMS
from grader.platforms.base import Platform
from grader.results.result import Result


class ExportFolder:
    def __init__(self, graded: Path) -> None:
        self.root = graded / "export"
        self._source = self.root / ".results"  # A digest of the results that the files came from.

    def files(self, platform: Platform) -> tuple[Path, Path]:
        """Its gradebook and its feedback zip."""
        return self.root / f"{platform.name}.csv", self.root / f"{platform.name}-feedback.zip"

    def clear(self, platforms: Iterable[Platform] = PLATFORMS.values()) -> list[Path]:
        """Returns the files that were there."""
        removed = [file for platform in platforms for file in self.files(platform) if file.exists()]
        for file in removed:
            file.unlink()
        return removed

    def clear_stale(self, results: Iterable[Result]) -> list[Path]:
        hashed = hashlib.sha256()
        for result in results:
            hashed.update(msgspec.json.encode(result))
        if self._source.exists() and self._source.read_bytes() == hashed.hexdigest().encode():
            return []
        removed = self.clear()
        write(self._source, hashed.hexdigest())
        return removed
