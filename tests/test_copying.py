"""Copy evidence and the class's figures, on a simulated class that goes through the real marker."""

import os
import random

import numpy as np
import pytest
from scipy import stats

from grader.core.audit.students import handed_in, slip_everywhere, solve
from grader.core.drawing import draw
from grader.core.plain import plain
from grader.course.question import Question
from grader.grading.sheet_marker import SheetMarker
from grader.intake.notebook import Notebook
from grader.report.tally import Tally
from grader.results.copying import MOST_HOLDERS, find_matches
from grader.results.finding import PartResult
from grader.results.pictures import Pictures
from grader.results.result import Result
from grader.run.job import Run
from tests.course import CORE, Course

HONEST = int(os.environ.get("COVARY_HONEST_STUDENTS", 120))  # The published figure is for 1,000.


def mistyped(value, chance):
    """As an honest student gets a number wrong: a sign, a decimal point, a digit, or a wild guess."""
    if isinstance(value, list) and value:
        spoiled = chance.randrange(len(value))
        return [mistyped(entry, chance) if index == spoiled else entry for index, entry in enumerate(value)]
    if not isinstance(value, float | int) or isinstance(value, bool):
        return value
    digit = chance.choice([-2, -1, 1, 2]) * 10.0 ** chance.randint(-4, 1)
    guesses = [chance.randint(0, 100), round(chance.uniform(-1, 1), 2), round(value * chance.uniform(0.5, 1.5), 4)]
    return float(chance.choice([-value, value * 10, value + digit, value + digit, round(value, 1), *guesses]))


class SimulatedClass:
    def __init__(self, root, exercises):
        self.sheet = Course(root, exercises, ["s0"]).generate().sheet

    def script(self, student):
        script = SheetMarker(self.sheet, student, {})
        seeds = ((n, e, self.sheet.key.draw_seed(student, n)) for n, e in enumerate(self.sheet.exercises, 1))
        script.questions = [Question(draw(exercise, seed), n) for n, exercise, seed in seeds]
        return script

    def work(self, script, slip_rate=0.0, typo_rate=0.0):
        chance, answers = random.Random(script.student), {}
        for question in script.questions:
            variant, rounding = question.variant, chance.random() < 0.5
            slip = chance.choice(list(variant.exercise.reach)) if chance.random() < slip_rate else None
            values = solve(variant, rounds=lambda _, on=rounding: on, slips=slip and slip_everywhere(variant, slip))
            for part, value in handed_in(variant, values).items():
                value = plain(value)
                answers[f"{question.name}_{part}"] = mistyped(value, chance) if chance.random() < typo_rate else value
        return answers

    def mark(self, script, answers):
        result = Result("graded", self.sheet.total, student=script.student)
        script._handout = lambda: Notebook([])  # These students have none, and drawing it would take long.
        script.mark(Notebook([]), Run(answers), result, Pictures(self.sheet.folder.root / "pictures"))
        return result

    def honest(self, size):
        for number in range(size):
            script = self.script(f"s{number}")
            yield self.mark(script, self.work(script, number % 3 / 2, (0, 0.05, 0.2, 0.5, 1)[number % 5]))

    def copier(self, student, classmate, prefix):
        script, theirs = self.script(student), self.work(self.script(classmate))
        return self.mark(script, self.work(script) | {n: v for n, v in theirs.items() if n.startswith(prefix)})


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    return SimulatedClass(tmp_path_factory.mktemp("class"), CORE)


def test_among_many_honest_students_only_the_copiers_are_flagged(simulated):
    results = list(simulated.honest(HONEST))
    assert sum(bool(part.unexplained) for result in results for part in result.parts) > 3 * HONEST
    assert find_matches(lambda: results) == []

    copied = {"all": ("s15", "q"), **{f"q{n}-only": (f"s{15 * (n + 1)}", f"q{n}_") for n in range(1, len(CORE) + 1)}}
    results += [simulated.copier(student, *source) for student, source in copied.items()]
    found = {(evidence.student, evidence.classmate) for evidence in find_matches(lambda: results)}
    assert found == {(student, classmate) for student, (classmate, _) in copied.items()}


def test_difficulty_and_discrimination_agree_with_scipy(simulated):
    results, tally = list(simulated.honest(30)), Tally()
    for result in [*results, Result("absent", 1, student="away")]:
        tally.add(result)
    scores = np.array([[part.score for part in result.parts] for result in results])
    for own, part in zip(scores.T, results[0].parts, strict=True):
        figures = tally.parts[part.question, part.part]
        assert figures.facility == pytest.approx(own.mean() / part.possible)
        with_the_rest = stats.pearsonr(own, scores.sum(axis=1) - own).statistic if np.ptp(own) else None
        assert figures.discrimination == pytest.approx(with_the_rest)


def record(student, wrong=(), right=()):
    parts = [PartResult("q1", f"p{n}", "wrong", 0, 1, unexplained=value) for n, value in enumerate(wrong)]
    return Result("graded", 3, parts, student=student, right={f"q1_p{n}": [value] for n, value in enumerate(right)})


def test_one_coincidence_is_not_evidence():
    results = [record("a", wrong=["123.4567", "8.8888"]), record("b", right=["123.4567", "7.7777"])]
    assert find_matches(lambda: results) == []


def test_a_bystander_who_shares_some_of_the_numbers_is_not_named():
    numbers = ["123.4567", "8.88888", "31.4159"]
    results = [record("copier", wrong=numbers), record("source", right=numbers), record("other", right=numbers[:2])]
    assert [evidence.classmate for evidence in find_matches(lambda: results)] == ["source"]


def test_numbers_that_many_share_pair_nobody_so_the_work_stays_linear():
    common = ["1.2345", "2.3456", "3.4567"]
    for holders, pairs in ((1, 5000), (MOST_HOLDERS + 1, 0), (5000, 0)):
        results = [record(f"w{n}", wrong=common) for n in range(5000)]
        results += [record(f"r{n}", right=common) for n in range(holders)]
        assert len(find_matches(results.__iter__)) == pairs
