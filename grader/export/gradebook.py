"""The file of scores that a platform's gradebook imports."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from grader.course.roster import people_in, read_class_table
from grader.errors import InputError
from grader.files import read_text, replacing
from grader.numerals import read_number
from grader.people import Directory, Student, some_of
from grader.platforms.base import Platform
from grader.results.result import Result
from grader.tables import MOST_BYTES, Row, Table, cell_text, fold, write_csv


def write_gradebook(
    platform: Platform,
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
    people = {student.id: student for student in students or ()}
    scores: dict[str, float] = {}
    senders: dict[tuple[str, str] | None, str] = {}
    held_back: dict[str, list[str]] = {}
    for result in results:
        person = people.get(result.student) or Student(result.student, result.name)
        people[person.id] = platform.with_address(person, result.platform)
        senders.update(dict.fromkeys(result.platform.items(), result.student))
        if result.score is None or result.withheld:
            held_back.setdefault(result.withheld, []).append(result.student)
        else:
            scores[result.student] = result.score
    notices = [f"No score is exported for {some_of(ids)}: {why}." for why, ids in held_back.items()]
    if template is None:
        graded = [(people[student], score) for student, score in scores.items()]
        least = platform.least_gradebook(graded, column or title, possible)
        write_csv(out, least.header, least.rows)
        return notices + least.notices

    table = read_class_table(template)
    as_read = [list(row.cells) for row in table.rows]
    index = _score_column(platform, table, column, [title, name])
    stated = _stated_points(platform, table, index)
    if stated and not any(read_number(stated, mark) == round(possible, 2) for mark in ".,"):
        notices.append(
            f"{table.header[index]!r} is out of {stated} in {template.name}, but the assignment is out of "
            f"{possible:g}. Scores are not scaled: change one of the two before you import."
        )
    separator, mark = platform.notation(table, stated)
    rows = _rows_by_student(platform, table, Directory(people.values()), senders)
    notices += _fill(platform, table, index, rows, scores, mark)
    _write_changed(table, as_read, out, separator)
    return notices


def _rows_by_student(
    platform: Platform, table: Table, directory: Directory, senders: Mapping[tuple[str, str] | None, str]
) -> dict[str, Row]:
    people = people_in(table)
    rows: dict[str, Row] = {}
    for (row, person), owner in zip(people, directory.one_each([person for _, person in people]), strict=True):
        # The download's address tells namesakes apart when the roster has no emails, and places an anonymous row.
        sender = senders.get(platform.row_address(row))
        if student := owner or (sender if not person.name or sender in directory.named(person.name) else None):
            rows.setdefault(student, row)
    return rows


def _fill(
    platform: Platform, table: Table, index: int, rows: Mapping[str, Row], scores: Mapping[str, float], mark: str
) -> list[str]:
    unplaced = [student for student in scores if student not in rows]
    if scores and len(unplaced) == len(scores):
        raise InputError(f"{table.path}: none of the graded students is in it. Is it this course's gradebook?")
    excused, replaced, filled = [], [], {}
    for student, score in scores.items():
        if not (row := rows.get(student)):
            continue
        before = row.cells[index]
        if before.lower() in platform.excused:
            excused.append(student)
            continue
        if before.strip("-") and score not in (read_number(before, "."), read_number(before, ",")):
            replaced.append(student)
        row.cells[index] = cell_text(score).replace(".", mark)
        filled[student] = row
    notices = {
        f"An earlier entry is replaced for {some_of(replaced)}.": replaced,
        f"No score is exported for {some_of(excused)}: excused in {table.path.name}.": excused,
        f"No single row of {table.path.name} fits {some_of(unplaced)}: enter these by hand.": unplaced,
    }
    return [notice for notice, students in notices.items() if students] + platform.prepare(table, filled)


def _score_column(platform: Platform, table: Table, column: str | None, names: Sequence[str]) -> int:
    if column in table.header:
        return table.header.index(column)
    if (only := platform.score_column(table)) is not None:
        return only
    matches = (re.fullmatch(platform.score_heading, heading) for heading in table.header)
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


def _stated_points(platform: Platform, table: Table, index: int) -> str:
    found = re.fullmatch(platform.score_heading, table.header[index])
    return (found and found.groupdict().get("points")) or platform.stated_points(table, index)


def _write_changed(table: Table, as_read: Sequence[list[str]], out: Path, separator: str) -> None:
    """The platform imports every cell, so one that we did not change goes back untidied, and with no guard."""
    exact = _exact_rows(table)
    with replacing(out) as partial, partial.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(table.header)
        for row, before in zip(table.rows, as_read, strict=True):
            saved = exact.get(row.line, before) + [""] * len(before)
            writer.writerow(saved[i] if cell == before[i] else cell for i, cell in enumerate(row.cells))


def _exact_rows(table: Table) -> dict[int, list[str]]:
    """The cells of a text file as they were saved, by the line on which their row starts."""
    if not table.separator:
        return {}
    text = read_text(table.path, MOST_BYTES)
    # A space before a quotation mark shows a file typed by hand, where such spaces belong to no cell.
    spaced = f'{table.separator} "' in re.sub(r'"[^"]*"', '""', text)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=table.separator, skipinitialspace=spaced)
    rows, line = {}, 1
    for cells in reader:
        rows[line], line = cells, reader.line_num + 1
    return rows
