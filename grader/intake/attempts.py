"""Choosing the one notebook to grade among a student's files."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, tzinfo

from grader.intake.beside import files_beside
from grader.intake.codes import assignment_named, find_codes
from grader.intake.entries import Reader, digest_of
from grader.intake.items import Item, by_download, counting, first_seen, notebooks_among, stem
from grader.intake.notebook import Unreadable, parse
from grader.intake.submission import Submission
from grader.times import in_zone

MOST_NOTEBOOKS = 100
MOST_NOTEBOOK_BYTES = 500_000_000  # All of one student's notebooks in one download.

_UNTIMED = (-math.inf, 0)
_ASSIGNED = re.compile(r"(?m)^[ \t]*+(\w++(?:, *+\w++)*+) *+=(?!=) *+(\.\.\.)?")
_COPY_NUMBER = re.compile(r"(?i)(?:\(|-|copy ?|[ _]v?)(\d{1,3})\)?\.\w+(?:\.json|\.txt)?$")


@dataclass
class _Contents:
    """What choosing needs to know of a notebook."""

    readable: bool = False
    assignment: object = None
    owners: set[str] = field(default_factory=set)  # Whose variant codes it shows.
    blank: set[str] = field(default_factory=set)  # Variables set to the placeholder.
    filled: set[str] = field(default_factory=set)


def owners_shown(items: Sequence[Item], codes: Mapping[str, str]) -> set[str]:
    """Whose variant codes these files show."""
    reader = Reader()
    distinct = {item.entry.digest or item: item for item in _within_limits(notebooks_among(items))}
    return {owner for item in distinct.values() for owner in _contents(item, reader, codes).owners}


@dataclass
class Chooser:
    assignment: str
    codes: Mapping[str, str]
    answers: Collection[str]
    zone: tzinfo | None
    inherited: Mapping[str, str]

    def submission(self, student: str, history: Sequence[Item], flags: Sequence[str]) -> Submission:
        """`history` also has the files that were replaced or moved."""
        items, reader = counting(history), Reader()
        notebooks = _within_limits(notebooks_among(items))
        if not notebooks:
            last = max(items, key=lambda item: (self._when(item), item.kept.version.seen, not item.is_hidden))
            submission = self._record(last, items, flags)
            submission.problem = _too_many(notebooks_among(items)) or _no_notebook(items)
            submission.digest = digest_of(submission.problem.encode())
            return submission

        digests = {item: reader.digest(item.entry) for item in notebooks}
        seen = first_seen(history)
        # What was graded before there was an inbox is the oldest attempt, however late it reaches the inbox.
        for item in notebooks if student in self.inherited and len(notebooks) > 1 else ():
            with suppress(Unreadable):
                upload = Submission("", notebook=item.entry, beside=files_beside(item, history)[0]).read()
                if upload.digest == self.inherited[student]:
                    seen = {**seen, item.entry.checksum: 0}
        best, rivals, more_flags = self._best(student, digests, seen, reader)
        copies = [item for item in notebooks if digests[item] == digests[best]]
        chosen = self._first_copy(best, copies, rivals, history, seen)
        more_flags += self._passed_over(best, copies, notebooks, items, seen)

        submission = self._record(chosen, [*copies, *items], list(dict.fromkeys([*flags, *more_flags])))
        submission.notebook = chosen.entry
        submission.beside, complete = files_beside(chosen, history)
        submission.flags += [] if complete else ["files_left_out"]
        beside = [(name, entry.digest or entry.checksum) for name, entry in submission.beside.items()]
        submission.digest = digest_of(repr([digests[chosen], beside]).encode())
        return submission

    def _record(self, item: Item, others: Sequence[Item], flags: Sequence[str]) -> Submission:
        # Feedback on an emailed notebook can still go back through the student's account.
        addressed = [item] if item.origin.address else [other for other in others if other.origin.address]
        address = dict(max(addressed, key=self._when).origin.address) if addressed else {}
        return Submission(item.entry.name, in_zone(item.origin.time, self.zone), item.origin.late, list(flags), address)

    def _when(self, item: Item) -> tuple[float, int]:
        time = in_zone(item.origin.time, self.zone or UTC)
        return (time.timestamp() if time else -math.inf), item.origin.sequence

    def _best(
        self, student: str, digests: Mapping[Item, str], seen: Mapping[object, int], reader: Reader
    ) -> tuple[Item, list[Item], list[str]]:
        """The best notebook, the different ones that are as much real work as it is, and flags."""
        one_of_each = {digest: item for item, digest in digests.items()}
        if len(one_of_each) == 1:
            return max(digests, key=lambda item: (item.stated, self._when(item))), [], []
        read = {digest: _contents(item, reader, self.codes) for digest, item in one_of_each.items()}
        answers = set(self.answers) or {name for contents in read.values() for name in contents.blank}

        def standing(item: Item) -> tuple[bool, ...]:
            """Higher for real work on this assignment than for a scratch notebook or the bare handout."""
            contents = read[digests[item]]
            ours = contents.assignment == self.assignment or bool(contents.owners)
            foreign = not ours and contents.assignment is not None
            worked = not answers.isdisjoint(contents.filled)
            return contents.readable, not foreign, worked and (ours or bool(self.answers)), ours, worked

        def rank(item: Item) -> tuple[object, ...]:
            return item.stated, standing(item), self._when(item), seen[item.entry.checksum]

        def tie_break(item: Item) -> tuple[object, ...]:
            copy = _COPY_NUMBER.search(item.inner)
            named = stem(item.inner.rpartition("/")[2]).casefold().startswith(self.assignment.casefold())
            return student in read[digests[item]].owners, named, int(copy[1]) if copy else 0, item.entry.name

        # Only the names that a content first came under break a tie, so that a copy of it changes nothing.
        first = {digest: min(i.kept.version.seen for i in digests if digests[i] == digest) for digest in read}
        best = max(digests, key=lambda i: (rank(i), i.kept.version.seen == first[digests[i]], tie_break(i)))
        rivals = [item for item in digests if digests[item] != digests[best] and standing(item) == standing(best)]
        if not rivals:
            return best, [], ["several_notebooks"]
        unordered = any(rank(item) == rank(best) for item in rivals)
        return best, rivals, ["several_attempts", *(["attempt_order_unknown"] if unordered else [])]

    def _first_copy(
        self,
        best: Item,
        copies: Sequence[Item],
        rivals: Sequence[Item],
        history: Sequence[Item],
        seen: Mapping[object, int],
    ) -> Item:
        """Handing in the same again makes nobody late, unless another attempt came between or the files differ."""
        if len(copies) == 1:
            return best
        between = max((when for when in map(self._when, rivals) if when < self._when(best)), default=_UNTIMED)
        copies = [item for item in copies if item.stated == best.stated]
        copies = [item for item in copies if item.dated] or [c for c in copies if self._when(c) > between] or copies
        files = {c: {(name, e.checksum) for name, e in files_beside(c, history)[0].items()} for c in copies}

        def arrival(item: Item) -> tuple[object, ...]:
            files_seen = max((seen[checksum] for _, checksum in files[item]), default=0)
            return self._when(item), files_seen, item.kept.version.seen

        chosen, *later = sorted(copies, key=arrival)
        for item in later:
            if not files[item] <= files[chosen]:
                chosen = item
        return chosen

    def _passed_over(
        self,
        best: Item,
        copies: Sequence[Item],
        notebooks: Sequence[Item],
        items: Sequence[Item],
        seen: Mapping[object, int],
    ) -> list[str]:
        """Flags for what was handed in apart from the best notebook, its copies and their files."""
        own = {(item.kept.source, item.origin.attempt) for item in copies}
        sources = {item.kept.source for item in notebooks}
        others = [item for item in notebooks if item not in copies]
        apart = [item for item in items if (item.kept.source, item.origin.attempt) not in own]
        # A sequence also numbers the files beside a notebook, so there only notebooks can be later.
        timed = others if best.origin.sequence else [*others, *apart]
        untimed = [i for i in (*others, *(i for i in apart if i.kept.source not in sources)) if not i.is_hidden]
        later = any(self._when(item) > self._when(best) for item in timed) or any(
            self._when(item) in (_UNTIMED, self._when(best)) and seen[item.entry.checksum] > seen[best.entry.checksum]
            for item in untimed
        )
        several = any(item.origin.attempt != best.origin.attempt for item in apart)
        return ["several_attempts"] * several + ["later_file_passed_over"] * later


def _contents(item: Item, reader: Reader, codes: Mapping[str, str]) -> _Contents:
    try:
        notebook = parse(reader.read(item.entry))
    except Unreadable:
        return _Contents()
    owners = {codes[code] for code in find_codes(notebook) if code in codes}
    contents = _Contents(True, assignment_named(notebook), owners)
    for cell in notebook.cells:
        for names, placeholder in _ASSIGNED.findall(cell.source) if cell.kind == "code" else ():
            (contents.blank if placeholder else contents.filled).update(re.findall(r"\w+", names))
    return contents


def _within_limits(notebooks: Sequence[Item]) -> list[Item]:
    return [item for own in by_download(notebooks) if not _too_many(own) for item in own]


def _too_many(notebooks: Sequence[Item]) -> str:
    if len(notebooks) > MOST_NOTEBOOKS:
        return f"The submission holds more than {MOST_NOTEBOOKS} notebooks."
    if len(notebooks) > 1 and sum(item.entry.size for item in notebooks) > MOST_NOTEBOOK_BYTES:
        return f"The submission's notebooks come to more than {MOST_NOTEBOOK_BYTES / 1e6:g} MB."
    return ""


def _no_notebook(items: Sequence[Item]) -> str:
    names = {item.inner.rpartition("/")[2]: item.entry.problem for item in items if not item.is_hidden}
    for name, problem in names.items():
        if problem:
            return f"{name} {problem}."
    listed = ", ".join(list(names)[:5]) + (" and more" if len(names) > 5 else "")
    return "No notebook (.ipynb) was handed in" + (f", only {listed}." if names else ".")
