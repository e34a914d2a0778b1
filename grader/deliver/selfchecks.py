"""The checks that a student runs in their notebook, with or without Otter.

This file is copied into each handout, so it keeps to Python 3.9 and its standard library.
"""

import glob
import json
import os
from typing import Any

from grader.core.plain import plain
from grader.core.reading import Misread, is_blank, is_possible

NOT_A_GRADE = "This is not a grade: it looks only at the form of your answers, not at whether they are right."


def problem(check: tuple[Any, dict[str, Any]], raw: Any) -> str:
    read, expected = check
    if read is None:  # The running code cannot see a text cell, nor a plot that is only shown.
        return ""
    if is_blank(raw):
        return "Not answered yet."
    try:
        answer = read(expected, raw, False)
    except Misread as error:
        return str(error)
    return "" if is_possible(expected.get("valid"), answer) else "This quantity can never take that value."


def problems(expected: dict[str, Any], raws: dict[str, Any]) -> list[str]:
    found = {name: problem(check, raws.get(name)) for name, check in expected.items()}
    return [f"{name}: {text}" for name, text in found.items() if text]


def findings(question: str, expected: dict[str, Any], raws: dict[str, Any]) -> str:
    lines = problems(expected, raws)
    unchecked = [
        f"Not checked: {wanted['unchecked'].format(name)}."
        for name, (_, wanted) in expected.items()
        if "unchecked" in wanted
    ]
    written = [read is None for read, _ in expected.values()]
    if lines:
        summary = f"{question} needs another look:"
    elif any("plot" in wanted for _, wanted in expected.values()):
        summary = f"{question}: nothing that can be checked here needs another look."
    elif all(written):
        summary = f"{question} has only written answers."
    else:
        what = "the answers in code cells are" if any(written) else "every value is"
        summary = f"{question}: {what} there, in the form that was asked for."
    return "\n  ".join([summary, *lines, *unchecked])


class SelfChecks:
    """The same calls as Otter's `Notebook`."""

    def __init__(self, expected: dict[str, dict[str, Any]], namespace: dict[str, Any]) -> None:
        self.expected, self.namespace = expected, namespace

    def problems(self, question: str) -> list[str]:
        return problems(self.expected[question], self._raws(question))

    def findings(self, question: str) -> str:
        if question not in self.expected:
            return f"There is no question {question!r}. The questions are {', '.join(map(repr, self.expected))}."
        return findings(question, self.expected[question], self._raws(question))

    def check(self, question: str) -> None:
        print(self.findings(question), NOT_A_GRADE, sep="\n")

    def check_all(self) -> None:
        print(*map(self.findings, self.expected), NOT_A_GRADE, sep="\n")

    def export(self, *args: Any, **kwargs: Any) -> None:
        print("Save this notebook, and hand in the .ipynb file itself.")

    def _raws(self, question: str) -> dict[str, Any]:
        values = {name: self.namespace.get(name, ...) for name in self.expected[question]}
        return {name: plain(value) for name, value in values.items()}


def own_file(namespace: dict[str, Any], assignment: str) -> str:
    """Empty unless it is certain, since Otter must not export an untouched copy that lies beside this one."""
    # Jupyter and VS Code say which file is open.
    named = os.path.basename(namespace.get("__session__") or namespace.get("__vsc_ipynb_file__") or "")
    copies = []
    for file in [named] if os.path.isfile(named) else glob.glob("*.ipynb"):
        try:
            with open(file, "rb") as stored:
                copies += [file] if json.load(stored)["metadata"]["otter"]["assignment_name"] == assignment else []
        except (OSError, ValueError, LookupError, TypeError):
            continue
    return copies[0] if len(copies) == 1 else ""


def with_otter(checks: SelfChecks, file: str) -> Any:
    import otter

    def worded(result: Any, text: str) -> Any:
        """Otter would bury the findings in a doctest's transcript."""
        result.summary = lambda public_only=False: text
        result._repr_html_ = lambda: None
        return result

    class Notebook(otter.Notebook):  # type: ignore[misc]
        def check(self, question: str, global_env: Any = None) -> Any:
            if question not in checks.expected or not os.path.isfile(file):  # It may have been renamed meanwhile.
                return checks.check(question)
            return worded(super().check(question, checks.namespace), f"{checks.findings(question)}\n{NOT_A_GRADE}")

        def check_all(self) -> Any:
            if not os.path.isfile(file):
                return checks.check_all()
            return worded(super().check_all(), "\n".join([*map(checks.findings, checks.expected), NOT_A_GRADE]))

        def export(self, *args: Any, **kwargs: Any) -> Any:
            if not os.path.isfile(file):
                return checks.export()
            print(f"Exporting {file} as it was last saved.")
            return super().export(*args, **{"pdf": False, **kwargs})  # A PDF would need LaTeX.

    notebook = Notebook(file, tests_dir="")  # A folder called tests would win over the notebook's own.
    return notebook if checks.expected.keys() <= notebook._nbmeta_config.tests.keys() else checks


def start(expected: dict[str, dict[str, Any]], namespace: dict[str, Any], assignment: str) -> Any:
    checks = namespace["_self_checks"] = SelfChecks(expected, namespace)
    try:
        file = own_file(namespace, assignment)
        return with_otter(checks, file) if file else checks
    except Exception:  # Otter is absent, or cannot work here, as on Colab.
        return checks
