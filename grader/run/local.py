"""Running jobs on this machine."""

from functools import partial
from typing import Self

from grader.errors import InputError
from grader.run import confine
from grader.run.attempts import is_disk_full, no_room, run_to_end
from grader.run.child.libraries import wanted_by
from grader.run.hosts import ForkingHost, Host, SpawningHost, can_fork
from grader.run.job import Job, Run, RunnerError
from grader.run.proof import failed_guard
from grader.run.setup import Setup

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
        self.close()

    def close(self) -> None:
        while self._hosts:
            self._hosts.popitem()[1].close()

    def run(self, job: Job) -> Run:
        libraries = wanted_by("\n".join(job.cells.values()))
        if self._needs_proof:
            self.prove(libraries)
        return self._run_with(libraries, job)

    def prove(self, libraries: tuple[str, ...]) -> None:
        """Raises NotConfined unless every guard holds. The host that it warms up serves the next notebook."""
        run, problem = partial(self._run_with, libraries), confine.system().problem()
        if not problem and self._kind is ForkingHost:
            run(Job({}, []))  # Waits for its imports. If we were killed meanwhile, the trial's files would be left.
        if problem := problem or failed_guard(run):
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
            return run_to_end(self._host(libraries), job)
        except (RunnerError, OSError) as error:
            was_full = is_disk_full()
            if host := self._hosts.pop(libraries, None):
                host.close()
            if was_full:
                raise no_room() from error
            if isinstance(error, OSError):
                raise RunnerError(f"this machine could not run the notebook: {error}") from error
            raise

    def _host(self, libraries: tuple[str, ...]) -> Host:
        host = self._hosts.pop(libraries, None)
        if len(self._hosts) == MOST_HOSTS[self._kind]:
            self._hosts.pop(next(iter(self._hosts))).close()
        self._hosts[libraries] = host or self._kind(self.setup, libraries)
        return self._hosts[libraries]
