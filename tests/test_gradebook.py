"""The files that platforms import: gradebooks, feedback and handouts."""

import io
import json
import zipfile

import pytest

from grader.course.roster import read_class_table, read_roster, read_worksheet
from grader.errors import InputError
from grader.export.feedback_zip import write_feedback_zip
from grader.export.folder import ExportFolder
from grader.export.gradebook import write_gradebook
from grader.platforms import PLATFORMS
from grader.platforms.moodle import write_handouts
from grader.results.finding import PartResult
from grader.results.result import Result
from tests.hand_ins import SIMPLE
from tests.platforms import (
    GRADEBOOKS,
    PEOPLE,
    WORKSHEETS,
    HandIn,
    collected,
    download,
    read_rows,
    write_folder,
    write_foreign_worksheet,
    write_roster,
    write_rows,
    write_worksheet,
    write_zip,
    zipped,
)

RESULTS = [
    Result("graded", 10, [PartResult("q1", "a", "wrong", 8.5, 10)], student="00123"),
    Result("graded", 10, [PartResult("q1", "a", "pending", 0, 10)], student="00124"),
    Result("failed", 10, student="00125"),
    Result("graded", 10, student="00126", override=0),
]


@pytest.fixture
def export(tmp_path):
    def export(platform, students=SIMPLE, template=None, column=None, results=RESULTS, separator=","):
        out = tmp_path / "import.csv"
        options = {"title": "hw 1", "possible": 10, "out": out, "template": template, "column": column}
        notices = write_gradebook(PLATFORMS[platform], results, students, **options)
        return read_rows(out, separator), " ".join(notices)

    return export


@pytest.mark.parametrize("platform", GRADEBOOKS)
@pytest.mark.parametrize("roster", ["exported", "simple"])
def test_only_final_scores_change_the_instructors_file(export, tmp_path, platform, roster):
    template = write_roster(platform, tmp_path / "gradebook.csv")
    rows, notices = export(platform, SIMPLE if roster == "simple" else read_roster(template), template)
    before = read_class_table(template)
    changes = [
        (next(cell for cell in row if "0012" in cell).strip("#"), heading[:3], new)
        for old_row, row in zip(before.rows, rows[1:], strict=True)
        for heading, old, new in zip(before.header, old_row.cells, row, strict=True)
        if old != new.strip() and heading != "Last modified (grade)"
    ]
    heading = "Gra" if platform == "moodle" else "HW1"
    assert (rows[0], changes) == (before.header, [("00123", heading, "8.5"), ("00126", heading, "0")])
    assert notices.partition(" Upload the CSV")[0] == (
        "No score is exported for 00124: waiting for a person's marks. No score is exported for 00125: failed."
    )


@pytest.mark.parametrize(
    ("platform", "expected"),
    [
        ("canvas", [["Student", "ID", "Section", "hw 1"], ["Doe, Jane", "501", "", "8.5"]]),
        ("moodle", [["Email address", "hw 1"], ["jdoe@example.edu", "8.5"]]),
        ("blackboard", [["Username", "hw 1"], ["jdoe", "8.5"]]),
        ("brightspace", [["Username", "hw 1 Points Grade", "End-of-Line Indicator"], ["#jdoe", "8.5", "#"]]),
    ],
)
def test_the_least_import_file(export, tmp_path, platform, expected):
    rows, _ = export(platform, read_roster(write_roster(platform, tmp_path / "roster.csv")))
    assert (rows[:2], len(rows)) == (expected, 3)


@pytest.mark.parametrize("platform", GRADEBOOKS)
def test_other_points_on_the_platform_are_pointed_out(export, tmp_path, platform):
    _, notices = export(platform, template=write_roster(platform, tmp_path / "gradebook.csv", points=100))
    assert "is out of 100" in notices


def test_choosing_the_column(export, tmp_path):
    template = write_roster("canvas", tmp_path / "gradebook.csv")
    rows, notices = export("canvas", template=template, column="hw0")
    assert [row[5] for row in rows[3:7]] == ["8.5", "4.00", "4.00", "0"]
    assert "earlier entry is replaced for 00123, 00126" in notices
    with pytest.raises(InputError, match=r"--column: 'HW0 \(4566\)', 'HW1 \(4567\)'"):
        export("canvas", template=template, column="HW2")


def test_canvas_decimal_commas_are_kept_and_namesakes_not_guessed(export, tmp_path):
    rows = [["Student", "ID", "SIS Login ID", "HW1 (1)"], ["Points Possible", "", "", "10,00"]]
    rows += [["Doe, Jane", 1, "a", ""], ["Li, Wei", 2, "b", ""], ["=1+1", 3, "c", ""]]
    rows, notices = export("canvas", template=write_rows(tmp_path / "g.csv", rows, separator=";"), separator=";")
    assert [(row[0], row[3]) for row in rows[2:]] == [("Doe, Jane", "8,5"), ("Li, Wei", ""), ("=1+1", "")]
    assert "fits 00126" in notices


def test_another_courses_gradebook_is_refused(export, tmp_path):
    with pytest.raises(InputError, match="none of the graded students"):
        export("canvas", template=write_roster("canvas", tmp_path / "gradebook.csv", people=PEOPLE[1:2]))


def returned(tmp_path, platform, hand_ins):
    files = download(platform, hand_ins)
    submissions = collected(write_zip(tmp_path / "in.zip", files), tmp_path, SIMPLE).submissions
    results = [Result("graded", 1, student=student, platform=each.platform) for student, each in submissions.items()]
    pages = write_folder(tmp_path / "feedback", {f"{p.id}.html": f"<p>For {p.id}</p>".encode() for p in PEOPLE})
    notices = write_feedback_zip(PLATFORMS[platform], results, pages, tmp_path / "out.zip")
    return list(files), zipfile.ZipFile(tmp_path / "out.zip"), notices


def test_moodle_feedback_reuses_the_downloads_folders(tmp_path):
    names, archive, _ = returned(tmp_path, "moodle", [HandIn(person, b"") for person in PEOPLE[:2]])
    assert archive.namelist() == [name.replace("hw1.ipynb", "feedback.html") for name in names]
    assert archive.read(archive.namelist()[1]) == b"<p>For 00124</p>"


def test_canvas_feedback_on_a_notebook_is_a_notebook(tmp_path):
    names, archive, _ = returned(tmp_path, "canvas", [HandIn(PEOPLE[0], b"")])
    assert "For 00123" in str(json.loads(archive.read(names[0]))["cells"])


def test_canvas_feedback_on_other_files(tmp_path):
    hand_ins = [HandIn(PEOPLE[0], zipped({"a.ipynb": b""}), "a.zip"), HandIn(PEOPLE[1], b"", "a.pdf")]
    names, archive, notices = returned(tmp_path, "canvas", hand_ins)
    assert zipfile.ZipFile(io.BytesIO(archive.read(names[0]))).read("feedback.html") == b"<p>For 00123</p>"
    assert (archive.namelist(), "00124" in notices[-1]) == (names[:1], True)


def test_moodle_handouts(tmp_path):
    handouts = write_folder(tmp_path / "handouts", {f"{p.id}/hw1.ipynb": p.id.encode() for p in PEOPLE})
    worksheet = write_worksheet(tmp_path / "worksheet.csv", PEOPLE[2:])
    notices = write_handouts(handouts, SIMPLE[1:], read_worksheet(worksheet), tmp_path / "out.zip")
    archive = zipfile.ZipFile(tmp_path / "out.zip")
    assert {name: archive.read(name) for name in archive.namelist()} == {
        "Wei Li_70503_assignsubmission_file_/hw1.ipynb": b"00125",
        "Wei Li_70504_assignsubmission_file_/hw1.ipynb": b"00126",
    }
    assert notices == ["No handout for 00124: no single participant fits."]


def test_other_cells_go_back_exactly_and_an_excused_student_stays_so(export, tmp_path):
    notes = ["- see me", "+1 bonus", " two\nlines ", '="007"', "'-x", "@home", "Zoe\u0308"]
    rows = [["Student", "ID", "SIS User ID", "HW1 (1)", *"abcdefg"], ["    Points Possible", "", "", "10", *[""] * 7]]
    rows += [["Doe, Jane", "1", "00123", "", *notes], ["Li, Wei", "2", "00126", "EX", *notes]]
    written, notices = export("canvas", template=write_rows(tmp_path / "g.csv", rows))
    rows[2][3] = "8.5"
    assert (written, "00126: excused" in notices) == (rows, True)


@pytest.mark.parametrize("language", WORKSHEETS)
def test_moodle_takes_the_grades_even_after_a_feedback_file(export, tmp_path, language):
    template = write_foreign_worksheet(tmp_path / "w.csv", language)
    (_, row), notices = export("moodle", template=template)
    expected = read_rows(template)[1]
    expected[4], expected[8] = "8.5", "2099-12-31 00:00"
    assert (row, "Upload the CSV file first" in notices, "is out of" in notices) == (expected, True, False)


def test_anonymous_moodle_rows_are_filled_and_locked_ones_named(export, tmp_path):
    rows = [["Identifier", "Grade", "Grade can be changed", "Last modified (grade)"], ["Participant 7", "", "No", "-"]]
    result = Result("graded", 10, student="00123", override=3, platform={"moodle_participant": "7"})
    rows, notices = export("moodle", template=write_rows(tmp_path / "w.csv", rows), results=[result])
    assert (rows[1][1], "Moodle will skip 00123" in notices) == ("3", True)


def test_no_export_outlives_its_results(tmp_path):
    exports = ExportFolder(tmp_path)
    exports.clear_stale(RESULTS)
    write_folder(exports.root, {"canvas.csv": b"", "moodle-feedback.zip": b"", "mine.txt": b""})
    assert exports.clear_stale(RESULTS) == []
    exports.clear_stale(RESULTS[1:])
    assert [file.name for file in exports.root.glob("[!.]*")] == ["mine.txt"]
