"""A sandbox that fails its proof is refused. The one here is macOS's, with a `sandbox-exec` that confines nothing."""

import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from grader import parallel
from grader.paths import PACKAGE
from grader.run import local
from grader.run.child.workspace import Workspace
from grader.run.confine import macos
from grader.run.job import Job, RunnerError
from grader.run.local import LocalRunner, NotConfined
from grader.run.setup import Setup
from tests.course import Course, covary, needs_sandbox

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-in is a shell script for Linux")

CONFINES_NOTHING = 'while [ "$1" = -D ] || [ "$1" = -p ]; do shift 2; done; exec "$@"'
AS_ON_MACOS = """
import sys
if "-m" in sys.orig_argv:
    from grader.run import confine, local
    from grader.run.confine import macos
    confine.system = lambda: macos
    local.can_fork = lambda setup: False
"""


def mac_with(folder, script):
    """The environment of a command that takes this for a Mac."""
    folder.mkdir()
    (folder / "sandbox-exec").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "sandbox-exec").chmod(0o755)
    (folder / "sitecustomize.py").write_text(AS_ON_MACOS)
    return os.environ | {"PYTHONPATH": str(folder), "PATH": f"{folder}:{os.environ['PATH']}"}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), ["elasticity"]).generate()
    for student in ("s1", "s2"):
        course.submit(student, course.notebook(student, q1_alpha=f"open({str(course.root / 'ran')!r}, 'w')"))
    return course


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (CONFINES_NOTHING, "let a trial notebook read a file outside its folder, .* open a connection"),
        ("echo 'sandbox-exec: unbound variable' >&2; exit 65", "sandbox-exec: unbound variable"),
    ],
    ids=["confines nothing", "cannot start"],
)
def test_grade_refuses_before_it_runs_or_writes_anything(course, tmp_path, script, cause):
    env = mac_with(tmp_path / "mac", script)
    refusal = covary("grade", "hw1", "submissions", cwd=course.root, env=env, expect=2)
    assert re.search(cause, refusal)
    assert "Codespaces" in refusal
    assert not (course.root / "ran").exists()
    assert not course.graded.exists()


@needs_sandbox
def test_grade_refuses_a_cluster_whose_worker_fails_the_proof(course, tmp_path):
    distributed = pytest.importorskip("distributed")
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nPYTHONPATH={tmp_path} exec {sys.executable} "$@"\n')
    python.chmod(0o755)
    unconfined = "from grader.run.confine.linux_sandbox import Sandbox\nSandbox.enter = lambda self: None"
    (tmp_path / "sitecustomize.py").write_text(unconfined)
    settings = {"n_workers": 1, "processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**settings) as cluster:
        options = ["--scheduler", cluster.scheduler_address, "--python", python, "--out", tmp_path / "graded"]
        refusal = covary("grade", "hw1", "submissions", *options, cwd=course.root, expect=2)
    assert "cannot confine notebooks: the sandbox let a trial notebook read" in refusal
    assert not (course.root / "ran").exists()
    assert not (tmp_path / "graded" / "grades.csv").exists()


@contextmanager
def _running_notebooks():
    with LocalRunner(Setup()) as runner:
        yield runner.run


@needs_sandbox
def test_a_refusal_in_a_worker_reaches_the_command(monkeypatch):
    monkeypatch.setattr(local, "failed_guard", lambda run: "it leaks")
    with pytest.raises(NotConfined, match=r"^notebooks cannot be confined here: it leaks\.\nThe ways forward"):
        list(parallel.each_within(_running_notebooks, [Job({1: "a = 1"}, ["a"])] * 2, processes=2))


@needs_sandbox
def test_a_proof_that_could_not_be_made_is_tried_again(monkeypatch):
    def no_loopback(address):
        raise OSError("Cannot assign requested address")

    monkeypatch.setattr("socket.create_server", no_loopback)
    with LocalRunner(Setup()) as runner:
        for _ in range(2):
            with pytest.raises(RunnerError, match="needs the loopback address"):
                runner.run(Job({1: "a = 1"}, ["a"]))


def test_seatbelt_gets_paths_as_parameters_and_no_folder_of_the_course(tmp_path, monkeypatch):
    secret = tmp_path / 'é ") (allow default) @OWN@'
    (tmp_path / "notes").mkdir()
    monkeypatch.chdir(tmp_path)
    plan = macos.plan(Setup(secrets=(secret,)), Workspace(str(tmp_path / "work")), {"PYTHONPATH": "notes"})
    *words, profile = plan.wrapper[1:]
    parameters = dict(word.split("=", 1) for word in words[1:-1:2])
    assert parameters["SECRETS_0"] == str(secret)
    assert set(re.findall(r'\(param "(\w+)"\)', profile)) == set(parameters)
    assert not re.search(r"@|allow default", profile)
    libraries = [Path(path) for name, path in parameters.items() if name.startswith("LIBRARIES")]
    assert any(Path(os.__file__).resolve().is_relative_to(path) for path in libraries)
    assert not [path for path in libraries if path.is_relative_to(tmp_path) or path.is_relative_to(PACKAGE)]
