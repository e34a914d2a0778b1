"""Telling a student what went wrong when their notebook ran."""

import re
from functools import cached_property

from grader.intake.notebook import Notebook
from grader.run.child.names import set_in_text
from grader.run.job import Failure, Place, Run

MOST_NOTES = 10

_HEADING = re.compile(r"^#{1,6}[ \t]+(?:Question (\d+)\b)?(.{0,60})", re.MULTILINE)
_LINE_OF_SYNTAX_ERROR = re.compile(r"((?:Syntax|Indentation|Tab)Error: .*) \(line (\d+)\)")


class FailureNotes:
    def __init__(self, notebook: Notebook, run: Run) -> None:
        self.cells, self.run = notebook.cells, run
        self.failures = [failure for failure in run.failures if failure.cell > 0]
        self._at = {failure.place: failure for failure in self.failures}
        self._roots: dict[tuple[int, int], Failure] = {}
        for failure in self.failures:  # In order, so that each finds the root of the one that it follows.
            self._roots[failure.place] = self._roots.get(failure.follows or (0, 0), failure)

    def why_missing(self, variable: str) -> str:
        if not (places := [place for place in self.run.affected.get(variable, ()) if place in self._at]):
            return "" if self.run.finished else "The notebook was stopped before its end."
        root = self._roots[max(places)]
        return ("" if root.place == max(places) else "This needs the result of an earlier line. ") + self._explain(root)

    def notes(self) -> list[str]:
        roots = self._first_failures
        notes = [self._explain(failure) for failure in roots[:MOST_NOTES]]
        if len(roots) > MOST_NOTES:
            notes.append(f"{len(roots) - MOST_NOTES} more lines failed.")
        skipped = self.run.skipped[:MOST_NOTES]
        notes += [f"{self.where(cell)}, {command} does nothing during grading." for cell, command in skipped]
        if not self.run.finished:
            notes.append("The notebook was stopped before its end. Only the answers before that point were marked.")
        return notes

    def flags(self) -> list[str]:
        raised = {
            "cell_stopped": any(failure.kind == "stopped" for failure in self.failures),
            "unfinished": not self.run.finished,
            "sandbox_denied": any(failure.denied for failure in self.failures),
            "missing_package": self.missing_packages(),
            "out_of_order": any(map(self._set_later, self._first_failures)),
        }
        return [flag for flag, holds in raised.items() if holds]

    def missing_packages(self) -> list[str]:
        """Not those that the student lacked too."""
        absent = (failure for failure in self.failures if failure.cause == "package" and failure.subject)
        seen = {cell.error for cell in self.cells}
        return sorted({f.subject for f in absent if "cannot import name" not in f.message and f.message not in seen})

    def doubts_about(self, variable: str) -> list[Place]:
        """Code that sets it may never have been reached, for a reason that no variable shows."""
        is_unreached = self.run.doubts and variable not in self.run.answers and variable in self._last_set
        unreached = [doubt.place for doubt in self.run.doubts] if is_unreached else []
        return self.run.affected.get(variable) or unreached

    def where(self, cell: int) -> str:
        """By what the student sees on their screen, where cells have no lasting numbers."""
        return self._places[min(cell, len(self.cells))]

    @cached_property
    def _places(self) -> list[str]:
        places = ["Near the top"]
        for cell in self.cells:
            headings = _HEADING.findall(cell.source) if cell.kind == "markdown" else []
            number, title = next((found for found in headings if found[0]), headings[-1] if headings else ("", ""))
            is_within = places[-1].startswith("In question") and not title.startswith("Handing in")
            heading = f"Under “{title.strip(' #*')}”" if title.strip() and not is_within else places[-1]
            places.append(f"In question {number}" if number else heading)
        return places

    @cached_property
    def _first_failures(self) -> list[Failure]:
        return [failure for failure in self.failures if self._roots[failure.place] is failure]

    @cached_property
    def _last_set(self) -> dict[str, int]:
        code = ((number, cell) for number, cell in enumerate(self.cells, 1) if cell.kind == "code")
        return {name: number for number, cell in code for name in set_in_text(cell.source)}

    def _explain(self, failure: Failure) -> str:
        message, number = failure.message, failure.line
        if found := _LINE_OF_SYNTAX_ERROR.fullmatch(message):
            message, number = found[1], int(found[2])
        lines = self.cells[failure.cell - 1].source.split("\n") if failure.cell <= len(self.cells) else []
        line = "".join(lines[number - 1 : number]).strip()[:80]
        what = f"{self.where(failure.cell)}, " + (f"the line `{line}`" if line else "a cell")
        if failure.kind == "stopped":
            return f"{what} was stopped: {message}."
        text = f"{what} failed with {message.rstrip('.')}."
        if self._set_later(failure):
            return (
                f"{text} It uses {failure.needs[0]}, which is only set further down. That works when cells are run "
                "out of order, but grading runs them from top to bottom."
            )
        if failure.needs and not message.startswith("NameError"):
            return f"{text} It uses {failure.needs[0]}, which is still `...`."
        return text

    def _set_later(self, failure: Failure) -> bool:
        is_undefined = failure.message.startswith("NameError") and bool(failure.needs)
        return is_undefined and self._last_set.get(failure.needs[0], 0) > failure.cell
