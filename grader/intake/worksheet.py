"""Moodle's grading worksheet: who each participant number is, and when they handed in."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from grader.course.roster import Student, is_worksheet, participant_id, people_in, read_class_table
from grader.errors import InputError
from grader.times import read_time

_HANDED_IN = (
    "Last modified (submission)",
    "Zuletzt geändert (Abgabe)",
    "Dernière modification (travail remis)",
    "Última modificación (entrega)",
    "Laatst gewijzigd (inzending)",
)


class Participant(NamedTuple):
    person: Student
    submitted: datetime | None


def read_worksheet(path: Path) -> dict[str, Participant]:
    """By participant number."""
    table = read_class_table(path)
    if not is_worksheet(table):
        raise InputError(
            f"{path}: not a Moodle grading worksheet, whose rows start like 'Participant 123'. "
            "Choose 'Download grading worksheet' on the assignment's page."
        )
    handed_in = table.column(*_HANDED_IN)
    participants = {}
    for row, person in people_in(table):
        text = row.get(handed_in).strip("-")
        try:
            participants[participant_id(row)] = Participant(person, read_time(text) if text else None)
        except ValueError as error:
            raise table.error(row, str(error)) from error
    return participants
