"""Shared text and code: what is flagged, what is no evidence, and how it is shown."""

import random

import pytest

from benchmarks.worked import WITH_STATSMODELS
from grader.results.evidence import read_evidence
from grader.results.finding import PartResult
from grader.results.folder import GradedFolder
from grader.results.passages import Passage, passages, words_of
from grader.results.result import Result
from grader.results.similarity import find_groups
from tests.course import Course, code_cell

PASTED = (
    "A coefficient of {} tells us surprisingly little here, because one stray point drags the whole cloud towards "
    "the corner. Take it away and <b>barely</b> {} of the pattern survives, so I would plot it before trusting it."
)
HELPER = """def centred(column):
    # shift it so that it balances on zero
    middle = sum(column) / len(column)
    return [entry - middle for entry in column]
tally = 0
for left, right in zip(centred(q1_data['x']), centred(q1_data['y'])):
    tally = tally + left * right
    print('running total', round(tally, 2))
spread = tally / (len(q1_data) - 1)
assert abs(spread - q1_data.cov().iloc[0, 1]) < 0.001"""


def own_words(seed, count=40):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("abcdefgh", k=3)) for _ in range(count))


def flagged(size, kind, texts, issued=""):
    """The groups in a class whose first students wrote `texts`, and the rest something of their own."""
    written = [*texts, *map(own_words, range(len(texts), size))]
    parts = [PartResult("q1", "why", "pending", 0, 1)]
    results = (
        Result("graded", 1, parts, student=f"{number:04}", passages=passages([(kind, "q1", text)], issued))
        for number, text in enumerate(written)
    )
    return [[int(place.student) for place in group.places] for group in find_groups(results)]


@pytest.mark.parametrize("size", [10, 20, 1000])
def test_five_pasted_paragraphs_are_one_group_whatever_their_numbers(size):
    texts = [f"{own_words(-n - 1, 5 * n)} {PASTED.format(n / 7, f'{n}%')}" for n in range(5)]
    assert flagged(size, "text", texts) == [[0, 1, 2, 3, 4]]


def test_a_few_changed_words_and_another_layout_hide_nothing():
    changed = PASTED.upper().replace("STRAY", "odd").replace(" ", "\n").replace(",", "")
    assert flagged(20, "text", [PASTED, changed]) == [[0, 1]]


def test_chinese_is_compared_without_spaces():
    text = "".join(map(chr, random.Random(1).choices(range(0x4E00, 0x5000), k=80)))
    assert flagged(20, "text", [text, text]) == [[0, 1]]


@pytest.mark.parametrize(("size", "sharers"), [(2, 2), (20, 12), (150, 40), (1000, 500)])
def test_what_much_of_the_class_has_is_no_evidence(size, sharers):
    assert flagged(size, "text", [PASTED] * sharers) == flagged(size, "code", [HELPER] * sharers) == []


def test_the_prompts_wording_is_no_evidence_though_only_two_were_given_it():
    assert flagged(20, "text", [PASTED.format(1, 2)] * 2, issued=f"Is it true? {PASTED.format(3, 4)}") == []


def test_one_sentence_is_no_evidence_however_often_it_is_repeated():
    assert flagged(20, "text", [f"{own_words('one', 18)}. " * 4] * 2) == []


def test_stock_sentences_that_meet_by_chance_are_no_evidence():
    first, second = own_words("first", 20), own_words("second", 20)
    apart = [f"{stock} {own_words(f'{stock}{n}')}" for stock in (first, second) for n in range(3)]
    assert flagged(150, "text", [f"{first} {second}"] * 2 + apart) == []


def test_code_is_found_under_other_names_and_without_its_comments():
    renamed = HELPER.replace("tally", "acc").replace("centred", "dev").replace("# shift it so that", "# make sure")
    bare = "\n".join(line for line in HELPER.split("\n") if "#" not in line)
    assert flagged(20, "code", [HELPER, renamed, bare]) == [[0, 1, 2]]


def test_a_functions_arguments_are_its_authors_own_names_also_beside_a_default():
    assert words_of(Passage("code", "q1", "def slope(xs, tries=20, *more):")).names >= {"slope", "xs", "tries", "more"}


def test_the_natural_lines_are_no_evidence_though_only_two_wrote_them():
    for question in ("q1", "q2", "q3", "q4"):
        lines = [source for variable, source in WITH_STATSMODELS.items() if variable.startswith(question)]
        assert flagged(20, "code", ["\n".join(lines)] * 2) == []


def test_grading_flags_shared_work_shows_it_and_changes_no_score(tmp_path):
    students = [f"s{number}" for number in range(8)]
    course = Course(tmp_path, ["covariance-table", "correlation-limits"], students).generate()
    variable = next(part.variable for part in course.sheet.questions("s0")[1].parts.values() if part.written)
    for number, student in enumerate(students):
        text = PASTED.format(number, "half") if number < 3 else own_words(number)
        copied = {name: source for name, source in course.answers("s0").items() if name.startswith("q1")}
        notebook = course.notebook(student, **(copied if student == "s7" else {}), **{variable: text})
        notebook["cells"][-3:-3] = [code_cell(HELPER)] * (student in ("s2", "s3"))
        course.submit(student, notebook)
    grades = course.grade()
    raised = {student: set(row["flags"].split()) - {"pending"} for student, row in grades.items()}
    assert [raised[student] for student in students[:5]] == [
        *[{"similar_text"}] * 2,
        {"similar_text", "similar_code"},
        {"similar_code"},
        set(),
    ]
    assert len({grades[student]["score"] for student in students[:7]}) == 1

    numbers, text, code = read_evidence(GradedFolder(course.graded))
    assert (numbers.students, text.students, code.students) == (["s7"], ["s0", "s1", "s2"], ["s2", "s3"])
    assert [side.name for side in numbers.sides] == ["Student s7", "Student s0"]
    assert all(row.given == row.classmate_gave != row.right for row in numbers.values)
    assert "".join(code.sides[1].stretches).endswith(HELPER)
    report = (course.graded / "report.html").read_text(encoding="utf-8")
    assert f"<mark>{numbers.values[0].given}</mark>" in report
    assert report.count("&lt;b&gt;barely") == 3
    assert "<mark>A coefficient of 2 tells us" in report
    assert "similar" not in course.feedback("s0")
