"""The code that a worked solution derives from an exercise's steps."""

import numpy as np
import pytest

from grader import Exercise, Moments
from grader.core.drawing import Request, draw
from grader.course import bank
from grader.course.audit import _code
from grader.course.question import Question

A = np.random.default_rng(3).normal(10, 2, 60).round(2)
SCALE = 2


def halved(values):
    return values / SCALE


def test_the_code_is_the_steps_own_and_changes_no_given():
    exercise = Exercise("trial", draw=lambda rng: {"data": {"a": A}, "story": {"log": True, "k": 3}}, show_code=True)
    exercise.step("spread", lambda a: halved(a).std())

    @exercise.ask()
    def changed(data, story, spread):
        """A number."""
        data["a"] = data["a"] + story["k"]
        if story["log"]:
            return np.log(data["a"]).mean() * spread
        return 0.0

    @exercise.ask()
    def largest(a, changed):
        """Another."""
        if changed < 0:
            return a.min()
        return a.max()

    question = Question(draw(exercise, 0))
    assert question.code["changed"].splitlines() == [
        "data = q1_data.copy()", "data['a'] = data['a'] + 3", "q1_changed = np.log(data['a']).mean() * spread"
    ]  # fmt: skip
    assert list(_code(question)) == []
    question.code["largest"] = "q1_largest = q1_data['a'].min()"
    assert [fault[:2] for fault in _code(question)] == [("solution_code_fails", "largest")]


def test_derived_code_and_whole_numbers_read_as_a_person_writes_them():
    exercise = Exercise("tidy", draw=lambda rng: {"story": {"drop": -29.0}, "data": {"x": A}}, show_code=True)
    exercise.step("highest", lambda x: x.max())
    exercise.ask(exercise.use(Moments, x="x", y="x").sd_x, "The spread.", name="sd")
    exercise.ask(exercise.step("net", lambda highest, story: highest - story["drop"]), "Less {{ story.drop|string }}.")
    question = Question(draw(exercise, 0))
    assert question.parts["net"].prompt == "Less -29."
    assert [code for _, code, _ in question.coded_steps()] == [
        "x = q1_data['x'].to_numpy()\nx_bar = np.mean(x)\nq1_sd = np.sqrt(((x - x_bar) ** 2).sum() / (len(x) - 1))",
        "highest = x.max()\nq1_net = highest + 29",
    ]


@pytest.mark.parametrize("parts", [["sample_se"], ["bootstrap_se", "sample_se"]])
def test_code_that_calls_a_function_runs_whether_or_not_that_is_asked(parts):
    question = Question(draw(bank.load("sampling-distribution"), 0, Request(parts=parts)))
    assert "q1_bootstrap_se(" in question.code["sample_se"]
    assert list(_code(question)) == []
