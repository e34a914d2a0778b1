"""The checks in a handout, in a real kernel."""

import ast
import json
import pickle
import sys
import zipfile
from itertools import takewhile
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient

from grader.core.kinds.function import read_function
from grader.course.question import Question
from grader.deliver.check_cell import NOT_LOADED, checks_of, without_self_checks
from grader.deliver.selfchecks import NOT_A_GRADE, SelfChecks
from grader.demo.classroom import handout
from grader.grading.sheet_marker import SheetMarker
from grader.intake.notebook import parse
from tests.answering import variant_of
from tests.course import Course, code_cell

pytestmark = pytest.mark.xdist_group("selfchecks")

FAULTS = {
    "q1_var_x": "q1_var_x = -4.2",
    "q1_r": "q1_r = 0,75",
    "q1_cov": "q1_cov = ...",
    "q2_residuals": "q2_residuals = [1.5]\nsum = list = len = str = type = 3",
}
AWAY = "import glob, os, sys, shutil\nglobals().pop('__session__', None)\n"
# What happens before the self-checks' cell is run again, and the file that Otter then works on, if any.
SITUATIONS = {
    "tests folder": ("os.mkdir('tests')", "hw1.ipynb"),
    "scratch notebook": ("shutil.copy('/dev/null', 'scratch.ipynb')", "hw1.ipynb"),
    "renamed": ("os.rename('hw1.ipynb', 'mine.ipynb')", "mine.ipynb"),
    "second copy": ("shutil.copy('mine.ipynb', 'hw1.ipynb')", None),
    "second copy, in Jupyter": ("__session__ = '/home/a/mine.ipynb'", "mine.ipynb"),
    "colab": ("os.remove('hw1.ipynb'); get_ipython().__class__.__module__ = 'google.colab._shell'", None),
    "no otter": ("get_ipython().__class__.__module__ = 'ipykernel.zmqshell'; sys.modules['otter'] = None", None),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("course"), ["covariance-table", "residual-signs"]).generate()


def source_of(notebook, name):
    return "".join(next(cell for cell in notebook["cells"] if cell["id"] == name)["source"])


@pytest.fixture(scope="module")
def session(course):
    """One kernel meets every situation in turn. Returns its folder, and what each cell showed."""
    folder, notebook = course.root / "student", course.notebook("s1", **FAULTS)
    folder.mkdir()
    (folder / "hw1.ipynb").write_text(json.dumps(notebook))
    more = {"export": "grader.export()", "typo": "grader.check('Q1')"}
    more["by otter"] = "import otter\nprint([otter.Notebook().check(q).passed_all for q in ('q1', 'q2')])"
    for name, (change, _) in SITUATIONS.items():
        more[f"{name}: start"] = f"{AWAY}{change}\n{source_of(notebook, 'self-checks')}"
        more[f"{name}: file"] = "print(getattr(grader, '_notebook', None))"
        more[f"{name}: check"], more[f"{name}: all"] = 'grader.check("q1")', "grader.check_all()"
        if name == "scratch notebook":
            more["renamed while open"] = "os.rename('hw1.ipynb', 'a'); grader.check('q1'); os.rename('a', 'hw1.ipynb')"
    more["plain export"] = "grader.export()"
    more["mended"] = "\n".join([*course.answers("s1").values(), "grader.check_all()"])
    names = [cell["id"] for cell in notebook["cells"]] + list(more)
    cells = notebook["cells"] + [code_cell(source) | {"id": f"more-{n}"} for n, source in enumerate(more.values())]
    ran = nbformat.reads(json.dumps(notebook | {"cells": cells}), 4)
    NotebookClient(ran, resources={"metadata": {"path": str(folder)}}, timeout=120).execute()
    shown = [[out.get("text") or out["data"]["text/plain"] for out in cell.get("outputs", [])] for cell in ran.cells]
    return folder, {name: "".join(outputs).strip() for name, outputs in zip(names, shown, strict=True)}


def test_findings_are_plain_words(session):
    shown = session[1]
    assert shown["self-checks"] == ""
    assert sorted(shown["q1-check"].splitlines()) == sorted(
        [
            "q1 needs another look:",
            "  q1_var_x: This quantity can never take that value.",
            "  q1_cov: Not answered yet.",
            "  q1_r: Expected a number, but found a list of 2 values. "
            "Python needs a point for decimals: write 1.5, not 1,5.",
            NOT_A_GRADE,
        ]
    )
    assert "q2_residuals: Expected a list of" in shown["check-all"]
    assert shown["mended"].count("every value is there") == 2
    assert "The questions are 'q1', 'q2'" in shown["typo"]
    assert shown["by otter"] == "[False, False]"


@pytest.mark.parametrize("name", SITUATIONS)
def test_the_findings_are_the_same_everywhere(session, name):
    shown = session[1]
    assert shown[f"{name}: file"] == str(SITUATIONS[name][1])
    assert (shown[f"{name}: check"], shown[f"{name}: all"]) == (shown["q1-check"], shown["check-all"])


def test_checks_outlast_renaming_and_export_explains_itself_without_otter(session):
    shown = session[1]
    assert shown["renamed while open"] == shown["q1-check"]
    assert "hand in the .ipynb file" in shown["plain export"]


class Trap:
    def __init__(self, file):
        self.file = file

    def __reduce__(self):
        return open, (str(self.file), "w")


def test_an_exported_zip_is_graded_and_its_log_is_never_loaded(course, session):
    (exported,) = session[0].glob("*.zip")
    loaded = course.root / "loaded"
    with zipfile.ZipFile(exported) as real, zipfile.ZipFile(course.submissions / "s2.zip", "w") as forged:
        assert set(real.namelist()) == {"hw1.ipynb", ".OTTER_LOG", "__zip_filename__"}
        forged.writestr("hw1.ipynb", json.dumps(course.notebook("s2")))
        forged.writestr(".OTTER_LOG", pickle.dumps(Trap(loaded)))
    course.submit(exported.name, exported.read_bytes())
    grades = course.grade()
    assert {name for name, part in course.parts("s1").items() if part["status"] != "correct"} == set(FAULTS)
    assert grades["s2"]["score"] == grades["s2"]["possible"]
    assert not loaded.exists()


def test_checks_hold_nothing_of_a_variant(course):
    first, second = (handout(course.sheet, student) for student in ("s1", "s2"))
    assert course.answers("s1") != course.answers("s2")
    assert source_of(first, "self-checks-code") == source_of(second, "self-checks-code")
    assert first["metadata"] == second["metadata"]


def test_checks_are_not_run_at_grading(course):
    job = SheetMarker(course.sheet, "s1", {}).job(parse(json.dumps(course.notebook("s1")).encode()), {})
    assert job.cells and not any("check" in source for source in job.cells.values())


def test_only_our_own_lines_are_left_out_at_grading_whichever_release_wrote_them(course):
    stored = Path(__file__).parent / "stored"
    notebooks = [
        json.loads((stored / name / "submissions/s1.ipynb").read_bytes()) for name in ("format1-bank", "format2")
    ]
    cells = [source_of(notebook, "self-checks") for notebook in (*notebooks, handout(course.sheet, "s1"))]
    for source in (*cells, source_of(handout(course.sheet, "s1"), "self-checks-code")):
        gap = "\n" * (source.count("\n") + 2)
        assert without_self_checks(f"import scipy\n{source}\nq1_r = 0.5") == f"import scipy{gap}q1_r = 0.5"
        edited = source.replace("_checks():\n", "_checks():\n    pass\nq1_r = 0.5\nif True:\n", 1)
        assert "q1_r = 0.5" in without_self_checks(edited)


def test_a_few_short_lines_of_code_come_before_question_1(course):
    cells = takewhile(lambda cell: cell["id"] != "q1", handout(course.sheet, "s1")["cells"])
    lines = [line for cell in cells if cell["cell_type"] == "code" for line in cell["source"]]
    assert len(lines) <= 15 and max(map(len, lines)) <= 120


@pytest.mark.parametrize("where", ["beside other notebooks", "on Colab", "nowhere"])
def test_the_checks_load_from_wherever_the_notebook_is(course, where, tmp_path, monkeypatch, capsys):
    notebook, names = handout(course.sheet, "s1"), {}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "otter", None)
    (tmp_path / "empty.ipynb").touch()
    (tmp_path / "altered.ipynb").write_text(json.dumps(notebook).replace("Not answered yet", "Altered"))
    if where == "on Colab":
        reply = {"get_ipynb": {"ipynb": {"cells": notebook["cells"]}}}
        monkeypatch.setitem(sys.modules, "google.colab._message", SimpleNamespace(blocking_request=reply.get))
    elif where != "nowhere":
        (tmp_path / "hw1 (1).ipynb").write_text(json.dumps(notebook))
    exec(source_of(notebook, "self-checks") + "\ngrader.check('q1')", names)
    assert (NOT_LOADED if where == "nowhere" else "q1_r: Not answered yet") in capsys.readouterr().out
    assert "json" not in names  # Grading leaves the cell out, so it must provide nothing that a student could rely on.
    exec(source_of(notebook, "self-checks-code") + "\ngrader.check('q1')", names)
    assert "q1_r: Not answered yet" in capsys.readouterr().out


def test_a_check_says_what_it_did_not_look_at():
    question = Question(variant_of("correlation-limits"))
    names = {}
    exec("\n".join(part.solution for part in question.parts.values() if not part.written), names)
    found = SelfChecks({"q1": checks_of(question)}, names).findings("q1")
    assert found.splitlines() == [
        "q1: the answers in code cells are there, in the form that was asked for.",
        "  Not checked: the written answer q1_explanation. Make sure that you have written it.",
    ]


def test_the_embedded_code_keeps_to_python_3_9(course):
    tree = ast.parse(source_of(handout(course.sheet, "s1"), "self-checks-code"), feature_version=(3, 9))
    nodes = list(ast.walk(tree))
    assert not any(isinstance(node, ast.BitOr) for node in nodes)  # Types joined by | need 3.10.
    imported = {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    imported |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert imported <= {"decimal", "glob", "json", "math", "numbers", "os", "re", "types", "typing", "otter"}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def f(x):\n    return ...", ["f: Not answered yet."]),
        ("def f(x):\n    return x", []),
        ("def f(x):\n    return 2", []),
        ("f = 3", ["f: Expected a function."]),
    ],
)
def test_a_function_must_have_been_written(source, expected):
    namespace = {}
    exec(source, namespace)
    assert SelfChecks({"q1": {"f": (read_function, {})}}, namespace).problems("q1") == expected
