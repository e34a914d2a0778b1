"""Who in the class needs a person: grouped by the reason, each group with its next step."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.report.tally import Tally, percent_so_far
from grader.results.flags import FLAGS
from grader.results.result import Result
from grader.results.reviewed import Reviewed

WEAK_PERCENT = 40

_READ = "Look at their work. If it deserves more, give those parts a score in the marks file."
_CHOOSE = "Check that the right file was graded. To choose another, name it in `files.csv`, and grade again."
_TIME = "Give the time at `covary desk` or in `files.csv`, and grade again."
_COMPARE = "Compare the work under Shared work, below, and talk to the students before you conclude anything."

# The flags that ask for something, with the gravest first. The others only say what happened.
_NEXT_STEPS = {
    "changed_since_marked": "Look at the new answer, then edit the score or the comment in the marks file.",
    "marks_not_applied": "Check the student's id in the marks file, or set their total there.",
    "other_assignment": "Ask for the right notebook, and grade it with the same command.",
    "untouched": "Ask whether they saved before they handed in, and grade the new file with the same command.",
    "classmates_variant": "Ask how they came by it. They may have mistyped their id when they picked it up.",
    "copy_evidence": _COMPARE,
    "similar_text": _COMPARE,
    "similar_code": _COMPARE,
    "group_submission": "Ask the others for their own notebooks, or set their totals in the marks file.",
    "later_file_passed_over": _CHOOSE,
    "attempt_order_unknown": _CHOOSE,
    "row_gone": "If the row was a mistake, give the student a row that says `absent`, and grade the table again.",
    "late_time_unknown": _TIME,
    **dict.fromkeys(("edited_givens", "not_carried", "labels_missing", "files_left_out", "unfinished"), _READ),
    "may_differ_from_otter": "Read the feedback page. If it matters, compare with `otter run`.",
}
_OF_STATUS = {
    "failed": ("Not graded, through Covary's fault or this machine's.", "Grade again, which tries them again."),
    "unreadable": ("The file could not be read.", "Ask for the `.ipynb` file, and grade it with the same command."),
    "absent": (
        "Nothing was handed in, so no score is exported.",
        "Look among the files that were not graded, if any. Then ask the student, or set a total in the marks file.",
    ),
}


class Row(NamedTuple):
    """The few fields of each student that are kept in memory, for the report and grades.csv."""

    student: str
    name: str
    status: str
    score: float | None
    possible: float
    flags: list[str]
    problem: str
    file: str
    percent: float | None  # Of what is marked so far.
    blank: int  # Parts.

    @classmethod
    def of(cls, result: Result) -> "Row":
        grade = (result.student, result.name, result.status, result.score, result.possible, result.flags)
        blank = sum(part.status == "missing" for part in result.parts)
        return cls(*grade, result.problem, result.file, percent_so_far(result), blank)

    @property
    def waits(self) -> str:
        """Why there is no final score."""
        if self.status != "graded":
            return self.status
        return next((flag for flag in ("held", "pending") if flag in self.flags), "")

    @property
    def is_weak(self) -> bool:
        has_other_cause = {"held", "untouched", "other_assignment"} & {*self.flags}
        return self.percent is not None and self.percent < WEAK_PERCENT and not has_other_cause


class Concern(NamedTuple):
    label: str  # A status or a flag.
    reason: str
    step: str  # Markdown. Empty if nothing need be done.
    rows: list[Row]


def concerns(rows: Sequence[Row], tally: Tally, reviewed: Reviewed) -> Iterator[Concern]:
    by_id = {row.student: row for row in rows}
    having: defaultdict[str, list[Row]] = defaultdict(list)
    for row in rows:
        for label in (row.status, *row.flags):
            having[label].append(row)
    for group in tally.reasons_held:
        yield Concern("held", f"{group.reason}.", group.remedy, [by_id[student] for student in group.students])
    for status, (reason, step) in _OF_STATUS.items():
        if status in having:
            yield Concern(status, reason, step, having[status])
    if weak := sorted((row for row in rows if row.is_weak), key=lambda row: row.percent or 0):
        step = "Read their feedback, which names each slip, and offer help."
        yield Concern("weak", f"Under {WEAK_PERCENT}% of the points that are marked.", step, weak)
    for flag in dict.fromkeys([*_NEXT_STEPS, *FLAGS]):
        if flag in having and flag not in ("held", "pending"):
            if waiting := [row for row in having[flag] if (row.student, flag) not in reviewed]:
                yield Concern(flag, FLAGS[flag], _NEXT_STEPS.get(flag, ""), waiting)
            if settled := [row for row in having[flag] if (row.student, flag) in reviewed]:
                yield Concern(flag, f"{FLAGS[flag]} A person has looked, and saw nothing to do.", "", settled)
