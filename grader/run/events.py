"""Reading what a notebook's process reports. All of it is untrusted: student code can write there too."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from grader.run.child.plots import MOST_RENDERED
from grader.run.job import Cause, Drawn, Failure, Job, Place, Plain, Run

MOST_BYTES = 16_000_000
MOST_NOTES = 200
MOST_FAILURES = 5000

Name = Annotated[str, Meta(max_length=200)]


class _Event(Struct, array_like=True, tag=str.lower):
    pass


class At(_Event):
    cell: int
    statement: int
    line: Annotated[int, Meta(ge=1, le=10**7)]


class Set(_Event):
    name: str
    value: Plain


class Returned(_Event):
    name: str
    value: Plain


class Picture(_Event):
    figure: int
    variables: Annotated[list[Name], Meta(max_length=50)]
    png: bytes


class LeftOut(_Event):
    pictures: Annotated[int, Meta(ge=1, le=10**7)]


class Error(_Event):
    message: Annotated[str, Meta(max_length=500)]
    needs: Annotated[list[Name], Meta(max_length=50)]
    follows: Place | None
    cause: Cause
    subject: Name
    denied: bool


class Doubt(_Event):
    cause: Cause
    subject: Name


class Affected(_Event):
    name: str
    places: Annotated[list[Place], Meta(max_length=1000)]


class Signalled(_Event):
    pass


class Skipped(_Event):
    command: Name


class Edited(_Event):
    name: str


class Excess(_Event):
    resource: Name


class Done(_Event):
    pass


_DECODER = msgspec.json.Decoder(
    At | Set | Returned | Picture | LeftOut | Error | Doubt | Affected | Signalled | Skipped | Edited | Excess | Done
)


class Transcript:
    """One attempt's events so far."""

    def __init__(self, path: Path, job: Job) -> None:
        self.path, self.job = path, job
        self.run = Run()
        self.at: At | None = None
        self.excess = ""
        self.done = False
        self.signalled = False  # Whether the notebook sent a signal itself.
        self._answers = set(job.answers)
        # With room for answers that come without their picture.
        self._most_drawn = MOST_RENDERED + MOST_NOTES if job.plot_cells or job.plot_answers else 0
        self._offset = 0

    def catch_up(self) -> None:
        with self.path.open("rb") as file:
            file.seek(self._offset)
            data = file.read(MOST_BYTES - self._offset)
            if file.read(1) and self._offset + len(data) == MOST_BYTES:
                self.excess = "output"
        whole = data[: data.rfind(b"\n") + 1]
        self._offset += len(whole)
        for line in filter(None, whole.split(b"\n")):
            try:
                self._take(_DECODER.decode(line))
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                continue

    def _take(self, event: _Event) -> None:
        run, at = self.run, self.at
        match event:
            # Calls of the student's functions count as cells -1, -2 and so on.
            case At(cell) if cell in self.job.cells or -len(self.job.calls) <= cell < 0:
                self.at = event
            case Set(name, value) if name in self._answers:
                run.answers[name] = value
            case Returned(name, value) if len(run.returned.get(name, ())) < len(self.job.calls.get(name, ())):
                run.returned.setdefault(name, []).append(value)
            case Picture(figure, variables, png) if at and len(run.drawn) < self._most_drawn:
                has_room = sum(bool(drawn.png) for drawn in run.drawn) < MOST_RENDERED
                run.drawn.append(Drawn(at.cell, figure, variables, png if has_room else b""))
            case LeftOut(pictures) if at:
                run.left_out[at.cell] = pictures
            case Error(message, needs, follows, cause, subject, denied) if at and len(run.failures) < MOST_FAILURES:
                run.failures.append(
                    Failure(at.cell, at.line, "error", message, needs, denied, at.statement, follows, cause, subject)
                )
            case Doubt(cause, subject) if at and len(run.doubts) < MOST_FAILURES:
                run.doubts.append(Failure(at.cell, at.line, "doubt", "", [], False, at.statement, None, cause, subject))
            case Affected(name, places) if name in self._answers:
                run.affected[name] = places
            case Signalled():
                self.signalled = True
            case Skipped(command) if at and len(run.skipped) < MOST_NOTES and (at.cell, command) not in run.skipped:
                run.skipped.append((at.cell, command))
            case Edited(name) if name in self.job.givens and name not in run.edited:
                run.edited.append(name)
            case Excess(resource):
                self.excess = resource
            case Done():
                self.done = True
