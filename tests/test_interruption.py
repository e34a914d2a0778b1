"""A batch that is cut short loses nothing, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time

import msgspec
import psutil
import pytest

from grader.grading.sheet_marker import SheetMarker
from grader.intake.notebook import parse
from tests.course import Course, needs_sandbox

STUDENTS = [f"s{number:02}" for number in range(24)]


def published(folder):
    files = [file for file in folder.rglob("*") if file.is_file() and "records" not in file.parts]
    return {file.relative_to(folder): file.read_bytes() for file in files}


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path, ["elasticity"], STUDENTS).generate()
    for student in STUDENTS:
        slow = "import time\ntime.sleep(0.05)\nq1_alpha = np.random.default_rng().normal()"
        course.submit(student, course.notebook(student, q1_alpha=slow))
    return course


@needs_sandbox
@pytest.mark.parametrize("how", ["ctrl-c", "kill", "kill the group", "kill a worker"])
def test_running_again_finishes_with_the_same_results(course, how):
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
    course.graded.rename(course.root / "resumed")
    course.grade()
    assert published(course.root / "resumed") == published(course.graded)


@needs_sandbox
def test_a_cluster_that_loses_a_worker_gives_the_local_results(course):
    distributed = pytest.importorskip("distributed")
    course.grade()
    course.graded.rename(course.root / "local")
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
    assert published(course.root / "local") == published(course.graded)


def test_a_job_holds_nothing_secret(course):
    script = SheetMarker(course.sheet, "s00", {})
    handout = parse((course.sheet.folder.handouts / "s00" / "hw1.ipynb").read_bytes())
    job = msgspec.json.encode(script.job(handout, {})).decode()
    assert "q1_data" in job
    assert not [value for values in script.right_numbers().values() for value in values if value in job]
    assert f'"{course.sheet.key.seed}"' not in job
