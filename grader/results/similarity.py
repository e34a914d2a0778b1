"""Long passages that a few students share, and the rest of the class does not.

A set of a passage's words is an integer with a bit for each, which makes overlapping phrases quick to join.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.results.passages import PHRASE, Kind, Passage, phrases, words_of
from grader.results.result import Result

SMALL_GROUP = 6  # So many may share a passage in any class that is twice their number.
LARGEST_GROUP = 40  # What more students have came from the course, or is the natural way to put it.
FEWEST_SHARED = {"text": 30, "code": 50}  # Words.
FEWEST_UNUSUAL = {"text": 20, "code": 50}  # Words in no phrase that the rest of the class uses.
STRETCH = 33  # Shared text lies within so many words. Honest answers share scattered phrases.
FEWEST_DIFFERENT = 22  # Words and unusual names. A formula in code is long, but has few.
NAME_WORTH = 3  # In words, for an unusual name that both gave to a variable.
MEMBER_SHARE = 0.7  # Of the shared words. Whoever has fewer is one of the rest of the class.

Numbers = NDArray[np.int64]


class PassageId(NamedTuple):
    student: str
    passage: int  # Among the student's.


class Group(NamedTuple):
    kind: Kind
    places: list[PassageId]


@dataclass(frozen=True, slots=True)
class _Fingerprint:
    """All that is kept of a passage."""

    place: PassageId
    phrases: Numbers  # Then its names.
    starts: Numbers  # The first word of each phrase; -1 for a name.
    words: NDArray[np.int32]  # A number for each, the same for words of the same form.
    quoted: int  # The words that repeat the handout.


def find_groups(results: Iterable[Result]) -> list[Group]:
    """One pass and an index. A phrase pairs at most LARGEST_GROUP students, so the cost is near linear."""
    prints: dict[Kind, list[_Fingerprint]] = {"text": [], "code": []}
    copies: Counter[int] = Counter()
    class_size = 0
    for result in results:
        class_size += bool(result.parts)
        seen: set[int] = set()
        for index, passage in enumerate(result.passages):
            whole = hash((passage.kind, passage.text))
            copies[whole] += whole not in seen
            seen.add(whole)
            if copies[whole] <= LARGEST_GROUP + 1:  # More copies could not make it any commoner.
                prints[passage.kind].append(_fingerprint(PassageId(result.student, index), passage, seen))
    return [
        Group(kind, places)
        for kind, own in prints.items()
        if own
        for places in _joined(_Index(kind, own, class_size).circles())
    ]


def _fingerprint(place: PassageId, passage: Passage, seen: set[int]) -> _Fingerprint:
    """What a student repeats counts once, so `seen` has their phrases so far."""
    words = words_of(passage)
    numbered = [*enumerate(phrases(words.forms)), *((-1, hash(name)) for name in words.names)]
    first = {phrase: start for start, phrase in reversed(numbered) if phrase not in seen}
    seen.update(first)
    numbers = np.array([list(first), list(first.values())], np.int64)
    forms = np.array(list(map(hash, words.forms))).astype(np.int32)
    return _Fingerprint(place, numbers[0], numbers[1], forms, _words_covered(passage.quoted))


def _words_covered(starts: Iterable[int]) -> int:
    """The set of the words in the phrases that have these starts."""
    covered = 0
    for start in starts:
        covered |= (2**PHRASE - 1) << start if start >= 0 else 0
    return covered


class _Index:
    """Who has each phrase."""

    def __init__(self, kind: Kind, prints: list[_Fingerprint], class_size: int) -> None:
        self.kind, self.prints = kind, prints
        self.largest = min(max(SMALL_GROUP, class_size // 10), LARGEST_GROUP, class_size // 2)
        self.by_chance = 1 + class_size // 300  # So many others may have a phrase, and it is still unusual.
        every = np.concatenate([each.phrases for each in prints])
        order = np.argsort(every, kind="stable")
        self.phrases = every[order]
        self.holders = np.repeat(np.arange(len(prints)), [len(each.phrases) for each in prints])[order]

    def circles(self) -> Iterator[list[PassageId]]:
        """For each passage that is shared, all that share it."""
        for number, own in enumerate(self.prints):
            if len(own.phrases) >= FEWEST_UNUSUAL[self.kind] // PHRASE and (members := self._sharing(number, own)):
                yield [self.prints[member].place for member in members]

    def _sharing(self, number: int, own: _Fingerprint) -> set[int]:
        """The passages that share enough with this one, itself among them."""
        first, last = (np.searchsorted(self.phrases, own.phrases, side) for side in ("left", "right"))
        is_common = last - first > self.largest
        is_rare = (last - first > 1) & ~is_common
        common = _words_covered(own.starts[is_common].tolist())
        starts = own.starts[is_rare].tolist()
        if not self._is_enough(own, starts, common):
            return set()
        holders = [self.holders[a:b].tolist() for a, b in zip(first[is_rare], last[is_rare], strict=True)]
        shared_with: defaultdict[int, int] = defaultdict(int)
        for start, others in zip(starts, holders, strict=True):
            words = _words_covered([start]) & ~common
            for other in others:
                shared_with[other] |= words
        del shared_with[number]
        closest = max(shared_with, key=lambda other: (shared_with[other].bit_count(), -other))
        shared = shared_with[closest]
        needed = MEMBER_SHARE * shared.bit_count()
        members = {number, *(other for other, words in shared_with.items() if (words & shared).bit_count() >= needed)}
        # Two stock sentences may meet in two students by chance, but each is then found elsewhere without the other.
        stock = _words_covered(
            s for s, others in zip(starts, holders, strict=True) if len({*others} - members) > self.by_chance
        )
        both = [start for start, others in zip(starts, holders, strict=True) if closest in others]
        return members if self._is_enough(own, both, common | stock) else set()

    def _is_enough(self, own: _Fingerprint, starts: list[int], ordinary: int) -> bool:
        shared, names = _words_covered(starts), starts.count(-1)
        unusual = (shared & ~ordinary & ~own.quoted).bit_count()
        bonus = min(NAME_WORTH * names, unusual)  # Names alone make no case.
        if shared.bit_count() + bonus < FEWEST_SHARED[self.kind] or unusual + bonus < FEWEST_UNUSUAL[self.kind]:
            return False
        stretches = (shared >> word & (2**STRETCH - 1) for word in range(len(own.words)))
        if self.kind == "text" and max(map(int.bit_count, stretches)) < FEWEST_SHARED["text"]:
            return False
        different = {form for word, form in enumerate(own.words.tolist()) if shared >> word & 1}
        return len(different) + names >= FEWEST_DIFFERENT


def _joined(circles: Iterable[list[PassageId]]) -> list[list[PassageId]]:
    """Circles that overlap become one."""
    group_of: dict[PassageId, set[PassageId]] = {}
    for circle in circles:
        groups = [group_of.setdefault(place, {place}) for place in circle]
        largest = max(groups, key=len)
        for group in (group for group in groups if group is not largest):
            largest |= group
            group_of.update(dict.fromkeys(group, largest))
    return sorted(map(sorted, {id(group): group for group in group_of.values()}.values()))
