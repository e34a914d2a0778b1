"""Grading one student: read, run, mark, apply a person's marks and the policy, and write the feedback."""

import traceback
from dataclasses import dataclass

import msgspec

from grader.course.roster import Student
from grader.errors import InputError
from grader.files import write
from grader.grading.plan import GradingPlan, Marker, digest
from grader.intake.collect import Submission, Upload
from grader.intake.notebook import Unreadable, parse
from grader.names import safe_name
from grader.report.feedback import feedback_page
from grader.results.lateness import apply_lateness
from grader.results.marks import Mark, apply_marks
from grader.results.records import FORMAT, Change, GradedFolder, Record, change_between, follow_marks
from grader.results.result import Result
from grader.run.job import Runner, RunnerError


@dataclass(frozen=True)
class Task:
    student: Student
    submission: Submission | None
    marks: list[Mark]


@dataclass(frozen=True)
class Outcome:
    student: str
    changes: list[Change]


@dataclass(frozen=True)
class StudentGrader:
    plan: GradingPlan
    folder: GradedFolder
    engine: str  # A digest of Covary's code.
    machine: str  # A digest of the code and the Python that run notebooks.
    round: int
    solutions: bool
    rerun: bool
    whole_class: bool  # Whether absent students' numbers are worth working out, to recognise copies of them.

    def grade(self, runner: Runner, task: Task) -> Outcome:
        student, folder = task.student.id, self.folder
        new = Record(FORMAT, self._blank(task), round=self.round)
        upload = self._read(task, new)
        new.inputs = self._inputs(task, new)
        old = folder.record(student)
        # Changes are reported once, by the first grading that runs to its end.
        new.changes = list(old.changes) if old and old.round == self.round else []
        has_page = task.submission is not None or self.solutions or bool(task.marks)
        unchanged = old and old.inputs == new.inputs and old.data == self.plan.digests_of(old.data)
        if unchanged and not self.rerun and folder.page(student).exists() == has_page:
            return Outcome(student, new.changes)

        marker = self.plan.marker(student)
        if upload:
            self._examine(runner, marker, upload, new, old)
        if not new.result.right and self.whole_class:
            new.result.right = marker.right_numbers()
        self._finish(task, new.result)
        new.result.flags += ["changed_since_marked"] if follow_marks(old, new) else []
        if old and (change := change_between(old, new)):
            new.changes.append(change)
        if has_page:
            plan = self.plan
            page = feedback_page(new.result, marker.questions, plan.title, self.solutions, plan.course)
            write(folder.page(student), page)
        else:
            folder.page(student).unlink(missing_ok=True)
        new.data = self.plan.digests_of(self.plan.data_files())
        folder.write_record(new)
        return Outcome(student, new.changes)

    def _blank(self, task: Task) -> Result:
        result = Result(task.student.id, task.student.name, "absent", self.plan.total)
        if submission := task.submission:
            result.file, result.platform, result.submitted = submission.file, submission.platform, submission.submitted
            result.flags = list(submission.flags)
        return result

    def _read(self, task: Task, record: Record) -> Upload | None:
        try:
            upload = task.submission.read() if task.submission else None
        except Unreadable as error:
            record.result.status, record.result.problem = "unreadable", str(error)
            return None
        if upload:
            files = (piece for name, data in sorted(upload.files.items()) for piece in (name.encode(), data))
            record.notebook = digest([upload.notebook, *files])
        return upload

    def _inputs(self, task: Task, record: Record) -> str:
        late = task.submission and task.submission.late
        settings = [self.engine, self.machine, self.plan.digest, self.solutions, self.whole_class]
        own = [record.result, record.notebook, task.marks, late]
        return digest([msgspec.json.encode([settings, own]), self.plan.issued_to(task.student.id)])

    def _examine(self, runner: Runner, marker: Marker, upload: Upload, new: Record, old: Record | None) -> None:
        """Whatever goes wrong here affects this student's row alone."""
        result = new.result
        try:
            notebook = parse(upload.notebook)
            own = {safe_name(result.file.rpartition("/")[2]): upload.notebook} if self.plan.keeps_notebook else {}
            job = marker.job(notebook, upload.files | own)
            new.job = digest([self.machine.encode(), msgspec.msgpack.encode(job)])
            earlier = old.run if old and old.job == new.job and not self.rerun else None
            new.run = earlier or runner.run(job)
            marker.mark(notebook, new.run, result)
            result.status = "graded"
        except InputError:
            raise
        except Unreadable as error:
            result.status, result.problem, result.parts = "unreadable", str(error), []
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            cause = str(error) if isinstance(error, RunnerError) else f"{error!r} in {where.name}, line {where.lineno}"
            result.status, result.problem, result.parts, result.holds = "failed", cause, [], []
        if result.status == "failed" or result.missing_packages or any(hold.may_pass for hold in result.holds):
            new.inputs = new.job = ""  # The machine may have been put right by next time.

    def _finish(self, task: Task, result: Result) -> None:
        apply_marks(result, task.marks)
        if self.plan.late and task.submission:
            apply_lateness(result, self.plan.late, task.submission.submitted, task.submission.late)
        waiting = {"held": result.holds, "pending": result.pending}
        result.flags = list(dict.fromkeys([*result.flags, *(flag for flag, waits in waiting.items() if waits)]))
