"""The command that writes practice for students."""

from pathlib import Path

import click

from grader.cli.common import NEW_FILE, count, course_option, jobs_option
from grader.errors import InputError

USUAL_VARIANTS = 20


@click.command()
@click.argument("exercise")
@click.option("--out", type=NEW_FILE, help="A page (.html) or a notebook.  [default: practice-EXERCISE.ipynb]")
@click.option("--variants", type=click.IntRange(1, 200), help=f"How many a page holds.  [default: {USUAL_VARIANTS}]")
@course_option
@jobs_option
def practice(exercise: str, out: Path | None, variants: int | None, course: Path, jobs: int | None) -> None:
    """Write practice for students, with feedback at once: an offline page, or a notebook."""
    from grader.names import safe_name

    out = out or Path(safe_name(f"practice-{exercise}.ipynb"))
    if out.suffix.lower() in (".html", ".htm"):
        _write_page(exercise, course, out, variants or USUAL_VARIANTS, jobs)
    elif variants:
        raise InputError("--variants is for a page: add --out page.html. A notebook draws as many as are wanted.")
    else:
        _write_notebook(exercise, course, out)


def _write_page(exercise: str, course: Path, out: Path, variants: int, jobs: int | None) -> None:
    from grader.deliver.practice_page import write_practice_page
    from grader.parallel import cores

    written, left_out = write_practice_page(exercise, course, variants, out, jobs or cores())
    for part, reason in left_out.items():
        click.echo(f"The page does not check {part}, because {reason}.")
    repeats = " The other draws repeated these." * (written < variants)
    click.echo(f"Wrote {out}, with {count(written, 'variant')}.{repeats} Post it as a file to download.")


def _write_notebook(exercise: str, course: Path, out: Path) -> None:
    from grader.deliver.practice_notebook import practice_notebook
    from grader.files import write

    if out.exists():
        raise InputError(f"{out}: already exists. Change its seed for new numbers, or choose another with --out.")
    notebook, own_files = practice_notebook(exercise, course)
    write(out, notebook)
    if own_files:
        click.echo(f"Whoever has the notebook can read these files of yours: {', '.join(own_files)}")
    click.echo(f"Open {out} in Jupyter.")
