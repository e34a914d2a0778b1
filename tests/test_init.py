"""`covary init`, and its pipelines' own commands on a fresh clone."""

import json
import os
import shlex
import shutil
import subprocess
import sysconfig
import venv
from importlib import metadata
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from grader.course.scaffold import lay_out
from grader.errors import InputError
from tests.course import Course, covary, needs_sandbox, rows
from tests.platforms import write_zip

URL = "https://git.example.edu/stats/covary"
WORKFLOW = ".github/workflows/grade.yml"


def run(*command, cwd, env=None, expect=0):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout + done.stderr


def github_steps(root):
    return yaml.safe_load((root / WORKFLOW).read_text())["jobs"]["grade"]["steps"]


def source_in(root):
    return (root / "ci/source.txt").read_text().removesuffix("\n")


def test_no_file_is_overwritten(tmp_path):
    (tmp_path / "roster.csv").write_text("mine")
    lay_out(tmp_path, URL)
    lines = lay_out(tmp_path, f"{URL}2")
    assert (tmp_path / "roster.csv").read_text() == "mine"
    assert source_in(tmp_path) == f"git+{URL}"
    assert f"To use git+{URL}2, put it in that file." in lines
    assert not any(line.startswith("Wrote") for line in lines)


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        ({"url": URL, "vcs_info": {"vcs": "git", "commit_id": "abc123"}}, f"git+{URL}@abc123"),
        ({"url": f"{URL}.whl", "archive_info": {}}, f"{URL}.whl"),
        ({"url": "https://me:secret@example.edu/covary.whl"}, None),
        ({"url": f"{URL}.whl?token=secret"}, None),
        ({"url": "ssh://git@example.edu/covary", "vcs_info": {"vcs": "git", "commit_id": "abc123"}}, None),
        ({"url": "file:///gone/covary"}, None),
        ({}, None),
    ],
)
def test_the_default_source_is_one_that_ci_can_reach(tmp_path, monkeypatch, origin, expected):
    kind = type(metadata.distribution("covary"))  # Importing Dask changes this class.
    read_text = kind.read_text
    monkeypatch.setattr(
        kind,
        "read_text",
        lambda self, name: json.dumps(origin) if name == "direct_url.json" else read_text(self, name),
    )
    printed = "\n".join(lay_out(tmp_path, None))
    assert source_in(tmp_path) == (expected or f"ci/covary-{metadata.version('covary')}-py3-none-any.whl")
    assert ("pip wheel" in printed) == (expected is None)
    assert "secret" not in printed


def test_a_wheel_is_copied_into_the_repository(tmp_path):
    wheel = tmp_path / "covary-9-py3-none-any.whl"
    wheel.write_bytes(b"PK")
    lay_out(tmp_path / "course", str(wheel))
    assert (tmp_path / "course" / source_in(tmp_path / "course")).read_bytes() == b"PK"


@pytest.mark.parametrize(
    "source", ["", "covary", "--index-url=x", f"{URL}\nmore", "https://me:secret@example.edu/c", "ssh://example.edu/c"]
)
def test_an_unusable_source_is_refused_before_anything_is_written(tmp_path, source):
    with pytest.raises(InputError, match="--source") as refusal:
        lay_out(tmp_path, source)
    assert "secret" not in str(refusal.value)
    assert not list(tmp_path.iterdir())


def test_the_source_stays_text(tmp_path):
    source = f"git+{URL}/a b'\"$(touch ran)`touch ran`${{{{ github.sha }}}}: *#x"
    lay_out(tmp_path, source)
    script = yaml.safe_load((tmp_path / ".gitlab-ci.yml").read_text())["grade"]["script"]
    (install,) = (step["run"] for step in github_steps(tmp_path) if "pip" in step.get("run", ""))
    assert install in script
    assert install in json.loads((tmp_path / ".devcontainer/devcontainer.json").read_text())["postCreateCommand"]
    arguments = run("bash", "-c", f'python() {{ printf "%s\\n" "$@"; }}; {install}', cwd=tmp_path).splitlines()
    assert arguments[-2:] == ["--", source]
    assert not (tmp_path / "ran").exists()


def test_the_workflow_keeps_no_credentials(tmp_path):
    lay_out(tmp_path, URL)
    workflow = yaml.safe_load((tmp_path / WORKFLOW).read_text())
    assert workflow["permissions"] == {"contents": "read"}
    assert set(workflow[True]) == {"push", "workflow_dispatch"}  # YAML 1.1 reads `on` as true.
    assert github_steps(tmp_path)[0]["with"] == {"persist-credentials": False, "lfs": True}


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_accepts_the_courses_workflow_and_our_own(tmp_path):
    lay_out(tmp_path, URL)
    assert run("actionlint", WORKFLOW, Path(__file__).parents[1] / ".github/workflows/machines.yml", cwd=tmp_path) == ""


def test_the_script_grades_every_sheet_and_passes_on_no_token(tmp_path):
    lay_out(tmp_path, URL)
    assert run("bash", "ci/grade.sh", cwd=tmp_path) == "There are no submissions yet.\n"
    names = ["a b/private/key.json", "hw1/private/key.json", "hw1/private/worksheet.csv"]
    names += ["hw1/private/return-solutions", "submissions/stray.zip"]
    for name in [*names, *(f"submissions/{sheet}/s1.ipynb" for sheet in ("a b", "hw1", "typo"))]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "submissions/large").mkdir()
    (tmp_path / "submissions/large/download.zip").write_text("version https://git-lfs.github.com/spec/v1\nsize 9\n")
    (tmp_path / "covary").write_text('#!/bin/sh\nprintf "[%s]" "$@" "$CI_JOB_TOKEN"; echo; exit 2\n')
    (tmp_path / "covary").chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "CI_JOB_TOKEN": "token"}
    output = run("bash", "ci/grade.sh", cwd=tmp_path, env=env, expect=1)
    assert "[grade][./a b][submissions/a b][--out][graded/a b][]" in output
    assert "[graded/hw1][--worksheet][./hw1/private/worksheet.csv][--solutions][]" in output
    summary = (tmp_path / "graded/summary.md").read_text()
    for cause in ("`hw1` ended with status 2", "`submissions/stray.zip` was not", "commit `typo/private/`"):
        assert cause in summary
    assert "`submissions/large` was not graded. It holds a Git LFS pointer" in summary


@needs_sandbox
def test_both_pipelines_grade_a_fresh_clone(tmp_path):
    course = Course(tmp_path / "course", ["elasticity"], ["s1", "s2", "s3"])
    printed = covary("init", course.root, "--source", Path(__file__).parent.parent)
    run(*shlex.split(next(line for line in printed.splitlines() if "pip wheel" in line)), cwd=tmp_path)
    (course.root / "ci/requirements.txt").write_text("")
    course.generate()
    work = {"s1": course.notebook("s1"), "s2": course.notebook("s2", q1_elasticity="q1_elasticity = 99")}
    write_zip(course.submissions / "hw1/download.zip", {f"{s}.ipynb": json.dumps(work[s]) for s in work})
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.edu", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Add submissions"]):
        run(*git, *command, cwd=course.root)

    # The runner's Python gets Covary from the wheel, and borrows the libraries to save a download.
    runner = tmp_path / "runner"
    venv.create(runner, symlinks=True)
    (next(runner.glob("lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    env = os.environ | {"PIP_NO_DEPS": "1", "PIP_NO_INDEX": "1", "PIP_IGNORE_INSTALLED": "1"}
    env |= {"PATH": f"{runner / 'bin'}:/usr/bin:/bin", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    gitlab = yaml.safe_load((course.root / ".gitlab-ci.yml").read_text())["grade"]
    scripts = {"github": [step["run"] for step in github_steps(course.root) if "run" in step]}
    for name, script in (scripts | {"gitlab": gitlab["script"]}).items():
        clone = tmp_path / name
        run("git", "clone", course.root, clone, cwd=tmp_path)
        for command in script:
            run("bash", "-e", "-c", command, cwd=clone, env=env)
        s1, s2, s3 = rows(clone / "graded/hw1/grades.csv")
        assert float(s2["score"]) < float(s1["score"]) == float(s1["possible"])
        assert s3["status"] == "absent"
        (junit,) = clone.glob(gitlab["artifacts"]["reports"]["junit"])
        assert [suite.get("name") for suite in ElementTree.parse(junit).getroot()] == ["s1", "s2", "s3"]
        assert (clone / "hw1/private").stat().st_mode & 0o777 == 0o700
    assert "2 graded, 1 absent" in (tmp_path / "summary").read_text()

    shutil.copytree(tmp_path / "github/graded", course.graded)  # The artifact, back on the instructor's machine.
    covary("export", "hw1", "graded/hw1", "blackboard", cwd=course.root)
    assert [row["Username"] for row in rows(course.graded / "hw1/export/blackboard.csv")] == ["s1", "s2"]
