"""Practice: the page's own script in a browser against the marker, the notebook, and the variants kept for both.

COVARY_PRACTICE=all tries the page of every exercise.
"""

import json
import os
import random
import re
import shutil
from fractions import Fraction

import nbclient
import nbformat
import pytest

from grader import Exercise
from grader.core.accepted import Choices, LeftOut, accepted
from grader.core.drawing import Request, draw
from grader.core.marking import mark_question
from grader.core.reserved import is_for_practice
from grader.course import bank
from grader.course.practice_variants import check_enough_variants, practice_variant
from grader.course.question import Question
from grader.course.sheet import Sheet
from grader.deliver.practice_page import write_practice_page
from grader.errors import InputError
from grader.files import write
from grader.report import practice
from tests.course import covary

EVERY_KIND = ["chi-square", "residual-signs", "slope-formulas", "proportions", "match-correlations"]
TRIED = list(bank.catalogue()) if os.environ.get("COVARY_PRACTICE") == "all" else EVERY_KIND
SAME_VALUE = {"overall_mean_subtracted": "pooled_slope_used"}  # In `fixed-effects`, only rounding tells these apart.
UNREADABLE = ["1,5", "1,234", "abc", "1/0", "1/2/3", "0x10", "Infinity", "1e999", "%", "--1", "1 2", "<b>"]

ANSWER_EACH = """(form, answers) => answers.map((answer) => {
  form.querySelectorAll(".entry input, select").forEach((field, at) => (field.value = answer[at]));
  form.querySelectorAll(".option input").forEach((field) => (field.checked = answer.includes(field.value)));
  form.requestSubmit();
  return [form.classList[1], form.dataset.diagnosis];
})"""

DICE = '''
from grader import Exercise
from solutions.dice import total_of

def dice(rng):
    """You threw {{ a }} and {{ b }}."""
    return {"a": int(rng.integers(1, int(open("data/sides.txt").read()))), "b": int(rng.integers(1, 15))}

exercise = Exercise("dice", draw=dice)

@exercise.ask()
def total(a, b):
    """The total."""
    return total_of(a, b)
'''


@pytest.fixture
def dice(tmp_path):
    """A course whose exercise has under 200 variants, so that seeds alone would keep none apart."""
    root = tmp_path / "course"
    write(root / "exercises/dice.py", DICE)
    write(root / "exercises/exam.py", DICE.replace('"dice"', '"exam"'))
    write(root / "solutions/dice.py", "def total_of(a, b):\n    return a + b\n")
    write(root / "data/sides.txt", "15")
    return root


@pytest.fixture
def page_of(page, tmp_path):
    def opened(name, variants=1):
        _, left_out = write_practice_page(name, tmp_path, variants, tmp_path / "page.html", jobs=1)
        page.goto((tmp_path / "page.html").as_uri())
        return page, left_out

    return opened


def spelt(number, chance):
    return chance.choice(
        [
            f"{number:.9g}",
            f"{number:.4f}".replace("-", "\N{MINUS SIGN}"),
            f" {number:,.4f} ",
            f"{number:.{chance.randrange(4)}f}",
            f"{number:.3g}",
            f"{100 * number:.2f}%",
            f"{number:.2f} per cent",
            f"${number:.4f}",
            f"{number:+.5e}",
            str(Fraction(number).limit_denominator(chance.choice([4, 1000]))),
        ]
    )


def typings(found, chance):
    """Right values and slips, values just either side of where a verdict changes, and mixtures of them."""
    ordinary = [[each for each in entry.intervals if abs(each.low) + abs(each.high) < 1e50] for entry in found.entries]
    answers = [[str(entry.value) for entry in found.entries]]
    answers += [[f"{(low + high) / 2:.9g}" for low, high in spans] for _, spans in found.slips]
    for verdict in dict.fromkeys(each.verdict for intervals in ordinary for each in intervals):
        values = [
            next((each.value for each in intervals if each.verdict == verdict), entry.value)
            for entry, intervals in zip(found.entries, ordinary, strict=True)
        ]
        answers.append([f"{value:.9g}" for value in values])
    for _ in range(40):
        at, answer = chance.randrange(len(ordinary)), list(answers[0])
        near = chance.choice(ordinary[at])
        answer[at] = spelt(float(chance.choice([near.value, near.low, near.high, found.entries[at].value])), chance)
        edge = float(chance.choice([near.low, near.high])) * (1 + chance.uniform(-1e-5, 1e-5))
        answers.append(answer if chance.random() < 0.7 else [*answer[:at], repr(edge), *answer[at + 1 :]])
    fixed = ["9.69%", "3,792.6667", "3/4", "\N{MINUS SIGN}1", "< 0.001", "p = 0.5", *UNREADABLE]
    return answers + [[text] for text in fixed if len(found.entries) == 1]


def as_handed_in(variant, part, found, texts):
    """With the entries that the question shows, and the labels of a table."""
    kind, form = variant.parts[part], variant.forms[part]
    raw = kind.entries(variant.value(part), form)
    for entry, text in zip(found.entries, texts, strict=True):
        raw[entry.place] = text
    if columns := (expected := kind.expected(form)).get("columns"):
        cells = [raw[start : start + len(columns)] for start in range(0, len(raw), len(columns))]
        return {"labels": expected["rows"], "columns": columns, "cells": cells}
    return raw if isinstance(variant.right_answer(part), (list, dict)) else raw[0]


def is_borderline(answer, found):
    """Whether a slip is named may differ at a whole number, or at the last bit of its range. What is right may not."""
    if not isinstance(answer, float):
        return False
    ends = [end for each in found.entries[0].intervals if each.low < each.high for end in (each.low, each.high)]
    return answer.is_integer() or any(abs(answer - end) <= 1e-15 * abs(end) for end in ends)


@pytest.mark.parametrize("name", TRIED)
def test_the_page_and_the_marker_agree_on_any_answer(name, page_of):
    (page, _), variant, chance = page_of(name), practice_variant(bank.load(name), 1), random.Random(name)
    for part in variant.parts:
        found, form = accepted(variant, part), page.locator(f"form[data-part='{part}']")
        if isinstance(found, LeftOut):
            assert not form.count()
            continue
        if isinstance(found, Choices):
            some = [*found.verdicts, *(chance.choices(found.options, k=found.slots or 0) for _ in range(10))]
            chosen = [found.right, *chance.sample([each for each in some if each], 10)]
            typed = [[str(found.options.index(option)) for option in each] for each in chosen]
            raws = [list(each) if isinstance(variant.right_answer(part), list) else each[0] for each in chosen]
        else:
            typed = typings(found, chance)
            raws = [as_handed_in(variant, part, found, texts) for texts in typed]
        shown = form.evaluate(ANSWER_EACH, typed)
        assert shown[0][0] == "correct"
        for raw, (status, diagnosis) in zip(raws, shown, strict=True):
            verdict = mark_question(variant, {part: raw})[part]
            assert status == verdict.status, (part, raw)
            if isinstance(raw, (list, dict)) and not isinstance(found, Choices):
                named = SAME_VALUE.get(verdict.diagnosis, verdict.diagnosis)
                assert diagnosis in (verdict.diagnosis, named, "", "too_few_decimals"), (part, raw)
            elif not is_borderline(verdict.answer, found):
                assert diagnosis == verdict.diagnosis, (part, raw)
        if getattr(found, "slips", ()):
            assert any(diagnosis for _, diagnosis in shown[1 : 1 + len(found.slips)])
    page.click("summary")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator(".bad-maths").count() == 0
    assert not re.search(r"q1_[a-z]+\b(?!\.csv)|DataFrame", page.inner_text("main"))


def test_a_student_saves_the_data_checks_an_answer_and_keeps_their_variant(page_of):
    from axe_playwright_python.sync_playwright import Axe

    page, left_out = page_of("group-summaries", 2)
    assert left_out == {"plot": "its answer is a drawing"}
    page.click("#next")
    page.wait_for_selector("text=Variant 2 of 2")
    page.reload()
    variant = practice_variant(bank.load("group-summaries"), 2)
    with page.expect_download() as download:
        page.click("a[download]")
    assert [download.value.path().read_bytes()] == list(Question(variant).files.values())
    box, verdict = page.locator("form input").first, page.locator(".verdict").first
    box.fill(str(variant.right_answer(next(iter(variant.parts)))))
    box.press("Enter")
    assert (verdict.inner_text().strip(), page.inner_text("#tally")) == ("Right.", "1 of 5 parts right.")
    box.press("7")
    assert verdict.inner_text() == ""
    box.press("Enter")
    assert "This part is left out, because its answer is a drawing" in page.inner_text("main")
    page.click("summary")
    page.emulate_media(color_scheme="dark")
    assert Axe().run(page).response["violations"] == []


def test_practice_shares_no_variant_with_a_sheet(dice):
    write(dice / "hw1.toml", 'name = "hw1"\n[[question]]\nexercise = "dice"\n')
    write(dice / "roster.csv", "id\n" + "".join(f"s{number}\n" for number in range(120)))
    covary("generate", "hw1.toml", "--roster", "roster.csv", "--out", "hw1", "--seed", "1", "-j", "1", cwd=dice)
    sheet, exercise = Sheet.open(dice / "hw1"), bank.load("dice", dice)

    def throws(variants):
        return {tuple(variant.stored.givens.values()) for variant in variants}

    practised = throws(practice_variant(exercise, seed) for seed in range(30))
    assert practised & throws(draw(exercise, seed) for seed in range(120))
    assert not practised & throws(sheet.variants(student.id)[0] for student in sheet.key.students)


def test_an_exercise_with_one_variant_is_issued_and_has_no_practice():
    def always(number):
        def givens(rng):
            """A number."""
            return {"a": number}

        exercise = Exercise("fixed", draw=givens)

        @exercise.ask()
        def double(a):
            """Twice that."""
            return 2 * a

        return exercise

    issued = {is_for_practice(draw(each, 0)): each for each in map(always, range(1, 100))}
    assert draw(issued[True], 0, Request(use="issue")).right_answer("double")
    with pytest.raises(InputError, match="too few variants"):
        check_enough_variants(issued[True])
    with pytest.raises(InputError, match="too few variants"):
        practice_variant(issued[False], 0)


def test_the_notebook_works_without_the_course_and_keeps_its_question(dice, tmp_path):
    said = covary("practice", "dice", "--out", "../p.ipynb", cwd=dice)
    assert "yours: data/sides.txt, exercises/dice.py, solutions/dice.py\n" in said
    text = Question(practice_variant(bank.load("dice", dice), 1)).text
    shutil.rmtree(dice)
    notebook = nbformat.read(tmp_path / "p.ipynb", 4)
    notebook.cells[2].source = "q1_total = q1_a + q1_b\npractice.check()"
    notebook.cells[3].source = "practice.check(solution=True)"
    nbclient.execute(notebook, cwd=str(tmp_path))
    _, question, feedback, solution = (json.dumps(cell.outputs) for cell in notebook.cells)
    assert text in question
    assert re.findall(r'badge\\">(\w+)', feedback) == ["correct"]
    assert ("Worked solution" in feedback, "Worked solution" in solution) == (False, True)


def test_the_notebooks_feedback_survives_an_error_and_is_worded_for_practice(monkeypatch):
    shown, variables = [], {"Practice": practice.Practice}
    monkeypatch.setattr(practice, "display", lambda output: shown.append(output.data))
    exec("it = Practice('ols-by-hand', seed=1)\nq1_ols = lambda x, y: 1 / 0\nit.check()", variables)
    assert "an error (ZeroDivisionError: division by zero)" in shown[1]
    exec("it = Practice('group-summaries', seed=1)\nq1_plot = 1\nit.check()", variables)
    assert ",".join(variables["q1_data"].columns) in shown[2]
    assert not re.search("instructor|person", shown[2] + shown[3])
    copied = practice_variant(bank.load("covariance-table"), 2)
    answers = {f"q1_{part}": copied.right_answer(part) for part in copied.parts}
    exec(f"it = Practice('covariance-table', seed=1)\nglobals().update({answers})\nit.check()", variables)
    assert "Put those right" in shown[5]
    assert "instructor" not in shown[5]
