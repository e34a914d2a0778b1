"""The follow-up: what it asks must be true, and its marks must leave the homework alone."""

import re

import numpy as np
import pytest
from openpyxl import load_workbook

from grader.core.drawing import Request, draw, unchecked_draws
from grader.course import bank
from grader.course.follow_up.change import Change
from grader.course.follow_up.choosing import fair_follow_ups
from grader.course.follow_up.document import FollowUp
from grader.course.follow_up.record import read_issued
from grader.course.medium import PAPER
from grader.course.question import Question
from tests.course import Course, covary_here, rows
from tests.typed import grade, right_row, save, text_of

# What the textbook says of each result, as the power of the factor. Nothing else may be asked.
POWERS = {
    ("covariance-table", "x"): {"x_bar": 1, "var_x": 2, "sd_x": 1, "cov": 1, "r": 0},
    ("slope-inference", "x"): {"b": -1, "se": -1, "t": 0, "interval": -1},
    ("slope-inference", "y"): {"b": 1, "se": 1, "t": 0, "interval": 1},
    ("elasticity", "quantity"): {"elasticity": 0, "alpha": 1, "quantity_change_pct": 0},
    ("population-and-sample", "y"): {"beta": 1, "overall_mean": 1, "b": 1, "a": 1},
    ("chi-square", ""): {"statistic": 1},
    ("proportions", ""): {"share_1": 0, "share_2": 0, "points": 0, "relative_pct": 0, "z": 0.5},
}


def follow_ups(name, seed=0, parts=None):
    exercise = bank.load(name, None)
    question = Question(draw(exercise, 1), medium=PAPER)
    draws = unchecked_draws(exercise, Request(), 100) if parts else []
    return list(fair_follow_ups(question, parts or question.parts, np.random.default_rng(seed), lambda: draws))


@pytest.mark.parametrize(("name", "column"), POWERS)
def test_results_scale_as_the_textbook_says(name, column):
    found = [each for seed in range(2) for each in follow_ups(name, seed)]
    found = [each for each in found if each.change.name == column and each.change.value > 0]
    assert found
    for follow_up in found:
        for part in follow_up.asked.values():
            by_hand = (
                follow_up.homework.variant.value(part.name) * follow_up.change.value ** POWERS[name, column][part.name]
            )
            assert part.variant.value(part.name) == pytest.approx(by_hand)


def test_another_null_and_no_other_conversion_factor():
    (follow_up,) = (each for each in follow_ups("slope-inference") if each.change.kind == "null")
    b, se, t = (float(follow_up.homework.variant.value(name)) for name in ("b", "se", "t"))
    part = follow_up.asked["F(i)"]
    assert follow_up.credit(part, round((b - follow_up.change.value) / se, 4)) == 1
    assert follow_up.credit(part, round(t, 4)) == 0
    assert {each.change.kind for each in follow_ups("unit-conversion", parts=["b_new_x"])} <= {"scale", "repeat"}


def test_a_new_given_is_shown_and_probabilities_are_never_scaled():
    follow_up = follow_ups("interpretation", parts=["prediction"])[0]
    assert follow_up.change.name == "x_new"
    assert f"x = {follow_up.change.value:g}" in follow_up.prompt(follow_up.asked["F(i)"])
    assert {each.change.name for each in follow_ups("expected-value") if each.change.kind == "scale"} == {"x", "y"}
    assert follow_ups("match-correlations") == []


def test_labelled_results_are_shown_as_a_table():
    question = Question(draw(bank.load("multiple-regression", None), 1), medium=PAPER)
    follow_up = FollowUp(question, Change("repeat", "", 2), ["coefficients"])
    heading, _, *lines = follow_up.results[-1][1].strip().splitlines()
    shown = [float(line.split("|")[2].replace("−", "-")) for line in lines]
    assert "Value" in heading
    assert shown == pytest.approx(list(question.variant.value("coefficients")), rel=1e-5)


def test_print_type_and_grade(tmp_path):
    course = Course(tmp_path, ["covariance-table", "elasticity"], ["s1", "s2", "s3", "s4"]).generate()
    sheet, folder = course.sheet, course.sheet.folder
    table = [right_row(sheet, student) for student in ("s1", "s2", "s3")]
    table[1] = {key: "-" if key.startswith("q1") else text for key, text in table[1].items()}
    grade(course, save(tmp_path / "answers.csv", table))
    printing = ("print", folder.root, "--follow-up", course.graded, "--jobs", 1)
    assert "No sheet for s4" in covary_here(*printing)
    issued = read_issued(folder.follow_up).students
    assert issued["s2"].question == 2  # The one that they got right.
    page = folder.follow_up_sheets.read_text("utf-8")
    assert page.count('<article class="paper"') == 3
    assert not re.search(r"Python|q\d_\w", re.sub(r"<[^>]*>", "", page))

    grade(course, save(tmp_path / "answers.csv", [right_row(sheet, "s4"), table[0] | {"q1_r": "-", "q2_alpha": "-"}]))
    covary_here(*printing)
    assert {student: read_issued(folder.follow_up).students[student] for student in issued} == issued

    book = load_workbook(folder.follow_up_table)
    for line, student in enumerate(("s1", "s2", "s3"), 2):
        follow_up = FollowUp.of(sheet, student, issued[student])
        for column, part in enumerate(follow_up.asked.values(), 4):
            copied = text_of(follow_up.homework.parts[part.name])
            book.active.cell(line, column, {"s1": text_of(part), "s2": copied, "s3": "04-Mar"}[student])
            assert f"<b>{text_of(part)}</b>" in folder.follow_up_key.read_text("utf-8")
    book.save(folder.follow_up_table)
    assert "has been edited" in covary_here(*printing)

    regraded = "".join(f"s3,q{issued['s3'].question},{part},0\n" for part in issued["s3"].parts)
    folder.marks.write_text(f"student,question,part,score\n{regraded}")
    before = {file: file.read_bytes() for file in course.graded.rglob("*") if file.is_file()}
    grade(course, folder.follow_up_table, expect=2)
    covary_here("grade", folder.root, folder.follow_up_table, "--follow-up", "--out", course.graded)
    assert before == {file: file.read_bytes() for file in before}
    s1, s2, s3, s4 = rows(course.graded / "follow-up.csv")
    assert s1["score"] == s1["possible"]
    assert float(s2["score"]) < float(s2["possible"]) == float(s2["homework"])
    assert (s3["status"], s4["status"]) == ("held", "absent")
    assert float(s3["homework"]) == 0
