"""The list of what is to do, and the actions beside its entries."""

from pathlib import Path

from flask import Blueprint, redirect, request, url_for
from werkzeug.wrappers import Response as Redirect

from grader.course import extensions
from grader.desk.context import desk, known_student, page, room
from grader.desk.todo import todo_of
from grader.errors import InputError
from grader.files import write
from grader.intake.notebook import Unreadable, parse
from grader.intake.stated import NOBODY
from grader.intake.typed import MOST_BYTES_OF_OWN, is_table_file, own_rows
from grader.names import safe_name
from grader.platforms import WITH_GRADEBOOK
from grader.results.evidence import read_evidence
from grader.results.flags import FLAGS
from grader.results.marker_files import put_row, sibling, stamp
from grader.results.reviewed import add_reviewed, read_reviewed
from grader.tables import tables_like
from grader.times import read_time

pages = Blueprint("settling", __name__)

_STATED = ("file", "student", "submitted")


@pages.get("/")
def todo() -> str:
    classroom = room()
    waiting = {
        place: sum(classroom.result(student).parts[at].status == "pending" for student, at in students.items())
        for place, students in classroom.written.items()
        if classroom.rules.possible[place]
    }
    graded_at = stamp(classroom.folder.index_file)
    reviewed = read_reviewed(classroom.plan.marks_file, classroom.finding)
    uploaded = {file.parent.name for file in classroom.plan.uploads.glob("*/*") if stamp(file) > graded_at}
    assigned = any(stamp(file) > graded_at for file in tables_like(classroom.plan.stated_file))
    evidence = read_evidence(classroom.folder)
    return page(
        "todo.html",
        todo=todo_of(classroom, reviewed),
        waiting={place: count for place, count in waiting.items() if count},
        evidence=[piece for piece in evidence if not piece.is_among(reviewed)],
        needs_grading=bool(uploaded) or assigned,
        uploaded=uploaded,
        flags=FLAGS,
        platforms=WITH_GRADEBOOK,
    )


@pages.post("/assign")
def assign() -> Redirect:
    file, typed = request.form["file"], request.form["student"].strip()
    if file not in [each.file for each in room().unmatched]:
        raise InputError(f"{file} is no longer among the files that match nobody.")
    student = NOBODY if "leave" in request.form else room().one_student(typed)
    put_row(_own_file("files"), _STATED, (file, student, ""))
    return _back()


@pages.post("/upload")
def upload() -> Redirect:
    student, sent, classroom = known_student(request.form["student"]), request.files["notebook"], room()
    data, name = sent.read(), Path(safe_name(sent.filename or ""))
    if is_table_file(name.name):
        rows = classroom.plan.check_table(name, data, student) if len(data) <= MOST_BYTES_OF_OWN else []
        if not own_rows(rows, student):
            raise InputError(f"{name}: has no answers of {student}, or is over {MOST_BYTES_OF_OWN / 1000:g} KB.")
    else:
        try:
            parse(data)
        except Unreadable as error:
            raise InputError(f"That file cannot be graded either. {error}") from error
    file = (
        classroom.plan.uploads / student / f"replacement{name.suffix.lower() if is_table_file(name.name) else '.ipynb'}"
    )
    write(file, data)
    hand_in = classroom.entries[student].hand_in
    if hand_in and hand_in.submitted:  # The replacement is as early or late as what it replaces.
        path = file.relative_to(classroom.plan.uploads.parent).as_posix()
        put_row(_own_file("files"), _STATED, (path, "", hand_in.submitted.isoformat()), lambda row: path in row.cells)
    return _back()


@pages.post("/extension")
def extend() -> Redirect:
    if not room().plan.late:
        raise InputError("This assignment has no due date.")
    student = known_student(request.form["student"])
    row = None if "remove" in request.form or not request.form["until"] else (student, _time_typed("until"))
    put_row(_own_file("extensions"), extensions.HEADER, row, lambda earlier: student in earlier.cells)
    return _back()


@pages.post("/time")
def state_time() -> Redirect:
    student = known_student(request.form["student"])
    row = ("", student, _time_typed("submitted"))
    put_row(_own_file("files"), _STATED, row, lambda earlier: earlier.cells[:2] == ["", student])
    return _back()


@pages.post("/reviewed")
def mark_as_reviewed() -> Redirect:
    for student in request.form.getlist("student"):
        if finding := room().finding(student):
            add_reviewed(room().plan.marks_file, desk().marker, student, request.form["flag"], finding)
    return _back()


def _own_file(kind: str) -> Path:
    return sibling(room().plan.marks_file, kind, desk().marker)


def _time_typed(field: str) -> str:
    try:
        return read_time(request.form[field].replace("T", " ")).isoformat(" ", "minutes")
    except ValueError as error:
        raise InputError(str(error)) from error


def _back() -> Redirect:
    """To the page that has the form. The desk's own pages are the only ones that send their address."""
    return redirect(request.referrer or url_for(".todo"), 303)
