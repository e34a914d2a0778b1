"""Explaining each answer: right, right on the student's own earlier answers, a slip, or none of these.

Nothing here gives credit. Every search is over all that the student might have built on, so that an answer which is
added can only add explanations.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from grader.core.bands import Band, Basis
from grader.core.kinds.kind import Evidence, Fit
from grader.core.kinds.numeric import Numeric
from grader.core.tolerance import Closeness
from grader.core.variant import Variant
from grader.core.work import LatestWork, OwnWork, Work

MOST_FOR_COMMON_SLIPS = 6  # Values on which they are tried. With more, some would fit by chance.

Cause = Literal["right", "follows", "slip", "none"]


class Candidate(NamedTuple):
    """A value that an answer could be meant as, and how well the answer fits it."""

    band: Band
    fit: Fit
    slip: str = ""
    declared: bool = False  # The slip is the exercise's, and not one of everybody's.
    follows: bool = False  # The slip was made before, and this only follows from it.

    @property
    def is_match(self) -> bool:
        return self.fit.closeness >= Closeness.NEAR


@dataclass
class Explanation:
    cause: Cause
    diagnosis: str = ""
    declared: bool = False
    detail: str = ""
    band: Band | None = None  # The value that explains the answer, before the student rounded it.
    basis: Basis | None = None  # What building on this answer amounts to. None if nothing may be built on it.
    shares: dict[Basis, float] = field(default_factory=dict)  # How much of it is right, on each basis.
    lucky: bool = False  # Its share on the true values is no more than chance could give.
    evidence: Evidence = Evidence.NONE
    follows_to_the_digit: bool = False  # From the student's own numbers, and too closely for chance.


def explain(variant: Variant, answers: Mapping[str, Any], margin: float) -> dict[str, Explanation]:
    """`answers` holds the parts that could be read."""
    search = _Search(variant, answers, margin)
    for part in variant.exercise.ancestors:
        if part in answers:
            search.found[part] = _Answer(search, part).explain()
    return search.found


class _Search:
    """What the parts of one question share. They are explained in working order."""

    def __init__(self, variant: Variant, answers: Mapping[str, Any], margin: float) -> None:
        self.variant, self.answers, self.margin = variant, answers, margin
        self.found: dict[str, Explanation] = {}
        self.slips_seen: set[str] = set()
        self.swapped: set[str] = set()  # Parts whose partner has been charged with the swap.
        self.own = OwnWork(variant.reference, self._bands_of)
        self.latest = LatestWork(variant.reference, self._bands_of)
        self.explained = OwnWork(variant.reference, self._explained_bands_of)
        self._bands: dict[str, list[Band]] = {}

    def _explained_bands_of(self, part: str) -> list[Band]:
        """Slips are tried on these alone. On every mix of unexplained answers, some would fit by chance."""
        bands = [band for band in self._bands_of(part) if band.basis <= Basis.EXPLAINED]
        return [band for band in bands if band not in self.variant.reference.derive(part)]

    def _bands_of(self, part: str) -> list[Band]:
        """What the student may have built on: their answer, or the value that they rounded to get it."""
        if part not in self.found:
            return []
        if part not in self._bands:
            found, variant = self.found[part], self.variant
            right = variant.reference.derive(part)[0]
            band = right if found.band in variant.direct.derive(part) else found.band  # With every route to it.
            typed = None
            if found.basis is not None:
                typed = variant.parts[part].as_typed(
                    variant.forms[part], self.answers[part], band or right, found.basis
                )
            self._bands[part] = [each for each in (typed, band) if each]
        return self._bands[part]


class _Answer:
    def __init__(self, search: _Search, part: str) -> None:
        self.search, self.part, self.variant = search, part, search.variant
        self.step, self.answer = self.variant.exercise.steps[part], search.answers[part]
        self.kind, self.form = self.variant.parts[part], self.variant.forms[part]

    def explain(self) -> Explanation:
        if right := self._right():
            evidence = Evidence.NONE if right.band.typed else right.fit.evidence
            return Explanation("right", band=right.band, basis=Basis.SOUND, shares={Basis.SOUND: 1}, evidence=evidence)
        found = self._wrong()
        diagnosis, detail = self.kind.remark(self.form, self.answer, self.variant.value(self.part))
        found.diagnosis, found.detail = diagnosis or found.diagnosis, detail or found.detail
        return found

    # Right

    def _right(self) -> Candidate | None:
        # Most answers need no other route worked out.
        (main,) = self._fits(self.variant.direct.derive(self.part), margin=0.0)
        if main.fit.closeness == Closeness.EXACT:
            return main
        near = None
        for candidate in self._sound():
            if candidate.fit.closeness == Closeness.EXACT:
                return candidate
            near = near or (candidate if candidate.is_match else None)
        return None if near and any(map(self._is_plainly, self._slips(self.variant.reference))) else near

    def _is_plainly(self, slip: Candidate) -> bool:
        """Whether the answer is this slip's very value, and honest rounding could not lead there."""
        if slip.fit.closeness < Closeness.EXACT:
            return False
        return not (isinstance(self.kind, Numeric) and self.kind.overlap(self.form, slip.band, self._true[0].band))

    def _sound(self) -> Iterator[Candidate]:
        yield from self._true
        yield from (candidate for candidate in self._own if candidate.band.basis == Basis.SOUND)

    @cached_property
    def _true(self) -> list[Candidate]:
        return self._fits(self.variant.reference.by_any_right_way(self.part))

    @cached_property
    def _own(self) -> list[Candidate]:
        """The right method on the student's earlier answers."""
        if not self.search.own.changes(self.part) or not self.kind.is_possible(self.answer):
            return []
        worst = Basis.EXPLAINED if self.kind.is_guess(self.form, self.answer) else Basis.INVENTED
        bands = [band for band in self.search.own.by_any_right_way(self.part) if band.basis or band.typed]
        return self._fits([band for band in bands if band.basis <= worst], shown_as_given=True)

    def _fits(
        self, bands: Iterable[Band], margin: float | None = None, shown_as_given: bool = False
    ) -> list[Candidate]:
        margin = self.search.margin if margin is None else margin
        right = self.variant.reference.derive(self.part)[0] if shown_as_given else None
        return [Candidate(band, self.kind.compare(self.form, self.answer, band, margin, right)) for band in bands]

    # Not right

    def _wrong(self) -> Explanation:
        follows = [candidate for candidate in self._own if candidate.is_match]
        settled = any(c.fit.closeness == Closeness.EXACT and c.band.basis <= Basis.EXPLAINED for c in follows)
        slips = [] if settled else self._matching_slips(follows=bool(follows))
        afresh = [slip for slip in slips if not slip.follows]
        if self.kind.is_possible(self.answer):
            follows += [slip for slip in slips if slip.follows]
        self.search.slips_seen.update(slip.slip for slip in afresh if slip.declared)

        partial = [c for c in (*self._true, *self._own, *([] if settled else self._after_slips)) if not c.is_match]
        rough = [candidate for candidate in partial if candidate.fit.closeness == Closeness.ROUGH]
        # A slip's very value is that slip, and not the right value with too few digits.
        found = self._partly_right([candidate for candidate in partial if not (afresh and candidate in rough)])
        matches = [*follows, *afresh] or rough
        if not matches:
            truths = [c.band for c in (*self._true, *self._own) if c.band.basis < Basis.INVENTED]
            found.basis = self.kind.basis_of(self.form, self.answer, truths)
            return self._diagnosed(found)
        found.band = min(matches, key=lambda candidate: (candidate.band.basis, -candidate.fit.closeness)).band
        found.basis, found.detail = max(found.band.basis, Basis.EXPLAINED), ""
        found.evidence = max(found.evidence, *(c.fit.evidence for c in matches if not c.band.typed), Evidence.NONE)
        if follows and max(c.fit.closeness for c in follows) >= max(c.fit.closeness for c in matches):
            found.cause = "follows"
            found.follows_to_the_digit = any(candidate.fit.evidence == Evidence.STRONG for candidate in follows)
            found.shares |= {max(candidate.band.basis, Basis.EXPLAINED): 1.0 for candidate in follows}
        else:
            named = self._likeliest(afresh)
            found.cause, found.declared = "slip", bool(named and named.declared)
            found.diagnosis = named.slip if named else "" if afresh else "too_few_decimals"
        return found

    def _diagnosed(self, found: Explanation) -> Explanation:
        """A slip on an unexplained answer is worth naming, but is too unsure to change any credit."""
        built_on = self.variant.exercise.ancestors[self.part] & self.search.found.keys()
        if any((self.search.found[part].basis or 0) > Basis.EXPLAINED for part in built_on):
            latest = self.search.latest
            slips = [slip for slip in self._slips(latest) if slip.is_match] or self._common_slips(latest)
            if named := self._likeliest(self._unless_guesswork([slip for slip in slips if not slip.follows])):
                found.diagnosis, found.declared = named.slip, named.declared
        found.diagnosis = found.diagnosis or ("" if self.kind.is_possible(self.answer) else "impossible")
        return found

    def _likeliest(self, slips: list[Candidate]) -> Candidate | None:
        """The nearest fit; then one made in this very step; then the author's, whose wording suits the story.

        Among equals, it is the one that would have spoilt fewest of the answers that are right.
        """
        if len({slip.slip for slip in slips}) > 1 and self.kind.is_wide(self.form, self._true[0].band):
            return None  # A choice among them would be a guess.
        exercise = self.variant.exercise
        right = {part for part, found in self.search.found.items() if found.cause == "right"}

        def likelihood(slip: Candidate) -> tuple[int, ...]:
            is_here, is_own = slip.slip in self.step.slips, slip.slip in exercise.own_slips
            spoilt = right.intersection(exercise.reach.get(slip.slip, ()))
            return slip.fit.closeness, slip.fit.evidence, is_here, is_own, -len(spoilt)

        return max(slips, key=likelihood, default=None)

    def _partly_right(self, partial: list[Candidate]) -> Explanation:
        """Entries that are right, or have too few digits, earn whatever explains the rest."""
        found = Explanation("none")
        for candidate in sorted(partial, key=lambda candidate: (candidate.fit.share, -candidate.band.basis)):
            found.shares[candidate.band.basis], found.detail = candidate.fit.share, candidate.fit.detail
            found.lucky = candidate.fit.lucky if candidate.band.basis == Basis.SOUND else found.lucky
            found.evidence = max(found.evidence, Evidence.NONE if candidate.band.typed else candidate.fit.evidence)
        return found

    @cached_property
    def _explained_work(self) -> Work:
        return self.search.explained if self.search.explained.changes(self.part) else self.variant.reference

    @cached_property
    def _slipped(self) -> list[Candidate]:
        return list(self._slips(self._explained_work))

    @property
    def _after_slips(self) -> list[Candidate]:
        """The right method after a slip that was seen in an earlier answer."""
        return [slip for slip in self._slipped if slip.follows and self.kind.is_possible(self.answer)]

    def _matching_slips(self, follows: bool) -> list[Candidate]:
        """A declared slip comes before those that everybody makes."""
        work, slips = self._explained_work, [slip for slip in self._slipped if slip.is_match]
        if not self.kind.is_possible(self.answer):
            followed = (slip.follows for slip in slips), (c.is_match for c in self._fits(work.derive(self.part)))
            if any(map(any, followed)):
                return []  # It comes from an earlier mistake, and all that is new is not seeing that it cannot be.
        # A swap explains two answers at once, and so comes before a coincidence with the first of them.
        return self._unless_guesswork(slips) or self._unless_guesswork(
            self._swap() or ([] if follows else self._common_slips(work))
        )

    def _unless_guesswork(self, slips: list[Candidate]) -> list[Candidate]:
        """A wrong name does more harm than none."""
        here = self.step.slips
        if self.kind.is_wide(self.form, self._true[0].band):
            # So many methods land in a wide tolerance that only this step's own slips count.
            return [slip for slip in slips if slip.declared and (slip.slip in here or slip.follows)]
        if self.kind.is_guess(self.form, self.answer):
            slips = [slip for slip in slips if slip.declared]
        rough = any(candidate.fit.closeness == Closeness.ROUGH for candidate in self._true)
        # The margin is for the likely slips. There are too many others, and too few digits explain more simply.
        return [
            slip
            for slip in slips
            if slip.fit.closeness == Closeness.EXACT
            or (not rough and (slip.follows or slip.slip in here or not slip.declared))
        ]

    def _slips(self, work: Work) -> Iterator[Candidate]:
        exercise, step, seen = self.variant.exercise, self.step, self.search.slips_seen
        unslipped = {band.identity for band in work.derive(self.part)}  # A route that a slip leaves alone shows none.

        def fits(bands: list[Band], slip: str, follows: bool) -> Iterator[Candidate]:
            changed = [band for band in bands if band.identity not in unslipped]
            return (Candidate(c.band, c.fit, slip, True, follows) for c in self._fits(changed, shown_as_given=True))

        for slip, own in step.slips.items():
            yield from fits(work.making_slip(slip, step), slip, own.once and slip in seen)
        for slip, origins in exercise.slips_before[self.part].items():
            if slip in seen or not self.kind.by_chance or not self._comes_through_numbers(origins):
                yield from fits(work.after_slip(slip, step), slip, slip in seen)

    def _comes_through_numbers(self, origins: list[str]) -> bool:
        """Such a slip shows in a number first. A choice alone is no sign of it."""
        ancestors = self.variant.exercise.ancestors
        between = [name for name in ancestors[self.part] if not ancestors[name].isdisjoint(origins)]
        return any(self.variant.direct.derive(name)[0].numbers is not None for name in (*origins, *between))

    def _common_slips(self, work: Work) -> list[Candidate]:
        return [
            candidate._replace(slip=slip)
            for right in work.derive(self.part)[:MOST_FOR_COMMON_SLIPS]
            for slip, band in self.kind.common_slips(self.form, right)
            for candidate in self._fits([band])
            if candidate.is_match
        ]

    def _swap(self) -> list[Candidate]:
        """This part holds another's value, and that one holds this part's."""
        variant, search = self.variant, self.search
        if not isinstance(self.kind, Numeric):
            return []
        for other, theirs in search.answers.items():
            kind, form = variant.parts[other], variant.forms[other]
            if other == self.part or not isinstance(kind, Numeric):
                continue
            moved = Band.of(lambda numbers: numbers, variant.reference.derive(other)[0], Basis.EXPLAINED)
            (here,) = self._fits([moved])
            if (
                here.is_match
                and kind.compare(form, theirs, self._true[0].band, search.margin).closeness >= Closeness.NEAR
            ):
                follows = self.part in search.swapped
                search.swapped.add(other)
                return [here._replace(slip="parts_swapped", follows=follows)]
        return []
