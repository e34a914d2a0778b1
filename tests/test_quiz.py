"""`covary quiz` as an instructor runs it."""

import html
import re

import pytest

from grader.course.roster import Student
from grader.deliver.generate import Generation
from grader.deliver.quiz import Quiz
from grader.maths import mathml
from grader.maths_line import in_one_line
from tests.course import covary_here
from tests.quiz_readers import read_canvas, read_moodle

AWKWARD = "{1:NUMERICAL:=5} ~a #b \\} (y) <b>&amp;"
OWN = f'''
from grader import Choice, Exercise, Text


def given(rng):
    """We have $x = \\\\frac{{ {{{{ x }}}} }}{{1}}$ of {{{{ story.what|text }}}}."""
    return {{"x": round(rng.uniform(20, 90), 3), "story": {{"what": {AWKWARD!r}}}}}


cases = Exercise("cases", title="Cases", draw=given)


@cases.ask(weight=2)
def third(x):
    """A third of it."""
    return x / 3


@third.slip
def halved(x):
    """That is $\\\\frac{{x}}{{2}}$ of {{{{ story.what|text }}}}."""
    return x / 2


@cases.ask()
def tiny(third):
    """That in billions."""
    return third / 1e9


@cases.ask(Choice("=a~b#c}}", "%50%d&"))
def word(x):
    """Which word?"""
    return "=a~b#c}}" if x > 55 else "%50%d&"


@cases.ask(Text())
def why(x):
    """Why?"""
    return "Because."
'''


def run(folder, questions, platform, *more, expect=0, out=None):
    """What was printed, and the file."""
    source, file = folder / "hw1.toml", folder / (out or {"moodle": "quiz.xml", "canvas": "quiz.zip"}[platform])
    tables = "".join(f"[[question]]\nexercise = {question}\n" for question in questions)
    source.write_text(f'name = "hw1"\ntitle = "<Quiz> & \\u0001"\n{tables}', encoding="utf-8")
    arguments = ["quiz", source, platform, "--variants", 2, "--out", file, "--jobs", 1, *more]
    return covary_here(*arguments, expect=expect), file


def words(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


@pytest.fixture
def course(tmp_path):
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / "cases.py").write_text(OWN, encoding="utf-8")
    return tmp_path


def test_moodle_keeps_text_as_text_and_names_what_it_cannot_do(course):
    said, file = run(course, ['"cases"'], "moodle")
    assert "why is left out, because a person must mark it" in said
    assert 'also costs tiny. To ask only what stands alone, set parts = ["third", "word"]' in said
    for question in read_moodle(file):
        assert question.category == "top/hw1/Question 1 (4 points)/cases"
        assert AWKWARD in words(question.text)
        assert not re.search(r"[{}\\]|\(y\)|<b>", question.text + question.solution)
        assert "<mfrac>" in question.text
        assert b"&gt; &lt;" not in file.read_bytes(), "Moodle would drop that space"
        assert "Why?" not in question.text + question.solution
        third, tiny, word = question.boxes
        assert (third.marks, tiny.marks, word.marks) == (2, 1, 1)
        x = float(re.search(r"<mn>(\d+\.?\d*)</mn>", question.text)[1])
        assert third.mark(f"{x / 3:.4f}") == tiny.mark(f"{x / 3e9:.3g}") == (1, "")
        assert f"{round(x / 3, 4)}" in question.solution
        share, feedback = third.mark(f"{x / 2:.4f}")
        assert (share, words(feedback)) == (0, f"That is x/2 of {AWKWARD}.")
        assert [word.mark(each)[0] for each in ("=a~b#c}", "%50%d&")] == [x > 55, x <= 55]


def test_canvas_shares_points_among_the_parts_that_it_can_mark(course):
    said, file = run(course, ['"cases"\npoints = 6'], "canvas")
    assert "tiny is left out, because its value is too small" in said
    title, groups, _ = read_canvas(file)
    assert title == "<Quiz> & \ufffd"
    assert [(points, len(items)) for points, items in groups] == [(4, 2), (2, 2)]
    assert len({re.search("<mn>(.*?)</mn>", item.text)[1] for _, items in groups for item in items}) == 4
    assert AWKWARD in words(groups[0][1][0].feedback["general_incorrect_fb"])


def test_a_canvas_item_shows_the_earlier_parts_and_no_later_one(tmp_path):
    _, file = run(tmp_path, ['"correlation"\nparts = ["x_bar", "y_bar", "sxx"]'], "canvas", "--variants", 1)
    items = [items[0] for _, items in read_canvas(file)[1]]
    assert [item.text.count("Answer:") for item in items] == [0, 1, 2]


@pytest.mark.parametrize(
    ("tex", "line"),
    [
        (r"\frac{s}{\sqrt{n - 1}}", "s/(√(n − 1))"),
        (r"\binom{n}{k}", "(n choose k)"),
        (r"\bar x_i^2 < \hat\beta", "x\u0304<sub>i</sub><sup>2</sup> &lt; β\u0302"),
    ],
)
def test_feedback_keeps_its_formulas_where_mathml_is_stripped(tex, line):
    assert in_one_line(mathml(tex, False)).replace("<wbr>", "") == line


def test_a_pool_is_worth_the_same_to_everybody(tmp_path):
    pool = ['["eyeball-line", "match-correlations"]\npoints = 3']
    questions = read_moodle(run(tmp_path, pool, "moodle", "--variants", 1)[1])
    assert [question.category for question in questions] == [
        f"top/hw1/Question 1 (3 points)/{name}" for name in ("eyeball-line", "match-correlations")
    ]
    assert all(file.startswith(b"\x89PNG") for question in questions for file in question.files.values())
    assert all(question.files for question in questions)
    groups = read_canvas(run(tmp_path, pool, "canvas", "--variants", 1)[1])[1]
    assert [(points, len(items)) for points, items in groups] == [(1.5, 3), (1.5, 2)]


def test_own_data_come_as_a_file_that_gives_the_right_answer(tmp_path):
    rows = "".join(f"{n * 1.37 % 50:.2f},{n * 1.37 % 50 + n * 7 % 23:.2f}\n" for n in range(200))
    (tmp_path / "survey.csv").write_text(f"age,income\n{rows}")
    table = '"correlation"\nparts = ["x_bar"]\ncsv = "survey.csv"\nx = "age"\ny = "income"\nn = 60'
    for question in read_moodle(run(tmp_path, [table], "moodle")[1]):
        lines = max(question.files.items(), key=lambda file: file[0].endswith(".csv"))[1].decode().splitlines()
        ages = [float(line.split(",")[0]) for line in lines[1:]]
        assert len(ages) == 60
        assert question.boxes[0].mark(f"{sum(ages) / 60:.4f}") == (1, "")


def test_a_seed_repeats_a_quiz_but_never_a_sheet(course):
    first, again, other = (
        run(course, ['"cases"'], "moodle", *more)[1].read_bytes()
        for more in (["--seed", "a"], ["--seed", "a", "--jobs", 2], [])
    )
    assert first == again != other
    generation = Generation(course / "hw1.toml", [Student(str(n), "") for n in range(3)], course / "hw1", "a")
    issued = {generation.sheet.variants(student)[0].value("x") for student in generation.run()}
    quiz = Quiz(course / "hw1.toml", "moodle", 3, "a")
    assert len(issued | {quiz.make(order)[0].value("x") for order in quiz.orders}) == 6


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
def test_a_table_that_is_right_either_way_round_is_left_out(tmp_path, platform):
    said, _ = run(tmp_path, ['"diff-in-diff"\nparts = ["means"]'], platform, expect=2)
    assert "means is left out, because its numbers are right in several orders" in said


def test_data_that_do_not_vary_are_named(tmp_path):
    said, _ = run(tmp_path, ['"correlation"\nclassic = true\nparts = ["x_bar"]'], "moodle")
    assert "every variant has the same data" in said


@pytest.mark.parametrize(
    ("question", "out", "message"),
    [
        ('"cases"\nparts = ["why"]', "quiz.xml", "has no part that a quiz can mark"),
        ('"cases"\nparts = ["thrid"]', "quiz.xml", "unknown part 'thrid'"),
        ('"cases"', "hw1.toml", "must end in .xml"),
    ],
)
def test_a_refusal_writes_nothing(course, question, out, message):
    said, _ = run(course, [question], "moodle", expect=2, out=out)
    assert message in said
    assert sorted(file.name for file in course.iterdir()) == ["exercises", "hw1.toml"]
