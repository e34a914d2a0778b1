"""The notebook that `covary practice` writes. It carries Covary and the exercise, so that a student needs no more."""

import ast
import base64
from importlib.util import resolve_name
from pathlib import Path

from grader.core.drawing import AS_DECLARED, unchecked_draws
from grader.core.kinds.text import Text
from grader.course import bank
from grader.course.home import files_read
from grader.course.practice_variants import check_enough_variants, practice_variant
from grader.course.question import Question
from grader.ipynb import cell_of, notebook_file
from grader.paths import BUILTIN, CODE_FOLDERS
from grader.wheel import build_wheel, zipped

DRAWS_FOR_FILES = 50  # An exercise may choose among several data files.
TEMPLATES = ("practice.md", "practice.html", "verdict.html", "worked.html")

_SETUP = """\
# @title Set-up: run this cell. If Covary is not installed, it installs it, which needs the internet once. {{ display-mode: "form" }}
import base64, importlib.util, io, subprocess, sys, tempfile, zipfile
_course = tempfile.mkdtemp()
zipfile.ZipFile(io.BytesIO(base64.b64decode("{packed}"))).extractall(_course)
if not importlib.util.find_spec("grader"):
    _pip = subprocess.run([sys.executable, "-m", "pip", "install", "-q", _course + "/{wheel}"], capture_output=True, text=True)
    print("Covary could not be installed:\\n" + _pip.stderr if _pip.returncode else "Covary is installed.")
    importlib.invalidate_caches()"""  # noqa: E501


def practice_notebook(name: str, course: Path) -> tuple[str, list[str]]:
    """Also returns the course's own files that it carries."""
    exercise, entry = bank.load(name, course), bank.find(name, course)
    check_enough_variants(exercise)
    question = Question(practice_variant(exercise, 1))
    own = {} if entry.bank == BUILTIN else _own_files(entry, question)
    wheel, contents = build_wheel()
    blanks = (f'{p.variable} = "..."' if isinstance(p.kind, Text) else p.blank for p in question.parts.values())
    sources = {
        "question": "import numpy as np\nimport pandas as pd\nfrom grader import Practice\n\n"
        "# For new numbers, change the seed to 2, 3 and so on, and run this cell again.\n"
        f"practice = Practice({name!r}, seed=1, course=_course)",
        "answers": "\n".join(blanks) + "\n\npractice.check()",
        "solution": "# Remove the # below to see the right answers, and the working.\n# practice.check(solution=True)",
    }
    setup = _SETUP.format(wheel=wheel, packed=base64.b64encode(zipped(own | {wheel: contents})).decode())
    cells = [cell_of("code", "set-up", setup, folded=True), *(cell_of("code", *each) for each in sources.items())]
    return notebook_file(cells).decode(), list(own)


def _own_files(entry: bank.Entry, question: Question) -> dict[str, bytes]:
    """Only what this exercise imports and reads: the course's others may be kept for an exam."""
    unchecked_draws(question.variant.exercise, AS_DECLARED, DRAWS_FOR_FILES)
    files = {entry.file, *files_read(), *(entry.bank / "templates" / name for name in TEMPLATES)}
    waiting = [entry.file]
    while waiting:
        found = _imported(waiting.pop(), entry.bank) - files
        files |= found
        waiting += found
    inside = sorted(file for file in files if file.is_file() and file.is_relative_to(entry.bank))
    return {file.relative_to(entry.bank).as_posix(): file.read_bytes() for file in inside}


def _imported(file: Path, course: Path) -> set[Path]:
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), ".".join(file.relative_to(course).parts[:-1]))
            names += [f"{module}.{alias.name}" for alias in node.names]
    ours = [name.split(".") for name in names if name.partition(".")[0] in CODE_FOLDERS]
    modules = {course.joinpath(*parts[:end]) for parts in ours for end in range(2, len(parts) + 1)}
    return {each for path in modules for each in (path.with_suffix(".py"), path / "__init__.py") if each.is_file()}
