"""Grading against a real Jupyter kernel: the same answer, or a held score."""

import json
import shutil
import subprocess
import sys
from contextlib import closing

import matplotlib.style
import nbformat
import pytest
from nbclient import NotebookClient

from grader.grading.blame import holds_for, saved_runs
from grader.intake.notebook import parse
from grader.run.attempts import run_to_end
from grader.run.hosts import ForkingHost
from grader.run.job import Job
from grader.run.local import LocalRunner
from grader.run.setup import Setup
from tests.course import needs_sandbox
from tests.habits import HELD, OWN, SAME

pytestmark = [needs_sandbox, pytest.mark.xdist_group("kernel")]

# One kernel serves all the notebooks, and forgets each.
AFRESH = """
import os, sys; os.chdir({beside!r}); sys.path.append({theirs!r}); os.environ["THEIR_SETTING"] = "4"
sys.modules.pop("THEIR_PACKAGE", None); get_ipython().reset(new_session=True); get_ipython().execution_count = 1
get_ipython().run_line_magic("matplotlib", "inline")
"""
ANSWER = "from grader.core.plain import plain; import json\ndisplay({'text/json': json.dumps(plain(a))}, raw=True)"


@pytest.fixture(scope="module")
def in_kernel(tmp_path_factory):
    """Each habit's notebook as Jupyter saved it, and its answer there. The student's folders are gone afterwards."""
    root = tmp_path_factory.mktemp("student")
    client = NotebookClient(nbformat.v4.new_notebook(), allow_errors=True, timeout=120)
    found = {}

    def run(source, **how):
        client.nb.cells = [nbformat.v4.new_code_cell(source)]
        return client.execute_cell(client.nb.cells[0], 0, **how)

    with client.setup_kernel():
        for number, (name, code) in enumerate((SAME | HELD).items()):
            theirs, beside = root / f"{number}/drive", root / f"{number}/beside"
            for folder in (theirs, beside):
                folder.mkdir(parents=True)
                (folder / "own.csv").write_text(OWN)
            (theirs / "kept.csv").write_text("x,y\n1,50\n")
            (theirs / "script.py").write_text("v = 8")
            (theirs / "THEIR_PACKAGE.py").write_text("v = 7\ndef extend(values): values.append(v)")
            run(AFRESH.format(theirs=str(theirs), beside=str(beside)), store_history=False)
            sources = [f"import numpy as np, pandas as pd\nTHEIRS = {str(theirs)!r}", *code.split("\n---\n")]
            saved = nbformat.v4.new_notebook(cells=[run(source) for source in sources])
            found[name] = nbformat.writes(saved), json.loads(run(ANSWER).outputs[-1].data["text/json"])
    shutil.rmtree(root)
    return found


@pytest.fixture(scope="module")
def runner():
    with LocalRunner(Setup()) as runner:
        yield runner


def graded(runner, saved):
    notebook = parse(saved.encode())
    cells = {number: cell.source for number, cell in enumerate(notebook.cells, 1)}
    run = runner.run(Job(cells, ["a"], files={"own.csv": OWN.encode()}, saved=saved_runs(notebook), goes_on=True))
    return run, holds_for(notebook, run, {"a": run.affected.get("a", [])})


@pytest.mark.parametrize("name", SAME)
def test_the_answer_is_the_kernels(runner, in_kernel, name):
    saved, answer = in_kernel[name]
    run, _ = graded(runner, saved)
    assert run.answers.get("a") == answer, run.failures


@pytest.mark.parametrize("name", HELD)
def test_another_answer_is_held(runner, in_kernel, name):
    saved, answer = in_kernel[name]
    run, holds = graded(runner, saved)
    assert run.answers.get("a") != answer
    assert holds, run


def test_the_usual_libraries_run_confined(runner):
    uses = {
        "pandas": "d.plot(); d.style.to_html(); d.to_excel('d.xlsx'); a = d.y.sum()",
        "scipy": "import scipy.stats, scipy.linalg\na = scipy.stats.linregress(d.x, d.y).slope * 35",
        "statsmodels": "import statsmodels.formula.api as smf\nfit = smf.ols('y ~ x', d).fit(); fit.summary()\n"
        "a = fit.fittedvalues.sum()",
        "linearmodels": "from linearmodels import IV2SLS\nfrom linearmodels.datasets import mroz\nmroz.load()\n"
        "a = IV2SLS.from_formula('y ~ 1 + x', d).fit().fitted_values.sum().iloc[0]",
        "sklearn": "from sklearn.cluster import KMeans\nfrom sklearn.ensemble import RandomForestRegressor as R\n"
        "from sklearn.model_selection import cross_val_score\nfrom sklearn.datasets import load_iris\nload_iris()\n"
        "cross_val_score(R(3, n_jobs=-1), d[['x']], d.y, cv=2, n_jobs=2)\n"
        "a = KMeans(1, n_init=1).fit(d[['y']]).cluster_centers_[0, 0] * len(d)",
        "seaborn": "import seaborn as sns\nsns.set_theme(); sns.pairplot(d).savefig('p.png')\na = 70",
        "plotly": "import plotly.express as px\nfigure = px.scatter(d, x='x', y='y'); figure.show()\n"
        "figure.write_html('p.html'); a = figure.data[0].y.sum()",
        "polars": "import polars as pl\npl.DataFrame(d.to_dict('list')).write_parquet('d.parquet')\n"
        "a = pl.scan_parquet('d.parquet').group_by('x').agg(pl.col('y').sum()).collect()['y'].sum()",
        "sympy": "import sympy as s\nt = s.Symbol('t'); s.init_printing()\na = float(s.integrate(35 * t, (t, 0, 2)))",
        "datascience": "from datascience import *\nt = Table().with_columns('y', d.y); t.hist('y'); t.show()\n"
        "a = sum(t.column('y'))",
    }
    data = "d = pd.DataFrame({'x': np.arange(7.0), 'y': 2 * np.arange(7.0) + 4})"
    run = runner.run(
        Job(
            dict(enumerate([data, *(f"{code}\n{name}_ = a" for name, code in uses.items())], 1)),
            [f"{name}_" for name in uses],
        )
    )
    assert not run.failures
    assert run.answers == {f"{name}_": pytest.approx(70) for name in uses}


def test_the_rehearsal_runs_whole_and_leaves_no_figure_or_setting():
    """It forgives every error, so one of ours would only show as lost speed."""
    script = """
import contextlib
from grader.run.child import libraries, rehearsal
libraries.preload(libraries.wanted_by("seaborn sklearn linearmodels"))
import matplotlib.pyplot as plt
rehearsal.suppress, settings = contextlib.nullcontext, dict(plt.rcParams)
rehearsal.rehearse(in_full=True)
assert not plt.get_fignums() and dict(plt.rcParams) == settings
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_notebook_finds_the_same_before_and_after_its_host_is_tuned():
    code = """import random, sys, matplotlib.pyplot as plt
found = [hash(" ".join(sorted(sys.modules))) % 10**9, random.random(), np.random.rand(), plt.figure().number]"""
    with LocalRunner(Setup()) as runner:
        runs = [runner.run(Job({1: code}, ["found"])) for _ in range(30)]
    assert len(runs[0].answers["found"]) == 4
    assert runs[-1] == runs[0]


def test_no_file_of_a_student_is_there_while_libraries_are_imported(tmp_path, monkeypatch):
    """That happens outside the sandbox, and libraries look for settings in the home folder."""
    (tmp_path / "slow.py").write_text("import os, time\ntime.sleep(0.2)\nseen = os.listdir(os.environ['HOME'])")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    job = Job({1: "import os, slow\nfound = [len(slow.seen), len(os.listdir())]"}, ["found"], files={"rc": b"x"})
    with closing(ForkingHost(Setup(), ("slow",))) as host:
        assert run_to_end(host, job).answers["found"] == [0, 1]


FIGURES = [
    "plt.scatter([1, 2], [3, 5]); plt.title('t')",
    "plt.figure(figsize=(3, 2.5)); plt.hist([1, 2, 2])",
    "figure, axes = plt.subplots(figsize=[5, 2]); axes.plot([1, 3]); axes.twinx(); figure.tight_layout()",
    "figure, (left, right) = plt.subplots(1, 2, sharey=True, width_ratios=[1, 3]); right.plot([1, 30])",
    "plt.figure().subplots_adjust(left=0.4); plt.imshow([[1, 2]]); plt.colorbar()",
    "pd.DataFrame({'x': [1, 2, 4]}).plot()",
    "plt.subplot(212); plt.plot([1, 2])",
    "plt.subplot(polar=True); plt.plot([1, 2])",
    "plt.subplots(dpi=40, layout='constrained')",
    "plt.style.use('ggplot'); plt.plot([1, 2]); plt.rcdefaults()",
    "plt.figure(7); plt.rc('axes', facecolor='red'); plt.plot([1, 2]); plt.rcdefaults()",
    "for n in range(9): plt.figure(); plt.plot([n, 2])",
]
PIXELS = "zlib.crc32(plt.gcf().canvas.print_to_buffer()[0]), len(plt.gcf().axes), sum(plt.get_fignums())"


@pytest.mark.parametrize("drawing", FIGURES)
def test_a_figure_is_what_matplotlib_alone_would_draw(runner, drawing):
    code = f"import zlib, pandas as pd, matplotlib.pyplot as plt\n{drawing}\nfound = [{PIXELS}]\nplt.close('all')"
    with matplotlib.style.context("default"):
        exec(code, expected := {})
    assert runner.run(Job({1: code}, ["found"])).answers["found"] == expected["found"]


def test_a_plain_figure_costs_a_notebook_no_new_axes(runner):
    code = "import matplotlib.pyplot as plt\nplt.Axes.__init__ = None\nfound = len(plt.subplots()[1].plot([1, 2]))"
    assert runner.run(Job({1: code}, ["found"])).answers["found"] == 1
