"""One submission to an Otter assignment: what to run, and how to record what Otter's tests made of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from grader.core.verdict import PartStatus
from grader.course.question import Question
from grader.grading.failure_notes import FailureNotes
from grader.intake.notebook import Notebook, Unreadable
from grader.integrations.otter import cells
from grader.integrations.otter.autograder import Autograder, without_tests
from grader.integrations.otter.blame import Loss, failures_in_test, holds_of, with_own_path
from grader.integrations.otter.manual import ManualQuestions
from grader.limits import Limits
from grader.results.finding import Finding, PartResult
from grader.results.passages import passages
from grader.results.pictures import Pictures
from grader.run.job import Failure, Job, Run, RunnerError

PART = "tests"  # Each of Otter's test files is a question with this one part.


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
    errors: list[str]
    count: int  # The number of the cell in which it ran, as in `In`.


@dataclass(frozen=True)
class OtterMarker:
    autograder: Autograder
    tests: list[Test]
    libraries: str
    limits: Limits
    show_hidden: bool
    manual: ManualQuestions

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
        sources, files = self._cells(notebook), _under_given_name(notebook, files)
        # The autograder's files win, so nothing of the student's may stand where one of its folders does.
        taken = {name.partition("/")[0].casefold() for name in given}
        own = {name: data for name, data in without_tests(files).items() if name.casefold() not in taken}
        if doubt := self._own_folder(files):
            sources[cells.OPENING] += f"\n{cells.INSIDE}.session.doubt({doubt!r})"
        return Job(
            cells=sources,
            answers=[cells.REMARKS, *map(cells.variable, range(len(self.tests)))],
            files={"__init__.py": b""} | given | {name: data for name, data in own.items() if name not in given},
            unnumbered=cells.unnumbered(len(self.tests)),
            limits=self.limits,
            forgiving=False,
        )

    def mark(self, notebook: Notebook, run: Run, finding: Finding, pictures: Pictures) -> None:
        config = self.autograder.config
        ours = {failure.cell: failure for failure in run.failures if failure.cell >= cells.OPENING}
        if cells.OPENING in ours:
            raise RunnerError(f"Otter could not be started: {ours[cells.OPENING].message}")
        run = replace(run, failures=[*map(with_own_path, run.failures)], doubts=[*map(with_own_path, run.doubts)])
        failures = list(cells.students_failures(run.failures, notebook, config))
        skipped = [(cell, command) for cell, command in run.skipped if cell < cells.OPENING]
        failure_notes = FailureNotes(notebook, replace(run, failures=failures, skipped=skipped))
        outcomes = [cells.joined(run.answers.get(cells.variable(index)), Outcome) for index in range(len(self.tests))]
        for number, (test, outcome) in enumerate(zip(self.tests, outcomes, strict=True), cells.FIRST_TEST):
            finding.parts.append(self._part(test, outcome, ours.get(number)))

        points = sum(test.possible for test in self.tests)
        finding.scale = 1.0 if config.points_possible is None else config.points_possible / points if points else 0.0
        finding.pass_share = config.score_threshold
        said = "\n".join(outcome.full_text for outcome in outcomes if outcome)
        in_tests = failures_in_test([error for outcome in outcomes if outcome for error in outcome.errors])
        absent = {failure.subject for failure in in_tests if failure.cause == "package" and failure.subject}
        finding.missing_packages = sorted({*failure_notes.missing_packages(), *absent})[:20]
        needed = points * (1 if finding.pass_share is None else finding.pass_share)  # More would change no total.
        if sum(part.score for part in finding.parts) < needed:
            finding.holds += holds_of(notebook, run, list(self._losses(notebook, finding.parts, outcomes)))
        doubts = list(_doubts(run, said))
        finding.notes += [*failure_notes.notes(), *doubts, *self._how_totalled(finding, points)]
        stopped = any(failure.kind == "stopped" for failure in run.failures)
        raised = {
            "cell_stopped": stopped,
            "missing_package": finding.missing_packages,
            "may_differ_from_otter": any(
                (doubts, stopped, run.skipped, not run.finished, not all(outcomes), *(f.denied for f in run.failures))
            ),
        }
        finding.flags += [*failure_notes.flags(), *(flag for flag, holds in raised.items() if holds)]
        self.manual.mark(notebook, finding, pictures)
        # The zip has no handout to compare with. Its text is no evidence anyway, since the whole class has it.
        finding.passages = passages(
            ("code" if cell.kind == "code" else "text", f"cell {number}", cell.source)
            for number, cell in enumerate(notebook.cells, 1)
        )

    def _cells(self, notebook: Notebook) -> dict[int, str]:
        tests = {test.path: test.name for test in self.tests}
        return cells.grading_cells(notebook, self.autograder.config, tests, self.libraries)

    def _losses(self, notebook: Notebook, parts: list[PartResult], outcomes: list[Outcome | None]) -> Iterator[Loss]:
        ours = set(cells.unnumbered(len(self.tests)))
        numbered = [number for number in self._cells(notebook) if number not in ours]
        for number, (part, outcome) in enumerate(zip(parts, outcomes, strict=True), cells.FIRST_TEST):
            if part.status != "correct" and part.possible:
                before = numbered[: outcome.count] if outcome else numbered
                yield Loss(part.variable, {*before, number}, outcome.errors if outcome else [])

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
        has_all_points = 0 < test.possible <= outcome.score + 1e-9  # A case that failed may be worth none.
        status: PartStatus = "correct" if outcome.passed or has_all_points else "wrong"
        return PartResult(test.name, PART, status, outcome.score, test.possible, detail=detail)

    def _how_totalled(self, finding: Finding, points: float) -> Iterator[str]:
        if finding.pass_share is not None:
            yield f"The tests are pass or fail. A pass needs {100 * finding.pass_share:g}% of their points."
        elif finding.scale != 1:
            yield f"The tests' {points:g} points are scaled to a total of {points * finding.scale:g}."

    def _own_folder(self, files: dict[str, bytes]) -> str:
        """Where the student hands in a folder that the autograder has too, Otter uses the student's alone."""
        folders = {name.partition("/")[0] for name in without_tests(files) if "/" in name}
        for name, data in self.autograder.files.items():
            if name.partition("/")[0] in folders and files.get(name) != data:
                return f"The autograder's {name} was used. Otter would use the folder that was handed in."
        return ""


def _under_given_name(notebook: Notebook, files: dict[str, bytes]) -> dict[str, bytes]:
    """Platforms rename files, and without the name that it gives Otter no check of a notebook runs in its place."""
    handed_in = [name for name in files if name.casefold().endswith(".ipynb") and "/" not in name]
    given = cells.name_given_to_otter(notebook)
    if not given or not handed_in:
        return files
    return {name: data for name, data in files.items() if name != handed_in[-1]} | {given: files[handed_in[-1]]}


def _doubts(run: Run, said: str) -> Iterator[str]:
    """Reasons why Otter's own score may be another, beyond those that the notes on cells give."""
    yield from (text[:300] for text in (cells.joined(run.answers.get(cells.REMARKS), list[str]) or [])[:10])
    if any(failure.message.endswith("exit() was called") for failure in run.failures):
        yield "The notebook calls exit(), which ends Otter's grading. Here the other cells were run."
    if any(cell >= cells.OPENING for cell, _ in run.skipped):
        yield "A test ran a command that does nothing during grading."
    if "MemoryError" in said or "PermissionError" in said:
        yield "A test met the sandbox, or its limit on memory."
