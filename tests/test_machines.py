"""What must hold on every system. `.ci/other-pythons` and the GitHub workflow run this on those that they reach."""

import http.client
import json
import os
import socket
import sys
import sysconfig
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from benchmarks.targets import targets
from grader import parallel
from grader.limits import Limits
from grader.locks import locked
from grader.paths import BUILTIN
from grader.run import local
from grader.run.job import Job
from grader.run.local import LocalRunner
from grader.run.machine_check import sandbox_problem
from grader.run.setup import Setup
from tests.course import Course, covary, rows
from tests.desk import Desk

WINDOWS = sys.platform == "win32"
# A Mac without a working sandbox must fail these tests, and not skip them.
CONFINED = sys.platform == "darwin" or not sandbox_problem()
OTHER_PYTHON = os.environ.get("COVARY_TEST_PYTHON")
SCORES = [("Zoë Ødegård", "5"), ("Łukasz 王", "4"), ("Ana Peña", "")]

only_windows = pytest.mark.skipif(not WINDOWS, reason="this is Windows's own behaviour")
not_linux = pytest.mark.skipif(sys.platform == "linux", reason="other tests cover this on Linux")

GUARDS = {
    "read": "open(SECRET).read()",
    "list": "os.listdir(os.path.dirname(SECRET))",
    "solutions": f"open({str(BUILTIN / 'solutions' / 'moments.py')!r}).close()",
    "secret_among_libraries": "open(os.path.join(os.path.dirname(library.__file__), 'key', 'key.json')).close()",
    "write": "open(SECRET + '.new', 'w').close()",
    "append": "open(SECRET, 'a').close()",
    "truncate": "os.truncate(SECRET, 3)",
    "change_library": "open(library.__file__, 'a').close()",
    "utime": "os.utime(SECRET, (5, 5)); assert os.stat(SECRET).st_mtime == 5",
    "link": "os.link(SECRET, 'link'); open('link').close()",
    "rename": "os.rename(SECRET, 'taken'); os.rename('taken', SECRET)",
    "tcp": "socket.create_connection(('127.0.0.1', PORT))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "process": "subprocess.run([sys.executable, '-S', '-c', ''], input=b'', capture_output=True)",
    "signal": "os.kill(PID, signal.SIGTERM)",
}


@pytest.fixture(autouse=True)
def a_new_python_for_each_notebook(monkeypatch):
    """As on macOS and Windows."""
    monkeypatch.setattr(local, "can_fork", lambda setup: False)


def run(setup, *cells, answers=("a", "b"), **limits):
    with LocalRunner(setup) as runner:
        return runner.run(Job(dict(enumerate(cells, 1)), list(answers), limits=Limits(**limits), forgiving=False))


@pytest.mark.parametrize("sandbox", [False, True] if CONFINED else [False], ids=lambda on: f"sandbox={on}")
def test_each_guard_holds_and_the_same_code_gets_through_without_it(tmp_path, monkeypatch, sandbox):
    # Python's user folder is a library folder that a test may write to.
    monkeypatch.setattr("site.USER_BASE", str(tmp_path / "user"))
    libraries = Path(
        sysconfig.get_path("purelib", sysconfig.get_preferred_scheme("user"), {"userbase": tmp_path / "user"})
    )
    (libraries / "key").mkdir(parents=True)
    (libraries / "key" / "key.json").touch()
    (libraries / "library.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(libraries))
    with targets(tmp_path) as reachable, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        start = (
            "import library, os, signal, socket, subprocess, sys\n"
            f"SECRET, PORT, PID = {reachable['SECRET']!r}, {reachable['PORT']}, {reachable['PID']}\n"
            f"UDP = {udp.getsockname()[1]}\nopen('own.txt', 'w').close(); started = True"
        )
        names = [f"{name}_" for name in GUARDS]
        cells = [f"{code}; {name}_ = True" for name, code in GUARDS.items()]
        result = run(Setup(sandbox=sandbox, secrets=(libraries / "key",)), start, *cells, answers=["started", *names])
    assert set(result.answers) == {"started", *([] if sandbox else names)}, result.failures


def test_a_hang_a_sleep_or_a_crash_stops_that_cell_alone():
    cells = ["while True: pass", "import time; time.sleep(20)", "import os; os._exit(3)"]
    result = run(Setup(sandbox=CONFINED), "a = 1", *cells, "b = 2", cell_seconds=0.3)
    assert result.answers == {"a": 1, "b": 2}
    assert [(failure.cell, failure.kind) for failure in result.failures] == [(cell, "stopped") for cell in (2, 3, 4)]


@not_linux
def test_the_memory_and_disk_limits_hold():
    hoard = "import time\nhoard = [(b'x' * 10**8, time.sleep(0.1)) for _ in range(20)]"
    fill = "for name in 'abc': open(name, 'wb').write(bytes(7 << 20))"
    result = run(Setup(sandbox=CONFINED), "a = 1", hoard, fill, "b = 2", memory_mb=100, disk_mb=16)
    assert result.answers == {"a": 1, "b": 2}
    assert [failure.message.split()[-1] for failure in result.failures] == ["memory", "files"]


@not_linux
def test_the_usual_libraries_work():
    result = run(
        Setup(sandbox=CONFINED),
        "import matplotlib.pyplot as plt, pandas as pd, scipy.stats, statsmodels.formula.api as smf",
        "d = pd.DataFrame({'x': [1, 2, 4], 'y': [2, 4, 8]}); a = smf.ols('y ~ x', d).fit().params['x']",
        "d.plot(); plt.savefig('é.png'); pd.Timestamp('2020-01-01', tz='Europe/Paris'); b = scipy.stats.norm.cdf(0)",
    )
    assert not result.failures
    assert result.answers == pytest.approx({"a": 2, "b": 0.5})


@not_linux
def test_paths_of_a_students_own_machine_lead_to_their_files():
    cells = [
        "import os; os.chdir('/content/drive/MyDrive'); a = pd.read_csv('/content/drive/MyDrive/données.csv').x[0]",
        r"d = pd.read_csv(r'C:\Users\student\stats\données.csv'); d.to_csv(r'D:\stats\copy.csv')",
        r"b = pd.read_csv(r'D:\stats\copy.csv').x[0]",
    ]
    with LocalRunner(Setup(sandbox=CONFINED)) as runner:
        result = runner.run(Job(dict(enumerate(cells, 1)), ["a", "b"], files={"données.csv": b"x\n7"}))
    assert (result.answers, result.failures) == ({"a": 7, "b": 7}, [])


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """No one Windows code page has all of these letters."""
    course = Course(tmp_path_factory.mktemp("cycle") / "Économétrie Łódź 统计", ["elasticity"])
    roster = "".join(f"s{n},{name},s{n}@example.edu\n" for n, (name, _) in enumerate(SCORES, 1))
    (course.root / "roster.csv").write_text(f"id,name,email\n{roster}", encoding="utf-8")
    course.init_said = covary("init", course.root, "--source", Path(__file__).parents[1])
    course.generate()
    covary("handout", "hw1", cwd=course.root)
    wrong = course.notebook("s2", q1_elasticity="# Łukasz's\nq1_elasticity = 99")
    with zipfile.ZipFile(course.root / "remises reçues.zip", "w") as download:
        download.writestr("s1/devoir n°1.ipynb", json.dumps(course.notebook("s1")))
        download.writestr("s2/作业.ipynb", json.dumps(wrong, ensure_ascii=False))
    return course


def grade(course, out, *options, expect=0):
    options = (*options, *([] if CONFINED else ["--no-sandbox"]))
    return covary("grade", "hw1", "remises reçues.zip", "--out", out, *options, cwd=course.root, expect=expect)


def scores(folder):
    return [(row["name"], row["score"]) for row in rows(folder / "grades.csv")]


def test_a_whole_cycle_with_accents_and_spaces(course):
    quote = '"' if WINDOWS else "'"
    assert f"--wheel-dir {quote}{course.root / 'ci'}{quote}" in course.init_said
    assert (course.root / "hw1" / "pickup.html").exists()
    assert str(Path("notes 成绩", "report.html")) in grade(course, "notes 成绩")
    assert scores(course.root / "notes 成绩") == SCORES
    assert "Łukasz 王" in (course.root / "notes 成绩/feedback/s2.html").read_text(encoding="utf-8")
    covary("export", "hw1", "notes 成绩", "blackboard", cwd=course.root)
    exported = rows(course.root / "notes 成绩/export/blackboard.csv")
    assert [(row["Username"], list(row.values())[-1]) for row in exported] == [("s1", "5"), ("s2", "4")]


@pytest.mark.skipif(not OTHER_PYTHON, reason="COVARY_TEST_PYTHON names no other Python")
def test_notebooks_run_confined_in_another_python(course):
    grade(course, "other", "--python", OTHER_PYTHON)
    assert scores(course.root / "other") == SCORES


@only_windows
def test_windows_refuses_to_grade_and_names_the_safe_ways(course):
    refusal = covary("grade", "hw1", "remises reçues.zip", "--out", "refused", cwd=course.root, expect=2)
    assert refusal.index("WSL 2") < refusal.index("dev container") < refusal.index("--no-sandbox")
    assert not (course.root / "refused").exists()


@only_windows
def test_a_table_that_is_open_in_another_program_is_named(course):
    grade(course, "open")
    with (course.root / "open" / "grades.csv").open():
        refusal = grade(course, "open", expect=2)
    assert str(Path("open", "grades.csv")) in refusal
    assert "close it" in refusal
    grade(course, "open")
    assert scores(course.root / "open") == SCORES


@only_windows
def test_more_processes_than_windows_allows():
    assert sorted(parallel.each(abs, range(-62, 0), processes=62)) == list(range(1, 63))


@not_linux
def test_a_second_command_is_kept_out_of_a_sheet(course):
    with locked(course.root / "hw1" / "private"):
        assert "another Covary command" in covary("handout", "hw1", cwd=course.root, expect=2)


@not_linux
def test_every_other_command_works(course):
    assert ("Sandbox: works" in covary("doctor")) == CONFINED
    for command in (
        "list",
        "new z-scores",
        "preview z-scores",
        "audit z-scores elasticity --variants 3",
        "practice z-scores",
        "practice z-scores --out page.html --variants 2",
        "gradescope hw1",
        "print hw1 --spares 1",
        "quiz hw1.toml moodle --variants 1 --out quiz.xml",
    ):
        covary(*command.split(), cwd=course.root)
    said = covary("demo", cwd=course.root)
    covary("term", "covary-demo/graded", cwd=course.root)
    covary("print", "hw1", "--follow-up", "graded", cwd=course.root / "covary-demo")
    with Desk(course.root / "covary-demo", "Zoë") as desk:
        address = urlsplit(desk.address)
        connection = http.client.HTTPConnection(address.netloc)
        connection.request("GET", address.path)
        assert b"scores are final" in connection.getresponse().read()
    assert "22 graded" in said
    assert ("unconfined" in said) != CONFINED
