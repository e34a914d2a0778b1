"""The answer kinds beyond numbers."""

import itertools
import re
from collections import Counter

import numpy as np
import pytest

from grader import Choice, Match, Order, Pick, Select, TrueFalse
from grader.core.marking import mark_question
from grader.core.plain import plain
from grader.course.question import Question
from tests.answering import asking, variant_of
from tests.course import Course

SOLVED = "np.linalg.solve([[len(x), x.sum()], [x.sum(), x @ x]], [y.sum(), x @ y])"
VALUES = {
    Pick: {"yes": True, "no": False, "maybe": False},
    Select: {"one": True, "two": True, "three": False, "four": False, "five": False},
    TrueFalse: {"one": True, "two": True, "three": False, "four": False},
    Match: {"first": "1", "second": "2", "third": "3", "fourth": "4"},
    Order: ["theory", "model", "data", "test", "policy"],
}


def one_of_kind(kind, seed=0):
    return asking(VALUES[kind], seed, kind())


def mark(variant, answer):
    verdict = mark_question(variant, {"answer": plain(answer)})["answer"]
    return verdict.status, round(verdict.credit, 3)


@pytest.mark.parametrize("kind", VALUES)
def test_options_are_shuffled_for_each_student(kind):
    variants = [one_of_kind(kind, seed) for seed in range(150)]
    assert {mark(variant, variant.right_answer("answer")) for variant in variants} == {("correct", 1)}
    assert Counter(str(variant.right_answer("answer")) for variant in variants).most_common(1)[0][1] < 70


@pytest.mark.parametrize("kind", [Select, TrueFalse, Match, Order])
def test_a_list_may_be_typed_as_text_in_either_case(kind):
    variant = one_of_kind(kind)
    words = [str(entry) for entry in variant.right_answer("answer")]
    for typed in (", ".join(words), " ".join(words).lower(), ", ".join(words).upper(), "".join(w[0] for w in words)):
        assert mark(variant, typed) == ("correct", 1), typed


def test_selecting_all_none_or_one_letter_everywhere_earns_nothing():
    assert [mark(one_of_kind(Select), guess)[1] for guess in (list("ABCDE"), [])] == [0, 0]
    assert [
        mark(one_of_kind(kind), guess)[1] for kind, guess in ((Match, "AAAA"), (Order, "AAAAA"), (TrueFalse, "TTTT"))
    ] == [0] * 3


def test_partial_credit():
    select, order, match = one_of_kind(Select), one_of_kind(Order), one_of_kind(Match)
    assert mark(select, set(select.right_answer("answer"))) == ("correct", 1)
    assert mark(select, select.right_answer("answer")[:1]) == ("wrong", 0.5)
    a, b, *rest = order.right_answer("answer")
    assert (mark(order, [b, a, *rest]), mark(order, [a, b, *rest][::-1])) == (("wrong", 0.8), ("wrong", 0))
    a, b, *rest = match.right_answer("answer")
    assert mark(match, [b, a, *rest]) == ("wrong", 0.333)


def test_only_the_right_order_is_correct_and_guessing_earns_little():
    variant = one_of_kind(Order)
    marks = [mark(variant, list(guess)) for guess in itertools.permutations("ABCDE")]
    assert Counter(status for status, _ in marks) == {"correct": 1, "wrong": 119}
    assert np.mean([credit for _, credit in marks]) < 0.2


def test_a_function_is_called_in_the_sandbox_and_compared_outside(tmp_path):
    bodies = {
        "right": "b = np.cov(x, y)[0, 1] / x.var(ddof=1)\n    return y.mean() - b * x.mean(), b",
        "swapped": "return x.mean(), y.mean()",
        "routine": "return np.polyfit(x, y, 1)[::-1]",
        "raising": "return x / 'y'",
        "hanging": "while True: pass",
        "untouched": "return ...",
        "above_the_blank": f"return {SOLVED}\ndef q1_ols(x, y):\n    return ...",
        "rebinding": f"return list({SOLVED})",
    }
    course = Course(tmp_path, ["ols-by-hand"], [*bodies, "forger"], "[limits]\ncell_seconds = 1").generate()
    for student, body in bodies.items():
        course.submit(student, course.notebook(student, q1_ols=f"def q1_ols(x, y):\n    {body}"))
    rebinding = {"q1_ols": f"def q1_ols(x, y):\n    {bodies['rebinding']}", "q1_a": "list = 3"}
    course.submit("rebinding", course.notebook("rebinding", **rebinding))
    course.submit("forger", course.notebook("forger", q1_ols="q1_ols = {'returned': [[1, 2]] * 5}"))
    course.grade()
    statuses = [course.parts(student)["q1_ols"]["status"] for student in [*bodies, "forger"]]
    assert statuses == ["correct", "wrong", "wrong", "wrong", "wrong", "missing", "correct", "correct", "unreadable"]
    assert course.parts("hanging")["q1_residual_sums"]["status"] == "correct"
    assert "With x = [" in course.feedback("swapped")
    assert "calls polyfit" in course.feedback("routine")
    assert "TypeError" in course.feedback("raising")
    assert "more than 1 seconds" in course.feedback("hanging")


ITEMS = ["ant", "bee", "cat", "dog"]


@pytest.mark.parametrize(
    ("kind", "value", "spoil", "detail"),
    [
        (Choice("up", "down"), ["up", "down", "up"], lambda right: ["up", "up", ...], "Check entries 2, 3."),
        (TrueFalse(), {item: item < "c" for item in ITEMS}, lambda right: [not right[0], *right[1:]], "Check entry 1."),
        (Match(), {item: item.upper() for item in ITEMS}, lambda r: [r[1], r[0], *r[2:]], "Check entries 1, 2."),
        (Select(), {item: item < "c" for item in ITEMS}, lambda right: right[1:], "Check option {}."),
        (Order(), ITEMS, lambda right: [*right[1:], right[0]], "Check the place of {}."),
    ],
)
def test_a_wrong_list_of_choices_is_told_which_entries(kind, value, spoil, detail):
    variant = asking(value, kind=kind)
    right = variant.right_answer("answer")
    verdict = mark_question(variant, {"answer": plain(spoil(right))})["answer"]
    assert verdict.status == "wrong"
    assert verdict.detail.endswith(detail.format(right[0]))


@pytest.mark.parametrize(("name", "part"), [("choose-dependent", "claims"), ("slope-formulas", "equal")])
def test_shuffled_statements_are_explained_in_the_students_order(name, part):
    for seed in range(5):
        variant = variant_of(name, seed)
        working = Question(variant).prose.working(part)
        said = re.findall(r"^(?:- \*\*(\w)\.\*\*|\d\.) \**(Yes|No|True|False)", working, re.MULTILINE)
        right = variant.right_answer(part)
        assert right in ([word == "True" for _, word in said], [letter for letter, word in said if word == "Yes"])
