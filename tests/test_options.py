"""Options keep their meaning for a sheet that was issued, however they are reworded."""

import json
import shutil
from pathlib import Path

import pytest

from grader.core.drawing import draw
from grader.core.variant import Variant
from grader.course.bank import _made_by
from grader.course.question import Question
from grader.course.sheet import Sheet
from grader.errors import InputError
from tests.course import Course

STORED = Path(__file__).parent / "stored" / "format1-bank"
WAITS = (STORED / "exercises" / "waits.py").read_text()
ONE = {"Hire a nurse.": "Take on more staff."}
EVERY = ONE | {
    "Change nothing.": "Go on as before.", "Close down.": "Shut the doors.", "The mean": "The average",
    "The range": "Largest less smallest", "A wait can be negative.": "Some waits are below zero.",
    "A mean has units.": "A mean is in minutes.", '"Mean"': '"Average"', '"Count"': '"Size"', '"patients"': '"people"',
    "squared minutes": "minutes times minutes", "Subtract it.": "Take it away.", "Square.": "Multiply each by itself.",
}  # fmt: skip


def reworded(changes, text=WAITS):
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


def right_answers(variant):
    return {part: variant.right_answer(part) for part in variant.forms}


@pytest.mark.parametrize("changes", [ONE, EVERY], ids=["one", "many"])
def test_a_format_1_sheet_outlasts_rewording(tmp_path, changes):
    root = shutil.copytree(STORED, tmp_path / "course")
    (root / "exercises" / "waits.py").write_text(reworded(changes))
    for student in ("s1", "s2", "s3"):
        before, after = (Sheet.open(each / "hw1").variants(student)[-1] for each in (STORED, root))
        assert right_answers(after) == right_answers(before)
        for part in ("advice", "centres", "claims", "units", "method"):
            was, now = (Question(each).parts[part].listing for each in (before, after))
            assert now == reworded(
                {old.strip('"'): new.strip('"') for old, new in changes.items() if old.strip('"') in was}, was
            )


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path, ["waits"], ["s1", "s2"])
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / "waits.py").write_text(WAITS)
    course.generate()
    for student in ("s1", "s2"):
        course.submit(student, course.notebook(student))
    return course


def test_rewording_changes_no_mark_and_generate_stores_it(course):
    file = course.root / "exercises" / "waits.py"
    file.write_text(reworded(EVERY))
    assert [row["score"] for row in course.grade().values()] == ["8", "8"]
    shutil.rmtree(course.sheet.folder.handouts)
    key = course.sheet.folder.student_key("s1")
    givens = json.loads(key.read_bytes())["questions"][0]["givens"]
    course.generate()
    assert "Shut the doors." in (course.sheet.folder.handouts / "s1" / "hw1.ipynb").read_text()
    assert json.loads(key.read_bytes())["questions"][0]["givens"] == givens
    assert not (course.sheet.folder.private / "replaced").exists()
    file.write_text(reworded({'"The average": True': '"The average": False'}, reworded(EVERY)))  # Now a correction.
    assert {row["score"] for row in course.grade().values()} == {"7.6667"}


def test_options_that_were_reworded_and_moved_are_refused(course):
    moved = {
        '"The mean": True, "The median": True, "The range": False': '"Width": False, "The median": True, "Mean": True'
    }
    (course.root / "exercises" / "waits.py").write_text(reworded(moved))
    course.grade(expect=2)
    assert "no longer the one that was issued" in course.output


def test_a_named_option_may_be_reworded_and_moved_and_may_take_over_an_issued_text(tmp_path):
    def exercise(file, options):
        (tmp_path / "exercises").mkdir(exist_ok=True)
        (tmp_path / "exercises" / file).write_text(
            "from grader import *\nexercise = Exercise('trial', draw=lambda rng: {})\n"
            f"exercise.ask(exercise.step('pick', lambda: {options}, kind=Pick()), 'Which?')"
        )
        return _made_by(tmp_path / "exercises" / file)["trial"]

    plain = exercise("a.py", "{'Up': True, 'Down': False, 'Flat': False}")
    named = exercise(
        "b.py",
        "{Option('f', 'Flat'): False, Option('d', 'Lower', was='Down'): False, Option('u', 'Rises', 'Up'): True}",
    )
    again = exercise("c.py", "{Option('u', 'Higher'): True, Option('f', 'Level'): False, Option('d', 'Falls'): False}")
    for seed in range(6):
        for before, after in ((plain, named), (named, again)):
            issued = draw(before, seed)
            assert right_answers(Variant(after, issued.stored)) == right_answers(issued)
    with pytest.raises(InputError, match="not the ones that were issued"):
        right_answers(Variant(exercise("d.py", "{'Up': True, 'Down': False}"), draw(plain, 0).stored))
