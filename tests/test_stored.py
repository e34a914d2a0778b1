"""What users stored opens whole in every later release. Add a folder for a new format; never edit an old one."""

import json
import shutil
from collections import Counter
from pathlib import Path

import msgspec
import pytest

from benchmarks.replay import SAME, UNACCOUNTED, replay
from grader.course.key import Folder
from grader.files import write
from grader.intake.submission import Upload
from grader.results.folder import GradedFolder
from tests.course import SANDBOX_IF_ANY, covary, rows

FORMATS = sorted((Path(__file__).parent / "stored").iterdir())
BANK = Path(__file__).parent / "stored" / "format1-bank"


def holds(opened, stored):
    """Whether every stored value is in what was opened."""
    if isinstance(stored, dict):
        return all(key in opened and holds(opened[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(opened) == len(stored) and all(map(holds, opened, stored))
    return opened == stored


@pytest.mark.parametrize("stored", FORMATS, ids=lambda folder: folder.name)
def test_it_opens_whole_and_grades_the_same(stored, tmp_path):
    root = shutil.copytree(stored, tmp_path / "course")
    sheet = Folder(root / "hw1")
    for opened, file in ((sheet.read_key(), sheet.key), (sheet.read_student_key("s1"), sheet.student_key("s1"))):
        assert holds(json.loads(msgspec.json.encode(opened)), json.loads(file.read_bytes())), file
    before = shown_in(json.loads((root / "graded/records/students/s1.json").read_bytes()))
    (root / "nothing").mkdir()
    # With no notebook at hand, with a folder that lacks it, and with the notebook itself.
    for command in (
        ["export", "hw1", "graded", "brightspace"],
        ["grade", "hw1", "nothing", *SANDBOX_IF_ANY],
        ["grade", "hw1", "submissions", "--rerun", *SANDBOX_IF_ANY],
    ):
        if "export" in command and "basis" in json.loads((root / "graded/records/students/s1.json").read_bytes()):
            continue  # Such a record knows the exercises that made it, and asks for a grading once they change.
        covary(*command, cwd=root)
        parts = [row for row in rows(root / "graded/parts.csv") if row["student"] == "s1"]
        assert [(row["status"].replace("partial", "wrong"), float(row["score"])) for row in parts] == before[1]
        assert float(rows(root / "graded/grades.csv")[0]["score"]) == pytest.approx(before[0]) and before[0] > 0
        assert GradedFolder(root / "graded").record("s1").run.answers


def shown_in(record):
    """The total and the parts, read without Covary."""
    if "result" not in record:
        return record["shown"][0], [(s.replace("partial", "wrong"), n) for s, n in record["shown"][3].values()]
    result = record["result"]
    parts = [(part["status"], pytest.approx(part["score"], abs=1e-4)) for part in result["parts"]]
    return result.get("override", sum(part["score"] for part in result["parts"]) - result.get("penalty", 0)), parts


def test_giving_the_first_download_again_undoes_no_resubmission(tmp_path):
    root = shutil.copytree(FORMATS[0], tmp_path / "course")
    write(root / "again/s1.ipynb", (root / "submissions/s1.ipynb").read_bytes() + b"\n")
    for download in ("again", "submissions"):
        covary("grade", "hw1", download, *SANDBOX_IF_ANY, cwd=root)
    resubmitted = Upload((root / "again/s1.ipynb").read_bytes())
    assert GradedFolder(root / "graded").finding("s1").notebook == resubmitted.digest


def test_every_mark_that_changes_in_a_format_1_class_is_accounted_for():
    reasons = Counter(why for why, *_ in replay(BANK, *SANDBOX_IF_ANY))
    assert UNACCOUNTED not in reasons
    assert reasons[SAME] > 0.95 * reasons.total()


def test_a_format_1_sheet_takes_a_late_joiner(tmp_path):
    root = shutil.copytree(BANK, tmp_path / "course")
    issued = {file.name: file.read_bytes() for file in (root / "hw1/private/variants").iterdir()}
    for student in ("s1", "s2", "s3", "s4", "s5"):  # The sixth's is lost, and comes back from the key.
        write(root / "hw1" / "handouts" / student / "hw1.ipynb", "As issued.")
    (root / "roster.csv").write_text((root / "roster.csv").read_text() + "late,Late joiner\n")
    assert "Wrote 2 handouts" in covary("generate", "hw1.toml", "--roster", "roster.csv", "--out", "hw1", cwd=root)
    assert all((root / "hw1/private/variants" / name).read_bytes() == stored for name, stored in issued.items())
    shutil.rmtree(root / "submissions")
    for student in ("s6", "late"):
        shutil.copytree(root / "hw1/private/solutions" / student, root / "submissions" / student)
    covary("grade", "hw1", "submissions", *SANDBOX_IF_ANY, cwd=root)
    parts = rows(root / "graded/parts.csv")
    assert {row["status"] for row in parts if row["student"] in ("s6", "late")} == {"correct", "pending"}
    assert len({row["student"] for row in parts}) == 7


@pytest.mark.parametrize(("text", "words"), [('{"format": 99}', "newer Covary"), ('{"format": 1, "se', "damaged")])
def test_a_key_that_cannot_be_opened_is_named(tmp_path, text, words):
    root = shutil.copytree(FORMATS[0], tmp_path / "course")
    (root / "hw1/private/key.json").write_text(text)
    output = covary("grade", "hw1", "submissions", cwd=root, expect=2)
    assert "key.json" in output
    assert words in output
