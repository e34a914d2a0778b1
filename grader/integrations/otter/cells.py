"""What Otter does to a notebook before it runs it, as the cells of a job."""

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from grader.intake.notebook import MOST_CELLS, Cell, Notebook
from grader.integrations.otter.autograder import Config
from grader.names import is_safe_name
from grader.run.job import Failure, Plain

Shape = TypeVar("Shape")

# The student's cells keep their numbers. Ours have numbers that no notebook reaches.
OPENING = MOST_CELLS + 1
FIRST_TEST = OPENING + 1
REMARKS = "_covary_remarks"
INSIDE = "__import__('_covary_otter')"  # Unlike a variable, this outlasts %reset.
_GIVEN_NAME = re.compile(r"""\bNotebook\(\s*(?:nb_path\s*=\s*)?r?(['"])(?:\./)?(.{1,200}?\.ipynb)\1""")


def variable(index: int) -> str:
    return f"_covary_test_{index}"


def joined(pieces: Plain, shape: type[Shape]) -> Shape | None:
    """What `inside` put in a variable. The notebook may have put anything else there."""
    try:
        return msgspec.json.decode("".join(msgspec.convert(pieces, list[str])), type=shape)
    except msgspec.DecodeError:
        return None


@cache
def loading(libraries: str = "") -> str:
    """The code that makes `inside` a module. The runner warms up with the `libraries` that it finds named."""
    source = Path(__file__).with_name("inside.py").read_text(encoding="utf-8")
    module = "__import__('sys').modules.setdefault('_covary_otter', __import__('types').ModuleType('_covary_otter'))"
    return f"# {libraries}\nexec({source!r}, vars({module}))"


def grading_cells(notebook: Notebook, config: Config, tests: dict[str, str], libraries: str) -> dict[int, str]:
    """In running order. `tests` holds each test file's name by its path."""
    variables = {name: variable(index) for index, name in enumerate(tests.values())}
    opening = [loading(libraries), f"{INSIDE}.session = {INSIDE}.Session(globals(), {variables!r}, {REMARKS!r})"]
    cells = {OPENING: "\n".join(opening)}
    added = itertools.count(FIRST_TEST + len(tests) + 1)
    # Otter's own cells take the first numbers in `In`, and leave these names behind.
    cells[next(added)] = "from otter import logging"
    cells[next(added)] = "import sys\nsys.path.append(__import__('os').getcwd())"
    if config.seed is not None and config.seed_variable is None:
        cells[next(added)] = "import numpy as np_COVARY\nimport random as random_COVARY"
    for number, cell in enumerate(notebook.cells, 1):
        if "otter_ignore" in _tags(cell) or _otter_setting(cell, "ignore"):
            continue
        source = _seeding(config, cell.source) + cell.source
        if cell.kind == "code" and source.strip() and "skip-execution" not in _tags(cell):
            cells[number] = source
        if checks := "\n".join(f"{INSIDE}.session.check({name!r})" for name in tests_after(cell)):
            cells[next(added)] = _seeding(config, checks) + checks
    cells[next(added)] = "from otter.execute import Checker"
    # Otter runs the rest in that one cell. Here a test that hangs or crashes must cost no other.
    for number, path in enumerate(tests, FIRST_TEST):
        cells[number] = f"{INSIDE}.session.check_unless_checked({path!r})"
    cells[FIRST_TEST + len(tests)] = f"{INSIDE}.session.finish({config.score_threshold!r})"
    return cells


def unnumbered(tests: int) -> list[int]:
    """The cells that Otter does not have: the opening, one for each test, and the finish."""
    return list(range(OPENING, FIRST_TEST + tests + 1))


def tests_after(cell: Cell) -> list[str]:
    return _texts(_otter_setting(cell, "tests"))


def name_given_to_otter(notebook: Notebook) -> str:
    """The file in `otter.Notebook("lab.ipynb")`, if that is a plain name."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.kind == "code")
    found = _GIVEN_NAME.search(re.sub(r"(?m)^[ \t]*#.*", "", code))
    return found[2] if found and is_safe_name(found[2]) else ""


def students_failures(failures: Sequence[Failure], notebook: Notebook, config: Config) -> Iterator[Failure]:
    """Those in the student's own cells, with lines counted as the student sees them."""
    for failure in failures:
        if failure.cell < OPENING:
            shift = _seeding(config, notebook.cells[failure.cell - 1].source).count("\n")
            message = failure.message
            if found := re.fullmatch(r"((?:Syntax|Indentation|Tab)Error: .*)\(line (\d+)\)", message):
                message = f"{found[1]}(line {int(found[2]) - shift})"
            yield msgspec.structs.replace(failure, line=max(1, failure.line - shift), message=message)


def _seeding(config: Config, source: str) -> str:
    """Part of the cell itself, as in Otter: an indented cell, for one, then no longer parses."""
    if config.seed is None or source.startswith("%%"):
        return ""
    if config.seed_variable is not None:
        return f"{config.seed_variable} = {config.seed}\n"
    return f"np_COVARY.random.seed({config.seed})\nrandom_COVARY.seed({config.seed})\n"


def _tags(cell: Cell) -> list[str]:
    return _texts(cell.metadata.get("tags"))


def _otter_setting(cell: Cell, name: str) -> Any:
    settings = cell.metadata.get("otter")
    return settings.get(name) if isinstance(settings, dict) else None


def _texts(value: Any) -> list[str]:
    return [entry for entry in value if isinstance(entry, str)] if isinstance(value, list) else []
