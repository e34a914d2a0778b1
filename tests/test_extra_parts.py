"""Parts and options that an exercise has only where an assignment asks for them."""

import itertools

import numpy as np
import pandas as pd
import pytest
from linearmodels import PanelOLS

from grader.core.drawing import Request, draw
from grader.course import bank
from grader.course.assignment import QuestionSettings, parts_asked
from grader.course.prose import Prose
from tests.answering import brief, letters


def drawn(name, seed=0, **options):
    return draw(bank.load(name), seed, Request(options=options, extras=True))


def test_an_extra_part_is_asked_only_by_name():
    exercise = bank.load("unit-conversion")

    def asked(**keys):
        return parts_asked(QuestionSettings("unit-conversion", **keys), [exercise], "")[0]

    assert asked() == list(draw(exercise, 0).parts)
    assert asked(extra_parts=["slope_reading"]) == [*asked(), "slope_reading"]
    assert asked(parts=["slope_reading", "b"]) == ["b", "slope_reading"]


@pytest.mark.parametrize("balanced", [False, True])
def test_the_weighted_intercept_is_that_of_linearmodels(balanced):
    variant = drawn("weighted-fixed-effects", balanced=balanced)
    data = pd.DataFrame(variant.handed_out["data"]).set_index(["country", "year"])
    fit = PanelOLS.from_formula("y ~ 1 + x + EntityEffects", data, weights=data.weight).fit()
    assert variant.value("a_within") == pytest.approx(fit.params["Intercept"])


def test_the_slopes_of_all_samples_by_listing_them():
    variant = drawn("population-and-sample")
    x, y, levels = map(variant.value, ("x", "y", "sample_x"))
    slopes = np.polyfit(levels, np.transpose(list(itertools.product(*(y[x == level] for level in levels)))), 1)[0]
    assert variant.value("slope_range") == pytest.approx([slopes.min(), slopes.max()])
    assert variant.value("mean_slope") == pytest.approx(slopes.mean())


@pytest.mark.parametrize("seed", range(6))
def test_a_converted_slope_is_read_in_the_units_that_the_prompt_names(seed):
    variant = drawn("unit-conversion", seed)
    story, prompt = variant.value("story"), Prose(variant, "q1_").prompt("slope_reading")
    per, units = (
        story["x_old" if "only $y$" in prompt else "x_new"][0],
        story["y_old" if "only $x$" in prompt else "y_new"][1],
    )
    (letter,) = letters(variant, "slope_reading", lambda text: f" {per} " in text and f" {units} " in text)
    assert brief(variant, {"slope_reading": letter})["slope_reading"][0] == "correct"


@pytest.mark.parametrize(("share", "expected"), [(True, {"correct"}), (0.5, {"correct", "wrong"})])
def test_neither_variable_is_the_dependent_one_of_an_ambiguous_pair(share, expected):
    statuses = set()
    for variant in (drawn("choose-dependent", seed, ambiguous=share) for seed in range(8)):
        (letter,) = letters(variant, "dependent", lambda text: text.startswith("neither"))
        statuses.add(status := brief(variant, {"dependent": letter})["dependent"][0])
        assert Prose(variant, "q1_").working("dependent").startswith("Neither") == (status == "correct")
    assert statuses == expected
