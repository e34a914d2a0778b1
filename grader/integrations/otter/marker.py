"""One submission to an Otter assignment: what to run, and how to record what Otter's tests made of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from msgspec import Struct

from grader.core.verdict import PartStatus
from grader.course.question import Question
from grader.grading.causes import Causes
from grader.intake.notebook import Notebook, Unreadable
from grader.integrations.otter import cells
from grader.integrations.otter.autograder import Autograder, without_tests
from grader.limits import Limits
from grader.results.result import PartResult, Result
from grader.run.job import Failure, Job, Run, RunnerError

PART = "tests"  # Each of Otter's test files is a question with this one part.
_MISSING_MODULE = re.compile(r"ModuleNotFoundError: No module named '?([\w.]{1,100})")


class Test(NamedTuple):
    path: str
    name: str
    possible: float


class Outcome(Struct):
    score: float
    passed: bool
    passed_public: bool
    hidden: int
    hidden_passed: int
    public_text: str
    full_text: str


@dataclass(frozen=True)
class OtterMarker:
    autograder: Autograder
    tests: list[Test]
    libraries: str
    limits: Limits
    show_hidden: bool

    @property
    def questions(self) -> Sequence[Question]:
        return ()

    def right_numbers(self) -> dict[str, list[str]]:
        return {}

    def job(self, notebook: Notebook, files: dict[str, bytes]) -> Job:
        config, given = self.autograder.config, self.autograder.files
        stamp = notebook.metadata.get("otter")
        named = stamp.get("assignment_name") if isinstance(stamp, dict) else None
        if config.assignment_name and named != config.assignment_name:
            found = "names no assignment" if named is None else f"is for the assignment {named!r:.100}"
            raise Unreadable(f"The notebook {found}, and Otter accepts only {config.assignment_name!r}.")
        sources = cells.grading_cells(notebook, config, {test.path: test.name for test in self.tests}, self.libraries)
        # The autograder's files win, so nothing of the student's may stand where one of its folders does.
        taken = {name.partition("/")[0].casefold() for name in given}
        own = {name: data for name, data in without_tests(files).items() if name.casefold() not in taken}
        if doubt := self._own_folder(files):
            sources[cells.OPENING] += f"\n{cells.INSIDE}.session.doubt({doubt!r})"
        return Job(
            cells=sources,
            answers=[cells.REMARKS, *map(cells.variable, range(len(self.tests)))],
            files={"__init__.py": b""} | given | {name: data for name, data in own.items() if name not in given},
            limits=self.limits,
            forgiving=False,
        )

    def mark(self, notebook: Notebook, run: Run, result: Result) -> None:
        config = self.autograder.config
        ours = {failure.cell: failure for failure in run.failures if failure.cell >= cells.OPENING}
        if cells.OPENING in ours:
            raise RunnerError(f"Otter could not be started: {ours[cells.OPENING].message}")
        failures = list(cells.students_failures(run.failures, notebook, config))
        renamed = [failure for failure in failures if _is_renamed(failure, notebook)]
        if renamed:  # Every later check fails for this one reason.
            failures = [f for f in failures if f not in renamed and f.needs[:1] != ["grader"]]
        skipped = [(cell, command) for cell, command in run.skipped if cell < cells.OPENING]
        causes = Causes(notebook, msgspec.structs.replace(run, failures=failures, skipped=skipped))
        outcomes = [cells.joined(run.answers.get(cells.variable(index)), Outcome) for index in range(len(self.tests))]
        for number, (test, outcome) in enumerate(zip(self.tests, outcomes, strict=True), cells.FIRST_TEST):
            result.parts.append(self._part(test, outcome, ours.get(number)))

        points = sum(test.possible for test in self.tests)
        result.scale = 1.0 if config.points_possible is None else config.points_possible / points if points else 0.0
        result.pass_share = config.score_threshold
        said = "\n".join(outcome.full_text for outcome in outcomes if outcome)
        result.missing_packages = sorted({*causes.missing_packages(), *_MISSING_MODULE.findall(said)})[:20]
        doubts = list(_doubts(run, said))
        result.notes += [*causes.notes(), *doubts, *self._how_totalled(result, points)]
        if renamed:
            result.notes.append(
                f"Cell {renamed[0].cell} gives Otter a file name that the submission does not have. So "
                "`grader.check` failed, as it does under Otter, and each test was run after the last cell."
            )
        stopped = any(failure.kind == "stopped" for failure in run.failures)
        raised = {
            "cell_stopped": stopped,
            "missing_package": result.missing_packages,
            "checks_not_in_place": renamed and any(part.status != "correct" for part in result.parts),
            "may_differ_from_otter": any(
                (doubts, stopped, run.skipped, not run.finished, not all(outcomes), *(f.denied for f in run.failures))
            ),
        }
        result.flags += [*causes.flags(), *(flag for flag, holds in raised.items() if holds)]

    def _part(self, test: Test, outcome: Outcome | None, failure: Failure | None) -> PartResult:
        if outcome is None:
            why = "the notebook was stopped before it"
            if failure:  # Only an error's type: its words may be a hidden test's.
                why = failure.message if self.show_hidden else failure.message.partition(":")[0]
            return PartResult(test.name, PART, "missing", 0.0, test.possible, detail=f"The test did not finish: {why}.")
        detail = outcome.full_text if self.show_hidden else outcome.public_text
        if outcome.hidden and not self.show_hidden:
            public = "No public test case failed." if outcome.passed_public else detail
            detail = f"{public}\nHidden test cases: {outcome.hidden_passed} of {outcome.hidden} passed."
        status: PartStatus = "correct" if outcome.passed else "wrong"
        return PartResult(test.name, PART, status, outcome.score, test.possible, detail=detail)

    def _how_totalled(self, result: Result, points: float) -> Iterator[str]:
        if result.pass_share is not None:
            yield f"This assignment is pass or fail. A pass needs {100 * result.pass_share:g}% of the tests' points."
        elif result.scale != 1:
            yield f"The tests' {points:g} points are scaled to a total of {result.possible:g}."

    def _own_folder(self, files: dict[str, bytes]) -> str:
        """Where the student hands in a folder that the autograder has too, Otter uses the student's alone."""
        folders = {name.partition("/")[0] for name in without_tests(files) if "/" in name}
        for name, data in self.autograder.files.items():
            if name.partition("/")[0] in folders and files.get(name) != data:
                return f"The autograder's {name} was used. Otter would use the folder that was handed in."
        return ""


def _is_renamed(failure: Failure, notebook: Notebook) -> bool:
    is_missing = failure.message.startswith("FileNotFoundError") and ".ipynb" in failure.message
    return is_missing and "otter.Notebook(" in notebook.cells[failure.cell - 1].source


def _doubts(run: Run, said: str) -> Iterator[str]:
    """Reasons why Otter's own score may be another, beyond those that the notes on cells give."""
    yield from (text[:300] for text in (cells.joined(run.answers.get(cells.REMARKS), list[str]) or [])[:10])
    if any(failure.message.endswith("exit() was called") for failure in run.failures):
        yield "The notebook calls exit(), which ends Otter's grading. Here the other cells were run."
    if any(cell >= cells.OPENING for cell, _ in run.skipped):
        yield "A test ran a command that does nothing during grading."
    if "MemoryError" in said or "PermissionError" in said:
        yield "A test met the sandbox, or its limit on memory."
