"""The ranges in a markers' key are what the marker accepts: no more, and no less."""

import re

import numpy as np
import pandas as pd
import pytest

from grader import Exercise
from grader.core.accepted import declared_bands, right_bands
from grader.core.drawing import draw
from grader.core.kinds.numeric import Numeric
from grader.core.marking import mark_question
from grader.core.right_ranges import right_ranges
from grader.course import bank
from grader.course.medium import PAPER
from grader.course.question import Question
from grader.deliver.paper import key_lines


def spans_of(line):
    """Those of the first method, if it matters, since the other entries will be by that."""
    texts = [text for text in line.accepted if "whole" not in text and not re.search(r"method (?!1\b)", text)]
    texts = [text.split(" (")[0].replace("exactly", line.right).split(" to ") for text in texts]
    return [(float(ends[0]), float(ends[-1])) for ends in texts]


def key_accepts(line, number):
    """As a person reads it."""
    if number % 1 == 0 and "whole" in (note := line.accepted[-1]):
        runs = [run.split(" to ") for run in note.split("but ")[1].split(", ")]
        if not any(int(run[0]) <= number <= int(run[-1]) for run in runs):
            return False
    return any(low <= number <= high for low, high in spans_of(line))


def disagreements(part, margin, rng):
    """One entry moves at a time: to each end, just past it, to the slips nearby, and at random."""
    variant, kind, form = part.variant, part.kind, part.form
    values = kind.entries(variant.value(part.name), form)
    right = [kind.numbers(form, band) for band in right_bands(variant, part.name)]
    slips = [kind.numbers(form, band) for band in declared_bands(variant, part.name) if kind.can_hold(form, band)]
    lines, ranges = key_lines(part, margin), right_ranges(variant, part.name, margin)
    entries = zip(kind.earning(form, values), lines, ranges, strict=True)
    for at, line, entry in list(entries)[:2]:
        value, step = values[at], 10.0**-entry.places
        numbers = [end + way * step for span in spans_of(line) for end in span for way in (-1, 0, 1)]
        numbers += [slip[at] for slip in slips if abs(slip[at] - value) < 2 * margin * abs(value)][:4]
        numbers += [*value * (1 + margin * rng.uniform(-1.2, 1.2, 4)), round(value) + 1, round(value, 3)]
        for number in {round(float(number), 0 if form.whole else entry.places) for number in numbers}:
            if any(
                abs(number - exact[at]) == pytest.approx(margin * abs(exact[at]), rel=1e-9) for exact in right if margin
            ):
                continue  # On the very edge of the margin, floating point decides.
            raw = kind.as_plain(form, [*values[:at], number, *values[at + 1 :]])
            raw = raw if isinstance(variant.right_answer(part.name), (list, dict)) else number
            status = mark_question(variant, {part.name: raw}, margin=margin)[part.name].status
            if kind.is_possible(number) and key_accepts(line, number) != (status == "correct"):
                yield part.name, line.name, line.accepted, number, status


@pytest.mark.parametrize(
    ("name", "margin"),
    [
        ("engel-curve", 0.002),
        ("engel-curve", 0.01),
        ("normal-and-binomial", 0.002),
        ("mean-interval", 0.002),
        ("summary-statistics", 0),
        ("multiple-regression", 0.002),
    ],
)
@np.errstate(all="ignore")
def test_the_key_and_the_marker_agree(name, margin):
    parts = Question(draw(bank.load(name), 1), medium=PAPER).parts.values()
    numeric, rng = [part for part in parts if isinstance(part.kind, Numeric)], np.random.default_rng(0)
    assert numeric
    assert [found for part in numeric for found in disagreements(part, margin, rng)] == []


def part_with(right, slipped):
    def givens(rng):
        """A number."""
        return {"x": 1}

    exercise = Exercise("near", title="A near slip", draw=givens)

    @exercise.ask()
    def answer(x):
        """The answer."""
        return right

    answer.slip("near", lambda x: slipped, "Nearly.")
    return Question(draw(exercise, 1), medium=PAPER).parts["answer"]


@pytest.mark.parametrize(
    ("right", "slipped", "accepted", "slips"),
    [
        (6.5261, 6.5122, ["6.5131 to 6.5391"], ["6.5122"]),
        (123.4567, 123.5432, ["123.2098 to 123.5431", "123.5433 to 123.7036"], ["123.5432"]),
        (1000.0, 1500.0, ["998.0001 to 1001.9999", "no whole number but 1000"], ["1500"]),
        (1000, 1001, ["exactly"], ["1001"]),
        (np.array([10.5, 20.5]), np.array([10.51, 30.5]), ["10.4791 to 10.5209"], []),
        (np.array([10.5, 20.5]), np.array([10.51, 20.51]), ["10.4791 to 10.5099", "10.5101 to 10.5209"], ["10.51"]),
    ],
)
def test_a_slip_takes_only_its_own_value_out_of_the_margin(right, slipped, accepted, slips):
    line = key_lines(part_with(right, slipped), 0.002)[0]
    assert (line.accepted, [value for value, _ in line.slips]) == (accepted, slips)


def test_ranges_name_their_methods_where_a_mix_is_refused():
    part = Question(draw(bank.load("summary-statistics"), 1), medium=PAPER).parts["quartiles"]
    lines = key_lines(part, 0.002)

    def middle(line, method):
        (text,) = (text for text in line.accepted if method in re.findall(r"\d+", text.split("method")[1]))
        return np.mean([float(end) for end in text.split(" (")[0].split(" to ")])

    def status(*methods):
        answer = [float(middle(line, method)) for line, method in zip(lines, methods, strict=True)]
        return mark_question(part.variant, {"quartiles": answer})["quartiles"].status

    assert [status("1", "1"), status("2", "2"), status("1", "2")] == ["correct", "correct", "wrong"]


def test_a_supplied_table_has_no_false_zeros():
    part = part_with(pd.Series({"a": 0.657331, "b": -0.004123}), pd.Series({"a": 1.5, "b": 2.5}))
    assert re.findall(r"\d\.\d+", part.solution) == ["0.6573", "0.00412"]
