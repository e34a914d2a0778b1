"""The web app, and what keeps everyone but its marker out of it."""

import hmac
import threading
from collections.abc import Iterable
from typing import Any

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import Forbidden, HTTPException
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.wrappers import Request

from grader.desk import marking, running, settling, student
from grader.desk.context import Desk, fragment
from grader.errors import InputError
from grader.intake.notebook import MOST_BYTES
from grader.paths import BUILTIN

_HEADERS = {
    # Even if a student's text got into a page as markup, nothing in it could run or be fetched.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; form-action 'self'; "
    "style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def make_app(desk: Desk) -> "Guard":
    app = Flask(__name__, static_folder=BUILTIN / "templates" / "desk" / "static", static_url_path="/static")
    app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES
    app.extensions["desk"] = desk
    for module in (settling, running, marking, student):
        app.register_blueprint(module.pages)
    app.after_request(_with_headers)
    for kind in (InputError, OSError, HTTPException):
        app.register_error_handler(kind, _refusal)
    return Guard(app, desk.preferences.chosen.token)


class Guard:
    """The token is in the path and not in a cookie, since a browser sends a cookie to every port of a host."""

    def __init__(self, app: Flask, token: str) -> None:
        self.app, self.token = DispatcherMiddleware(Forbidden(), {f"/{token}": app}), token
        self.one_at_a_time = threading.Lock()  # Exercises change the working folder, and files are read, then written.

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        asked = Request(environ, shallow=True)
        host, origin = asked.headers.get("Host", ""), asked.headers.get("Origin")
        is_own_host = host in (f"{name}:{environ['SERVER_PORT']}" for name in ("127.0.0.1", "localhost"))
        is_own_origin = origin == f"http://{host}" or (origin is None and asked.method in ("GET", "HEAD"))
        has_token = hmac.compare_digest(asked.path[1:].partition("/")[0].encode(), self.token.encode())
        if not (is_own_host and is_own_origin and has_token):
            return Forbidden("Open the address that `covary desk` printed.")(environ, start_response)
        with self.one_at_a_time:
            return self.app(environ, start_response)


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _refusal(error: Exception) -> tuple[Response | str, int]:
    message, code = (error.description, error.code) if isinstance(error, HTTPException) else (str(error), 409)
    wants_json = request.is_json or request.accept_mimetypes.best == "application/json"
    return jsonify(error=message) if wants_json else fragment("problem.html", message=message), code or 500
