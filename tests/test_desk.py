"""The desk, in a real browser."""

import http.client
import json
import os
import re
import weakref
from urllib.parse import urlsplit

import pytest

from grader.course.sheet import Sheet
from grader.demo.classroom import handout
from grader.desk.classroom import Classroom
from grader.grading.sheet_plan import SheetPlan
from grader.results import rubric
from grader.results.folder import GradedFolder
from tests.course import SANDBOX_IF_ANY, code_cell, covary, rows
from tests.desk import Desk
from tests.platforms import write_rows
from tests.spread import EXERCISE, spread_course

PLOTS = "COVARY_DESK_PLOTS" in os.environ  # Drawing 150 plots takes a minute.
WITH_PLOT = EXERCISE.replace("Text", "Plot").replace("meaning()", "meaning(data)")
WITH_PLOT = WITH_PLOT.replace('"It measures spread about the mean."', "data.x.plot.hist()")
SCRIPT = "<script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"
HOSTILE = f"{SCRIPT} $\\text{{{SCRIPT}}}$ $\\href{{javascript:alert(1)}}{{x}}$ ![x](//127.0.0.1:9/x) [a](javascript:b)"


@pytest.fixture
def open_page(browser):
    """No page may raise an error, or ask for anything but its own desk."""
    contexts, faults = [], []

    def opened(desk, path="", **how):
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 680}, **how))
        page = contexts[-1].new_page()
        page.set_default_timeout(30_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(desk.address) or faults.append(request.url))
        page.goto(desk.address + path)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults


def shown_number(page, besides=None):
    """Of the student whose answer is on the screen."""
    found = page.locator("#paper .answer", has_text=re.compile(rf"number (?!{besides}\b)\d+"))
    return int(re.search(r"number (\d+)", found.inner_text())[1])


def test_two_markers_mark_a_class_by_keyboard_through_a_reload_and_a_killed_desk(tmp_path, open_page):
    course = spread_course(tmp_path, exercise=WITH_PLOT if PLOTS else EXERCISE)
    students = [[f"s{n}", f"Surname{n}", "AB"[n % 2]] for n in range(150)]
    write_rows(tmp_path / "roster.csv", [["id", "name", "section"], *students])
    course.generate()
    for number in range(150):
        answer = f"q1_data.x.plot.hist(title='number {number}')" if PLOTS else f"I am number {number}, and $s^2 > 0$."
        course.submit(f"s{number}", course.notebook(f"s{number}", q1_meaning=answer))
    course.grade()
    with Desk(tmp_path, "Anna") as anna, Desk(tmp_path, "Ben") as ben:
        pages = [open_page(desk, "mark/") for desk in (anna, ben)]
        for page, section in zip(pages, "AB", strict=True):
            page.get_by_label("Section").select_option(section)
            page.get_by_role("button", name="Save").press("Enter")
            page.get_by_role("link", name="q1 meaning").press("Enter")
            page.locator("#paper img" if PLOTS else "#paper .answer math").first.wait_for()
            assert "Surname" not in page.content()
        current, expected, with_item = [shown_number(page) for page in pages], {}, set()
        for step in range(75):
            for side, page in enumerate(pages):
                keys, number = page.keyboard, current[side]
                assert number % 2 == side
                keys.press("123"[number % 3])
                expected[f"s{number}"] = 8 + [2, 1, 0][number % 3]
                if (side, step) == (0, 0):
                    keys.press("a")
                    keys.type("Says why")
                    keys.press("Tab")
                    keys.type("0,25\n")
                    page.get_by_label("Says why", exact=False).first.wait_for()
                    with_item.add(number)
                elif step % 10 == 5:
                    keys.press("4")
                    with_item.add(number)
                elif step == 7:
                    keys.press("s")
                    keys.type("1.5\n")
                    keys.press("c")
                    keys.type("=See me, 1\n")
                    expected[f"s{number}"] = 9.5
                elif step == 8:
                    keys.press("4")
                    keys.press("u")
                elif step == 20:
                    page.get_by_text("Saved", exact=True).wait_for()
                    page.reload()
                    assert shown_number(page) == number
                elif (side, step) == (1, 30):
                    page.locator("#rubric :checked").wait_for()
                    ben.kill()
                    keys.press("4")
                    with_item.add(number)
                    page.get_by_text("The desk does not answer").wait_for()
                    ben.start()
                    page.get_by_text("Saved", exact=True).wait_for()
                keys.press("n")
                if step < 74:
                    current[side] = shown_number(page, besides=number)
        for page in pages:
            page.get_by_text("All 75 marked").wait_for()
        pages[1].keyboard.type("e4")
        pages[1].keyboard.press("Tab")
        pages[1].keyboard.type("-0.5\n")  # Ben changes Anna's item, on her papers too.
        pages[1].get_by_text("−0.5").wait_for()
        expected |= {f"s{number}": max(8, expected[f"s{number}"] - 0.5) for number in with_item}

        page = open_page(anna)
        assert "150 of 150 scores are final" in page.inner_text("main")
        page.get_by_label("Platform").select_option("blackboard")
        page.get_by_role("button", name="Export").click()
        with page.expect_download() as download:
            page.get_by_text("Download blackboard.csv").click()
        assert {row["Username"]: float(row["hw1"]) for row in rows(download.value.path())} == expected
    assert len(expected) == 150
    assert course.exported() == expected
    assert sum("=See me, 1" in course.feedback(student) for student in expected) == 2
    written = {file.name for file in course.sheet.folder.private.glob("*.csv")}
    assert written == {"marks-anna.csv", "marks-ben.csv", "rubric-anna.csv", "rubric-ben.csv"}


@pytest.fixture
def troubled(tmp_path):
    late = '[late]\ndue = "2027-03-01 23:59"\ntimezone = "UTC"\npercent_per_day = 10'
    course = spread_course(tmp_path, settings=late)
    names = {"held": "Zoë Held", "lost": "Lost File", "pdf": "Wrong Format", "late": "Late Comer", "away": SCRIPT}
    write_rows(tmp_path / "roster.csv", [["id", "name"], *names.items(), ["hostile", "Hostile"]])
    course.generate()

    def named(student, day=1):
        return f"hw1_{student}_attempt_2027-03-0{day}-10-00-00_hw1.ipynb"

    course.submit(named("held"), course.notebook("held", q1_mean="import absent\nq1_mean = absent.x", q1_meaning=""))
    anonymous = course.notebook("lost", q1_meaning="")
    course.submit("Untitled3.ipynb", anonymous | {"cells": anonymous["cells"][2:]})
    course.submit(named("pdf", 2), b"%PDF-1.7")
    course.submit(named("late", 3), course.notebook("late", q1_meaning=""))
    notebook = course.notebook("hostile", q1_meaning=HOSTILE)
    shown = {"text/html": SCRIPT, "image/svg+xml": f"<svg>{SCRIPT}</svg>", "text/plain": SCRIPT}
    notebook["cells"].append(code_cell("1") | {"outputs": [{"output_type": "display_data", "data": shown}]})
    course.submit(named("hostile"), notebook)
    course.grade()
    return course


def test_all_that_stands_before_the_export_is_settled_from_one_list(troubled, open_page):
    root = troubled.root
    (root / "again.ipynb").write_text(json.dumps(troubled.notebook("pdf", q1_meaning="")))
    earlier_upload = ["uploads/pdf/replacement.ipynb", "", "2027-02-01 10:00"]
    write_rows(root / "hw1/private/files-anna.csv", [["file", "student", "submitted"], earlier_upload])
    for marker, score in (("x", 1), ("y", 2)):
        marks = f"student,question,part,score\nhostile,q1,meaning,{score}"
        (root / f"hw1/private/marks-{marker}.csv").write_text(marks)
    with Desk(root, "Anna", "--", *SANDBOX_IF_ANY) as desk:
        page = open_page(desk)

        def entry(text):
            return page.locator(".entry", has_text=text)

        assert "Needs absent (q1_mean)" in entry("Zoë Held").inner_text()
        entry("Zoë Held").get_by_text("Release at 4").click()
        entry("Untitled3").get_by_role("link").click()
        page.get_by_text("q1_variance =").wait_for()
        page.go_back()
        entry("Untitled3").get_by_role("combobox").fill("file lost")
        entry("Untitled3").get_by_text("Assign").click()
        entry("Wrong Format").locator("[type=file]").set_input_files(root / "again.ipynb")
        entry("Wrong Format").get_by_text("Upload").click()
        entry("Late Comer").locator("[type=datetime-local]").fill("2027-03-02T23:59")
        entry("Late Comer").get_by_text("Extend").click()
        entry("away").get_by_role("spinbutton").fill("0")
        entry("away").get_by_text("Set total").click()
        entry("marks-x.csv").get_by_text("Give the mark").click()
        page.get_by_label("Score for q1_meaning").fill("0.5")
        page.keyboard.press("Enter")
        page.get_by_text("8.5 / 10").wait_for()
        page.get_by_role("searchbox").fill("zoe")
        page.keyboard.press("Enter")
        page.get_by_label("Notebook", exact=True).get_by_text("absent.x").wait_for()

        page.get_by_role("link", name="To do").click()
        page.get_by_role("button", name="Grade again").click()
        page.get_by_text("Grading has finished").wait_for()
        page.get_by_text("Back to the to-do list").click()
        assert "6 of 6 scores are final" in page.inner_text("main")
    assert troubled.exported() == {"held": 4, "lost": 8, "pdf": 7, "late": 7, "away": 0, "hostile": 8.5}


def test_nothing_to_do_reaches_the_report_and_the_export_until_other_work_comes(tmp_path, open_page):
    course = spread_course(tmp_path).generate()
    blank = handout(course.sheet, "s1")
    course.submit("s1", blank)
    course.grade()

    def is_asked_about():
        printed = covary("export", "hw1", "graded", "blackboard", cwd=tmp_path)
        report = (course.graded / "report.html").read_text(encoding="utf-8")
        return "worth a look: s1" in printed, "Ask whether they saved" in report

    assert is_asked_about() == (True, True)
    with Desk(tmp_path, "Anna") as desk:
        page = open_page(desk)
        page.get_by_text("Nothing to do").click()
        page.get_by_text("Worth a look").wait_for(state="detached")
    assert is_asked_about() == (False, False)
    course.submit("s1", blank | {"cells": blank["cells"][:-1]})
    course.grade()
    assert is_asked_about() == (True, True)


def test_the_time_that_canvas_does_not_give_is_set_from_the_list(tmp_path, open_page):
    late = '[late]\ndue = "2027-03-01 23:59"\ntimezone = "Asia/Tokyo"\npercent_per_day = 10'
    course = spread_course(tmp_path, settings=late)
    write_rows(tmp_path / "roster.csv", [["id", "name"], ["s1", "Late Comer"]])
    course.generate()
    course.submit("comerlate_LATE_501_9001_hw1.ipynb", course.notebook("s1", q1_meaning=""))
    course.grade()
    assert course.exported() == {"s1": 7}
    with Desk(tmp_path, "Anna") as desk:
        page = open_page(desk)
        for time in ("2027-03-09T23:00", "2027-03-04T23:00"):  # The second corrects the first.
            page.get_by_label("When Late Comer handed in").fill(time)
            with page.expect_navigation():
                page.get_by_text("Set hand-in time").click()
        course.grade()
        assert course.exported() == {"s1": 5}
        page.goto(f"{desk.address}student?id=s1")  # The to-do list no longer asks.
        assert (
            "Handed in on 2027-03-04 at 23:00." in (shown := page.inner_text("main")) and "not yet count" not in shown
        )
        page.get_by_text("a hand-in time").click()
        page.get_by_label("When Late Comer handed in").fill("2027-03-02T23:00")
        with page.expect_navigation():
            page.get_by_text("Set hand-in time").click()
        assert "Handed in on 2027-03-02 at 23:00. The score above does not yet count" in page.inner_text("main")
    course.grade()
    assert course.exported() == {"s1": 7}


def test_saving_on_a_students_page_changes_only_what_was_typed_there(tmp_path, open_page):
    course = spread_course(tmp_path).generate()
    course.submit("s1", course.notebook("s1", q1_meaning="A new answer."))
    course.grade()
    private = tmp_path / "hw1/private"
    write_rows(private / "rubric-x.csv", [rubric.HEADER, ["good", "q1", "meaning", "2", "2", "Good", "", ""]])
    marks = [
        ["s1", "", "", "release", "", "", ""],
        ["s1", "q1", "mean", "0.125", "One line.\nAnother.", "", ""],
        ["s1", "q1", "meaning", "", "", "good", "w-earlier-work"],
    ]
    write_rows(private / "marks-x.csv", [["student", "question", "part", "score", "comment", "rubric", "work"], *marks])
    with Desk(tmp_path, "Anna") as desk:
        page = open_page(desk, "student?id=s1")

        def save(label):
            with page.expect_event("load"):
                page.locator("form", has=page.get_by_label(label, exact=True)).get_by_text("Save", exact=True).click()

        page.get_by_label("Comment on q1_meaning").fill("To be read again.")
        page.get_by_label("Comment on the whole").fill("Well done.")
        save("Score for q1_mean")
        assert page.locator(".unsaved:visible").count() == 2
        save("Score for q1_meaning")
        save("Total")
        assert not page.locator(".unsaved:visible").count()
    assert [(row["part"], row["score"], row["comment"], row["rubric"]) for row in rows(private / "marks-anna.csv")] == [
        ("mean", "0.125", "One line.\nAnother.", ""),
        ("meaning", "", "To be read again.", ""),
        ("", "release", "Well done.", ""),
    ]


def test_keys_that_are_typed_ahead_or_in_vain_mark_no_other_paper(tmp_path, open_page):
    course = spread_course(tmp_path, ["s0", "s1", "s2", "s3"]).generate()
    for number in range(4):
        course.submit(f"s{number}", course.notebook(f"s{number}", q1_meaning=f"I am number {number}."))
    course.grade()
    with Desk(tmp_path, "Anna") as desk:
        page = open_page(desk, "mark/part?question=q1&part=meaning")
        first = shown_number(page)
        slow = "(...all) => new Promise((go) => setTimeout(go, 150)).then(() => real(...all))"
        page.evaluate(f"() => {{ const real = fetch; window.fetch = {slow}; }}")
        page.keyboard.type("1ns1.5\nnc1 good sign\ns25\nn")
        page.locator("#position", has_text="4 of 4").wait_for()
        assert "25 is not between 0 and 2" in page.inner_text("#trouble")
        last = shown_number(page)
        desk.kill()
        page.keyboard.type("2n")
        page.get_by_text("cannot move on").wait_for()
        page.keyboard.type("3n1")
        desk.start()
        page.get_by_text("3 of 4 marked").wait_for()
    scores = course.exported()
    assert (scores.pop(f"s{first}"), scores.pop(f"s{last}"), *scores.values()) == (10, 9, 9.5)
    assert sum("1 good sign" in course.feedback(f"s{number}") for number in range(4)) == 1


def test_nothing_in_a_submission_runs_every_page_is_accessible_and_strangers_are_refused(troubled, open_page):
    from axe_playwright_python.sync_playwright import Axe

    with Desk(troubled.root, "Anna") as desk:
        for scheme in ("light", "dark"):
            # Without the policy, which is the second guard.
            page = open_page(desk, color_scheme=scheme, bypass_csp=True)
            for path in ("", "mark/", "students", "student?id=hostile", "mark/part?question=q1&part=meaning"):
                page.goto(desk.address + path)
                if "part=" in path:
                    page.get_by_text("The question, in this").wait_for()
                assert page.title() != "ran"
                assert not page.locator("main img[src=x], main svg, main script:not([src]), main [href^=java]").count()
                assert page.evaluate("document.documentElement.scrollWidth") <= 1280
                checked = Axe().run(page)
                assert not checked.violations_count, (scheme, path, checked.generate_report())
        assert SCRIPT in page.inner_text("#paper")

        address = urlsplit(desk.address)

        def status(method, path, **headers):
            connection = http.client.HTTPConnection(address.hostname, address.port)
            connection.request(method, path, headers=headers)
            return connection.getresponse().status

        share = f"{address.path}mark/share"
        assert (status("GET", address.path), status("POST", share, Origin=f"http://{address.netloc}")) == (200, 303)
        refused = [
            status("GET", "/"),
            status("GET", f"{address.path[:-2]}/"),
            status("GET", address.path, Host=f"example.test:{address.port}"),
            status("POST", share),
            status("POST", share, Origin="http://127.0.0.1:1"),
        ]
        assert refused == [403] * 5


def test_a_classroom_that_is_replaced_leaves_memory(tmp_path):
    """At once, since the desk's first is frozen, and no garbage collection would find it."""
    course = spread_course(tmp_path).generate()
    course.submit("s1", course.notebook("s1"))
    course.grade()
    room = Classroom(SheetPlan.of(Sheet.open(tmp_path / "hw1")), GradedFolder(course.graded))
    room.refresh()
    assert room.questions("s1") and room.result("s1") and room.collection
    held = weakref.ref(room)
    del room
    assert held() is None
