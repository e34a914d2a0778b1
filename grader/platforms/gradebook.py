"""Files that a learning platform's gradebook imports."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.course.roster import Student, is_worksheet, participant_id, people_in, read_class_table
from grader.errors import InputError
from grader.intake.identity import Directory
from grader.numerals import read_number
from grader.results.result import Result
from grader.tables import Table, cell_text, fold, write_csv

# The heading of a column that takes scores, with the assignment's own name in it.
_SCORE_HEADING = {
    "canvas": r"(?P<name>.+) \(\d+\)",
    "moodle": r"(?:[^:]+: )?(?P<name>.+) \((?:Real|Punkte|Brut|Echt)\)",
    "blackboard": r"(?P<name>.+?) ?(?:\[[^\[\]\d]*(?:(?P<points>\d[\d.,]*)[^\[\]]*)?\] ?)?\|\d+",
    "brightspace": r"(?P<name>.+) Points Grade(?: <\w+ MaxPoints:(?P<points>[\d.,]+).*| <.*)?",
}
PLATFORMS = tuple(_SCORE_HEADING)
_WORKSHEET_GRADE = ("Grade", "Bewertung", "Note", "Calificación", "Cijfer")
_WORKSHEET_MAXIMUM = (
    "Maximum Grade",
    "Bestwertung",
    "Note maximale",
    "Calificación máxima",
    "Maximum cijfer",
)


def write_gradebook(
    platform: str,
    results: Iterable[Result],
    students: Sequence[Student] | None,
    *,
    title: str,
    possible: float,
    out: Path,
    template: Path | None = None,
    column: str | None = None,
    name: str = "",
) -> list[str]:
    """Writes `out`, a CSV file, and returns notices for the instructor.

    In `template`, it fills `column`, or else the column named as the assignment's `title` or `name`.
    """
    if platform not in PLATFORMS:
        raise InputError(f"There is no gradebook for {platform!r}. Choose from {', '.join(PLATFORMS)}.")
    people = {student.id: student for student in students or ()}
    scores: dict[str, float] = {}
    participants: dict[str, str] = {}
    held_back: dict[str, list[str]] = {}
    for result in results:
        person = people.get(result.student) or Student(result.student, result.name)
        people[person.id] = replace(person, canvas_id=person.canvas_id or result.platform.get("canvas_id", ""))
        if participant := result.platform.get("moodle_participant"):
            participants[participant] = result.student
        if result.score is None or result.withheld:
            held_back.setdefault(result.withheld, []).append(result.student)
        else:
            scores[result.student] = result.score
    notices = [f"No score is exported for {_some(ids)}: {why}." for why, ids in held_back.items()]
    if template is None:
        graded = [(people[student], score) for student, score in scores.items()]
        return notices + _write_least(platform, graded, column or title, possible, out)
    table = read_class_table(template)
    index = _score_column(platform, table, column, [title, name])
    stated = _stated_points(platform, table, index)
    if stated and not any(read_number(stated, mark) == round(possible, 2) for mark in ".,"):
        notices.append(
            f"{table.header[index]!r} is out of {stated} in {template.name}, but the assignment is out of "
            f"{possible:g}. Scores are not scaled: change one of the two before you import."
        )
    # Canvas reads numbers as it wrote them. The others take a decimal point and commas between cells.
    separator = ";" if platform == "canvas" and table.separator == ";" else ","
    mark = "," if platform == "canvas" and re.search(r",\d\d?$", stated) else "."
    notices += _fill(table, index, Directory(people.values()), participants, scores, mark)
    write_csv(out, table.header, (row.cells for row in table.rows), separator)
    return notices


def _fill(
    table: Table,
    index: int,
    directory: Directory,
    participants: Mapping[str, str],
    scores: Mapping[str, float],
    mark: str,
) -> list[str]:
    rows = list(people_in(table))
    owners = directory.one_each([person for _, person in rows])
    unplaced = dict(scores)
    replaced = []
    for (row, person), owner in zip(rows, owners, strict=True):
        # The participant number tells namesakes apart when the roster has no emails.
        sender = participants.get(participant_id(row))
        student = owner or (sender if sender in directory.named(person.name) else None)
        if student in unplaced:
            score, before = unplaced.pop(student), row.cells[index]
            row.cells[index] = cell_text(score).replace(".", mark)
            if before.strip("-") and score not in (read_number(before, "."), read_number(before, ",")):
                replaced.append(student)
    if scores and len(unplaced) == len(scores):
        raise InputError(f"{table.path}: none of the graded students is in it. Is it this course's gradebook?")
    notices = [f"An earlier entry is replaced for {_some(replaced)}."] if replaced else []
    if unplaced:
        notices.append(f"No single row of {table.path.name} fits {_some(list(unplaced))}: enter these by hand.")
    return notices


def _score_column(platform: str, table: Table, column: str | None, names: Sequence[str]) -> int:
    if column in table.header:
        return table.header.index(column)
    if platform == "moodle" and is_worksheet(table) and (grade := table.column(*_WORKSHEET_GRADE)) is not None:
        return grade
    matches = (re.fullmatch(_SCORE_HEADING[platform], heading) for heading in table.header)
    offered = {index: found["name"] for index, found in enumerate(matches) if found}
    for wanted in filter(None, map(fold, [column] if column else names)):
        fits = [i for i, heading in enumerate(table.header) if wanted in (fold(heading), fold(offered.get(i, "")))]
        if len(fits) == 1:
            return fits[0]
        if fits:
            break
    choices = ", ".join(repr(table.header[index]) for index in offered or range(len(table.header)))
    raise InputError(
        f"{table.path}: no single column is named {column or names[0]!r}. Choose one with --column: {choices}."
    )


def _stated_points(platform: str, table: Table, index: int) -> str:
    found = re.fullmatch(_SCORE_HEADING[platform], table.header[index])
    if found and found.groupdict().get("points"):
        return found["points"]
    if is_worksheet(table):
        return table.rows[0].get(table.column(*_WORKSHEET_MAXIMUM))
    return next((row.cells[index] for row in table.rows[:5] if fold(row.cells[0]) == "pointspossible"), "")


def _write_least(
    platform: str, graded: Sequence[tuple[Student, float]], title: str, possible: float, out: Path
) -> list[str]:
    def all_have(field: str) -> bool:
        return all(getattr(student, field) for student, _ in graded)

    if platform == "canvas" and all_have("canvas_id"):
        write_csv(
            out,
            ["Student", "ID", "Section", title],
            ([s.name, s.canvas_id, "", score] for s, score in graded),
        )
        return []
    if platform == "canvas":
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title]
        write_csv(out, header, ([s.name, s.canvas_id, s.number or s.id, s.login, "", score] for s, score in graded))
        return ["The roster has no Canvas ids, so its ids are given as SIS User IDs."]
    keys = {
        "moodle": {"email": "Email address", "login": "Username", "number": "ID number"},
        "blackboard": {"login": "Username"},
        "brightspace": {"login": "Username", "number": "OrgDefinedId"},
    }[platform]
    field = next(filter(all_have, keys), "id")
    key = keys.get(field, list(keys.values())[-1])
    notices = [f"The roster's ids are given as {key!r}."] if field == "id" else []
    rows = [(getattr(student, field), score) for student, score in graded]
    if platform == "brightspace":
        header = [key, f"{title} Points Grade", "End-of-Line Indicator"]
        write_csv(out, header, ([f"#{student}", score, "#"] for student, score in rows))
    else:
        write_csv(out, [key, title], rows)
    if platform == "blackboard" and "|" not in title:
        notices.append(
            f"Blackboard will make a new text column worth 0 points, not {possible:g}. "
            "To fill an existing column, pass its downloaded gradebook with --gradebook."
        )
    return notices


def _some(students: Sequence[str]) -> str:
    return ", ".join(students[:10]) + (f" and {len(students) - 10} more" if len(students) > 10 else "")
