"""Putting the self-checks into a handout, and taking them out again for grading.

Their code is in a cell at the end, since VS Code folds no cell. A short cell at the top finds that one and runs it.
"""

import ast
import hashlib
import inspect
import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from grader.core import labels, plain, reading
from grader.core.kinds.kind import Reader
from grader.course.question import Question
from grader.deliver import selfchecks
from grader.deliver.selfchecks import NOT_A_GRADE

# Colab folds a cell under a title in this form.
_TITLE = '# @title Self-checks: {} {{ display-mode: "form" }}'

# Only the cell with this digest is run, so any copy of the handout will do, and no other notebook can stand in for it.
_LOADING = """\
def _load_self_checks():
    import contextlib, glob, hashlib, json, pathlib, sys
    ask_colab = lambda: sys.modules["google.colab._message"].blocking_request("get_ipynb")["ipynb"]
    for file in [*glob.glob("*.ipynb"), None]:
        with contextlib.suppress(Exception):
            book = json.loads(pathlib.Path(file).read_bytes()) if file else ask_colab()
            cells = ("".join(cell["source"]).strip() for cell in book["cells"])
            return next(c for c in cells if hashlib.sha256(c.encode()).hexdigest()[:24] == "{digest}")
    return "class grader: check = check_all = export = lambda *_: print('{otherwise}')"
exec(_load_self_checks())"""
CALL = r"""grader\.check(?:_all)?\([\w'"]*\)"""  # A pattern for the lines that run the checks.
NOT_LOADED = "Run the last two cells, then try again."

# Both cells, as any release wrote them. Lines that a student added around them are no part of a match.
_OURS = re.compile(
    r"^(?:# @title Self-checks.*\n)?(?:def _load_self_checks\(\):\n(?: .*\n)*+exec\(_load_self_checks\(\)\)$"
    r"|def _start_self_checks\(\):\n(?:(?: .*)?\n)*+# With names.*\n_names = .*\n_start(?:, _checks)? = .*\n"
    r"grader = _start\(.*, globals\(\), (?:'[^'\n]*'|\"[^\"\n]*\")\)$(?:\n# End of the self-checks\.$)?)",
    re.MULTILINE,
)


def without_self_checks(source: str) -> str:
    """A cell's code with blank lines in their place, so that the other lines keep their numbers."""
    if "_self_checks():" not in source:
        return source
    return _OURS.sub(lambda found: "\n" * found[0].count("\n"), source)


def checks_of(question: Question) -> dict[str, Any]:
    """For each variable, its kind's reader and what that expects: a shape and a range, and nothing of the answer."""
    checks = {}
    for part in question.parts.values():
        unchecked = {"unchecked": part.kind.unchecked} if part.kind.unchecked else {}
        reader = None if part.written else type(part.kind).reader
        checks[part.variable] = (reader, part.kind.expected(part.form) | unchecked)
    return checks


def loading_cell(defining: str) -> str:
    digest = hashlib.sha256(defining.encode()).hexdigest()[:24]
    title = _TITLE.format("run this cell. It loads them from the end of the notebook.")
    return f"{title}\n{_LOADING.format(digest=digest, otherwise=NOT_LOADED)}"


def defining_cell(questions: Sequence[Question], assignment: str) -> str:
    checks = {question.name: checks_of(question) for question in questions}
    readers = tuple(dict.fromkeys(reader for each in checks.values() for reader, _ in each.values() if reader))
    listed = ", ".join(f"{question!r}: {{{_as_code(each)}}}" for question, each in checks.items())
    return (
        f"{_TITLE.format('their code. There is no need to read it.')}\n"
        f"def _start_self_checks():\n{_embedded_source(readers)}\n    return start, {{{listed}}}\n\n"
        "# With names of its own, so that a variable called sum or list cannot break it.\n"
        "_names = {'__builtins__': __builtins__, '__name__': 'self_checks'}\n"
        "_start, _checks = __import__('types').FunctionType(_start_self_checks.__code__, _names)()\n"
        f"grader = _start(_checks, globals(), {assignment!r})"
    )


def _as_code(checks: dict[str, Any]) -> str:
    return ", ".join(f"{name!r}: ({read and read.__name__}, {wanted!r})" for name, (read, wanted) in checks.items())


def otter_metadata(questions: Sequence[Question], assignment: str) -> dict[str, Any]:
    def test(name: str) -> dict[str, Any]:
        case = {
            "code": f">>> _self_checks.problems({name!r})\n[]\n",
            "hidden": False,
            "locked": False,
            "success_message": NOT_A_GRADE,
            "failure_message": NOT_A_GRADE,
        }
        return {"name": name, "points": 0, "suites": [{"type": "doctest", "cases": [case]}]}

    tests = {question.name: test(question.name) for question in questions}
    return {"OK_FORMAT": True, "assignment_name": assignment, "tests": tests}


@cache
def _embedded_source(readers: tuple[Reader, ...]) -> str:
    """The very code that reads answers at grading, so that the two cannot disagree. Only the kinds in use are there."""
    own = [inspect.getsource(reader) for reader in readers]
    with_labels = any(name in source for source in own for name in ("arranged(", "indexed("))
    shared = [plain, reading, *([labels] if with_labels else []), selfchecks]
    kept = [line for source in (*map(inspect.getsource, shared), *own) for line in _without_our_imports(source)]
    return textwrap.indent("\n".join(kept), "    ")


def _without_our_imports(source: str) -> Iterator[str]:
    """Cut from the text: `ast.unparse` writes what only the Python that ran it is sure to read."""
    lines = source.split("\n")
    for statement in ast.parse(source).body:
        ours = isinstance(statement, ast.ImportFrom) and str(statement.module).startswith("grader.")
        if not ours and not isinstance(statement, ast.Expr):
            first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
            yield from filter(None, lines[first - 1 : statement.end_lineno])
