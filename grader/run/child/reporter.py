"""Telling the grader what happens in a notebook's process. `run.events` reads it."""

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from json import JSONEncoder
from os import _exit, write
from typing import Any

from grader.run.child.dependence import Dependence, Place
from grader.run.child.errors import EXCESSES, cause_of, is_for_lack_of_room
from grader.run.child.workspace import NO_ROOM_EXIT, Workspace

_encode = JSONEncoder().encode


class Reporter:
    def __init__(self, events: int, workspace: Workspace, dependence: Dependence) -> None:
        self.events, self.workspace, self.dependence = events, workspace, dependence
        self.unsent: list[str] = []
        self.place, self.line = (0, 0), 1
        self.statement: ast.stmt | None = None
        self.failure: tuple[str, str] | None = None  # The message and cause of this statement's error.
        self.doubted = False  # Whether this statement went on without something.

    def send(self, *event: Any) -> None:
        self.unsent.append(_encode(event))

    def begin(self, place: Place, line: int, statement: ast.stmt | None = None) -> None:
        self.place, self.statement, self.failure, self.doubted = place, statement, None, False
        self.line = line
        self._now_at(place, line)

    @contextmanager
    def aside(self, place: Place, line: int) -> Iterator[None]:
        """A hang or a crash within this is blamed on `place`, and not on the statement that is running."""
        self._now_at(place, line)
        try:
            yield
        finally:
            self._now_at(self.place, self.line)

    def finish(self) -> None:
        self.send("done")
        self._flush()

    def skipped(self, command: str) -> None:
        self.send("skipped", self._tidy(command, 200))

    def doubt(self, cause: str, subject: str = "") -> None:
        if not self.doubted:
            self.send("doubt", cause, self._tidy(subject, 200))
        self.doubted = True

    def thread_error(self, raised: Any) -> None:
        """Which variables the thread would have set is not known."""
        if (found := cause_of(raised.exc_value))[0]:
            self.doubt(*found)
            self.dependence.lose(["*"], {self.place})

    def handled_error(self) -> None:
        if error := sys.exc_info()[1]:
            self._leave_if_no_room(error)
            if (found := cause_of(error))[0]:
                self.doubt(*found)

    def own_signal(self) -> None:
        self.send("signalled")
        self._flush()

    def error(self, error: BaseException) -> None:
        self._leave_if_no_room(error)
        # What ran out stays used up, and would fail the cells that follow. A new attempt starts clean.
        if isinstance(error, MemoryError):
            self.give_up("memory")
        if isinstance(error, OSError) and error.errno in EXCESSES:
            self.give_up(EXCESSES[error.errno])
        if isinstance(error, RuntimeError) and error.args == ("can't start new thread",):
            self.give_up("threads")
        read = ast.walk(self.statement) if self.statement else ()
        names = [node.id for node in read if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]
        needs = [name for name in names if self.dependence.namespace.get(name) is ...]
        if isinstance(error, NameError) and isinstance(error.name, str):
            needs.insert(0, error.name)
        needs = [name[:200] for name in dict.fromkeys(needs)][:50]
        follows = max(self.dependence.behind(needs), default=None) if needs else None
        message, (cause, subject) = self.describe(error), cause_of(error)
        self.failure = message, cause
        self.send("error", message, needs, follows, cause, self._tidy(subject, 200), isinstance(error, PermissionError))

    def give_up(self, resource: str) -> None:
        try:
            write(self.events, b'\n["excess","%s"]\n' % resource.encode())
        finally:
            _exit(1)

    def describe(self, error: BaseException) -> str:
        try:
            text = f"{error.msg} (line {error.lineno})" if isinstance(error, SyntaxError) else str(error)
        except Exception:
            text = ""
        return self._tidy(f"{type(error).__name__}: {text}".removesuffix(": "), 300)

    def _now_at(self, place: Place, line: int) -> None:
        self.unsent.append(f'["at",{place[0]},{place[1]},{line}]')
        self._flush()

    def _flush(self) -> None:
        data = ("\n" + "\n".join(self.unsent) + "\n").encode()
        self.unsent.clear()
        try:
            while data:
                data = data[write(self.events, data) :]
        except OSError as error:
            self._leave_if_no_room(error)
            raise

    def _leave_if_no_room(self, error: BaseException) -> None:
        """With an exit code, since no report can be written to a full disk."""
        if is_for_lack_of_room(error):
            _exit(NO_ROOM_EXIT)

    def _tidy(self, text: str, most: int) -> str:
        """Without paths and addresses of this run, so that grading again gives the same words."""
        text = text[:2000].replace(str(self.workspace.scratch), ".").replace(str(self.workspace.root), "..")
        return re.sub(r"0x[0-9a-f]{6,}", "0x...", text).encode(errors="replace").decode()[:most]
