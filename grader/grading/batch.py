"""Grading a class."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from grader import parallel
from grader.course.roster import Student
from grader.errors import InputError
from grader.grading.plan import GradingPlan, contents_of, digest
from grader.grading.student import Outcome, StudentGrader, Task
from grader.intake.collect import Inbox, collect
from grader.paths import PACKAGE
from grader.report.outputs import write_outputs
from grader.report.tally import Tally
from grader.results.marks import read_marks
from grader.results.records import FORMAT, GradedFolder, Index
from grader.run import child
from grader.run.job import Cluster
from grader.run.local import LocalRunner
from grader.run.setup import Setup
from grader.run.support import require_sandbox
from grader.tables import write_csv


@dataclass(frozen=True)
class Options:
    setup: Setup = Setup()  # noqa: RUF009
    solutions: bool = False
    rerun: bool = False
    processes: int | None = None
    scheduler: str | None = None
    worksheet: Path | None = None


class Batch:
    """Checks the instructor's input when it is made. Then `run` grades, and `finish` writes the class's files."""

    def __init__(self, plan: GradingPlan, submissions: Path, out: Path, options: Options) -> None:
        self.plan, self.options = plan, options
        self.folder = GradedFolder(out)
        self.setup = replace(options.setup, secrets=(*plan.secrets, submissions, out))
        if not options.scheduler:
            _check_machine(self.setup)
        if submissions.resolve() == out.resolve() or out.resolve().is_relative_to(submissions.resolve()):
            raise InputError(f"{out}: lies among the submissions, where it would be taken for one. Choose another.")
        self.index = self.folder.index(plan.name)
        inbox = Inbox(out / "records" / "inbox")
        inbox.add(submissions, options.worksheet)
        collection = collect(
            inbox,
            plan.students,
            assignment=plan.name,
            codes=plan.codes,
            stated=plan.stated_file,
            timezone=plan.late.zone if plan.late else None,
            answers=[f"{question}_{part}" for question, part in plan.possible] if plan.codes else (),
        )
        plan.survey(collection.submissions.values())
        self.unmatched, self.arrived = collection.unmatched, collection.arrived
        students = plan.students or [Student(name, name) for name in collection.submissions]
        marks = read_marks(plan.marks_file, {student.id for student in students}, plan.possible, plan.total)
        self.students = [student.id for student in students]
        self.tasks = [Task(s, collection.submissions.get(s.id), marks.get(s.id, [])) for s in students]
        self.outcomes: list[Outcome] = []
        self.student_grader = StudentGrader(
            plan,
            self.folder,
            engine=digest(contents_of([PACKAGE])),
            machine=digest([*contents_of(child.CODE), repr((self.setup.python, self.setup.sandbox)).encode()]),
            round=self.index.rounds + 1,
            solutions=options.solutions,
            rerun=options.rerun,
            whole_class=len(collection.submissions) > 1,
        )

    def run(self, cluster: Cluster | None = None) -> Iterator[Outcome]:
        self.folder.write_index(self.index)
        for outcome in self._on(cluster) if cluster else self._here():
            self.outcomes.append(outcome)
            yield outcome

    def finish(self) -> Tally:
        plan, students = self.plan, self.students
        results = partial(self.folder.results, students)
        tally = write_outputs(self.folder.root, results, plan.title, plan.total, self.unmatched, plan.course)
        changes = self.folder.root / "changes.csv"
        changes.unlink(missing_ok=True)
        if self.changes:
            write_csv(changes, ["student", "before", "after", "reason"], self.changes)
        for gone in set(self.index.students) - set(students):
            self.folder.page(gone).unlink(missing_ok=True)
        self.index = Index(FORMAT, plan.name, students, self.student_grader.round)
        self.folder.write_index(self.index)
        return tally

    def percents(self) -> list[float | None]:
        """The score of each submission in this download; None if it has none."""
        results = self.folder.results(sorted(self.arrived))
        return [result.percent for result in results]

    @property
    def changes(self) -> list[tuple[str, float | None, float | None, str]]:
        changed = sorted((outcome for outcome in self.outcomes if outcome.changes), key=lambda outcome: outcome.student)
        return [(o.student, change.before, change.after, change.reason) for o in changed for change in o.changes]

    def _here(self) -> Iterator[Outcome]:
        handed_in = sum(task.submission is not None for task in self.tasks)
        processes = min(self.options.processes or parallel.cores(), max(handed_in, len(self.tasks) // 500))
        chunk = max(1, min(8, len(self.tasks) // (50 * max(processes, 1))))
        return parallel.each(partial(_local, self.student_grader, self.setup), self.tasks, processes, chunk)

    def _on(self, cluster: Cluster) -> Iterator[Outcome]:
        threads = ThreadPoolExecutor(cluster.capacity)
        try:
            grade = partial(self.student_grader.grade, cluster)
            yield from parallel.as_finished(threads, grade, self.tasks, cluster.capacity)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _local(student_grader: StudentGrader, setup: Setup) -> Iterator[Callable[[Task], Outcome]]:
    with LocalRunner(setup) as runner:
        yield partial(student_grader.grade, runner)


def _check_machine(setup: Setup) -> None:
    if setup.python != sys.executable:
        _check_python(setup)
    if setup.sandbox:
        require_sandbox(setup)


def _check_python(setup: Setup) -> None:
    probe = "import sys, numpy, pandas, IPython; assert sys.version_info >= (3, 10), 'Python 3.10 or later is needed'"
    tried = subprocess.run([setup.python, "-I", "-c", probe], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if tried.returncode:
        cause = tried.stderr.strip().rpartition("\n")[2]
        raise InputError(f"{setup.python}: cannot run notebooks ({cause}). It needs numpy, pandas and ipython.")
