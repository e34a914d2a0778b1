"""The command that says what this machine offers."""

import platform

import click

from grader.cli.common import count


@click.command()
def doctor() -> None:
    """Say what this machine offers for grading."""
    from importlib import metadata

    from grader.parallel import cores
    from grader.run import confine
    from grader.run.local import ways_forward
    from grader.run.machine_check import try_sandbox
    from grader.run.setup import Setup

    system = platform.platform(terse=True).partition("-with-")[0]
    click.echo(f"Python {platform.python_version()} on {system}, {count(cores(), 'core')}")
    if problem := try_sandbox(Setup()):
        click.echo(f"Sandbox: not available: {problem}.\nSo `covary grade` will refuse. {ways_forward()}")
    else:
        click.echo(f"Sandbox: works ({confine.system().description()}). A trial notebook tried each guard.")
    for package in ("numpy", "pandas", "scipy", "statsmodels", "matplotlib", "seaborn", "otter-grader", "distributed"):
        found = next(iter(metadata.distributions(name=package)), None)
        click.echo(f"{package}: {found.version if found else 'not installed'}")
