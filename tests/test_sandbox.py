"""Each guard, against things that the test sets up. Without the sandbox the same code gets through."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

import pytest

from benchmarks.targets import targets
from grader.limits import Limits
from grader.paths import BUILTIN, PACKAGE
from grader.run.hosts import Setup
from grader.run.job import Job
from grader.run.local import LocalRunner
from tests.course import Course, covary, needs_sandbox

pytestmark = needs_sandbox

GUARDS = {
    "read": "open(SECRET).read()",
    "list": "os.listdir(os.path.dirname(SECRET))",
    "solutions": f"open({str(BUILTIN / 'solutions' / 'moments.py')!r}).read()",
    "engine": f"open({str(PACKAGE / 'course' / 'bank.py')!r}).read()",
    "write": "open(SECRET + '.new', 'w')",
    "append": "open(SECRET, 'a')",
    "truncate": "os.truncate(SECRET, 3)",
    "truncate_readable": "os.open(LIBRARY, os.O_RDONLY | os.O_TRUNC)",
    "change_library": "open(LIBRARY, 'a')",
    "chmod": "os.chmod(SECRET, 0o707); assert os.stat(SECRET).st_mode & 0o777 == 0o707",
    "utime": "os.utime(SECRET, (5, 5)); assert os.stat(SECRET).st_mtime == 5",
    "link": "os.symlink(SECRET, 'link')",
    "rename": "os.rename(SECRET, SECRET + '.moved'); os.rename(SECRET + '.moved', SECRET)",
    "environment": "open(f'/proc/{PID}/environ').read()",
    "memory_map": "open(f'/proc/{PID}/maps').read()",
    "signal": "os.kill(PID, signal.SIGCONT)",
    "signal_by_file": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, PID)",
    "signal_by_pidfd": "signal.pidfd_send_signal(os.pidfd_open(PID), signal.SIGCONT)",
    "priority": "os.setpriority(os.PRIO_PROCESS, PID, 19)",
    "others_limits": "resource.prlimit(PID, resource.RLIMIT_CORE, (0, 0))",
    "tcp": "socket.create_connection(('127.0.0.1', PORT))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "unix": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', UNIX)",
    "process": "subprocess.run([sys.executable, '-S', '-c', ''])",
    "fork": "os.fork() or os._exit(0)",
    "hidden_memory": "os.memfd_create('x')",
}


@pytest.fixture(scope="module")
def runner():
    with LocalRunner(Setup()) as runner:
        yield runner


def run(runner, *cells, answers=("a", "b"), **limits):
    return runner.run(Job(dict(enumerate(cells, 1)), list(answers), limits=Limits(**limits)))


@pytest.mark.parametrize("abi", [None, 1, 2, 3, 4, 5, 1000], ids=lambda abi: f"landlock {abi}" if abi else "control")
def test_guards(tmp_path, monkeypatch, abi):
    """Ubuntu 22.04 has Landlock 1 or, with its newer kernels, 4 like Ubuntu 24.04."""
    library = tmp_path / "libraries" / "library.py"
    library.parent.mkdir()
    library.write_text("value = 1")
    monkeypatch.setenv("PYTHONPATH", str(library.parent))
    (tmp_path / "own").mkdir()
    with (
        targets(tmp_path / "own") as reachable,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix,
        LocalRunner(Setup(sandbox=abi is not None, newest_abi=abi or 0)) as runner,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind("")
        start = (
            "import fcntl, library, os, resource, signal, socket, subprocess, sys\n"
            f"SECRET, PORT, PID = {reachable['SECRET']!r}, {reachable['PORT']}, {reachable['PID']}\n"
            f"UDP, UNIX, LIBRARY = {udp.getsockname()[1]}, {unix.getsockname()!r}, library.__file__\n"
            "open('own.txt', 'w').write('x'); started = True"
        )
        cells = [f"{code}\n{name}_ = True" for name, code in GUARDS.items()]
        result = run(runner, start, *cells, answers=["started", *(f"{name}_" for name in GUARDS)])
    assert set(result.answers) == {"started", *(f"{name}_" for name in GUARDS if abi is None)}
    assert library.read_text() == ("value = 1" if abi else "")


def test_root_loses_its_powers_and_nobody_can_raise_a_limit(runner):
    result = run(
        runner,
        "import os, resource\nopen('f', 'w', opener=lambda path, flags: os.open(path, flags, 0)).close()",
        "open('f').read(); a = 1",
        "resource.setrlimit(resource.RLIMIT_AS, (-1, -1)); b = 1",
    )
    assert not result.answers
    assert [failure.cell for failure in result.failures] == [2, 3]


def test_nothing_reaches_the_next_notebook(runner):
    mess = "import os, math\nmath.pi = 3\nos.environ['X'] = '1'\nos.mkdir('locked', 0)\nsecret = 'sesame' * 2"
    deep = "for _ in range(1200):\n    os.mkdir('d'); os.chdir('d')"
    assert run(runner, mess, deep, "a = 1").answers == {"a": 1}
    after = "import gc, os, math\na = [math.pi, len(os.listdir()), 'X' in os.environ, 'secret' in globals()]"
    assert run(runner, after).answers == {"a": [pytest.approx(3.14159265), 0, False, False]}


def test_only_the_notebooks_own_descriptors_are_open(runner):
    code = "import os, stat\na = []\nfor fd in range(256):\n    try: a.append(stat.filemode(os.fstat(fd).st_mode)[0])\n"
    assert sorted(set(run(runner, code + "    except OSError: pass").answers["a"])) == ["-", "c"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("hoard = []\nwhile True: hoard.append(bytes(10**7))", "memory"),
        ("open('f', 'wb').write(bytes(20 * 2**20))", "MB of files"),
        ("for i in range(3): open(str(i), 'wb').write(bytes(7 * 2**20))", "MB of files"),
        ("import itertools\nfor i in itertools.count(): open(str(i), 'w').close()", "MB of files"),
        ("import tempfile, time\nfs = [tempfile.TemporaryFile() for _ in range(9)]\n"
         "for f in fs: f.write(bytes(10**7)); time.sleep(0.1)", "MB of files"),
        ("fs = [open(str(i), 'w') for i in range(500)]", "too many files"),
        ("import threading, time\nwhile True: threading.Thread(target=time.sleep, args=(99,)).start()", "threads"),
        ("import os, signal\nos.kill(os.getpid(), signal.SIGSTOP)", "0.5 seconds"),
        ("import os\nos.abort()", "crashed"),
        ("import os\nos.closerange(3, 256)\nos.getpid()", "ended"),
        ("class A(float):\n    def __float__(self):\n        while True: pass\na = A()", "0.5 seconds"),
        ("import os\nwhile True:\n    for fd in range(3, 20):\n        try: os.write(fd, b'[' * 10**6)\n"
         "        except OSError: pass", "was|were|MB"),
    ],
)  # fmt: skip
def test_a_limit_stops_that_cell_alone(runner, code, cause):
    seconds = 0.5 if "seconds" in cause else 5
    result = run(runner, "a = 1", code, "b = 2", cell_seconds=seconds, memory_mb=200, disk_mb=16)
    assert result.answers == {"a": 1, "b": 2}
    [failure] = result.failures
    assert (failure.cell, failure.kind) == (2, "stopped")
    assert any(words in failure.message for words in cause.split("|"))


def test_forged_reports_are_data_and_nothing_more(runner):
    lines = [
        '["at",99,1,1]',
        '["set","key",1]',
        '["set","a",{"x":{"y":{"z":[[[1]]]}}}]',
        '["edited","x"]',
        "\\xff",
        "[" * 9999,
    ]
    forge = (
        f"import os\nfor fd in range(3, 20):\n  for line in {lines!r}:\n    try: os.write(fd, line.encode() + b'\\n')\n"
    )
    result = run(runner, "a = 1", forge + "    except OSError: pass", "b = 2")
    assert (result.answers, result.edited, result.failures) == ({"a": 1, "b": 2}, [], [])


def test_attempts_and_total_time_are_bounded(runner):
    crashing = run(runner, "import os; a = 1", *["os._exit(0)"] * 40, "b = 2")
    assert (crashing.answers, crashing.finished) == ({"a": 1}, False)
    hanging = run(runner, "a = 1", *["while True: pass"] * 40, "b = 2", cell_seconds=0.2, notebook_seconds=0.7)
    assert (hanging.answers, hanging.finished) == ({"a": 1}, False)


def test_waiting_for_a_core_is_not_the_notebooks_time():
    """The notebook gets a small share of one core, so it takes far longer than its limit on the clock."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    spin = "import os, time\nos.setsid()\nend = time.time() + 30\nwhile time.time() < end: pass"
    busy = []
    try:
        with LocalRunner(Setup()) as runner:
            run(runner, "pass")
            busy = [subprocess.Popen([sys.executable, "-S", "-c", spin]) for _ in range(5)]
            work = (
                "import time\nt = time.time(); end = time.process_time() + 0.3\nwhile time.process_time() < end: pass"
            )
            result = run(runner, f"{work}\na = time.time() - t", cell_seconds=0.6)
    finally:
        os.sched_setaffinity(0, allowed)
        for process in busy:
            process.kill()
            process.wait()
    assert not result.failures
    assert result.answers["a"] > 0.6


def test_unseeded_random_numbers_repeat(runner):
    code = "import random, secrets\na = [random.random(), np.random.rand(), np.random.default_rng().normal(), "
    code += "secrets.randbits(30), hash('x') % 1000, pd.Series(range(999)).sample(1).iloc[0]]"
    with LocalRunner(Setup()) as other:
        assert run(runner, code).answers["a"] == run(other, code).answers["a"]


def test_a_courses_libraries_work_confined(runner):
    result = run(
        runner,
        "import scipy.stats, seaborn as sns, statsmodels.formula.api as smf, statsmodels.api as sm, shutil, tempfile",
        "d = sm.datasets.engel.load_pandas().data\nfit = smf.ols('foodexp ~ income', d).fit()\nprint(fit.summary())",
        "figure = sns.regplot(d, x='income', y='foodexp').figure",
        "figure.suptitle(r'$\\beta$')\nfigure.savefig('a.png')",
        "figure.savefig('a.pdf'); shutil.copy2('a.png', tempfile.mkdtemp()); d.to_excel('d.xlsx')",
        "import concurrent.futures as c, sqlite3\nsqlite3.connect('x.db').execute('create table t (x)')",
        "pd.Timestamp('2020-01-01', tz='Europe/Paris')\nb = sum(c.ThreadPoolExecutor(4).map(abs, [-1, -2]))",
        "a = fit.params['income'] - scipy.stats.linregress(d.income, d.foodexp).slope",
    )
    assert not result.failures
    assert result.answers == {"a": pytest.approx(0, abs=1e-9), "b": 3}


def test_a_courses_own_python_inside_its_folder(tmp_path):
    """That Python has a package of the course's and no Covary, and an editable install puts the course on its path."""
    course = Course(tmp_path, ["elasticity"], ["s1", "s2"]).generate()
    venv.create(tmp_path / ".venv", symlinks=True)
    packages = next((tmp_path / ".venv").glob("lib/*/site-packages"))
    for package in Path(sysconfig.get_path("purelib")).iterdir():
        if not any(word in package.name for word in ("covary", "grader", "landlock", "seccomp", ".pth")):
            (packages / package.name).symlink_to(package)
    (packages / "course.pth").write_text(f"{tmp_path}\n{tmp_path / 'shared-libraries'}\n")
    (tmp_path / "shared-libraries").symlink_to(sysconfig.get_path("purelib"))
    (packages / "course_tools.py").write_text("two = 2")
    (tmp_path / "solutions").mkdir()
    (tmp_path / "solutions" / "mine.py").write_text("answer = 1")
    secrets = ["hw1/private/key.json", "solutions/mine.py", "submissions/s2.ipynb", "roster.csv"]
    code = "import course_tools\nq1_alpha = 'readable:'\n" + "".join(
        f"try: open({str(tmp_path / secret)!r}); q1_alpha += {secret!r}\nexcept PermissionError: pass\n"
        for secret in secrets
    )
    course.submit("s1", course.notebook("s1", q1_alpha=code))
    course.submit("s2", course.notebook("s2"))
    assert "missing_package" in course.grade()["s1"]["flags"]
    assert course.grade("--python", ".venv/bin/python")["s2"]["score"] == "5"
    assert "&#39;readable:&#39;" in course.feedback("s1")
    course.grade("--python", ".venv/bin/python", "--no-sandbox")
    assert f"readable:{''.join(secrets)}"[:60] in course.feedback("s1")


def test_a_python_that_cannot_run_notebooks_is_named(tmp_path):
    course = Course(tmp_path, ["elasticity"]).generate()
    venv.create(tmp_path / "bare", symlinks=True)
    course.grade("--python", "bare/bin/python", expect=2)
    assert "No module named 'numpy'" in course.output


def test_doctor_confines_a_trial_notebook():
    assert "Sandbox: works" in covary("doctor")


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="the other tests already ran as an ordinary user")
def test_guards_hold_for_an_ordinary_user():
    """The same interpreter, under another user id. It keeps one power while it starts: to read root's Python."""
    if not shutil.which("setpriv"):
        pytest.skip("needs setpriv")
    script = (
        "import sys; from grader.run.local import *\n"
        'cells = {1: \'open("f", "w").close(); import os; a = os.getuid(); os.mkdir("locked", 0)\',\n'
        "         2: f'open({sys.argv[1]!r}); b = 1'}\n"
        "for sandbox in (True, False):\n"
        "    with LocalRunner(Setup(sandbox=sandbox)) as runner: print(runner.run(Job(cells, ['a', 'b'])).answers)"
    )
    powers = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    with tempfile.NamedTemporaryFile() as own:
        os.chown(own.name, 65534, 65534)
        command = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", *powers, sys.executable]
        done = subprocess.run([*command, "-c", script, own.name], capture_output=True, text=True, cwd="/")
    assert done.stdout.splitlines() == ["{'a': 65534.0}", "{'a': 65534.0, 'b': 1.0}"], done.stderr
