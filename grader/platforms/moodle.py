"""Moodle.

Jane Doe_70501_assignsubmission_file/hw1.ipynb

The number is the participant's in this assignment alone. The grading worksheet says who that is, and when they handed
in. Its headings are in the site's language, so where none is known, a column is found by its place and its contents.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from grader.errors import InputError
from grader.files import replacing
from grader.names import safe_name
from grader.numerals import is_number
from grader.people import Directory, Student, some_of
from grader.platforms.base import (
    Columns,
    Download,
    Headings,
    ImportFile,
    Name,
    Origin,
    People,
    Platform,
    Scores,
    Sender,
    Worksheet,
    keyed_by,
)
from grader.tables import Row, Table, fold
from grader.times import read_time

_NAME = re.compile(r"((.*?)_(\d+)_assignsubmission_[a-z]+(?:_|$))(.*)")
_PARTICIPANT = re.compile(r"(?i)(?:partic|partec|teilnehm|deelnem|delta|uczestn|účastn|участн|osallist)\D*(\d+)")
_GRADE = ("Grade", "Bewertung", "Note", "Calificación", "Cijfer", "Valutazione", "Nota")
_MAXIMUM = ("Maximum Grade", "Bestwertung", "Note maximale", "Calificación máxima", "Maximum cijfer")
_HANDED_IN = (
    *("Last modified (submission)", "Zuletzt geändert (Abgabe)", "Dernière modification (travail remis)"),
    *("Última modificación (entrega)", "Laatst gewijzigd (inzending)"),
)
_GRADED, _CHANGEABLE = "Last modified (grade)", "Grade can be changed"
# Moodle skips a row whose record changed after the date in it, and uploading any feedback file is such a change.
_NEVER_STALE = "2099-12-31 00:00"


class Moodle(Platform):
    name = "moodle"
    headings = Headings(
        number=("ID-Nummer", "Numéro d'identification", "Número de ID"),
        login=("Anmeldename",),
        email=(
            *("E-Mail-Adresse", "Adresse de courriel", "Dirección de correo", "E-mailadres"),
            *("Indirizzo email", "Endereço de email"),
        ),
        full_name=("Vollständiger Name", "Nom complet", "Nombre completo", "Volledige naam", "Nome completo"),
        last_name=("Nom de famille", "Apellido(s)"),
    )
    worksheet_hint = (
        "a Moodle grading worksheet, whose rows start like 'Participant 123'. "
        "Choose 'Download grading worksheet' on the assignment's page"
    )
    score_heading = r"(?:[^:]+: )?(?P<name>.+) \((?:Real|Punkte|Brut|Echt)\)"
    feedback_upload = (
        "Then upload the zip with 'Upload multiple feedback files in a zip', which needs 'Feedback files' ticked in "
        "the assignment's settings. With marking workflow on, students see nothing until you release it."
    )

    def is_header(self, rows: Sequence[Row]) -> bool:
        return len(rows) > 1 and len(rows[0].cells) > 2 and not _participant(rows[0]) and bool(_participant(rows[1]))

    def correct_columns(self, table: Table, columns: Columns) -> None:
        if not _is_worksheet(table):
            return
        columns.id = None
        if columns.email is None:
            emails = (i for i in range(len(table.header)) if all(re.fullmatch(r"\S+@\S+", c) for c in _cells(table, i)))
            columns.email = next(emails, None)
        if not columns.names and columns.email not in (None, 1):  # With anonymous submissions there is neither.
            columns.names = [1]

    def nobodys_lines(self, table: Table, people: People) -> set[int]:
        return {row.line for row in table.rows if not _participant(row)} if _is_worksheet(table) else set()

    def worksheet(self, table: Table, people: People) -> Worksheet | None:
        if not _is_worksheet(table):
            return None
        worksheet, handed_in = Worksheet(), _handed_in_column(table)
        for row, person in people:
            worksheet.people[_participant(row)] = person
            if text := row.get(handed_in).strip("-"):
                try:
                    worksheet.times[_participant(row)] = read_time(text)
                except ValueError as error:
                    raise table.error(row, str(error)) from error
        return worksheet

    def origin(self, name: Name, download: Download) -> Origin | None:
        if "_assignsubmission_" not in name.part or not (found := _NAME.fullmatch(name.part)):
            return None
        folder, full_name, number, file = found.groups()
        person = download.worksheet.people.get(number)
        if not person or not (person.id or person.name):
            person = Student("", full_name)
        sender = download.sender(f"moodle {number}", person, person.id or full_name)
        if not person.id and " " not in full_name.strip() and not sender.match.students:  # Anonymous submissions.
            sender = Sender(sender.key, label=f"{full_name} {number}")
        address = {"moodle_folder": folder, "moodle_participant": number}
        return Origin(sender, name.inner(file) or name.part, time=download.worksheet.times.get(number), address=address)

    def row_address(self, row: Row) -> tuple[str, str] | None:
        return "moodle_participant", _participant(row)

    def score_column(self, table: Table) -> int | None:
        if not _is_worksheet(table):
            return None
        grade, maximum = table.column(*_GRADE), _maximum_column(table)
        return maximum - 1 if grade is None and maximum else grade

    def stated_points(self, table: Table, column: int) -> str:
        maximum = _maximum_column(table) if _is_worksheet(table) else None
        return "" if maximum is None else _cells(table, maximum)[0]

    def prepare(self, table: Table, filled: Mapping[str, Row]) -> list[str]:
        if not _is_worksheet(table):
            return []
        notices = [
            "Upload the CSV file first, with 'Upload grading worksheet', which needs 'Offline grading worksheet' "
            f"ticked in the assignment's settings. It replaces grades and comments entered since {table.path.name} "
            "was downloaded."
        ]
        if (graded := _modified_columns(table)[1]) is None:
            notices.append("Tick 'Allow updating records that have been modified more recently' when you upload it.")
        else:
            for row in filled.values():
                row.cells[graded] = _NEVER_STALE
        changeable = table.column(_CHANGEABLE)
        if locked := [student for student, row in filled.items() if fold(row.get(changeable)) == "no"]:
            notices.append(f"Moodle will skip {some_of(locked)}: the grade is locked or overridden in its gradebook.")
        return notices

    def least_gradebook(self, scores: Scores, title: str, possible: float) -> ImportFile:
        file = keyed_by(scores, {"email": "Email address", "login": "Username", "number": "ID number"}, title)
        file.notices.append(
            "Import the CSV file under Grades > Import. It is no grading worksheet: "
            "to fill one, pass it with --gradebook."
        )
        return file

    def feedback_name(self, address: Mapping[str, str]) -> str:
        return f"{address['moodle_folder']}/feedback.html" if "moodle_folder" in address else ""


def write_handouts(handouts: Path, students: Sequence[Student], worksheet: Worksheet, out: Path) -> list[str]:
    """The zip that gives each student their own handout, as a feedback file. Returns notices."""
    owners = Directory(students).one_each(list(worksheet.people.values()))
    if not any(owners):
        raise InputError("None of the worksheet's participants is on the roster. Is it this course's worksheet?")
    notices = []
    with replacing(out) as partial, ZipFile(partial, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for (number, person), student in zip(worksheet.people.items(), owners, strict=True):
            if student is None:
                notices.append(f"No handout for {person.name} (participant {number}): no single student fits.")
                continue
            folder = handouts / student
            files = sorted(path for path in folder.rglob("*") if path.is_file())
            files = [path for path in files if "/." not in f"/{path.relative_to(folder).as_posix()}"]
            if not files:
                raise InputError(f"{folder}: no handout here. Generate the assignment again.")
            # Moodle splits the folder's name at "_", and older versions need the last one.
            address = f"{safe_name(person.name).replace('_', ' ')}_{number}_assignsubmission_file_"
            for path in files:
                archive.write(path, f"{address}/{path.relative_to(folder).as_posix()}")
    served = set(owners)
    return notices + [f"No handout for {s.id}: no single participant fits." for s in students if s.id not in served]


def _participant(row: Row) -> str:
    """The 123 of "Participant 123", which starts each row of a worksheet."""
    found = _PARTICIPANT.fullmatch(row.cells[0])
    return found[1] if found else ""


def _is_worksheet(table: Table) -> bool:
    return len(table.header) > 2 and 2 * sum(bool(_participant(row)) for row in table.rows) > len(table.rows)


def _cells(table: Table, column: int) -> list[str]:
    return [row.cells[column] for row in table.rows if _participant(row)]


def _modified_columns(table: Table) -> tuple[int | None, int | None]:
    """Last modified (submission) and Last modified (grade). In any language, they differ only within the brackets."""
    starts = [fold(re.split(r"[(（]", text)[0]) if re.search(r"[(（]", text) else "" for text in table.header]
    pair = [index for index, start in enumerate(starts) if start and starts.count(start) == 2]
    if len(pair) == 2 and table.column(_GRADED) is None:
        return pair[0], pair[1]
    return table.column(*_HANDED_IN), table.column(_GRADED)


def _handed_in_column(table: Table) -> int | None:
    handed_in, graded = _modified_columns(table)
    if handed_in is None:
        dated = [
            repr(heading)
            for index, heading in enumerate(table.header)
            if index != graded and any(re.search(r"\d{4}\D.*\d[:.h]\d\d", cell) for cell in _cells(table, index))
        ]
        if dated:
            raise InputError(
                f"{table.path}: cannot tell whether {' or '.join(dated)} is the time of handing in. "
                f"Rename the right column to {_HANDED_IN[0]!r}."
            )
    return handed_in


def _maximum_column(table: Table) -> int | None:
    """It follows the grade, and is the last before the dates to hold one number throughout."""
    if (named := table.column(*_MAXIMUM)) is not None:
        return named
    values = {index: set(_cells(table, index)) for index in range(_modified_columns(table)[0] or 0)}
    return max((index for index, own in values.items() if len(own) == 1 and is_number(*own)), default=None)


PLATFORM = Moodle()
