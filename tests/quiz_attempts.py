"""Answers to a part that stands alone, what the marker says of them, and how each is entered in a quiz."""

import itertools
import math

import numpy as np

from grader.core.accepted import Numbers
from grader.core.bands import Band
from grader.core.marking import mark_question


def marked(variant, part, answer, margin=0.002):
    """`answer` is a flat list: of numbers, or of options."""
    expected = variant.parts[part].expected(variant.forms[part])
    if columns := expected.get("columns"):
        cells = [answer[start : start + len(columns)] for start in range(0, len(answer), len(columns))]
        answer = {"labels": expected["rows"], "columns": columns, "cells": cells}
    elif not isinstance(variant.right_answer(part), (list, dict)):
        (answer,) = answer
    return mark_question(variant, {part: answer}, margin=margin)[part]


def to_figures(numbers, figures):
    return [None if number is None else float(f"{number:.{figures}g}") for number in numbers]


@np.errstate(all="ignore")
def usual_numbers(variant, part):
    """What students type, each with its sort. None of it comes from the intervals under test."""
    kind, form, band = variant.parts[part], variant.forms[part], variant.reference.derive(part)[0]
    exact = [None if math.isnan(number) else float(number) for number in kind.numbers(form, Band(band.value))]
    yield "right", exact
    yield "right", to_figures(kind.entries(band.value, form), 15)
    for route in variant.reference.derive(part):
        yield "rounded", to_figures(kind.entries(route.chained, form), 15)
    for figures in (2, 3, 4):
        yield "short", to_figures(exact, figures)
    for factor in (1.0015, 0.997, 1.04, -1, 100, 0):
        yield "off", to_figures([None if number is None else number * factor for number in exact], 6)
    for slip, reach in variant.exercise.reach.items():
        for slipped in variant.reference.with_slip(slip).derive(part)[:1] if part in reach else ():
            if kind.can_hold(form, slipped):
                yield "slipped", to_figures(kind.entries(slipped.value, form), 15)


def usual_choices(choices):
    right = list(choices.right)
    if choices.complete:
        yield from (("chosen", list(answer)) for answer in choices.verdicts)
        return
    yield "right", right
    for slot, option in itertools.product(range(len(right)), choices.options[:3]):
        yield "chosen", [*right[:slot], option, *right[slot + 1 :]]


def usual_answers(variant, field):
    if not isinstance(field.accepted, Numbers):
        return list(usual_choices(field.accepted))
    places = [entry.place for entry in field.accepted.entries]
    return [each for each in usual_numbers(variant, field.part) if all(each[1][place] is not None for place in places)]


def boxes_by_part(item, cloze):
    """Each part follows a rule across the page."""
    boxes, counts = iter(cloze.boxes), [piece.count("[ ]") for piece in cloze.text.split("<hr>")[-len(item.fields) :]]
    return {field.part: list(itertools.islice(boxes, count)) for field, count in zip(item.fields, counts, strict=True)}


def for_moodle(field, boxes, answer):
    """The response in each box."""
    if isinstance(field.accepted, Numbers):
        return [repr(answer[entry.place]) for entry in field.accepted.entries]
    if field.accepted.slots is None:
        return [answer]
    if len(boxes) == len(answer):
        return list(map(str, answer))
    return [",  ".join(f"{number}: {choice}" for number, choice in enumerate(answer, 1))]


def for_canvas(item, answer):
    if item.kind == "multiple_answers_question" and all(isinstance(each, bool) for each in answer):
        return [f"Statement {number}" for number, is_true in enumerate(answer, 1) if is_true]
    return answer
