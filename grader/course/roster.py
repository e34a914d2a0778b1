"""Who is in the class, from a hand-kept sheet or a learning platform's export."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.errors import InputError
from grader.names import is_safe_name
from grader.people import Student
from grader.platforms import PLATFORMS
from grader.platforms.base import Columns, Headings, Worksheet
from grader.tables import Row, Table, fold, has_headings, read_table

__all__ = ["Student", "not_on_roster", "people_in", "read_class_table", "read_roster", "read_worksheet"]

_SECTION = ("section", "sections", "group", "groups", "tutorial")
_ID = ("id", "Identifier")
_USUAL = Headings(
    number=("Student ID", "ID number", "Student number", "Student no", "SID", "Matrikelnummer", "Studentnummer"),
    login=("Username", "Login", "Login ID", "NetID", "User ID", "Benutzername"),
    email=("Email", "Email address", "Student email", "Mail"),
    full_name=("Full name", "Student name", "Name", "Nom", "Nombre", "Naam", "Nome"),
    first_name=("First name", "Given name", "Forename", "First", "Vorname", "Prénom", "Nombre", "Voornaam", "Nome"),
    last_name=("Last name", "Surname", "Family name", "Last", "Nachname", "Nom", "Achternaam", "Cognome", "Sobrenome"),
)
HEADINGS = Headings(*(sum(lists, ()) for lists in zip(*(p.headings for p in PLATFORMS.values()), _USUAL, strict=True)))
_ID_PREFIXES = "".join(platform.id_prefix for platform in PLATFORMS.values())


def read_roster(path: Path) -> list[Student]:
    table = read_class_table(path)
    students = []
    lines: dict[str, int] = {}
    for row, student in people_in(table):
        if not student.id:
            raise table.error(row, f"{student.name or 'this row'!r} has no id.")
        if re.fullmatch(r"\d[.,]\d+E\+\d+", student.id, re.IGNORECASE):
            raise table.error(row, f"a spreadsheet has rounded the id {student.id!r}. Format ids as text.")
        if not is_safe_name(student.id):
            raise table.error(
                row,
                f"the id {student.id!r} cannot be a folder's name on every system. "
                'Avoid < > : " / \\ | ? *, a dot at either end, and device names such as CON.',
            )
        first = lines.setdefault(student.id.casefold(), row.line)
        if first != row.line:
            raise table.error(row, f"the id {student.id!r} is also on line {first} (letter case aside).")
        students.append(student)
    if not students:
        raise InputError(f"{path}: no students below the header.")
    return students


def not_on_roster(typed: str, ids: Iterable[str]) -> str:
    """The message for an unknown id in one of the instructor's tables."""
    padded = next((student for student in ids if typed.isdigit() and student.lstrip("0") == typed), None)
    hint = f" Has a spreadsheet dropped the zeros of {padded!r}? Format that column as text." if padded else ""
    return f"{typed!r} is not an id on the roster.{hint}"


def read_class_table(path: Path) -> Table:
    """Any table with a row for each student: a roster, a gradebook or a grading worksheet."""
    has_id = has_headings([*_ID, *HEADINGS.number, *HEADINGS.login, *HEADINGS.email, "Student"])

    def is_header(rows: Sequence[Row]) -> bool:
        return has_id(rows) or any(platform.is_header(rows) for platform in PLATFORMS.values())

    return read_table(path, is_header, "the columns id,name or a learning platform's export")


def read_worksheet(path: Path) -> Worksheet:
    table = read_class_table(path)
    people = people_in(table)
    for platform in PLATFORMS.values():
        if worksheet := platform.worksheet(table, people):
            return worksheet
    hints = (platform.worksheet_hint for platform in PLATFORMS.values() if platform.worksheet_hint)
    raise InputError(f"{path}: not {', nor '.join(hints)}.")


def people_in(table: Table) -> list[tuple[Row, Student]]:
    """Each row that stands for a student, with what it says of them. The id may be empty."""
    columns, section = _columns(table), table.column(*_SECTION)
    people = [(row, _person(row, columns, row.get(section))) for row in table.rows]
    nobodys = {line for platform in PLATFORMS.values() for line in platform.nobodys_lines(table, people)}
    return [(row, person) for row, person in people if row.line not in nobodys]


def _person(row: Row, columns: Columns, section: str) -> Student:
    name = " ".join(" ".join(row.cells[column] for column in columns.names).split())
    ids = (columns.number, columns.login, columns.email, columns.platform_id)
    number, login, email, platform_id = (row.get(column).lstrip(_ID_PREFIXES) for column in ids)
    # Falling back row by row: a newcomer without a number must not change everyone else's id.
    chosen = (number or login or email or platform_id) if columns.id is None else row.get(columns.id)
    return Student(chosen, name or chosen, email, login, number, platform_id, section)


def _columns(table: Table) -> Columns:
    email, login, number = (table.column(*names) for names in (HEADINGS.email, HEADINGS.login, HEADINGS.number))
    columns = Columns(table.column(*_ID), _name_columns(table), email, login, number)
    for platform in PLATFORMS.values():
        platform.correct_columns(table, columns)
    if (student := table.column("Student")) is not None:  # It may hold names or ids.
        ids = {columns.id, columns.platform_id, number}
        if not columns.names and ids | {login, email} != {None}:
            columns.names = [student]
        elif ids == {None}:
            columns.id = student
    return columns


def _name_columns(table: Table) -> list[int]:
    first, last, full = (
        table.column(*names) for names in (HEADINGS.first_name, HEADINGS.last_name, HEADINGS.full_name)
    )
    if first is not None and last is not None:
        return [first, last]
    if full is not None and fold(table.header[full]) == "name":  # As in "Name, Surname" or "Vorname, Name".
        return [column for column in (first, full, last) if column is not None]
    return [column for column in (full, last, first) if column is not None][:1]
