"""The one function from what is on record to a score. Every page and export shows its result."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import msgspec

from grader.course.late import Late
from grader.pools import ExerciseOf, no_pools, total_of
from grader.results.finding import Finding, PartResult
from grader.results.holds import Hold
from grader.results.lateness import HandIn, apply_lateness
from grader.results.marks import EVERYONE, Mark, Place, is_outdated
from grader.results.result import Result


@dataclass(frozen=True)
class Rules:
    """The assignment as it stands."""

    possible: Mapping[Place, float]
    total: float
    late: Late | None = None
    exercise_of: ExerciseOf = no_pools


def without_dropped(rules: Rules, marks: Sequence[Mark], unscaled: Collection[Place] = ()) -> Rules:
    """The total falls in proportion, since it may be the parts' points on another scale."""
    drops = [mark for mark in marks if mark.word == "drop"]
    left = {place: 0.0 if any(m.covers(place) for m in drops) else most for place, most in rules.possible.items()}
    if left == rules.possible:
        return rules
    fixed, fixed_left = (sum(points[place] for place in unscaled) for points in (rules.possible, left))
    share = (total_of(left) - fixed_left) / (total_of(rules.possible) - fixed or 1)
    return Rules(left, round((rules.total - fixed) * share + fixed_left, 6), rules.late, rules.exercise_of)


def score(
    student: str, name: str, finding: Finding, hand_in: HandIn | None, marks: Sequence[Mark], rules: Rules
) -> Result:
    """Changes none of its arguments. `marks` are the student's own, and those for the whole class."""
    result = Result(**msgspec.structs.asdict(finding), student=student, name=name)
    result.parts = [_worth(part, rules.possible.get(part.place, part.possible)) for part in finding.parts]
    result.possible, result.notes = rules.total, list(finding.notes)
    result.flags = [*(hand_in.flags if hand_in else ()), *finding.flags]
    if left_off := sum(rules.possible.get(place, 0) for place in finding.left_off):
        _stretch(result, round(rules.total - left_off, 6))
    if marks or finding.holds:
        _apply_marks(result, marks)
    if hand_in:
        result.file, result.platform, result.submitted = hand_in.file, hand_in.platform, hand_in.submitted
        if rules.late:
            apply_lateness(result, rules.late, hand_in.submitted, hand_in.late)
    waiting = {"held": result.holds, "pending": result.pending}
    result.flags = list(dict.fromkeys([*result.flags, *(flag for flag, waits in waiting.items() if waits)]))
    return result


def _worth(part: PartResult, possible: float) -> PartResult:
    possible = round(possible, 6)
    earned = part.score if possible == part.possible else round(part.share * possible, 6)
    return msgspec.structs.replace(part, score=earned, possible=possible)


def _stretch(result: Result, asked: float) -> None:
    """Everybody keeps one total, which the gradebook and the term rely on."""
    if asked <= 0:
        result.status, result.problem = "unreadable", "None of the parts that count was asked."
        return
    result.stretch = result.possible / asked
    result.notes.append(f"The parts below are worth {asked:g} points, which are scaled to {result.possible:g}.")


def _apply_marks(result: Result, marks: Sequence[Mark]) -> None:
    """A student's own marks come first, so that what the class is given lifts theirs too."""
    released: set[str] = set()
    outdated = []
    for mark in sorted(marks, key=lambda mark: mark.student == EVERYONE):
        parts = [part for part in result.parts if mark.covers(part.place)]
        if mark.student == EVERYONE:
            released.update(_apply_to_class(result, mark, parts))
        elif mark.question and not parts:
            result.flags.append("marks_not_applied")
        elif mark.decides and is_outdated(mark, result):
            outdated.append((mark, parts))
        else:
            _apply_own(result, mark, parts)
            released.update(part.variable for part in parts if mark.decides)
    # Nothing is in doubt where nothing was lost.
    released.update(part.variable for part in result.parts if part.score >= part.possible and part.status != "pending")
    is_settled = result.override is not None or any(
        mark.word == "release" and not mark.question and not is_outdated(mark, result) for mark in marks
    )
    remaining = ((hold, [name for name in hold.parts if name not in released]) for hold in result.holds)
    result.holds = [Hold(h.cause, h.subject, left) for h, left in remaining if not is_settled and (left or not h.parts)]
    for mark, parts in outdated:
        _wait_again(result, mark, parts)


def _apply_own(result: Result, mark: Mark, parts: list[PartResult]) -> None:
    if mark.question:
        parts[0].comment = mark.said
        if mark.share is not None:
            _give(parts[0], mark.share)
        return
    result.comment = mark.said
    if mark.share is not None:
        result.override, result.status = round(mark.share * result.possible, 4), "graded"
        result.flags.append("total_overridden")


def _apply_to_class(result: Result, mark: Mark, parts: list[PartResult]) -> list[str]:
    """Returns the variables that it releases."""
    if not mark.question:
        result.comment = result.comment or mark.said
    for part in parts if mark.question else ():
        part.comment = part.comment or mark.said
        if mark.word == "drop":
            part.comment = part.comment or "This part does not count."
        elif mark.share is not None and mark.share * part.possible > part.score:
            # A written answer may deserve more than the class is given.
            waits = part.status == "pending" and mark.share < 1
            _give(part, mark.share)
            part.status, part.by_person = ("pending", False) if waits else (part.status, True)
    return [part.variable for part in parts if mark.word == "release"]


def _give(part: PartResult, share: float) -> None:
    part.score, part.credit, part.by_person = round(share * part.possible, 6), None, True
    part.status = "correct" if share >= 1 else "partial" if share > 0 else "wrong"
    if share >= 1:  # The person's word rules over what the machine had to say.
        part.diagnosis = part.advice = part.unexplained = ""
        part.detail = part.detail if part.pictures else ""  # What is said of them holds for a second look too.


def _wait_again(result: Result, mark: Mark, parts: list[PartResult]) -> None:
    if mark.share is None or (mark.question and result.override is not None):
        return
    if mark.question and parts[0].status != "pending" and abs(parts[0].share - mark.share) < 1e-9:
        return  # The machine agrees.
    result.flags.append("changed_since_marked")
    if result.status == "graded" and not (mark.question and parts[0].status == "pending"):
        result.holds.append(Hold("changed", parts=[parts[0].variable] if mark.question else []))
