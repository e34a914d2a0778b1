"""Grading one student: bring the finding up to date, score it, and write the feedback."""

import traceback
from dataclasses import dataclass
from functools import cached_property

import msgspec

from grader.digests import digest
from grader.errors import InputError
from grader.files import write
from grader.grading.plan import GradingPlan, Marker
from grader.intake.notebook import Unreadable, parse
from grader.intake.submission import Submission
from grader.names import safe_name
from grader.people import Student
from grader.report.feedback import feedback_page
from grader.results.changes import Change, Shown, change_between
from grader.results.finding import Finding
from grader.results.folder import GradedFolder
from grader.results.holds import Hold
from grader.results.lateness import HandIn
from grader.results.marks import Mark
from grader.results.records import FORMAT, Record
from grader.results.scoring import Rules, score
from grader.run.job import Runner, RunnerError

_NOT_OWN_WORK = {"untouched", "classmates_variant", "other_assignment"}


@dataclass(frozen=True)
class Task:
    student: Student
    submission: Submission | None
    marks: list[Mark]


@dataclass(frozen=True)
class Outcome:
    student: str
    changes: list[Change]


def _has_lost_work(before: Finding, now: Finding) -> bool:
    """Whether a blank or somebody else's notebook has taken the place of the student's own."""
    had_work = before.status == "graded" and _NOT_OWN_WORK.isdisjoint(before.flags) and before.notebook != now.notebook
    was_held = any(hold.cause == "work_replaced" for hold in before.holds)
    return (had_work or was_held) and not _NOT_OWN_WORK.isdisjoint(now.flags)


@dataclass(frozen=True)
class StudentGrader:
    plan: GradingPlan
    rules: Rules
    folder: GradedFolder
    engine: str  # A digest of Covary's code.
    machine: str  # A digest of the code and the Python that run notebooks.
    round: int
    solutions: bool
    rerun: bool
    whole_class: bool  # Whether absent students' numbers are worth working out, to recognise copies of them.

    def grade(self, runner: Runner | None, task: Task) -> Outcome:
        """With no runner, the finding on record stands. `is_current` says whether it may."""
        student, old = task.student.id, self.folder.record(task.student.id)
        marker = None
        if old and self.stands(old, task, runner):
            record = msgspec.structs.replace(old, name=task.student.name, noted={})
        else:
            record = Record(FORMAT, task.student.name, Finding("absent", self.plan.total))
            marker = self._find(runner, task, record, old)
        if given := task.submission:
            record.hand_in = HandIn(given.file, given.submitted, given.late, given.flags, given.platform)
        # Changes are reported once, by the first grading that runs to its end.
        record.changes = list(old.changes) if old and old.round == self.round else []
        self._publish(task, record, old, marker)
        if record != old:
            record.round = self.round
            self.folder.write_record(student, record)
        return Outcome(student, record.changes)

    def is_current(self, record: Record, task: Task) -> bool:
        """Whether the finding is of this submission, under the exercises and the marking rules as they are."""
        return record.basis == self._basis(task) and record.data == self.plan.digests_of(record.data)

    def stands(self, record: Record, task: Task, runner: Runner | None) -> bool:
        """Whether the finding can be kept. With no runner, a change to Covary itself is no reason to mark again."""
        if record.is_inherited:  # It is all that is left of that submission, until the file comes again.
            return task.submission is None
        made_now = record.engine == self._engine and not self.rerun
        return self.is_current(record, task) and (made_now or runner is None)

    @cached_property
    def _engine(self) -> str:
        return digest([msgspec.json.encode([self.engine, self.machine, self.plan.settings, self.whole_class])])

    def _basis(self, task: Task) -> str:
        submission = task.submission.digest if task.submission else ""
        if task.submission and task.submission.typed:
            submission += self.plan.printed(task.submission.typed.code, task.student.id).decode()
        return digest([self.plan.digest.encode(), submission.encode(), self.plan.issued_to(task.student.id)])

    def _find(self, runner: Runner | None, task: Task, record: Record, old: Record | None) -> Marker:
        """Fills in the record. Whatever goes wrong here affects this student's row alone."""
        finding, marker = record.finding, self.plan.marker_of(task.student.id, record.finding)
        record.basis, record.engine = self._basis(task), self._engine
        try:
            if task.submission and runner:
                marker = self._examine(runner, task, record, old)
        except Unreadable as error:
            record.finding = Finding("unreadable", finding.possible, problem=str(error), notebook=finding.notebook)
        except Exception as error:
            if isinstance(error, InputError) and not isinstance(error, RunnerError):
                raise
            where = traceback.extract_tb(error.__traceback__)[-1]
            cause = str(error) if isinstance(error, RunnerError) else f"{error!r} in {where.name}, line {where.lineno}"
            record.finding = Finding("failed", finding.possible, problem=cause, notebook=finding.notebook)
        finding = record.finding
        if finding.status == "failed" or finding.missing_packages or any(hold.may_pass for hold in finding.holds):
            record.engine = record.job = ""  # The machine may have been put right by next time.
        if old and _has_lost_work(old.finding, finding):
            finding.holds.append(Hold("work_replaced"))
        if not finding.right and self.whole_class:
            finding.right = marker.right_numbers()
        record.data = self.plan.digests_of(self.plan.data_files())
        return marker

    def _examine(self, runner: Runner, task: Task, record: Record, old: Record | None) -> Marker:
        assert task.submission
        finding = record.finding
        finding.notebook = task.submission.digest  # For one that cannot be read.
        if task.submission.typed:
            return self.plan.mark_typed(task.student.id, task.submission.typed, finding)
        upload = task.submission.read()
        finding.notebook = upload.digest
        notebook = parse(upload.notebook)
        finding.variant = self.plan.replaced_variant(task.student.id, notebook)
        marker = self.plan.marker(task.student.id, finding.variant)
        own = {safe_name(task.submission.file.rpartition("/")[2]): upload.notebook} if self.plan.keeps_notebook else {}
        job = marker.job(notebook, upload.files | own)
        record.job = digest([self.machine.encode(), msgspec.msgpack.encode(job)])
        earlier = old.run if old and old.job == record.job and not self.rerun else None
        record.run = earlier or runner.run(job)
        pictures = self.folder.pictures(task.student.id)
        for drawn in (drawn for drawn in record.run.drawn if drawn.png):
            drawn.name, drawn.png = pictures.add(drawn.png), b""
        marker.mark(notebook, record.run, finding, pictures)
        finding.status = "graded"
        return marker

    def _publish(self, task: Task, record: Record, old: Record | None, marker: Marker | None) -> None:
        plan, student, file = self.plan, task.student.id, self.folder.page(task.student.id)
        result = score(student, record.name, record.finding, record.hand_in, task.marks, self.rules)
        record.shown = Shown.of(result)
        if old and old.shown and (change := change_between(old.shown, result)):
            record.changes.append(change)
        shows = [result, plan.title, plan.digest, self.solutions, self.engine, record.basis]
        record.page = digest([msgspec.json.encode(shows)])
        if not (record.hand_in or self.solutions or any(mark.student == student for mark in task.marks)):
            file.unlink(missing_ok=True)
        elif not (old and old.page == record.page and file.exists()):
            questions = (marker or plan.marker_of(student, result)).questions
            pictures = self.folder.pictures(student)
            write(file, feedback_page(result, questions, pictures, plan.title, self.solutions, plan.course))
