"""Records of formats 1 and 2, in which a person's marks and lateness were written over what the machine found."""

import re

import msgspec
from msgspec import Struct

from grader.results.changes import Change, Shown
from grader.results.decisions import Noted, key_of
from grader.results.finding import Finding, PartResult, short_digest
from grader.results.lateness import HandIn
from grader.results.records import FORMAT, Record
from grader.results.result import Result
from grader.run.job import Run

_OF_POLICY = {"late", "late_time_unknown", "time_unknown", "pending", "held"}
_OF_MARKS = {"total_overridden", "changed_since_marked", "marks_not_applied"}
_OF_LATENESS = re.compile(r"Handed in \d+ days? late|Marked late by the platform")


class EarlierRecord(Struct):
    format: int
    result: Result
    run: Run | None = None
    notebook: str = ""
    marked: dict[str, tuple[float, str]] = {}  # Each person's score, and the answer that it was given for.
    round: int = 0
    changes: list[Change] = []


def migrated(earlier: EarlierRecord) -> Record:
    result = msgspec.structs.replace(earlier.result, notebook=earlier.notebook)
    finding = Finding(**{name: getattr(result, name) for name in Finding.__struct_fields__})
    finding.parts = list(map(_as_found, result.parts))
    finding.flags = [flag for flag in result.flags if flag not in _OF_POLICY | _OF_MARKS]
    finding.notes = [note for note in result.notes if not _OF_LATENESS.match(note)]
    if result.status == "graded" and not result.parts:  # A person had set the total.
        finding.status = "unreadable" if result.file else "absent"
    late = True if "late_time_unknown" in result.flags else None if "time_unknown" in result.flags else False
    hand_in = HandIn(result.file, result.submitted, late, [], result.platform) if finding.status != "absent" else None
    return Record(
        FORMAT,
        result.name,
        finding,
        hand_in,
        run=earlier.run,
        is_inherited=hand_in is not None,
        noted=_noted(earlier),
        shown=Shown.of(result),
        round=earlier.round,
        changes=earlier.changes,
    )


def _as_found(part: PartResult) -> PartResult:
    """What the machine had found under a person's score is lost. If that mark goes, the part waits for another."""
    if part.by_person:
        return msgspec.structs.replace(part, status="pending", score=0.0, by_person=False, comment="")
    return msgspec.structs.replace(part, comment="")


def _noted(earlier: EarlierRecord) -> dict[str, Noted]:
    result, noted = earlier.result, {}
    for part in (part for part in result.parts if part.by_person):
        answer = earlier.marked.get(part.variable, (0, part.answer))[1]
        notebook = earlier.notebook if answer == part.answer else "another"
        noted[key_of(part.place)] = Noted(part.score, part.possible, None, notebook, short_digest(answer))
    if result.override is not None:
        notebook = earlier.marked.get("total", (0, earlier.notebook))[1]
        noted[key_of(("", ""))] = Noted(result.override, result.possible, None, notebook, "")
    return noted
