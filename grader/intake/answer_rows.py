"""The rows of one table of answers, each with the student whose it is. It never guesses between two students."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from functools import cached_property
from pathlib import Path

from grader.errors import InputError, notify
from grader.intake.answer_columns import Columns, Layouts, answer_columns, columns_of
from grader.intake.form_times import read_times
from grader.intake.submission import Typed
from grader.people import Directory
from grader.tables import Row, Table, fold, overlong_lines, tables_in

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".xlsm", ".ods", ".numbers")  # Also those that are refused by name.
MANY_ROWS = 5

_IDS = ("id", "number", "login", "email")
_LOOK_ALIKE = str.maketrans("0182569", "oibzsgg")  # As a code is misread from paper.


@dataclass
class AnswerRow:
    student: str  # Empty if it is nobody's.
    label: str  # What it calls its student.
    line: int
    typed: Typed
    time: datetime | None = None
    problem: str = ""  # Why it is nobody's.
    flags: list[str] = field(default_factory=list)

    @property
    def texts(self) -> list[str]:
        return [text for entries in self.typed.answers.values() for text in entries.values() if text]

    @property
    def is_withdrawn(self) -> bool:
        return {*map(fold, self.texts)} == {"absent"}


@dataclass
class RowReader:
    directory: Directory
    codes: Mapping[str, str]
    layouts: Layouts
    zone: tzinfo | None  # None if there is no due date.

    def rows(
        self, path: Path, data: bytes, assigned: Mapping[str, str], sender: str = "", quiet: bool = False
    ) -> list[AnswerRow]:
        """`assigned` gives students by their rows' labels. A `sender` needs no id. Raises InputError."""
        offered = self.layouts.offered()

        def is_header(rows: Sequence[Row]) -> bool:
            return bool(answer_columns(tuple(cell[:2000] for cell in rows[0].cells), offered))

        expected = f"id, and a column for each part, headed like {offered[0].variable} or {offered[0].label}"
        found: list[AnswerRow] = []
        for table in tables_in(path, data, is_header, expected, as_seen=True):
            columns = columns_of(table, offered)
            if not (sender or columns.ids or columns.emails or columns.names or columns.code is not None):
                raise InputError(f"{path}: no column says whose each row is. Head it id.")
            times, notices = self._times(table, columns)
            if unknown := [repr(table.header[at][:60] or f"column {at + 1}") for at in columns.unknown]:
                notices.append(f"not read, since the heading names no single part: {', '.join(unknown)}.")
            for notice in () if quiet else notices:
                notify(f"{path}: {notice}")
            rows = list(self._rows(table, columns, times, assigned, sender))
            overlong = overlong_lines(table, data)
            for row in (row for row in rows if row.line in overlong):
                row.typed.doubts.append(("rows", "a row with more cells than headings, as a bare decimal comma makes"))
            found += _last_responses(rows) if columns.time is not None else rows
        return found

    def _times(self, table: Table, columns: Columns) -> tuple[list[datetime | None], list[str]]:
        try:
            return read_times([row.get(columns.time) for row in table.rows], self.zone), []
        except ValueError as error:
            return [None] * len(table.rows), [f"no time is used, so nobody is late: {error}"] if self.zone else []

    def _rows(
        self, table: Table, columns: Columns, times: Sequence[datetime | None], assigned: Mapping[str, str], sender: str
    ) -> Iterator[AnswerRow]:
        header, offered = tuple(table.header), self.layouts.offered()
        with_answers = answer_columns(header, offered)
        used = {at for at in with_answers if any(row.cells[at] for row in table.rows)}
        filled = sum(any(row.cells[at] for at in used) for row in table.rows)
        for row, time in zip(table.rows, times, strict=True):
            said = [row.cells[at] for at in (*columns.ids, *columns.emails, *columns.names) if row.cells[at]]
            code = self._code(row.get(columns.code))
            label = next(iter(said), code) or f"line {row.line}"
            found = AnswerRow(assigned.get(label, "" if said else sender), label, row.line, Typed({}), time)
            if not found.student:
                self._identify(found, row, columns, code)
            typed = found.typed = Typed({}, code=code)
            is_known = found.student in self.directory.students
            places = answer_columns(header, self.layouts.of(found.student, code)) if is_known else with_answers
            for at, (variable, entry) in places.items():
                entries, text = typed.answers.setdefault(variable, {}), row.cells[at]
                if text and entries.get(entry) not in (None, "", text):
                    typed.doubts.append(("rows", f"two columns that differ for {variable}"))
                entries[entry] = entries.get(entry) or text
            typed.unused = sorted(typed.answers.keys() - {places[at][0] for at in used & places.keys()})
            typed.untyped = typed.unused if filled >= MANY_ROWS else []
            if any(row.cells[at] for at in used - places.keys()) and is_known:
                typed.doubts.append(("rows", "answers under another exercise of a pool"))
            yield found

    def _identify(self, found: AnswerRow, row: Row, columns: Columns, code: str) -> None:
        ids = [row.cells[at] for at in columns.ids if row.cells[at]]
        addresses = [row.cells[at] for at in columns.emails if row.cells[at]]
        names = [row.cells[at] for at in columns.names if row.cells[at]]
        by_id = [fits for fits in map(self._having, [*ids, *addresses]) if fits]
        by_name = {student for name in (" ".join(names), *names) for student in self.directory.named(name)}
        owner = {self.codes.get(code, "")} & self.directory.students.keys()
        if by_id:
            clues = [*by_id, by_name] if by_name else by_id
        elif unknown := next((text for text in ids if "@" not in text), ""):
            hint = f" Its name or code fits {' or '.join(sorted(by_name | owner))}." if by_name | owner else ""
            rounded = " A spreadsheet has rounded it: format ids as text." * bool(re.search(r"\dE\+\d", unknown))
            found.problem = f"Line {row.line}: {unknown!r} is not an id on the roster.{rounded}{hint}"
            return
        else:
            clues = [clue for clue in (by_name, owner) if clue]
            found.flags += [] if by_name else ["identified_by_code"]
        if not clues:
            found.problem = f"Line {row.line}: nothing in the row fits anybody on the roster."
        elif len(fits := set.intersection(*clues)) == 1:
            (found.student,) = fits
        else:
            found.problem = f"Line {row.line}: the row could be from {' or '.join(sorted(set.union(*clues))[:10])}."

    def _having(self, text: str) -> set[str]:
        """By an id as it is, without the zeros that a spreadsheet drops, or as the start of an address."""
        directory = self.directory
        number = re.fullmatch(r"'?0*(\d+)(?:[.,]0+)?", text)
        found = directory.having(text, *_IDS) or (number and self._numbers.get(number[1]))
        return set(found or directory.having(text.partition("@")[0], "id", "login"))

    @cached_property
    def _numbers(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for student in self.directory.students.values():
            for number in filter(str.isdigit, {student.id, student.number}):
                found[number.lstrip("0")].append(student.id)
        return dict(found)

    def _code(self, text: str) -> str:
        return self._codes.get(text.upper()) or self._codes.get(fold(text).translate(_LOOK_ALIKE), text)

    @cached_property
    def _codes(self) -> dict[str, str]:
        codes = (*self.codes, *self.layouts.spares)
        return {spelling: code for code in codes for spelling in (code, fold(code).translate(_LOOK_ALIKE))}


def _last_responses(rows: Sequence[AnswerRow]) -> list[AnswerRow]:
    """A form adds a row for each response, so without times the lowest is the last."""
    responses = defaultdict(list)
    for row in rows:
        responses[row.student or row.label].append(row)
    last = []
    for own in responses.values():
        own = [row for row in own if row.texts] or own
        if all(row.time for row in own):
            own.sort(key=lambda row: row.time.timestamp() if row.time else 0)
        while len(own) > 1 and own[-2].typed == own[-1].typed:  # Sending the same again makes nobody late.
            own.pop()
        own[-1].flags += ["several_attempts"] * (len(own) > 1)
        last.append(own[-1])
    return last
