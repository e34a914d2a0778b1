"""Settling which student each sender is. It never guesses between two students.

Ids count first, then names, then variant codes. A weaker claim never displaces a stronger one, and joins it only if
both its name and its code are the student's.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec

from grader.intake.attempts import owners_shown
from grader.intake.items import Item, by_sender, counting, first_seen, is_notebook, notebooks_among
from grader.people import Directory
from grader.platforms.base import Sender

BY_CODE = "identified_by_code"


class Claim(NamedTuple):
    items: list[Item]
    flags: list[str]


class Settlement:
    def __init__(self, items: Sequence[Item], directory: Directory, codes: Mapping[str, str]) -> None:
        self.claims: dict[str, Claim] = {}
        self.refused: list[tuple[Item, str]] = []  # With the reason.
        self.repeats: list[tuple[Item, str]] = []  # Unnamed copies of a student's file, with the student.
        self._directory, self._codes = directory, codes
        self._before_moving = first_seen(item for item in items if item.kept.version.moved)

        senders = by_sender(items)
        by_name: defaultdict[str, list[Claim]] = defaultdict(list)
        by_code: defaultdict[str, list[Claim]] = defaultdict(list)
        for sender, files in senders.items():
            fits, flags = sender.match.students, ["group_submission"] if sender.group else []
            if not counting(files):
                continue
            if len(fits) == 1 and sender.match.by_id:
                self.claims.setdefault(fits[0], Claim([], flags)).items.extend(files)
            elif len(fits) == 1:
                by_name[fits[0]].append(Claim(files, flags))
            else:
                owners = owners_shown(counting(files), codes)
                if student := self._one_possible(sender, owners):
                    by_code[student].append(Claim(files, [*flags, BY_CODE]))
                else:
                    self._refuse(files, _why_unknown(sender, counting(files), owners))
        for student, claims in by_name.items():
            self._settle(student, self._join_confirmed(student, claims), "name")
        for student, claims in by_code.items():
            self._settle(student, claims, "variant code")
        self._keep_overwritten(senders)
        self._excuse_repeats()

    def _join_confirmed(self, student: str, claims: Sequence[Claim]) -> list[Claim]:
        """An emailed file and an upload may both be the student's, but two accounts are two people."""
        first = self.claims.get(student)
        if not first and len(claims) == 1:
            return list(claims)
        confirmed = [claim for claim in claims if self._shows_code(claim, student)]
        together = [first, *confirmed] if first else confirmed
        if len(together) < 2 or sum(any(item.from_platform for item in claim.items) for claim in together) > 1:
            return list(claims)
        self.claims[student] = Claim([item for claim in together for item in claim.items], together[0].flags)
        return [claim for claim in claims if claim not in confirmed]

    def _shows_code(self, claim: Claim, student: str) -> bool:
        return student in owners_shown(counting(claim.items), self._codes)

    def _settle(self, student: str, claims: Sequence[Claim], evidence: str) -> None:
        if student in self.claims:
            for claim in claims:
                self._refuse(claim.items, f"Its {evidence} points to {student}, who has another submission.")
            return
        winners = claims = _copies_joined(claims)
        if len(claims) > 1:
            confirmed = [claim for claim in claims if self._shows_code(claim, student)]
            # Among equals, one that was graded before the others came is not taken away.
            first = min(map(self._since, confirmed or claims))
            winners = [claim for claim in confirmed or claims if self._since(claim) == first]
            flags = [BY_CODE] * bool(confirmed) + ["later_file_passed_over"] * (len(confirmed) != 1)
            winners = [Claim(claim.items, flags) for claim in winners]
        if len(winners) == 1:
            self.claims[student] = winners[0]
        for claim in claims:
            if len(winners) != 1 or claim.items is not winners[0].items:
                self._refuse(claim.items, f"Its {evidence} points to {student}, and so does another file's.")

    def _since(self, claim: Claim) -> float:
        """The download that first brought this claim's work, under these names or before a renaming."""
        files = notebooks_among(claim.items) or claim.items
        return min(min(f.kept.version.seen, self._before_moving.get(f.entry.checksum, math.inf)) for f in files)

    def _one_possible(self, sender: Sender, owners: set[str]) -> str:
        """A variant code never overrules what else is known of the sender."""
        directory, person = self._directory, sender.person
        if sender.match.students:
            possible = owners & set(sender.match.students)
        else:
            possible = owners & directory.students.keys()
            if person:
                possible = {s for s in possible if directory.resembles(s, person.name)}
                possible = {s for s in possible if not directory.contradicts(s, person)}
        return possible.pop() if len(possible) == 1 else ""

    def _keep_overwritten(self, senders: Mapping[Sender, list[Item]]) -> None:
        """Saving each emailed hw1.ipynb over the last must not drop the students before. The latest of each counts."""
        unnamed = [(sender, files) for sender, files in senders.items() if len(sender.match.students) != 1]
        overwritten = [(sender, items) for sender, files in unnamed for items in _overwritten(files)]
        for sender, items in sorted(overwritten, key=lambda pair: -pair[1][0].kept.version.seen):
            if student := self._one_possible(sender, owners_shown(items, self._codes)):
                self.claims.setdefault(student, Claim(items, [BY_CODE]))

    def _refuse(self, items: Sequence[Item], reason: str) -> None:
        items = counting(items)
        shown = [item for item in items if is_notebook(item.inner)] or items[-1:]
        self.refused += [(item, reason) for item in shown]

    def _excuse_repeats(self) -> None:
        """A file that is graded anyway needs no attention when another download has it under a vaguer name."""
        graded = defaultdict(list)
        for student, claim in self.claims.items() if self.refused else ():
            for item in counting(claim.items):
                graded[item.entry.checksum].append((student, item.kept.version.seen))
        refused = []
        for item, reason in self.refused:
            fits = item.sender.match.students
            owners = [s for s, seen in graded[item.entry.checksum] if seen != item.kept.version.seen]
            if len(set(owners)) == 1 and (owners[0] in fits if fits or item.from_platform else not item.entry.problem):
                self.repeats.append((item, owners[0]))
            else:
                refused.append((item, reason))
        self.refused = refused


def _copies_joined(claims: Sequence[Claim]) -> list[Claim]:
    """The same notebooks under two names are one claim, unless they came through two accounts."""
    joined: list[Claim] = []
    contents: list[set[object]] = []
    for claim in sorted(claims, key=lambda claim: not claim.items[0].from_platform):
        own: set[object] = {item.entry.checksum for item in notebooks_among(counting(claim.items))}
        twin = next((other for other, theirs in zip(joined, contents, strict=True) if own and own <= theirs), None)
        if twin and not claim.items[0].from_platform:
            twin.items.extend(claim.items)
        else:
            joined.append(Claim(list(claim.items), claim.flags))
            contents.append(own)
    return joined


def _overwritten(files: Sequence[Item]) -> Iterator[list[Item]]:
    """Each replaced notebook with the files that lay beside it, as if they still counted."""
    for notebook in files:
        if notebook.kept.version.ended and not notebook.kept.version.moved and is_notebook(notebook.inner):
            beside = [item for item in files if item is not notebook and item.kept.lay_beside(notebook.kept)]
            yield [
                replace(item, kept=item.kept._replace(version=msgspec.structs.replace(item.kept.version, ended=0)))
                for item in (notebook, *beside)
            ]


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
