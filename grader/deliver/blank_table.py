"""The empty table into which the answers from papers are typed."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.digests import digest
from grader.files import replacing
from grader.tables import write_csv

ABOUT_THE_STUDENT = ["id", "name", "code"]


class BlankTable(NamedTuple):
    digest: str  # Of the file as it was last written, to be stored for the next time.
    is_kept: bool


def write_blank_table(
    file: Path,
    last_digest: str,
    students: Sequence[Sequence[str]],
    columns: Sequence[tuple[str, str]],
    asked: Mapping[str, Collection[str]] | None = None,
) -> BlankTable:
    """A file that has changed since it was written is kept, since somebody may have typed into it.

    `columns` has each part's name and label. A workbook, which is for typing, has the labels that the paper has.
    `asked` has the labels on each paper, by its code. A workbook shades the others.
    """
    if file.exists() and digest([file.read_bytes()]) != last_digest:
        return BlankTable(last_digest, is_kept=True)
    if file.suffix == ".csv":
        names = list(dict.fromkeys(name for name, _ in columns))
        write_csv(file, [*ABOUT_THE_STUDENT, *names], ([*row, *[""] * len(names)] for row in students))
    else:
        labels = dict.fromkeys(label for _, label in columns)
        _write_workbook(file, [*ABOUT_THE_STUDENT, *labels], students, asked or {})
    return BlankTable(digest([file.read_bytes()]), is_kept=False)


def _write_workbook(
    file: Path, header: Sequence[str], students: Sequence[Sequence[str]], asked: Mapping[str, Collection[str]]
) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import PatternFill
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "answers", "D2"
    for number, heading in enumerate(header, 1):
        column = sheet.column_dimensions[get_column_letter(number)]
        # As text, an id keeps its zeros, and 3/4 does not become a date.
        column.number_format, column.width = "@", 28 if heading == "name" else 13
    for line, row in enumerate([header, *students], 1):
        for number, text in enumerate(row, 1):
            cell = sheet.cell(line, number, ILLEGAL_CHARACTERS_RE.sub("", text) or None)
            cell.data_type, cell.number_format = "s", "@"  # Or a name that starts with = would be a formula.
    grey = PatternFill("solid", fgColor="BFBFBF")
    for line, (*_, code) in enumerate(students, 2):
        for number, heading in enumerate(header, 1):
            if heading not in ABOUT_THE_STUDENT and heading not in asked.get(code, header):
                unasked = sheet.cell(line, number)
                unasked.fill, unasked.number_format = grey, "@"
    with replacing(file) as partial:
        book.save(partial)
