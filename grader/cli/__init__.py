"""The `covary` command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

import errno
import gc
import io
import os
import sys
from concurrent.futures import BrokenExecutor
from typing import Any

import click

from grader.cli import (
    authoring,
    course,
    demo,
    desk,
    doctor,
    export,
    gradescope,
    grading,
    practice,
    printing,
    quiz,
    term,
)
from grader.errors import InputError

_STAGES = {
    "Start": ("demo", "init", "doctor"),
    "Choose or write exercises": ("list", "preview", "new", "audit"),
    "Hand out": ("generate", "handout", "print", "quiz", "practice"),
    "Grade": ("grade", "desk", "gradescope"),
    "Return": ("export", "term"),
}


class _BadInput(click.ClickException):
    exit_code = 2


class _Covary(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for stage, names in _STAGES.items():
            with formatter.section(stage):
                formatter.write_dl([(name.ljust(width), self.commands[name].get_short_help_str(200)) for name in names])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise _BadInput(str(error)) from error
        except OSError as error:
            if error.errno in (None, errno.EPIPE):  # Click deals with a closed pipe.
                raise
            where = f"{error.filename}: " if error.filename else ""
            full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            advice = ". Make room on the disk, and run the same command again." if full else ""
            if sys.platform == "win32" and isinstance(error, PermissionError):  # Excel locks what it shows.
                advice = ". If it is open in another program, close it and run the same command again."
            raise _BadInput(f"{where}{error.strerror}{advice}") from error
        except BrokenExecutor as error:
            raise click.ClickException("one of Covary's processes was killed. Run the command again.") from error
        except KeyboardInterrupt:
            click.echo("\nInterrupted. Run the same command again to finish.", err=True)
            ctx.exit(130)


@click.group(cls=_Covary, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="covary")
def main() -> None:
    """Own numbers for every student, marked as a careful teacher would. Start with `covary demo`."""
    # Covary uses the cores itself, and a process with BLAS threads is slow to start and unsafe to fork.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Nearly all objects are libraries' own, which stay. Looking among them for garbage takes a fifth of an import.
    gc.set_threshold(50_000)
    # Into a pipe or a file, Windows would write a code page that lacks most of the world's names.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors="backslashreplace")


for module in (authoring, course, demo, desk, doctor, grading, gradescope, practice, printing, quiz, export, term):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            main.add_command(command)
