"""Papers: their statistical tables, the markers' key, the spares, and the pages in a real browser."""

import pickle
import re

import openpyxl
import pytest
from scipy import stats

from grader.core.accepted import RIGHT, accepted
from grader.core.drawing import draw
from grader.core.look_up import CriticalTable
from grader.core.marking import mark_question
from grader.core.right_ranges import right_ranges
from grader.course import bank
from grader.course.medium import PAPER
from grader.course.question import Question
from grader.course.sheet import Sheet
from grader.deliver.paper import key_lines
from grader.deliver.paper_files import write_papers
from grader.deliver.printing import Printing
from grader.errors import InputError
from tests.course import Course, covary, rows
from tests.platforms import write_rows

NAME = '=1+1 <img src=x onerror="document.title=1"> $x$'
SEEDS = range(2)


def on_paper(name, seed):
    return Question(draw(bank.load(name), seed), medium=PAPER)


def read(question, title):
    """A printed table, as {row: {column: entry}}."""
    (grid,) = (grid for grid in question.reach.tables if title in grid.title)
    columns = [float(heading) for heading in grid.header[1:]]
    return {
        float(row[0].replace("∞", "inf")): dict(zip(columns, map(float, row[1:]), strict=True)) for row in grid.rows
    }


def assert_right(question, **answers):
    """With no margin to help."""
    assert answers.keys() <= {part.name for part in question.asked}
    verdicts = mark_question(question.variant, answers, margin=0)
    assert {part: verdicts[part].status for part in answers} == dict.fromkeys(answers, "correct"), answers


def normal_areas(question):
    table = read(question, "normal").items()
    above_zero = {round(row + column, 2): area for row, entries in table for column, area in entries.items()}
    return {-z: round(1 - area, 4) for z, area in above_zero.items()} | above_zero


@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_read_from_the_normal_and_binomial_tables_is_right(seed):
    question = on_paper("normal-and-binomial", seed)
    value, below = question.variant.value, normal_areas(question)
    story, mean, sd = value("story"), value("mean"), value("variance") ** 0.5
    z, low, high = (round((value(name) - mean) / sd * (1 + 1e-9), 2) for name in ("value", "low", "high"))
    area = value("share") if story["cut_side"] == "below" else 1 - value("share")
    chances = {k: entries[value("p")] for k, entries in read(question, "binomial").items()}
    assert_right(
        question,
        z=round((value("value") - mean) / sd, 4),
        p_tail=round(below[z] if story["side"] == "below" else 1 - below[z], 4),
        p_between=round(below[high] - below[low], 4),
        cutoff=round(mean + sd * min(below, key=lambda z: abs(below[z] - area)), 4),
        p_exactly=chances[value("k")],
        p_bound=round(sum(chances[k] for k in value("counted")), 3),
    )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("name", "estimate", "lost"), [("mean-interval", "mean", 1), ("slope-inference", "b", 2)])
def test_an_interval_and_a_decision_from_the_t_table_are_right(name, estimate, lost, seed):
    question = on_paper(name, seed)
    variant = question.variant
    centre, se, t = map(variant.right_answer, (estimate, "se", "t"))
    level = int(re.search(r"(\d+)% level", question.parts["reject"].prompt)[1]) / 100
    critical = read(question, "$t$")[len(variant.value("x")) - lost][level / 2]
    interval = [round(centre + side * critical * se, 4) for side in (-1, 1)]
    assert_right(question, se=se, t=t, interval=interval, reject="yes" if abs(t) > critical else "no")
    assert question.parts["p"].left_out
    assert not question.parts["p"].supplied


def test_an_f_test_is_worked_from_the_supplied_results_and_the_table():
    question = on_paper("f-test", 1)
    first, second = map(int, question.parts["degrees"].solution.split(", "))
    free, bound = (float(question.parts[name].solution) for name in ("ssr_unrestricted", "ssr_restricted"))
    f = round((bound - free) / first / (free / second), 4)
    assert_right(question, f=f, reject="yes" if f > read(question, "$F$")[second][first] else "no")


def test_critical_values_are_the_textbooks_and_a_close_call_is_not_left_to_them():
    assert ("4", "7.779", "9.488", "11.143", "13.277", "14.860") in CriticalTable("chi2", 4, 0.05).grid().rows
    assert CriticalTable("f", (2, 20), 0.05).grid().rows[-1][:3] == ("20", "4.351", "3.493")
    assert CriticalTable("chi2", 4, 0.05, 9.6).is_enough
    assert not CriticalTable("chi2", 4, 0.05, 9.4879).is_enough
    assert not CriticalTable("t", 17.3, 0.025).is_enough


@pytest.mark.parametrize("name", ["ols-line", "normal-and-binomial"])
def test_the_key_agrees_with_the_marker(name):
    question = on_paper(name, 1)
    for part in question.asked[:4]:
        entries = accepted(question.variant, part.name).entries
        ranges, lines = right_ranges(question.variant, part.name, 0.002), key_lines(part, 0.002)
        for entry, ranged, line in zip(entries, ranges, lines, strict=True):
            ends = [float(end) for span in line.accepted if " to " in span for end in span.split(" to ")]
            assert ends
            assert all(entry.verdict(end) == RIGHT for end in ends if end % 1)
            widest = max((each for each in entry.intervals if each.verdict == RIGHT), key=lambda e: e.high - e.low)
            assert any(span == pytest.approx((widest.low, widest.high)) for span in ranged.spans)
            assert all(entry.verdict(value).diagnosis for value, _ in ranged.slips)
    assert key_lines(question.asked[0], 0.002)[0].slips


def test_the_key_lists_a_slip_as_it_is_read_from_a_printed_table():
    variant = on_paper("normal-and-binomial", 1).variant
    (entry,) = right_ranges(variant, "p_tail", 0.002)
    from_table = round(float(stats.norm.sf(round(variant.value("z"), 2))), 4)
    assert mark_question(variant, {"p_tail": from_table})["p_tail"].diagnosis == "other_tail"
    listed = [value for value, name in entry.slips if name == "other_tail"]
    assert listed == pytest.approx([1 - variant.value("p_tail"), from_table])


def test_the_key_lists_no_slip_twice_at_nearly_one_value():
    for entry in right_ranges(on_paper("slope-inference", 1).variant, "interval", 0.002):
        assert 5 < len(entry.slips) == len({(round(value, 4), name) for value, name in entry.slips}) < 20


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("paper"), ["correlation\npoints = 8", "ols-by-hand", "mean-interval"])
    write_rows(course.root / "roster.csv", [["id", "name"], ["007", NAME], ["s2", "Student Two"]])
    course.generate()
    course.said = covary("print", "hw1", "--spares", "1", cwd=course.root)
    course.sheet = Sheet.open(course.root / "hw1")
    return course


def test_each_paper_has_a_key_and_a_row_and_what_is_left_out_is_named(course):
    sheet, folder = course.sheet, course.sheet.folder
    codes = [sheet.key.code("007"), sheet.key.code("s2"), *sheet.spares]
    papers, key = (file.read_text(encoding="utf-8") for file in (folder.papers, folder.markers_key))
    assert re.findall(r'data-code="(.*?)"', papers) == codes
    assert re.findall(r'<section id="(.*?)"', key) == sorted(codes)
    assert not re.search(r"q\d_|Python|NumPy|notebook", re.sub(r"base64,[^\")]*", "", papers))
    assert "2(i) q2_ols (ols-by-hand), because its answer is a program." in course.said
    workbook, table = folder.blank_tables
    assert [(row["id"], row["code"]) for row in rows(table)] == list(zip(["007", "s2", ""], codes, strict=True))
    assert {"q2_a", "q2_ols", "q3_p"} & rows(table)[0].keys() == {"q2_a"}
    cells = openpyxl.load_workbook(workbook).active
    assert (cells["A2"].value, cells["B2"].value, cells["B2"].data_type, cells["D1"].value) == (
        "007",
        NAME,
        "s",
        "1(i)",
    )


def test_typed_papers_and_spares_get_full_marks_and_printing_again_keeps_them(course):
    sheet, workbook = course.sheet, course.sheet.folder.blank_tables[0]
    book = openpyxl.load_workbook(workbook)
    labels = [cell.value for cell in book.active[1]]
    book.active["A4"] = "s2"  # They sat the spare.
    for line, paper in ((2, "007"), (4, *sheet.spares.values())):
        for part in (part for question in sheet.questions(paper, PAPER) for part in question.asked):
            book.active.cell(line, labels.index(part.label) + 1, part.solution)
    book.save(workbook)
    typed, spares = workbook.read_bytes(), sheet.folder.student_key("spare/1").read_bytes()
    assert "Kept" in covary("print", "hw1", cwd=course.root)
    assert (workbook.read_bytes(), sheet.folder.student_key("spare/1").read_bytes()) == (typed, spares)
    grades = course.grade(submissions=workbook)
    assert [float(grades[student]["score"]) for student in ("007", "s2")] == pytest.approx([sheet.total] * 2)


def test_a_paper_is_marked_on_the_parts_that_it_was_printed_with(course):
    sheet = Sheet.open(course.root / "hw1")
    sheet.printed.left_out[sheet.key.code("s2")]["q1"] = {"r": "an earlier release could not ask it"}
    assert [bool(sheet.questions(student, PAPER)[0].parts["r"].left_out) for student in ("007", "s2")] == [False, True]


def test_spares_are_printed_by_workers_that_get_a_pickled_sheet(tmp_path):
    """As they do on Windows and macOS."""
    Course(tmp_path, ["correlation"]).generate()
    printing = Printing(Sheet.open(tmp_path / "hw1"), spares=1)
    printing.sheet = pickle.loads(pickle.dumps(printing.sheet))
    assert list(printing.run())[-1] == "spare/1"


def test_a_large_class_is_shared_among_files_and_no_stale_one_stays(tmp_path):
    for papers, sizes in ((201, [100, 100, 1]), (101, [100, 1])):
        write_papers(tmp_path / "papers.html", tmp_path, "Exam", (f"[paper {n}]" for n in range(papers)), papers)
        files = sorted(tmp_path.iterdir(), key=lambda file: file.stem)
        held = [re.findall(r"\[paper (\d+)", file.read_text(encoding="utf-8")) for file in files]
        assert list(map(len, held)) == sizes
        assert [int(number) for each in held for number in each] == list(range(papers))


def test_a_sheet_that_paper_cannot_ask_is_refused(tmp_path):
    course = Course(tmp_path, ['ols-by-hand\nparts = ["ols"]'], ["s1"]).generate()
    with pytest.raises(InputError, match=r"no part to ask\. It cannot ask q1_ols, because its answer is a program"):
        list(Printing(course.sheet, spares=0).run())
    assert not course.sheet.folder.papers.exists()


PAGES = """papers => papers.map(paper => [...paper.children].map(page => ({
  overflows: page.scrollHeight > page.clientHeight,
  has: [...page.querySelectorAll(".opening img, .opening table")].map(each => each.tagName).sort(),
  labels: [...page.querySelectorAll(".prompt > b")].map(label => label.textContent),
})))"""


def test_no_part_is_apart_from_its_data_and_no_paper_starts_on_a_back(course, browser):
    page = browser.new_page()
    page.goto(course.sheet.folder.papers.as_uri())
    page.wait_for_selector(".laid-out")
    page.emulate_media(media="print")
    papers = page.eval_on_selector_all(".paper", PAGES)
    printed = [len(re.findall(rb"/Type /Page\b", page.pdf(format=size))) for size in ("A4", "Letter")]
    assert page.locator(".field").first.inner_text() == NAME
    assert printed == [sum(map(len, papers))] * 2
    asked = [part.label for question in course.sheet.questions("007", PAPER) for part in question.asked]
    for pages in papers:
        assert len(pages) % 2 == 0
        assert not any(each["overflows"] for each in pages)
        assert [label for each in pages for label in each["labels"]] == asked
        first_question = [each["has"] for each in pages if any(label[0] == "1" for label in each["labels"])]
        assert len(first_question) > 1
        assert all({"IMG", "TABLE"} <= set(has) for has in first_question)
