"""Drawing the variants of a student or a spare paper, and storing them in the key."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from grader.core.variant import Variant
from grader.course import shared_columns
from grader.course.key import FORMAT, Folder, StudentKey
from grader.course.sheet import Sheet
from grader.files import write


def new_variants(sheet: Sheet, student: str) -> tuple[list[Variant], dict[Path, bytes]]:
    """With the files that store them, in the order of writing."""
    key, folder = sheet.key, sheet.folder
    variants = [sheet.draw(student, number, key.asked_of(student, number)) for number in range(1, len(key.asked) + 1)]
    columns = {folder.columns / f"{digest}.json": data for each in variants for digest, data in each.shared.items()}
    student_key = StudentKey(FORMAT, key.code(student), [shared_columns.emptied(each.stored) for each in variants])
    return variants, columns | {folder.student_key(student): msgspec.json.encode(student_key)}


def write_files(folder: Folder, files: Mapping[Path, bytes]) -> None:
    for path, content in files.items():
        (shared_columns.store if path.parent == folder.columns else write)(path, content)
