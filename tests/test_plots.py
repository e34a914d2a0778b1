"""Plots as answers, and pictures in written answers."""

import base64
import io
import json

import pytest
from PIL import Image

from grader import Exercise, Plot, audit
from grader.deliver.check_cell import checks_of
from grader.deliver.selfchecks import findings, problems
from grader.intake.notebook import parse
from grader.integrations.otter.manual import ManualQuestions
from grader.results.finding import Finding
from grader.results.folder import GradedFolder
from grader.results.pictures import LONGEST_SIDE, Pictures
from tests.course import Course, code_cell

EXERCISE = '''
from grader import Exercise, Plot, Text

def waits(rng):
    """Some waits."""
    return {"data": {"minutes": rng.uniform(5, 45, 12).round(1)}}

exercise = Exercise("waits", draw=waits)

@exercise.ask()
def mean(minutes):
    """The mean."""
    return minutes.mean()

@exercise.ask(Plot())
def chart(data):
    """A histogram.
    ---
    Look for labelled axes.
    """
    return data.hist()

@exercise.ask(Text())
def shape():
    """Describe it."""
    return "It is flat."
'''
RED, BLUE = (255, 0, 0), (0, 0, 255)
PYPLOT = "import matplotlib.pyplot as plt\n"
DRAWN = {
    "axes": "q1_chart = q1_data.minutes.plot.hist(color='red')",
    "panels": "q1_chart = q1_data.hist(color='red')",
    "shown": PYPLOT + "plt.hist(q1_data.minutes, color='red')\nq1_chart = plt.show()",
    "closed": PYPLOT + "plt.hist(q1_data.minutes, color='red')\nplt.savefig('mine.png')\nplt.close()",
    "bare": "q1_data.minutes.plot.hist(color='red');",
    "unseen": "from matplotlib.figure import Figure\nf = Figure()\nf.subplots().bar([1], [1], color='red')\nf",
}
AXES = PYPLOT + "fig, ax = plt.subplots(figsize=(1, 1))\n"
PAINT = "ax.clear()\nax.set_facecolor({!r})\n".format
TRIAL = "plt.figure(figsize=(1, 1)).add_subplot(title=n, xticks=[], yticks=[])"
TRIALS = PYPLOT + "for n in range({}):\n    " + TRIAL + "\n    plt.show()\n"
REUSED = {  # A red plot and then a blue one, on one figure.
    "displayed": AXES + PAINT("red") + "display(fig)\n" + PAINT("blue") + "display(fig)\nplt.close()",
    "reshown": AXES + PAINT("red") + "plt.show()\nax.set_facecolor('blue')\nfig.canvas.draw()\nfig",
    "resaved": AXES + PAINT("red") + "plt.savefig('a.png')\nplt.clf()\nplt.gca().set_facecolor('blue')",
}
VERSIONS = {  # Of the cell before the plot, and of its own.
    "first": ("n = 3\nq1_mean = 1", "q1_data.hist(bins=n)"),
    "redrawn": ("n = 3\nq1_mean = 2", "q1_data.hist(bins=n)"),
    "recoded": ("n = 3\nq1_mean = 1", "q1_data.hist(bins=n + 1)"),
    "upstream": ("n = 4\nq1_mean = 1", "q1_data.hist(bins=n)"),
}


def image(colour, size=(60, 40), kind="png"):
    Image.new("RGB", size, colour).save(file := io.BytesIO(), kind)
    return file.getvalue()


def encoded(data):
    return base64.b64encode(data).decode()


def changed(notebook, cell_id, **fields):
    return notebook | {"cells": [cell | fields if cell.get("id") == cell_id else cell for cell in notebook["cells"]]}


def saved(notebook, data, kind="image/png"):
    output = {"output_type": "display_data", "metadata": {}, "data": {kind: data}}
    return changed(notebook, "q1_chart", outputs=[output], execution_count=3)


def after(notebook, cell_id, source):
    place = [cell.get("id") for cell in notebook["cells"]].index(cell_id) + 1
    return notebook | {"cells": [*notebook["cells"][:place], code_cell(source), *notebook["cells"][place:]]}


def course_of(root, students):
    (root / "exercises").mkdir()
    (root / "exercises" / "waits.py").write_text(EXERCISE)
    return Course(root, ["waits"], students).generate()


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    others = ["later", "elsewhere", "outside", "failed", "svg", "pasted", "colab", "words", "blank", "many"]
    others += ["crowded", "cleared", "reset", "wide", "saves", "crashes"]
    course = course_of(tmp_path_factory.mktemp("plots"), [*DRAWN, *REUSED, *VERSIONS, *others])
    book, blank = course.notebook, "q1_chart = ..."
    attached = {"a.png": {"image/png": encoded(image(RED))}}
    notebooks = {student: saved(book(student, q1_chart=code), encoded(image(BLUE))) for student, code in DRAWN.items()}
    notebooks |= {student: book(student, q1_mean=mean, q1_chart=code) for student, (mean, code) in VERSIONS.items()}
    notebooks |= {student: book(student, q1_chart=code) for student, code in REUSED.items()}
    answer, crowded = AXES + PAINT("red") + "q1_chart = fig\n", book("crowded", q1_chart=blank)
    for source in [answer + TRIALS.format(7), *[TRIALS.format(13)] * 3]:
        crowded = after(crowded, "q1_chart", source)
    notebooks |= {
        "crowded": crowded,
        "cleared": after(book("cleared", q1_chart=answer), "check-all", PAINT("blue")),
        "reset": after(book("reset", q1_chart=answer), "q1_chart", PAINT("blue") + "q1_chart = fig"),
        "wide": book("wide", q1_chart="q1_chart = q1_data.plot(figsize=(12, 3))"),
        "saves": book("saves", q1_chart=TRIALS.format(4).replace("plt.show()", "plt.savefig('a.png'); plt.show()")),
        "crashes": book(
            "crashes", q1_chart=AXES + "import os\nax.draw = lambda _: os._exit(1)\nq1_mean = plt.show() or 7"
        ),
        "later": after(
            book("later", q1_chart="q1_chart = ax = q1_data.plot()"), "check-all", "ax.set_facecolor('red')"
        ),
        "elsewhere": after(book("elsewhere", q1_chart=blank), "q1-check", DRAWN["bare"]),
        "outside": after(book("outside", q1_chart=blank), "check-all", DRAWN["bare"]),
        "failed": saved(book("failed", q1_chart="import absent\nabsent.draw()"), encoded(image(RED))),
        "svg": saved(book("svg", q1_chart="print('<script>')"), "<svg onload='x'/>", "image/svg+xml"),
        "pasted": changed(book("pasted", q1_shape="![](attachment:a.png)"), "q1_shape", attachments=attached),
        "colab": changed(
            book("colab", q1_chart=f"![](data:image/jpeg;base64,{encoded(image(RED, kind='jpeg'))})"),
            "q1_chart",
            cell_type="markdown",
        ),
        "words": after(book("words", q1_chart=blank), "q1_shape", DRAWN["bare"]),
        "blank": book("blank", q1_chart=blank),
        "many": book("many", q1_chart=TRIALS.format(14) + AXES + PAINT("red")),
    }
    for student, notebook in notebooks.items():
        course.submit(student, notebook)
    (course.root / "hw1/private/marks.csv").write_text("student,question,part,score\nmany,q1,chart,1\n")
    course.grade()
    return course


def part_of(course, student, name="chart"):
    return next(part for part in GradedFolder(course.graded).entry(student).finding.parts if part.part == name)


def is_red(course, student, name):
    colours = Image.open(GradedFolder(course.graded).pictures(student).file(name)).convert("RGB").getcolors()
    return any(count > 1000 and red > 240 and green + blue < 30 for count, (red, green, blue) in colours)


def reds(course, student):
    return [is_red(course, student, name) for name in part_of(course, student).pictures]


@pytest.mark.parametrize("student", [*DRAWN, "elsewhere", "outside", "failed", "colab"])
def test_a_plot_reaches_the_marker_however_it_was_drawn(course, student):
    part = part_of(course, student)
    assert (part.status, [is_red(course, student, name) for name in part.pictures]) == ("pending", [True])
    assert ("saved with the notebook" in part.detail) == (student == "failed")
    (address,) = GradedFolder(course.graded).pictures(student).addresses(part.pictures)
    assert address in course.feedback(student)
    assert address in (course.graded / "written" / "q1.html").read_text()


@pytest.mark.parametrize("student", ["pasted", "words"])
def test_a_written_answer_shows_its_pictures(course, student):
    assert [is_red(course, student, name) for name in part_of(course, student, "shape").pictures] == [True]


def test_only_a_blank_is_missing_and_a_lack_of_pictures_is_said(course):
    assert part_of(course, "blank").status == "missing"
    svg = part_of(course, "svg")
    assert (svg.status, svg.pictures, "No picture" in svg.detail) == ("pending", [], True)


def test_of_too_many_pictures_the_latest_are_kept_and_the_rest_are_counted(course):
    assert reds(course, "many") == [False] * 5 + [True]
    assert "9 more pictures are left out" in (course.graded / "written" / "q1.html").read_text()  # Though marked.
    assert (len(reds(course, "saves")), part_of(course, "saves").detail) == (4, "")


def test_the_variables_picture_comes_first_however_many_others_were_drawn(course):
    assert reds(course, "crowded") == [True] + [False] * 5
    assert "left out" in part_of(course, "crowded").detail


@pytest.mark.parametrize("student", REUSED)
def test_a_figure_that_is_used_twice_in_a_cell_is_shown_both_times(course, student):
    assert reds(course, student) == [True, False]


@pytest.mark.parametrize(("student", "expected"), [("cleared", [True, False]), ("later", [False, True])])
def test_a_figure_that_changes_later_is_shown_as_it_was_set_and_as_it_ended(course, student, expected):
    part = part_of(course, student)
    first, last = (part.captions[name] for name in part.pictures)
    assert reds(course, student) == expected
    assert "as it was set" in first and "later change" in last and "not part of this answer" in last
    assert last in (course.graded / "written" / "q1.html").read_text()


def test_the_last_setting_of_the_variable_comes_first(course):
    assert reds(course, "reset") == [False, True]


def test_a_crash_in_rendering_costs_only_the_picture(course):
    assert GradedFolder(course.graded).record("crashes").run.answers["q1_mean"] == 7
    assert "No picture" in part_of(course, "crashes").detail


def test_a_wide_picture_takes_the_whole_width_and_any_opens_at_full_size(course, page):
    page.set_viewport_size({"width": 800, "height": 600})
    page.goto((course.graded / "written" / "q1.html").as_uri())
    picture = page.locator(".wide img")
    width = picture.bounding_box()["width"]
    assert width == pytest.approx(page.locator(".pictures:has(.wide)").bounding_box()["width"], abs=1)
    picture.click()
    assert picture.bounding_box()["width"] == picture.evaluate("image => image.naturalWidth") > width
    picture.click()
    assert picture.bounding_box()["width"] == width


def test_in_the_solution_a_plots_working_follows_its_prompt(course):
    text = next((course.root / "hw1/private/solutions/axes").glob("*.ipynb")).read_text()
    assert text.index("A histogram.") < text.index("Look for labelled axes") < text.index("Describe it.")


def test_the_model_figure_is_for_the_marker_and_no_record_holds_a_picture(course):
    page = (course.graded / "written" / "q1.html").read_text()
    assert ("A model figure" in page, "Look for labelled axes" in page, "<script" in page) == (True, True, False)
    assert course.feedback("axes").count("<img") == 1
    assert not [file for file in (course.graded / "records" / "students").iterdir() if "iVBOR" in file.read_text()]


def test_a_mark_is_tied_to_the_code_behind_the_plot_and_not_to_its_pixels(course):
    first, *others = (part_of(course, student) for student in VERSIONS)
    assert first.pictures != others[0].pictures
    assert [other.fingerprint == first.fingerprint for other in others] == [True, False, False]


def test_the_self_check_accepts_a_plot_that_is_only_drawn_and_says_that_it_did_not_look(course):
    checks = checks_of(course.sheet.questions("bare")[0])
    said = findings("q1", checks, {"q1_mean": 1.0})
    assert problems(checks, {"q1_mean": 1.0}) == []
    assert "nothing that can be checked here" in said and "Not checked: the plot q1_chart" in said


def test_a_manual_question_of_otter_has_its_saved_plots(tmp_path):
    opening, closing = ({"cell_type": "markdown", "source": f"<!-- {tag} QUESTION -->"} for tag in ("BEGIN", "END"))
    notebook = saved({"cells": [opening, code_cell("draw()") | {"id": "q1_chart"}, closing]}, encoded(image(RED)))
    finding, pictures = Finding("graded", 2), Pictures(tmp_path)
    ManualQuestions((2,)).mark(parse(json.dumps(notebook).encode()), finding, pictures)
    assert finding.parts[0].pictures == [pictures.add(image(RED))]


def test_an_image_is_encoded_again_within_limits(tmp_path):
    pictures = Pictures(tmp_path)
    kept = pictures.file(pictures.add(image(RED, (3000, 300)) + b"<script>"))
    assert (Image.open(kept).size, b"<script>" in kept.read_bytes()) == ((LONGEST_SIDE, 140), False)
    Image.new("1", (6000, 6000)).save(vast := io.BytesIO(), "png")
    refused = [b"", b"<svg/>", image(RED)[:60], image(RED, kind="tiff"), vast.getvalue()]
    assert pictures.add_some(refused) == []


def test_the_audit_draws_the_model_figure():
    exercise = Exercise("bad", draw=lambda rng: {"x": rng.random()})

    @exercise.ask(Plot())
    def chart(x):
        """Draw it."""
        return x

    assert any("a Matplotlib figure is needed" in fault.detail for fault in audit(exercise, 1))
