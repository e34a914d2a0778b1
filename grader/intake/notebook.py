"""A notebook's cells, read quickly from bytes that anyone may have written."""

import re
from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct

from grader.files import decode

MOST_BYTES = 100_000_000
MOST_CELLS = 10_000
MOST_SOURCE_CHARACTERS = 5_000_000
MOST_METADATA_BYTES = 5_000_000
MOST_METADATA_DEPTH = 32
_MOST_REPAIRS = 1_000_000
_MOST_OUTPUT_BYTES = 10_000_000  # Of one cell, in which an error is looked for.

# Each match runs up to the next NaN or Infinity outside a string, or else to the end, so time is linear.
_UP_TO_NAN = re.compile(rb'((?:"(?:[^"\\]++|\\.)*+"?|[^"NI]++)*+)(?:(NaN|Infinity)|.*)', re.DOTALL)
_SURROGATE = re.compile(rb"(?i)\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))")
_PASTED_IMAGE = re.compile(r"(;base64,)([A-Za-z0-9+/=]{80,})")
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"<": "a web page",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"{\\rtf": "a rich text document",
    b"version https://git-lfs": "a Git LFS pointer",
}


class Unreadable(Exception):
    """A submission that cannot be graded. The message is the cause, in words fit for the student."""


class Cell(Struct):
    kind: Literal["code", "markdown", "raw"]
    source: str
    id: str = ""  # Empty if the file has none. It need not be unique.
    metadata: dict[str, Any] = {}
    count: int = 0  # Its number when the student last ran it, if that is saved.
    error: str | None = None  # What that run raised: empty if nothing, and None if no run is saved.
    outputs: Raw = Raw(b"[]")
    attachments: Raw = Raw(b"{}")
    pasted: list[str] = []  # The pictures that stood in its text, in base 64.

    @property
    def shown(self) -> str:
        """The text that its saved outputs show."""
        try:
            outputs = _TEXTS.decode(self.outputs) if len(self.outputs) <= _MOST_OUTPUT_BYTES else []
        except msgspec.ValidationError:
            return ""
        return "\n".join("".join(text) for output in outputs for text in (output.text, output.data.plain))


class Notebook(Struct):
    cells: list[Cell]
    metadata: dict[str, Any] = {}


# Fields that are not named here, the contents of outputs above all, are skipped without being built.
class _Output(Struct):
    output_type: str = ""
    ename: str = "Error"
    evalue: str = ""


class _Plain(Struct):
    plain: str | list[str] = msgspec.field(default="", name="text/plain")


class _Text(Struct):
    text: str | list[str] = ""
    data: _Plain = msgspec.field(default_factory=_Plain)


class _StoredCell(Struct):
    cell_type: str
    source: str | list[str] | None = None
    input: str | list[str] | None = None  # Where formats 2 and 3 keep code.
    id: Raw = Raw(b"null")
    execution_count: Raw = Raw(b"null")
    prompt_number: Raw = Raw(b"null")  # Formats 2 and 3.
    outputs: Raw = Raw(b"[]")
    attachments: Raw = Raw(b"{}")
    metadata: Raw = Raw(b"{}")


class _Worksheet(Struct):
    cells: list[_StoredCell]


class _Stored(Struct):
    cells: list[_StoredCell] | None = None
    worksheets: list[_Worksheet] | None = None  # Formats 2 and 3.
    metadata: Raw = Raw(b"{}")


_DECODER = msgspec.json.Decoder(_Stored)
_OUTPUTS = msgspec.json.Decoder(list[_Output])
_TEXTS = msgspec.json.Decoder(list[_Text])
_ENTRIES = msgspec.json.Decoder(dict[str, Raw])


def parse(data: bytes) -> Notebook:
    """Raises Unreadable, and nothing else."""
    if len(data) > MOST_BYTES:
        raise Unreadable(f"The notebook is larger than the limit of {MOST_BYTES / 1e6:g} MB.")
    if len(data) > 1_000_000:  # Before millions of cells are built.
        _check_cell_count(data.count(b'"cell_type"'))
    try:
        try:
            return _notebook(_DECODER.decode(data))
        except (msgspec.DecodeError, UnicodeError):
            return _notebook(_DECODER.decode(_repaired(data)))
    except RecursionError:
        raise Unreadable("The notebook's contents are nested too deeply.") from None
    except msgspec.ValidationError as error:
        raise Unreadable(f"The file is JSON, but not a Jupyter notebook ({error}).") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        if re.search(rb"(?m)^<{7} ", data):
            raise Unreadable("The notebook holds an unresolved Git merge conflict.") from None
        raise Unreadable(f"The notebook is damaged or was cut short ({error}).") from None


def _repaired(data: bytes) -> bytes:
    """Strict UTF-8 JSON from what Jupyter, or an editor after it, may have written."""
    for start, what in _OTHER_FORMATS.items():
        if data[:1000].removeprefix(b"\xef\xbb\xbf").lstrip().startswith(start):
            raise Unreadable(f"The file is {what}, not a notebook. Hand in the .ipynb file itself.")
    text = decode(data)
    if text is None:
        raise Unreadable("The file is not a notebook: it does not hold text.")
    data = text.lstrip("\ufeff \t\r\n").encode(errors="replace")
    if not data:
        raise Unreadable("The file is empty.")
    if not data.startswith(b"{"):
        raise Unreadable("The file is plain text or a script, not a notebook. Hand in the .ipynb file itself.")
    data = _UP_TO_NAN.sub(lambda found: found[1] + b"0" if found[2] else found[0], data, _MOST_REPAIRS)
    return _SURROGATE.sub(lambda found: rb"\ufffd" if found[1] else found[0], data, _MOST_REPAIRS)


def _notebook(stored: _Stored) -> Notebook:
    if stored.cells is None and stored.worksheets is None:
        raise Unreadable("The file is JSON, but not a Jupyter notebook: it has no cells.")
    found = stored.cells or [cell for sheet in stored.worksheets or [] for cell in sheet.cells]
    _check_cell_count(len(found))
    # Metadata is built in full, so a flood of it is dropped. Marking never depends on it.
    keep_metadata = sum(len(cell.metadata) for cell in found) <= MOST_METADATA_BYTES
    cells = [_cell(cell, keep_metadata) for cell in found]
    if sum(len(cell.source) for cell in cells) > MOST_SOURCE_CHARACTERS:
        raise Unreadable(f"The notebook's cells hold more than {MOST_SOURCE_CHARACTERS:,} characters.")
    return Notebook(cells, _metadata(stored.metadata))


def _check_cell_count(count: int) -> None:
    if count > MOST_CELLS:
        raise Unreadable(f"The notebook has more than {MOST_CELLS:,} cells.")


def _cell(stored: _StoredCell, keep_metadata: bool) -> Cell:
    lines = stored.source or stored.input or ""
    source = lines if isinstance(lines, str) else "".join(lines)
    metadata = _metadata(stored.metadata) if keep_metadata else {}
    raw_id = bytes(stored.id)
    cell_id = msgspec.json.decode(raw_id) if raw_id.startswith(b'"') and len(raw_id) < 200 else ""
    if stored.cell_type == "code":
        return Cell("code", source, cell_id, metadata, *_saved_run(stored, metadata), stored.outputs)
    cell = Cell("markdown" if stored.cell_type in ("markdown", "heading") else "raw", source, cell_id, metadata)
    cell.attachments = stored.attachments
    if ";base64," in source:  # Colab keeps pasted pictures in the text itself.
        pieces = _PASTED_IMAGE.split(source)
        cell.pasted = pieces[2::3]
        del pieces[2::3]
        cell.source = "".join(pieces)
    return cell


def _saved_run(stored: _StoredCell, metadata: dict[str, Any]) -> tuple[int, str | None]:
    numbers = (bytes(raw) for raw in (stored.execution_count, stored.prompt_number) if len(raw) < 8)
    count = next((int(number) for number in numbers if number.isdigit()), 0)
    try:
        outputs = _OUTPUTS.decode(stored.outputs) if 2 < len(stored.outputs) <= _MOST_OUTPUT_BYTES else []
    except msgspec.ValidationError:
        outputs = []
    for output in outputs:
        if output.output_type in ("error", "pyerr"):
            return count, f"{output.ename}: {output.evalue}"[:500]
    # Colab often saves no number.
    return count, "" if count or outputs or "executionInfo" in metadata else None


def _metadata(raw: Raw) -> dict[str, Any]:
    """The entries of modest size and depth. Widgets, for one, keep megabytes of state here."""
    data = bytes(raw)
    if len(data) == 2 or not data.startswith(b"{"):
        return {}
    kept = {}
    room = MOST_METADATA_BYTES
    for name, entry in _ENTRIES.decode(data).items():
        if (room := room - len(name) - 1) < 0:
            break
        if len(entry) <= room:
            room -= len(entry)
            try:
                value = msgspec.json.decode(entry)
            except msgspec.ValidationError:  # A number out of range.
                continue
            if len(entry) <= 2 * MOST_METADATA_DEPTH or _is_shallow(value):
                kept[name] = value
    return kept


def _is_shallow(value: object) -> bool:
    level = [value]
    for _ in range(MOST_METADATA_DEPTH + 1):
        inner = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        if not (level := [item for items in inner for item in items]):
            return True
    return False
