import msgspec
import pytest

from grader.course.roster import Student, read_roster
from grader.errors import InputError
from tests.platforms import GRADEBOOKS, PEOPLE, write_roster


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
