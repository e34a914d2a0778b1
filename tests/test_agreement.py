"""For any answer to a part that stands alone, every medium agrees with the marker."""

import html
import os
from dataclasses import dataclass
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.core.accepted import ENDLESS, Numbers
from grader.course import bank
from grader.deliver.quiz import Quiz
from grader.maths_line import in_one_line
from tests.quiz_attempts import boxes_by_part, for_canvas, for_moodle, marked, usual_answers
from tests.quiz_readers import read_canvas, read_moodle

# Between them: numbers, lists, counts, p-values, a stated tolerance and most kinds of choice.
SOME = ["proportions", "regression-output", "residual-signs", "slope-formulas", "match-correlations", "eyeball-line"]
EXERCISES = sorted(bank.catalogue()) if "COVARY_EVERY_QUIZ" in os.environ else SOME


@dataclass
class Asked:
    """One part of one variant, as a platform has read it."""

    platform: str
    variant: Any
    field: Any
    read: Any  # Moodle's boxes, or Canvas's item.

    def check(self, answer):
        if any(isinstance(number, float) and number and not 1e-27 < abs(number) < ENDLESS for number in answer):
            return  # Moodle takes a smaller number for 0, and no slip is named at a larger one.
        verdict, accepted = marked(self.variant, self.field.part, answer), self.field.accepted
        where = (self.platform, self.variant.exercise.name, self.field.part, answer)
        if self.platform == "canvas":
            self.check_canvas(answer, verdict, where)
            return
        marks = [box.mark(each) for box, each in zip(self.read, for_moodle(self.field, self.read, answer), strict=True)]
        if len(marks) == 1:
            assert marks[0][0] == pytest.approx(verdict.credit, abs=1e-6), where
            # Ticks show no feedback, and the slip of a whole value is named at the whole numbers around it.
            if self.read[0].kind != "MULTIRESPONSE_H" and (verdict.diagnosis or answer[0] != self.whole(answer[0])):
                advice = f"{self.field.advice.get(verdict.diagnosis, verdict.diagnosis)} {verdict.detail}"
                assert html.unescape(marks[0][1]) == html.unescape(in_one_line(advice)).strip(), where
        elif not (isinstance(accepted, Numbers) and accepted.routes and verdict.credit < 1):
            assert all(share == 1 for share, _ in marks) == (verdict.credit == 1), where

    def check_canvas(self, answer, verdict, where):
        accepted = self.field.accepted
        if not isinstance(accepted, Numbers):
            assert self.read.is_right(for_canvas(self.read, answer)) == (verdict.credit == 1), where
            return
        place = accepted.entries[0].place
        is_right = self.read.is_right(repr(answer[place]))
        if len(answer) == 1 or verdict.credit == 1:
            assert is_right == (verdict.credit == 1), where
        elif not accepted.routes:  # It asks for one number, so the marker gets that among right ones.
            others = usual_answers(self.variant, self.field)[0][1]
            among = [*others[:place], answer[place], *others[place + 1 :]]
            assert is_right == (marked(self.variant, self.field.part, among).credit == 1), where

    @staticmethod
    def whole(answer):
        return round(answer) if isinstance(answer, float) else None


@pytest.fixture(scope="module")
def asked(tmp_path_factory):
    folder, found = tmp_path_factory.mktemp("agreement"), []
    source = folder / "quiz.toml"
    source.write_text('name = "quiz"\n' + "".join(f'[[question]]\nexercise = "{name}"\n' for name in EXERCISES))
    for platform in ("moodle", "canvas"):
        quiz, file = Quiz(source, platform, 1, "test"), folder / platform
        made = {order: quiz.make(order) for order in quiz.orders}
        quiz.write(file, ((order, item) for order, (_, item) in made.items()))
        read = read_moodle(file) if platform == "moodle" else [items[0] for _, items in read_canvas(file)[1]]
        for (variant, item), question in zip(made.values(), read, strict=True):
            for field in item.fields:
                own = boxes_by_part(item, question)[field.part] if platform == "moodle" else question
                found.append(Asked(platform, variant, field, own))
    return found


def test_right_rounded_slipped_and_wrong_answers(asked):
    sorts = set()
    for each in asked:
        for sort, answer in usual_answers(each.variant, each.field):
            each.check(answer)
            sorts.add(sort)
    assert sorts == {"right", "rounded", "short", "off", "slipped", "chosen"}


@st.composite
def numbers_near(draw, entry):
    """Most lie close to where the verdict changes, with any number of digits."""
    ends = [end for each in entry.intervals for end in (each.low, each.high) if each.verdict.diagnosis != "impossible"]
    start = draw(st.sampled_from([0.0, 1.0, *ends]) | st.just(entry.value) | st.floats(-900, 900))
    moved = start * (1 + draw(st.integers(-99, 99)) * 10.0 ** -draw(st.integers(3, 8)))
    digits = draw(st.integers(0, 7))
    return draw(st.sampled_from([round(moved, digits), float(f"{moved:.{digits + 1}g}")])) + 0.0


@st.composite
def any_answer(draw, variant, accepted, part):
    if not isinstance(accepted, Numbers):
        if accepted.slots is None:
            return sorted(draw(st.sets(st.sampled_from(accepted.options))))
        return [draw(st.just(right) | st.sampled_from(accepted.options)) for right in accepted.right]
    answer = variant.parts[part].entries(variant.value(part), variant.forms[part])
    answer = [None if number is None else float(number) for number in answer]
    for entry in draw(st.lists(st.sampled_from(accepted.entries), min_size=1, max_size=3)):
        answer[entry.place] = draw(numbers_near(entry))
    return answer


def test_any_answer(asked):
    @settings(max_examples=100 * len(EXERCISES), deadline=None, derandomize=True, database=None)
    @given(st.data())
    def agrees(data):
        each = asked[data.draw(st.integers(0, len(asked) - 1))]
        each.check(data.draw(any_answer(each.variant, each.field.accepted, each.field.part)))

    agrees()
