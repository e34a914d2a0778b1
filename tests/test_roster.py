"""Rosters and Moodle's worksheets, as platforms export them."""

from datetime import datetime

import msgspec
import pytest

from grader.course.roster import Student, read_roster, read_worksheet
from grader.errors import InputError
from tests.platforms import GRADEBOOKS, PEOPLE, WORKSHEETS, write_foreign_worksheet, write_roster, write_rows


def roster(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    return read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize("platform", GRADEBOOKS)
def test_platform_exports(tmp_path, platform):
    students = read_roster(write_roster(platform, tmp_path / "export.xls"))
    assert [student.id for student in students] == [person.id for person in PEOPLE]
    assert students[1].name in ("Zoë O'Neil-Núñez", "O'Neil-Núñez, Zoë")
    assert msgspec.json.decode(msgspec.json.encode(students), type=list[Student]) == students


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,name\n007,Jane Doe", "007"),
        ("Student,Name\ns1,Jane Doe", "s1"),
        ("Student,Student ID\nJane Doe,007", "007"),
        ("Name,Surname,E-mail,Student No.\nJane,Doe,j@x.edu,7", "7"),
        (
            "First name,Last name,ID number,Institution,Department,Email address\nJane,Doe,,,,j@x.edu",
            "j@x.edu",
        ),
        ("First name,Last name,Email address,Groups\nJane,Doe,j@x.edu,A", "j@x.edu"),
        ("Identifier,Full name,Email address\nParticipant 12,Jane Doe,j@x.edu", "j@x.edu"),
        ("ID;Vollständiger Name;E-Mail-Adresse\nTeilnehmer/in12;Jane Doe;j@x.edu", "j@x.edu"),
        ("LastName,FirstName,ID,SIS Login ID,Section\nPoints Possible,,,,\nDoe,Jane,55,jd,A", "jd"),
    ],
)
def test_the_id_is_the_most_stable_one_given(tmp_path, text, expected):
    assert [(student.id, student.name) for student in roster(tmp_path, text)] == [(expected, "Jane Doe")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\nab,A\nAB,B", "line 3: the id 'AB' is also on line 2"),
        *(
            (f"id,name\n{bad},A", "line 2: the id .* cannot be a folder's name")
            for bad in ("../x", "a:b", "nul.x", "a.", ".a")
        ),
        ("id,name\n,Jane", "line 2: 'Jane' has no id"),
        ("id,name\n1.23457E+11,A", "rounded the id"),
        ("id,name\n", "no students"),
        ("name\nJane", "Expected the columns id,name"),
        ("id,name,ID\n1,A,2", "two columns"),
        ("Identifier,Full name,Status\nParticipant 1,Jane,x", "has no id"),
    ],
)
def test_bad_rosters(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        roster(tmp_path, text)


def test_a_row_of_totals_does_not_turn_participant_numbers_into_ids(tmp_path):
    text = "Identifier,Full name,Email address\nParticipant 1,A,a@x.edu\nParticipant 2,B,b@x.edu\nTotal,,"
    assert [student.id for student in roster(tmp_path, text)] == ["a@x.edu", "b@x.edu"]


def test_canvas_notes_are_not_students(tmp_path):
    text = "Student,ID,SIS User ID,Section,HW1 (1)\n,,,,Manual Posting (scores hidden from instructors)\n"
    assert [student.id for student in roster(tmp_path, f"{text}Points Possible,,,,10\nJane Doe,5,007,A,")] == ["007"]


@pytest.mark.parametrize("language", WORKSHEETS)
def test_moodle_worksheets_in_other_languages(tmp_path, language):
    worksheet = read_worksheet(write_foreign_worksheet(tmp_path / "w.csv", language))
    assert worksheet.people["12"] == Student("jdoe@example.edu", "Jane Doe", "jdoe@example.edu")
    assert worksheet.times == {"12": datetime(2026, 3, 3, 9, 5)}


def test_a_column_of_dates_under_an_unknown_heading_is_named(tmp_path):
    rows = [["Identifier", "Full name", "Abgegeben"], ["Participant 1", "Jane Doe", "3 March 2026, 9:05 AM"]]
    with pytest.raises(InputError, match="cannot tell whether 'Abgegeben' is the time of handing in"):
        read_worksheet(write_rows(tmp_path / "w.csv", rows))
