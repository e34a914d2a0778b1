"""An Otter assignment as a batch sees it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from grader.digests import digest
from grader.errors import InputError
from grader.grading.batch import Options
from grader.grading.plan import GradingPlan, Marker
from grader.intake.notebook import Notebook, Unreadable, parse
from grader.intake.submission import Submission
from grader.integrations.otter import cells
from grader.integrations.otter.autograder import Autograder
from grader.integrations.otter.manual import ManualQuestions, usual_prompts
from grader.integrations.otter.marker import PART, OtterMarker, Test
from grader.limits import Limits
from grader.people import Student
from grader.results.records import Index
from grader.run.child.libraries import wanted_by
from grader.run.job import Job, Run, RunnerError
from grader.run.local import LocalRunner
from grader.run.machine_check import check_machine

MOST_SURVEYED = 25  # Notebooks, of which most will still have the questions that a person marks.


class _Described(Struct):
    name: Annotated[str, Meta(min_length=1)]
    possible: float


@dataclass(kw_only=True)
class OtterPlan(GradingPlan):
    work: OtterMarker  # The same for every student.

    @classmethod
    def of(
        cls,
        autograder: Autograder,
        students: Sequence[Student] | None,
        limits: Limits,
        options: Options,
        manual: ManualQuestions,
    ) -> "OtterPlan":
        path, config = autograder.path, autograder.config
        code = b"\n".join(data for name, data in autograder.files.items() if name.endswith(".py"))
        libraries = " ".join(wanted_by(code.decode("latin-1")))  # Only ASCII words are looked for.
        limits = msgspec.structs.replace(
            limits,
            disk_mb=limits.disk_mb + (sum(map(len, autograder.files.values())) >> 20) + len(autograder.files) // 100,
            # A function that hangs does so in place, and again when its test is run at the end.
            notebook_seconds=limits.total_seconds + 2 * len(autograder.tests) * limits.cell_seconds,
        )
        tests = _read_tests(autograder, libraries, limits, options)
        if taken := {test.name for test in tests} & {question for question, _ in manual.possible}:
            raise InputError(f"{path}: a test is named {min(taken)}, which --manual-points needs. Rename the test.")
        points = sum(test.possible for test in tests)
        total = points if config.points_possible is None else config.points_possible
        total = total if total or config.score_threshold is None else points
        show_hidden = options.solutions or config.show_hidden
        work = OtterMarker(autograder, tests, libraries, limits, show_hidden, manual)
        possible = {(test.name, PART): test.possible for test in tests} | manual.possible
        return cls._with(work, students, possible, round(total + sum(manual.points), 6))

    @classmethod
    def as_graded(cls, autograder: Autograder, students: Sequence[Student], index: Index) -> "OtterPlan":
        """Enough to score and export what was found. It needs neither Otter nor a sandbox."""
        work = OtterMarker(autograder, [], "", Limits(), False, ManualQuestions())
        return cls._with(work, students, {(question, part): most for question, part, most in index.points}, index.total)

    @classmethod
    def _with(
        cls, work: OtterMarker, students: Sequence[Student] | None, possible: dict[tuple[str, str], float], total: float
    ) -> "OtterPlan":
        autograder, path = work.autograder, work.autograder.path
        return cls(
            work=work,
            name=autograder.name,
            title=autograder.name,
            total=total,
            possible=possible,
            unscaled=[place for place in possible if place[1] != PART],
            digest=digest([msgspec.msgpack.encode([autograder.config, autograder.files])]),
            settings=repr((work.limits, work.show_hidden, work.manual.points)),
            students=students,
            marks_file=path.with_name(f"{autograder.name}-marks.csv".replace("/", "_")),
            stated_file=path.with_name(f"{autograder.name}-files.csv".replace("/", "_")),
            secrets=[path],
            sources=[path],
            keeps_notebook=True,
        )

    def marker(self, student: str, variant: str = "") -> Marker:
        return self.work

    def survey(self, submissions: Iterable[Submission]) -> None:
        usual = usual_prompts(islice(_readable(submissions), MOST_SURVEYED))
        self.work = replace(self.work, manual=replace(self.work.manual, usual=usual))

    def issued_to(self, student: str) -> bytes:
        return msgspec.json.encode(self.work.manual.usual)


def _readable(submissions: Iterable[Submission]) -> Iterator[Notebook]:
    for submission in submissions:
        with suppress(Unreadable):
            yield parse(submission.read().notebook)


def _read_tests(autograder: Autograder, libraries: str, limits: Limits, options: Options) -> list[Test]:
    """Loaded where the notebooks will run, so that a test which cannot work there stops the grading at once."""
    variables = [cells.variable(index) for index in range(len(autograder.tests))]
    sources = {cells.OPENING: cells.loading(libraries)}
    for number, (name, path) in enumerate(zip(variables, autograder.tests, strict=True), cells.FIRST_TEST):
        sources[number] = f"{name} = {cells.INSIDE}.describe({path!r})"
    run = _run(Job(sources, variables, files=autograder.files, limits=limits, forgiving=False), options)
    for failure in run.failures:
        if failure.cell == cells.OPENING:
            raise InputError(
                f"{options.setup.python}: cannot load Otter 7 ({failure.message}). Install otter-grader 7 there."
            )
        file = autograder.tests[failure.cell - cells.FIRST_TEST].removeprefix("./")
        raise InputError(f"{autograder.path}, {file}: cannot be loaded: {failure.message}")
    tests: dict[str, Test] = {}
    for name, path in zip(variables, autograder.tests, strict=True):
        found = cells.joined(run.answers.get(name), _Described)
        if found is None:
            raise InputError(f"{autograder.path}, {path[2:]}: its name must be text, and its points a number.")
        if found.name in tests:
            raise InputError(
                f"{autograder.path}: {tests[found.name].path[2:]} and {path[2:]} are both named {found.name!r}, "
                "so Otter would count only one. Rename the other."
            )
        tests[found.name] = Test(path, found.name, found.possible)
    return list(tests.values())


def _run(job: Job, options: Options) -> Run:
    try:
        if options.scheduler:
            from grader.integrations.dask import ClusterRunner

            with ClusterRunner(options.scheduler, options.setup) as cluster:
                return cluster.run(job)
        with LocalRunner(options.setup) as runner:
            check_machine(runner)
            return runner.run(job)
    except RunnerError as error:
        raise InputError(str(error)) from error
