"""Grading the one submission in Gradescope's folder: `python -m grader.integrations.gradescope /autograder`."""

import os
import shutil
import sys
import tempfile
import time
import traceback
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.course.sheet import Sheet
from grader.files import read_stored, write
from grader.grading.batch import Options, grading
from grader.grading.sheet_plan import SheetPlan
from grader.intake.collect import owners_in
from grader.intake.notebook import Unreadable
from grader.integrations.gradescope import results
from grader.integrations.gradescope.settings import COURSE, FORMAT, SETTINGS, SHEET, Settings
from grader.people import Directory, Student
from grader.results.scoring import score
from grader.run.job import Job
from grader.run.local import LocalRunner
from grader.run.machine_check import sandbox_problem
from grader.run.setup import Setup

NOBODY = 65534
OWN_MB = 400  # What Covary and a notebook's libraries take of the container's memory.


class User(Struct):
    email: str | None = None
    sid: str | int | None = None  # Not documented, so not relied on.


class Metadata(Struct):
    users: list[User] = []
    created_at: datetime | None = None


def main(root: Path) -> None:
    started = time.monotonic()
    try:
        with tempfile.TemporaryDirectory() as folder:
            outcome = _grade(root, Path(folder))
    except Unreadable as error:
        outcome = results.not_graded(str(error))
    except Exception:
        outcome = results.not_graded(results.OUR_FAULT, traceback.format_exc())
    outcome["execution_time"] = round(time.monotonic() - started)
    write(root / "results" / "results.json", msgspec.json.encode(outcome))


def trial() -> None:
    """Runs a notebook while the image is built, so that a faulty one fails then, and not in front of students."""
    with LocalRunner(_setup()) as runner:
        if failures := runner.run(Job({1: "import statistics, numpy.fft"}, [])).failures:
            raise SystemExit(failures[0].message)


def _grade(root: Path, work: Path) -> results.Entry:
    settings = read_stored(root / "source" / SETTINGS, Settings, FORMAT)
    metadata = msgspec.json.decode((root / "submission_metadata.json").read_bytes(), type=Metadata)
    sheet = Sheet.open(root / "source" / SHEET, root / "source" / COURSE)
    limits = sheet.key.assignment.limits
    # The container's own limit would end the whole autograder, and say nothing.
    memory_mb = min(limits.memory_mb, settings.container_mb - OWN_MB)
    sheet.key.assignment.limits = msgspec.structs.replace(limits, memory_mb=memory_mb)
    plan = SheetPlan.of(sheet)
    student = _submitter(metadata, plan, root / "submission")
    shutil.copytree(root / "submission", work / "submissions" / student, symlinks=True)

    with grading(plan, work / "submissions", work / "graded", Options(_setup())) as batch:
        batch.tasks = [task for task in batch.tasks if task.student.id == student]
        list(batch.run())
    record, ledger = batch.folder.record(student), batch.ledger
    if not (record and record.hand_in) or record.finding.medium:
        raise Unreadable("No notebook (.ipynb) was handed in.")
    hand_in = msgspec.structs.replace(record.hand_in, submitted=metadata.created_at)
    result = score(student, record.name, record.finding, hand_in, ledger.decisions.of(student), ledger.rules)
    if result.status == "failed":
        return results.not_graded(results.OUR_FAULT, result.problem)
    if result.status != "graded" or record.run is None:
        raise Unreadable(result.problem)
    result.flags += ["group_submission"] if len(metadata.users) > 1 else []
    # The finding's notes show at once. Those on lateness can give the score away.
    return results.graded(result, record.run, plan.marker(student, result.variant), record.finding.notes, settings)


def _submitter(metadata: Metadata, plan: SheetPlan, submission: Path) -> str:
    """Never by name, which a student can edit. In a group, the notebook's variant code says whose numbers count."""
    directory = Directory(plan.sheet.key.students)
    found: set[str] = set()
    for user in metadata.users:
        by_email = directory.having((user.email or "").strip(), "email", "login", "id")
        found.update(by_email or directory.find(Student("", "", number=str(user.sid or ""))).students)
    if not found:
        emails = " or ".join(user.email or "" for user in metadata.users).strip() or "a submission without a student"
        raise Unreadable(f"No variant was issued to {emails}. Ask your instructor to check the roster's addresses.")
    if len(found) > 1:
        found &= owners_in(submission, plan.codes)
        if len(found) != 1:
            raise Unreadable(
                "Several students submitted together. Hand in one member's notebook, with its variant code."
            )
    return found.pop()


def _setup() -> Setup:
    """Notebooks run in the sandbox and as another user, where the container allows each. With neither, none runs."""
    user = NOBODY if os.geteuid() == 0 else None
    return Setup(sandbox=user is None or not sandbox_problem(), user=user)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
