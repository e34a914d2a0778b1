"""Covary as it is installed: from a wheel or Git, and on a machine that has no sandbox."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.course import Course, covary, rows

ROOT = Path(__file__).parent.parent


def test_everything_but_the_sandbox_works_without_fork_or_landlock(tmp_path):
    """As on Windows. Every Python that starts here, the notebooks' included, finds both missing."""
    (tmp_path / "sitecustomize.py").write_text(
        "import multiprocessing, os, landlockpy\n"
        "del os.fork\n"
        "landlockpy.abi_version = lambda: 0\n"
        "spawning = multiprocessing.get_context('spawn')\n"
        "multiprocessing.get_context = lambda method=None: spawning\n"
    )
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    course = Course(tmp_path, ["elasticity"], settings="[limits]\ncell_seconds = 1").generate()
    course.submit("s1", course.notebook("s1", q1_alpha="while True: pass"))
    course.submit("s2", course.notebook("s2"))
    refusal = covary("grade", "hw1", "submissions", cwd=tmp_path, env=env, expect=2)
    assert "no Landlock" in refusal
    assert "--no-sandbox" in refusal
    assert "not available" in covary("doctor", env=env)
    assert [row["score"] for row in course.grade("--no-sandbox", env=env).values()] == ["4", "5"]
    assert "22 graded" in covary("demo", cwd=tmp_path, env=env)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_works_when_installed_outside_the_checkout(tmp_path, source):
    copy = tmp_path / "source"
    for folder in ("grader", "exercises", "solutions", "templates"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / file, copy)
    venv.create(tmp_path / "env", with_pip=False, symlinks=os.name != "nt")
    python = shutil.which("python", path=os.pathsep.join(str(tmp_path / "env" / name) for name in ("bin", "Scripts")))
    # The dependencies are borrowed, so that the test needs no network. A path in a .pth file runs no other .pth file.
    next((tmp_path / "env").rglob("site-packages")).joinpath("borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    if source == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", str(copy))
        requirement = str(next((copy / "dist").iterdir()))
        tops = {name.partition("/")[0] for name in zipfile.ZipFile(requirement).namelist()}
        assert {top for top in tops if not top.endswith(".dist-info")} == {"grader"}
    else:
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        for words in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
            run("git", "-C", str(copy), *words)
        requirement = f"git+{copy.as_uri()}"
    run(python, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--ignore-installed", requirement)
    shutil.rmtree(copy, ignore_errors=True)
    run(python, "-c", "import grader, sys; assert grader.__file__.startswith(sys.prefix)")
    run(shutil.which("covary", path=os.path.dirname(python)), "demo")
    grades = rows(tmp_path / "covary-demo" / "graded" / "grades.csv")
    assert {row["status"] for row in grades} == {"graded", "absent", "unreadable"}
    assert any(row["score"] == row["possible"] for row in grades)


def test_the_demo_replaces_only_its_own_folder(tmp_path):
    (tmp_path / "hw1").mkdir()
    assert "not the demo's" in covary("demo", "--out", tmp_path, expect=2)
    assert [file.name for file in tmp_path.iterdir()] == ["hw1"]
