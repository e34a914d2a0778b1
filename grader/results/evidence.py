"""Signs of shared work, in the form in which a person weighs them. They change no score."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from grader.files import read_stored, write
from grader.results.copying import Match, find_matches, readable
from grader.results.folder import GradedFolder
from grader.results.ledger import Ledger
from grader.results.passages import PHRASE, Passage, Words, phrases, words_of
from grader.results.reviewed import Reviewed
from grader.results.similarity import Group, find_groups

FORMAT = 1


class Side(Struct, omit_defaults=True):
    student: str
    name: str
    where: str = ""
    stretches: list[str] = []  # The passage, as plain text. Every second stretch is shared with another side.


class Values(Struct):
    """One part of copy evidence, as plain text."""

    variable: str
    given: str
    right: str
    classmates_right: str
    classmate_gave: str


class Evidence(Struct, omit_defaults=True):
    flag: str
    students: list[str]  # Who gets the flag. Of copy evidence, the classmate is only the second side.
    sides: list[Side]
    values: list[Values] = []

    def is_among(self, reviewed: Reviewed) -> bool:
        return all((student, self.flag) in reviewed for student in self.students)


class _Stored(Struct):
    format: int
    evidence: list[Evidence]


def find_evidence(ledger: Ledger) -> list[Evidence]:
    numbers = [_of_numbers(ledger, match) for match in find_matches(ledger.results)]
    return numbers + [_of_passages(ledger, group) for group in find_groups(ledger.results())]


def write_evidence(folder: GradedFolder, evidence: list[Evidence]) -> None:
    write(folder.evidence, msgspec.json.encode(_Stored(FORMAT, evidence)))


def read_evidence(folder: GradedFolder) -> list[Evidence]:
    """As of the last grading. One by an earlier release stored none."""
    return read_stored(folder.evidence, _Stored, FORMAT).evidence if folder.evidence.exists() else []


def flags_by_student(evidence: Iterable[Evidence]) -> dict[str, list[str]]:
    flags: defaultdict[str, list[str]] = defaultdict(list)
    for student, flag in dict.fromkeys((student, piece.flag) for piece in evidence for student in piece.students):
        flags[student].append(flag)
    return dict(flags)


def _of_numbers(ledger: Ledger, match: Match) -> Evidence:
    own, other = ledger.result(match.student), ledger.result(match.classmate)
    theirs = {part.variable: part.answer for part in other.parts}
    values = [
        Values(
            part.variable,
            part.answer,
            readable(own.right.get(part.variable, [""])[0]),
            readable(part.unexplained),
            theirs.get(part.variable, ""),
        )
        for part in own.parts
        if part.variable in match.variables
    ]
    return Evidence("copy_evidence", [own.student], [Side(each.student, each.name) for each in (own, other)], values)


def _of_passages(ledger: Ledger, group: Group) -> Evidence:
    results = [ledger.result(place.student) for place in group.places]
    passages = [result.passages[place.passage] for result, place in zip(results, group.places, strict=True)]
    words = list(map(words_of, passages))
    holders = Counter(phrase for each in words for phrase in set(phrases(each.forms)))
    sides = [
        Side(result.student, result.name, passage.where, _stretches(passage, _shared_spans(own, holders)))
        for result, passage, own in zip(results, passages, words, strict=True)
    ]
    return Evidence(f"similar_{group.kind}", list(dict.fromkeys(side.student for side in sides)), sides)


def _shared_spans(words: Words, holders: Counter[int]) -> Iterator[tuple[int, int]]:
    starts = (start for start, phrase in enumerate(phrases(words.forms)) if holders[phrase] > 1)
    return (words.spans[word] for word in {start + step for start in starts for step in range(PHRASE)})


def _stretches(passage: Passage, spans: Iterable[tuple[int, int]]) -> list[str]:
    text, cuts = passage.text, [0]
    for start, end in sorted(spans):
        if len(cuts) > 1 and not any(map(str.isalnum, text[cuts[-1] : start])):
            cuts[-1] = end
        else:
            cuts += [start, end]
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]
