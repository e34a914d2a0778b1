"""The pick-up page, feedback, written answers and the report, in a real browser."""

import re
import shutil

import pytest

from grader.course.sheet import Sheet
from grader.deliver import pickup
from grader.report.attention import Row
from grader.report.tally import Tally
from grader.results.result import Result
from grader.templating import render
from tests.course import covary
from tests.platforms import write_rows
from tests.spread import spread_course

MARKUP = '<img src=x onerror="document.title=1"></main><b>$x$ {{7*7}} &amp;'
LONG = "x" * 300
IDS = ["00123456", "Zoë.Müller", "a&b #1", "AB1234", "007", "7", "student-1", "student-2"]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("pages")
    course = spread_course(root, settings=f"title = '{MARKUP}</script>'")
    write_rows(root / "roster.csv", [["id", "name"], *([student, f"Surname {MARKUP}"] for student in IDS)])
    course.generate()
    covary("handout", "hw1", cwd=root)
    for student in IDS[:3]:
        cells = {"q1_variance": f"q1_variance = {MARKUP!r}", "q1_meaning": f"{MARKUP}\n{LONG}"}
        course.submit(f"{student}.ipynb", course.notebook(student, **cells))
    course.submit(f"{IDS[3]}.ipynb", course.notebook(IDS[3], q1_mean=f"raise ValueError({MARKUP + LONG!r})"))
    course.submit("<img src=x>.ipynb", b"{}")
    marks = [["student", "question", "part", "score", "comment"], [IDS[0], "q1", "meaning", "1.5", MARKUP]]
    write_rows(root / "hw1/private/marks.csv", marks)
    course.grade("--solutions")
    return course


def shown(page):
    """The page's text, once it is known to fit the screen and to have made no element from anyone's text."""
    page.evaluate("document.querySelectorAll('details').forEach((folded) => (folded.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("img[src=x], .bad-maths").count() == 0
    return page.inner_text("main")


def look_up(page, typed):
    page.fill("#id", typed)
    page.click("button")
    page.wait_for_selector("#message:not(:empty)")


def test_the_pick_up_page_gives_each_student_exactly_their_files(course, page):
    page.goto((course.root / "hw1/pickup.html").as_uri())
    for student, typed in ((IDS[0], f" {IDS[0]} "), (IDS[1], "ZOE\u0308.müller"), (IDS[-1], IDS[-1])):
        look_up(page, typed)
        files = {}
        for link in page.locator("#files a").all():
            with page.expect_download() as download:
                link.click()
            files[download.value.suggested_filename] = download.value.path().read_bytes()
        assert list(files) == ["hw1.ipynb"]
        assert files == {file.name: file.read_bytes() for file in (course.root / "hw1/handouts" / student).iterdir()}
    look_up(page, "123457")
    assert "There is no notebook for that student id" in shown(page)
    assert page.inner_text("h1") == f"{MARKUP}</script>"
    assert page.locator("#files a").count() == 0


def test_an_id_is_found_however_it_is_typed_where_only_one_fits(course, page):
    page.goto((course.root / "hw1/pickup.html").as_uri())
    typings = {"123456": IDS[0], "0000123456": IDS[0], "ab 1234": "AB1234", "ＡＢ-01234": "AB1234", "A&B 1": IDS[2]}
    for typed, student in (typings | {"7": "7", "007": "007", "07": None}).items():
        look_up(page, typed)
        assert page.locator("#message b").all_inner_texts() == ([student] if student else [])
        assert page.locator("#files a").count() == bool(student)


def test_a_large_class_gets_several_pages_and_one_that_says_which(course, page, tmp_path, monkeypatch):
    for name in ("hw1", "exercises"):
        shutil.copytree(course.root / name, tmp_path / name)
    shutil.copy(course.root / "hw1.toml", tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(pickup, "PAGE_BYTES", 2000)
        first, *further = pickup.write_pickup_pages(Sheet.open(tmp_path / "hw1"))
    assert len(further) > 1
    for typed, student in {"123456": IDS[0], "007": "007", "7": "7"}.items():
        page.goto(first.as_uri())
        look_up(page, typed)
        named, file = page.locator("#message b").all_inner_texts()
        assert (named, page.locator("#files a").count()) == (student, 0)
        page.goto((first.parent / file).as_uri())
        look_up(page, typed)
        with page.expect_download() as download:
            page.click("#files a")
        assert download.value.path().read_bytes() == (tmp_path / "hw1/handouts" / student / "hw1.ipynb").read_bytes()
    page.goto(next(other for other in further if other.name != file).as_uri())
    look_up(page, typed)
    assert "Open pickup.html" in shown(page)
    covary("handout", "hw1", cwd=tmp_path)
    assert list(first.parent.glob("pickup*")) == [first]


def test_the_link_goes_when_the_id_is_corrected(course, page):
    page.goto((course.root / "hw1/pickup.html").as_uri())
    look_up(page, "student-1")
    page.press("#id", "2")
    assert (page.locator("#files a").count(), page.inner_text("#message")) == (0, "")


def test_maths_wraps_and_brings_its_font_and_every_page_can_be_dark(course, page, tmp_path):
    covary("preview", "correlation", "weighted-fixed-effects", cwd=tmp_path)
    page.emulate_media(color_scheme="dark")
    page.goto((tmp_path / "correlation+weighted-fixed-effects.html").as_uri())
    assert page.evaluate("document.fonts.ready.then((fonts) => [...fonts].map((font) => font.status))") == ["loaded"]
    cut_off = "(found) => found.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.innerText)"
    assert page.locator("div.math, .prose p").evaluate_all(cut_off) == []
    for file in (
        course.root / "hw1/pickup.html",
        course.graded / "report.html",
        course.graded / "feedback/AB1234.html",
    ):
        page.goto(file.as_uri())
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert max(map(int, re.findall(r"\d+", paper))) < 50
        assert page.evaluate("document.fonts.size") == bool(page.locator("math").count())


def test_the_pick_up_page_holds_no_name_id_code_or_answer(course):
    text = (course.root / "hw1/pickup.html").read_text(encoding="utf-8")
    secrets = [
        "Surname",
        "It measures spread",
        *(student for student in IDS if len(student) > 3),
        *course.sheet.key.codes(),
    ]
    secrets += [course.answers(student)["q1_variance"].split()[-1] for student in IDS]
    assert [secret for secret in secrets if secret in text] == []


def test_feedback_shows_the_score_maths_and_peoples_text_as_text(course, page):
    page.goto((course.graded / f"feedback/{IDS[0]}.html").as_uri())
    text = shown(page)
    assert page.inner_text(".total") == "5.5 / 10"
    assert page.locator(".part .badge").all_inner_texts() == ["correct", "unreadable", "partly right"]
    for expected in (f"Surname {MARKUP}", f"Your answer: {MARKUP}\n{LONG}", "It measures spread about the mean."):
        assert expected in text
    assert page.inner_text(".part .note") == f"Comment: {MARKUP}"
    letter, bar = (page.locator(f"mover > {tag}").first.bounding_box() for tag in ("mi", "mspace"))
    assert bar["height"] >= 1
    assert bar["y"] + bar["height"] < letter["y"]


def test_the_report_leads_to_feedback_and_written_answers(course, page):
    report = (course.graded / "report.html").as_uri()
    page.goto(report)
    text = shown(page)
    for expected in ("4 graded, 4 absent", "<img src=x>.ipynb", f"Surname {MARKUP}", "not yet marked", "q1. "):
        assert expected in text
    assert sum(int(count or 0) for count in page.locator(".histogram div").all_inner_texts()) == 4
    for student, expected in ((IDS[2], "not final"), (IDS[3], f"ValueError: {MARKUP}")):
        page.get_by_role("link", name=student).last.click()
        assert expected in shown(page)
        page.goto(report)
    page.get_by_role("link", name="Written answers to q1").click()
    assert shown(page).count(f"{MARKUP.partition('$')[0]}") >= 3
    assert (page.locator(".answer math").count(), page.locator(".answer img").count()) == (3, 0)
    assert page.locator(".head .badge").all_inner_texts() == ["marked", "pending", "pending", "pending"]


def test_the_reports_tables_sort_and_filter_however_long(page, tmp_path):
    names = ["Zoë", *(f"Name {number}" for number in range(1, 700))]
    rows = [Row.of(Result("graded", 700, student=f"s{n}", name=name, override=n)) for n, name in enumerate(names)]
    rows[5] = Row.of(Result("absent", 700, student="away"))
    context = {name: {} for name in ("unmatched", "evidence", "reviewed_evidence", "concerns", "written", "titles")}
    text = render("report.html", title="", total=700, tally=Tally(), rows=rows, needing_attention=0, **context)
    (tmp_path / "report.html").write_text(text, encoding="utf-8")
    page.goto((tmp_path / "report.html").as_uri())
    ids = page.locator("tbody td:nth-child(2)")
    for first in (["s0", "s1", "s2"], ["s699", "s698", "s697"]):
        page.get_by_role("button", name="Sort by Score").press("Enter")
        assert (ids.count(), ids.all_text_contents()[:3]) == (500, first)
    page.get_by_role("button", name="Show all").click()
    assert (ids.count(), ids.last.inner_text()) == (700, "away")
    for typed, found in (("ZOE", ["s0"]), ("699 name", ["s699"]), ("absent", ["away"]), ("nobody", [])):
        page.get_by_label("Filter").fill(typed)
        assert ids.all_text_contents() == found


def test_the_report_prints_its_bars(course, page):
    page.goto((course.graded / "report.html").as_uri())
    page.emulate_media(media="print")
    assert page.locator(".bar i").first.evaluate("(bar) => getComputedStyle(bar).printColorAdjust") == "exact"


def test_the_gallery_is_grouped_by_topic_and_can_be_searched(page, tmp_path):
    covary("preview", "ols-line", "spearman", "--out", "gallery.html", cwd=tmp_path)
    page.goto((tmp_path / "gallery.html").as_uri())
    assert page.locator("nav h3").all_inner_texts() == ["Correlation", "Simple regression"]
    page.get_by_label("Search").fill("Least-squares")
    assert page.locator("nav h3:visible").all_inner_texts() == ["Simple regression"]
    assert page.locator("h2:visible").all_inner_texts() == ["The least-squares line from summary statistics"]
