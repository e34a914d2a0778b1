"""The rows of a marks file that are still to fill. What a person types into it counts, and stays."""

from grader.errors import InputError
from grader.pools import part_in
from grader.results.ledger import Ledger
from grader.results.marks import Mark, work_code
from grader.results.marks_table import PENDING_HEADER, MarksReader, read_marks_tables
from grader.tables import Table, write_csv


def write_pending(ledger: Ledger) -> None:
    """A typed row goes only once another marks file has the same."""
    file = ledger.folder.pending
    try:  # Again, since a person may have saved it during the grading.
        table = read_marks_tables(file)[0] if file.exists() else Table(file, list(PENDING_HEADER), [], ",")
        reader = MarksReader(ledger.students, ledger.rules.possible, ledger.rules.exercise_of)
        typed = reader.read(file) if table.rows else []
    except InputError:
        return  # It is somebody's work, and the next grading says what is wrong with it.
    table.header += [name for name in PENDING_HEADER if table.column(name) is None]
    columns = [table.column(name) or 0 for name in PENDING_HEADER]
    elsewhere = {_said(mark) for mark in ledger.decisions.rows if mark.file != file}
    own = {mark.line for mark in typed if _said(mark) not in elsewhere}
    rows = [
        row.cells + [""] * (len(table.header) - len(row.cells))
        for row in table.rows
        if row.line in own or any(cell for column, cell in enumerate(row.cells) if column not in columns)
    ]
    student, question, part, _, _, _, work = columns
    taken = {(cells[student], cells[question], cells[part], cells[work]) for cells in rows}
    for result in ledger.results():
        for waiting in (each for each in result.parts if each.status == "pending" and each.possible):
            place, code = (waiting.question, part_in(waiting.part)), work_code(result, waiting.place)
            if (result.student, *place, code) not in taken:
                values = (result.student, *place, "", "", f"{waiting.possible:g}", code)
                placed = dict(zip(columns, values, strict=True))
                rows.append([placed.get(column, "") for column in range(len(table.header))])
    order = {each: number for number, each in enumerate(ledger.students)}
    write_csv(file, table.header, sorted(rows, key=lambda cells: order.get(cells[student], -1)), table.separator or ",")


def _said(mark: Mark) -> tuple[object, ...]:
    return mark.student, mark.place, mark.score, mark.word, mark.comment, mark.items
