"""The command that says what this machine offers."""

import platform

import click

from grader.cli.common import count


@click.command()
def doctor() -> None:
    """Say what this machine offers for grading."""
    from importlib import metadata

    from grader.parallel import cores
    from grader.run.support import landlock_version, sandbox_problem, try_sandbox

    click.echo(
        f"Python {platform.python_version()} on {platform.system()} {platform.release()}, {count(cores(), 'core')}"
    )
    if problem := sandbox_problem() or try_sandbox():
        click.echo(f"Sandbox: not available: {problem}. `covary grade` needs --no-sandbox here.")
    else:
        click.echo(f"Sandbox: works (Landlock version {landlock_version()}, seccomp). A trial notebook was confined.")
    for package in ("numpy", "pandas", "scipy", "statsmodels", "matplotlib", "seaborn", "otter-grader", "distributed"):
        found = next(iter(metadata.distributions(name=package)), None)
        click.echo(f"{package}: {found.version if found else 'not installed'}")
