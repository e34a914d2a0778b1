"""Whether this machine can confine notebooks."""

from grader.run import confine
from grader.run.job import RunnerError
from grader.run.local import LocalRunner, NotConfined
from grader.run.setup import Setup


def sandbox_problem() -> str:
    """Why there is no sandbox here; empty if there seems to be one. This is quick, and runs nothing."""
    return confine.system().problem()


def try_sandbox(setup: Setup) -> str:
    """Why notebooks cannot be confined here; empty once a trial notebook has been."""
    try:
        with LocalRunner(setup) as runner:
            runner.prove(())
    except NotConfined as error:
        return error.problem
    except RunnerError as error:
        return str(error)
    return ""


def require_sandbox(setup: Setup) -> None:
    """Call before anything is written. Each runner proves itself again, but by then a batch has begun."""
    if problem := try_sandbox(setup):
        raise NotConfined(problem)
