"""People's marks: reading them, remembering what they were for, and the score that follows."""

import copy
from types import SimpleNamespace

import openpyxl
import pytest

from grader.errors import InputError
from grader.results.decisions import Decisions
from grader.results.finding import Finding, PartResult
from grader.results.holds import Hold
from grader.results.marker_files import MarkerFiles
from grader.results.marks import Mark
from grader.results.rubric import Item
from grader.results.scoring import Rules, score, without_dropped

POSSIBLE = {("q1", "mean"): 2 / 3, ("q1", "why"): 2, ("q2", "why"): 4}
HEADER = "student,question,part,score,comment"


def found(why="Because.", **fields):
    parts = [
        PartResult("q1", "mean", "wrong", 0, 2 / 3, "by_n", "Use n - 1.", answer="3"),
        PartResult("q1", "why", "pending", 0, 2, answer=why, written=True),
        PartResult("q2", "why", "correct", 4, 4),
    ]
    return Finding("graded", 20 / 3, parts, notebook=why, **fields)


def scored(folder, rows, finding=None, possible=POSSIBLE, before=None, header=HEADER, student="s1"):
    finding = finding or found()
    (folder / "marks.csv").write_text(f"{header}\n{rows}", encoding="utf-8")
    marks = MarkerFiles(folder / "marks.csv", folder / "written/pending.csv", ["s1", "007"], possible).rows()
    rules = without_dropped(Rules(possible, sum(possible.values())), marks)
    points = possible | {("", ""): rules.total}
    records = SimpleNamespace(finding=lambda student: finding, applied_earlier=lambda student: {})
    decisions = Decisions(marks, folder / "memory.json", points, before or {}, records)
    decisions.require_agreement()
    decisions.note(records)
    untouched = copy.deepcopy(finding)
    result = score(student, "", finding, None, decisions.of(student), rules)
    assert finding == untouched
    return result


def test_marks_as_people_type_them(tmp_path):
    rows = 'S1,1,why,"1,5"\ns1,Q1,q1_why,,Close\ns1,q1,Mean,0.67\ns1,q2,why,,\n7,2,,1 of 2\n007,,,5,By email'
    mean, why, _ = scored(tmp_path, rows).parts
    assert (mean.status, mean.score, mean.diagnosis, mean.advice) == ("correct", pytest.approx(2 / 3), "", "")
    assert (why.status, why.score, why.comment) == ("partial", 1.5, "Close")
    other = scored(tmp_path, rows, student="007")
    assert (other.parts[2].score, other.score, other.comment) == (2, 5, "By email")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("8,q1,why,1", "line 2: '8' is not an id"),
        ("s1,q3,why,1", "line 2: there is no question 'q3'"),
        ("s1,q1,how,1", "Its parts are mean, why"),
        ("s1,q1,,1", "Its parts are mean, why"),
        ("s1,q1,why,2.5", "not between 0 and 2"),
        ("s1,q1,why,3 of 2.5", "not between 0 and 2.5"),
        ("s1,,,-1", "not between 0 and 6.66"),
        ("s1,q1,why,nan", "not a number"),
        ("s1,q1,why,1,5", "is the score 1,5"),
        ("s1,q1,why,1\ns1,1,why,2", "line 3: .*line 2 marks the same work"),
        ("s1,q1,why,drop", "only for the whole class"),
        ("*,,,5", "needs a question"),
    ],
)
def test_bad_marks(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        scored(tmp_path, rows)


def test_a_misspelt_heading_does_not_turn_parts_into_totals(tmp_path):
    with pytest.raises(InputError, match="expected the columns"):
        scored(tmp_path, "s1,q1,why,1", header="student,qestion,prt,score")


def test_every_marks_file_is_read_or_named(tmp_path):
    (tmp_path / "Marks-anna.csv").write_text("student;question;part;score;comment\ns1;q1;why;1,5;Fine")
    assert scored(tmp_path, "s1,q1,why,1.5,Good").parts[1].comment == "Fine\n\nGood"
    with pytest.raises(InputError, match=r"marks\.csv, line 2: .*Marks-anna\.csv, line 2"):
        scored(tmp_path, "s1,q1,why,1")
    book = openpyxl.Workbook()
    for sheet, row in ((book.active, ["s1", "q1", "mean", 0.5]), (book.create_sheet(), ["s1", "q2", "why", 3])):
        sheet.append(HEADER.split(","))
        sheet.append(row)
    book.save(tmp_path / "marks.xlsx")
    assert [part.score for part in scored(tmp_path, "").parts] == [0.5, 1.5, 3]
    (tmp_path / "marks-ben.ods").touch()
    with pytest.raises(InputError, match=r"marks-ben\.ods"):
        scored(tmp_path, "")


def test_a_mark_keeps_its_share_when_points_change_and_a_doubtful_one_asks(tmp_path):
    tenfold = {place: 10 * points for place, points in POSSIBLE.items()}
    assert scored(tmp_path, "s1,q1,why,2").parts[1].score == 2
    assert scored(tmp_path, "s1,q1,why,2,A new comment", possible=tenfold, before=POSSIBLE).parts[1].score == 20
    with pytest.raises(InputError, match="'1 of 2' or '1 of 20'"):
        scored(tmp_path, "s1,q1,why,1", possible=tenfold, before=POSSIBLE)
    assert scored(tmp_path, "s1,q1,why,15", possible=tenfold, before=POSSIBLE).parts[1].score == 15
    assert scored(tmp_path, "s1,q1,why,15", before=tenfold).parts[1].score == 1.5
    assert scored(tmp_path, "s1,q1,why,2,20", header="student,question,part,score,out_of").parts[1].score == 0.2


@pytest.mark.parametrize("row", ["s1,q1,why,2", "s1,,,6"])
def test_a_mark_waits_again_when_the_work_changes(tmp_path, row):
    assert not scored(tmp_path, row).withheld
    assert scored(tmp_path, row, found("For another reason.")).withheld
    assert not scored(tmp_path, row).withheld
    assert not scored(tmp_path, f"{row},Seen again", found("For another reason.")).withheld


@pytest.mark.parametrize(
    ("rows", "total", "possible", "waits"),
    [
        ("*,q1,mean,full\ns1,q1,mean,0\ns1,q1,why,1", 5 + 2 / 3, 20 / 3, False),
        ("all,q1,,drop", 4, 4, False),
        ("*,q2,why,drop\ns1,q2,why,3\ns1,q1,why,1", 1, 8 / 3, False),
        ("*,q1,why,1", 5, 20 / 3, True),
        ("*,q1,why,1\ns1,q1,why,2\n*,q2,why,1", 6, 20 / 3, False),
    ],
)
def test_a_row_for_the_whole_class(tmp_path, rows, total, possible, waits):
    result = scored(tmp_path, rows)
    assert (result.score, result.possible) == pytest.approx((total, possible), abs=1e-4)
    assert bool(result.withheld) == waits
    assert scored(tmp_path, rows, Finding("absent", 1), student="007").score is None


@pytest.mark.parametrize("row", ["s1,q1,mean,0", "s1,q1,mean,release", "s1,,,release", "*,,,release", "*,q1,mean,drop"])
def test_a_persons_word_releases_a_held_score(tmp_path, row):
    held = found(holds=[Hold("package", "stargazer", ["q1_mean"])])
    assert scored(tmp_path, "s1,q1,why,1\ns1,q1,mean,,Only a comment", held).flags == ["held"]
    assert not scored(tmp_path, f"s1,q1,why,1\n{row}", held).withheld


def test_a_rubric_item_counts_as_its_latest_edit_and_a_marker_can_replace_anothers_row(tmp_path):
    store = MarkerFiles(tmp_path / "marks.csv", tmp_path / "written/pending.csv", ["s1"], POSSIBLE)
    store.set_item("anna", Item("a1", "q1", "why", 1.5, 2, "Direction", "1", "1"))
    store.set_item("anna", Item("a2", "q1", "why", -0.5, 2, "=Causal words", "2", "2"))
    store.set_mark("anna", Mark("s1", "q1", "why", comment="See me", items=("a1", "a2")))
    why = scored(tmp_path, "").parts[1]
    assert (why.score, why.comment) == (1, "Direction\n=Causal words\nSee me")
    store.set_item("ben", Item("a1", "q1", "why", 20, 20, "All there", "1", "3"))
    assert scored(tmp_path, "").parts[1].score == 1.5
    store.set_mark("ben", Mark("s1", "q1", "why", 2, replaces=(store.rows()[0].signature,)))
    assert scored(tmp_path, "").parts[1].score == 2
    store.set_mark("anna", Mark("s1", "q1", "why", items=("a2",)))
    with pytest.raises(InputError, match=r"marks-ben.*marks-anna"):
        scored(tmp_path, "")


def test_only_a_total_grades_an_absent_student(tmp_path):
    result = scored(tmp_path, "s1,q1,why,1\ns1,q2,why,1", Finding("absent", 1))
    assert (result.score, result.flags) == (None, ["marks_not_applied"])
    result = scored(tmp_path, "s1,,,0,Not handed in", Finding("absent", 1))
    assert (result.score, result.comment, result.flags) == (0, "Not handed in", ["total_overridden"])
