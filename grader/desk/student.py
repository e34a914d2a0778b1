"""Finding a student, and their notebook beside the verdicts."""

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug.wrappers import Response as Redirect

from grader.desk.context import known_student, page, room
from grader.desk.notebook_view import cells_to_show
from grader.desk.saving import save_mark
from grader.desk.todo import reasons_held
from grader.errors import InputError
from grader.intake.notebook import Unreadable, parse
from grader.results.flags import FLAGS

pages = Blueprint("student", __name__)

MOST_FOUND = 100


@pages.get("/students")
def find() -> str | Redirect:
    words = request.args.get("words", "")
    found = room().search(words)
    if len(found) == 1:
        return redirect(url_for(".show", id=found[0]))
    return page("students.html", words=words, count=len(found), results=map(room().result, found[:MOST_FOUND]))


@pages.get("/student")
def show() -> str:
    classroom = room()
    student = known_student(request.args["id"])
    result, submission = classroom.result(student), classroom.collection.submissions.get(student)
    try:
        cells = cells_to_show(parse(submission.read().notebook)) if submission else None
    except Unreadable:
        cells = None
    typed, reasons = submission and submission.typed, list(reasons_held(result))
    questions = classroom.questions(student).values() if typed else ()
    labels = {part.variable: part.label for question in questions for part in question.parts.values()}
    work = {"cells": cells, "typed": typed, "labels": labels, "submitted": submission and submission.submitted}
    return page("student.html", result=result, flags=FLAGS, reasons=reasons, **work)


@pages.get("/file")
def file() -> str:
    """One that matches nobody."""
    try:
        cells = cells_to_show(parse(room().unmatched_file(request.args["name"])))
    except Unreadable as error:
        raise InputError(str(error)) from error
    return page("file.html", name=request.args["name"], cells=cells)


@pages.get("/student/question")
def question() -> str:
    student = known_student(request.args["id"])
    return page(
        "solution.html", student=student, question=room().questions(student).get(request.args["question"]) or abort(404)
    )


@pages.post("/student")
def decide() -> Redirect:
    form = request.form
    student, place = known_student(form["student"]), (form.get("question", ""), form.get("part", ""))
    if place[0] and place not in room().plan.possible:
        abort(404)
    typed = form.get("score", "").strip()
    score = "release" if "release" in form or ("was_released" in form and not typed) else typed
    items = [] if typed else form.get("items", "").split()  # Their texts may contradict the new score.
    save_mark(student, place, score, form.get("comment", ""), form["work"], form.get("seen", "").split(), items)
    back = request.referrer or url_for("settling.todo")
    return redirect(back + room().anchor_of(place), 303)
