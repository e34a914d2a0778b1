"""Who is in the class, from a hand-kept sheet or a learning platform's export."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from grader.errors import InputError
from grader.names import is_safe_name
from grader.tables import Row, Table, fold, has_headings, read_table

# Headings, the best first, compared without case, spacing or accents.
_ID = ("id",)
_NUMBER = (
    *("SIS User ID", "OrgDefinedId", "Student ID", "ID number", "Student number", "Student no", "SID"),
    *("ID-Nummer", "Matrikelnummer", "Numéro d'identification", "Número de ID", "Studentnummer"),
)
_LOGIN = ("SIS Login ID", "Username", "Login", "Login ID", "NetID", "User ID", "Anmeldename", "Benutzername")
_EMAIL = (
    *("Email", "Email address", "Student email", "Mail"),
    *("E-Mail-Adresse", "Adresse de courriel", "Dirección de correo", "E-mailadres"),
)
_FULL_NAME = (
    *("Full name", "Student name", "Name"),
    *("Vollständiger Name", "Nom complet", "Nombre completo", "Volledige naam", "Nom", "Nombre", "Naam"),
)
_FIRST_NAME = ("First name", "Given name", "Forename", "First", "Vorname", "Prénom", "Nombre", "Voornaam")
_LAST_NAME = (
    *("Last name", "Surname", "Family name", "Last"),
    *("Nachname", "Nom de famille", "Nom", "Apellido(s)", "Achternaam"),
)
_PARTICIPANT = re.compile(r"(?i)(?:partic|partec|teilnehm|deelnem|delta|uczestn|účastn|участн)\D*(\d+)")


class Student(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    email: str = ""
    login: str = ""  # The user name on the platform.
    number: str = ""  # The institution's student number.
    canvas_id: str = ""  # Canvas's own number for the person, which its downloads and imports use.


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
    is_header = has_headings([*_ID, *_NUMBER, *_LOGIN, *_EMAIL, "Student", "Identifier"])
    return read_table(path, is_header, "the columns id,name or a learning platform's export")


def participant_id(row: Row) -> str:
    """The 123 of "Participant 123", which starts each row of a Moodle grading worksheet."""
    found = _PARTICIPANT.fullmatch(row.cells[0])
    return found[1] if found else ""


def is_worksheet(table: Table) -> bool:
    return len(table.header) > 2 and bool(table.rows) and all(map(participant_id, table.rows))


def people_in(table: Table) -> Iterator[tuple[Row, Student]]:
    """Each row that stands for a student, with what it says of them. The id may be empty."""
    plain_id = None if is_worksheet(table) else table.column(*_ID, "Identifier")
    canvas_id = None
    if table.column("SIS User ID", "SIS Login ID") is not None:
        plain_id, canvas_id = None, plain_id
    number, login, email = table.column(*_NUMBER), table.column(*_LOGIN), table.column(*_EMAIL)
    names = _name_columns(table)
    if (student := table.column("Student")) is not None:
        if not names and {plain_id, canvas_id, number, login, email} != {None}:
            names = [student]
        elif {plain_id, canvas_id, number} == {None}:
            plain_id = student
    from_canvas = canvas_id is not None or table.column("Section") is not None
    for row in table.rows:
        name = " ".join(" ".join(row.cells[column] for column in names).split())
        # Brightspace puts "#" before its ids.
        known = [row.get(column).removeprefix("#") for column in (number, login, email, canvas_id)]
        # Falling back row by row: a newcomer without a number must not change everyone else's id.
        chosen = next(filter(None, known), "") if plain_id is None else row.get(plain_id)
        if not chosen and _is_canvas_note(row):
            continue
        if from_canvas and fold(name) in ("studenttest", "teststudent") and not known[0]:
            continue
        yield row, Student(chosen, name or chosen, known[2], known[1], known[0], known[3])


def _name_columns(table: Table) -> list[int]:
    first, last, full = (table.column(*names) for names in (_FIRST_NAME, _LAST_NAME, _FULL_NAME))
    if first is not None and last is not None:
        return [first, last]
    if full is not None and fold(table.header[full]) == "name":  # As in "Name, Surname" or "Vorname, Name".
        return [column for column in (first, full, last) if column is not None]
    return [column for column in (full, last, first) if column is not None][:1]


def _is_canvas_note(row: Row) -> bool:
    notes = {"pointspossible", "manualposting", "automaticposting", "muted"}
    return not notes.isdisjoint(map(fold, row.cells))
