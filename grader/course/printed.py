"""The record of what `covary print` put on paper, by which typed answers are marked."""

from pathlib import Path

import msgspec
from msgspec import Struct

from grader.files import read_stored, write

FORMAT = 1


class Printed(Struct):
    format: int = FORMAT
    spares: int = 0
    # By variant code, then question, then part: why it was not asked. No later edit may ask more of a paper.
    left_out: dict[str, dict[str, dict[str, str]]] = {}
    # Digests by file name, so that one that somebody has typed into is never replaced.
    blank_tables: dict[str, str] = {}

    @property
    def spare_ids(self) -> list[str]:
        """What the key knows the spares by. No student's id has a slash."""
        return [f"spare/{number}" for number in range(1, self.spares + 1)]


def read_printed(file: Path) -> Printed:
    return read_stored(file, Printed, FORMAT) if file.exists() else Printed()


def write_printed(file: Path, printed: Printed) -> None:
    write(file, msgspec.json.encode(printed, order="sorted"))
