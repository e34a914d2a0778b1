"""Running jobs on a Dask cluster. Each thread of a worker has a local runner, so the sandbox is the same."""

import atexit
import sys
import threading
from typing import Any, Self

import msgspec

from grader.errors import InputError
from grader.run.job import Job, Run, RunnerError
from grader.run.local import LocalRunner, NotConfined
from grader.run.machine_check import try_sandbox
from grader.run.setup import Setup

MOST_IN_FLIGHT = 512
SECONDS_TO_CONNECT = 30

_own = threading.local()


class ClusterRunner:
    """`run` may be called from as many threads as `capacity` says."""

    def __init__(self, address: str, setup: Setup) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError('--scheduler needs Dask: install Covary with its extra, as ".[dask]".') from error
        self._python = None if setup.python == sys.executable else setup.python
        self._sandbox = setup.sandbox
        try:
            self._client: Any = Client(address, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"{address}: cannot reach a Dask scheduler ({error}).") from error
        try:
            self._check_workers(address)
        except BaseException:
            self._client.close()
            raise
        # Two for each thread, so that a worker never waits for marking.
        self.capacity = min(2 * sum(self._client.nthreads().values()), MOST_IN_FLIGHT)

    def _check_workers(self, address: str) -> None:
        try:
            self._client.wait_for_workers(1, timeout=SECONDS_TO_CONNECT)
            problems = self._client.run(_prove_on_worker, self._python, self._sandbox)
        except Exception as error:
            raise InputError(f"{address}: needs workers that have Covary installed ({error!r}).") from error
        for worker, problem in problems.items():
            if problem:
                raise InputError(f"{worker}: cannot confine notebooks: {problem}.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    def run(self, job: Job) -> Run:
        # Dask gives a dead worker's jobs to another.
        future = self._client.submit(
            _run_on_worker, msgspec.msgpack.encode(job), self._python, self._sandbox, pure=False
        )
        try:
            return msgspec.msgpack.decode(future.result(), type=Run)
        except NotConfined as error:
            raise InputError(f"a worker of the cluster cannot confine notebooks: {error.problem}.") from error
        except Exception as error:
            raise RunnerError(f"the cluster could not run it: {error!r}") from error


def _prove_on_worker(python: str | None, sandbox: bool) -> str:
    return try_sandbox(Setup(python or sys.executable)) if sandbox else ""


def _run_on_worker(job: bytes, python: str | None, sandbox: bool) -> bytes:
    setup = Setup(python or sys.executable, sandbox)
    runners = vars(_own).setdefault("runners", {})
    if setup not in runners:
        runners[setup] = LocalRunner(setup)
        atexit.register(runners[setup].close)
    return msgspec.msgpack.encode(runners[setup].run(msgspec.msgpack.decode(job, type=Job)))
