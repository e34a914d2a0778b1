"""From each platform's roster to its import file, through the real commands."""

import json
from datetime import datetime
from zipfile import ZipFile

import nbformat
import pytest

from tests.course import covary, rows
from tests.hand_ins import JANE, OTHER_WEI, WEI, ZOE
from tests.platforms import (
    DOWNLOADS,
    PEOPLE,
    HandIn,
    Person,
    download,
    read_rows,
    write_roster,
    write_rows,
    write_worksheet,
    write_zip,
)
from tests.spread import spread_course

BY_EMAIL, ABSENT = Person("00127", "Ana", "Silva", "asilva", 505), Person("00128", "Omar", "Aziz", "oaziz", 506)
CLASS = (*PEOPLE, BY_EMAIL, ABSENT)
NEXT_DAY = datetime(2026, 3, 15, 9, 30)
POLICY = """
[late]
due = "2026-03-14 23:59"
timezone = "UTC"
percent_per_day = 10
[late.extensions]
"00125" = 2026-03-21
"""
# The columns of the import file that hold the student's number and the score.
COLUMNS = {
    "canvas": ("SIS User ID", "HW1 (4567)"),
    "moodle": ("ID number", "Grade"),
    "blackboard": ("Student ID", "HW1 [Total Pts: 10 Score] |660463"),
    "brightspace": ("OrgDefinedId", "HW1 Points Grade <Numeric MaxPoints:10>"),
}


def work(course, person, **cells):
    return json.dumps(course.notebook(person.id, q1_meaning=f"The words of {person.login}.", **cells)).encode()


def scores(grades):
    return [grades[person.id]["score"] for person in CLASS]


@pytest.mark.parametrize("platform", DOWNLOADS)
def test_from_the_roster_to_the_gradebook(tmp_path, platform):
    course, roster = spread_course(tmp_path, settings=POLICY), tmp_path / "roster.csv"
    if platform == "gradescope":
        header = ["First Name", "Last Name", "SID", "Email", "Role"]
        write_rows(roster, [header, *([p.first, p.last, p.id, p.email, "Student"] for p in CLASS)])
    else:
        write_roster(platform, roster, CLASS)
    course.generate()

    hand_ins = [
        HandIn(JANE, work(course, JANE)),
        HandIn(ZOE, work(course, ZOE), time=NEXT_DAY, late=True),
        HandIn(WEI, work(course, WEI), time=NEXT_DAY, late=True),  # Within the extension.
        HandIn(OTHER_WEI, work(course, OTHER_WEI, q1_variance="q1_variance = 5")),
    ]
    write_zip(course.submissions / "download.zip", download(platform, hand_ins))
    bare = work(course, BY_EMAIL).replace(course.sheet.key.code(BY_EMAIL.id).encode(), b"")
    course.submit("Untitled3.ipynb", bare)
    options = ["--worksheet", write_worksheet(tmp_path / "w.csv", CLASS, hand_ins)] if platform == "moodle" else []
    grades = course.grade(*options)
    assert scores(grades) == ["8", "7", "8", "4", "", ""]
    assert "Untitled3.ipynb" in course.output
    assert ["late" in grades[p.id]["flags"].split() for p in PEOPLE] == [False, True, False, False]
    assert [row["student"] for row in rows(course.graded / "written/pending.csv")] == [p.id for p in PEOPLE]

    # The other Wei's answer is left unmarked.
    private = tmp_path / "hw1/private"
    (private / "files.csv").write_text("file,student,submitted\nUntitled3.ipynb,00127,2026-03-16 10:00\n")
    marks = "student,question,part,score,comment\n00123,q1,meaning,2,Well put.\n00124,q1,meaning,1.5,\n"
    marks += "00125,q1,meaning,0,\n00127,q1,meaning,2,\n"
    (private / "marks.csv").write_text(marks)
    assert scores(course.grade(*options)) == ["10", "8.5", "8", "4", "8", ""]
    assert (private / "marks.csv").read_text() == marks
    assert "Well put." in course.feedback(JANE.id)
    for person in CLASS[:-1]:
        assert_only_about(person, course.feedback(person.id))
    if platform == "gradescope":
        return

    output = covary("export", "hw1", "graded", platform, "--gradebook", roster, cwd=tmp_path)
    assert "00126: waiting for a person's marks" in output
    student, score = COLUMNS[platform]
    exported = {row[student].lstrip("#"): row[score] for row in rows(course.graded / f"export/{platform}.csv")}
    assert [exported[person.id] for person in CLASS] == ["10", "8.5", "8", "", "8", ""]
    if platform in ("canvas", "moodle"):
        assert "Send feedback by hand to 00127" in output
        check_feedback_zip(platform, course.graded / f"export/{platform}-feedback.zip", hand_ins)
    if platform == "moodle":
        check_handout_zip(course, roster)


def assert_only_about(person, page):
    assert f"The words of {person.login}." in page
    assert not any(other.id in page or other.login in page for other in CLASS if other != person)
    assert "It measures spread" not in page  # The model answer was not asked for.


def check_feedback_zip(platform, file, hand_ins):
    with ZipFile(file) as archive:
        assert len(archive.namelist()) == len(hand_ins)
        for name, hand_in in zip(download(platform, hand_ins), hand_ins, strict=True):
            text = archive.read(name if platform == "canvas" else name.replace("hw1.ipynb", "feedback.html")).decode()
            assert_only_about(hand_in.person, text)
            if platform == "canvas":
                nbformat.validate(json.loads(text))
                assert r"$\\bar x$" in text


def check_handout_zip(course, worksheet):
    covary("handout", "hw1", "--moodle", worksheet, cwd=course.root)
    with ZipFile(course.root / "hw1/moodle-handouts.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            f"{p.name}_{p.participant}_assignsubmission_file_/hw1.ipynb": (
                course.root / "hw1/handouts" / p.id / "hw1.ipynb"
            ).read_bytes()
            for p in CLASS
        }


def test_names_stay_text_in_spreadsheets_and_one_notebook_meets_a_threshold(tmp_path):
    course = spread_course(tmp_path)
    write_rows(tmp_path / "roster.csv", [["id", "name"], ["s1", '=HYPERLINK("x","y")'], ["@s2", "+1+1"]])
    course.generate().submit("s1", course.notebook("s1", q1_variance="q1_variance = 5", q1_meaning=""))
    course.grade("--threshold", 41, submissions="submissions/s1.ipynb", expect=1)
    course.sheet.folder.marks.write_text("student,question,part,score,comment\n@s2,,,0,Handed in nothing\n")
    course.grade("--threshold", 40, submissions="submissions/s1.ipynb")
    covary("export", "hw1", "graded", "canvas", cwd=tmp_path)
    for table in course.graded.rglob("*.csv"):
        assert not any(cell.startswith(("=", "+", "@")) for row in read_rows(table) for cell in row), table
    assert read_rows(course.graded / "export/canvas.csv")[1][0] == '\'=HYPERLINK("x","y")'
