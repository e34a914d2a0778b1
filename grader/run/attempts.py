"""Running one notebook again and again, without each statement that stopped it, until it gets to its end."""

import shutil
import signal
import tempfile
from contextlib import suppress
from typing import NamedTuple

import msgspec

from grader.limits import Limits
from grader.run.child.workspace import NO_ROOM_EXIT, Workspace, empty
from grader.run.events import Transcript
from grader.run.hosts import Host
from grader.run.job import Cause, Failure, Job, NoRoom, Place, Run, RunnerError
from grader.run.watch import INTERVAL, Watch

MOST_ATTEMPTS = 25
_LEAST_ROOM = 1 << 20  # Bytes. With less free, any error may be the disk's.
# No fault in a program raises these. The system sends the first when the machine is out of memory.
_FROM_OUTSIDE = {-getattr(signal, name, 999) for name in ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT")}


class _Ending(NamedTuple):
    message: str
    cause: Cause = ""
    limit: str = ""  # Its key in the assignment file.


def run_to_end(host: Host, job: Job) -> Run:
    """Raises RunnerError where the machine is at fault."""
    stopped: dict[Place, Failure] = {}
    seconds_left = job.limits.total_seconds
    for _ in range(MOST_ATTEMPTS):
        transcript, ending, seconds_left = _attempt(host, job, list(stopped), seconds_left)
        at = transcript.at
        # Ending in a statement that was left out means that no statement is to blame.
        if transcript.done or at is None or (at.cell, at.statement) in stopped:
            break
        stopped[at.cell, at.statement] = Failure(
            at.cell,
            at.line,
            "stopped",
            ending.message,
            statement=at.statement,
            cause=ending.cause,
            subject=ending.limit,
        )
        if seconds_left <= 0:
            break
    run = transcript.run
    run.finished = transcript.done
    in_calls = {failure.cell: failure for failure in stopped.values() if failure.cell < 0}
    for index, (name, trials) in enumerate(job.calls.items(), 1):
        if failure := in_calls.get(-index):
            returned = run.returned.setdefault(name, [])
            returned += [{"found": f"no result: {failure.message}"}] * (len(trials) - len(returned))
            run.doubts.append(failure)
    run.failures += [failure for failure in stopped.values() if failure.cell > 0]
    run.failures.sort(key=lambda failure: failure.place)
    return run


def is_disk_full() -> bool:
    return shutil.disk_usage(tempfile.gettempdir()).free < _LEAST_ROOM


def no_room() -> NoRoom:
    return NoRoom(f"there is no room left in {tempfile.gettempdir()}. Free some, or set TMPDIR to another folder")


def _attempt(host: Host, job: Job, cuts: list[Place], seconds_left: float) -> tuple[Transcript, _Ending, float]:
    """The transcript, how the attempt ended, and the time that remains."""
    process = host.ready()
    workspace = process.workspace
    _set_out(workspace, job, cuts)
    transcript = Transcript(workspace.events, job)
    watch = Watch(host.start(), workspace, job.limits, seconds_left)
    excess = ""
    while (code := host.wait(INTERVAL)) is None:
        transcript.catch_up()
        if excess := transcript.excess or watch.excess(transcript.at.cell if transcript.at else None):
            host.stop()
            break
    if workspace.job.stat().st_size:
        raise process.failure()
    transcript.catch_up()
    excess = excess or transcript.excess
    troubled = not transcript.done or transcript.run.failures
    if code == NO_ROOM_EXIT or (troubled and not excess and is_disk_full()):
        raise no_room()
    if code and code in _FROM_OUTSIDE and not (transcript.done or transcript.signalled):
        raise RunnerError(f"its process was ended from outside ({signal.strsignal(-code)}), perhaps for lack of memory")
    empty(workspace.scratch)
    return transcript, _ending(excess, code, job.limits), watch.seconds_left


def _set_out(workspace: Workspace, job: Job, cuts: list[Place]) -> None:
    written = []
    for name, content in job.files.items():
        with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):  # A name is both file and folder.
            (workspace.scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (workspace.scratch / name).write_bytes(content)
            written.append(name)
    fields = msgspec.structs.asdict(job) | msgspec.structs.asdict(job.limits) | {"files": written, "cuts": cuts}
    for file in (workspace.job, workspace.events):
        file.unlink(missing_ok=True)  # Writing over a file makes ext4 flush it to disk.
    workspace.job.write_bytes(msgspec.json.encode(fields))
    workspace.events.write_bytes(b"")


def _ending(excess: str, code: int | None, limits: Limits) -> _Ending:
    passed = {
        "time": (f"it ran for more than {limits.cell_seconds:g} seconds", "cell_seconds"),
        "total": (f"the notebook had run for more than {limits.total_seconds:g} seconds in all", "notebook_seconds"),
        "memory": (f"it needed more than {limits.memory_mb} MB of memory", "memory_mb"),
        "disk": (f"it wrote more than {limits.disk_mb} MB of files", "disk_mb"),
        "files": ("it opened too many files", ""),
        "threads": ("it started too many threads", ""),
        "output": ("its answers were too large", ""),
    }
    if excess in passed:
        return _Ending(passed[excess][0], "limit", passed[excess][1])
    return _Ending(
        f"it crashed Python ({signal.strsignal(-code)})" if code and code < 0 else "it ended Python", "crash"
    )
