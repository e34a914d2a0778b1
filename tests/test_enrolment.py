"""Changes to the class after issue, and what can go wrong while a sheet is written."""

import errno
import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from grader.course.key import Folder
from grader.deliver.generate import Generation
from grader.locks import locked
from tests.course import covary_here, files_in

SHEET = Folder(Path("hw1"))
CLASS = "id,name\n00123,Ann Lee\n00456,Bo Kim\n"


def generate(*args, roster=CLASS, expect=0):
    Path("roster.csv").write_text(roster)
    return covary_here("generate", "hw1.toml", "--roster", "roster.csv", "--out", "hw1", *args, expect=expect)


def enrolled():
    return [student.id for student in SHEET.read_key().students]


def stored():
    return {name: content for name, content in files_in(SHEET.root).items() if not name.endswith(".lock")}


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hw1.toml").write_text('name = "hw1"\n[[question]]\nexercise = "covariance-table"\n')
    generate()


def test_a_second_command_on_a_sheet_is_refused():
    before = stored()
    with locked(SHEET.private):
        assert "another Covary command" in generate("--redraw", "00123", expect=2)
        assert "another Covary command" in covary_here("handout", "hw1", expect=2)
    assert stored() == before


def test_a_refused_first_run_leaves_no_folder():
    shutil.rmtree("hw1")
    generate("--drop", "nobody", expect=2)
    assert not SHEET.root.exists()


def test_a_variant_from_another_seed_is_not_silently_drawn_again():
    SHEET.key.write_text(json.dumps(json.loads(SHEET.key.read_text()) | {"seed": "another"}))
    before = stored()
    assert "00123.json: was not drawn with" in generate(expect=2)
    assert stored() == before


def test_a_key_with_no_students_is_named_and_can_be_filled_again():
    before = stored()
    SHEET.key.write_text(json.dumps(json.loads(SHEET.key.read_text()) | {"students": []}))
    for command in (["handout", "hw1"], ["grade", "hw1", "."], ["export", "hw1", ".", "canvas"]):
        assert "key.json: has no students" in covary_here(*command, expect=2)
    generate()
    assert stored() == before


def test_a_full_disk_is_named_and_the_next_run_finishes(monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        assert "key.json: No space left on device. Make room" in generate(roster=CLASS + "7,Cy\n", expect=2)
    assert "Wrote 1 handout" in generate(roster=CLASS + "7,Cy\n")


@pytest.mark.parametrize(
    "roster",
    [
        "id,name\n123,Ann Lee\n456,Bo Kim\n789,Cy\n",
        'id,name\n0000123,"Lee, Ann"\n456.0,Bo Kim-Park\n789,Cy\n',
        "id\n123\n456\n789\n",
        "id,name,Student number\nann,Ann Lee,123\nbo,Bo Kim,456\n789,Cy,789\n",
    ],
)
def test_a_roster_with_other_ids_enrols_nobody_twice(roster):
    assert "is 00123" in generate(roster=roster)
    assert enrolled() == ["00123", "00456", "789"]


def test_an_id_that_may_be_another_persons_is_asked_about():
    assert "enrolled as '00123' (Ann Lee)?" in generate(roster="id,name\n123,Cy Roe\n", expect=2)
    generate(roster=CLASS + "123,Cy Roe\n")
    assert enrolled() == ["00123", "00456", "123"]


def test_a_dropped_student_stays_dropped_until_readmitted():
    before, codes = stored(), SHEET.read_key().codes()
    assert "still enrolled (--drop ID removes one): 00456" in generate(roster="id,name\n00123,Ann Lee\n")
    generate("--drop", "00456")
    assert "still dropped (--readmit ID undoes that): 00456" in generate(roster=CLASS.replace("00", ""))
    assert (enrolled(), SHEET.read_key().codes()) == (["00123"], codes)
    assert "leave no students" in generate("--drop", "00123", expect=2)
    assert "who is dropped" in generate("--redraw", "00456", expect=2)
    generate("--readmit", "00456")
    assert stored() == before


@pytest.mark.parametrize("interrupted", [False, True])
def test_what_was_made_for_posting_follows_a_redraw(monkeypatch, interrupted):
    Path("worksheet.csv").write_text("Identifier,Full name,ID number\nParticipant 1,Ann Lee,00123\n")
    covary_here("handout", "hw1")
    covary_here("handout", "hw1", "--moodle", "worksheet.csv")
    old = SHEET.pickup_page.read_bytes()
    if interrupted:
        with monkeypatch.context() as patch:
            patch.setattr(Generation, "write_for", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
            generate("--redraw", "00123", expect=130)
        assert SHEET.pickup_page.read_bytes() == b""
        assert "run it again" in covary_here("handout", "hw1", expect=2)
    assert generate(*([] if interrupted else ["--redraw", "00123"])).count("Rebuilt") == 2
    rebuilt = SHEET.pickup_page.read_bytes()
    covary_here("handout", "hw1")
    assert old != rebuilt == SHEET.pickup_page.read_bytes()
    with ZipFile(SHEET.moodle_handouts) as archive:
        assert [archive.read(name) for name in archive.namelist()] == [
            Path("hw1/handouts/00123/hw1.ipynb").read_bytes()
        ]
    assert "Rebuilt" not in generate()
