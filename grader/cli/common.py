"""What the subcommands share."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import click

from grader.progress import PROGRESS_IN_LINES

Item = TypeVar("Item")

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)

course_option = click.option(
    "--course", type=FOLDER, default=".", help="A course folder with its own exercises/.  [default: here]"
)
moved_course_option = click.option(
    "--course", type=FOLDER, help="The assignment file's folder, if it has moved since `generate`."
)
jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(1, 512), help="Processes to use.  [default: one for each core]"
)


def progress(items: Iterable[Item], length: int, label: str) -> Iterator[Item]:
    """With a progress bar, on a terminal. The desk asks for a line for each step."""
    if os.environ.get(PROGRESS_IN_LINES):
        for number, item in enumerate(items, 1):
            click.echo(f"{PROGRESS_IN_LINES} {number} {length}", err=True)
            yield item
        return
    with click.progressbar(items, length, label, hidden=not sys.stderr.isatty(), show_pos=True, file=sys.stderr) as bar:
        yield from bar


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
