"""Whether this machine can confine notebooks."""

import subprocess
import sys
from contextlib import suppress

from grader.errors import InputError
from grader.run import confine
from grader.run.job import NoRoom, RunnerError
from grader.run.local import LocalRunner, NotConfined
from grader.run.setup import Setup


def sandbox_problem() -> str:
    """Why there is no sandbox here; empty if there seems to be one. This is quick, and runs nothing."""
    return confine.system().problem()


def try_sandbox(setup: Setup) -> str:
    """Why notebooks cannot be confined here; empty once a trial notebook has been."""
    with LocalRunner(setup) as runner:
        return _failed_proof(runner)


def _failed_proof(runner: LocalRunner) -> str:
    try:
        runner.prove(())
    except NotConfined as error:
        return error.problem
    except NoRoom:
        raise
    except RunnerError as error:
        return str(error)
    return ""


def check_machine(runner: LocalRunner) -> None:
    """Call before anything is written. Each worker proves itself again, but by then a batch has begun."""
    if runner.setup.python != sys.executable:
        _check_python(runner.setup)
    with suppress(NoRoom):  # Then no runner passes its proof, and each notebook is `failed` with that cause.
        if problem := _failed_proof(runner) if runner.setup.sandbox else "":
            raise NotConfined(problem)


def _check_python(setup: Setup) -> None:
    probe = "import sys, numpy, pandas, IPython; assert sys.version_info >= (3, 10), 'Python 3.10 or later is needed'"
    tried = subprocess.run([setup.python, "-I", "-c", probe], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if tried.returncode:
        cause = tried.stderr.strip().rpartition("\n")[2]
        raise InputError(f"{setup.python}: cannot run notebooks ({cause}). It needs numpy, pandas and ipython.")
