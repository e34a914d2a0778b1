"""`covary term`: totals, missing work and repeated slips, and that no score passes as final too soon."""

import json
import shutil
from pathlib import Path

import pytest

from grader.errors import InputError
from grader.results.term import Term
from tests.course import Course, covary, rows

STORED = Path(__file__).parent / "stored"
HEADER = "student,question,part,score\n"
FLIPPED = "q1_r_full = -q1_data['x'].corr(q1_data['y'])"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Two sheets of 6 points. `both` has a slip in each, `away` misses one, and `joined` is not on the first roster."""
    root = tmp_path_factory.mktemp("term")
    first = ["both", "away", "unmarked", "held"]
    for name, students in (("one", first), ("two", [*first, "joined"])):
        course = Course(root / name, ["correlation-limits"], students).generate()
        for student in set(students) - ({"away"} if name == "two" else set()):
            cells = {"both": {"q1_r_full": FLIPPED}, "held": {"q1_r_full": "import absent\nq1_r_full = absent.r"}}
            course.submit(student, course.notebook(student, **cells.get(student, {})))
        marked = "".join(f"{student},q1,explanation,1\n" for student in ("both", "away", "held"))
        marks = marked if name == "one" else "*,q1,explanation,drop"
        (course.root / "hw1/private/marks.csv").write_text(HEADER + marks)
        course.grade()
        course.graded.rename(course.root / name)
    return root


@pytest.fixture
def root(graded, tmp_path):
    return Path(shutil.copytree(graded, tmp_path / "moved"))


def statuses(root):
    return {person.standings[0].status for person in Term([root / "one/one"]).people}


def test_totals_missing_work_and_repeated_slips(root):
    output = covary("term", "one/one", "two/two", cwd=root)
    assert "5 students, 2 assignments. No final total yet: 2. With missing work: 2." in output
    assert "one does not list joined" in output
    table = {row["student"]: row for row in rows(root / "term/term.csv")}
    shown = ("one_score", "one_status", "two_score", "two_status", "total", "possible", "so_far", "missing")
    assert {student: [row[name] for name in shown] for student, row in table.items()} == {
        "both": ["5", "final", "4", "final", "9", "11", "9", "0"],
        "away": ["6", "final", "", "absent", "6", "11", "6", "1"],
        "unmarked": ["", "pending", "5", "final", "", "11", "5", "0"],
        "held": ["", "held", "", "held", "", "11", "0", "0"],
        "joined": ["", "not_listed", "5", "final", "5", "11", "5", "1"],
    }
    assert [student for student, row in table.items() if row["repeated_slips"]] == ["both"]
    assert f"{table['both']['repeated_slips']}&nbsp;×2" in (root / "term/term.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "file",
    [
        "hw1.toml",
        "hw1/private/marks.csv",
        "hw1/private/marks-new.csv",
        "hw1/private/extensions-anna.csv",
        "hw1/private/uploads/both/replacement.ipynb",
        "one/written/pending.csv",
    ],
)
def test_an_edit_since_the_grading_leaves_no_score_final(root, file):
    assert "final" in statuses(root)
    (root / "one" / file).parent.mkdir(parents=True, exist_ok=True)
    with (root / "one" / file).open("a") as edited:
        edited.write("\n# edited")
    assert statuses(root) == {"out_of_date"}
    assert f"{Path(file).name} changed" in Term([root / "one/one"]).notices[0]


def test_a_grading_that_was_cut_short_leaves_no_score_final(root):
    record = root / "one/one/records/students/away.json"
    record.write_text(json.dumps(json.loads(record.read_bytes()) | {"round": 2}))
    assert statuses(root) == {"out_of_date"}


def test_results_without_their_sheet_are_taken_as_published_and_it_says_so(root):
    shutil.rmtree(root / "one/hw1")
    assert statuses(root) == {"final", "held", "pending"}
    assert "its sheet was not found" in Term([root / "one/one"]).notices[0]


@pytest.mark.parametrize("name", ["format1", "format1-bank", "format2"])
def test_earlier_formats_give_the_scores_that_they_published(name):
    term = Term([STORED / name / "graded"])
    assert term.people
    for person in term.people:
        result = json.loads((STORED / name / f"graded/records/students/{person.student}.json").read_bytes())["result"]
        earned = result.get("override", sum(part["score"] for part in result["parts"]) - result.get("penalty", 0))
        is_pending = "pending" in result.get("flags", [])
        assert (person.standings[0].score, term.possible) == (pytest.approx(earned, abs=1e-3), result["possible"])
        assert (person.total is None) == is_pending


def test_a_wrong_folder_or_the_same_twice_is_refused(root):
    with pytest.raises(InputError, match="hw1: holds no results"):
        Term([root / "one/hw1"])
    with pytest.raises(InputError, match="Give each once"):
        Term([root / "one/one", root / "two/../one/one"])
