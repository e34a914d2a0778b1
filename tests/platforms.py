"""Simulated rosters and bulk downloads, laid out as each learning platform lays out its own."""

import csv
import io
import json
import tempfile
import zipfile
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from grader.intake.collect import collect
from grader.intake.inbox import Inbox

GRADEBOOKS = ("canvas", "moodle", "blackboard", "brightspace")
DOWNLOADS = (*GRADEBOOKS, "gradescope")
ON_TIME = datetime(2026, 3, 14, 12, 24)


class Person(NamedTuple):
    id: str  # The student number, which every roster here yields as the id.
    first: str
    last: str
    login: str
    user: int  # The platform's own number.

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def email(self):
        return f"{self.login}@example.edu"

    @property
    def participant(self):
        return self.user + 70000


class HandIn(NamedTuple):
    person: Person
    content: bytes
    file: str = "hw1.ipynb"
    time: datetime = ON_TIME  # Local time. Gradescope's is written as UTC.
    late: bool = False  # Canvas only.


PEOPLE = (
    Person("00123", "Jane", "Doe", "jdoe", 501),
    Person("00124", "Zoë", "O'Neil-Núñez", "z_oneil", 502),
    Person("00125", "Wei", "Li", "wli1", 503),
    Person("00126", "Wei", "Li", "wli2", 504),
)


def write_roster(platform, path, people=PEOPLE, points=10):
    """The platform's gradebook export (Moodle: its worksheet), with an empty score column for HW1."""
    if platform == "moodle":
        return write_worksheet(path, people, points=points)
    if platform == "canvas":
        rows = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW0 (4566)", "HW1 (4567)"],
            ["", "", "", "", "", "Manual Posting", ""],
            ["    Points Possible", "", "", "", "", "5.00", f"{points:.2f}"],
            *([f"{p.last}, {p.first}", p.user, p.id, p.login, "Stats 1", "4.00", ""] for p in people),
            ["Student, Test", 999999, "", "0a1b2c3d4e5f", "Stats 1", "", ""],
        ]
        return write_rows(path, rows, encoding="utf-8-sig")
    if platform == "blackboard":
        header = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
        rows = [[p.last, p.first, p.login, p.id, "2026-03-01 09:00:00", "Yes", ""] for p in people]
        return write_rows(path, [[*header, f"HW1 [Total Pts: {points} Score] |660463"], *rows], "utf-16", "\t")
    header = ["OrgDefinedId", "Username", "Last Name", "First Name", "Email"]
    header += [f"HW1 Points Grade <Numeric MaxPoints:{points}>", "End-of-Line Indicator"]
    return write_rows(path, [header, *([f"#{p.id}", f"#{p.login}", p.last, p.first, p.email, "", "#"] for p in people)])


def write_worksheet(path, people=PEOPLE, hand_ins=(), points=10):
    times = {hand_in.person: f"{hand_in.time:%A, %d %B %Y, %I:%M %p}" for hand_in in hand_ins}
    header = ["Identifier", "Full name", "ID number", "Email address", "Status", "Grade", "Maximum Grade"]
    header += [
        "Grade can be changed",
        "Last modified (submission)",
        "Last modified (grade)",
        "Feedback comments",
    ]
    rows = [
        [
            f"Participant {p.participant}",
            p.name,
            p.id,
            p.email,
            "",
            "",
            f"{points:.2f}",
            "Yes",
            times.get(p, "-"),
            "-",
            "",
        ]
        for p in people
    ]
    return write_rows(path, [header, *rows], encoding="utf-8-sig")


# The headings, a participant and a date. The wording is simulated: no rule may depend on it.
WORKSHEETS = {
    "es": (
        "Identificador|Nombre completo|Dirección Email|Estatus|Calificación|Calificación máxima|Puede cambiarse|"
        "Última modificación (envío)|Última modificación (calificación)",
        "Participante12",
        "martes, 3 de marzo de 2026, 09:05",
    ),
    "it": (
        "Identificativo|Nome completo|Indirizzo email|Stato|Valutazione|Voto massimo|Modificabile|"
        "Ultima modifica (consegna)|Ultima modifica (valutazione)",
        "Partecipante 12",
        "martedì, 3 marzo 2026, 09:05",
    ),
    "pt": (
        "Identificador|Nome completo|Endereço de e-mail|Status|Nota|Nota máxima|Nota pode ser alterada|"
        "Última modificação (envio)|Última modificação (nota)",
        "Participante12",
        "terça-feira, 3 mar. 2026, 09:05",
    ),
    "pl": (
        "Identyfikator|Pełna nazwa|Adres|Stan|Ocena|Maksymalna ocena|Można zmienić|"
        "Ostatnia modyfikacja (przesłane zadanie)|Ostatnia modyfikacja (ocena)",
        "Uczestnik 12",
        "wtorek, 3 marca 2026, 09:05",
    ),
}


def write_foreign_worksheet(path, language):
    header, participant, date = WORKSHEETS[language]
    row = [participant, "Jane Doe", "jdoe@example.edu", "x", "", "10,00", "x", date, date.replace("09:", "18:")]
    return write_rows(path, [header.split("|"), row])


def download(platform, hand_ins):
    """The bulk download's files, by name. Give them to `write_zip` or `write_folder`."""
    files = {}
    index = ""
    for serial, (p, content, file, time, late) in enumerate(hand_ins, 9001):
        if platform == "canvas":
            name = "".join(filter(str.isalnum, (p.last + p.first).lower()))
            files[f"{name}{'_LATE' * late}_{p.user}_{serial}_{file}"] = content
        elif platform == "moodle":
            files[f"{p.name}_{p.participant}_assignsubmission_file/{file}"] = content
        elif platform == "blackboard":
            attempt = f"HW 1_{p.login}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
            files[f"{attempt}_{file}"] = content
            files[f"{attempt}.txt"] = f"Name: {p.name} ({p.login})\nAssignment: HW 1\n".encode()
        elif platform == "brightspace":
            files[f"{p.user}-351765 - {p.name} - {time:%b %d, %Y} {time.hour % 12 or 12}{time:%M %p}/{file}"] = content
            files["index.html"] = b"<html></html>"
        else:
            files[f"assignment_77_export/submission_{serial}/{file}"] = content
            index += f"submission_{serial}:\n  :submitters:\n  - :name: {p.name}\n    :sid: '{p.id}'\n"
            index += f"    :email: {p.email}\n  :created_at: {time}.000000000 Z\n"
            files["assignment_77_export/submission_metadata.yml"] = index.encode()
    return files


def collected(source, tmp_path, students, worksheet=None, codes=None, **options):
    """What a new inbox makes of one download."""
    inbox = Inbox(Path(tempfile.mkdtemp(dir=tmp_path)))
    inbox.add(source, worksheet)
    return collect(inbox, students, assignment="hw1", codes=codes or {}, **options)


def notebook(*sources, code="", assignment="hw1"):
    """A small notebook with these code cells. With a variant code, it looks like a handout."""
    cells = [{"cell_type": "code", "source": text, "metadata": {}, "outputs": []} for text in sources]
    if code:
        cells.insert(0, {"cell_type": "markdown", "source": f"**Variant code:** `{code}`", "metadata": {}})
    metadata = {"covary": {"assignment": assignment}} if code else {}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}).encode()


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def write_zip(path, files):
    path.write_bytes(zipped(files))
    return path


def write_folder(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    return path


def write_rows(path, rows, encoding="utf-8", separator=","):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def read_rows(path, separator=","):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter=separator))
