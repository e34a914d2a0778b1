"""The record of the follow-ups that were printed."""

from pathlib import Path

import msgspec
from msgspec import Struct

from grader.course.follow_up.change import Change
from grader.files import read_stored, write

FORMAT = 1


class StoredFollowUp(Struct):
    code: str  # Of the variant that the homework was marked on.
    question: int
    change: Change
    parts: list[str]


class IssuedFollowUps(Struct):
    """What each student's sheet asks. It is kept, so that printing again or regrading changes no sheet."""

    format: int = FORMAT
    students: dict[str, StoredFollowUp] = {}
    blank_table: str = ""  # Its digest.


def read_issued(file: Path) -> IssuedFollowUps:
    return read_stored(file, IssuedFollowUps, FORMAT) if file.exists() else IssuedFollowUps()


def write_issued(file: Path, issued: IssuedFollowUps) -> None:
    write(file, msgspec.json.encode(issued))
