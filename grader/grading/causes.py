"""Telling a student why an answer is missing, and what went wrong when their notebook ran."""

import re

from grader.intake.notebook import Notebook
from grader.run.job import Failure, Run

MOST_NOTES = 10
MOST_LINKS = 20  # In a chain of failures, each caused by the one before.

_TARGETS = re.compile(r"(?:^|;)[ \t]*+([\w \t,()\[\]*]+?)(?::[^=\n]*)?=(?!=)[ \t]*(\.\.\.[ \t]*(?:#|$))?", re.MULTILINE)
_DEFINITIONS = re.compile(r"^[ \t]*(?:def|class|for)[ \t]+(\w+)|\bimport[ \t]+([\w, .]+)", re.MULTILINE)


def _defined_in(code: str) -> set[str]:
    """By the look of it, since the code may not even parse. The `...` placeholder defines nothing."""
    code = "\n".join(line[:300] for line in code.split("\n"))
    targets = [names for names, placeholder in _TARGETS.findall(code) if not placeholder]
    return set(re.findall(r"\w+", " ".join([*targets, *(a + b for a, b in _DEFINITIONS.findall(code))])))


class Causes:
    def __init__(self, notebook: Notebook, run: Run) -> None:
        self.cells, self.run = notebook.cells, run
        self._defined: dict[int, set[str]] = {}
        self._lost = [
            (failure, _defined_in("\n".join(self._lines(failure.cell)[failure.line - 1 :])))
            for failure in run.failures
            if failure.cell > 0
        ]

    def why_missing(self, variable: str) -> str:
        if failure := self._failure_that_lost(variable, len(self.cells) + 1):
            root = self._root(failure)
            follows = "" if root is failure else f"Cell {failure.cell} needs the result of an earlier cell. "
            return follows + self._explain(root)
        for number, cell in enumerate(self.cells, 1):
            if cell.kind != "code" and variable in cell.source and variable in self._defined_by(number):
                return f"Your answer is in cell {number}, which is a {cell.kind.title()} cell. Only code cells are run."
            for name in set(re.findall(re.escape(variable), cell.source, re.IGNORECASE)) - {variable}:
                if name in self._defined_by(number):
                    return f"Cell {number} sets {name}. Capital letters matter: the answer's name is {variable}."
        return "" if self.run.finished else "The notebook was stopped before its end."

    def notes(self) -> list[str]:
        roots = [failure for failure, _ in self._lost if self._root(failure) is failure]
        notes = [self._explain(failure) for failure in roots[:MOST_NOTES]]
        if len(roots) > MOST_NOTES:
            notes.append(f"{len(roots) - MOST_NOTES} more cells failed.")
        skipped = self.run.skipped[:MOST_NOTES]
        notes += [f"In cell {cell}, {command} does nothing during grading." for cell, command in skipped]
        if not self.run.finished:
            notes.append("The notebook was stopped before its end. Only the answers before that point were marked.")
        return notes

    def flags(self) -> list[str]:
        failures = [failure for failure, _ in self._lost]
        raised = {
            "cell_stopped": any(failure.kind == "stopped" for failure in failures),
            "unfinished": not self.run.finished,
            "sandbox_denied": any(failure.denied for failure in failures),
            "missing_package": self.missing_packages(),
            "out_of_order": any(self._root(failure) is failure and self._too_early(failure) for failure in failures),
        }
        return [flag for flag, holds in raised.items() if holds]

    def missing_packages(self) -> list[str]:
        return sorted({failure.package for failure in self.run.failures if failure.package})

    def _explain(self, failure: Failure) -> str:
        line = "".join(self._lines(failure.cell)[failure.line - 1 : failure.line]).strip()[:80]
        where = f"Cell {failure.cell}" + ("" if failure.message.startswith("SyntaxError") else f", at `{line}`,")
        if failure.kind == "stopped":
            return f"{where} was stopped: {failure.message}."
        text = f"{where} failed with {failure.message.rstrip('.')}."
        if early := self._too_early(failure):
            return (
                f"{text} It uses {early[0]}, which is only set in cell {early[1]}. That works when cells are run "
                "out of order, but grading runs them from top to bottom."
            )
        if failure.needs and not failure.message.startswith("NameError"):
            return f"{text} It uses {failure.needs[0]}, which is still `...`."
        return text

    def _root(self, failure: Failure) -> Failure:
        for _ in range(MOST_LINKS):
            earlier = (self._failure_that_lost(name, failure.cell) for name in failure.needs)
            if (cause := next(filter(None, earlier), None)) is None:
                break
            failure = cause
        return failure

    def _failure_that_lost(self, name: str, before: int) -> Failure | None:
        return next((f for f, lost in reversed(self._lost) if f.cell < before and name in lost), None)

    def _too_early(self, failure: Failure) -> tuple[str, int] | None:
        for name in failure.needs[:1]:
            for number, cell in enumerate(self.cells[failure.cell :], failure.cell + 1):
                if cell.kind == "code" and name in cell.source and name in self._defined_by(number):
                    return name, number
        return None

    def _defined_by(self, number: int) -> set[str]:
        if number not in self._defined:
            self._defined[number] = _defined_in(self.cells[number - 1].source.replace("`", ""))
        return self._defined[number]

    def _lines(self, number: int) -> list[str]:
        return self.cells[number - 1].source.split("\n") if number <= len(self.cells) else []
