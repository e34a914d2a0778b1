"""The autograder's own scripts, run on a mock of Gradescope's folder tree."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import psutil
import pytest

from grader.files import write
from grader.run.machine_check import sandbox_problem
from tests.course import Course, covary, write_starter

pytestmark = [
    pytest.mark.xdist_group("gradescope"),
    pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux"),
]

IS_ROOT = sys.platform == "linux" and os.geteuid() == 0
LATE = '[late]\ndue = "2026-03-14 23:59"\ntimezone = "UTC"\npercent_per_day = 10\n'
# Runs a command as a container whose kernel has no Landlock would.
WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


def is_public(path):
    return all(folder.stat().st_mode & 0o001 for folder in Path(path).resolve().parents)


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)


def make_environment(top, environment):
    """One that has the dependencies already, so that setup.sh needs no network. Any user can read it."""
    version = "python{}.{}".format(*sys.version_info)
    pythons = [sys.executable, f"/usr/bin/{version}"]
    python = next((found for found in pythons if os.path.exists(found) and (is_public(found) or not IS_ROOT)), None)
    if python is None:
        pytest.skip(f"no {version} that an unprivileged user can read")
    subprocess.run([os.path.realpath(python), "-m", "venv", "--without-pip", environment], check=True)
    packages = Path(sysconfig.get_path("purelib"))
    if IS_ROOT and not is_public(packages):
        packages = shutil.copytree(packages, top / "site-packages", copy_function=link_or_copy)
    write(environment / "lib" / version / "site-packages" / "dependencies.pth", f"{packages}\n")


class Tree:
    def __init__(self, top):
        top.chmod(0o755)
        self.root = top / "autograder"
        self.course = course = Course(top / "course", ["covariance-table", "own-z"], settings=LATE)
        write_starter(course.root, "own-z")
        write(course.root / "roster.csv", "id,name,email\ns1,A,s1@example.edu\ns2,B,s2@example.edu\ns3,C,\n")
        course.generate()
        self.said = covary("gradescope", "hw1", "--out", "autograder.zip", cwd=course.root)
        with zipfile.ZipFile(course.root / "autograder.zip") as archive:
            archive.extractall(self.root / "source")
            assert archive.getinfo("run_autograder").external_attr >> 16 & 0o100
        shutil.copy(self.root / "source" / "run_autograder", self.root)
        (self.root / "run_autograder").chmod(0o755)
        self.environment = self.root / "covary" / "environment"
        make_environment(top, self.environment)
        offline = os.environ | {"PIP_NO_INDEX": "1"}
        subprocess.run(["bash", self.root / "source" / "setup.sh"], check=True, env=offline)

    def run(self, notebook, *emails, at="2026-03-10T14:22:32.365935-07:00", through=()):
        """Returns results.json, and its tests by name."""
        for name in ("submission", "results"):
            shutil.rmtree(self.root / name, ignore_errors=True)
            (self.root / name).mkdir()
        if notebook is not None:
            write(self.root / "submission" / "s2.ipynb", json.dumps(notebook))  # Its name must count for nothing.
        users = [{"email": email, "id": 1234, "name": "B"} for email in emails]
        write(self.root / "submission_metadata.json", json.dumps({"created_at": at, "users": users}))
        subprocess.run([*through, self.root / "run_autograder"], cwd=self.root)
        results = json.loads((self.root / "results" / "results.json").read_bytes())
        assert isinstance(results["score"], int | float)
        return results, {test["name"]: test for test in results["tests"]}


@pytest.fixture(scope="module")
def tree():
    if not IS_ROOT and sandbox_problem():
        pytest.skip("needs root or the sandbox")
    with tempfile.TemporaryDirectory() as top:  # Only their owner can enter pytest's folders.
        yield Tree(Path(top))


def visible(results):
    return [test for test in results["tests"] if test["visibility"] == "visible"]


def prying(tree):
    """A cell that reports each secret of the mock tree that it can reach."""
    bank = next(tree.environment.glob("lib/*/site-packages/grader")) / "builtin" / "solutions" / "moments.py"
    secrets = ["source/sheet/private/key.json", "source/course/exercises/own_z.py", "submission_metadata.json", bank]
    attempts = [(str(tree.root / name), "r") for name in secrets] + [(str(tree.root / "results/results.json"), "a")]
    return (
        f"reached = []\nfor path, mode in {attempts!r}:\n"
        "    try:\n        open(path, mode).close()\n        reached.append(path)\n"
        "    except PermissionError:\n        pass\n"
        "import statistics\nopen('own.txt', 'w').close()\n"
    )


def test_marks_are_hidden_and_self_checks_show_at_once(tree, capfd):
    assert "s3" in tree.said
    answers, total = tree.course.answers("s1"), tree.course.sheet.total
    spy = prying(tree) + answers["q2_z"] + "\nif reached: q2_z = None"
    right, tests = tree.run(tree.course.notebook("s1", q2_z=spy), "S1@Example.edu")
    assert right["score"] == total == sum(test.get("max_score", 0) for test in right["tests"])
    assert [(test["name"], test["status"]) for test in visible(right)] == [("Self-checks", "passed")]
    assert {test["visibility"] for test in right["tests"][1:]} == {right["visibility"]} == {"after_published"}
    assert "<math" not in tests["Question 2: worked solution"]["output"]

    slip = tree.course.notebook("s1", q2_z="q2_z = 77.7")
    wrong, tests = tree.run(slip, "s2@example.edu", "s1@example.edu", at="2026-03-14T20:00:00-07:00")
    assert wrong["score"] == pytest.approx(total - 1 - total / 10)
    assert visible(wrong) == visible(right)
    assert "1 day late" in tests["Notes on your total"]["output"]
    assert "hidden" not in {test["visibility"] for test in wrong["tests"]}  # One would hide the total.
    assert "group_submission" in capfd.readouterr().out


@pytest.mark.skipif(not IS_ROOT, reason="only root can change user")
def test_without_landlock_an_unprivileged_user_reaches_nothing_and_leaves_nothing(tree):
    lingering = (
        "import subprocess\nchild = subprocess.Popen(['sleep', '60'], start_new_session=True)\n"
        "q2_z = f'{child.pid} {len(reached)}'"
    )
    notebook = tree.course.notebook("s1", q2_z=prying(tree) + lingering)
    results, tests = tree.run(notebook, "s1@example.edu", through=[sys.executable, "-c", WITHOUT_LANDLOCK])
    assert results["score"] == tree.course.sheet.total - 1
    child, reached = map(int, tests["Self-checks"]["output"].split("'")[1].split())
    assert reached == 0
    assert not psutil.pid_exists(child)
    assert tests["Self-checks"]["status"] == "failed"


@pytest.mark.parametrize(
    ("notebook", "email", "says"),
    [
        ({"cells": []}, "stranger@example.edu", "No variant was issued to stranger@example.edu"),
        ("text", "s1@example.edu", "not a notebook"),
        (None, "s1@example.edu", "No notebook"),
    ],
)
def test_what_cannot_be_graded_says_so_at_once(tree, notebook, email, says):
    (shown,) = visible(tree.run(notebook, email)[0])
    assert says in shown["output"] and "not a mark" in shown["output"]


@pytest.mark.parametrize("lost", ["source/sheet/private/key.json", "covary/environment"])
def test_a_broken_autograder_still_writes_results(tree, lost):
    moved = (tree.root / lost).rename(tree.root / "moved")
    try:
        results, tests = tree.run({"cells": []}, "s1@example.edu")
    finally:
        moved.rename(tree.root / lost)
    assert ["no fault of yours" in test["output"] for test in visible(results)] == [True]
    assert tests["For the instructor"]["visibility"] == "hidden"


def test_covary_installed_from_a_wheel_exports_the_same_wheel(tree):
    command = [tree.environment / "bin" / "covary", "gradescope", "hw1", "--out", "again.zip", "--no-solutions"]
    subprocess.run(command, cwd=tree.course.root, check=True)
    (wheel,) = (tree.root / "source").glob("*.whl")
    with zipfile.ZipFile(tree.course.root / "again.zip") as again, zipfile.ZipFile(wheel) as first:
        assert sorted(zipfile.ZipFile(again.open(wheel.name)).namelist()) == sorted(first.namelist())
        assert json.loads(again.read("settings.json"))["solutions"] is False


def test_a_roster_without_emails_is_refused(tmp_path):
    Course(tmp_path, ["covariance-table"], ["s1"]).generate()
    assert "email" in covary("gradescope", "hw1", cwd=tmp_path, expect=2)
    assert not (tmp_path / "autograder.zip").exists()
