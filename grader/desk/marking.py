"""The marking screen: one part at a time, paper by paper."""

import secrets
from datetime import UTC, datetime
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, jsonify, redirect, request, url_for
from msgspec import Struct
from werkzeug.wrappers import Response as Redirect

from grader.core.kinds.text import MarkedByPerson
from grader.desk.context import desk, fragment, page, room
from grader.desk.saving import number_typed, save_mark
from grader.errors import InputError
from grader.maths import font_style
from grader.pools import part_in
from grader.results.finding import PartResult
from grader.results.marks import Place, is_full_marks, is_outdated
from grader.results.rubric import Item
from grader.tables import cell_text

pages = Blueprint("marking", __name__, url_prefix="/mark")

USUAL_ITEMS = {"Right and complete": 1.0, "Partly right": 0.5, "Not right": 0.0}


class Saved(Struct):
    paper: str
    items: list[str]
    score: str
    comment: str
    work: str
    seen: list[str]  # The signatures of the rows that the marker was shown.


class Edit(Struct):
    id: str  # Empty for a new item.
    text: str
    points: str  # Empty to delete it.


@pages.get("/")
def parts() -> str:
    sections = sorted({student.section for student in room().students.values()} - {""})
    counts = {
        place: (_marked(place, _own(place)), len(_own(place)), len(everyone))
        for place, everyone in room().written.items()
    }
    return page("parts.html", counts=counts, sections=sections)


@pages.post("/share")
def choose_share() -> Redirect:
    chosen, form = desk().preferences.chosen, request.form
    share, shares = form.get("share", 1, int), form.get("shares", 1, int)
    if not 1 <= share <= shares:
        raise InputError(f"There is no share {share} of {shares}.")
    chosen.section, chosen.share, chosen.shares = form.get("section", ""), share, shares
    chosen.shows_names = "names" in form
    desk().preferences.save()
    return redirect(url_for(".parts"), 303)


@pages.get("/part")
def screen() -> str:
    return page("mark.html", place=_place(), font=font_style())


@pages.get("/paper")
def paper() -> Response:
    """The named paper, or as `go` says the next, the previous or the next unmarked one."""
    place, go = _place(), request.args.get("go", "here")
    own, student = _own(place), room().papers.get(request.args.get("paper", ""))
    if go != "here" or student not in room().written[place]:
        if not own:
            raise InputError("Your share of the class has no answer to this part.")
        at = own.index(student) if student in own else -1
        onward = own[at + 1 :] + own[: at + 1]
        waiting = (each for each in onward if _part(place, each).status == "pending")
        student = {"next": onward[0], "previous": own[max(at, 0) - 1]}.get(go) or next(waiting, onward[-1])
    assert student
    result, pictures = room().result(student), room().folder.pictures(student)
    html = fragment("paper.html", result=result, part=_part(place, student), pictures=pictures)
    return jsonify(_state(place, student) | {"html": html})


@pages.get("/question")
def question() -> Response:
    """Apart from the paper, since drawing a student's plots can take longer than a step should."""
    place, student = _place(), room().papers.get(request.args["paper"]) or abort(404)
    asked = room().questions(student).get(place[0])
    return jsonify(html=fragment("question.html", question=asked))


@pages.post("/paper")
def save() -> Response:
    place, saved = _place(), _posted(Saved)
    student = room().papers.get(saved.paper) or abort(404)
    rubric, stored = _rubric(place), room().marker_files.rubric()
    for name in saved.items:
        if name not in stored:  # A suggestion becomes an item when it is first used.
            for item in (item for item in rubric.values() if item.id not in stored):
                room().marker_files.set_item(desk().marker, item)
            stored = room().marker_files.rubric()
    # A typed score takes the place of the usual verdicts, which would contradict it.
    items = [name for name in saved.items if name in stored and not (saved.score and stored[name].text in USUAL_ITEMS)]
    save_mark(student, place, saved.score, saved.comment, saved.work, saved.seen, items)
    return jsonify(_state(place, student))


@pages.post("/item")
def edit_item() -> Response:
    place, edit = _place(), _posted(Edit)
    rubric, possible = _rubric(place), room().plan.possible[place]
    points = number_typed(edit.points, -possible, possible)
    points = possible if points and is_full_marks(points, possible) else points
    if points is not None and not edit.text.strip():
        raise InputError("An item needs a text, which the student will read.")
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    name, made = (edit.id, rubric[edit.id].made) if edit.id in rubric else (f"i{secrets.token_hex(4)}", now)
    room().marker_files.set_item(
        desk().marker, Item(name, *place, points, possible, " ".join(edit.text.split()), made, now)
    )
    room().refresh()
    return jsonify(id=name)


def _posted(shape: Any) -> Any:
    try:
        return msgspec.json.decode(request.get_data(), type=shape)
    except msgspec.DecodeError as error:
        abort(400, str(error))


def _place() -> Place:
    place = (request.args["question"], request.args["part"])
    return place if place in room().written else abort(404, "Nobody has answered that part.")


def _own(place: Place) -> list[str]:
    """This marker's share. It is counted over the roster, so that late work moves no paper to another marker."""
    chosen, students, answered = desk().preferences.chosen, room().students, room().written[place]
    section = [student for student in room().papers.values() if chosen.section in ("", students[student].section)]
    return [student for student in section[chosen.share - 1 :: chosen.shares] if student in answered]


def _part(place: Place, student: str) -> PartResult:
    return room().result(student).parts[room().written[place][student]]


def _marked(place: Place, students: list[str]) -> int:
    return sum(_part(place, student).status != "pending" for student in students)


def _rubric(place: Place) -> dict[str, Item]:
    """The exercise's suggestions, unless they were edited, and then the markers' own items."""
    possible = room().plan.possible[place]
    asked = room().questions(next(iter(room().written[place]))).get(place[0])
    kind = asked and asked.parts[part_in(place[1])].kind
    shares = (kind.rubric if isinstance(kind, MarkedByPerson) else None) or USUAL_ITEMS
    items = {}
    for number, (text, share) in enumerate(shares.items(), 1):
        name = "-".join(f"{place[0]}-{place[1]}-{number}".split())
        items[name] = Item(name, *place, round(share * possible, 6), possible, text, made=f"0{number:02}")
    return items | {name: item for name, item in room().marker_files.rubric().items() if item.place == place}


def _state(place: Place, student: str) -> dict[str, Any]:
    own, part, finding = _own(place), _part(place, student), room().entries[student].finding
    rows = room().rows_for(student, place)
    current = [row for row in rows if not is_outdated(row, finding)]
    is_disputed = (student, place) in room().decisions.conflicts
    form = room().filled_in(student, place)
    others = ", ".join(sorted({row.file.name for row in rows} - {room().marker_files.file_of(desk().marker).name}))
    disputed = "; ".join(f"{row.word or cell_text(row.score)} in {row.file.name}" for row in rows if row.decides)
    notices = {
        f"Markers disagree ({disputed}). Your mark will settle it.": is_disputed,
        "This answer has changed since it was marked.": len(current) < len(rows) and part.status == "pending",
        f"Marked in {others}.": others and current,
    }
    items = (item for item in _rubric(place).values() if item.points is not None)
    return {
        "paper": room().code_of(student),
        "work": room().work_of(student, place),
        "title": room().students[student].name if desk().preferences.chosen.shows_names else "Paper",
        "position": f"{own.index(student) + 1} of {len(own)}" if student in own else "outside your share",
        "marked": _marked(place, own),
        "all": len(own),
        "shown": "?" if part.status == "pending" else f"{round(part.score, 2):g}",
        "notice": next((text for text, holds in notices.items() if holds), ""),
        "rubric": [
            {"id": i.id, "text": i.text, "points": round(i.share * part.possible, 2), "alone": i.text in USUAL_ITEMS}
            for i in items
        ],
        "items": form.items,
        "score": form.score,
        "comment": form.comment,
        "seen": [row.signature for row in rows],
    }
