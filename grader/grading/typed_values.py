"""From what was typed for one part to the plain value that its kind reads."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from grader.core.kinds.kind import Kind
from grader.core.kinds.numeric import Numeric
from grader.core.labels import by_label, stacked
from grader.core.reading import Misread, number_in
from grader.numerals import read_number
from grader.workbooks import NO_VALUE

MOST_CHARACTERS = 10_000  # Of one cell.

_NARROW = {wide: wide - 0xFEE0 for wide in range(ord("！"), ord("～") + 1)} | {ord("−"): ord("-")}
_NO_ANSWER = {"", "-", "–", "—", "--", "...", "blank", "n/a", "na", "no answer"}
# From the surest separator to the least sure. The first that gives as many entries as were asked for counts.
_SEPARATORS = (r"[;|\n]", r"[;|\n]|,\s", r"[;|,]?\s+|[;|]", r"\s*[;|,]\s*|\s+")
_DATE = re.compile(
    r"\d{1,4}([/.-])\d\d?\1\d{1,4}(?: .*)?|\d\d?[-. ]+[^\W\d_e][^\W\d_]{2,3}\.?|\w{3}[- ]\d\d|\d\d?:\d\d.*"
)
_MONTH = re.compile(r"(?i)jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]|^[\d/.: -]+$")
_DECIMAL_COMMA = re.compile(r"[-−]?(?:0,\d+|\d+,(?:\d\d?|\d{4,}))\s?%?")
_NUMBER = re.compile(r"(\D*?)([-+−]?[.,]?\d[\d.,'’\s]*?(?:[eE][-+]?\d+)?)(\s?%|\s?per ?cent)?")
_LABELLED = re.compile(r"(.*[^\s=:])\s*(?:=|:\s|:(?=[-+]?[\d.]))\s*(.+)")


class Mangled(Exception):
    """What the table has may not be what the student wrote. The message follows "had"."""


def has_decimal_commas(texts: Iterable[str]) -> bool:
    """Whether any of one student's single numbers can have its comma for nothing else."""
    return any(map(_DECIMAL_COMMA.fullmatch, texts))


class TypedValue:
    def __init__(self, kind: Kind[Any], form: Any, right: Any, decimal_commas: bool) -> None:
        """`right` is the step's value. It settles what 1,234 means, and fills in the entries that the paper shows."""
        self._kind, self._form, self._commas = kind, form, decimal_commas
        self._expected = expected = kind.expected(form)
        self._labels = stacked(expected["rows"], expected["columns"]) if "rows" in expected else expected.get("labels")
        self._length: Any = len(self._labels) if self._labels else expected.get("length")  # Or None, or "any".
        self._right = kind.entries(right, form) if isinstance(kind, Numeric) else []
        self._shown = kind.shown(form) if isinstance(kind, Numeric) else 0

    def raw(self, cells: Mapping[str, str]) -> Any:
        """`cells` has the whole answer under "", or else each entry under its number or label."""
        filled = {entry: text for entry, text in cells.items() if not self._is_blank(text)}
        if self._kind.by_person or not filled:
            return "\n".join(filled.values())[:MOST_CHARACTERS] or None
        for text in filled.values():
            _check(text, is_single=self._length is None or "" not in filled)
        if "" in filled and len(filled) > 1:
            raise Mangled("both a whole answer and its entries")
        if self._length == "any":
            letters = filled.get("") or " ".join(filled.values())
            return [] if letters.casefold() == "none" else re.sub(r"(?i)\band\b", " ", letters)
        if self._length is None:
            return self._number(filled[""], 0) if self._right else filled[""]
        entries = self._split(filled[""]) if "" in filled else self._placed(cells)
        if isinstance(entries, str):
            return entries
        return self._shaped(entries) if self._right else [None if self._is_blank(e) else e for e in entries]

    def _is_blank(self, text: str) -> bool:
        words = self._expected.get("words", []), *self._expected.get("synonyms", {}).values()
        return text.casefold() in _NO_ANSWER and not any(text in each for each in words)

    def _split(self, text: str) -> list[str] | str:
        text = re.sub(r"^c(?=\()", "", text)
        bare = re.sub(r"[\[\]{}\"]|^\(|\)$|\)(?=\s*,)|(?<=,\s)\(", "", text).strip()
        # Where a surer separator is in use, or numbers have decimal commas, a bare comma separates nothing.
        has_other = re.search(r"[;|\s]", bare) and "." not in bare
        separators = _SEPARATORS[:-1] if self._right and (self._commas or has_other) else _SEPARATORS
        splits = [
            [piece.strip(" ,") for piece in re.split(separator, each)]
            for separator in separators
            for each in (bare, bare.rstrip(";,"))
        ]
        if self._labels:
            for pieces in (re.split(separator, text.strip("{} ;,\n")) for separator in _SEPARATORS[1::-1]):
                pairs = [found for piece in pieces if (found := _LABELLED.fullmatch(piece.strip()))]
                if len(pairs) == len(pieces):
                    return self._placed({pair[1].strip("'\""): pair[2] for pair in pairs})
        for length in dict.fromkeys((self._length, self._length - self._shown)):
            for pieces in splits:
                if len(pieces) == length:
                    return [""] * (self._length - length) + pieces
        if self._right:
            count = next((len(pieces) for pieces in splits if len(pieces) > 1), 1)
            raise Misread(f"Expected {self._length} numbers with ; between them, but found {count}.")
        return text  # The kind reads letters that are run together.

    def _placed(self, cells: Mapping[str, str]) -> list[str]:
        names = [name for name in cells if name]
        labels = [[" ".join(label)] for label in self._labels or ()]
        places = by_label(labels, [[re.sub(r"\s*,\s*", " ", name)] for name in names])
        numbers = [int(found[1]) for name in names if (found := re.fullmatch(r"(?i)(?:entry |#)?(\d{1,4})", name))]
        if len(places) < len(names) and len(set(numbers)) == len(names):
            first = min(min(numbers), 1)  # Some count from 0.
            places = {number - first: at for at, number in enumerate(numbers) if number - first < self._length}
        if any(cells[name] for at, name in enumerate(names) if at not in places.values()):
            raise Mangled("an entry under a number or label that the part does not have")
        if any(entry not in places for entry in range(self._shown, self._length)):
            raise Mangled("too few entries")
        return [cells[names[places[entry]]] if entry in places else "" for entry in range(self._length)]

    def _shaped(self, texts: list[str]) -> Any:
        values = [self._number(text, at) for at, text in enumerate(texts)]
        values = [self._right[at] if value is None and at < self._shown else value for at, value in enumerate(values)]
        assert isinstance(self._kind, Numeric)
        return self._kind.as_plain(self._form, values)

    def _number(self, text: str, entry: int) -> float | str | None:
        """Text that is no number stays, for the kind to read or refuse."""
        if self._is_blank(text):
            return None
        text = re.sub(r"\s*[x×*·]\s*10\s*\^\s*\(?([-+]?\d+)\)?", r"e\1", text.translate(_NARROW)).lstrip("=≈~ ")
        if not (found := _NUMBER.fullmatch(text)):
            return text
        before, digits, after = found.groups("")
        point, comma = (read_number(digits, mark) for mark in ".,")
        if point is None or (self._commas and "," in digits and comma is not None):
            value = comma
        elif comma is None or not (self._commas or "," in digits):
            value = point
        else:  # The readings are a thousandfold apart, so one is plainly meant.
            size = abs(self._right[entry] or 0) or 1
            value = min(point, comma, key=lambda reading: abs(math.log((abs(reading) or size) / size)))
        if value is None:
            return text
        with suppress(Misread):
            return number_in(f"{before}{value!r}{after}", self._expected.get("percent", False))
        return f"{before}{value!r}{after}"


def _check(text: str, is_single: bool) -> None:
    if len(text) > MOST_CHARACTERS:
        raise Mangled(f"an answer of more than {MOST_CHARACTERS:,} characters")
    if text == NO_VALUE:
        raise Mangled("a formula with no saved value")
    if re.fullmatch(r"#[#A-Z/0]{2,}[!?]?|Err:\d+", text):
        raise Mangled("a spreadsheet's error")
    if _DATE.fullmatch(text) and _MONTH.search(text) and (is_single or not re.search(r"\d \d+$", text)):
        raise Mangled("a date or time, as a spreadsheet makes of 3/4 or 1-2,")
