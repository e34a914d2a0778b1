"""The audit of a course's exercise: the core's simulated students, and a look at every text."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from grader import parallel
from grader.core.audit.checks import Fault, Survey, faults_in, survey
from grader.core.audit.trials import Finding
from grader.core.exercise import Exercise
from grader.core.kinds.function import Function
from grader.core.kinds.plot import Plot
from grader.core.marking import mark_question
from grader.core.plain import plain
from grader.core.values import fresh
from grader.core.variant import Variant
from grader.course import bank
from grader.course.figures import model_figure
from grader.course.prose import Prose
from grader.course.question import Question
from grader.errors import InputError
from grader.templating import markdown

SEEDS_AT_A_TIME = 10
VARIANTS_WITH_FIGURES = 3  # Drawing costs more than all else in a variant.


def audit(
    exercise: Exercise | str, variants: int = 100, *, course: Path | str | None = ".", first_seed: int = 0
) -> list[Fault]:
    """The faults found, each once, with the first seed that shows it. A sound exercise gives []."""
    if isinstance(exercise, str):
        exercise = bank.load(exercise, Path(course) if course else None)
    seeds = range(first_seed, first_seed + variants)
    return faults_in(exercise, [survey_of(exercise, seeds, seeds)])


def audits(names: list[str], seeds: range, course: Path, jobs: int | None) -> Iterator[tuple[str, list[Fault]]]:
    """Each exercise's faults as it is finished. Its seeds are shared out, so that one exercise uses every core too."""
    exercises = {name: bank.load(name, course) for name in names}
    runs = [seeds[start : start + SEEDS_AT_A_TIME] for start in range(0, len(seeds), SEEDS_AT_A_TIME)]
    done: dict[str, dict[range, Survey]] = {name: {} for name in names}
    work = list(product(names, runs))
    for name, run, found in parallel.each(partial(_surveyed, seeds, course), work, jobs or parallel.cores()):
        done[name][run] = found
        if len(done[name]) == len(runs):
            yield name, faults_in(exercises[name], map(done.pop(name).__getitem__, runs))


def _surveyed(seeds: range, course: Path, work: tuple[str, range]) -> tuple[str, range, Survey]:
    name, run = work
    return name, run, survey_of(bank.load(name, course), run, seeds)


def survey_of(exercise: Exercise, seeds: range, among: range) -> Survey:
    """Some of an audit's seeds. The first of them all have their figures drawn, and the last bring the classic."""
    exercise.check()
    with_figures = iter(range(VARIANTS_WITH_FIGURES if seeds.start == among.start else 0))

    def texts(variant: Variant) -> Iterator[Finding]:
        figures = next(with_figures, None) is not None
        yield from _texts(Prose(variant, "q1_", figures))
        yield from _model_figures(variant) if figures else ()
        yield from _code(Question(variant)) if variant.exercise.show_code else ()

    return survey(exercise, seeds, seeds.stop == among.stop, texts)


def _model_figures(variant: Variant) -> Iterator[Finding]:
    for part in (part for part, kind in variant.parts.items() if isinstance(kind, Plot)):
        try:
            model_figure(variant, part)
        except InputError as error:
            yield "template_fails", part, str(error)


def _code(question: Question) -> Iterator[Finding]:
    """The solution's code must run on the handout's variables alone, and give the right answers."""
    import pandas as pd

    variant = question.variant
    names: dict[str, Any] = {f"{question.name}_{name}": fresh(variant.value(name)) for name in variant.handed_out}
    names |= {"np": np, "pd": pd}
    functions = [part.solution for part in question.parts.values() if isinstance(part.kind, Function)]
    try:
        exec("\n".join([*functions, *question.code.values()]), names)
    except Exception as error:
        yield "solution_code_fails", "", f"{type(error).__name__}: {error}"
        return
    answers = {name: plain(names[part.variable]) for name, part in question.parts.items() if name in question.code}
    for part, verdict in mark_question(variant, answers).items():
        if part in answers and verdict.status != "correct":
            yield "solution_code_fails", part, f"the code that is shown for {part} is marked as {verdict.status}"


def _texts(prose: Prose) -> Iterator[Finding]:
    exercise, parts = prose.variant.exercise, prose.variant.forms
    try:
        texts = [prose.question(), *map(prose.prompt, parts), *map(prose.listing, parts)]
        texts += [prose.working(name) for name, step in exercise.steps.items() if step.kind or not step.from_block]
        texts += map(prose.working, prose.worked_steps())
        texts += [prose.slip(slip, name) for name, step in exercise.steps.items() for slip in step.slips]
    except InputError as error:
        yield "template_fails", str(error), str(error)
        return
    for text in texts:
        if found := re.search(r"[\x07\x08\x0b\x0c\r]", text):
            yield "template_fails", "raw", f'{text[found.start() :][:20]!r}: start this docstring with r"""'
        if found := re.search(r'class="bad-maths">([^<]*)', markdown(text)):
            yield "template_fails", "maths", f"this is not valid maths: {found[1]}"
