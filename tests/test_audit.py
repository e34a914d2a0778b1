"""The audit passes the bank, and catches exercises that are faulty on purpose."""

import os

import numpy as np
import pytest

from grader import Choice, Exercise, Function, Line, Pick, audit, ols
from grader.course import bank
from tests.course import covary

VARIANTS = int(os.environ.get("COVARY_AUDIT_VARIANTS", 6))


@pytest.mark.parametrize("name", bank.catalogue())
def test_the_bank_is_sound(name):
    assert audit(name, VARIANTS) == []


def test_no_coefficient_is_taken_as_printed_to_three_places():
    """With -0.048 for -0.0479, the F of this variant would be 2% off."""
    assert audit("instrumental-variables", 1, first_seed=117) == []


def test_of_two_slips_within_rounding_the_one_that_fits_to_the_digit_is_named():
    assert audit("linearise", 1, first_seed=129) == []


@pytest.mark.parametrize("seed", [46, 101])
def test_an_r_squared_from_printed_moments_is_not_taken_for_the_adjusted_one(seed):
    assert audit("time-series", 1, first_seed=seed) == []


def sample(rng):
    """The sample is {{ x }}."""
    return {"x": rng.uniform(10, 99, 5).round(1)}


def with_mean(draw=sample, **options):
    exercise = Exercise("trial", draw=draw)

    @exercise.ask(**options)
    def mean(x):
        """The mean."""
        return x.mean()

    return exercise, mean


def faults(exercise, variants=40):
    return {fault.name for fault in audit(exercise, variants)}


def test_a_sound_exercise_has_no_fault():
    assert faults(with_mean()[0]) == set()


def test_a_right_answer_refused_is_reported_with_a_seed_that_shows_it():
    exercise, _ = with_mean()

    @exercise.step
    def third(x):
        return x[0] / 3

    @exercise.ask(atol=1e-4)
    def scaled(third):
        """A thousand thirds of the first value."""
        return 1000 * third

    [fault] = audit(exercise, 20)
    assert (fault.name, fault.detail.split()[0]) == ("right_answer_refused", "scaled")
    assert audit(exercise, 1, first_seed=fault.seed) == [fault]


def test_a_wrong_answer_accepted():
    exercise, mean = with_mean()
    mean.route(lambda x: x.mean() * 1.02)
    assert "wrong_answer_accepted" in faults(exercise)


def test_slips_that_cannot_be_told_apart():
    exercise, mean = with_mean()

    @mean.slip
    def summed(x):
        """You summed."""
        return x.sum()

    @mean.slip
    def multiplied(mean):
        """You multiplied."""
        return mean * 5

    assert "slips_not_told_apart" in faults(exercise)


def test_too_wide_a_tolerance():
    assert "tolerance_too_wide" in faults(with_mean(lambda rng: {"x": rng.uniform(1, 2, 3)}, places=1)[0])
    assert "tolerance_too_wide" in faults(with_mean(atol=200)[0])


def test_too_few_variants():
    assert faults(with_mean(lambda rng: {"x": rng.integers(2, 5, 2)})[0]) == {"few_variants"}


def test_a_guessable_choice():
    exercise, _ = with_mean()

    @exercise.ask(Choice("high", "low"))
    def level(mean):
        """High or low?"""
        return "high" if mean > 30 else "low"

    assert faults(exercise) == {"guessable_choice"}


def test_a_textbook_route_that_the_author_did_not_declare():
    def prices(rng):
        return {"data": {"x": rng.uniform(300, 310, 12).round(1), "y": rng.uniform(50, 90, 12).round(1)}}

    bare, on_a_block = Exercise("bare", draw=prices), Exercise("block", draw=prices)
    bare.ask(bare.step("a", lambda x, y: np.polyfit(x, y, 1)[1]), "The intercept.")
    on_a_block.ask(on_a_block.use(Line, x="x", y="y").a, "The intercept.")
    [fault] = audit(bare, 20)
    assert (fault.name, "by hand" in fault.detail) == ("right_answer_refused", True)
    assert faults(on_a_block, 20) == set()


@pytest.mark.parametrize(
    ("rule", "right", "wrong"),
    [
        ("the longest", "The mean of all the values in this sample", ["A median", "The mode here", "Its range, too"]),
        ("the shortest", "Mean", ["A median of it all", "The mode of these", "Its range, as well"]),
        ("most like", "Up by one unit", ["Down by one unit", "Up by ten unit", "Up by one %"]),
    ],
)
def test_an_option_that_gives_itself_away(rule, right, wrong):
    exercise, _ = with_mean()
    exercise.ask(exercise.step("pick", lambda: {right: True} | dict.fromkeys(wrong, False), kind=Pick()), "Which?")
    [fault] = audit(exercise, 20)
    assert (fault.name, rule in fault.detail) == ("guessable_choice", True)


def test_a_high_redraw_rate():
    exercise, _ = with_mean()
    exercise.require(lambda mean: mean > 68)
    assert faults(exercise) == {"high_redraw_rate"}


@pytest.mark.parametrize("text", ["{{ unknown }}", "{{ mean }}", "{% if %}", "$\frac{1}{2}$", r"$\left( x$"])
def test_a_template_that_fails(text):
    def draw(rng):
        return sample(rng)

    draw.__doc__ = text
    assert faults(with_mean(draw)[0], 3) == {"template_fails"}


def test_a_function_whose_source_does_not_stand_alone():
    exercise, _ = with_mean()

    @exercise.ask(Function(lambda rng: [rng.normal(size=3)]))
    def middle():
        """Write it."""

        def solution(x):
            return os.sep and x.mean()

        return solution

    assert faults(exercise, 2) == {"right_answer_refused"}


def test_the_command_exits_with_1_on_a_fault(tmp_path):
    covary("new", "marks", cwd=tmp_path)
    assert "marks: ok" in covary("audit", "marks", "--variants", 30, cwd=tmp_path)
    file = tmp_path / "exercises" / "marks.py"
    file.write_text(file.read_text().replace("{{ sd }}", "{{ spread }}"))
    assert "template_fails (seed 0)" in covary("audit", "marks", "--variants", 3, cwd=tmp_path, expect=1)


def test_a_fault_behind_a_switch_or_in_an_extra_part():
    def switched(rng, tiny: bool = False):
        return {"x": rng.uniform(10, 99, 5).round(1) * (np.nan if tiny else 1)}

    [fault] = audit(with_mean(switched)[0], 3)
    assert (fault.name, fault.detail.startswith("with tiny = true")) == ("draw_fails", True)

    exercise, _ = with_mean()
    total = exercise.ask(exercise.step("total", lambda x: x.sum()), "The total.", extra=True)
    total.route(lambda x: x.sum() * 1.02)
    assert faults(exercise, 3) == {"wrong_answer_accepted"}


@pytest.mark.parametrize("se", [0.0123, 0.00123])
def test_a_small_or_printed_input_excuses_no_other_near_miss(se):
    exercise, _ = with_mean()
    exercise.step("se", lambda: se * 0.975, printed=3)
    t = exercise.ask(exercise.step("t", lambda x, se: x[0] / se), "The t statistic.")
    assert faults(exercise, 3) == set()
    t.route(lambda x, se: x[0] / se * 0.98)
    assert faults(exercise, 3) == {"wrong_answer_accepted"}


def test_a_large_fit_is_still_worked_from_its_covariance():
    def prices(rng):
        x = rng.uniform(0, 0.5, 80)
        return {"data": {"x": x, "y": 9 * x + rng.normal(size=80)}}

    exercise = Exercise("large", draw=prices)
    exercise.step("fit", lambda data: ols("y ~ x", data))
    exercise.ask(exercise.step("b", lambda fit: fit.params["x"]), "The slope.", rtol=1e-5)
    assert any("by hand, with the covariance" in fault.detail for fault in audit(exercise, 3))
