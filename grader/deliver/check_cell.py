"""Putting the self-checks into a handout: the cell that defines them, and Otter's tests that call them."""

import ast
import inspect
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
FIRST_LINE = '# @title Self-checks: run this cell. There is no need to read it. { display-mode: "form" }'
LAST_LINE = "# End of the self-checks."


def checks_of(question: Question) -> dict[str, Any]:
    """For each variable, its kind's reader and what that expects: a shape and a range, and nothing of the answer."""
    parts = (part for part in question.parts.values() if not part.written)
    return {part.variable: (type(part.kind).reader, part.kind.expected(part.form)) for part in parts}


def setup_cell(questions: Sequence[Question], file: str) -> str:
    """Grading leaves out this exact text. A cell that differs, as an earlier version's would, is simply run."""
    checks = {question.name: checks_of(question) for question in questions}
    readers = tuple(dict.fromkeys(reader for each in checks.values() for reader, _ in each.values()))
    listed = ", ".join(f"{question!r}: {{{_as_code(each)}}}" for question, each in checks.items())
    return (
        f"{FIRST_LINE}\ndef _start_self_checks():\n{_embedded_source(readers)}\n    return start, {{{listed}}}\n\n"
        "# With names of its own, so that a variable called sum or list cannot break it.\n"
        "_names = {'__builtins__': __builtins__, '__name__': 'self_checks'}\n"
        "_start, _checks = __import__('types').FunctionType(_start_self_checks.__code__, _names)()\n"
        f"grader = _start(_checks, globals(), {file.removesuffix('.ipynb')!r})\n{LAST_LINE}"
    )


def _as_code(checks: dict[str, Any]) -> str:
    return ", ".join(f"{variable!r}: ({read.__name__}, {expected!r})" for variable, (read, expected) in checks.items())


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
