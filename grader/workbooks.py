"""The cells of an xlsx workbook, as text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grader.errors import InputError, notify

MOST_WORKBOOK_BYTES = 500_000_000  # Unpacked.
NO_VALUE = "(a formula with no saved value)"


def read_sheets(path: Path, data: bytes, as_seen: bool) -> Iterator[list[list[str]]]:
    """The lines of each visible sheet. `as_seen` keeps a percentage's sign, and notes a formula with no value."""
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MOST_WORKBOOK_BYTES:
            raise ValueError(f"it unpacks to more than {MOST_WORKBOOK_BYTES / 1e6:g} MB")
        for sheet in _visible(data, values=True):
            lines = []
            empty: set[str] = set()
            for cells in sheet.iter_rows():
                lines.append(list(map(_as_seen if as_seen else _shown, cells)))
                empty.update(cell.coordinate for cell in cells if _lacks_value(cell))
            unworked = _formulas_among(empty, data, sheet.title) if empty else []
            for cell in unworked:
                lines[cell.row - 1][cell.column - 1] = NO_VALUE if as_seen else ""
            if unworked:
                named = ", ".join(cell.coordinate for cell in unworked[:10]) + " and more" * (len(unworked) > 10)
                notify(
                    f"{path}, sheet {sheet.title!r}: the formulas in {named} have no saved value. "
                    "Open the file in a spreadsheet, and save it."
                )
            yield lines
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise InputError(f"{path}: cannot be read as an .xlsx workbook ({error}). Save it as CSV.") from error


def _visible(data: bytes, *, values: bool) -> Iterator[Any]:
    """A workbook's sheets. openpyxl reads either the formulas or their saved values."""
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # About styles, which do not matter here.
        book: Any = load_workbook(io.BytesIO(data), read_only=True, data_only=values)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some programs state a size that cuts rows off.
            yield sheet


def _lacks_value(cell: Any) -> bool:
    """A cell that the file does not have has no coordinate, and a formula that gave "" has the type "str"."""
    return cell.value is None and hasattr(cell, "coordinate") and cell.data_type != "str"


def _formulas_among(coordinates: set[str], data: bytes, title: str) -> list[Any]:
    sheet = next(sheet for sheet in _visible(data, values=False) if sheet.title == title)
    return [
        cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f" and cell.coordinate in coordinates
    ]


def _as_seen(cell: Any) -> str:
    # A sign in quotation marks, or after a backslash, is only printed. Any other multiplies by 100.
    is_percent = type(cell.value) in (int, float) and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
    return f"{100 * cell.value:.15g}%" if is_percent else _shown(cell)


def _shown(cell: Any) -> str:
    value = cell.value
    if type(value) in (int, float) and value % 1 == 0:
        digits = cell.number_format or ""  # "00000" is how a spreadsheet keeps an id's leading zeros.
        return str(int(value)).zfill(0 if digits.strip("0") else len(digits))
    if getattr(cell, "is_date", False) and "h" not in cell.number_format.lower():
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
