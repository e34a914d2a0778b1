"""The pages that grade again and export, and follow those commands to their end."""

import shutil
from pathlib import Path

from flask import Blueprint, Response, abort, jsonify, redirect, request, send_file, url_for
from werkzeug.datastructures import FileStorage
from werkzeug.wrappers import Response as Redirect

from grader.desk.context import desk, page
from grader.export.folder import ExportFolder
from grader.platforms import PLATFORMS, WITH_GRADEBOOK

pages = Blueprint("running", __name__)


@pages.post("/grade")
def grade() -> Redirect:
    desk().commands.grade("solutions" in request.form)
    return redirect(url_for(".command"), 303)


@pages.post("/export")
def export() -> Redirect:
    if (platform := request.form["platform"]) not in WITH_GRADEBOOK:
        abort(400)
    desk().preferences.chosen.platform = platform
    desk().preferences.save()
    desk().commands.export(platform, _kept(request.files.get("gradebook")), request.form.get("column", "").strip())
    return redirect(url_for(".command"), 303)


@pages.get("/command")
def command() -> str:
    return page(
        "command.html", command=desk().commands.last or abort(404), files=sorted(_exports()), platforms=WITH_GRADEBOOK
    )


@pages.get("/progress")
def progress() -> Response:
    last = desk().commands.last or abort(404)
    return jsonify(done=last.done, steps=last.steps, ended=last.code is not None)


@pages.get("/download/<name>")
def download(name: str) -> Response:
    return send_file(_exports().get(name) or abort(404), as_attachment=True)


def _exports() -> dict[str, Path]:
    """Only what the export that has just ended wrote, or found current."""
    last, exports = desk().commands.last, ExportFolder(desk().watched.folder.root)
    if not last or last.name != "export" or last.code != 0:
        return {}
    return {file.name: file for platform in PLATFORMS.values() for file in exports.files(platform) if file.exists()}


def _kept(gradebook: FileStorage | None) -> Path | None:
    if not gradebook:
        return None
    file = desk().preferences.folder / "gradebook"
    with file.open("wb") as kept:
        shutil.copyfileobj(gradebook.stream, kept)
    return file
