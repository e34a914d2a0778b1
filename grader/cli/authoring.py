"""Commands for looking at exercises and writing them."""

import re
from pathlib import Path

import click

from grader.cli.common import NEW_FILE, count, course_option, jobs_option
from grader.core.titles import title_from
from grader.course import bank
from grader.errors import InputError
from grader.paths import BUILTIN
from grader.topics import by_topic


@click.command("list")
@click.argument("words", nargs=-1, metavar="[WORD]...")
@course_option
def list_exercises(words: tuple[str, ...], course: Path) -> None:
    """List the exercises by topic, one on each line. With words, only those whose text has them all."""
    entries = [entry for entry in bank.catalogue(course).values() if not words or entry.mentions(words)]
    if not entries:
        click.echo(f"No exercise mentions {' and '.join(map(repr, words))}. Try fewer or shorter words.", err=True)
        raise SystemExit(1)
    topics = by_topic(entries, lambda entry: entry.topic)
    name_width, topic_width = max(len(entry.name) for entry in entries), max(map(len, topics))
    for topic, group in topics.items():
        for entry in group:
            own = "" if entry.bank == BUILTIN else "  (this course's own)"
            title = entry.title or title_from(entry.name)
            click.echo(f"{entry.name:{name_width}}  {topic:{topic_width}}  {title}{own}")


@click.command()
@click.argument("exercises", nargs=-1, metavar="[EXERCISE]...")
@click.option("--seed", type=click.IntRange(0), default=0, help="Which variant, as `audit` numbers them.")
@click.option("--classic", is_flag=True, help="The textbook's numbers.")
@click.option("--out", type=NEW_FILE, help="The page to write.  [default: EXERCISE.html]")
@course_option
def preview(exercises: tuple[str, ...], seed: int, classic: bool, out: Path | None, course: Path) -> None:
    """Write a page with one variant and its solution. With no name, a gallery of every exercise."""
    from grader.core.drawing import Request, draw
    from grader.course.question import Question
    from grader.files import write
    from grader.names import safe_name
    from grader.templating import render

    questions = []
    for number, name in enumerate(exercises or bank.catalogue(course), 1):
        exercise = bank.load(name, course)
        if classic and not exercise.classic:
            raise InputError(f"{name} has no classic instance.")
        questions.append(Question(draw(exercise, seed, Request(classic, extras=True)), number, "hw"))
    single = len(questions) == 1
    named = "+".join(bank.find(name, course).name for name in exercises).replace("/", "-")
    out = out or Path(f"{safe_name(named or 'gallery')}.html")
    heading, which = questions[0].title if single else "Exercises", "classic" if classic else f"seed {seed}"
    topics = by_topic(questions, lambda question: question.variant.exercise.topic)
    write(out, render("preview.html", course, questions=questions, topics=topics, heading=heading, which=which))
    click.echo(f"Open {out}")


@click.command()
@click.argument("exercises", nargs=-1, metavar="[EXERCISE]...")
@click.option("--variants", type=click.IntRange(1), default=100, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, help="The first variant's seed.")
@course_option
@jobs_option
def audit(exercises: tuple[str, ...], variants: int, seed: int, course: Path, jobs: int | None) -> None:
    """Prove exercises on simulated students. With no name, every exercise. Exits with 1 on a fault."""
    from grader.course.audit import audits

    names = list(dict.fromkeys(exercises or bank.catalogue(course)))
    faulty = 0
    for name, faults in audits(names, range(seed, seed + variants), course, jobs):
        click.echo(f"{name}: {count(len(faults), 'fault') if faults else 'ok'}")
        click.echo("".join(f"  {fault}\n" for fault in faults), nl=False)
        faulty += bool(faults)
    click.echo(f"{len(names) - faulty} of {count(len(names), 'exercise')} sound on {count(variants, 'variant')}.")
    if faulty:
        click.echo("See a variant with `covary preview EXERCISE --seed N`.")
        raise SystemExit(1)


@click.command()
@click.argument("name")
@course_option
def new(name: str, course: Path) -> None:
    """Write a working exercise to start from, in the course's exercises/."""
    from grader.files import write
    from grader.templating import environment

    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,60}", name):
        raise InputError(f"{name!r}: name an exercise with small letters, digits and hyphens, such as 'z-scores'.")
    file = course / "exercises" / f"{name.replace('-', '_')}.py"
    if file.exists() or name in bank.catalogue(course):
        raise InputError(f"{file if file.exists() else name}: already exists. Choose another name.")
    starter = Path(environment(course).get_template("starter.py.txt").filename or "")
    write(file, starter.read_text(encoding="utf-8").replace("NAME", name))
    click.echo(f"Wrote {file}. Edit it, then try `covary preview {name}` and `covary audit {name}`.")
