"""What every page of the desk has at hand."""

from dataclasses import dataclass
from typing import Any

from flask import abort, current_app, g, url_for

from grader.desk.classroom import Classroom, Watched
from grader.desk.commands import Commands
from grader.desk.preferences import Preferences
from grader.templating import render


@dataclass(frozen=True)
class Desk:
    watched: Watched
    marker: str
    preferences: Preferences
    commands: Commands


def desk() -> Desk:
    found: Desk = current_app.extensions["desk"]
    return found


def room() -> Classroom:
    if "room" not in g:
        g.room = desk().watched.current()
    found: Classroom = g.room
    return found


def known_student(student: str) -> str:
    return student if student in room().students else abort(404, "Nobody has that id.")


def fragment(name: str, /, **context: Any) -> str:
    return render(f"desk/{name}", None, url=url_for, desk=desk(), **context)


def page(name: str, /, **context: Any) -> str:
    return fragment(name, room=room(), **context)
