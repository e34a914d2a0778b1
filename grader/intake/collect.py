"""From a download to one submission for each student. It never guesses between two students."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from pathlib import Path
from typing import NamedTuple

from grader.course.roster import Student
from grader.intake.attempts import Chooser, is_notebook
from grader.intake.identity import Directory, Match
from grader.intake.layouts import Item, Sender
from grader.intake.senders import by_sender, sort_files
from grader.intake.stated import NOBODY, Statement, files_meant, read_stated
from grader.intake.submission import Submission, Upload
from grader.intake.worksheet import read_worksheet
from grader.names import safe_name
from grader.times import in_zone

__all__ = ["Collection", "Submission", "Unmatched", "Upload", "collect"]


class Unmatched(NamedTuple):
    file: str
    reason: str


@dataclass
class Collection:
    submissions: dict[str, Submission] = field(default_factory=dict)
    unmatched: list[Unmatched] = field(default_factory=list)


class _Claim(NamedTuple):
    items: list[Item]
    flags: list[str]


def collect(
    source: Path,
    students: Sequence[Student] | None,
    *,
    assignment: str,
    codes: Mapping[str, str],
    stated: Path | None = None,
    worksheet: Path | None = None,
    timezone: tzinfo | None = None,
    answers: Sequence[str] = (),
) -> Collection:
    """`codes` maps variant codes to student ids, and `timezone` is that of times which state none.

    `answers` names the answer variables, which tell real work from an untouched handout. Without
    them, the variables that any of the student's notebooks sets to `...` stand in.
    """
    directory = Directory(students or ())
    statements = read_stated(stated, directory)
    items = sort_files(source, directory, assignment, read_worksheet(worksheet) if worksheet else {})
    chooser = Chooser(assignment, codes, answers, timezone)
    collection = Collection()
    items, not_found = _apply_statements(statements, items)
    if len(items) > 1:  # With one notebook to grade, the rest of the table is beside the point.
        collection.unmatched += [Unmatched(s.file, f"Named in {s.where}, but not found.") for s in not_found]
    claims = _settle(by_sender(items), directory, chooser, collection.unmatched)
    times = {statement.student: statement.submitted for statement in statements if not statement.file}
    for student, claim in sorted(claims.items()):
        submission = collection.submissions[student] = chooser.submission(student, claim.items, claim.flags)
        if student in times:
            submission.submitted = in_zone(times[student], timezone)
    collection.unmatched.sort()
    return collection


def _apply_statements(statements: Sequence[Statement], items: list[Item]) -> tuple[list[Item], list[Statement]]:
    """The files as the instructor assigns and dates them, and the statements that fit no file."""
    meant = files_meant(statements, items)
    senders: defaultdict[str, set[str]] = defaultdict(set)
    owners: dict[int, str] = {}
    for statement in sorted(statements, key=lambda statement: -len(meant[statement.file])):  # Folders first.
        for item in meant[statement.file]:
            item.time = statement.submitted or item.time
            if statement.student:
                item.stated = True
                owners[id(item)] = statement.student
                senders[item.sender.key] |= {statement.student} - {NOBODY}
    assigned = []
    for item in items:
        student = owners.get(id(item))
        if student is None and len(senders[item.sender.key]) == 1 and not item.sender.match.by_id:
            (student,) = senders[item.sender.key]  # The sender's other files go the same way.
        if student is None:
            assigned.append(item)
        elif student != NOBODY:
            sender = Sender(f"stated {student}", Match((safe_name(student),), by_id=True))
            # Feedback must not go back through a classmate's account.
            own_account = student in (item.sender.match.students or [student])
            assigned.append(replace(item, sender=sender, platform=item.platform if own_account else {}))
    return assigned, [statement for statement in statements if statement.file and not meant[statement.file]]


def _settle(
    files: Mapping[Sender, list[Item]], directory: Directory, chooser: Chooser, unmatched: list[Unmatched]
) -> dict[str, _Claim]:
    """Ids count first, then names, then codes. A weaker claim never displaces or joins a stronger one."""
    settled: dict[str, _Claim] = {}
    by_name: defaultdict[str, list[_Claim]] = defaultdict(list)
    by_code: defaultdict[str, list[_Claim]] = defaultdict(list)

    def refuse(items: Sequence[Item], reason: str) -> None:
        shown = [item for item in items if is_notebook(item.inner)] or items[-1:]
        unmatched.extend(Unmatched(item.entry.name, reason) for item in shown)

    for sender, items in files.items():
        fits = sender.match.students
        flags = ["group_submission"] if sender.group else []
        if len(fits) == 1 and sender.match.by_id:
            settled.setdefault(fits[0], _Claim([], flags)).items.extend(items)
        elif len(fits) == 1:
            by_name[fits[0]].append(_Claim(items, flags))
        else:
            owners = chooser.owners(items)
            possible = [owner for owner in owners if _may_be(sender, owner, directory)]
            if len(possible) == 1:
                by_code[possible[0]].append(_Claim(items, [*flags, "identified_by_code"]))
            else:
                refuse(items, _why_unknown(sender, items, owners))

    for evidence, claims_on in (("name", by_name), ("variant code", by_code)):
        for student, claims in claims_on.items():
            if student in settled:
                winners, reason = [], f"Its {evidence} points to {student}, who has another submission."
            else:
                winners, reason = claims, f"Its {evidence} points to {student}, and so does another file's."
            if len(winners) > 1:
                confirmed = (claim for claim in winners if student in chooser.owners(claim.items))
                winners = [_Claim(claim.items, ["identified_by_code"]) for claim in confirmed]
            if len(winners) == 1:
                settled[student] = winners[0]
            for claim in claims:
                if len(winners) != 1 or claim.items is not winners[0].items:
                    refuse(claim.items, reason)
    return settled


def _may_be(sender: Sender, student: str, directory: Directory) -> bool:
    """Whether a variant code may name this student: it never overrules what else is known of the sender."""
    if sender.match.students:
        return student in sender.match.students
    if student not in directory.students:
        return False
    person = sender.person
    return person is None or (directory.resembles(student, person.name) and not directory.contradicts(student, person))


def _why_unknown(sender: Sender, items: Sequence[Item], owners: set[str]) -> str:
    shown = f" It shows the variant code of {' and '.join(sorted(owners))}." if owners else ""
    if sender.match.students:
        namesakes = " or ".join(sender.match.students[:10])
        return f"It could be from {namesakes}, and no variant code settles it.{shown}"
    if sender.person:
        return f"Its sender, {sender.person.name or sender.label}, is not on the roster.{shown}"
    if problem := items[0].entry.problem:
        return f"It {problem}."
    return f"Its name fits nobody on the roster.{shown or ' It shows no known variant code.'}"
