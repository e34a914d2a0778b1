"""A batch that is cut short loses nothing, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.course import Course, files_in, needs_sandbox

pytestmark = [needs_sandbox, pytest.mark.xdist_group("interruption")]

STUDENTS = [f"s{number:02}" for number in range(24)]


def published(folder):
    return {name: content for name, content in files_in(folder).items() if not name.startswith("records/")}


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


@pytest.fixture(scope="module")
def handed_in(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("handed-in"), ["elasticity"], STUDENTS).generate()
    for student in STUDENTS:
        slow = "import time\ntime.sleep(0.05)\nq1_alpha = np.random.default_rng().normal()"
        course.submit(student, course.notebook(student, q1_alpha=slow))
    return course


@pytest.fixture(scope="module")
def uninterrupted(handed_in, tmp_path_factory):
    course = handed_in.copied_to(tmp_path_factory.mktemp("uninterrupted") / "course")
    course.grade()
    return published(course.graded)


@pytest.fixture
def course(handed_in, tmp_path):
    return handed_in.copied_to(tmp_path / "course")


@pytest.mark.parametrize("how", ["ctrl-c", "kill", "kill the group", "kill a worker"])
def test_running_again_finishes_with_the_same_results(course, uninterrupted, how):
    temporary = course.root / "tmp"
    temporary.mkdir()
    command = [sys.executable, "-m", "grader", "grade", "hw1", "submissions", "--out", "graded", "--jobs", "2"]
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen(
        command, cwd=course.root, env=environment, start_new_session=True, stderr=subprocess.PIPE
    ) as run:
        wait_until(lambda: len(list(course.graded.glob("feedback/*.html"))) >= 3)
        family = psutil.Process(run.pid).children(recursive=True)
        if how == "kill a worker":
            family[0].kill()
        else:
            (os.kill if how == "kill" else os.killpg)(run.pid, signal.SIGINT if how == "ctrl-c" else signal.SIGKILL)
        assert b"Traceback" not in run.communicate()[1]
    assert run.returncode != 0
    assert not (course.graded / "grades.csv").exists()
    wait_until(lambda: not list(temporary.iterdir()))
    wait_until(lambda: not any(process.is_running() and process.status() != "zombie" for process in family))

    course.grade()
    assert published(course.graded) == uninterrupted


def test_a_cluster_that_loses_a_worker_gives_the_local_results(course, uninterrupted):
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 1}
    with distributed.LocalCluster(**settings) as cluster, distributed.Client(cluster) as client:
        victim = next(iter(client.run(os.getpid).values()))
        command = [
            sys.executable,
            "-m",
            "grader",
            "grade",
            "hw1",
            "submissions",
            "--scheduler",
            cluster.scheduler_address,
        ]
        with subprocess.Popen(command, cwd=course.root) as run:
            wait_until(lambda: len(list(course.graded.glob("feedback/*.html"))) >= 4)
            assert psutil.Process(victim).children(), "the worker has run no notebook"
            os.kill(victim, signal.SIGKILL)
            assert not (course.graded / "grades.csv").exists()
    assert run.returncode == 0
    assert published(course.graded) == uninterrupted
