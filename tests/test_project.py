"""The shape of the code, its imports, and the links in its docs."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

import grader
from grader.cli import main
from grader.course import bank
from grader.platforms import PLATFORMS
from grader.results.flags import FLAGS
from tests.course import covary_here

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


def test_help_shows_every_command_under_a_stage():
    shown = covary_here("--help").partition("Start:")[2]
    assert sorted(re.findall(r"^  (\w+)  ", shown, re.MULTILINE)) == sorted(main.commands)
