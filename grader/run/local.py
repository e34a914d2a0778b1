"""Running jobs on this machine, again and again if need be, until the notebook gets to its end."""

import signal
from contextlib import suppress
from functools import partial
from typing import Self

import msgspec

from grader.errors import InputError
from grader.limits import Limits
from grader.run import confine
from grader.run.child.libraries import wanted_by
from grader.run.child.workspace import empty
from grader.run.events import Transcript
from grader.run.hosts import ForkingHost, Host, SpawningHost, can_fork
from grader.run.job import Failure, Job, Run, RunnerError
from grader.run.proof import failed_guard
from grader.run.setup import Setup
from grader.run.watch import INTERVAL, Watch

MOST_ATTEMPTS = 25
# A host is kept warm for each set of libraries that notebooks use. One that spawns holds two processes.
MOST_HOSTS = {ForkingHost: 8, SpawningHost: 3}


class NotConfined(InputError):
    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return f"notebooks cannot be confined here: {self.problem}.\n{ways_forward()}"


def ways_forward() -> str:
    ways = (
        *confine.system().WAYS_FORWARD,
        "grade in CI, with the pipelines that `covary init` writes",
        "pass --no-sandbox, and let student code do all that you can do on this machine",
    )
    return "The ways forward:\n" + ";\n".join(f"  - {way}" for way in ways) + "."


class LocalRunner:
    """Runs one job at a time. Use one for each core."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._kind = ForkingHost if can_fork(setup) else SpawningHost
        self._hosts: dict[tuple[str, ...], Host] = {}
        self._needs_proof = setup.sandbox

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        while self._hosts:
            self._hosts.popitem()[1].close()

    def run(self, job: Job) -> Run:
        libraries = wanted_by("\n".join(job.cells.values()))
        if self._needs_proof:
            self.prove(libraries)
        return self._run_with(libraries, job)

    def prove(self, libraries: tuple[str, ...]) -> None:
        """Raises NotConfined unless every guard holds. The host that it warms up serves the next notebook."""
        if problem := confine.system().problem() or failed_guard(partial(self._run_with, libraries)):
            raise NotConfined(problem)
        self._needs_proof = False

    def _run_with(self, libraries: tuple[str, ...], job: Job) -> Run:
        try:
            return self._run_once(libraries, job)
        except RunnerError:
            # A process may have been killed from outside. A new one gets one chance.
            return self._run_once(libraries, job)

    def _run_once(self, libraries: tuple[str, ...], job: Job) -> Run:
        try:
            return _run(self._host(libraries), job)
        except (RunnerError, OSError) as error:
            if host := self._hosts.pop(libraries, None):
                host.close()
            if isinstance(error, OSError):
                raise RunnerError(f"this machine could not run the notebook: {error}") from error
            raise

    def _host(self, libraries: tuple[str, ...]) -> Host:
        host = self._hosts.pop(libraries, None)
        if len(self._hosts) == MOST_HOSTS[self._kind]:
            self._hosts.pop(next(iter(self._hosts))).close()
        self._hosts[libraries] = host or self._kind(self.setup, libraries)
        return self._hosts[libraries]


def _run(host: Host, job: Job) -> Run:
    cuts: dict[int, int] = {}
    stopped: dict[int, Failure] = {}
    seconds_left = job.limits.total_seconds
    for _ in range(MOST_ATTEMPTS):
        transcript, ending, seconds_left = _attempt(host, job, cuts, seconds_left)
        at = transcript.at
        # Ending in a statement that was cut means that no statement is to blame, and no cut can help.
        if transcript.done or at is None or cuts.get(at.cell) == at.statement:
            break
        cuts[at.cell] = at.statement
        stopped[at.cell] = Failure(at.cell, at.line, "stopped", ending)
        if seconds_left <= 0:
            break
    run = transcript.run
    run.finished = transcript.done
    for index, (name, trials) in enumerate(job.calls.items(), 1):
        if failure := stopped.pop(-index, None):
            returned = run.returned.setdefault(name, [])
            returned += [{"found": f"no result: {failure.message}"}] * (len(trials) - len(returned))
    run.failures = sorted([*run.failures, *stopped.values()], key=lambda failure: failure.cell)
    return run


def _attempt(host: Host, job: Job, cuts: dict[int, int], seconds_left: float) -> tuple[Transcript, str, float]:
    """The transcript, how the attempt ended, and the time that remains."""
    process = host.ready()
    workspace = process.workspace
    for name, content in job.files.items():
        with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):  # A name is both file and folder.
            (workspace.scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (workspace.scratch / name).write_bytes(content)
    fields = msgspec.structs.asdict(job) | msgspec.structs.asdict(job.limits) | {"files": None, "cuts": cuts}
    for file in (workspace.job, workspace.events):
        file.unlink(missing_ok=True)  # Writing over a file makes ext4 flush it to disk.
    workspace.job.write_bytes(msgspec.json.encode(fields))
    workspace.events.write_bytes(b"")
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
    empty(workspace.scratch)
    return transcript, _ending(excess or transcript.excess, code, job.limits), watch.seconds_left


def _ending(excess: str, code: int | None, limits: Limits) -> str:
    endings = {
        "time": f"it ran for more than {limits.cell_seconds:g} seconds",
        "total": f"the notebook had run for more than {limits.total_seconds:g} seconds in all",
        "memory": f"it needed more than {limits.memory_mb} MB of memory",
        "disk": f"it wrote more than {limits.disk_mb} MB of files",
        "files": "it opened too many files",
        "threads": "it started too many threads",
        "output": "its answers were too large",
    }
    if excess in endings:
        return endings[excess]
    return f"it crashed Python ({signal.strsignal(-code)})" if code and code < 0 else "it ended Python"
