"""Answering one variant directly, without notebooks."""

import re

from grader import Exercise
from grader.core.calling import result_of
from grader.core.drawing import Request, draw
from grader.core.kinds.function import Function
from grader.core.marking import mark_question
from grader.core.plain import plain
from grader.core.values import fresh
from grader.course import bank
from grader.course.prose import Prose

CORRECT, CARRIED, WRONG = ("correct", 1, ""), ("carried", 1, ""), ("wrong", 0, "")  # As `brief` gives them.


def variant_of(name, seed=0, **options):
    return draw(bank.load(name), seed, Request(options=options))


def asking(value, seed=0, kind=None, **options):
    """A variant with one part, `answer`, whose right value is this."""
    exercise = Exercise("trial", draw=lambda rng: {})
    exercise.ask(exercise.step("answer", lambda: value, kind=kind), "Find it.", **options)
    return draw(exercise, seed)


def classic(name):
    return draw(bank.load(name), 0, Request(classic=True))


def marked(variant, answers, **policy):
    """The verdicts on these answers, which are Python objects as a notebook would hold them."""

    def raw(part, value):
        kind = variant.parts[part]
        if isinstance(kind, Function) and callable(value):
            return {"returned": [result_of(value, trial, kind.forbid) for trial in variant.forms[part].inputs]}
        return plain(value)

    verdicts = mark_question(variant, {part: raw(part, value) for part, value in answers.items()}, **policy)
    return {part: verdicts[part] for part in answers}


def brief(variant, answers, **policy):
    verdicts = marked(variant, answers, **policy)
    return {part: (each.status, round(each.credit, 3), each.diagnosis) for part, each in verdicts.items()}


def refused(variant, answers):
    return {part: verdict for part, verdict in brief(variant, answers).items() if verdict[0] != "correct"}


def points(variant, verdicts):
    return sum(verdict.credit * variant.exercise.steps[part].weight for part, verdict in verdicts.items())


def letter_of(variant, part, name):
    return variant.parts[part].letter(name, variant.forms[part])


def letters(variant, part, chosen):
    """The letters beside the options that a student would choose by reading them."""
    lines = re.findall(r"^- \*\*(\w)\.\*\* (.*)", Prose(variant, "q1_").listing(part), re.MULTILINE)
    return [letter for letter, text in lines if chosen(text)]


def handout(variant):
    """All that a student has: the variables, the text, and each part's prompt, options and hint."""
    prose = Prose(variant, "q1_", figures=False)
    parts = {
        part: {"prompt": prose.prompt(part), "options": prose.listing(part), "hint": kind.hint(variant.forms[part])}
        for part, kind in variant.parts.items()
    }
    return {name: fresh(variant.value(name)) for name in variant.handed_out}, prose.question(), parts
