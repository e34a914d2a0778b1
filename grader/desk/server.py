"""Serving the desk on the loopback address."""

import gc
import hashlib
import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from werkzeug.serving import make_server

from grader.desk.app import make_app
from grader.desk.classroom import Watched
from grader.desk.commands import Commands
from grader.desk.context import Desk
from grader.desk.preferences import Preferences
from grader.locks import locked

LOOPBACK = "127.0.0.1"


@contextmanager
def serving(watched: Watched, marker: str, commands: Commands) -> Iterator[tuple[str, Callable[[], None]]]:
    """Gives the address, and the function that serves until it is interrupted."""
    watched.folder.finished_index(watched.current().plan.name)
    watched.current().collection  # noqa: B018 (Read now, so that a fault in files.csv stops the start.)
    preferences = Preferences(_own_folder(watched.folder.root, marker))
    with locked(preferences.folder, f"a desk is already open for {marker}. Use it, or give another --marker."):
        chosen = preferences.chosen
        with _listener(chosen.port) as listener:
            chosen.port = listener.getsockname()[1]
            preferences.save()
            logging.getLogger("werkzeug").setLevel(logging.ERROR)  # Each request's line would show the token.
            app = make_app(Desk(watched, marker, preferences, commands))
            gc.freeze()  # Or collecting garbage over the whole class would now and then delay a key press.
            server = make_server(LOOPBACK, chosen.port, app, threaded=True, fd=listener.fileno())
            yield f"http://{LOOPBACK}:{chosen.port}/{chosen.token}/", server.serve_forever


def _own_folder(graded: Path, marker: str) -> Path:
    """Not among the results, which may be shared or committed: it holds the token."""
    name = hashlib.sha256(f"{graded.resolve()}\n{marker.casefold()}".encode(errors="replace")).hexdigest()[:16]
    folder = platformdirs.user_state_path("covary") / f"desk-{name}"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _listener(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError:  # Another program has taken it since last time.
        return socket.create_server((LOOPBACK, 0))
