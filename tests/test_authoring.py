"""A course's own exercises: the tutorial, the starter, and authors' mistakes."""

import re
import runpy
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from grader import Exercise
from grader.core.drawing import draw
from grader.course import bank
from grader.course.question import Question
from grader.demo import classroom
from grader.files import write
from grader.topics import TOPICS
from tests.course import SANDBOX_IF_ANY, Course, covary, covary_here, rows, write_starter

DOCS = Path(__file__).parent.parent / "docs"


def test_the_tutorial_works_as_written(tmp_path):
    course = Course(tmp_path, ["elasticity"], ["s1"])
    page = (DOCS / "authoring.md").read_text(encoding="utf-8")
    listings = re.findall(r"```(?:python|toml)\n# (\S+)[^\n]*\n(.*?)```", page, re.DOTALL)
    (tmp_path / "hw1.toml").unlink()
    for name, code in listings:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(code)
    commands = re.findall(r"^covary (.*?)\s*(?:#.*)?$", page, re.MULTILINE)
    assert len(listings) >= 4
    assert len(commands) >= 3
    for command in commands:
        covary(*command.split(), cwd=tmp_path)
    subprocess.run([sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"], cwd=tmp_path, check=True)
    course.generate().submit("s1", course.notebook("s1"))
    row = course.grade()["s1"]
    assert row["score"] == row["possible"] != "0"


@pytest.fixture
def starter(tmp_path):
    return write_starter(tmp_path, "marks")


def test_the_starter_is_short_and_never_overwritten(starter, tmp_path):
    (tmp_path / "new").mkdir()
    covary("new", "marks", cwd=tmp_path / "new")
    assert (tmp_path / "new/exercises/marks.py").read_text() == starter.read_text()
    assert len(starter.read_text().splitlines()) <= 30
    assert "already exists" in covary("new", "marks", cwd=tmp_path, expect=2)
    assert "marks " in covary("list", cwd=tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("def sd(x, mean)", "def sd(x, maen)", 14, "Did you mean 'mean'?"),
        ("def mean(x)", "def mean(x, z)", 9, "cycle"),
        ("{{ mark }}?", "{{ mark }?", 4, "cannot be rendered"),
        ("/ {{ sd }}", "/ {{ spread }}", 28, "'spread' is undefined"),
        ("x.mean()", "x.maen()", 12, "AttributeError"),
        ("x.std()", "x.std(", 22, "never closed"),
        ("@exercise.ask(valid=(0, None))", "@exercise.ask", 14, "brackets"),
        ('"""The sample mean."""', "pass", 9, "needs a docstring"),
        ("from grader", "from gradr", 1, "No module named"),
    ],
)
def test_a_mistake_is_reported_with_file_and_line(starter, tmp_path, old, new, line, words):
    starter.write_text(starter.read_text().replace(old, new))
    Course(tmp_path, ["marks"])
    with chdir(tmp_path):
        output = covary_here("generate", "hw1.toml", "--roster", "roster.csv", "--out", "hw1", expect=2)
    assert f"marks.py, line {line}:" in output
    assert words in output
    assert not (tmp_path / "hw1").exists()


def test_a_courses_solutions_and_templates_are_its_own(starter, tmp_path):
    for folder, name, text in (
        ("solutions", "moments.py", "def mean(x):\n    return x.mean() + 100"),
        ("templates", "feedback.html", "Ours: {{ result.score }}"),
    ):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).write_text(text)
    starter.write_text("from solutions import moments\n" + starter.read_text().replace("x.mean()", "moments.mean(x)"))
    course = Course(tmp_path, ["marks", "covariance-table\nclassic = true"], ["s1"]).generate()
    course.submit("s1", course.notebook("s1", q1_mean="q1_mean = q1_x.mean() + 100", q2_y_bar="q2_y_bar = 8"))
    course.grade()
    assert course.feedback("s1") == "Ours: 16.0"


def test_a_template_that_makes_an_invalid_notebook_is_refused(tmp_path):
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates" / "handout.ipynb.j2").write_text('{% call cell("code", "no spaces") %}1{% endcall %}')
    assert "invalid notebook" in Course(tmp_path, ["elasticity"]).generate(expect=2).output


def test_a_moved_course_is_asked_for_and_not_guessed(starter, tmp_path):
    course = Course(tmp_path, ["marks"], ["s1"]).generate()
    course.submit("s1", course.notebook("s1"))
    (tmp_path / "elsewhere").mkdir()
    starter.parent.rename(tmp_path / "elsewhere" / "exercises")
    course.grade(expect=2)
    assert "--course" in course.output
    assert course.grade("--course", "elsewhere")["s1"]["score"] == "3"


MADE = '''
import pandas as pd
from matplotlib.figure import Figure

from grader import Exercise

RATES = pd.read_csv("data/rates.csv").set_index("currency").rate


def converting(currency):
    def amount(rng):
        """{{ figure(bars, alt="One bar <for> each rate.") }}"""
        return {"euros": rng.integers(100, 900)}

    exercise = Exercise(f"to-{currency}", draw=amount)
    exercise.step("bars", lambda: RATES.plot.bar(ax=Figure().subplots()))
    exercise.ask(exercise.step("converted", lambda euros: euros * RATES[currency]), "Convert it.")
    exercise.ask(exercise.step("fee", lambda: pd.read_csv("data/fee.csv").fee[0]), "The fee.")
    return exercise


exercises = [converting(currency) for currency in RATES.index]
'''


def test_exercises_that_a_function_makes_from_files_that_are_corrected_later(tmp_path):
    course = Course(tmp_path / "course", ["to-yen"], ["s1"])
    for name, text in (("exercises/money.py", MADE), ("data/rates.csv", "currency,rate\nyen,160.5\npeso,19.5\n")):
        write(course.root / name, text)
    write(course.root / "data/fee.csv", "fee\n2.5\n")
    assert "to-peso" in covary("list", "--course", "course", cwd=tmp_path)
    course.generate().submit("s1", course.notebook("s1"))
    text = "".join(classroom.handout(course.sheet, "s1")["cells"][3]["source"])
    assert re.search(r'<img alt="One bar &lt;for&gt; each rate." width="\d+" src="data:image/png;base64,iVBOR', text)

    def score():
        covary("grade", "course/hw1", "course/submissions", *SANDBOX_IF_ANY, cwd=tmp_path)
        return rows(tmp_path / "graded" / "grades.csv")[0]["score"]

    assert score() == "2"
    write(course.root / "data/fee.csv", "fee\n3.5\n")
    assert score() == "1"
    write(course.root / "data/rates.csv", "currency,rate\nyen,170.5\n")
    assert score() == "0"


def test_the_list_is_in_the_order_of_a_course_and_can_be_searched(starter, tmp_path):
    def listed(*words):
        return [re.split(r"  +", line)[:2] for line in covary("list", *words, cwd=tmp_path).splitlines()]

    for name, topic in (("a", "Bayes"), ("b", "correlation")):
        source = starter.read_text().replace('Exercise("marks",', f'Exercise("{name}", topic="{topic}",')
        starter.with_stem(name).write_text(source)
    rows = listed()
    topics = [topic for _, topic in rows]
    assert topics == sorted(topics, key=[*TOPICS, "Bayes", "Other"].index)
    assert ["b", "Correlation"] in rows
    assert rows[-2:] == [["a", "Bayes"], ["marks", "Other"]]
    assert listed("Marginal", "propensit") == [["consumption-function", "Regression inference"]]
    assert "No exercise mentions 'ropensity'" in covary("list", "ropensity", cwd=tmp_path, expect=1)


def test_each_built_in_exercise_has_a_topic_of_the_course():
    assert [entry.name for entry in bank.catalogue().values() if entry.topic not in TOPICS] == []


def test_the_gallery_is_current():
    page = runpy.run_path(str(DOCS / "make_gallery.py"))["gallery"]()
    assert page == (DOCS / "gallery.md").read_text(encoding="utf-8"), "run: python docs/make_gallery.py"


def test_each_student_gets_a_pyplot_figure_with_their_own_points_alone():
    def points(rng):
        """{{ figure(plot, alt="The points.") }}"""
        return {"x": rng.normal(size=5).round(2)}

    def plot(x):
        plt.scatter(x, x)
        return plt.gcf()

    exercise = Exercise("plotted", draw=points)
    exercise.step(plot)
    exercise.ask(exercise.step("total", lambda x: x.sum()), "The sum.")
    first, second = (draw(exercise, seed) for seed in range(2))
    assert [len(variant.value("plot").axes[0].collections) for variant in (first, second)] == [1, 1]
    assert 'src="data:image/png' in Question(first).text
    assert plt.get_fignums() == []
