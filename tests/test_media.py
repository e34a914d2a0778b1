"""The same question without code."""

import re

import numpy as np
import pytest
from scipy import stats

from grader import Exercise, Function
from grader.core.drawing import Request, attempts
from grader.course import bank
from grader.course.medium import NOTEBOOK, PAPER, SCREEN
from grader.course.question import Question

OF_CODE = re.compile(
    r"Python|pandas|NumPy|SciPy|statsmodels|linearmodels|DataFrame|notebook|in quotes|q1_(?!\w+\.csv)|```"
    r"|\b(np|pd|sm|scipy)\.\w|`[^`\s][^`\n]*?\w(\(|=)[^`\n]*`"
)


def first_variant(exercise, seed=1):
    """Fair or not, which takes far longer to find out."""
    return next(variant for variant, unmet in attempts(exercise, seed, Request(extras=True)) if not unmet)


@pytest.mark.parametrize("name", bank.catalogue())
def test_no_exercise_speaks_of_code_where_there_is_none(name):
    variant = first_variant(bank.load(name))
    for medium in (SCREEN, PAPER):
        question = Question(variant, medium=medium)
        assert question.asked
        texts = [question.text, question.data, *(working for _, working in question.worked_steps())]
        for part in question.asked:
            texts += [part.prompt, part.listing, part.hint, "" if part.is_plot else part.solution]
            slips = [slip for slip, reached in variant.exercise.reach.items() if part.name in reached]
            texts += [question.prose.slip(slip, part.name) for slip in slips]
        assert not [found[0] for text in texts if (found := OF_CODE.search(re.sub(r"\(data:.*?\)", "", text)))]


def an_authors_exercise(rows):
    def draw(rng):
        """The table `{{ q }}data` has {{ len(data) }} rents. `{{ q }}limit` is the most that you can pay."""
        return {"data": {"rent": rng.integers(500, 900, rows), "new": [0, 1] * (rows // 2)}, "limit": 712.5}

    def total(values):
        return sum(values)

    exercise = Exercise("rents", draw=draw)

    @exercise.ask()
    def mean(rent):
        """The mean of `{{ q }}data`.
        ---
        Add and divide. In pandas, use `{{ q }}data.rent.mean()`. It is {{ mean }}, as `np.mean` says."""
        return rent.mean()

    @exercise.ask()
    def spare(mean, limit):
        """What is left?"""
        return limit - mean

    @exercise.ask()
    def chance(spare):
        """The area below a hundredth of that."""
        return stats.norm.cdf(spare / 100)

    @exercise.ask(Function(lambda rng: [rng.random(3)]))
    def adder():
        """Write a function."""
        return total

    return first_variant(exercise)


def test_an_exercise_that_was_written_for_notebooks_needs_no_change():
    variant = an_authors_exercise(rows=4)
    question = Question(variant, 2, medium=PAPER)
    assert question.text == "The data set has 4 rents. *limit* is the most that you can pay."
    assert all(f"| {rent} |" in question.data for rent in variant.value("rent"))
    assert "*limit* = 712.5" in question.data
    assert [(part.label, part.variable) for part in question.asked] == [("2(i)", "q2_mean"), ("2(ii)", "q2_spare")]
    assert "printed table" in question.parts["chance"].left_out
    assert "program" in question.parts["adder"].left_out
    assert re.fullmatch(r"Add and divide\. It is [\d.]+, as `np.mean` says\.", question.prose.working("mean"))
    assert "In pandas" in Question(variant, medium=NOTEBOOK).prose.working("mean")


def test_long_data_are_a_file_on_a_screen_and_their_result_is_supplied_on_paper():
    variant = an_authors_exercise(rows=40)
    screen, paper = Question(variant, 1, "hw1", SCREEN), Question(variant, 1, "hw1", PAPER)
    assert "`hw1_q1_data.csv`" in screen.data
    assert len(screen.attachments["hw1_q1_data.csv"].splitlines()) == 41
    assert [part.name for part in screen.asked] == ["mean", "spare", "chance"]
    assert [part.name for part in paper.asked] == ["spare"]
    assert [part.name for part in paper.parts.values() if part.supplied] == ["mean"]
    assert float(paper.parts["mean"].solution) == pytest.approx(np.mean(variant.value("rent")), abs=1e-4)
    assert (paper.attachments, paper.data) == ({}, "*limit* = 712.5")
