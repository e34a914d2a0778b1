"""Canvas.

doejane_LATE_501_9001_hw1.ipynb           the name, the user's id and the attachment's
LATE_anon_x7Kp2_9001_hw1.ipynb            with anonymous grading
doe_jane501_question_77_9001_hw1.ipynb    an upload to a quiz
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from grader.people import Student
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
)
from grader.tables import Table, fold

# A lookahead, to find every way to split a name. Otter's 2026_10_15T09_30 is a time, not two ids.
_IDS = re.compile(r"(?=_(?!\d{4}_\d\d_\d\dT)([1-9]\d*)_([1-9]\d{0,19})_(.+))")
_ANONYMOUS = re.compile(r"(LATE_|late_)?anon_(LATE_)?([A-Za-z0-9]+)_([1-9]\d{0,19})_(.+)")
_QUIZ = re.compile(r"(.*?)(\d+)_question")
_NOTES = ("pointspossible", "manualposting", "automaticposting", "muted")


class _Reading(NamedTuple):
    person: Student
    late: bool | None
    attachment: str
    file: str
    from_quiz: bool = False


class Canvas(Platform):
    name = "canvas"
    headings = Headings(number=("SIS User ID",), login=("SIS Login ID",))
    loose_names = True
    score_heading = r"(?P<name>.+) \(\d+\)"
    excused = ("ex", "excused")
    feedback_upload = (
        "In Canvas, import the CSV file under Grades. Upload the zip with 'Re-Upload Submissions', on the "
        "assignment's page."
    )

    def correct_columns(self, table: Table, columns: Columns) -> None:
        if _has_sis_ids(table):
            columns.id, columns.platform_id = None, columns.id

    def nobodys_lines(self, table: Table, people: People) -> set[int]:
        from_canvas = _has_sis_ids(table) or table.column("Section") is not None
        return {
            row.line
            for row, person in people
            if (not person.id and any(fold(cell).startswith(_NOTES) for cell in row.cells))
            or (from_canvas and not person.number and fold(person.name) in ("studenttest", "teststudent"))
        }

    def origin(self, name: Name, download: Download) -> Origin | None:
        if name.below:
            return None
        directory = download.directory
        if (found := _ANONYMOUS.fullmatch(name.part)) and not directory.having(found[3], "platform_id"):
            reading = _Reading(Student("", ""), bool(found[1] or found[2]), found[4], found[5])
            return _origin(Sender(f"canvas anon {found[3]}", label=f"anon_{found[3]}"), reading, name)
        readings = list(_readings(name.part))
        if not readings:
            return None

        def fits_roster(reading: _Reading) -> bool:
            having_id = directory.having(reading.person.platform_id, "platform_id")
            return not set(having_id).isdisjoint(directory.named(reading.person.name))

        # Digits in the person's name or the file's can look like the two ids, so the roster's name decides.
        reading = next(filter(fits_roster, readings), readings[0]) if readings[1:] else readings[0]
        person = reading.person
        sender = download.sender(f"canvas {person.platform_id}", person, f"{person.name}_{person.platform_id}")
        if not sender.match.students and (len(reading.attachment) < 3 or person.name != person.name.lower()):
            return None  # More likely a date or a version in someone's own file name.
        return _origin(sender, reading, name)

    def with_address(self, student: Student, address: Mapping[str, str]) -> Student:
        return replace(student, platform_id=student.platform_id or address.get("canvas_id", ""))

    def stated_points(self, table: Table, column: int) -> str:
        return next((row.cells[column] for row in table.rows[:5] if fold(row.cells[0]) == "pointspossible"), "")

    def notation(self, table: Table, stated_points: str) -> tuple[str, str]:
        """It reads numbers as it wrote them."""
        return ";" if table.separator == ";" else ",", "," if re.search(r",\d\d?$", stated_points) else "."

    def least_gradebook(self, scores: Scores, title: str, possible: float) -> ImportFile:
        if all(student.platform_id for student, _ in scores):
            header = ["Student", "ID", "Section", title]
            return ImportFile(header, [[s.name, s.platform_id, "", score] for s, score in scores], [])
        return ImportFile(
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
            [[s.name, s.platform_id, s.number or s.id, s.login, "", score] for s, score in scores],
            ["The roster has no Canvas ids, so its ids are given as SIS User IDs."],
        )

    def feedback_name(self, address: Mapping[str, str]) -> str:
        """Canvas gives the feedback the name of the student's own file, so it must be of the same kind."""
        return address.get("canvas_file", "")


def _has_sis_ids(table: Table) -> bool:
    return table.column("SIS User ID", "SIS Login ID") is not None


def _readings(part: str) -> Iterator[_Reading]:
    """Each way to read a name, the likeliest first."""
    for found in _IDS.finditer(part):
        start = part[: found.start()]
        if quiz := _QUIZ.fullmatch(start):  # The first id is the question's. The user's is joined to the name.
            for cut in range(len(quiz[2])):
                person = Student("", quiz[1].replace("_", "") + quiz[2][:cut], platform_id=quiz[2][cut:])
                yield _Reading(person, None, found[2], found[3], from_quiz=True)
            continue
        words = start.split("_")
        ends_late = len(words) > 1 and words[-1] == "late"
        name = "".join(word for word in (words[:-1] if ends_late else words) if word != "LATE")
        yield _Reading(Student("", name, platform_id=found[1]), ends_late or "LATE" in words, found[2], found[3])


def _origin(sender: Sender, reading: _Reading, name: Name) -> Origin:
    # Uploaded again, a quiz's file would go to the user whose id is the question's.
    address = {"canvas_file": "" if reading.from_quiz else name.part, "canvas_id": reading.person.platform_id}
    return Origin(
        sender,
        reading.file,
        sequence=int(reading.attachment),
        late=reading.late,
        address={key: value for key, value in address.items() if value},
        also_named=re.sub(r"-\d+(\.\w+)$", r"\1", reading.file),  # A second data.csv becomes data-1.csv.
    )


PLATFORM = Canvas()
