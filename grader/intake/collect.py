"""From all that the inbox holds to one submission for each student: list, name the sender, choose the attempt."""

import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path
from typing import NamedTuple

from grader.intake.answer_columns import Layouts
from grader.intake.attempts import Chooser, owners_shown
from grader.intake.claims import Settlement
from grader.intake.inbox import Inbox
from grader.intake.items import Item, counting
from grader.intake.senders import name_senders
from grader.intake.stated import apply_stated, read_stated
from grader.intake.submission import Submission
from grader.intake.typed import TypedWork, is_class_table
from grader.people import Directory, Student
from grader.times import in_zone


class Unmatched(NamedTuple):
    file: str
    reason: str


@dataclass
class Collection:
    submissions: dict[str, Submission] = field(default_factory=dict)
    unmatched: list[Unmatched] = field(default_factory=list)
    arrived: set[str] = field(default_factory=set)  # Students with a file in the download that was just added.


def collect(
    inbox: Inbox,
    students: Sequence[Student] | None,
    *,
    assignment: str,
    codes: Mapping[str, str],
    stated: Path | None = None,
    timezone: tzinfo | None = None,
    answers: Sequence[str] = (),
    inherited: Mapping[str, str] | None = None,
    layouts: Layouts | None = None,
) -> Collection:
    """`codes` maps variant codes to student ids, and `timezone` is that of times which state none.

    `answers` names the answer variables, which tell real work from an untouched handout. Without
    them, the variables that any of the student's notebooks sets to `...` stand in. `inherited` has a digest of
    each student's upload that was graded before there was an inbox. With `layouts`, tables of answers are read.
    """
    directory = Directory(students or ())
    statements = read_stated(stated, directory)

    items = name_senders(inbox.listings(), directory, assignment)
    items, not_found = apply_stated(statements, items)
    tables = dict.fromkeys(filter(is_class_table, items) if layouts else ())
    settled = Settlement([item for item in items if item not in tables], directory, codes)

    chooser = Chooser(assignment, codes, answers, timezone, inherited or {})
    times = {statement.student: statement.submitted for statement in statements if not statement.file}
    collection = Collection(arrived={student for item, student in settled.repeats if item.kept.just_added})
    for student, claim in sorted(settled.claims.items()):
        collection.submissions[student] = chooser.submission(student, claim.items, claim.flags)
        if any(item.kept.just_added for item in claim.items):
            collection.arrived.add(student)

    unmatched = _listed(settled.refused, items)
    if layouts:
        typed = TypedWork(directory, codes, layouts, statements, timezone)
        typed.add_class_tables(list(tables))
        typed.join(collection.submissions, settled.claims)
        collection.arrived |= typed.arrived
        unmatched += map(Unmatched._make, typed.refused)
        not_found = [statement for statement in not_found if statement.file not in typed.row_names]
    for student in collection.submissions.keys() & {student for student, time in times.items() if time}:
        collection.submissions[student].submitted = in_zone(times[student], timezone)
    if len(counting(items)) > 1:  # Grading a single notebook must not report all the others as missing.
        unmatched += [Unmatched(s.file, f"Named in {s.where}, but not found.") for s in not_found]
    collection.unmatched = sorted(unmatched)
    return collection


def owners_in(source: Path, codes: Mapping[str, str]) -> set[str]:
    """Whose variant codes the notebooks in a folder or zip show."""
    with tempfile.TemporaryDirectory() as folder:
        inbox = Inbox(Path(folder))
        inbox.add(source)
        return owners_shown(name_senders(inbox.listings(), Directory(()), ""), codes)


def _listed(refused: Sequence[tuple[Item, str]], items: Sequence[Item]) -> list[Unmatched]:
    """Each file once, by a name that the instructor's table can use for it alone."""
    if not refused:
        return []
    contents = Counter(name for name, _ in {(item.entry.name, item.entry.checksum) for item in counting(items)})
    distinct = {(item.entry.name, item.entry.checksum): (item, reason) for item, reason in reversed(refused)}
    return [
        Unmatched(item.kept.place if contents[item.entry.name] > 1 else item.entry.name, reason)
        for item, reason in distinct.values()
    ]
