"""Grading tables of answers, as people type them and forms export them."""

import re
from datetime import datetime

import numpy as np
import pytest
import requests
from openpyxl import Workbook, load_workbook

from grader.core.kinds.labelled import Labelled, LabelledForm
from grader.core.kinds.number import Number, NumberForm
from grader.core.reading import Misread
from grader.core.tolerance import Precision
from grader.course.medium import PAPER
from grader.course.sheet import Sheet
from grader.grading.typed_values import Mangled, TypedValue
from grader.intake.answer_columns import Asked, answer_columns
from grader.run import machine_check
from grader.tables import has_headings, read_table
from tests.course import Course, covary_here, rows
from tests.desk import Desk
from tests.typed import grade, right_row, save, text_of

EXERCISES = ["slope-inference", "engel-curve", "correlation-limits"]
STUDENTS = ["007", "s2", "s3", "s4", "s5"]
LATE = '[late]\ndue = 2027-03-14T23:59:00\ntimezone = "America/New_York"\npercent_per_day = 10'


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("typed"), EXERCISES, STUDENTS, LATE).generate()
    course.right = {s: right_row(course.sheet, s) | {"q3_explanation": "-"} for s in STUDENTS}
    return course


@pytest.fixture
def course(issued, tmp_path, monkeypatch):
    """Any attempt at the sandbox fails the test."""
    monkeypatch.setattr(machine_check, "_failed_proof", lambda runner: pytest.fail("the sandbox was tried"))
    own = issued.copied_to(tmp_path / "course")
    own.file = own.root / "answers.csv"
    return own


def lost(course, student):
    """Apart from the written answer."""
    parts = course.parts(student).items()
    return {name: row["status"] for name, row in parts if row["status"] != "correct" and name != "q3_explanation"}


def workbook(path, table, formats=()):
    book = Workbook()
    for row in [list(table[0]), *(list(row.values()) for row in table)]:
        book.active.append(row)
    for (line, heading), number_format in dict(formats).items():
        book.active.cell(line, list(table[0]).index(heading) + 1).number_format = number_format
    book.save(path)
    return path


def test_a_table_is_marked_with_carrying_and_exported(course):
    right = course.right
    b, se = 1.1 * float(right["s2"]["q1_b"]), float(right["s2"]["q1_se"])
    commas = {key: text.replace(".", ",") for key, text in right["007"].items()} | {"id": "7"}
    table = [
        commas,
        right["s2"] | {"q1_b": f"{b:.4f}", "q1_t": f"{b / se:.4f}"},
        {"id": "s3"},
        right["s4"] | {"id": "x9"},
    ]
    grades = grade(course, save(course.file, table, ";"), "--solutions")
    assert lost(course, "007") == {}
    assert lost(course, "s2") == {"q1_b": "wrong", "q1_t": "carried"}
    assert [grades[student]["status"] for student in ("s3", "s4")] == ["absent"] * 2
    assert "answers.csv, row x9: Line 5: 'x9' is not an id" in course.output
    for student in ("s2", "s3"):
        text = re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", course.feedback(student))
        assert not re.search(r"Python|notebook|\bcell\b|\bq\d_\w", text)
    assert "1(iii)" in course.feedback("s2")

    (course.root / "hw1/private/files.csv").write_text('file,student\n"answers.csv, row x9",s4\n')
    grades = grade(course)
    assert "Not graded" not in course.output
    covary_here("export", course.root / "hw1", course.graded, "blackboard")
    exported = {row["Username"]: row["hw1"] for row in rows(course.graded / "export/blackboard.csv")}
    assert exported == {student: grades[student]["score"] for student in ("007", "s2", "s4")}
    covary_here("term", course.graded, "--out", course.root / "term")


def test_parts_that_paper_leaves_out_do_not_count_but_a_missing_column_holds(course):
    asked = (part for question in course.sheet.questions("s2", PAPER) for part in question.asked)
    on_paper = {"id": "s2"} | {part.variable: text_of(part) for part in asked if not part.written}
    (course.root / "hw1/private/marks.csv").write_text("student,question,part,score\ns2,q3,explanation,full\n")
    assert "held" in grade(course, save(course.file, [on_paper]))["s2"]["flags"]
    covary_here("print", course.root / "hw1", "--jobs", 1)
    result = grade(course)["s2"]
    assert float(result["score"]) == pytest.approx(float(result["possible"]))
    assert re.search("cannot carry them: .*q2_elasticity, q2_family_food", course.output)

    on_paper["slope"] = on_paper.pop("q1_b")
    assert "held" in grade(course, save(course.file, [on_paper]))["s2"]["flags"]
    assert "1 had no column for q1_b" in course.output

    with_software = {key: text for key, text in course.right["s2"].items() if key != "q2_family_food"}
    assert "parts_left_off" not in grade(course, save(course.file, [with_software]))["s2"]["flags"]
    assert "1 had no column for q2_family_food" in course.output


def test_what_a_typist_puts_in_the_wrong_line_or_column_of_a_paper_is_held(course):
    covary_here("print", course.root / "hw1", "--jobs", 1)
    parts = {s: [p for question in course.sheet.questions(s, PAPER) for p in question.parts.values()] for s in STUDENTS}
    own = {s: {"id": s} | {p.variable: course.right[s][p.variable] for p in parts[s] if not p.left_out} for s in parts}
    supplied = {part.variable: text_of(part) for part in parts["s2"] if part.supplied}
    unasked = [part for part in parts["s3"] if part.left_out and not part.supplied]
    first_question = {name: text for name, text in own["s5"].items() if name.startswith("q1_")}
    stray = {part.variable: "" for part in unasked} | {unasked[0].variable: "77"}
    table = [own["s2"] | supplied, own["s3"] | stray, own["s4"] | first_question, own["007"]]
    grades = grade(course, save(course.file, table))
    assert supplied
    assert grades["s2"]["score"] == grades["007"]["score"]
    assert [student for student, row in grades.items() if "held" in row["flags"]] == ["s3", "s4"]
    assert f"1 had an answer to {unasked[0].label}, which their paper did not ask" in course.output
    assert "1 had answers that fit the paper of s5 in the table (s4)" in course.output


def test_exchanged_columns_are_held(course):
    row = course.right["s2"]
    grades = grade(course, save(course.file, [row | {"q1_b": row["q1_se"], "q1_se": row["q1_b"]}]))
    assert "held" in grades["s2"]["flags"]
    assert "exchanged with another" in course.output


def test_solutions_name_no_file_and_a_hold_names_its_cell(course):
    grade(course, save(course.file, [course.right["s2"] | {"q1_b": "12 kg", "q1_se": "3 kg"}]), "--solutions")
    assert "1 had an answer that cannot be read under 1(ii) in the table (s2)" in course.output
    assert "too long to show" in course.feedback("s2")
    assert "_data.csv" not in course.feedback("s2")


def test_a_column_that_nobody_has_typed_holds_and_another_table_fills_it(course):
    grades = grade(course, save(course.file, [row | {"q1_se": ""} for row in course.right.values()]))
    assert all("held" in row["flags"] for row in grades.values())
    rest = [{"id": student, "1(i)": "", "1(ii)": row["q1_se"]} for student, row in course.right.items()]
    grades = grade(course, save(course.root / "rest.csv", rest))
    assert not any("held" in row["flags"] or lost(course, student) for student, row in grades.items())


def test_a_corrected_table_replaces_its_rows_and_drops_nobody(course):
    right = course.right
    grade(
        course, save(course.file, [right["007"] | {"q1_b": "5"}, right["s2"] | {"id": "s3"}, right["s4"], right["s5"]])
    )
    grades = grade(course, save(course.file, [right["007"], right["s2"], {"id": "s5"}]))
    assert lost(course, "007") == lost(course, "s2") == lost(course, "s4") == {}
    assert grades["s3"]["status"] == "absent"
    assert [("row_gone" in grades[s]["flags"], "held" in grades[s]["flags"]) for s in ("s4", "s5")] == [(1, 0), (1, 1)]

    grade(course, save(course.root / "appeal.csv", [{"id": "s2", "q1_b": "-"}]))
    grades = grade(course, save(course.file, [right["007"], right["s2"], {"id": "s5", "q1_b": "absent"}]))
    assert lost(course, "s2") == {"q1_b": "missing"}
    assert grades["s5"]["status"] == "absent"


def test_what_a_spreadsheet_or_a_typist_spoiled_is_held(course):
    right = course.right
    share = {"id": 7, "q2_food_change_pct": float(right["007"]["q2_food_change_pct"]) / 100}
    table = [right["007"] | share, right["s2"] | {"q1_b": datetime(2027, 3, 4)}, right["s3"] | {"q1_t": "=B4/C4"}]
    table += [right["s4"] | {"q1_b": "no idea"}, right["s5"], right["s5"] | {"q1_b": "3"}]
    grades = grade(course, workbook(course.root / "answers.xlsx", table, {(2, "q2_food_change_pct"): "0.00%"}))
    assert lost(course, "007") == {}
    assert [student for student, row in grades.items() if "held" in row["flags"]] == ["s2", "s3", "s5"]
    for cause in ("a date or time", "a formula with no saved value", "two rows that differ"):
        assert f"1 had {cause}" in course.output


def test_a_formula_with_no_value_is_named_in_any_table(tmp_path, caplog):
    file = workbook(tmp_path / "marks.xlsx", [{"student": "s1", "score": "=1+1"}])
    assert read_table(file, has_headings(["student"]), "").rows[0].cells == ["s1", ""]
    assert "the formulas in B2 have no saved value" in caplog.text


def test_a_bare_decimal_comma_cannot_shift_a_row_unseen(course):
    course.file.write_text("id,q1_b,q1_se,q1_t\ns2,1.5,2,\ns3,1,5,2,\n")
    grade(course, course.file)
    assert re.search(r"1 had a row with more cells than headings.*\(s3\)", course.output)


def test_google_forms(course, caplog):
    def response(time, student, **changes):
        answers = {f"{key}: Give the value.": text for key, text in (course.right[student] | changes).items()}
        del answers["id: Give the value."]
        scores = {f"{heading} [Score]": "-- / 0" for heading in answers}
        about = {"Timestamp": time, "Username": f"{student}@example.edu", "Total score": "0.00 / 0", "Mood": "fine"}
        return about | answers | scores

    table = [response("2027/03/15 1:06:03 AM EDT", "s2"), response("2027/03/14 3:00:00 PM EDT", "s2", q1_b="9")]
    table += [response(f"2027/03/{day} 3:00:00 PM EDT", "s3") for day in (14, 16)]
    grades = grade(course, save(course.file, table))
    assert lost(course, "s2") == lost(course, "s3") == {}
    assert (grades["s2"]["flags"], grades["s3"]["flags"]) == ("several_attempts late", "")
    assert "names no single part: 'Mood'." in caplog.text


def test_microsoft_forms_response_numbers_are_not_ids(course):
    def response(number, student, typed_id, day):
        parts = [part for question in course.sheet.questions(student) for part in question.parts.values()]
        answers = {f"{part.label} Your answer": course.right[student][part.variable] for part in parts}
        times = {"Startzeit": "3/1/27 9:00:00", "Fertigstellungszeit": f"3/{day}/27 10:00:00"}
        about = {
            "ID": number,
            **times,
            "E-Mail": "anonymous",
            "Name": f"Student {student}",
            "Your student ID": typed_id,
        }
        return about | answers | {f"Punkte – {heading}": "0" for heading in answers}

    table = [response(7, "s2", "S2", 2), response(8, "s3", "s3", 15), response(9, "s4", "s5", 2)]
    grades = grade(course, save(course.file, table))
    assert [row["status"] == "graded" for row in grades.values()] == [False, True, True, False, False]
    assert (lost(course, "s2"), grades["s2"]["flags"], grades["s3"]["flags"]) == ({}, "", "late")
    assert "could be from s4 or s5" in course.output


def test_a_code_that_is_not_the_students_holds(course):
    code = course.sheet.key.code
    table = [
        course.right["s2"] | {"code": code("s2").lower().replace("-", "")},
        course.right["s3"] | {"code": code("s4")},
    ]
    grades = grade(course, save(course.file, [*table, course.right["s5"] | {"id": "", "code": code("s5")}]))
    assert [student for student, row in grades.items() if "held" in row["flags"]] == ["s3"]
    assert "identified_by_code" in grades["s5"]["flags"]


def test_spare_papers_in_a_pool_through_the_blank_workbook(tmp_path):
    course = Course(tmp_path, ["ols-line"], ["s1", "s2"])
    pool = 'name = "hw1"\n[[question]]\nexercise = ["ols-line", "correlation"]\npoints = 4\n'
    (tmp_path / "hw1.toml").write_text(pool)
    course.generate()
    covary_here("print", tmp_path / "hw1", "--spares", 6, "--jobs", 1)
    sheet = Sheet.open(tmp_path / "hw1")
    exercise_of = {who: sheet.key.exercise_of(who, "q1") for who in ("s1", "s2", *sheet.spares.values())}
    other = next(code for code, spare in sheet.spares.items() if exercise_of[spare] != exercise_of["s1"])
    alike = next(code for code, spare in sheet.spares.items() if exercise_of[spare] == exercise_of["s2"])
    book = load_workbook(file := tmp_path / "hw1/print/answers.xlsx")
    lines = {row[2].value: row[0].row for row in book.active.iter_rows()}
    for code, spare in sheet.spares.items():
        unshaded = [cell for cell in book.active[lines[code]][3:] if not cell.fill.fill_type]
        assert len(unshaded) == len(sheet.questions(spare, PAPER)[0].asked)
    book.active.cell(lines[other], 1, "s1")
    for line, code in ((lines[other], other), (lines[sheet.key.code("s2")], alike)):  # Nobody typed s2's new code.
        for column, part in enumerate(sheet.questions(sheet.spares[code], PAPER)[0].asked, 4):
            book.active.cell(line, column, text_of(part))
    book.save(file)
    grades = grade(course, file)
    assert (grades["s1"]["score"], grades["s1"]["flags"]) == ("4", "spare_variant")
    assert f"1 had answers that fit the spare paper {alike}" in course.output

    first = next(iter(course.parts("s1").values()))
    (tmp_path / "hw1/private/marks.csv").write_text(f"student,question,part,score\ns1,q1,{first['part']},0\n")
    assert float(grade(course)["s1"]["score"]) == pytest.approx(4 - float(first["possible"]), abs=1e-3)


def test_the_desk_takes_a_table_for_one_student(course):
    grade(course, save(course.file, [course.right["s2"] | {"q1_b": "04-Mar"}]))
    fix = save(course.root / "fix.csv", [{"q1_b": course.right["s2"]["q1_b"]}])
    with Desk(course.root, "Ann") as desk:
        assert "04-Mar" in requests.get(f"{desk.address}student?id=s2").text
        origin = {"Origin": "/".join(desk.address.split("/")[:3])}
        for student in ("s2", "s3"):
            sent = {"notebook": (fix.name, fix.read_bytes())}
            done = requests.post(
                f"{desk.address}upload", {"student": student}, files=sent, headers=origin, allow_redirects=False
            )
            assert done.status_code == 303
    grades = grade(course)
    assert (lost(course, "s2"), "held" in grades["s2"]["flags"], "held" in grades["s3"]["flags"]) == ({}, False, True)


def test_a_students_own_table_speaks_for_nobody_else(course):
    (folder := course.root / "download/s2").mkdir(parents=True)
    save(folder / "answers.csv", [course.right["s2"], course.right["s3"]])
    grades = grade(course, folder.parent)
    assert (lost(course, "s2"), grades["s2"]["status"], grades["s3"]["status"]) == ({}, "graded", "absent")


@pytest.mark.parametrize(
    ("text", "said"), [("id,a,b\ns2,1,2\n", "headed like q1_b or 1(i)"), ("q1_b,q1_t\n1,2\n", "whose")]
)
def test_a_table_that_cannot_be_read_is_refused_before_it_is_kept(course, text, said):
    course.file.write_text(text)
    grade(course, course.file, expect=2)
    assert said in course.output
    assert not course.graded.exists()


@pytest.mark.parametrize(
    ("headings", "meant"),
    [
        (["Q1 B", "q1_b_new", "q1_b_nwe"], [("q1_b", ""), ("q1_b_new", ""), None]),
        (["1(i) Use q1_b_new", "Use q1_b for q1_b_new", "11(i)", "Q1. B is"], [("q1_b", ""), None, None, None]),
        (["1.ii", "Question 1 (iii): the list"], [("q1_b_new", ""), ("q1_e", "")]),
        (["q1_e_1", "q1_e[2]", "1(iii) Residuals [third]"], [("q1_e", "1"), ("q1_e", "2"), ("q1_e", "third")]),
    ],
)
def test_headings(headings, meant):
    layout = (Asked("q1_b", "1(i)", False), Asked("q1_b_new", "1(ii)", False), Asked("q1_e", "1(iii)", True))
    found = answer_columns(tuple(headings), layout)
    assert [found.get(at) for at in range(len(headings))] == meant


def read(cells, right, commas=False, shown=0):
    if isinstance(right, dict):
        kind, form = Labelled(Precision()), LabelledForm(places=4, labels=tuple((label,) for label in right))
    else:
        kind, form = (
            Number(Precision()),
            NumberForm(places=4, length=np.size(right) if np.ndim(right) else None, shown=shown),
        )
        right = np.array(right, dtype=float)
    return TypedValue(kind, form, right, commas).raw(cells if isinstance(cells, dict) else {"": cells})


@pytest.mark.parametrize(
    ("cells", "right", "commas", "value"),
    [
        ("1,234", 1.3, False, 1.234),
        ("1,234", 1300, False, 1234),
        ("1,234", 1300, True, 1.234),
        ("1.234", 1300, False, 1.234),
        ("1.234", 1300, True, 1234),
        ("−1 234,5", 1, False, -1234.5),
        ("１．５", 1, False, 1.5),
        ("7,5 %", 1, False, 0.075),
        ("= 2.5 x 10^-3", 1, False, 0.0025),
        ("1,5 2,5", [1, 2], True, [1.5, 2.5]),
        ("1,5, 2,5", [1, 2], True, [1.5, 2.5]),
        ("[1.5,2.5]", [1, 2], False, [1.5, 2.5]),
        ("1.5; ; 3", [1, 2, 3], False, [1.5, None, 3]),
        ("1.5; 2; ", [1, 2, 3], False, [1.5, 2, None]),
        ({"2": "5", "1": "4"}, [1, 2], False, [4, 5]),
        ("x = 0,4; const = 2", {"Intercept": 1.0, "x": 1.0}, True, [2, 0.4]),
        ({"x": "4", "Intercept": ""}, {"Intercept": 1.0, "x": 1.0}, False, [None, 4]),
    ],
)
def test_numbers_as_people_type_them(cells, right, commas, value):
    assert read(cells, right, commas) == value


def test_entries_that_the_question_shows_may_be_left_out():
    assert read("7; 8", [1, 2, 3, 4], shown=2) == read({"3": "7", "4": "8"}, [1, 2, 3, 4], shown=2) == [1, 2, 7, 8]


@pytest.mark.parametrize(
    ("cells", "right"),
    [
        *((text, 1.0) for text in ("04-Mar", "Mar-04", "01. Mai", "3/4/2027", "2027-01-02", "#DIV/0!", "1" * 10_001)),
        ("1,5; 2,5", [1, 2, 3, 4]),
        ("1,5 2,5", [1, 2, 3, 4]),
        ({"1": "4"}, [1, 2]),
        ({"1": "4", "2": "5", "3": "6"}, [1, 2]),
    ],
)
def test_what_cannot_be_known_is_not_guessed(cells, right):
    with pytest.raises((Mangled, Misread)):
        read(cells, right)
