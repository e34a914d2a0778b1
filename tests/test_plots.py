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
    course = course_of(tmp_path_factory.mktemp("plots"), [*DRAWN, *VERSIONS, *others])
    book, blank = course.notebook, "q1_chart = ..."
    attached = {"a.png": {"image/png": encoded(image(RED))}}
    notebooks = {student: saved(book(student, q1_chart=code), encoded(image(BLUE))) for student, code in DRAWN.items()}
    notebooks |= {student: book(student, q1_mean=mean, q1_chart=code) for student, (mean, code) in VERSIONS.items()}
    notebooks |= {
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
        "many": book("many", q1_chart=PYPLOT + "for n in range(7):\n    plt.plot([0, n])\n    plt.show()"),
    }
    for student, notebook in notebooks.items():
        course.submit(student, notebook)
    course.grade()
    return course


def part_of(course, student, name="chart"):
    return next(part for part in GradedFolder(course.graded).entry(student).finding.parts if part.part == name)


def is_red(course, student, name):
    colours = Image.open(GradedFolder(course.graded).pictures(student).file(name)).convert("RGB").getcolors()
    return any(count > 1000 and red > 240 and green + blue < 30 for count, (red, green, blue) in colours)


@pytest.mark.parametrize("student", [*DRAWN, "later", "elsewhere", "outside", "failed", "colab"])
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
    svg, many = part_of(course, "svg"), part_of(course, "many")
    assert (svg.status, svg.pictures, "No picture" in svg.detail) == ("pending", [], True)
    assert (len(many.pictures), "may have more" in many.detail) == (6, True)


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
