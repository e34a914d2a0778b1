"""Reading tables as people save them, and writing CSV that a spreadsheet opens safely."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError, notify
from grader.files import decode, read_bytes, replacing, text_and_encoding
from grader.numerals import column_values, is_number
from grader.totals import labelled_totals, unlabelled_total
from grader.workbooks import read_sheets

MOST_BYTES = 100_000_000
MOST_TITLE_ROWS = 30
SEPARATORS = ",;\t|"

_READ, _NOT_READ = (".csv", ".xlsx", ".tsv", ".txt", ".xls"), (".ods", ".numbers", ".xlsm", ".gsheet")
_FORMULA = re.compile(r"\s*[=+\-@]")
_GUARDED = re.compile(r"'(\s*[=+\-@].*)|=\"([^\"]*)\"", re.DOTALL)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))
# Signs that another code page was read as Windows-1252: a symbol in a word, or a word of accented letters alone.
_GARBLED = re.compile(
    r"[£¥¯](?![bm]illion|thousand)[a-zà-ÿ]{3}|[A-Za-zà-ÿ][£¥¯³¹¿¾][a-zà-ÿ]|[A-Z][a-zà-ÿ]{2,}[³¹¿¾]|[À-ÖØ-öø-ÿ]{5}"
)
_OTHER_CODE_PAGES = ("cp1250", "iso8859_2", "cp1254")  # Their letters can pass for Western ones.
_SAVE_AS_UNICODE = "save the file as CSV UTF-8 or .xlsx"


class Row(NamedTuple):
    line: int
    cells: list[str]

    def get(self, column: int | None) -> str:
        return "" if column is None else self.cells[column]


@dataclass
class Table:
    """Every row has one stripped text cell for each heading. Empty rows are left out."""

    path: Path
    header: list[str]
    rows: list[Row]
    separator: str  # Empty for a workbook.

    def column(self, *names: str) -> int | None:
        """The column under the first of `names` that is a heading, whatever its case and spacing."""
        headings = [fold(heading) for heading in self.header]
        for name in map(fold, names):
            found = [index for index, heading in enumerate(headings) if heading == name]
            if any(row.cells[other] != row.cells[found[0]] for other in found[1:] for row in self.rows):
                raise InputError(f"{self.path}: two columns are headed {self.header[found[0]]!r}. Rename one.")
            if found:
                return found[0]
        return None

    def error(self, row: Row, cause: str) -> InputError:
        return InputError(f"{self.path}, line {row.line}: {cause}")


# Is the first of these rows the header? The rows that follow it are there to be looked at.
HeaderTest = Callable[[Sequence[Row]], bool]


def fold(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def has_headings(*groups: Iterable[str]) -> HeaderTest:
    """A header holds at least one name from each group."""
    wanted = [set(map(fold, group)) for group in groups]
    return lambda rows: all(not names.isdisjoint(map(fold, rows[0].cells)) for names in wanted)


def tables_like(path: Path) -> list[Path]:
    """For marks.csv, also marks.xlsx, Marks-anna.csv and so on."""
    beside = sorted(path.parent.iterdir()) if path.parent.is_dir() else []
    alike = [file for file in beside if file.name.casefold().startswith(path.stem.casefold())]
    for file in beside:
        is_meant = path.stem.casefold() in file.stem.casefold()[1:] and file.name[0] not in "~."
        if is_meant and file.suffix.lower() in _READ:
            notify(f"{file}: is not read, since its name does not start with {path.stem!r}.")
    for file in alike:
        if file.suffix.lower() in _NOT_READ and not any(file.with_suffix(kind).exists() for kind in _READ):
            raise InputError(f"{file}: this kind of file cannot be read. Save it as .xlsx or CSV.")
    return [file for file in alike if file.suffix.lower() in _READ]


def read_table(path: Path, is_header: HeaderTest, expected: str) -> Table:
    """The table in a CSV, TSV or xlsx file. `expected` describes its header, for the message."""
    return next(read_tables(path, is_header, expected))


def read_tables(path: Path, is_header: HeaderTest, expected: str, pasted: Sequence[str] = ()) -> Iterator[Table]:
    """One for each of a workbook's sheets that has the header. Rows may be `pasted` in from under that wider header."""
    return tables_in(path, read_bytes(path, MOST_BYTES), is_header, expected, pasted)


def tables_in(
    path: Path, data: bytes, is_header: HeaderTest, expected: str, pasted: Sequence[str] = (), as_seen: bool = False
) -> Iterator[Table]:
    """`path` only names the file. `as_seen` is for `read_sheets`."""
    found = False
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path}: an old or password-protected Excel file. Save it as .xlsx or CSV.")
    if data.startswith(b"PK\x03\x04"):
        sheets: Iterator[list[Row]] = map(_filled_rows, read_sheets(path, data, as_seen))
        separator = ""
    else:
        separator = _separator(path, text := _text(path, data), is_header) or ""
        sheets = iter([list(_text_rows(path, text, separator, strict=True))] if separator else [])
    for rows in sheets:
        if (start := _header_index(rows, is_header)) is not None:
            header, found = rows[start].cells, True
            if header == list(pasted[: len(header)]) and any(len(row.cells) == len(pasted) for row in rows[start:]):
                rows[start:] = [Row(rows[start].line, list(pasted)), *(r for r in rows[start:] if r.cells != header)]
            yield _table(path, rows[start:], separator)
    if not found:
        raise InputError(f"{path}: found no header row. Expected {expected}.")


def overlong_lines(table: Table, data: bytes) -> set[int]:
    """Rows of a text file with a separator too many. Empty cells at their end hide that from `read_table`."""
    if not table.separator or not table.rows:
        return set()
    widths = {row.line: len(row.cells) for row in _raw_rows(table.path, decode(data) or "", table.separator, False)}
    header = max((width for line, width in widths.items() if line < table.rows[0].line), default=0)
    usual = min(widths[row.line] for row in table.rows) if len(table.rows) > 1 else 0  # All may end in a separator.
    return {row.line for row in table.rows if widths[row.line] > max(header, usual)}


def read_columns(path: Path) -> dict[str, list[float] | list[str]]:
    """A data file's named columns: numbers (nan where blank) if all its cells are, otherwise text."""
    table = read_table(path, _heads_data, "a row of column names with data below it")
    _leave_out(table, labelled_totals([row.cells for row in table.rows]))
    columns = _columns(table)
    if (total := unlabelled_total(columns)) is None:
        return columns
    _leave_out(table, [total])
    return _columns(table)


def _leave_out(table: Table, totals: list[int]) -> None:
    if totals:
        named = [f"line {row.line} ({next(filter(None, row.cells))})" for row in map(table.rows.__getitem__, totals)]
        more = f" and {len(named) - 10} more" * (len(named) > 10)
        notify(f"{table.path}: left out as summing up other rows: {', '.join(named[:10])}{more}.")
        left_out = set(totals)
        table.rows = [row for index, row in enumerate(table.rows) if index not in left_out]


def _columns(table: Table) -> dict[str, list[float] | list[str]]:
    cells: dict[str, list[tuple[int, str]]] = {}
    for index, name in enumerate(table.header):
        if name in cells:
            raise InputError(f"{table.path}: two columns are headed {name!r}. Rename one.")
        if name:
            cells[name] = [(row.line, row.cells[index]) for row in table.rows]
    return column_values(cells, str(table.path))


def write_csv(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[str | float | None]], separator: str = ","
) -> None:
    with (
        replacing(path) as partial,
        partial.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(map(cell_text, header))
        writer.writerows(map(cell_text, row) for row in rows)


def cell_text(value: str | float | None) -> str:
    """A cell as written: an apostrophe keeps text from being run as a formula."""
    if isinstance(value, str):
        runs = _FORMULA.match(value) and value != "-" and not is_number(value)
        return f"'{value}" if runs else value
    return "" if value is None or math.isnan(value) else f"{value + 0:.15g}"


def _text(path: Path, data: bytes) -> str:
    """No file says which Windows code page it is in, and a few names are too little to tell by."""
    text, encoding = text_and_encoding(data)
    if text is None or "\0" in text:
        raise InputError(f"{path}: not a table, or in an encoding that cannot be told: {_SAVE_AS_UNICODE}.")
    if encoding == "cp1252":
        words = [word for word in dict.fromkeys(re.findall(r"[^\s,;|\"]+", text)) if not word.isascii()]
        for word in filter(_GARBLED.search, words):
            raise InputError(f"{path}: {word!r} looks garbled. It is not in UTF-8 or Windows-1252: {_SAVE_AS_UNICODE}.")
        for word in words:
            if any(word.encode(encoding).decode(other, "replace") != word for other in _OTHER_CODE_PAGES):
                notify(f"{path}: read as Windows-1252, which gives {word!r}. If that is wrong, {_SAVE_AS_UNICODE}.")
                break
    return text


def _heads_data(rows: Sequence[Row]) -> bool:
    names = rows[0].cells
    return (
        len(rows) > 1
        and all(names[1:])  # The first may be a frame's unnamed index.
        and not all(map(is_number, names))
        and not names[0].startswith("# ")
        and sum(len(row.cells) > len(names) for row in rows[1:]) * 2 < len(rows) - 1
    )


def _header_index(rows: Sequence[Row], is_header: HeaderTest) -> int | None:
    found = [i for i in range(min(len(rows), MOST_TITLE_ROWS + 1)) if is_header(rows[i : i + 50])]
    # A title of one word, such as "Student", can look like a header.
    wide = [i for i in found if len(rows[i].cells) > 1]
    return next(iter(wide or found), None)


def _separator(path: Path, text: str, is_header: HeaderTest) -> str | None:
    """The separator that shows the earliest header of several columns. Counting commas is misled by names."""
    choices = []
    for separator in SEPARATORS:
        rows = list(islice(_text_rows(path, text[:1_000_000], separator, strict=False), MOST_TITLE_ROWS + 50))
        if (start := _header_index(rows, is_header)) is not None:
            line, cells = rows[start]
            splits_rows = any(len(row.cells) > len(cells) for row in rows[start:])
            choices.append(((len(cells) == 1, line, -len(cells), splits_rows), separator))
    return min(choices, key=lambda choice: choice[0])[1] if choices else None


def _text_rows(path: Path, text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    rows = (_row(*raw) for raw in _raw_rows(path, text, separator, strict))
    return (row for row in rows if row.cells not in ([], ["```"]))  # A fence comes along with pasted text.


def _raw_rows(path: Path, text: str, separator: str, strict: bool) -> Iterator[Row]:
    text = re.sub(r'(?i)\A\ufeff*"?sep=."?[,;\t]*(?=[\r\n])', "", text)
    lines = (line.rstrip(" \r\n") + "\n" for line in io.StringIO(text, newline=""))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(f"{path}, line {line}: check the quotation marks ({error})") from error


def _filled_rows(lines: Iterable[list[str]]) -> list[Row]:
    return [row for line, texts in enumerate(lines, 1) if (row := _row(line, texts)).cells]


def _row(line: int, raw: Iterable[str]) -> Row:
    cells = []
    for cell in raw:
        text = (cell if cell.isascii() else unicodedata.normalize("NFC", cell)).translate(_INVISIBLE).strip()
        guarded = _GUARDED.fullmatch(text)
        cells.append((guarded[1] or guarded[2]) if guarded else text)
    while cells and not cells[-1]:
        cells.pop()
    return Row(line, cells)


def _table(path: Path, rows: list[Row], separator: str) -> Table:
    header = rows[0].cells
    table = Table(path, header, [row for row in rows[1:] if row.cells != header], separator)
    for row in table.rows:
        # In a workbook a cell cannot slip into the next column, so a note in the margin is harmless.
        if separator and len(row.cells) > len(header):
            raise table.error(
                row,
                f"{len(row.cells)} cells under {len(header)} headings. "
                f"Put quotation marks around a value that holds {separator!r}, or give the column a heading.",
            )
        row.cells[:] = (row.cells + [""] * len(header))[: len(header)]
    return table
