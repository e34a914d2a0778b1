"""Grading a class: adding a download to the results, and bringing everyone's result up to date."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from grader import parallel
from grader.digests import contents_of, digest
from grader.errors import InputError
from grader.export.folder import ExportFolder
from grader.grading.people_marks import decisions_of, marker_files_of
from grader.grading.plan import GradingPlan
from grader.grading.student import Outcome, StudentGrader, Task
from grader.intake.inbox import Inbox
from grader.intake.typed import is_table_file, may_hold_notebooks
from grader.locks import locked
from grader.paths import PACKAGE
from grader.people import Student, some_of
from grader.report.outputs import write_outputs
from grader.report.tally import Tally
from grader.results.folder import GradedFolder
from grader.results.ledger import Ledger
from grader.results.marks import is_outdated
from grader.results.records import FORMAT, Index, Record
from grader.results.sources import Sources
from grader.run import child
from grader.run.job import Cluster
from grader.run.local import LocalRunner
from grader.run.machine_check import check_machine
from grader.run.setup import Setup
from grader.tables import write_csv

FEWEST_FOR_A_PROCESS = 6  # Notebooks. Fewer are usually done before another process could start.


@dataclass(frozen=True)
class Options:
    setup: Setup = Setup()  # noqa: RUF009
    solutions: bool = False
    rerun: bool = False
    processes: int | None = None
    scheduler: str | None = None
    worksheet: Path | None = None
    fresh: bool = False


@contextmanager
def grading(plan: GradingPlan, submissions: Path | None, out: Path, options: Options) -> Iterator["Batch"]:
    """A batch that adds the `submissions` to what `out` holds."""
    folder, secrets = GradedFolder(out), (*plan.secrets, *([submissions] if submissions else []), out)
    options = replace(options, setup=replace(options.setup, secrets=secrets))
    if submissions and out.resolve().is_relative_to(submissions.resolve()):
        raise InputError(f"{out}: lies among the submissions, where it would be taken for one. Choose another.")
    if not submissions and (options.fresh or options.worksheet or not folder.records.exists()):
        raise InputError(f"{out}: name the submissions to grade.")
    if submissions and submissions.is_file() and is_table_file(submissions.name):
        plan.check_table(submissions)
    starts_anew = options.fresh or not folder.records.exists()
    kept = None if starts_anew else folder.inbox
    runs_here = not options.scheduler and may_hold_notebooks([submissions, plan.uploads], kept)
    with LocalRunner(options.setup) as runner:
        if runs_here and starts_anew:
            check_machine(runner)
        with locked(out):
            batch = Batch(plan, folder, options, submissions, runner)
            if runs_here and not starts_anew and batch.has_work_to_examine():
                check_machine(runner)
            ExportFolder(out).clear()
            yield batch


@contextmanager
def current_results(plan: GradingPlan, out: Path) -> Iterator["Batch"]:
    """A finished batch that has applied today's points, marks and lateness. It runs and marks no notebook."""
    folder = GradedFolder(out)
    folder.finished_index(plan.name)  # Before a lock is made there.
    with locked(out):
        batch = Batch(plan, folder, Options(solutions=folder.index(plan.name).solutions), None, None)
        if outdated := batch.outdated():
            raise InputError(
                f"{out}: the results of {some_of(outdated)} are out of date. Their files, the exercises or the rules "
                "for marking have changed, or a grading was cut short. Run `covary grade` first."
            )
        list(batch.run())
        batch.finish()
        yield batch


class Batch:
    """Checks the instructor's input when it is made. Then `run` grades, and `finish` writes the class's files."""

    def __init__(
        self,
        plan: GradingPlan,
        folder: GradedFolder,
        options: Options,
        download: Path | None,
        runner: LocalRunner | None,
    ) -> None:
        """With no `runner`, the findings stand as they are."""
        self.plan, self.folder, self.options, self.runner = plan, folder, options, runner
        self.download = download
        self.index = folder.index(plan.name)
        self.sources = Sources.of(folder, plan.sources, plan.marks_file)
        if plan.stand_in and self.index.policy not in ("", plan.policy):
            raise InputError(
                f"{plan.sources[0]}: is gone or has other questions, and the key's copy has other points or policy "
                f"than {folder.root} was graded with. Put the file back as it was, or name its folder with --course."
            )
        self.index.inherited = {} if options.fresh else self.index.inherited
        self.takes_solutions_out = self.index.solutions and not options.solutions
        with folder.starting_again() if options.fresh else nullcontext(folder) as before:
            inbox = Inbox(folder.inbox)
            if plan.uploads.is_dir():
                inbox.add(plan.uploads)
            if download:
                inbox.add(download, options.worksheet)
            self.collection = plan.collect(inbox, self.index.inherited)
            submissions = self.collection.submissions
            students = plan.students or [Student(name, name) for name in sorted({*submissions, *self._inherited()})]
            self.ledger = self._ledger([student.id for student in students], before)
        self.tasks = [Task(s, submissions.get(s.id), self.ledger.decisions.of(s.id)) for s in students]
        self.outcomes: list[Outcome] = []
        self.tally = Tally()
        setup = options.setup
        self.student_grader = StudentGrader(
            plan,
            self.ledger.rules,
            folder,
            engine=digest(contents_of([PACKAGE])),
            machine=digest([*contents_of(child.CODE), repr((setup.python, setup.sandbox)).encode()]),
            round=self.index.rounds + 1,
            solutions=options.solutions,
            rerun=options.rerun,
            whole_class=len(submissions) > 1,
        )

    def outdated(self) -> list[str]:
        """The students whose work would have to be marked again."""
        return [
            task.student.id
            for task, old in self._handed_in()
            if not (old and self.student_grader.is_current(old, task))
        ]

    def has_work_to_examine(self) -> bool:
        return not all(old and self.student_grader.stands(old, task, self.runner) for task, old in self._handed_in())

    def run(self, cluster: Cluster | None = None) -> Iterator[Outcome]:
        self.index.solutions = self.options.solutions
        self.folder.write_index(self.index)
        for outcome in self._on(cluster) if cluster else self._here():
            self.outcomes.append(outcome)
            yield outcome

    def finish(self) -> Tally:
        plan, ledger, folder = self.plan, self.ledger, self.folder
        ledger.decisions.note(folder)
        self.tally = write_outputs(ledger, plan.title, plan.titles, self.collection.unmatched, plan.course)
        changes = folder.root / "changes.csv"
        if self.changes:
            write_csv(changes, ["student", "before", "after", "reason"], self.changes)
        elif self.runner:
            changes.unlink(missing_ok=True)
        for gone in set(self.index.students) - set(ledger.students):
            folder.page(gone).unlink(missing_ok=True)
        points = [(*place, most) for place, most in plan.possible.items()]
        self.index = Index(
            FORMAT,
            plan.name,
            students=list(ledger.students),
            rounds=self.student_grader.round,
            points=points,
            total=plan.total,
            counted=ledger.rules.total,
            solutions=self.options.solutions,
            policy=plan.policy,
            inherited=self.index.inherited,
        )
        folder.write_index(self.index)
        self.sources.write(folder)
        return self.tally

    def percents(self) -> list[float | None]:
        """The score of each submission in this download, or without one of all; None if it has no score."""
        judged = self.collection.arrived if self.download else self.collection.submissions
        return [self.ledger.result(student).percent for student in self.ledger.students if student in judged]

    def outdated_marks(self) -> list[str]:
        results = (self.ledger.result(student) for student in self.tally.changed_since_marked)
        return [
            f"{mark.student} {' '.join(filter(None, mark.place)) or 'total'}: {mark.where}"
            for result in results
            for mark in self.ledger.decisions.of(result.student)
            if mark.share is not None and is_outdated(mark, result)
        ]

    def still_working(self) -> list[str]:
        """Those whose time is not up, if the feedback shows solutions."""
        late, now = self.plan.late, datetime.now(UTC)
        if not (late and self.options.solutions):
            return []
        return [student for student in self.ledger.students if late.extensions.get(student.casefold(), late.due) > now]

    @property
    def changes(self) -> list[tuple[str, float | None, float | None, str]]:
        changed = sorted((outcome for outcome in self.outcomes if outcome.changes), key=lambda outcome: outcome.student)
        return [(o.student, change.before, change.after, change.reason) for o in changed for change in o.changes]

    def _handed_in(self) -> Iterator[tuple[Task, Record | None]]:
        return ((task, self.folder.record(task.student.id)) for task in self.tasks if task.submission)

    def _inherited(self) -> Iterator[str]:
        return (s for s in self.index.students if (record := self.folder.record(s)) and record.is_inherited)

    def _ledger(self, students: list[str], before: GradedFolder) -> Ledger:
        """New marks are tied to the findings in `before`, since those are what the markers saw."""
        plan = self.plan
        decisions, rules = decisions_of(plan, marker_files_of(plan, self.folder, students).rows(), before, self.index)
        decisions.require_agreement()
        decisions.note(before)
        return Ledger(self.folder, students, decisions, rules, plan.marks_file.absolute())

    def _here(self) -> Iterator[Outcome]:
        handed_in = sum(task.submission is not None for task in self.tasks) if self.runner else 0
        useful = handed_in if self.options.processes else handed_in // FEWEST_FOR_A_PROCESS
        processes = min(self.options.processes or parallel.cores(), max(useful, len(self.tasks) // 500))
        if processes <= 1:
            return map(partial(self.student_grader.grade, self.runner), self.tasks)
        if self.runner:
            self.runner.close()  # Forked workers would keep its pipes open.
        chunk = max(1, min(8, len(self.tasks) // (50 * processes)))
        setup = self.options.setup if self.runner else None
        return parallel.each_within(partial(_local, self.student_grader, setup), self.tasks, processes, chunk)

    def _on(self, cluster: Cluster) -> Iterator[Outcome]:
        threads = ThreadPoolExecutor(cluster.capacity)
        try:
            grade = partial(self.student_grader.grade, cluster)
            yield from parallel.as_finished(threads, grade, self.tasks, cluster.capacity)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _local(student_grader: StudentGrader, setup: Setup | None) -> Iterator[Callable[[Task], Outcome]]:
    with LocalRunner(setup) if setup else nullcontext() as runner:
        yield partial(student_grader.grade, runner)
