"""The project as it is installed, and the shape of its code."""

import ast
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from click.testing import CliRunner

import grader
from grader.cli import main
from grader.course import bank
from grader.platforms import PLATFORMS
from grader.results.flags import FLAGS
from tests.course import Course, covary, rows

ROOT = Path(__file__).parent.parent

# Each package may import only those before it. The modules directly in grader/ come first.
FLOW = ["", "core", "platforms", "course", "deliver", "intake", "run", "results", "report", "export", "grading", "demo"]
FLOW += ["integrations", "desk", "cli"]
ENGINE = sorted((ROOT / "grader").rglob("*.py"))


def layer_of(module):
    parts = module.split(".")
    return parts[1] if (ROOT / "grader").joinpath(*parts[1:2]).is_dir() and parts[1:] else ""


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


def test_imports_flow_one_way():
    for file in set(ENGINE) - {ROOT / "grader" / "__init__.py", ROOT / "grader" / "__main__.py"}:
        own = layer_of(".".join(file.relative_to(ROOT).parts))
        for name in imports_of(file):
            assert not name.startswith(("exercises", "solutions")), file
            assert not name.startswith("grader.") or FLOW.index(layer_of(name)) <= FLOW.index(own), (file, name)
    for file in (ROOT / "solutions").glob("*.py"):
        assert not [name for name in imports_of(file) if name.startswith(("grader", "exercises"))], file
    for file in (ROOT / "exercises").glob("*.py"):
        ours = {name.removeprefix("grader.") for name in imports_of(file) if name.startswith("grader.")}
        assert ours <= set(grader.__all__), file


@pytest.mark.parametrize(
    ("package", "unknown"),
    [
        ("core", r"pathlib|os\b|jinja2|markupsafe|matplotlib|IPython|grader\.(?!core|errors)"),
        ("run", r"grader\.(course|deliver|core\.(?!plain|calling|givens))"),
    ],
)
def test_a_package_knows_nothing_of(package, unknown):
    for file in (ROOT / "grader" / package).rglob("*.py"):
        assert not [name for name in imports_of(file) if re.match(unknown, name)], file


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_platform_is_known_to_its_own_file_alone(platform):
    files = [file for package in ("intake", "export", "platforms") for file in (ROOT / "grader" / package).glob("*.py")]
    files += [ROOT / "grader/course/roster.py", ROOT / "grader/cli/export.py"]
    naming = [file for file in files if platform in file.read_text("utf-8").lower()]
    assert naming == [ROOT / f"grader/platforms/{platform}.py"]


def test_what_is_imported_is_declared():
    def spelling(requirement):
        return re.split(r"[^\w-]", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = {*map(spelling, project["dependencies"]), "otter-grader", "distributed"}  # The last two are extras.
    files = [*ENGINE, *(ROOT / "exercises").glob("*.py"), *(ROOT / "solutions").glob("*.py")]
    imported = {name.partition(".")[0] for file in files for name in imports_of(file)}
    providers = metadata.packages_distributions()
    for module in imported - sys.stdlib_module_names - {"grader", "exercises", "solutions"}:
        assert declared & set(map(spelling, providers.get(module, [module]))), module


def test_no_exercise_is_long():
    assert max(len(entry.file.read_text().splitlines()) for entry in bank.catalogue().values()) <= 200


def test_the_engine_knows_no_exercise_by_name():
    engine = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "grader").rglob("*.py"))
    assert not [name for name in bank.catalogue() if f'"{name}"' in engine]


def test_every_link_between_docs_resolves():
    def prose(page):
        return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))

    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.+)", prose(page))
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_every_flag_is_documented():
    page = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")
    assert [flag for flag in FLAGS if f"`{flag}`" not in page] == []


@pytest.mark.parametrize("command", ["--help", "list"])
def test_quick_commands_import_no_numeric_stack(command):
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "grader", command], capture_output=True, text=True)
    assert "click" in done.stderr
    assert not re.search(r"\| +(numpy|pandas|IPython)$", done.stderr, re.MULTILINE)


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


def test_help_shows_every_command_under_a_stage():
    shown = CliRunner().invoke(main, ["--help"]).output.partition("Start:")[2]
    assert sorted(re.findall(r"^  (\w+)  ", shown, re.MULTILINE)) == sorted(main.commands)
